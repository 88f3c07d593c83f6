import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { assertNear, eventually, pivot, sum } from "./support/checks.js";
import { ROOT } from "./support/daemon.js";
import { GIANT, suite } from "./support/suite.js";

suite("docs/front-end.md", (test) => {
  test("the listing, served from an origin of its own, draws the giant and keys a drag", async ({ daemon, open }) => {
    const [, listing] = /```html\n(.*?)```/s.exec(await readFile(join(ROOT, "docs/front-end.md"), "utf8"));
    const server = createServer((_, response) => {
      response.writeHead(200, { "Content-Type": "text/html", Connection: "close" });
      response.end(listing.replace("http://127.0.0.1:7745", daemon.url));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    try {
      const { page, mouse } = await open(`http://127.0.0.1:${server.address().port}/puppet.html`, { settle: false });
      const canvas = page.getByLabel("ready to be dragged");
      const { x, y } = await canvas.boundingBox();
      const painted = await canvas.evaluate((element) => {
        const { data } = element.getContext("2d").getImageData(0, 0, element.width, element.height);
        return data.filter((alpha, at) => at % 4 === 3 && alpha > 0).length;
      });
      assert.ok(painted > 20_000, `${painted} pixels are painted`);

      const start = pivot(await daemon.posed("giant-wave"), GIANT.hand);
      const from = [Math.round(x + 320 + 70 * start[0]), Math.round(y + 600 - 70 * start[1])];
      await mouse.move(...from);
      await mouse.down();
      await mouse.move(...sum(from, [-14, -35]), { steps: 8 });
      await mouse.up();
      await eventually(async () =>
        assertNear(pivot(await daemon.posed("giant-wave"), GIANT.hand), sum(start, [-0.2, 0.5])),
      );
      assert.equal(await daemon.revisionCount("giant-wave"), 2);
    } finally {
      server.close();
      server.closeAllConnections();
    }
  });
});

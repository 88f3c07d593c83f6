import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { assertNear, eventually, pivot } from "./support/checks.js";
import { TOKENS } from "./support/daemon.js";
import { GIANT, suite, TAKE } from "./support/suite.js";

const { hand, trunk } = GIANT;
const CONTROLS = "button, input, select, [tabindex]";
const CONTROL_ROLES = [
  "button",
  "textbox",
  "spinbutton",
  "combobox",
  "checkbox",
  "slider",
  "tab",
  "tree",
  "listbox",
  "application",
];

/** Passes on what is under /studio/, and nothing else. */
async function subPathProxy(daemon) {
  const server = createServer((incoming, outgoing) => {
    if (!incoming.url.startsWith("/studio/")) return outgoing.writeHead(404).end();
    const { method, headers } = incoming;
    const onward = request(daemon.url + incoming.url.slice("/studio".length), { method, headers }, (reply) => {
      outgoing.writeHead(reply.statusCode, reply.headers).flushHeaders();
      reply.pipe(outgoing);
    });
    onward.on("error", () => outgoing.destroy());
    outgoing.on("close", () => onward.destroy());
    return incoming.pipe(onward);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

/** Tabs once round the page, and returns the controls on show that never had the focus. */
async function unreachableControls({ page, keyboard }) {
  const controls = page.locator(CONTROLS).locator("visible=true").and(page.locator(":not(:disabled)"));
  await controls.evaluateAll((all) => {
    window.unvisited = new Set(all);
    addEventListener("focusin", ({ target }) => window.unvisited.delete(target));
  });
  for (let presses = (await controls.count()) + 5; presses > 0; presses--) await keyboard.press("Tab");
  return page.evaluate(() => [...window.unvisited].map((control) => control.outerHTML));
}

suite("the page", (test) => {
  test(
    "a token is asked for once, and serves pictures, drags and events",
    { tokens: true },
    async ({ daemon, open }) => {
      const first = await open(undefined, { settle: false });
      await first.field("Token").fill("wrong");
      await first.keyboard.press("Enter");
      await first.sees("That token was refused.");
      await first.type("Token", TOKENS.write);
      await first.drag(hand, [-10, -30]);
      assert.equal(await daemon.revisionCount(TAKE), 2);

      const second = await open();
      const hasPixels = ({ pictureOf }, sprite) => pictureOf(sprite) !== null;
      assert.ok(await second.inspect("stage/pictures.js", hasPixels, (await daemon.rig()).sprites.trunk));
      await daemon.call("POST", `/v1/clips/${TAKE}/keys`, { time: 0, pose: { [trunk]: { x: 1 } } });
      await eventually(async () => assert.equal((await second.shown(trunk))[0], 1));
    },
  );

  test("a read-only token poses, and stores nothing", { tokens: true }, async ({ daemon, open }) => {
    const editor = await open(undefined, { settle: false });
    const rest = pivot(await daemon.posed(), hand);
    await editor.type("Token", TOKENS.read);
    await editor.sees(/^Read-only$/);
    await editor.drag(hand, [-10, -30]);
    await editor.sees("This token is read-only, so the pose is not saved.");
    assert.ok((await editor.shown(hand))[1] > rest[1] + 0.3);
    assert.equal(await daemon.revisionCount(TAKE), 1);
    for (const name of ["Add key", "Bake", "Import", "Add part", "New clip"]) {
      assert.ok(await editor.page.getByRole("button", { name, exact: true }).isDisabled(), name);
    }
    await editor.click("Discard pose");
    assertNear(await editor.shown(hand), rest);
  });

  test("names stay text, under a strict policy", async ({ daemon, open }) => {
    const name = '<img src=x onerror="alert(1)"> & 100% #?';
    const id = `a/${name}`;
    const sprites = { constructor: { size: [80, 80], name } };
    const parts = [
      { path: name, sprite: "constructor", switch: ["constructor"] },
      { path: "__proto__", x: 2 },
    ];
    await daemon.call("PUT", `/v1/rigs/${encodeURIComponent(id)}`, { sprites, parts });
    await daemon.call("PUT", `/v1/clips/${encodeURIComponent(id)}`, {
      rig: id,
      length: 1,
      events: [{ time: 0, name }],
    });
    const editor = await open();
    await editor.choose("Rig", id);
    await editor.drag(name, [20, 20], 15);
    await editor.click("__proto__", "treeitem");
    await editor.type("Rotation", 30);
    assert.deepEqual(Object.keys((await daemon.clip(id)).tracks), [name, "__proto__"]);

    await editor.click(name, "treeitem");
    for (const place of ["#tree", "#rows", "#part-title", "#switcher", "#rig", "#clip"]) {
      assert.ok((await editor.page.locator(place).textContent()).includes(name), place);
    }
    assert.equal(await editor.page.locator("img").count(), 1, "only the logo");
    const response = await editor.page.reload();
    assert.match(response.headers()["content-security-policy"], /default-src 'none'/);
    await editor.settled();
    assert.equal(await editor.field("Clip").inputValue(), id);
  });

  test("every control has a name, and can be reached with Tab", async ({ open }) => {
    const editor = await open("#clip=giant-wave");
    await editor.click("RightHand", "treeitem");
    for (const [name, role] of [
      ["Landing", "tab"],
      ["Export", "tab"],
      ["Rig", "button"],
    ]) {
      await editor.click(name, role);
      const { nodes } = await (await editor.devtools()).send("Accessibility.getFullAXTree");
      const controls = nodes.filter((node) => !node.ignored && CONTROL_ROLES.includes(node.role?.value));
      assert.ok(controls.length > 30);
      assert.deepEqual(
        controls.filter((node) => !node.name?.value),
        [],
      );
      assert.deepEqual(await unreachableControls(editor), []);
    }
  });

  test("it works under a proxy's sub-path", async ({ daemon, open }) => {
    const proxy = await subPathProxy(daemon);
    try {
      const editor = await open(`http://127.0.0.1:${proxy.address().port}/studio/#clip=${TAKE}`);
      await editor.drag(hand, [-10, -30]);
      assert.equal(await daemon.revisionCount(TAKE), 2);
      await daemon.call("DELETE", `/v1/clips/${TAKE}`);
      await editor.wasTold("The clip “take” is not there any more.");
    } finally {
      proxy.close();
      proxy.closeAllConnections();
    }
  });

  test("clips are made and deleted", async ({ daemon, open }) => {
    const editor = await open();
    await editor.click("New clip");
    await editor.type("Name", "bow");
    await eventually(async () => assert.equal(await editor.field("Clip").inputValue(), "bow"));
    assert.equal((await daemon.clip("bow")).rig, "giant");
    await editor.click("Delete clip");
    await editor.click("Delete");
    await eventually(async () => assert.ok(!(await daemon.ids("clips")).includes("bow")));
  });
});

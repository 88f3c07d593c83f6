import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { suite } from "./support/suite.js";

suite("landing", (test) => {
  test("the panel jumps to the frame found, and adds an event there", async ({ daemon, open }) => {
    const editor = await open("#clip=giant-entrance");
    const query = async (text) => daemon.call("GET", `/v1/clips/giant-entrance/last-moving-frame?${text}`);
    await editor.click("Landing", "tab");
    await editor.sees("Lands on frame 45, at 3.75 s");
    assert.equal(await editor.frame(), 45);
    assert.equal((await editor.page.locator("#plot .edge").getAttribute("d")).match(/[ML]/g).length, 63);

    await editor.field("Event name").fill("thud");
    await editor.click("Add event there");
    const { events } = await daemon.clip("giant-entrance");
    assert.deepEqual(
      events.filter((event) => event.name === "thud"),
      [{ time: 3.75, name: "thud" }],
    );

    const { x, y, width, height } = await editor.field("Threshold slider").boundingBox();
    await editor.pull([x + width / 2, y + height / 2], [width, 0]);
    await editor.release();
    await editor.sees("No landing");
    await editor.sees((await query(`threshold=${await editor.field("Threshold").inputValue()}`)).reason);

    await editor.type("Threshold", 0.02);
    await editor.choose("Edge", "top");
    await editor.choose("Measure", "pixels");
    const { index } = await query("threshold=0.02&edge=top&measure=pixels");
    assert.notEqual(index, 45);
    assert.equal(await editor.frame(), index);

    await editor.choose("Clip", "giant-drop");
    await editor.click("Go to frame");
    const inWorld = await daemon.call(
      "GET",
      "/v1/clips/giant-drop/last-moving-frame?threshold=0.02&edge=top&measure=pixels&space=world",
    );
    assert.equal(await editor.frame(), inWorld.index);
  });

  test("each export button saves the daemon's file", async ({ daemon, open }) => {
    await daemon.call("POST", "/v1/clips/take/edit", { edits: [{ op: "set-clip", length: 0.25 }] });
    await daemon.call("POST", "/v1/clips/take/keys", { time: 0.25, pose: { Trunk: { y: 2.5 } } });
    const editor = await open();
    await editor.goTo(3);
    await editor.click("Export", "tab");
    for (const [label, name, route] of [
      [/^Unity clip/, "take.anim", "export?format=anim"],
      [/^GIF/, "take.gif", "export?format=gif"],
      [/^Sprite sheet/, "take.zip", "export?format=sheet"],
      [/^PNG/, "take.png", "export?format=png&time=0.25"],
      [/^Motion plot/, "take.svg", "plot?threshold=0.1&space=world"],
    ]) {
      const [download] = await Promise.all([editor.page.waitForEvent("download"), editor.click(label)]);
      const expected = await (await fetch(`${daemon.url}/v1/clips/take/${route}`)).arrayBuffer();
      assert.equal(download.suggestedFilename(), name);
      assert.ok((await readFile(await download.path())).equals(Buffer.from(expected)), name);
    }
  });
});

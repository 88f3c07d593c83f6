import assert from "node:assert/strict";
import { assertNear, eventually, heading, pivot, sum } from "./support/checks.js";
import { GIANT, suite, TAKE } from "./support/suite.js";

const { lantern, hand, forearm } = GIANT;

/** Writes a PNG of an ellipse that fills it, and so has clear corners. */
async function ellipseFile(daemon, editor, name, width, height) {
  const paint = ([across, down]) => {
    const canvas = Object.assign(document.createElement("canvas"), { width: across, height: down });
    const context = canvas.getContext("2d");
    context.fillStyle = "#c04080";
    context.ellipse(across / 2, down / 2, across / 2, down / 2, 0, 0, 2 * Math.PI);
    context.fill();
    return canvas.toDataURL().split(",")[1];
  };
  return daemon.file(name, Buffer.from(await editor.page.evaluate(paint, [width, height]), "base64"));
}

const item = (editor, name) => editor.page.getByRole("treeitem", { name, exact: true });

suite("rigging", (test) => {
  test("a turned atlas frame is drawn upright, with its flip and tint", { demo: false }, async ({ daemon, open }) => {
    const editor = await open("");
    // Upright, this is white with a yellow top left quarter. Stored a quarter turn clockwise, that is its top right.
    const atlas = await editor.page.evaluate(() => {
      const context = Object.assign(document.createElement("canvas"), { width: 50, height: 20 }).getContext("2d");
      context.fillStyle = "white";
      context.fillRect(10, 0, 40, 20);
      context.fillStyle = "yellow";
      context.fillRect(30, 0, 20, 10);
      return context.canvas.toDataURL().split(",")[1];
    });
    const upload = await fetch(`${daemon.url}/v1/images`, { method: "POST", body: Buffer.from(atlas, "base64") });
    const image = (await upload.json()).sha256;
    await daemon.call("PUT", "/v1/rigs/flag", {
      sprites: { flag: { image, size: [20, 40], rect: [10, 0, 40, 20], rotated: true } },
      parts: [{ path: "Flag", sprite: "flag", flipX: true, tint: [0.2, 1, 1, 1] }],
    });
    await item(editor, "Flag").waitFor();
    assertNear(await editor.colourAt([0.05, 0.1]), [51, 255, 0], 1);
    assertNear(await editor.colourAt([-0.05, 0.1]), [51, 255, 255], 1);
    assertNear(await editor.colourAt([0.05, -0.1]), [51, 255, 255], 1);
  });

  test("a part's role, limits, pin, fixed, order and switch list are stored, and a loose anchor moves", async ({
    daemon,
    open,
  }) => {
    const editor = await open();
    await editor.click("Rig");
    await editor.click("Lantern", "treeitem");
    await editor.choose("Role", "anchor");
    for (const label of ["Pinned", "Fixed", "Limits"]) await editor.tick(label);
    await editor.type("Least rotation", -15);
    await editor.type("Greatest rotation", 40);
    await editor.type("Draw order", 50);
    for (const sprite of ["bird", "crown"]) await editor.choose("Add a sprite to the switch list", sprite);
    await editor.click("Move crown up");
    await editor.click("Take bird off the list");
    const { role, pinned, fixed, limits, order, switch: list } = await daemon.part(lantern);
    assert.deepEqual(
      [role, pinned, fixed, limits, order, list],
      ["anchor", true, true, [-15, 40], 50, ["lantern", "crown"]],
    );

    await editor.choose("Role", "trunk");
    await editor.wasTold("Role failed.");
    assert.equal(await editor.field("Role").inputValue(), "anchor");
    await editor.tick("Limits");
    assert.equal((await daemon.part(lantern)).limits, undefined);

    await editor.click("Animate");
    await editor.drag(lantern, [30, 10], 14);
    const [rest, posed] = [await daemon.posed(), await daemon.posed(TAKE)];
    assertNear(pivot(posed, lantern), sum(pivot(rest, lantern), await editor.worldOffset([30, 10])));
  });

  test("parts are added, renamed, re-parented, turned and removed", async ({ daemon, open }) => {
    await daemon.call("POST", `/v1/clips/${TAKE}/keys`, { time: 0, pose: { [hand]: { rotation: 12 } } });
    const editor = await open();
    const rest = await daemon.posed();
    const paw = `${forearm}/Paw`;
    await editor.click("RightHand", "treeitem");
    await editor.press("F2");
    await editor.type("Name", "Paw");
    await item(editor, "Paw").waitFor();
    await editor.settled();
    assert.deepEqual(Object.keys((await daemon.clip(TAKE)).tracks), [paw]);

    await editor.click("Add part");
    await editor.type("Name", "Ring");
    await item(editor, "Ring").waitFor();
    await editor.laidOut();
    assert.ok(await daemon.part(`${paw}/Ring`));

    await item(editor, "Lantern").dragTo(item(editor, "Paw"));
    await eventually(async () => assertNear((await daemon.posed()).world[`${paw}/Lantern`], rest.world[lantern]));
    await editor.settled();
    await editor.choose("Parent", forearm);
    assertNear((await daemon.posed()).world[`${forearm}/Lantern`], rest.world[lantern]);

    const [x, y] = await editor.screen(pivot(rest, lantern));
    const knob = await editor.knob();
    await editor.pull(knob, [x - knob[0] + (knob[1] - y), y - knob[1] - (knob[0] - x)]);
    await editor.release();
    assertNear(heading(await daemon.posed(), `${forearm}/Lantern`), 90, 2);

    await editor.click("Remove part");
    assert.equal(await daemon.part(`${forearm}/Lantern`), undefined);
    await editor.press("Control+z");
    assert.ok(await daemon.part(`${forearm}/Lantern`));
  });

  test(
    "a character is built from loose pictures, and then takes an IK drag",
    { demo: false },
    async ({ daemon, open }) => {
      const editor = await open("");
      const rest = () => daemon.posed(null, 0, "arm");
      const files = [];
      for (const name of ["upper", "lower", "hand"])
        files.push(await ellipseFile(daemon, editor, `${name}.png`, 100, 40));
      await editor.sees("Nothing here yet");
      await editor.drop(files);
      await editor.type("Name", "arm");
      await editor.wasTold("Added 3 parts");
      for (let times = 0; times < 4; times++) await editor.click("Zoom out");

      await editor.press("Escape");
      const centre = pivot(await rest(), "upper");
      await editor.mouse.click(...(await editor.screen(sum(centre, [0.47, 0.18]))));
      assert.equal(
        await editor.page.locator("[role=treeitem][aria-selected]").count(),
        0,
        "a clear corner picks nothing",
      );

      for (const [name, place] of [
        ["upper", [-0.8, -0.8]],
        ["lower", [0, -0.8]],
        ["hand", [0.8, -0.8]],
      ]) {
        const [from, to] = [await editor.screen(pivot(await rest(), name)), await editor.screen(place)];
        await editor.pull(from, [to[0] - from[0], to[1] - from[1]]);
        await editor.release();
        await editor.click("Place pivot");
        await editor.mouse.click(...(await editor.screen(sum(place, [-0.4, 0]))));
        await editor.settled();
        await editor.choose("Role", name === "hand" ? "anchor" : "limb");
        await editor.click("Move freely");
        assertNear((await daemon.rig("arm")).sprites[name].pivot, [0.1, 0.5], 0.03);
        assertNear(pivot(await rest(), name), sum(place, [-0.4, 0]), 0.03);
      }
      await editor.choose("Parent", "lower");
      await editor.click("lower", "treeitem");
      await editor.choose("Parent", "upper");

      const tip = "upper/lower/hand";
      const before = pivot(await rest(), tip);
      await editor.click("upper", "treeitem");
      await editor.page.getByRole("img", { name: "The picture and its pivot" }).click();
      await editor.settled();
      assertNear((await daemon.rig("arm")).sprites.upper.pivot, [0.5, 0.5], 0.02);
      await editor.type("Pivot x", 0.05);
      assertNear(pivot(await rest(), tip), before, 1e-5);

      await editor.click("hand", "treeitem");
      const chooser = editor.page.waitForEvent("filechooser");
      await editor.click("Add pictures to the switch list");
      await (await chooser).setFiles(await ellipseFile(daemon, editor, "fist.png", 60, 50));
      await eventually(async () => assert.deepEqual((await daemon.part(tip, "arm")).switch, ["hand", "fist"]));

      await editor.click("Animate");
      await editor.drag(tip, [-60, -50], 20);
      assertNear(
        pivot(await daemon.posed("arm take", 0, "arm"), tip),
        sum(before, await editor.worldOffset([-60, -50])),
      );
    },
  );
});

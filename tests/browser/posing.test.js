import assert from "node:assert/strict";
import { assertNear, eventually, heading, pivot, sum } from "./support/checks.js";
import { GIANT, suite, TAKE } from "./support/suite.js";

const { trunk, lantern, upperArm, forearm, hand, head, tailTip, leftFoot, rightFoot } = GIANT;
const INK = { chain: [240, 168, 24], pin: [31, 116, 208], limit: [18, 134, 111], held: [216, 54, 42] };

/** Holds back the replies to drags until they are let through, one at a time. */
async function gateDrags(page) {
  const gate = { requests: [], waiting: [] };
  await page.route("**/drag", async (route) => {
    gate.requests.push(route.request().postDataJSON());
    await new Promise((pass) => gate.waiting.push(pass));
    await route.continue();
  });
  gate.passOne = async () => {
    await eventually(() => assert.equal(gate.waiting.length, 1));
    gate.waiting.pop()();
  };
  return gate;
}

suite("posing", (test) => {
  test("the printed address shows the giant, and a drag is keyed", async ({ daemon, open }) => {
    const editor = await open("");
    const before = await daemon.posed("giant-wave");
    await editor.drag(hand, [-20, -30]);
    assertNear(
      pivot(await daemon.posed("giant-wave"), hand),
      sum(pivot(before, hand), await editor.worldOffset([-20, -30])),
    );
  });

  test("each role answers a drag in its own way", async ({ daemon, open }) => {
    const editor = await open();
    const rest = await daemon.posed();

    await editor.drag(upperArm, [-30, -20], 20);
    const { tracks } = await daemon.clip(TAKE);
    assert.deepEqual(Object.keys(tracks), [upperArm]);
    assert.ok(tracks[upperArm].rotation[0].value < rest.pose[upperArm].rotation - 20);

    for (const [path, offset] of [
      [head, [14, 8]],
      [tailTip, [-12, 20]],
      [leftFoot, [25, -30]],
    ]) {
      await editor.drag(path, offset);
      assertNear(pivot(await daemon.posed(TAKE), path), sum(pivot(rest, path), await editor.worldOffset(offset)));
    }

    const before = await daemon.posed(TAKE);
    await editor.drag(trunk, [10, 25], 12);
    const after = await daemon.posed(TAKE);
    assertNear(pivot(after, trunk), sum(pivot(rest, trunk), await editor.worldOffset([10, 25])));
    for (const foot of [leftFoot, rightFoot]) assertNear(pivot(after, foot), pivot(before, foot));
  });

  test("the wheel and the handle rotate an anchor or the trunk", async ({ daemon, open }) => {
    const editor = await open();
    const rest = await daemon.posed();
    const { zoom } = await editor.camera();
    await editor.pull(await editor.pointOn(hand), [0, -20]);
    await editor.mouse.wheel(0, -400);
    await eventually(async () => {
      const [a, b] = await editor.inspect("session/state.js", ({ state }, path) => state.frame.world.get(path), hand);
      assertNear((Math.atan2(b, a) * 180) / Math.PI, heading(rest, hand) + 20);
    });
    await editor.release();
    assertNear(heading(await daemon.posed(TAKE), hand), heading(rest, hand) + 20);
    assert.equal((await editor.camera()).zoom, zoom);

    await editor.drag(trunk, [0, 30], 12);
    const [x, y] = await editor.screen(await editor.shown(trunk));
    const knob = await editor.knob();
    const [across, down] = [knob[0] - x, knob[1] - y];
    await editor.pull(knob, [down * Math.tan(Math.PI / 12), -across * Math.tan(Math.PI / 12)]);
    await editor.release();
    const turned = await daemon.posed(TAKE);
    assertNear(heading(turned, trunk), 15, 1.5);
    assertNear(pivot(turned, leftFoot), pivot(rest, leftFoot));
  });

  test("keys and buttons switch sprites, alone or in mid-drag", async ({ daemon, open }) => {
    const editor = await open();
    const sprite = async () => (await daemon.posed(TAKE)).pose[hand].sprite;
    await editor.mouse.click(...(await editor.pointOn(hand)));
    await editor.settled();
    assert.equal(await daemon.revisionCount(TAKE), 1, "a click alone keys nothing");

    await editor.keyboard.press("PageDown");
    await editor.press("PageDown");
    assert.equal(await sprite(), "hand-point");
    await editor.press("PageUp");
    assert.equal(await sprite(), "hand-fist");
    await editor.click("Previous sprite");
    assert.equal(await sprite(), "hand-open");

    const revisions = await daemon.revisionCount(TAKE);
    await editor.pull(await editor.pointOn(hand), [0, -25]);
    await editor.press("PageUp");
    await editor.release();
    assert.equal(await sprite(), "hand-point");
    assert.equal(await daemon.revisionCount(TAKE), revisions + 1);

    await editor.pull(await editor.pointOn(`${head}/RightEar`), [8, 8]);
    await editor.press("PageDown");
    await editor.release();
    assert.equal((await daemon.posed(TAKE)).pose[head].sprite, "head-laugh", "an ear switches its head");
  });

  test("Shift forces FK, Ctrl moves a loose part and Escape cancels", async ({ daemon, open }) => {
    const editor = await open();
    const rest = await daemon.posed();
    await editor.pull(await editor.pointOn(hand), [-30, -30]);
    assert.notDeepEqual(await editor.shown(hand), pivot(rest, hand));
    await editor.press("Escape");
    await editor.mouse.move(500, 300);
    await editor.release();
    assert.deepEqual(await editor.shown(hand), pivot(rest, hand));
    assert.equal(await daemon.revisionCount(TAKE), 1);

    await editor.keyboard.down("Shift");
    await editor.drag(hand, [-25, 0], 14);
    await editor.keyboard.up("Shift");
    assert.deepEqual(Object.keys((await daemon.clip(TAKE)).tracks), [hand]);

    await editor.keyboard.down("Control");
    await editor.drag(lantern, [40, 10], 16);
    await editor.keyboard.up("Control");
    const moved = await daemon.posed(TAKE);
    assertNear(pivot(moved, lantern), sum(pivot(rest, lantern), await editor.worldOffset([40, 10])));
    assertNear(pivot(moved, trunk), pivot(rest, trunk));
  });

  test("the chain, pins and limits are drawn, and a miss is explained", async ({ open }) => {
    const editor = await open();
    const count = async (name) => editor.pixelsLike(INK[name]);
    assert.ok((await count("pin")) > 60);
    const before = { chain: await count("chain"), limit: await count("limit"), held: await count("held") };
    await editor.pull(await editor.pointOn(hand), [-200, -40]);
    await editor.sees("Reaching with RightHand: out of reach by");
    for (const name of Object.keys(before)) assert.ok((await count(name)) > before[name] + 15, name);
    await editor.keyboard.press("Escape");
    await editor.release();

    await editor.pull(await editor.pointOn(trunk, 12), [0, -90]);
    await editor.sees(/Moving Trunk: held back by the pin on (Left|Right)Foot/);
    await editor.keyboard.press("Escape");
    await editor.release();

    await editor.pull(await editor.pointOn(forearm, 22), [-70, -25]);
    await editor.sees("Turning RightForearm: held back by the limit of RightForearm");
  });

  test("one request is in flight, with the newest position, and a stale reply is not drawn", async ({
    daemon,
    open,
  }) => {
    const editor = await open();
    const rest = await daemon.posed();
    const [x, y] = await editor.pointOn(hand);
    const gate = await gateDrags(editor.page);
    await editor.mouse.move(x, y);
    await editor.mouse.down();
    await editor.mouse.move(x, y - 40, { steps: 10 });
    await editor.mouse.up();
    await gate.passOne();
    await gate.passOne();
    await editor.settled();
    assert.equal(gate.requests.length, 2);
    assert.deepEqual(gate.requests[0].grab, gate.requests[1].grab);
    const kept = sum(pivot(rest, hand), await editor.worldOffset([0, -40]));
    assertNear(pivot(await daemon.posed(TAKE), hand), kept);

    await editor.mouse.down();
    await editor.mouse.move(x - 20, y - 60);
    await eventually(() => assert.equal(gate.requests.length, 3));
    await editor.keyboard.press("Escape");
    await editor.mouse.up();
    const record = ({ state, watch }, path) => {
      window.drawn = [];
      watch(["frame"], () => window.drawn.push(state.frame.world.get(path).slice(4)));
    };
    await editor.inspect("session/state.js", record, hand);
    await gate.passOne();
    await editor.settled();
    for (const place of await editor.page.evaluate(() => window.drawn)) assertNear(place, kept);
  });

  test("pan, zoom and fit move only the view", async ({ daemon, open }) => {
    const editor = await open();
    const fitted = await editor.camera();
    const origin = await editor.screen([0, 0]);
    await editor.pull([330, 200], [50, 20]);
    await editor.release();
    assertNear(await editor.screen([0, 0]), sum(origin, [50, 20]));

    const held = (await editor.screen([1, 2])).map(Math.round);
    await editor.mouse.move(...held);
    await editor.mouse.wheel(0, -300);
    await eventually(async () => assert.ok((await editor.camera()).zoom > fitted.zoom * 1.3));
    assertNear(await editor.screen([1, 2]), held, 1.5);

    await editor.click("Fit");
    assert.deepEqual(await editor.camera(), fitted);
    assert.equal(await daemon.revisionCount(TAKE), 1);
  });

  test(
    "a finger and a pen pose too, and two fingers zoom",
    { hasTouch: true, deviceScaleFactor: 2 },
    async ({ daemon, open }) => {
      const editor = await open();
      const rest = await daemon.posed();
      const landsAt = (offset) =>
        eventually(async () =>
          assertNear(
            pivot(await daemon.posed(TAKE), hand),
            sum(pivot(rest, hand), await editor.worldOffset(offset)),
            0.02,
          ),
        );

      let from = await editor.pointOn(hand);
      await editor.touch("touchStart", from);
      await editor.touch("touchMove", sum(from, [-10, -30]));
      await editor.touch("touchEnd");
      await landsAt([-10, -30]);

      from = await editor.pointOn(hand);
      await editor.pen("mousePressed", from);
      await editor.pen("mouseMoved", sum(from, [-10, -10]));
      await editor.pen("mouseReleased", sum(from, [-10, -10]));
      await landsAt([-20, -40]);

      const { zoom } = await editor.camera();
      await editor.touch("touchStart", [320, 300], [380, 300]);
      await editor.touch("touchMove", [290, 300], [410, 300]);
      await editor.touch("touchEnd");
      await eventually(async () => assertNear((await editor.camera()).zoom, zoom * 2, 0.01));
      const sharpness = await editor.page.locator("#stage").evaluate((stage) => stage.width / stage.clientWidth);
      assertNear(sharpness, 2, 0.01);
    },
  );

  test("the keyboard alone selects and poses", async ({ daemon, open }) => {
    const editor = await open();
    await editor.page.getByRole("tree").focus();
    for (const key of ["ArrowDown", "ArrowDown", "Enter", "ArrowDown", "ArrowDown", "q"]) await editor.press(key);
    const posed = await daemon.posed(TAKE);
    assertNear(pivot(posed, trunk), sum(pivot(await daemon.posed(), trunk), await editor.worldOffset([0, 12])));
    assertNear(heading(posed, trunk), 5);
  });
});

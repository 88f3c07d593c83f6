import assert from "node:assert/strict";
import { assertNear, eventually, keyFrames, pivot, sum } from "./support/checks.js";
import { GIANT, suite, TAKE } from "./support/suite.js";

const { trunk, upperArm, hand, head, leftFoot } = GIANT;
const PAPER = [237, 234, 227];

const keyAt = (daemon, time, pose) => daemon.call("POST", `/v1/clips/${TAKE}/keys`, { time, pose });

/** Where a frame lies on the ruler, worked out from its first two numbers. */
async function rulerPoint(editor, frame) {
  await editor.laidOut();
  const ticks = await editor.page
    .locator(".tick")
    .evaluateAll((all) =>
      all.map((tick) => ({ frame: Number(tick.textContent), ...tick.getBoundingClientRect().toJSON() })),
    );
  const [first, second] = ticks.map((tick) => tick.left + tick.width / 2);
  return [first + ((second - first) * (frame - ticks[0].frame)) / (ticks[1].frame - ticks[0].frame), ticks[0].top + 6];
}

async function centreOf(editor, name) {
  await editor.laidOut();
  const { x, y, height } = await editor.page.getByRole("option", { name, exact: true }).boundingBox();
  return [x + 8, y + height / 2];
}

suite("animating", (test) => {
  test("scrubbing and playback show the stored clip", async ({ daemon, open }) => {
    await keyAt(daemon, 1, { [trunk]: { x: 1 } });
    await daemon.call("POST", `/v1/clips/${TAKE}/edit`, { edits: [{ op: "set-clip", length: 1 }] });
    const editor = await open();
    const [start, end] = [await rulerPoint(editor, 2), await rulerPoint(editor, 6)];
    await editor.pull(start, [end[0] - start[0], 0]);
    await editor.release();
    assert.equal(await editor.frame(), 6);
    assertNear((await editor.shown(trunk))[0], 0.5);
    await editor.press("ArrowRight");
    await editor.press(".");
    assert.equal(await editor.frame(), 8);

    await editor.keyboard.press("Space");
    await eventually(async () => assert.equal(await editor.frame(), 12));
    await editor.page.getByRole("button", { name: "Play", exact: true }).waitFor();
    await editor.settled();
    assertNear((await editor.shown(trunk))[0], 1);

    await editor.click("Clip settings");
    await editor.tick("Loop");
    await editor.type("Seconds", 3);
    await eventually(async () => assert.equal((await daemon.clip(TAKE)).loop, true));
    await editor.settled();
    await editor.goTo(35);
    await editor.keyboard.press("Space");
    await eventually(async () => assert.ok((await editor.frame()) < 35, "it starts again"));
    await editor.click("Pause");
  });

  test("keys are added, moved, eased and deleted", async ({ daemon, open }) => {
    await keyAt(daemon, 1, { [upperArm]: { rotation: 20 }, [head]: { rotation: 0 } });
    const editor = await open();
    const frames = async (path) => keyFrames(await daemon.clip(TAKE), path, "rotation");
    await editor.click("RightUpperArm", "treeitem");
    await editor.goTo(6);
    await editor.click("Add key");
    assert.deepEqual(
      [await frames(upperArm), await frames(head)],
      [
        [0, 6, 12],
        [0, 12],
      ],
    );

    const perFrame = (await rulerPoint(editor, 1))[0] - (await rulerPoint(editor, 0))[0];
    await editor.pull(await centreOf(editor, "RightUpperArm key at frame 12"), [3 * perFrame, 0]);
    await editor.release();
    assert.deepEqual(
      [await frames(upperArm), await frames(head)],
      [
        [0, 6, 15],
        [0, 12],
      ],
    );

    await editor.pull(await centreOf(editor, "RightUpperArm key at frame 6"), [2 * perFrame, 0]);
    await editor.keyboard.press("Escape");
    await editor.release();
    assert.deepEqual(await frames(upperArm), [0, 6, 15]);

    await editor.click("RightUpperArm key at frame 6", "option");
    await editor.choose("Ease", "step");
    assert.equal((await daemon.clip(TAKE)).tracks[upperArm].rotation[1].ease, "step");

    await editor.page.getByRole("listbox", { name: "Keys" }).focus();
    await editor.press("ArrowRight");
    await editor.press("Shift+ArrowRight");
    assert.deepEqual(await frames(upperArm), [0, 6, 16]);
    await editor.press("Delete");
    assert.deepEqual(await frames(upperArm), [0, 6]);

    await editor.goTo(20);
    await editor.press("Escape");
    await editor.press("k");
    assert.deepEqual(
      [await frames(head), await frames(leftFoot)],
      [
        [0, 12, 20],
        [0, 20],
      ],
      "every part is keyed",
    );
  });

  test("events are added, moved and deleted", async ({ daemon, open }) => {
    const editor = await open();
    const events = async () => (await daemon.clip(TAKE)).events ?? [];
    await editor.goTo(6);
    await editor.click("Add event");
    await editor.type("Name", "stomp");
    await eventually(async () => assert.deepEqual(await events(), [{ time: 0.5, name: "stomp" }]));
    const from = await centreOf(editor, "Event stomp at frame 6");
    await editor.pull(from, [(await rulerPoint(editor, 12))[0] - from[0], 0]);
    await editor.release();
    assert.deepEqual(await events(), [{ time: 1, name: "stomp" }]);
    await editor.click("Delete key or event");
    assert.deepEqual(await events(), []);
  });

  test("onion skin shows the neighbouring key, and bake plants the feet", async ({ daemon, open }) => {
    const editor = await open();
    await editor.goTo(12);
    await editor.drag(trunk, [25, 45], 12);
    const bare = await editor.pixelsLike(PAPER, 16);
    await editor.click("Onion skin");
    assert.ok((await editor.pixelsLike(PAPER, 16)) < bare - 3000);

    const planted = pivot(await daemon.posed(), leftFoot);
    const slide = async () =>
      Math.hypot(
        ...sum(
          pivot(await daemon.posed(TAKE, 0.5), leftFoot),
          planted.map((value) => -value),
        ),
      );
    assert.ok((await slide()) > 0.02);
    await editor.click("Bake");
    await editor.wasTold("Baked.");
    assert.ok((await slide()) <= 0.001);
  });

  test("a drag is one undo step, and each window takes back only its own", async ({ daemon, open }) => {
    const [mine, theirs] = [await open(), await open()];
    const rest = await daemon.posed();
    const stored = async (path) => pivot(await daemon.posed(TAKE), path);
    await mine.drag(hand, [-10, -30]);
    const first = await stored(hand);
    await mine.drag(hand, [-20, -10]);
    const second = await stored(hand);
    assert.equal(await daemon.revisionCount(TAKE), 3);
    await eventually(async () => assertNear(await theirs.shown(hand), second));

    await theirs.drag(leftFoot, [20, -25]);
    const foot = await stored(leftFoot);
    await eventually(async () => assertNear(await mine.shown(leftFoot), foot));

    for (const [keys, place] of [
      ["Control+z", first],
      ["Control+z", pivot(rest, hand)],
      ["Control+z", pivot(rest, hand)],
      ["Control+Shift+z", first],
      ["Control+Shift+z", second],
      ["Control+z", first],
    ]) {
      await mine.press(keys);
      assertNear(await stored(hand), place);
      assertNear(await mine.shown(hand), place);
      assertNear(await stored(leftFoot), foot);
    }

    await keyAt(daemon, 0, { [upperArm]: { rotation: 5 } });
    await mine.press("Control+z");
    await mine.wasTold("Cannot undo “Pose”");
    assert.equal((await daemon.posed(TAKE)).pose[upperArm].rotation, 5);
  });

  test("when the daemon goes away the page says so, and saves the pose when it is back", async ({ daemon, open }) => {
    const editor = await open();
    await editor.pull(await editor.pointOn(hand), [-15, -35]);
    const held = await editor.shown(hand);
    await daemon.kill();
    await editor.sees("Splitpin is not answering.");
    await editor.release();
    await editor.sees("Your pose is kept here");
    assert.deepEqual(await editor.shown(hand), held);

    await daemon.start();
    await eventually(async () => assertNear(pivot(await daemon.posed(TAKE), hand), held));
    await editor.page.locator("#banner").waitFor({ state: "hidden" });
  });

  test("a pose that is refused stays on the stage, through a reload, until it can be saved", async ({
    daemon,
    open,
  }) => {
    const editor = await open();
    await editor.page.route("**/keys", (route) =>
      route.fulfill({ status: 507, json: { detail: "The disk is full." } }),
    );
    await editor.drag(hand, [-15, -35]);
    await editor.sees("Your pose is not saved. The disk is full.");
    const held = await editor.shown(hand);

    editor.page.on("dialog", (question) => question.accept());
    await editor.page.reload();
    await editor.sees("Your pose is not saved.");
    await editor.settled();
    assertNear(await editor.shown(hand), held);

    await editor.page.unroute("**/keys");
    await editor.click("Try again");
    assertNear(pivot(await daemon.posed(TAKE), hand), held);
  });

  test("a hidden tab holds no stream, and catches up when it is shown", async ({ daemon, open }) => {
    const editor = await open();
    const setHidden = (hidden) =>
      editor.page.evaluate((value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
      }, hidden);
    await keyAt(daemon, 0, { [trunk]: { x: 1 } });
    await eventually(async () => assert.equal((await editor.shown(trunk))[0], 1));
    const dropped = editor.page.waitForEvent("requestfailed", (request) => request.url().endsWith("/v1/events"));
    await setHidden(true);
    await dropped;
    await keyAt(daemon, 0, { [trunk]: { x: 2 } });
    await setHidden(false);
    await eventually(async () => assert.equal((await editor.shown(trunk))[0], 2));
  });
});

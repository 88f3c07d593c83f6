/** The stage: its canvas, its tool bars and the line that says what a drag is doing. */

import { latest } from "../session/latest.js";
import { poseAt } from "../session/posing.js";
import { nameOf } from "../session/puppet.js";
import { state, update, watch } from "../session/state.js";
import { button, byId, canvas, context2d, onClick } from "../ui/dom.js";
import { camera, fitTo, isFitted, resize, zoomBy } from "./camera.js";
import { apply, corners, originOf, spriteBox } from "./geometry.js";
import { isHolding, setUpStageInput, switchInHand } from "./input.js";
import { paintOverlay } from "./overlay.js";
import { forgetPictures, onImageLoaded, preload } from "./pictures.js";
import { paintScene } from "./scene.js";

/** @import { Drawn, Solved } from "../api/types.js" */
/** @import { Tool } from "../session/state.js" */

/** @type {Tool[]} */
const TOOLS = ["drag", "fk", "move", "pivot"];
const TOGGLES = /** @type {const} */ (["bones", "crisp", "onion"]);
const ZOOM_STEP = 1.25;
const FIT_SAMPLES = 4;
/** A character whose sprites are all this small is taken for pixel art. */
const MOST_PIXEL_ART_SIZE = 96;

/** @type {Record<string, string>} */
const VERBS = { fk: "Turning", ik: "Reaching with", bend: "Bending to", trunk: "Moving", move: "Moving" };
/** @type {Record<Tool, string>} */
const HINTS = {
  drag: "Drag any part. Shift turns one joint, Ctrl moves a loose part.",
  fk: "Drag a part to turn it about its pivot.",
  move: "Drag a part to move it. Shift turns it.",
  pivot: "Click a picture at its joint to put its pivot there.",
};

const stage = canvas("stage");
let paintIsDue = false;

function paint() {
  paintIsDue = false;
  const [width, height] = [camera.width, camera.height].map((length) =>
    Math.max(1, Math.round(length * devicePixelRatio)),
  );
  if (stage.width !== width || stage.height !== height) Object.assign(stage, { width, height });
  const context = context2d(stage);
  context.setTransform(width / camera.width, 0, 0, height / camera.height, 0, 0);
  paintScene(context);
  paintOverlay(context);
}

function repaint() {
  if (!paintIsDue) requestAnimationFrame(paint);
  paintIsDue = true;
}

/** @param {Drawn[]} draw */
function outline(draw) {
  return draw.flatMap(({ sprite: id, matrix }) => {
    const sprite = state.puppet?.sprites.get(id);
    return sprite ? corners(spriteBox(sprite)).map((corner) => apply(matrix, corner)) : [];
  });
}

/** @param {Drawn[]} [elsewhere] More sprites to keep in view. */
function fitWith(elsewhere = []) {
  const { frame } = state;
  if (!frame) return;
  const pictures = outline([...frame.draw, ...elsewhere]);
  fitTo(pictures.length ? pictures : [...frame.world.values()].map(originOf));
}

/** A clip that has just been opened is framed as a whole, so that playing it stays in view. */
const fitClip = latest(async (overtaken) => {
  const length = state.mode === "animate" ? (state.sheet?.length ?? 0) : 0;
  const times = length ? Array.from({ length: FIT_SAMPLES }, (_, at) => (length * (at + 1)) / FIT_SAMPLES) : [];
  const replies = await Promise.all(times.map(poseAt));
  if (!overtaken() && isFitted() && !isHolding()) fitWith(replies.flatMap((reply) => reply.draw));
});

function frameNewSubjects() {
  let rigId = state.rigId;
  let clipId = state.clipId;
  let isFramed = false;
  watch(["rigId", "clipId"], () => {
    const isNewCharacter = rigId !== state.rigId || state.rigId === null;
    // A clip that was started by a drag must not move the view under the pointer.
    if (isNewCharacter || (clipId !== state.clipId && state.unsaved.length === 0)) isFramed = false;
    ({ rigId, clipId } = state);
    if (!isNewCharacter) return;
    forgetPictures();
    const sizes = [...(state.puppet?.sprites.values() ?? [])].flatMap((sprite) => sprite.size);
    update({ crisp: sizes.length > 0 && sizes.every((size) => size <= MOST_PIXEL_ART_SIZE) });
  });
  watch(["frame"], () => {
    if (isFramed || !state.frame) return;
    isFramed = state.frame.world.size > 1 || state.frame.draw.length > 0; // An empty rig waits for its pictures.
    fitWith();
    fitClip();
  });
}

/**
 * Why a drag fell short.
 * @param {Solved} outcome
 */
function obstacle({ limitedBy, pins, residual }) {
  const reasons = limitedBy.map((path) => {
    if (pins?.includes(path)) return `the pin on ${nameOf(path)}`;
    return state.puppet?.part(path).fixed ? `${nameOf(path)}, which is fixed` : `the limit of ${nameOf(path)}`;
  });
  if (reasons.length) return `held back by ${new Intl.ListFormat("en").format(reasons)}`;
  return `out of reach by ${Number(residual.toPrecision(2))} units`;
}

function showOutcome() {
  const { outcome, tool, rigId, clipId, puppet } = state;
  const line = byId("outcome");
  const fellShort = outcome !== null && (!outcome.reached || outcome.limitedBy.length > 0);
  line.classList.toggle("short", fellShort);
  line.hidden = !puppet;
  if (outcome && outcome.solver in VERBS) {
    line.textContent = `${VERBS[outcome.solver]} ${nameOf(outcome.part)}${fellShort ? `: ${obstacle(outcome)}` : ""}`;
  } else if (rigId === null && clipId !== null) {
    line.textContent = "This clip has no rig. Play it, edit its keys or find its landing.";
  } else {
    line.textContent = puppet?.parts.size === 1 ? "Drop PNG files here to make parts of them." : HINTS[tool];
  }
}

function showSwitcher() {
  const { puppet, selected, frame } = state;
  const part = puppet && selected !== null ? puppet.switcher(selected) : null;
  const sprite = part === null ? null : frame?.values.get(part)?.sprite;
  byId("switcher").hidden = part === null;
  byId("switcher-name").textContent = puppet && sprite ? puppet.spriteName(sprite) : "No sprite";
}

function setUpBars() {
  for (const tool of TOOLS) onClick(`tool-${tool}`, () => update({ tool }));
  for (const toggle of TOGGLES) onClick(toggle, () => update({ [toggle]: !state[toggle] }));
  onClick("zoom-in", () => zoomBy(ZOOM_STEP));
  onClick("zoom-out", () => zoomBy(1 / ZOOM_STEP));
  onClick("fit", fitWith);
  for (const [id, steps] of /** @type {const} */ ([
    ["sprite-previous", -1],
    ["sprite-next", 1],
  ])) {
    // A second finger makes no click, and must be able to switch in the middle of a drag.
    button(id).addEventListener("pointerdown", (event) => event.button === 0 && switchInHand(steps));
    button(id).addEventListener("click", (event) => event.detail === 0 && switchInHand(steps));
  }
  watch(["rigId"], () => (byId("tools").hidden = state.rigId === null));
  watch(["mode"], () => update({ tool: state.mode === "rig" ? "move" : "drag" }));
  watch(["tool", ...TOGGLES], () => {
    for (const tool of TOOLS) button(`tool-${tool}`).ariaPressed = String(tool === state.tool);
    for (const toggle of TOGGLES) button(toggle).ariaPressed = String(state[toggle]);
    stage.dataset.tool = state.tool;
  });
}

export function setUpStage() {
  camera.moved = repaint;
  onImageLoaded(repaint);
  new ResizeObserver(() => {
    resize(stage.getBoundingClientRect());
    paint();
  }).observe(stage);
  addEventListener("resize", repaint); // Also comes when the window moves to a screen of another density.
  frameNewSubjects();
  watch(["puppet"], () => state.puppet?.sprites.forEach(preload));
  watch(["frame", "ghosts", "outcome", "selected", "hovered", "tool", "bones", "crisp", "playing", "mode"], repaint);
  watch(["outcome", "tool", "puppet"], showOutcome);
  watch(["selected", "frame", "puppet"], showSwitcher);
  setUpBars();
  setUpStageInput();
}

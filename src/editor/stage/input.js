/** Mouse, pen, touch and keys on the stage. */

import { here } from "../session/saving.js";
import { state, update } from "../session/state.js";
import { canvas } from "../ui/dom.js";
import { shift, toScreen } from "./camera.js";
import { apply, distance, heading, step } from "./geometry.js";
import { holdKnob, holdPaper, holdPart, holdPivot, switchSprite } from "./grips.js";
import { jointOf, knob, KNOB_DISTANCE, partAt, pictureAt } from "./picking.js";

/** @import { Point } from "../api/types.js" */
/** @import { Grip } from "./grips.js" */

const REACH = { mouse: 9, finger: 18 };
const WHEEL_PIXELS = [1, 33, 400]; // By WheelEvent.deltaMode.
const DEGREES_A_WHEEL_PIXEL = 0.05;
const ZOOM_A_WHEEL_PIXEL = 0.0015;
const NUDGE_PIXELS = 6;
const NUDGE_DEGREES = 5;

/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number>} */
const TURN_KEYS = { q: 1, e: -1 };

const stage = canvas("stage");
/** @type {Map<number, Point>} The pointers that are down. */
const pointers = new Map();
/** @type {{grip: Grip, at: Point, byKeys: boolean} | null} */
let held = null;

/** @type {(event: MouseEvent) => Point} */
export function stagePoint({ clientX, clientY }) {
  const { left, top } = stage.getBoundingClientRect();
  return [clientX - left, clientY - top];
}

/** @param {boolean} completed */
function letGo(completed) {
  const grip = held?.grip;
  held = null;
  stage.classList.remove("holding");
  grip?.end(completed);
}

/**
 * @param {Point} at
 * @param {number} reach
 * @returns {Grip}
 */
function gripAt(at, reach) {
  const { puppet, tool, selected, online } = state;
  const place = here();
  if (!place || !puppet || !online) return holdPaper(at);
  const turner = knob();
  if (turner && distance(at, turner.at) <= reach) return holdKnob(place, turner, at);
  // Pictures overlap at their joints, so the pivot tool stays with the selected one.
  const path = tool === "pivot" ? (pictureAt(at, selected) ?? selected) : partAt(at, reach);
  if (path === null) return holdPaper(at);
  update({ selected: path, hovered: null, playing: false });
  return tool === "pivot" ? holdPivot(path, at) : holdPart(place, puppet, path, at);
}

/** @param {PointerEvent} event */
function press(event) {
  if (event.button > 1) return;
  // Focus first: a field that is being left must apply its value to the part it was showing.
  stage.focus({ preventScroll: true });
  stage.classList.add("by-pointer");
  stage.setPointerCapture(event.pointerId);
  const at = stagePoint(event);
  pointers.set(event.pointerId, at);
  letGo(held?.byKeys ?? false);
  if (pointers.size > 1) return;
  const grip =
    event.button === 1 ? holdPaper(at) : gripAt(at, event.pointerType === "touch" ? REACH.finger : REACH.mouse);
  held = { grip, at, byKeys: false };
  stage.classList.add("holding");
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {Point} still The other finger.
 */
function pinch(from, to, still) {
  /** @type {(point: Point) => Point} */
  const middle = ([x, y]) => [(x + still[0]) / 2, (y + still[1]) / 2];
  shift(middle(from), middle(to), Math.max(1, distance(to, still)) / Math.max(1, distance(from, still)));
}

/** @param {PointerEvent} event */
function move(event) {
  const at = stagePoint(event);
  const from = pointers.get(event.pointerId);
  if (!from) {
    const turner = knob();
    const hovered = state.rigId === null ? null : partAt(at, REACH.mouse);
    stage.classList.toggle(
      "over-part",
      hovered !== null || (turner !== null && distance(at, turner.at) <= REACH.mouse),
    );
    update({ hovered });
    return;
  }
  pointers.set(event.pointerId, at);
  const other = [...pointers].find(([id]) => id !== event.pointerId);
  if (other) {
    pinch(from, at, other[1]);
  } else if (held) {
    held.at = at;
    held.grip.move(at, event);
  }
}

/** @param {PointerEvent} event */
function lift(event) {
  if (pointers.delete(event.pointerId)) letGo(event.type === "pointerup");
}

/** @param {WheelEvent} event */
function wheel(event) {
  event.preventDefault();
  // With Shift down, browsers report the wheel as sideways.
  const pixels = (event.deltaY || event.deltaX) * WHEEL_PIXELS[event.deltaMode];
  const at = stagePoint(event);
  if (held?.grip.gesture) held.grip.turn?.(-pixels * DEGREES_A_WHEEL_PIXEL);
  else shift(at, at, Math.exp(-pixels * ZOOM_A_WHEEL_PIXEL));
}

/** Holds the selected part for the keyboard: by its pivot if it travels, else out along its bone. */
function holdSelected() {
  const { puppet, selected, frame, tool } = state;
  const place = here();
  if (!place || !puppet || selected === null) return null;
  const part = tool === "drag" ? puppet.owner(selected) : selected;
  const matrix = frame?.world.get(part);
  const joint = jointOf(part);
  if (!matrix || !joint) return null;
  const swings = tool === "fk" || (tool === "drag" && !puppet.rotates(part));
  const along = heading(joint, toScreen(apply(matrix, puppet.direction(part))));
  const at = swings ? step(joint, along, KNOB_DISTANCE) : joint;
  return { grip: holdPart(place, puppet, selected, at), at, byKeys: true };
}

/**
 * Arrows drag the selected part, and Q and E turn it. Letting go of the key is the release.
 * @param {KeyboardEvent} event
 */
function nudge(event) {
  const arrow = ARROWS[event.key];
  const turn = TURN_KEYS[event.key];
  if ((!arrow && !turn) || event.altKey || (turn && (event.ctrlKey || event.metaKey))) return;
  event.preventDefault();
  held ??= holdSelected();
  if (turn) {
    held?.grip.turn?.(turn * NUDGE_DEGREES);
  } else if (held?.byKeys) {
    held.at = [held.at[0] + arrow[0] * NUDGE_PIXELS, held.at[1] + arrow[1] * NUDGE_PIXELS];
    held.grip.move(held.at, event);
  } else if (!held) {
    shift([0, 0], [-arrow[0] * 8 * NUDGE_PIXELS, -arrow[1] * 8 * NUDGE_PIXELS]);
  }
}

/**
 * A modifier takes effect at once, without waiting for the pointer to move.
 * @param {KeyboardEvent} event
 */
function modifierChanged(event) {
  if (held && ["Shift", "Control", "Meta"].includes(event.key)) held.grip.move(held.at, event);
}

export const isHolding = () => held !== null;

/** Takes back the drag in hand, or else clears the selection. */
export function escape() {
  if (held) letGo(false);
  else update({ selected: null, mark: null });
}

/** @param {number} steps */
export function switchInHand(steps) {
  switchSprite(steps, held?.grip.gesture);
}

export function setUpStageInput() {
  stage.addEventListener("pointerdown", press);
  stage.addEventListener("pointermove", move);
  stage.addEventListener("pointerup", lift);
  stage.addEventListener("pointercancel", lift);
  stage.addEventListener("pointerleave", () => update({ hovered: null }));
  stage.addEventListener("wheel", wheel, { passive: false });
  stage.addEventListener("contextmenu", (event) => held && event.preventDefault());
  stage.addEventListener("keydown", nudge);
  stage.addEventListener(
    "keyup",
    (event) => held?.byKeys && (ARROWS[event.key] || TURN_KEYS[event.key]) && letGo(true),
  );
  stage.addEventListener("blur", () => {
    stage.classList.remove("by-pointer");
    if (held?.byKeys) letGo(true);
  });
  // Only on the way down: a hand often leaves the key a moment before the button, which must not change the pose.
  addEventListener("keydown", modifierChanged);
}

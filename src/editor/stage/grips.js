/** Ways to hold the stage. Each turns movements of the pointer into a gesture for the daemon, or a view. */

import { placePivot } from "../rigging/pivots.js";
import { Gesture } from "../session/posing.js";
import { here } from "../session/saving.js";
import { state, update } from "../session/state.js";
import { toast } from "../ui/toasts.js";
import { shift, toWorld } from "./camera.js";
import { degrees, distance, fractionOf, heading, shortest } from "./geometry.js";

/** @import { Point } from "../api/types.js" */
/** @import { Puppet } from "../session/puppet.js" */
/** @import { Place } from "../session/state.js" */

/** @typedef {{shiftKey: boolean, ctrlKey: boolean, metaKey: boolean}} Modifiers */

/**
 * @typedef {object} Grip
 * @property {(screen: Point, keys: Modifiers) => void} move
 * @property {(completed: boolean) => void} end
 * @property {(turn: number) => void} [turn] In degrees.
 * @property {Gesture} [gesture]
 */

/** A press that strays less than this many pixels is a click. */
const CLICK_SLACK = 3;

/** @param {Modifiers} keys */
function opFor({ shiftKey, ctrlKey, metaKey }) {
  if (shiftKey) return "fk";
  if (ctrlKey || metaKey) return "move";
  return state.tool === "pivot" ? "move" : state.tool;
}

/**
 * @param {Place} place
 * @param {Puppet} puppet
 * @param {string} path
 * @param {Point} down
 * @returns {Grip}
 */
export function holdPart(place, puppet, path, down) {
  const gesture = new Gesture(place);
  const grab = toWorld(down);
  let to = grab;
  let op = opFor({ shiftKey: false, ctrlKey: false, metaKey: false });
  let rotate = 0;
  const takesRotate = () => op === "move" || (op === "drag" && puppet.rotates(path));
  const aim = () => {
    const owner = puppet.owner(path);
    const part = op === "drag" || place.rest ? path : puppet.boneOf(path);
    const what = op === "drag" && puppet.isLoose(owner) ? { op: "move", part: owner } : { op, part };
    gesture.aimAt({ ...what, grab, to, ...(rotate !== 0 && takesRotate() && { rotate }) });
  };
  return {
    gesture,
    move(screen, keys) {
      op = opFor(keys);
      if (!gesture.aim && distance(down, screen) < CLICK_SLACK) return;
      to = toWorld(screen);
      aim();
    },
    turn(turn) {
      if (!takesRotate()) return;
      rotate += turn;
      aim();
    },
    end: (completed) => (completed ? gesture.release() : gesture.cancel()),
  };
}

/**
 * Turns a part about its pivot by as much as the pointer has gone round it, whole turns included.
 * @param {Place} place
 * @param {{part: string, centre: Point}} knob
 * @param {Point} down
 * @returns {Grip}
 */
export function holdKnob(place, { part, centre }, down) {
  const gesture = new Gesture(place);
  const pivot = toWorld(centre);
  const angleOf = (/** @type {Point} */ screen) => degrees(heading(pivot, toWorld(screen)));
  const start = angleOf(down);
  let rotate = 0;
  return {
    gesture,
    move(screen) {
      if (!gesture.aim && distance(down, screen) < CLICK_SLACK) return;
      rotate += shortest(angleOf(screen) - start - rotate);
      gesture.aimAt({ op: place.rest || state.puppet?.isLoose(part) ? "fk" : "drag", part, rotate });
    },
    end: (completed) => (completed ? gesture.release() : gesture.cancel()),
  };
}

/**
 * Puts the pivot of a part's picture where the pointer lifts.
 * @param {string} path
 * @param {Point} down
 * @returns {Grip}
 */
export function holdPivot(path, down) {
  let last = down;
  return {
    move: (screen) => (last = screen),
    end(completed) {
      const item = state.frame?.draw.find((drawn) => drawn.path === path);
      const sprite = item && state.puppet?.sprites.get(item.sprite);
      const pivot = sprite && fractionOf(sprite, item.matrix, toWorld(last));
      if (completed && pivot) placePivot(item.sprite, pivot);
    },
  };
}

/**
 * Pans. A click on bare paper clears the selection.
 * @param {Point} down
 * @returns {Grip}
 */
export function holdPaper(down) {
  let last = down;
  let strayed = false;
  return {
    move(screen) {
      strayed ||= distance(down, screen) >= CLICK_SLACK;
      if (!strayed) return;
      shift(last, screen);
      last = screen;
    },
    end(completed) {
      if (completed && !strayed) update({ selected: null });
    },
  };
}

/**
 * Steps through the selected part's sprites, as a gesture of its own or within the one in hand.
 * @param {number} steps
 * @param {Gesture} [inHand]
 */
export function switchSprite(steps, inHand) {
  const { puppet, selected } = state;
  const place = here();
  if (!puppet || !place) return;
  const part = selected === null ? null : puppet.switcher(selected);
  if (part === null) {
    toast(
      selected === null
        ? "Select a part to switch its sprite."
        : "This part has no switch list. Give it one in Rig mode.",
    );
    return;
  }
  const gesture = inHand ?? new Gesture(place);
  gesture.switchBy(part, steps);
  if (!inHand) gesture.release();
}

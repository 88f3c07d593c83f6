/**
 * The drag loop. Every pose on the stage comes from the daemon, with one request in flight at a time.
 *
 * A gesture always sends the base pose from its start and its totals since then, so positions of the pointer that come
 * while a request is out can simply replace one another.
 */

import { address, post, Problem } from "../api/client.js";
import { report } from "../ui/toasts.js";
import { latest } from "./latest.js";
import { here, keep, overlay, unsavedPose } from "./saving.js";
import { state, update, watch } from "./state.js";

/** @import { Matrix, Point, Pose, Solved, Values } from "../api/types.js" */
/** @import { Place } from "./state.js" */

/** @typedef {{op: string, part: string, grab?: Point, to?: Point, rotate?: number}} Aim */

const PATIENCE_MS = 20_000;

/** @type {Gesture[]} Unfinished ones, oldest first. Each starts from the result of the one before. */
const gestures = [];
let frameIsOutdated = false;

/**
 * @param {Place} place
 * @param {string} op
 * @param {object} fields
 * @returns {Promise<Solved>}
 */
export function solve({ rigId, clipId, time }, op, fields) {
  const body = { ...(clipId !== null && { clip: clipId, time }), ...fields };
  return post(address("rigs", rigId, op), body, { signal: AbortSignal.timeout(PATIENCE_MS) });
}

/**
 * What is open, at any time of its clip. A clip without a rig goes to the stateless route.
 * @param {number} time
 * @returns {Promise<Solved>}
 */
export function poseAt(time) {
  const now = here();
  if (!now) return post("v1/solve/pose", { rig: state.puppet?.rig, clip: state.clip, time, draw: true });
  const place = now.rest ? now : { ...now, time };
  return solve(place, "pose", { pose: unsavedPose(place), draw: true });
}

/** One drag, turn or switch, from its first movement to its release. */
export class Gesture {
  /** @param {Place} place */
  constructor(place) {
    this.place = place;
    /** @type {Aim | null} */
    this.aim = null;
    /** @type {{part: string, switch: number} | null} */
    this.switching = null;
    /** @type {Pose | null} */
    this.base = null;
    /** @type {Solved | null} */
    this.reply = null;
    this.startFrame = state.frame;
    this.unsent = false;
    this.released = false;
    this.refused = false;
  }

  /** @param {Aim} aim */
  aimAt(aim) {
    this.aim = aim;
    this.#changed();
  }

  /**
   * @param {string} part
   * @param {number} steps
   */
  switchBy(part, steps) {
    this.switching = { part, switch: (this.switching?.switch ?? 0) + steps };
    this.#changed();
  }

  /** Keeps the reply to the last position, once it has come. */
  release() {
    this.released = true;
    pump();
  }

  cancel() {
    if (gestures.includes(this)) gestures.splice(gestures.indexOf(this), 1);
    update({ outcome: null });
    redraw();
  }

  #changed() {
    if (!gestures.includes(this)) gestures.push(this);
    this.unsent = true;
    update({ playing: false });
    pump();
  }
}

/** @param {Gesture} gesture */
async function ask(gesture) {
  const { place, aim, switching } = gesture;
  let pose = (gesture.base ??= unsavedPose(place));
  if (!aim) return solve(place, "switch", { ...switching, pose, draw: true });
  const { op, ...fields } = aim;
  if (switching?.part === aim.part) return solve(place, op, { ...fields, ...switching, pose, draw: true });
  if (switching) pose = (await solve(place, "switch", { ...switching, pose, world: "none" })).pose;
  return solve(place, op, { ...fields, pose, draw: true });
}

/**
 * @param {Solved} reply
 * @param {Iterable<[string, Values]>} known Values that the reply may leave out.
 */
function frameOf({ world, draw, pose }, known) {
  return { world: new Map(Object.entries(world)), draw, values: overlay([...known, ...Object.entries(pose)]) };
}

/**
 * The line from where the held point has got to, to the pointer. A part that only turns is measured from its pivot.
 * @param {Aim | null} aim
 * @param {Matrix | undefined} start The part's matrix before the gesture.
 * @param {Solved} reply
 * @returns {[Point, Point] | undefined}
 */
function missOf(aim, start, { reached, solver, world, part }) {
  if (reached || !start || !aim?.grab || !aim.to) return undefined;
  const [x, y] = world[part].slice(4);
  return [solver === "fk" ? [x, y] : [x + aim.grab[0] - start[4], y + aim.grab[1] - start[5]], aim.to];
}

/** @param {Gesture} gesture */
async function advance(gesture) {
  gesture.unsent = false;
  const { aim, startFrame } = gesture;
  try {
    const reply = await ask(gesture);
    gesture.reply = reply;
    const miss = missOf(aim, startFrame?.world.get(reply.part), reply);
    const isStale = gestures[0] !== gesture || gesture.place.rigId !== state.rigId;
    if (!isStale) update({ frame: frameOf(reply, state.frame?.values ?? []), outcome: { ...reply, miss } });
  } catch (error) {
    if (!gesture.refused) report(error);
    gesture.refused = true;
  }
}

async function evaluate() {
  frameIsOutdated = false;
  const { puppet, mode, time } = state;
  if (!puppet) return;
  try {
    const reply = await poseAt(time);
    const isStale = gestures.length > 0 || puppet !== state.puppet || mode !== state.mode;
    if (!isStale) update({ frame: frameOf(reply, []) });
  } catch (error) {
    // A document that was deleted meanwhile is closed by the event that follows.
    if (!(error instanceof Problem && error.status === 404)) throw error;
  }
}

const pump = latest(async () => {
  for (;;) {
    const gesture = gestures.at(0);
    if (gesture?.unsent) {
      await advance(gesture);
    } else if (gesture?.released) {
      gestures.shift();
      if (gesture.reply) keep(gesture.place, gesture.reply.pose);
      // Why a drag fell short stays up, to be read once the hand is out of the way.
      update({ outcome: state.outcome?.reached === false ? { ...state.outcome, miss: undefined } : null });
      frameIsOutdated = true;
    } else if (!gesture && frameIsOutdated && state.online) {
      await evaluate();
    } else {
      return;
    }
  }
});

function redraw() {
  frameIsOutdated = true;
  pump();
}

const fetchGhosts = latest(async (overtaken) => {
  const { sheet, time, onion, playing, mode } = state;
  const { before, after } = sheet && onion && !playing && mode === "animate" ? sheet.around(time) : {};
  const times = [before, after].filter((neighbour) => neighbour !== undefined);
  const replies = await Promise.all(times.map(poseAt));
  if (!overtaken()) update({ ghosts: replies.map(({ draw }, index) => ({ draw, later: times[index] > time })) });
});

export function followPoses() {
  watch(["puppet", "time", "mode", "unsaved", "online"], redraw);
  watch(["puppet", "time", "mode", "onion", "playing"], fetchGhosts);
  watch(["time", "mode", "clipId", "selected", "redoLabel"], () => update({ outcome: null }));
}

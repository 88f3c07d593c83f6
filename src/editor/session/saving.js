/** Poses on their way to the daemon. One stays in `state.unsaved`, and on the stage, until its write is answered. */

import { address, post, Unreachable } from "../api/client.js";
import { toast } from "../ui/toasts.js";
import { inTurn, record } from "./changes.js";
import { open } from "./documents.js";
import { freeName } from "./puppet.js";
import { state, update, watch } from "./state.js";

/** @import { Pose, Values } from "../api/types.js" */
/** @import { Place, Unsaved } from "./state.js" */

const STORAGE_KEY = `splitpin-unsaved ${location.pathname}`;
export const NEW_CLIP = { frameRate: 24, length: 2 };

/** @returns {Place | null} Where a pose made now belongs; null without a rig. */
export function here() {
  const { rigId, clipId, time, mode } = state;
  if (rigId === null) return null;
  return mode === "rig" ? { rigId, clipId: null, time: 0, rest: true } : { rigId, clipId, time, rest: false };
}

/**
 * @param {Iterable<[string, Values]>} entries Later ones win, property by property.
 * @returns {Map<string, Values>}
 */
export function overlay(entries) {
  const merged = new Map();
  for (const [path, values] of entries) merged.set(path, { ...merged.get(path), ...values });
  return merged;
}

/**
 * @param {Place} place
 * @returns {Pose}
 */
export function unsavedPose({ rigId, clipId, time, rest }) {
  const there = state.unsaved.filter(
    (entry) =>
      entry.rigId === rigId && entry.rest === rest && entry.time === time && (entry.clipId ?? clipId) === clipId,
  );
  return Object.fromEntries(overlay(there.flatMap((entry) => Object.entries(entry.pose))));
}

/**
 * A pose made with no clip open starts one.
 * @param {string} rigId
 */
async function clipFor(rigId) {
  if (state.rigId === rigId && state.clipId !== null) return state.clipId;
  const clipId = freeName(`${rigId} take`, (id) => state.clips.some((clip) => clip.id === id));
  await post(
    address("clips", clipId),
    { rig: rigId, ...NEW_CLIP },
    { method: "PUT", headers: { "If-None-Match": "*" } },
  );
  toast(`Started the clip “${clipId}” for this pose.`);
  if (state.rigId === rigId) await open({ rigId, clipId });
  return clipId;
}

/** @param {Unsaved} entry */
async function save(entry) {
  const { rigId, time, pose } = entry;
  if (entry.rest) {
    const edits = Object.entries(pose).map(([path, set]) => ({ op: "set-part", path, set }));
    const written = await post(address("rigs", rigId, "edit"), { edits });
    await record({ label: "Rest pose", collection: "rigs", id: rigId }, written);
  } else {
    const id = (entry.clipId ??= await clipFor(rigId));
    await record(
      { label: "Pose", collection: "clips", id },
      await post(address("clips", id, "keys"), { time, pose, rig: rigId }),
    );
  }
}

/** @param {Unsaved} entry */
function saveInTurn(entry) {
  inTurn(async () => {
    // An earlier pose that could not be saved holds this one back, so that they are never keyed out of order.
    if (!state.canWrite || state.unsaved[0] !== entry) return;
    try {
      await save(entry);
      update({ unsaved: state.unsaved.filter((other) => other !== entry), saveError: "" });
    } catch (error) {
      if (!(error instanceof Unreachable)) update({ saveError: /** @type {Error} */ (error).message });
    }
  });
}

export function retrySaving() {
  state.unsaved.forEach(saveInTurn);
}

export function discardUnsaved() {
  update({ unsaved: [], saveError: "" });
}

/**
 * Keys a pose, or makes it the rest pose, as one undo step.
 * @param {Place} place
 * @param {Pose} pose
 */
export function keep(place, pose) {
  if (Object.keys(pose).length === 0) return;
  const entry = { ...place, pose };
  update({ unsaved: [...state.unsaved, entry] });
  saveInTurn(entry);
}

/** Unsaved poses outlive a reload, and closing the tab on one asks first. */
export function guardUnsaved() {
  update({ unsaved: JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]") });
  watch(["unsaved"], () => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(state.canWrite ? state.unsaved : [])));
  addEventListener("beforeunload", (event) => {
    if (state.canWrite && state.unsaved.length) event.preventDefault();
  });
}

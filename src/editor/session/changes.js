/** This window's writes, made one at a time in the order asked, and its own undo history. */

import { address, post, Problem } from "../api/client.js";
import { report, toast } from "../ui/toasts.js";
import { open, refresh } from "./documents.js";
import { busyWith, state, update } from "./state.js";

/** @import { Collection, Edit, Written } from "../api/types.js" */

/** @typedef {{label: string, collection: Collection, id: string}} Target */
/** @typedef {Target & {revision: number, rigId: string | null, clipId: string | null}} Step */

/** @type {Step[]} */
const done = [];
/** @type {Step[]} */
const undone = [];
/** @type {Promise<unknown>} */
let lastTurn = Promise.resolve();

function showLabels() {
  update({ undoLabel: done.at(-1)?.label ?? "", redoLabel: undone.at(-1)?.label ?? "" });
}

/**
 * Runs `work` once every earlier write has been answered and read back.
 * @template T
 * @param {() => Promise<T>} work
 */
export function inTurn(work) {
  const before = lastTurn;
  const turn = busyWith(() => before.then(work));
  lastTurn = turn.catch(() => {});
  return turn;
}

/**
 * Makes a write an undo step, and reads it back. Call it in turn.
 * @param {Target} target
 * @param {Written} written
 */
export async function record(target, { revision, changed }) {
  if (changed !== false) {
    done.push({ ...target, revision, rigId: state.rigId, clipId: state.clipId });
    undone.length = 0;
    showLabels();
  }
  await refresh();
}

/**
 * One undo step. A refusal is shown to the user, and resolves to null.
 * @template {Written} Reply
 * @param {Target} target
 * @param {() => Promise<Reply | null>} write
 * @returns {Promise<Reply | null>}
 */
export async function change(target, write) {
  if (!state.canWrite) {
    toast("This token is read-only, so nothing was changed.");
    return null;
  }
  return inTurn(async () => {
    const reply = await write();
    if (reply) await record(target, reply);
    return reply;
  }).catch((error) => {
    toast(`${target.label} failed. ${error.message}`, "error");
    return null;
  });
}

/** @typedef {Edit[] | (() => Edit[] | Promise<Edit[]>)} Edits A function is called in turn, on fresh documents. */

/**
 * @param {Collection} collection
 * @param {string | null} id
 * @param {string} label
 * @param {Edits} edits
 * @returns {Promise<Written | null>}
 */
async function edit(collection, id, label, edits) {
  if (id === null) return null;
  return change({ label, collection, id }, async () => {
    const list = typeof edits === "function" ? await edits() : edits;
    return list.length ? post(address(collection, id, "edit"), { edits: list }) : null;
  });
}

/** @type {(label: string, edits: Edits) => Promise<Written | null>} */
export const editRig = (label, edits) => edit("rigs", state.rigId, label, edits);

/** @type {(label: string, edits: Edits) => Promise<Written | null>} */
export const editClip = (label, edits) => edit("clips", state.clipId, label, edits);

/**
 * Names the revision, so that other windows' changes are never the ones taken back.
 * @param {"undo" | "redo"} action
 * @param {Step[]} from
 * @param {Step[]} to
 */
async function travel(action, from, to) {
  const step = from.at(-1);
  if (!step) return;
  try {
    const { revision } = await post(address(step.collection, step.id, action), { revision: step.revision });
    to.push({ ...step, revision });
  } catch (error) {
    if (!(error instanceof Problem) || error.status >= 500) throw error;
    toast(`Cannot ${action} “${step.label}”. ${error.message}`, "error");
  }
  from.pop();
  showLabels();
  const inView = step.id === (step.collection === "rigs" ? state.rigId : state.clipId);
  await (inView ? refresh() : open({ rigId: step.rigId, clipId: step.clipId }));
}

export const undo = () => inTurn(() => travel("undo", done, undone)).catch(report);
export const redo = () => inTurn(() => travel("redo", undone, done)).catch(report);

/** Choosing, making and deleting rigs and clips. */

import { address, post, send } from "../api/client.js";
import { inTurn } from "../session/changes.js";
import { open } from "../session/documents.js";
import { freeName } from "../session/puppet.js";
import { NEW_CLIP } from "../session/saving.js";
import { state, update, watch } from "../session/state.js";
import { askName, confirmDelete } from "../ui/dialogs.js";
import { button, element, onClick, select, showOptions } from "../ui/dom.js";
import { report, toast } from "../ui/toasts.js";

/** @import { Collection } from "../api/types.js" */

/** @type {(id: string) => string} An imported document's id is a long path, of which the end tells most. */
export const shortName = (id) => id.replace(/^.*\/(?=.)/, "").replace(/(?<=.)\.(anim|prefab)$/, "");

/**
 * Options by short name, and with the whole id where two would read alike.
 * @param {{id: string}[]} items
 */
export function documentOptions(items) {
  const uses = new Map();
  for (const { id } of items) uses.set(shortName(id), (uses.get(shortName(id)) ?? 0) + 1);
  return items.map(({ id }) => {
    const label = uses.get(shortName(id)) > 1 ? `${shortName(id)} (${id})` : shortName(id);
    return element("option", { value: id, title: id }, label);
  });
}

function showLists() {
  const { rigs, clips, rigId, clipId, canWrite } = state;
  const none = (/** @type {string} */ label) => element("option", { value: "" }, label);
  /** @type {[string, typeof clips][]} */
  const groups = [
    ["This rig", clips.filter((clip) => clip.rig && clip.rig === rigId)],
    ["No rig", clips.filter((clip) => !clip.rig)],
    ["Other rigs", clips.filter((clip) => clip.rig && clip.rig !== rigId)],
  ];
  const grouped = groups
    .filter(([, own]) => own.length)
    .map(([label, own]) => element("optgroup", { label }, ...documentOptions(own)));
  showOptions(select("rig"), [...(rigId === null ? [none("No rig")] : []), ...documentOptions(rigs)], rigId ?? "");
  showOptions(select("clip"), [...(clipId === null ? [none("No clip")] : []), ...grouped], clipId ?? "");
  select("rig").title = rigId ?? "";
  select("clip").title = clipId ?? "";
  button("new-rig").disabled = !canWrite;
  button("new-clip").disabled = button("delete-rig").disabled = !canWrite || rigId === null;
  button("delete-clip").disabled = !canWrite || clipId === null;
  document.title = [shortName(clipId ?? rigId ?? ""), "Splitpin"].filter(Boolean).join(" – ");
}

/**
 * @param {Collection} collection
 * @param {string} title
 * @param {string} suggestion
 * @param {object} content
 */
async function create(collection, title, suggestion, content) {
  const isTaken = (/** @type {string} */ name) => state[collection].some((item) => item.id === name);
  const id = await askName(title, freeName(suggestion, isTaken));
  if (!id) return;
  if (isTaken(id)) {
    toast(`The name “${id}” is taken.`, "error");
    return;
  }
  await inTurn(async () => {
    await post(address(collection, id), content, { method: "PUT", headers: { "If-None-Match": "*" } });
    await open(collection === "rigs" ? { rigId: id, clipId: null } : { clipId: id });
    update({ mode: collection === "rigs" ? "rig" : "animate" });
  }).catch(report);
}

export const newRig = () => create("rigs", "Name the new rig", "character", { parts: [] });

const newClip = () => create("clips", "Name the new clip", `${state.rigId} take`, { rig: state.rigId, ...NEW_CLIP });

/**
 * @param {Collection} collection
 * @param {string | null} id
 */
async function remove(collection, id) {
  if (id === null || !(await confirmDelete(`Delete “${id}” for everyone?`))) return;
  await inTurn(async () => {
    await send(address(collection, id), { method: "DELETE" });
    await open(collection === "clips" ? { rigId: state.rigId } : {});
  }).catch(report);
}

export function setUpLibrary() {
  select("rig").addEventListener("change", () => open({ rigId: select("rig").value }));
  select("clip").addEventListener("change", () => {
    update({ mode: "animate" });
    open({ clipId: select("clip").value });
  });
  onClick("new-rig", newRig);
  onClick("new-clip", newClip);
  onClick("delete-rig", () => remove("rigs", state.rigId));
  onClick("delete-clip", () => remove("clips", state.clipId));
  watch(["rigs", "clips", "rigId", "clipId", "canWrite"], showLists);
}

/** Changes to a rig's parts. Each function is one undo step. */

import { editRig } from "../session/changes.js";
import { solve } from "../session/posing.js";
import { freeName, isWithin, joinPath, nameOf, parentOf } from "../session/puppet.js";
import { state, update } from "../session/state.js";
import { degrees, invert, multiply } from "../stage/geometry.js";
import { askName } from "../ui/dialogs.js";
import { toast } from "../ui/toasts.js";

/** @import { Matrix, Values } from "../api/types.js" */

/** @type {(value: number) => number} */
export const tidy = (value) => Number(value.toFixed(6)) + 0;

/** Every part's world matrix in the open rig's rest pose. */
export async function restWorld() {
  const { world } = await solve({ rigId: state.rigId ?? "", clipId: null, time: 0, rest: true }, "pose", {});
  return new Map(Object.entries(world));
}

/**
 * The values that put a part at `world` below a parent at `parent`. A shear cannot be kept.
 * @param {Matrix | undefined} parent
 * @param {Matrix | undefined} world
 * @returns {Values}
 */
export function placeBelow(parent, world) {
  const inverse = parent && invert(parent);
  if (!inverse || !world) return {};
  const [a, b, c, d, x, y] = multiply(inverse, world);
  const area = a * d - b * c;
  if (area === 0) return { x: tidy(x), y: tidy(y) };
  const scaleX = Math.hypot(a, b) * Math.sign(area);
  const rotation = degrees(Math.atan2(b / scaleX, a / scaleX));
  return { x: tidy(x), y: tidy(y), rotation: tidy(rotation), scaleX: tidy(scaleX), scaleY: tidy(area / scaleX) };
}

/**
 * @param {string} label
 * @param {string} path
 * @param {Record<string, unknown>} set Null returns a setting to its default.
 */
export function setPart(label, path, set) {
  return editRig(label, [{ op: "set-part", path, set }]);
}

/** @param {string} name */
function isOneName(name) {
  if (name.includes("/")) toast("A part's name cannot hold a slash.", "error");
  return name !== "" && !name.includes("/");
}

export async function addPart() {
  const parent = state.selected ?? "";
  const isTaken = (/** @type {string} */ name) => state.puppet?.parts.has(joinPath(parent, name)) ?? false;
  const name = await askName(`New part below ${nameOf(parent)}`, freeName("Part", isTaken));
  if (name === null || !isOneName(name)) return;
  const path = joinPath(parent, name);
  if (await editRig("Add part", [{ op: "add-part", part: { path } }])) update({ selected: path, mode: "rig" });
}

/**
 * @param {string} path
 * @param {string} name
 */
export async function renamePart(path, name) {
  const to = joinPath(parentOf(path), name);
  if (to === path || !isOneName(name)) return;
  if (await editRig("Rename part", [{ op: "move-part", path, to }])) update({ selected: state.selected ?? to });
}

export async function askToRename() {
  const path = state.selected;
  if (!path) return;
  const name = await askName(`Rename ${nameOf(path)}`, nameOf(path));
  if (name !== null) await renamePart(path, name);
}

/** @type {(path: string, parent: string) => boolean} */
export const canAdopt = (path, parent) => !isWithin(parent, path) && parent !== parentOf(path);

/**
 * Hangs a part from another parent, leaving it where it stands in the rest pose.
 * @param {string} path
 * @param {string} parent
 */
export async function reparent(path, parent) {
  if (!canAdopt(path, parent)) return;
  const to = joinPath(parent, nameOf(path));
  const moved = await editRig("Re-parent", async () => {
    const world = await restWorld();
    return [
      { op: "move-part", path, to },
      { op: "set-part", path: to, set: placeBelow(world.get(parent), world.get(path)) },
    ];
  });
  if (moved) update({ selected: to });
}

export async function removePart() {
  const path = state.selected;
  if (!path || !(await editRig("Remove part", [{ op: "remove-part", path }]))) return;
  update({ selected: parentOf(path) });
  toast(`Removed ${nameOf(path)}. Ctrl+Z brings it back.`);
}

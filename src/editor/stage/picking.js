/** What lies under a point of the screen. */

import { parentOf } from "../session/puppet.js";
import { state } from "../session/state.js";
import { toScreen, toWorld } from "./camera.js";
import { apply, distance, fractionOf, heading, originOf, step } from "./geometry.js";
import { pictureOf } from "./pictures.js";

/** @import { Point } from "../api/types.js" */
/** @import { Frame } from "../session/state.js" */

export const KNOB_DISTANCE = 58;

/**
 * @param {Frame} frame
 * @param {string} path
 * @returns {boolean}
 */
export function isVisible(frame, path) {
  return frame.values.get(path)?.visible !== false && (path === "" || isVisible(frame, parentOf(path)));
}

/**
 * Where a part's pivot is on the screen.
 * @param {string} path
 */
export function jointOf(path) {
  const matrix = state.frame?.world.get(path);
  return matrix ? toScreen(originOf(matrix)) : null;
}

/** The parts that are held by a handle, having no picture. Those with a role come last, and so lie on top. */
export function handles() {
  const { frame, puppet, selected, rigId } = state;
  if (!frame || !puppet || rigId === null) return [];
  const drawn = new Set(frame.draw.map((item) => item.path));
  const bare = [...frame.world.keys()].filter((path) => !drawn.has(path));
  const shown = bare.filter((path) => path === selected || (path !== "" && isVisible(frame, path)));
  const rank = (/** @type {string} */ path) => (path === selected ? 2 : Number(puppet.role(path) !== "plain"));
  return shown.sort((a, b) => rank(a) - rank(b));
}

/** The handle that turns the selected anchor or trunk, or any part of the rest pose. */
export function knob() {
  const { frame, puppet, selected, mode, rigId, tool } = state;
  if (!frame || !puppet || selected === null || rigId === null || tool === "pivot") return null;
  if (mode === "animate" && !puppet.rotates(selected)) return null;
  const part = mode === "rig" ? selected : puppet.owner(selected);
  const matrix = frame.world.get(part);
  if (!matrix) return null;
  const centre = toScreen(originOf(matrix));
  // A quarter turn from the bone, where it covers neither the picture nor the next joint.
  const [x, y] = puppet.direction(part);
  return { part, centre, at: step(centre, heading(centre, toScreen(apply(matrix, [y, -x]))), KNOB_DISTANCE) };
}

/**
 * The frontmost picture that is opaque there. A sprite without pixels counts as its rectangle.
 * @param {Point} screen
 */
export function pictureAt(screen) {
  const point = toWorld(screen);
  const hit = state.frame?.draw.findLast(({ sprite: id, matrix, tint }) => {
    const sprite = state.puppet?.sprites.get(id);
    const fraction = sprite && tint[3] > 0 && fractionOf(sprite, matrix, point);
    if (!fraction || !fraction.every((share) => share >= 0 && share <= 1)) return false;
    return pictureOf(sprite)?.isOpaqueAt(fraction) ?? true;
  });
  return hit?.path ?? null;
}

/**
 * @param {Point} screen
 * @param {number} reach How far from a handle still counts, in pixels.
 */
export function partAt(screen, reach) {
  let nearest = null;
  let least = reach;
  for (const path of handles()) {
    const away = distance(screen, jointOf(path) ?? [Infinity, Infinity]);
    if (away <= least + 1e-6) [nearest, least] = [path, away];
  }
  return nearest ?? pictureAt(screen);
}

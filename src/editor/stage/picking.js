/** What lies under a point of the screen. */

import { parentOf } from "../session/puppet.js";
import { state } from "../session/state.js";
import { toScreen, toWorld } from "./camera.js";
import { apply, distance, fractionOf, heading, originOf, step } from "./geometry.js";
import { pictureOf } from "./pictures.js";

/** @import { Drawn, Point } from "../api/types.js" */
/** @import { Frame } from "../session/state.js" */

export const KNOB_DISTANCE = 58;
const MOST_KNOB_DISTANCE = 170;
const KNOB_GAP = 18;
const PIN_LENGTH = 20;
const PIN_SLANT = -1; // Radians.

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

/** The pins on show: each has its tip at its part's pivot. */
export function pins() {
  const { frame, puppet } = state;
  return [...(puppet?.parts.values() ?? [])].flatMap(({ path, pinned }) => {
    const tip = pinned && frame && isVisible(frame, path) && jointOf(path);
    return tip ? [{ path, tip, head: step(tip, PIN_SLANT, PIN_LENGTH) }] : [];
  });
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
  // A quarter turn from the bone and clear of the picture, where it is not in the way of a drag.
  const [x, y] = puppet.direction(part);
  const angle = heading(centre, toScreen(apply(matrix, [y, -x])));
  const drawn = frame.draw.find((item) => item.path === part);
  let radius = KNOB_DISTANCE;
  while (drawn && radius < MOST_KNOB_DISTANCE && covers(drawn, step(centre, angle, radius - KNOB_GAP))) radius += 4;
  return { part, centre, angle, radius, at: step(centre, angle, radius) };
}

/**
 * Whether a picture is opaque there. A sprite without pixels counts as its rectangle.
 * @param {Drawn} drawn
 * @param {Point} screen
 */
function covers({ sprite: id, matrix, tint }, screen) {
  const sprite = state.puppet?.sprites.get(id);
  const fraction = sprite && tint[3] > 0 && fractionOf(sprite, matrix, toWorld(screen));
  if (!fraction || !fraction.every((share) => share >= 0 && share <= 1)) return false;
  return pictureOf(sprite)?.isOpaqueAt(fraction) ?? true;
}

/**
 * The frontmost picture there, unless the preferred one lies behind it.
 * @param {Point} screen
 * @param {string | null} [preferred]
 */
export function pictureAt(screen, preferred) {
  const hits = state.frame?.draw.filter((drawn) => covers(drawn, screen)).map((drawn) => drawn.path) ?? [];
  return hits.find((path) => path === preferred) ?? hits.at(-1) ?? null;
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
  return nearest ?? pins().find(({ head }) => distance(screen, head) <= reach)?.path ?? pictureAt(screen);
}

import { editRig } from "../session/changes.js";
import { state } from "../session/state.js";
import { apply, localMatrix, spriteBox } from "../stage/geometry.js";
import { tidy } from "./parts.js";

/** @import { Edit, Part, Point } from "../api/types.js" */
/** @import { Puppet } from "../session/puppet.js" */

/**
 * Moves a part's origin to a point of its own space, and its children back by as much.
 * @param {Puppet} puppet
 * @param {Part} part
 * @param {Point} point
 * @returns {[string, Point][]} How far each of them is shifted.
 */
function shifts(puppet, part, [x, y]) {
  /** @type {Point} */
  const own = [part.flipX ? -x : x, part.flipY ? -y : y];
  /** @type {[string, Point][]} */
  const children = puppet.childrenOf(part.path).map((child) => [child, [-own[0], -own[1]]]);
  return [[part.path, apply(localMatrix({ ...part, x: 0, y: 0 }), own)], ...children];
}

/**
 * Gives a sprite another pivot. The parts that show it at rest follow the pivot, so that no picture moves.
 * @param {string} id
 * @param {Point} pivot
 */
export function placePivot(id, pivot) {
  return editRig("Place pivot", () => {
    const { puppet } = state;
    const sprite = puppet?.sprites.get(id);
    if (!puppet || !sprite) return [];
    const { left, bottom, width, height } = spriteBox(sprite);
    const showing = [...puppet.parts.values()].filter((part) => part.sprite === id);
    /** @type {Map<string, {x: number, y: number}>} */
    const places = new Map();
    for (const part of showing) {
      for (const [path, [across, up]] of shifts(puppet, part, [left + pivot[0] * width, bottom + pivot[1] * height])) {
        const { x = 0, y = 0 } = places.get(path) ?? puppet.part(path);
        places.set(path, { x: tidy(x + across), y: tidy(y + up) });
      }
    }
    /** @type {Edit[]} */
    const moves = [...places].map(([path, set]) => ({ op: "set-part", path, set }));
    return [{ op: "set-sprite", id, set: { pivot: pivot.map(tidy) } }, ...moves];
  });
}

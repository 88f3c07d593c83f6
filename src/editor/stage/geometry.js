/** The little 2D maths that drawing and picking need. */

/** @import { Matrix, Point, Sprite } from "../api/types.js" */

/** @typedef {{left: number, bottom: number, width: number, height: number}} Box */

/** @type {(m: Matrix, point: Point) => Point} */
export const apply = ([a, b, c, d, tx, ty], [x, y]) => [a * x + c * y + tx, b * x + d * y + ty];

/** @type {(m: Matrix) => Point} */
export const originOf = (m) => [m[4], m[5]];

/** @type {(from: Point, to: Point) => number} */
export const distance = (from, to) => Math.hypot(to[0] - from[0], to[1] - from[1]);

/** @type {(from: Point, to: Point) => number} In radians. */
export const heading = (from, to) => Math.atan2(to[1] - from[1], to[0] - from[0]);

/** @type {(from: Point, angle: number, length: number) => Point} */
export const step = ([x, y], angle, length) => [x + Math.cos(angle) * length, y + Math.sin(angle) * length];

/** @type {(radians: number) => number} */
export const degrees = (radians) => (radians * 180) / Math.PI;

/** @type {(turn: number) => number} The same turn, within half a circle either way. */
export const shortest = (turn) => turn - 360 * Math.round(turn / 360);

/** @type {(outer: Matrix, inner: Matrix) => Matrix} */
export function multiply(outer, inner) {
  const [a, b, c, d] = outer;
  const [e, f, g, h] = inner;
  return [a * e + c * f, b * e + d * f, a * g + c * h, b * g + d * h, ...apply(outer, originOf(inner))];
}

/** @type {(m: Matrix) => Matrix | null} Null for a scale of zero. */
export function invert([a, b, c, d, tx, ty]) {
  const area = a * d - b * c;
  if (area === 0) return null;
  return [d / area, -b / area, -c / area, a / area, (c * ty - d * tx) / area, (b * tx - a * ty) / area];
}

/** @type {(values: import("../api/types.js").Values) => Matrix} */
export function localMatrix({ x = 0, y = 0, rotation = 0, scaleX = 1, scaleY = 1 }) {
  const [cos, sin] = step([0, 0], (rotation * Math.PI) / 180, 1);
  return [cos * scaleX, sin * scaleX, -sin * scaleY, cos * scaleY, x, y];
}

/** @type {(sprite: Sprite) => Box} In the part's own units. */
export function spriteBox({ size, pivot = [0.5, 0.5], pixelsPerUnit = 100 }) {
  const [width, height] = [size[0] / pixelsPerUnit, size[1] / pixelsPerUnit];
  return { left: -pivot[0] * width, bottom: -pivot[1] * height, width, height };
}

/** @type {(box: Box) => Point[]} */
export const corners = ({ left, bottom, width, height }) => [
  [left, bottom],
  [left + width, bottom],
  [left + width, bottom + height],
  [left, bottom + height],
];

/** @type {(sprite: Sprite, matrix: Matrix, point: Point) => Point | null} As a pivot is: from the bottom left. */
export function fractionOf(sprite, matrix, point) {
  const inverse = invert(matrix);
  if (!inverse) return null;
  const [x, y] = apply(inverse, point);
  const { left, bottom, width, height } = spriteBox(sprite);
  return [(x - left) / width, (y - bottom) / height];
}

/** Which piece of the world the stage shows. Screen points are CSS pixels from the stage's top left. */

import { clamp } from "../ui/dom.js";
import { apply } from "./geometry.js";

/** @import { Matrix, Point } from "../api/types.js" */

const LEAST_ZOOM = 0.01;
const MOST_ZOOM = 100_000;
const FITTED_SHARE = 0.85;

export const camera = {
  /** @type {Point} */
  centre: [0, 0],
  /** Screen pixels to a world unit. */
  zoom: 100,
  width: 1,
  height: 1,
  moved: () => {},
};

/** @type {Point[] | null} What was last fitted, until the user moves the view. */
let fitted = null;

export const isFitted = () => fitted !== null;

/** @returns {Matrix} */
export function viewMatrix() {
  const { centre, zoom, width, height } = camera;
  return [zoom, 0, 0, -zoom, width / 2 - centre[0] * zoom, height / 2 + centre[1] * zoom];
}

/** @type {(world: Point) => Point} */
export const toScreen = (world) => apply(viewMatrix(), world);

/** @type {(screen: Point) => Point} */
export function toWorld([x, y]) {
  const { centre, zoom, width, height } = camera;
  return [centre[0] + (x - width / 2) / zoom, centre[1] - (y - height / 2) / zoom];
}

/**
 * Brings what is at screen point `from` to `to`, magnified by `factor`.
 * @param {Point} from
 * @param {Point} to
 */
export function shift(from, to, factor = 1) {
  const held = toWorld(from);
  fitted = null;
  camera.zoom = clamp(camera.zoom * factor, LEAST_ZOOM, MOST_ZOOM);
  const under = toWorld(to);
  camera.centre = [camera.centre[0] + held[0] - under[0], camera.centre[1] + held[1] - under[1]];
  camera.moved();
}

/** @param {number} factor */
export function zoomBy(factor) {
  /** @type {Point} */
  const middle = [camera.width / 2, camera.height / 2];
  shift(middle, middle, factor);
}

/** @param {Point[]} points */
export function fitTo(points) {
  fitted = points;
  const [[left, right], [bottom, top]] = [0, 1].map((axis) => [
    points.reduce((least, point) => Math.min(least, point[axis]), Infinity),
    points.reduce((most, point) => Math.max(most, point[axis]), -Infinity),
  ]);
  const zoom = FITTED_SHARE * Math.min(camera.width / (right - left), camera.height / (top - bottom));
  camera.zoom = Number.isFinite(zoom) && points.length ? clamp(zoom, LEAST_ZOOM, MOST_ZOOM) : 100;
  camera.centre = points.length ? [(left + right) / 2, (bottom + top) / 2] : [0, 0];
  camera.moved();
}

/**
 * A view that was fitted stays so.
 * @param {{width: number, height: number}} size
 */
export function resize({ width, height }) {
  Object.assign(camera, { width: Math.max(1, width), height: Math.max(1, height) });
  if (fitted?.length) fitTo(fitted);
}

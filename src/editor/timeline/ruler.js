/** The span of time in view, its ruler and the playhead. */

import { state, watch } from "../session/state.js";
import { byId, clamp, element, followPointer, onClick } from "../ui/dom.js";
import { seek, seekFrame, stepFrames } from "./playback.js";

const MARGIN = 16;
const LEAST_LABEL_PIXELS = 44;
const LEAST_FRAMES_IN_VIEW = 6;
/** Shown past the clip's end, so that keys can be made there. */
const SPARE_SHARE = 1.15;

const ruler = byId("ruler");
const view = { start: 0, zoom: 1, width: 1, changed: () => {} };

function wholeSpan() {
  const { sheet } = state;
  return sheet ? Math.max(sheet.length, sheet.stops.at(-1)?.time ?? 0, 12 / sheet.frameRate) * SPARE_SHARE : 1;
}

const span = () => wholeSpan() / view.zoom;

/** @type {(time: number) => number} Pixels from the ruler's left. */
export const xOf = (time) => MARGIN + ((time - view.start) / span()) * view.width;

/** @type {(clientX: number) => number} */
export const timeAt = (clientX) =>
  view.start + ((clientX - ruler.getBoundingClientRect().left - MARGIN) / view.width) * span();

/** @type {(time: number) => boolean} */
export const isInView = (time) => xOf(time) >= 0 && xOf(time) <= view.width + 2 * MARGIN;

/**
 * @template {HTMLElement} T
 * @param {T} target
 * @param {number} time
 */
export function placeAt(target, time) {
  target.style.left = `${xOf(time)}px`;
  return target;
}

function showPlayhead() {
  const frame = state.sheet?.frameAt(state.time) ?? 0;
  placeAt(byId("playhead"), state.time).hidden = !state.sheet || !isInView(state.time);
  ruler.ariaValueNow = String(frame);
  ruler.ariaValueMax = String(Math.max(frame, state.sheet?.frameAt(state.sheet.length) ?? 0));
}

function showRuler() {
  const { sheet } = state;
  const labels = [];
  if (sheet) {
    const leastStep = (LEAST_LABEL_PIXELS / view.width) * span() * sheet.frameRate;
    const decade = 10 ** Math.max(0, Math.floor(Math.log10(leastStep)));
    const every = decade * ([1, 2, 5].find((factor) => factor * decade >= leastStep) ?? 10);
    const first = Math.ceil((view.start * sheet.frameRate) / every) * every;
    for (let frame = first; isInView(frame / sheet.frameRate); frame += every) {
      labels.push(placeAt(element("span", { class: "tick" }, String(frame)), frame / sheet.frameRate));
    }
  }
  ruler.replaceChildren(...labels);
  byId("past-end").style.left = `${Math.max(0, xOf(sheet?.length ?? 0))}px`;
  showPlayhead();
  view.changed();
}

/** @param {number} start */
function scrollTo(start) {
  view.start = clamp(start, 0, Math.max(wholeSpan() - span(), state.time - span() / 2));
  showRuler();
}

/**
 * @param {number} factor
 * @param {number} about The time that stays in place.
 */
function zoomBy(factor, about) {
  const share = (about - view.start) / span();
  view.zoom = clamp(view.zoom * factor, 1, (wholeSpan() * (state.sheet?.frameRate ?? 60)) / LEAST_FRAMES_IN_VIEW);
  scrollTo(about - share * span());
}

/** @param {WheelEvent} event */
function wheel(event) {
  const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
  if (event.ctrlKey || event.metaKey) zoomBy(event.deltaY < 0 ? 1.25 : 0.8, timeAt(event.clientX));
  else if (sideways) scrollTo(view.start + ((event.deltaX || event.deltaY) / view.width) * span());
  else return;
  event.preventDefault();
}

/**
 * @param {HTMLElement} surface
 * @param {PointerEvent} down
 */
export function scrub(surface, down) {
  const follow = (/** @type {PointerEvent} */ event) => seekFrame(state.sheet?.frameAt(timeAt(event.clientX)) ?? 0);
  surface.focus({ preventScroll: true });
  follow(down);
  followPointer(surface, down, follow);
}

/** @type {Record<string, () => void>} */
const KEYS = {
  ArrowLeft: () => stepFrames(-1),
  ArrowRight: () => stepFrames(1),
  Home: () => seek(0),
  End: () => seek(state.sheet?.length ?? 0),
};

/** @param {() => void} changed Called when times have other places. */
export function setUpRuler(changed) {
  view.changed = changed;
  new ResizeObserver(() => {
    view.width = Math.max(1, ruler.clientWidth - 2 * MARGIN);
    showRuler();
  }).observe(ruler);
  ruler.addEventListener("pointerdown", (event) => event.button === 0 && scrub(ruler, event));
  ruler.addEventListener("keydown", (event) => KEYS[event.key]?.());
  byId("sheet").addEventListener("wheel", wheel, { passive: false });
  onClick("time-in", () => zoomBy(1.5, state.time));
  onClick("time-out", () => zoomBy(1 / 1.5, state.time));
  watch(["clipId"], () => Object.assign(view, { start: 0, zoom: 1 }));
  watch(["sheet"], () => scrollTo(view.start));
  watch(["time"], () => (isInView(state.time) ? showPlayhead() : scrollTo(state.time - span() / 2)));
}

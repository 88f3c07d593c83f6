/** The motion plot: the chosen edge over time, and under it each movement against the threshold. */

import { state, watch } from "../session/state.js";
import { seekFrame } from "../timeline/playback.js";
import { byId, followPointer, shape } from "../ui/dom.js";

/** @import { Landing } from "./landing.js" */

/** @typedef {NonNullable<Landing["entries"]>} Entries */

const SIZE = { width: 260, height: 176 };
const MARGIN = 8;
const EDGE_BAND = { top: 22, bottom: 98 };
const MOTION_BAND = { top: 124, bottom: 168 };

const plot = byId("plot");
const playhead = shape("line", { class: "playhead", y2: SIZE.height });
let duration = 1;

const xOf = (/** @type {number} */ time) => MARGIN + (time / duration) * (SIZE.width - 2 * MARGIN);

/**
 * A scale that spreads `values` over a band.
 * @param {number[]} values
 * @param {{top: number, bottom: number}} band
 * @returns {(value: number) => number}
 */
function scaleFor(values, { top, bottom }) {
  const least = values.reduce((a, b) => Math.min(a, b), Infinity);
  const range = values.reduce((a, b) => Math.max(a, b), -Infinity) - least;
  return (value) => bottom - (range > 1e-9 ? (value - least) / range : 0) * (bottom - top);
}

/**
 * One line for each path, broken at its gaps.
 * @param {Entries} entries
 */
function edgeLines(entries) {
  const yOf = scaleFor(
    entries.flatMap(({ edge }) => edge ?? []),
    EDGE_BAND,
  );
  /** @type {Map<string, {d: string, joined: boolean}>} */
  const lines = new Map();
  for (const { time, path, edge } of entries) {
    const { d = "", joined = false } = lines.get(path) ?? {};
    const piece = edge === null ? "" : `${joined ? "L" : "M"}${xOf(time)} ${yOf(edge)}h0`;
    lines.set(path, { d: d + piece, joined: edge !== null });
  }
  return [...lines.values()].map(({ d }) => shape("path", { class: "edge", d }));
}

/**
 * Heights are square roots, so that a late small bounce shows beside the fall.
 * @param {Entries} entries
 * @param {number} threshold
 */
function motionBars(entries, threshold) {
  const yOf = scaleFor([0, threshold, ...entries.map(({ motion }) => motion ?? 0)].map(Math.sqrt), MOTION_BAND);
  const bars = { over: "", under: "" };
  for (const { time, motion } of entries) {
    if (motion)
      bars[motion > threshold + 1e-6 ? "over" : "under"] +=
        `M${xOf(time)} ${MOTION_BAND.bottom}V${yOf(Math.sqrt(motion))}`;
  }
  return [
    ...Object.entries(bars).map(([kind, d]) => shape("path", { class: `bars ${kind}`, d })),
    shape("path", { class: "threshold", d: `M0 ${yOf(Math.sqrt(threshold))}H${SIZE.width}` }),
  ];
}

function showPlayhead() {
  for (const end of ["x1", "x2"]) playhead.setAttribute(end, String(xOf(state.time)));
}

/**
 * @param {Landing | null} landing
 * @param {number} threshold
 */
export function showPlot(landing, threshold) {
  const entries = landing?.entries ?? [];
  const landed = landing?.time ?? null;
  duration = Math.max(state.sheet?.length ?? 0, entries.at(-1)?.time ?? 0) || 1;
  const flags = (state.sheet?.events ?? []).map(({ time, name }) =>
    shape("path", { class: "event", d: `M${xOf(time) - 4} 0h8l-4 7z` }, shape("title", {}, name)),
  );
  const settled =
    landed === null
      ? ""
      : shape("path", { class: "settled", d: `M${xOf(landed)} 0V${SIZE.height}H${SIZE.width + 1}V0` });
  const picture = shape(
    "svg",
    { viewBox: `0 0 ${SIZE.width} ${SIZE.height}`, role: "img", "aria-label": "Motion plot" },
    settled,
    shape("text", { x: MARGIN, y: EDGE_BAND.top - 8 }, "Edge"),
    shape("text", { x: MARGIN, y: MOTION_BAND.top - 8 }, "Movement, and the threshold"),
    ...edgeLines(entries),
    ...(landing ? motionBars(entries, threshold) : []),
    ...flags,
    playhead,
  );
  plot.replaceChildren(picture);
  showPlayhead();
}

/** @param {PointerEvent} event */
function scrub({ clientX }) {
  const { left, width } = plot.getBoundingClientRect();
  const share = (((clientX - left) / width) * SIZE.width - MARGIN) / (SIZE.width - 2 * MARGIN);
  seekFrame(state.sheet?.frameAt(Math.min(1, share) * duration) ?? 0);
}

export function setUpPlot() {
  plot.addEventListener("pointerdown", (event) => {
    scrub(event);
    followPointer(plot, event, scrub);
  });
  watch(["time"], showPlayhead);
}

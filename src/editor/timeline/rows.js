/** The dope sheet: a row of keys for each part. Only the rows and keys in view are in the document. */

import { nameOf } from "../session/puppet.js";
import { sameTime } from "../session/sheet.js";
import { state, update, watch } from "../session/state.js";
import { byId, element, followPointer } from "../ui/dom.js";
import { moveMark } from "./keys.js";
import { isInView, placeAt, scrub, timeAt, xOf } from "./ruler.js";

/** @import { Sheet, Stop } from "../session/sheet.js" */
/** @import { Mark } from "../session/state.js" */

/**
 * @typedef {object} Row
 * @property {string} label
 * @property {"events" | "all" | "part" | "property"} kind
 * @property {(Stop & {event?: string})[]} stops
 * @property {string} [path]
 * @property {string} [property]
 */

const ROW_HEIGHT = 24;
const LEAST_KEY_PIXELS = 3;
const DRAG_SLACK = 4;

const scroller = byId("rows");
const content = byId("rows-content");
/** @type {Row[]} */
let rows = [];
/** @type {WeakMap<Element, Mark>} */
const marks = new WeakMap();
/** @type {{mark: Mark, to: number} | null} Keys that are being moved and have not been stored yet. */
let moving = null;

/**
 * @param {Sheet} sheet
 * @returns {Row[]}
 */
function listRows(sheet) {
  /** @type {Row[]} */
  const list = [
    {
      label: "Events",
      kind: "events",
      stops: sheet.events.map(({ time, name }) => ({ time, ease: "event", event: name })),
    },
    { label: "All parts", kind: "all", stops: sheet.stops },
  ];
  for (const [path, { stops, properties }] of sheet.rows) {
    list.push({ label: nameOf(sheet.partPath(path)), kind: "part", path, stops });
    if (sheet.partPath(path) !== state.selected) continue;
    for (const [property, own] of properties)
      list.push({ label: property, kind: "property", path, property, stops: own });
  }
  return list;
}

/** @type {(row: Row, stop: Row["stops"][number]) => Mark} */
const markOf = ({ path, property }, { time, event }) => ({ time, path, property, event });

/** @type {(outer: Mark, inner: Mark) => boolean} Whether what is done to `outer` is done to `inner`. */
const covers = (outer, inner) =>
  sameTime(outer.time, inner.time) &&
  outer.event === inner.event &&
  (outer.path ?? inner.path) === inner.path &&
  (outer.property ?? inner.property) === inner.property;

/** @type {(row: Row, mark: Mark) => boolean} */
const isRowOf = (row, { path, property, event }) =>
  (row.kind === "events") === (event !== undefined) && row.path === path && row.property === property;

/**
 * @param {Sheet} sheet
 * @param {Row} row
 */
function keyElements(sheet, row) {
  const keys = [];
  let lastX = -Infinity;
  for (const stop of row.stops) {
    const mark = markOf(row, stop);
    const chosen = state.mark !== null && covers(state.mark, mark);
    const time = moving && covers(moving.mark, mark) ? moving.to : stop.time;
    if (!isInView(time) || (!chosen && !stop.event && xOf(stop.time) - lastX < LEAST_KEY_PIXELS)) continue;
    lastX = xOf(stop.time);
    const what = stop.event === undefined ? `${row.label} key` : `Event ${stop.event}`;
    const label = `${what} at frame ${sheet.frameAt(stop.time)}`;
    const id = chosen && state.mark !== null && isRowOf(row, state.mark) && "chosen-key";
    const attributes = { id, class: `key ${stop.ease}`, role: "option", title: label, "aria-label": label };
    const key = element("span", { ...attributes, "aria-selected": String(chosen) }, stop.event ?? "");
    marks.set(key, mark);
    keys.push(placeAt(key, time));
  }
  return keys;
}

/**
 * @param {Sheet} sheet
 * @param {Row} row
 * @param {number} index
 */
function rowElement(sheet, row, index) {
  const part = row.path === undefined ? undefined : sheet.partPath(row.path);
  const isLost = part !== undefined && !state.puppet?.parts.has(part);
  const title = isLost ? `The rig has no part “${part}”.` : part;
  const name = element("span", { class: `row-name${isLost ? " lost" : ""}`, title }, row.label);
  if (part !== undefined && !isLost) name.dataset.part = part;
  const kind = `row ${row.kind}${part === state.selected ? " selected" : ""}`;
  const lane = element("div", { class: "lane" }, ...keyElements(sheet, row));
  const made = element("div", { class: kind, role: "group", "aria-label": row.label }, name, lane);
  made.style.top = `${index * ROW_HEIGHT}px`;
  return made;
}

export function showRows() {
  const { sheet } = state;
  content.style.height = `${rows.length * ROW_HEIGHT}px`;
  const first = Math.floor(scroller.scrollTop / ROW_HEIGHT);
  const inView = rows.slice(first, first + Math.ceil(scroller.clientHeight / ROW_HEIGHT) + 1);
  content.replaceChildren(...(sheet ? inView.map((row, offset) => rowElement(sheet, row, first + offset)) : []));
  scroller.setAttribute("aria-activedescendant", document.getElementById("chosen-key")?.id ?? "");
}

/** @param {number} index */
function reveal(index) {
  if (index < 0) return;
  const least = (index + 1) * ROW_HEIGHT - scroller.clientHeight;
  scroller.scrollTop = Math.min(index * ROW_HEIGHT, Math.max(least, scroller.scrollTop));
}

/** @param {Mark} mark */
function choose(mark) {
  update({ mark, time: mark.time, playing: false });
}

/**
 * Shows the marked keys at another frame, without storing anything.
 * @param {Mark} mark
 * @param {number} frame
 */
function preview(mark, frame) {
  if (!state.sheet || !state.canWrite) return;
  moving = { mark, to: state.sheet.timeOf(frame) };
  showRows();
}

/** @param {boolean} completed */
async function drop(completed) {
  const dropped = moving;
  if (dropped && completed) await moveMark(dropped.mark, dropped.to);
  if (moving === dropped) moving = null;
  showRows();
}

/** @param {PointerEvent} down */
function press(down) {
  const { target } = down;
  if (down.button !== 0 || !(target instanceof HTMLElement)) return;
  const mark = marks.get(target);
  if (mark) {
    let hasMoved = false;
    const follow = (/** @type {PointerEvent} */ { clientX }) => {
      hasMoved ||= Math.abs(clientX - down.clientX) > DRAG_SLACK;
      if (hasMoved) preview(mark, state.sheet?.frameAt(mark.time + timeAt(clientX) - timeAt(down.clientX)) ?? 0);
    };
    scroller.focus({ preventScroll: true });
    followPointer(scroller, down, follow, (completed) => hasMoved && drop(completed));
    choose(mark);
  } else if (target.dataset.part !== undefined) {
    scroller.focus({ preventScroll: true });
    update({ selected: target.dataset.part === state.selected ? null : target.dataset.part });
  } else if (target.classList.contains("lane") && down.pointerType !== "touch") {
    scrub(scroller, down);
    update({ mark: null });
  }
}

/**
 * Goes to the next key along the row, or the nearest one in the next row.
 * @param {number} across
 * @param {number} down
 */
function walk(across, down) {
  const { mark, time } = state;
  const filled = rows.filter((row) => row.stops.length);
  const from = filled.findIndex((row) => (mark ? isRowOf(row, mark) : row.kind === "all"));
  const row = filled[Math.max(0, from) + (mark ? down : 0)];
  if (!row) return;
  const nearest = row.stops.reduce((best, stop) =>
    Math.abs(stop.time - time) < Math.abs(best.time - time) ? stop : best,
  );
  const stop =
    mark && across ? row.stops[row.stops.findIndex((one) => covers(mark, markOf(row, one))) + across] : nearest;
  if (!stop) return;
  reveal(rows.indexOf(row));
  choose(markOf(row, stop));
}

/** @param {KeyboardEvent} event */
function keyDown(event) {
  const [across, down] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [
    0, 0,
  ];
  const { mark, sheet } = state;
  if (!sheet || (!across && !down)) return;
  event.preventDefault();
  if (event.shiftKey && mark && across) preview(mark, sheet.frameAt(moving?.to ?? mark.time) + across);
  else walk(across, down);
}

export function setUpRows() {
  scroller.addEventListener("scroll", showRows);
  scroller.addEventListener("pointerdown", press);
  scroller.addEventListener("keydown", keyDown);
  // Stored when Shift is let go, so that keys that were passed on the way are not overwritten.
  scroller.addEventListener("keyup", (event) => event.key === "Shift" && drop(true));
  new ResizeObserver(showRows).observe(scroller);
  watch(["sheet", "selected", "puppet"], () => {
    rows = state.sheet ? listRows(state.sheet) : [];
    showRows();
  });
  watch(["selected"], () => {
    const isSelected = (/** @type {Row} */ row) =>
      row.path !== undefined && state.sheet?.partPath(row.path) === state.selected;
    reveal(rows.findLastIndex(isSelected));
  });
  watch(["mark"], showRows);
}

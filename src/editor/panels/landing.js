/** The landing panel: asks when the clip's movement ends, and goes there. */

import { address, get, Problem } from "../api/client.js";
import { editClip } from "../session/changes.js";
import { latest } from "../session/latest.js";
import { nameOf } from "../session/puppet.js";
import { sameTime } from "../session/sheet.js";
import { state, watch } from "../session/state.js";
import { seek } from "../timeline/playback.js";
import { button, byId, element, fieldset, input, onClick, select, showOptions, showValue } from "../ui/dom.js";
import { setUpPlot, showPlot } from "./plot.js";

/**
 * @typedef {object} Landing
 * @property {number} index
 * @property {number | null} time
 * @property {string} [reason]
 * @property {string[]} warnings
 * @property {{min: number, below: number | null}} [thresholds]
 * @property {{time: number, path: string, edge: number | null, motion: number | null}[]} [entries]
 */

/** A path is prefixed in its option, since the empty one is the root and not "everything". */
const PATH_PREFIX = "/";
/** The slider is a square law, which gives small thresholds most of its length. */
const SLIDER_POWER = 2;

/** @type {Landing | null} */
let landing = null;
let sliderEnd = 1;
let jumpIsWanted = false;

/** @type {(value: number) => number} */
const brief = (value) => Number(value.toPrecision(3));

/** The query that the panel's fields stand for. */
export function landingQuery() {
  const path = select("landing-path").value;
  return {
    threshold: input("threshold").value,
    edge: select("landing-edge").value,
    measure: select("landing-measure").value,
    space: select("landing-space").value,
    ...(path && { path: path.slice(PATH_PREFIX.length) }),
  };
}

function showPaths() {
  const { sheet, puppet } = state;
  const keyed = [...(sheet?.rows ?? [])].filter(([, row]) => row.properties.has("sprite")).map(([path]) => path);
  const paths = select("landing-space").value === "world" ? [...(puppet?.parts.keys() ?? [])].filter(Boolean) : keyed;
  const options = paths.map((path) => element("option", { value: PATH_PREFIX + path, title: path }, nameOf(path)));
  const chosen = select("landing-path").value;
  const kept = options.some((option) => option.value === chosen) ? chosen : "";
  showOptions(select("landing-path"), [element("option", { value: "" }, "Everything"), ...options], kept);
}

function showEventButton() {
  const time = landing?.time ?? null;
  const name = input("landing-event").value.trim();
  const isThere =
    time !== null && state.sheet?.events.some((event) => event.name === name && sameTime(event.time, time));
  button("landing-add").disabled = time === null || !name || !state.canWrite || Boolean(isThere);
  button("landing-go").disabled = time === null;
}

/** @param {string} [refusal] */
function showAnswer(refusal) {
  const time = landing?.time ?? null;
  const { min = 0, below = null } = landing?.thresholds ?? {};
  const upTo = below === null ? "up" : `to below ${brief(below)}`;
  const range = `Any threshold from ${brief(min)} ${upTo} gives this frame.`;
  const found = time === null ? "" : `Lands on frame ${state.sheet?.frameAt(time)}, at ${brief(time)} s`;
  byId("landing-answer").textContent = found || (landing ? "No landing" : "Cannot be measured");
  byId("landing-reason").textContent = refusal ?? landing?.reason ?? range;
  byId("landing-warnings").replaceChildren(...(landing?.warnings ?? []).map((warning) => element("li", {}, warning)));
  sliderEnd = (landing?.entries ?? []).reduce((most, entry) => Math.max(most, (entry.motion ?? 0) * 1.1), 0) || 1;
  input("threshold-slider").valueAsNumber = (input("threshold").valueAsNumber / sliderEnd) ** (1 / SLIDER_POWER) || 0;
  showPlot(landing, input("threshold").valueAsNumber);
  showEventButton();
}

const measure = latest(async (overtaken) => {
  const { clipId, panel, online } = state;
  if (clipId === null || panel !== "landing" || !online) return;
  showPaths();
  try {
    const reply = await get(address("clips", clipId, "last-moving-frame", { ...landingQuery(), detail: "true" }));
    if (overtaken()) return;
    landing = reply;
    showAnswer();
    if (jumpIsWanted) jump();
    jumpIsWanted = false;
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    landing = null;
    showAnswer(error.message);
  }
});

function jump() {
  if (typeof landing?.time === "number") seek(landing.time);
}

function measureAndJump() {
  jumpIsWanted = true;
  measure();
}

export function setUpLanding() {
  setUpPlot();
  for (const id of ["edge", "measure", "space", "path"])
    select(`landing-${id}`).addEventListener("change", measureAndJump);
  input("threshold").addEventListener("change", measureAndJump);
  input("threshold-slider").addEventListener("input", () => {
    showValue(input("threshold"), brief(input("threshold-slider").valueAsNumber ** SLIDER_POWER * sliderEnd));
    measureAndJump();
  });
  input("landing-event").addEventListener("input", showEventButton);
  onClick("landing-go", jump);
  onClick("landing-add", () => {
    editClip("Add event", [{ op: "add-event", time: landing?.time, name: input("landing-event").value.trim() }]);
  });
  watch(["clipId", "rigId"], () => {
    // A rig moves by its transforms, which only world space sees; a flip-book moves by its sprites.
    select("landing-space").value = state.rigId === null ? "local" : "world";
    fieldset("landing-form").hidden = state.clipId === null;
    byId("no-landing").hidden = state.clipId !== null;
  });
  watch(["panel"], () => state.panel === "landing" && measureAndJump());
  watch(["clip", "rig", "online"], measure);
}

/** The selected part's values and settings. */

import { isWithin, nameOf, parentOf } from "../session/puppet.js";
import { here, keep } from "../session/saving.js";
import { state, watch } from "../session/state.js";
import { byId, element, fieldset, input, select, showOptions, showValue } from "../ui/dom.js";
import { renamePart, reparent, setPart } from "./parts.js";

const NUMBERS = /** @type {const} */ (["x", "y", "rotation", "scaleX", "scaleY"]);
const FLAGS = /** @type {const} */ (["visible", "flipX", "flipY"]);
/** New limits lie this far to either side of the rest rotation. */
const FIRST_LIMIT_DEGREES = 60;

/** @type {Record<string, string>} */
const ROLE_HINTS = {
  plain: "Hands a drag to the nearest part above it with a role.",
  trunk: "Moves over the pinned anchors. One to a rig.",
  limb: "Turns, and is pulled by the anchor at its end.",
  spine: "Bends along with its neighbours, as in a neck or tail.",
  anchor: "A hand, foot or head: pulls the limbs or spines above it.",
};

function showValues() {
  const { selected, frame, mode, sheet, time } = state;
  const values = selected === null ? undefined : frame?.values.get(selected);
  byId("pose-title").textContent = mode === "rig" ? "Rest pose" : `Pose at frame ${sheet?.frameAt(time) ?? 0}`;
  for (const name of NUMBERS) showValue(input(`value-${name}`), values?.[name] ?? "");
  for (const name of FLAGS) input(`value-${name}`).checked = values?.[name] ?? false;
}

function showPlace() {
  const { selected, puppet, mode } = state;
  if (selected === null || !puppet || mode !== "rig") return;
  const parents = [...puppet.parts.keys()].filter((path) => !isWithin(path, selected));
  const options = parents.map((path) => element("option", { value: path, title: path }, nameOf(path)));
  showOptions(select("part-parent"), options, parentOf(selected));
  showValue(input("part-name"), nameOf(selected));
  input("part-name").disabled = select("part-parent").disabled = selected === "";
}

function showSettings() {
  const { selected, puppet, canWrite, rigId } = state;
  byId("no-part").hidden = selected !== null;
  fieldset("part-form").hidden = selected === null;
  fieldset("part-form").disabled = !canWrite || rigId === null;
  if (selected === null || !puppet) return;
  const { role = "plain", limits, pinned = false, fixed = false, order = 0 } = puppet.part(selected);
  byId("part-title").textContent = nameOf(selected);
  byId("part-title").title = selected;
  select("part-role").value = role;
  byId("role-hint").textContent = ROLE_HINTS[role];
  input("part-limited").checked = limits !== undefined;
  input("part-pinned").checked = pinned;
  input("part-pinned").disabled = role !== "anchor" && !pinned;
  input("part-fixed").checked = fixed;
  showValue(input("part-order"), order);
  ["part-min", "part-max"].forEach((id, end) => {
    showValue(input(id), limits?.[end] ?? "");
    input(id).disabled = !limits;
  });
  showPlace();
}

/**
 * Applies a field's new value to the selected part. Afterwards the field shows what is stored, refused or not.
 * @param {string} id
 * @param {(path: string) => unknown} apply
 */
function onChange(id, apply) {
  const field = byId(id);
  field.addEventListener("change", async () => {
    const isBlank = field instanceof HTMLInputElement && field.type === "number" && Number.isNaN(field.valueAsNumber);
    if (state.selected !== null && !isBlank) await apply(state.selected);
    if (isBlank) showValues();
    showSettings();
  });
}

/**
 * @param {string} path
 * @param {import("../api/types.js").Values} values
 */
function pose(path, values) {
  const place = here();
  if (place) keep(place, { [path]: values });
}

/** @param {string} path */
function toggleLimits(path) {
  const rotation = Math.round(state.puppet?.part(path).rotation ?? 0);
  const limits = [rotation - FIRST_LIMIT_DEGREES, rotation + FIRST_LIMIT_DEGREES];
  return setPart("Limits", path, { limits: input("part-limited").checked ? limits : null });
}

/**
 * An end that is typed past the other one takes it along.
 * @param {string} path
 * @param {string} typed
 */
function setLimits(path, typed) {
  const [least, most, value] = ["part-min", "part-max", typed].map((id) => input(id).valueAsNumber);
  return setPart("Limits", path, { limits: least <= most ? [least, most] : [value, value] });
}

/** @param {string} path */
function setRole(path) {
  const role = select("part-role").value;
  return setPart("Role", path, { role, ...(role !== "anchor" && { pinned: null }) });
}

export function setUpInspector() {
  for (const name of NUMBERS)
    onChange(`value-${name}`, (path) => pose(path, { [name]: input(`value-${name}`).valueAsNumber }));
  for (const name of FLAGS) onChange(`value-${name}`, (path) => pose(path, { [name]: input(`value-${name}`).checked }));
  onChange("part-name", (path) => renamePart(path, input("part-name").value.trim()));
  onChange("part-parent", (path) => reparent(path, select("part-parent").value));
  onChange("part-role", setRole);
  onChange("part-limited", toggleLimits);
  for (const id of ["part-min", "part-max"]) onChange(id, (path) => setLimits(path, id));
  onChange("part-pinned", (path) => setPart("Pin", path, { pinned: input("part-pinned").checked }));
  onChange("part-fixed", (path) => setPart("Fixed", path, { fixed: input("part-fixed").checked }));
  onChange("part-order", (path) => setPart("Draw order", path, { order: input("part-order").valueAsNumber }));
  watch(["selected", "frame", "mode"], showValues);
  watch(["selected", "rig", "canWrite", "mode"], showSettings);
}

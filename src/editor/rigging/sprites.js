/** The selected part's picture, its pivot and its switch list. */

import { editRig } from "../session/changes.js";
import { state, watch } from "../session/state.js";
import { onImageLoaded, pictureOf } from "../stage/pictures.js";
import { COLOURS, dot } from "../stage/ink.js";
import { byId, canvas, context2d, element, input, select, showOptions, showValue } from "../ui/dom.js";
import { iconButton } from "../ui/icons.js";
import { setPart } from "./parts.js";
import { placePivot } from "./pivots.js";

/** @import { Point } from "../api/types.js" */

const PREVIEW_MARGIN = 12;
const preview = canvas("pivot-preview");

/** @type {string | null} A sprite of the switch list whose pivot is being placed, instead of the part's own. */
let examined = null;

const selectedPart = () => (state.selected === null ? undefined : state.puppet?.part(state.selected));

function subject() {
  const part = selectedPart();
  const id = examined !== null && part?.switch?.includes(examined) ? examined : part?.sprite;
  const sprite = id ? state.puppet?.sprites.get(id) : undefined;
  return id && sprite ? { id, sprite } : null;
}

/**
 * Where a picture of this size lies in the preview, in CSS pixels.
 * @param {Point} size
 */
function previewBox(size) {
  const { clientWidth, clientHeight } = preview;
  const scale = Math.min((clientWidth - 2 * PREVIEW_MARGIN) / size[0], (clientHeight - 2 * PREVIEW_MARGIN) / size[1]);
  const [width, height] = [size[0] * scale, size[1] * scale];
  return { left: (clientWidth - width) / 2, top: (clientHeight - height) / 2, width, height };
}

function showPivot() {
  const shown = subject();
  byId("pivot-form").hidden = !shown;
  if (!shown) return;
  const { size, pivot = [0.5, 0.5], pixelsPerUnit = 100 } = shown.sprite;
  showValue(input("pivot-x"), pivot[0]);
  showValue(input("pivot-y"), pivot[1]);
  showValue(input("sprite-density"), pixelsPerUnit);

  preview.width = preview.clientWidth * devicePixelRatio;
  preview.height = preview.clientHeight * devicePixelRatio;
  const context = context2d(preview);
  const { left, top, width, height } = previewBox(size);
  const picture = pictureOf(shown.sprite);
  context.scale(devicePixelRatio, devicePixelRatio);
  context.imageSmoothingEnabled = !state.crisp;
  context.strokeStyle = COLOURS.horizon;
  context.strokeRect(left, top, width, height);
  if (picture) context.drawImage(picture.canvas, left, top, width, height);
  dot(context, [left + pivot[0] * width, top + (1 - pivot[1]) * height], 5, COLOURS.chain, COLOURS.ink);
}

/** @param {(list: string[]) => string[]} rewrite */
function editSwitchList(rewrite) {
  const path = state.selected;
  if (path === null) return;
  editRig("Switch list", () => [
    { op: "set-part", path, set: { switch: rewrite(state.puppet?.part(path).switch ?? []) } },
  ]);
}

/**
 * @param {string} id
 * @param {number} index
 */
function switchItem(id, index) {
  const name = state.puppet?.spriteName(id) ?? id;
  const examine = element("button", { type: "button", class: "quiet name", title: `Show the pivot of ${name}` }, name);
  examine.addEventListener("click", () => {
    examined = id;
    showPivot();
  });
  const raise = iconButton("up", `Move ${name} up`, () =>
    editSwitchList((list) => list.toSpliced(index, 1).toSpliced(index - 1, 0, id)),
  );
  raise.disabled = index === 0;
  const remove = iconButton("close", `Take ${name} off the list`, () =>
    editSwitchList((list) => list.filter((other) => other !== id)),
  );
  return element("li", {}, examine, raise, remove);
}

function showSprites() {
  const part = selectedPart();
  if (!part || state.mode !== "rig") return;
  const list = part.switch ?? [];
  const ids = Object.keys(state.rig?.sprites ?? {});
  const option = (/** @type {string} */ id) => element("option", { value: id }, state.puppet?.spriteName(id) ?? id);
  const unlisted = ids.filter((id) => !list.includes(id));
  showOptions(select("part-sprite"), [element("option", { value: "" }, "None"), ...ids.map(option)], part.sprite ?? "");
  showOptions(select("switch-add"), [element("option", { value: "" }, "Add a sprite…"), ...unlisted.map(option)], "");
  const hadFocus = byId("switch-list").contains(document.activeElement);
  byId("switch-list").replaceChildren(...list.map(switchItem));
  if (hadFocus) select("switch-add").focus();
  showPivot();
}

/** @param {Point} pivot */
async function setPivot(pivot) {
  const shown = subject();
  if (shown && pivot.every(Number.isFinite)) await placePivot(shown.id, pivot);
  showPivot();
}

async function setDensity() {
  const id = subject()?.id;
  const pixelsPerUnit = input("sprite-density").valueAsNumber;
  if (id && !Number.isNaN(pixelsPerUnit))
    await editRig("Pixels per unit", [{ op: "set-sprite", id, set: { pixelsPerUnit } }]);
  showPivot();
}

export function setUpSprites() {
  preview.addEventListener("click", ({ offsetX, offsetY }) => {
    const { left, top, width, height } = previewBox(subject()?.sprite.size ?? [1, 1]);
    setPivot([(offsetX - left) / width, 1 - (offsetY - top) / height]);
  });
  for (const id of ["pivot-x", "pivot-y"]) {
    input(id).addEventListener("change", () =>
      setPivot([input("pivot-x").valueAsNumber, input("pivot-y").valueAsNumber]),
    );
  }
  input("sprite-density").addEventListener("change", setDensity);
  select("part-sprite").addEventListener("change", () => {
    examined = null;
    if (state.selected !== null) setPart("Sprite", state.selected, { sprite: select("part-sprite").value || null });
  });
  select("switch-add").addEventListener("change", () => {
    const id = select("switch-add").value;
    const own = selectedPart()?.sprite;
    // A new list starts with the part's own sprite, or there would be no way back to it.
    if (id) editSwitchList((list) => [...new Set([...(list.length || !own ? list : [own]), id])]);
  });
  onImageLoaded(showPivot);
  new ResizeObserver(showPivot).observe(preview);
  watch(["selected"], () => (examined = null));
  watch(["selected", "rig", "mode"], showSprites);
}

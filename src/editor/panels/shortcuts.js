/** Keys that work anywhere on the page. The stage, the tree and the timeline each add their own. */

import { redo, undo } from "../session/changes.js";
import { state, update } from "../session/state.js";
import { escape, isHolding, switchInHand } from "../stage/input.js";
import { deleteMark } from "../timeline/keys.js";
import { stepFrames, togglePlaying } from "../timeline/playback.js";
import { button } from "../ui/dom.js";

/** Keys that do what a button does, when it is on show and enabled. */
const BUTTONS = new Map(
  Object.entries({
    1: "tool-drag",
    2: "tool-fk",
    3: "tool-move",
    4: "tool-pivot",
    f: "fit",
    "+": "zoom-in",
    "=": "zoom-in",
    "-": "zoom-out",
    b: "bones",
    o: "onion",
    k: "add-key",
    "<": "key-before",
    ">": "key-after",
    "?": "help",
  }),
);

/** @type {Map<string, () => unknown>} These also work in the middle of a drag. */
const WHILE_HOLDING = new Map([
  ["Escape", escape],
  ["PageUp", () => switchInHand(-1)],
  ["PageDown", () => switchInHand(1)],
  ["[", () => switchInHand(-1)],
  ["]", () => switchInHand(1)],
]);

/** @type {Map<string, () => unknown>} */
const WHILE_ANIMATING = new Map([
  [" ", togglePlaying],
  [",", () => stepFrames(-1)],
  [".", () => stepFrames(1)],
  ["Home", () => update({ time: 0, playing: false })],
  ["Delete", deleteMark],
  ["Backspace", deleteMark],
]);

/**
 * Whether the focused control has its own use for the key.
 * @param {KeyboardEvent} event
 */
function isTaken({ target, key, ctrlKey, metaKey }) {
  if (document.querySelector("dialog[open]")) return true;
  if (ctrlKey || metaKey) return target instanceof HTMLInputElement && target.dataset.typing === "yes";
  if (target instanceof HTMLInputElement && target.type !== "checkbox") return true;
  if (target instanceof HTMLSelectElement) return true;
  return key === " " && target instanceof Element && target.matches("input, button");
}

/** @param {KeyboardEvent} event */
function actionFor({ key, ctrlKey, metaKey, shiftKey, altKey }) {
  const command = ctrlKey || metaKey;
  if (isHolding()) return WHILE_HOLDING.get(key);
  if (command && !altKey) return { z: shiftKey ? redo : undo, y: redo }[key.toLowerCase()];
  const id = BUTTONS.get(key.toLowerCase());
  if (id && !altKey) return () => button(id).checkVisibility() && button(id).click();
  return WHILE_HOLDING.get(key) ?? (state.mode === "animate" ? WHILE_ANIMATING.get(key) : undefined);
}

export function setUpShortcuts() {
  // A button that was clicked gives up the focus, so that Space plays instead of pressing it again.
  addEventListener("click", ({ target, detail }) => {
    if (detail > 0 && target instanceof Element && target.closest("button") === document.activeElement)
      target.closest("button")?.blur();
  });
  addEventListener("keydown", (event) => {
    const action = event.defaultPrevented || isTaken(event) ? undefined : actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
}

/** The frame around the work: modes, tabs, undo, and the banner that says when work is not being saved. */

import { forgetToken } from "../api/client.js";
import { redo, undo } from "../session/changes.js";
import { discardUnsaved, retrySaving } from "../session/saving.js";
import { state, update, watch } from "../session/state.js";
import { button, byId, dialog, onClick } from "../ui/dom.js";

const PANELS = ["part", "landing", "export"];
const MODES = /** @type {const} */ (["animate", "rig"]);

function bannerText() {
  const { online, unsaved, canWrite, saveError } = state;
  const waiting = canWrite && unsaved.length ? " Your pose is kept here, and will be saved when it is back." : "";
  if (!online) return `Splitpin is not answering.${waiting || " Trying again…"}`;
  if (unsaved.length === 0) return "";
  if (!canWrite) return "This token is read-only, so the pose is not saved.";
  return saveError && `Your pose is not saved. ${saveError}`;
}

function showStatus() {
  const { online, unsaved, canWrite, saveError, hasToken } = state;
  const text = bannerText();
  byId("banner").hidden = text === "";
  byId("banner-text").textContent = text;
  byId("retry").hidden = !online || !saveError;
  byId("discard").hidden = !online;
  const [kind, label] = !online
    ? ["bad", "Offline"]
    : !canWrite
      ? ["", "Read-only"]
      : unsaved.length
        ? ["", "Not saved yet"]
        : ["good", "Saved"];
  Object.assign(byId("status"), { className: kind, textContent: label });
  byId("forget-token").hidden = !hasToken;
  for (const id of ["import", "add-pictures"]) button(id).disabled = !canWrite;
}

function showMode() {
  document.body.dataset.mode = state.mode;
  for (const mode of MODES) button(`mode-${mode}`).ariaPressed = String(mode === state.mode);
  button("mode-rig").disabled = state.rigId === null;
  byId("welcome").hidden = !state.loaded || state.puppet !== null;
}

function showHistory() {
  for (const [id, label, keys] of [
    ["undo", state.undoLabel, "Ctrl+Z"],
    ["redo", state.redoLabel, "Ctrl+Shift+Z"],
  ]) {
    button(id).disabled = label === "";
    button(id).title = `${button(id).ariaLabel}${label && `: ${label}`} (${keys})`;
  }
}

function setUpTabs() {
  for (const [index, panel] of PANELS.entries()) {
    onClick(`tab-${panel}`, () => update({ panel }));
    byId(`tab-${panel}`).addEventListener("keydown", ({ key }) => {
      const offset = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (!offset) return;
      update({ panel: PANELS.at((index + offset) % PANELS.length) });
      byId(`tab-${state.panel}`).focus();
    });
  }
  watch(["panel"], () => {
    for (const panel of PANELS) {
      byId(`tab-${panel}`).ariaSelected = String(panel === state.panel);
      byId(`panel-${panel}`).hidden = panel !== state.panel;
    }
    if (state.panel === "landing") update({ mode: "animate" });
  });
}

export function setUpShell() {
  for (const mode of MODES) onClick(`mode-${mode}`, () => update({ mode, ...(mode === "rig" && { panel: "part" }) }));
  onClick("undo", undo);
  onClick("redo", redo);
  onClick("retry", retrySaving);
  onClick("discard", discardUnsaved);
  onClick("help", () => dialog("help-dialog").showModal());
  onClick("forget-token", () => {
    forgetToken();
    location.reload();
  });
  setUpTabs();
  watch(["online", "unsaved", "canWrite", "saveError", "hasToken"], showStatus);
  watch(["mode", "rigId", "loaded", "puppet"], showMode);
  watch(["undoLabel", "redoLabel"], showHistory);
  watch(["jobs", "loaded"], () => (byId("workspace").ariaBusy = String(state.jobs > 0 || !state.loaded)));
}

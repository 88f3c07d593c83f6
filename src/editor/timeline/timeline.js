/** The timeline's buttons and fields. */

import { documentOptions } from "../panels/library.js";
import { editClip } from "../session/changes.js";
import { open } from "../session/documents.js";
import { state, watch } from "../session/state.js";
import { showDialog } from "../ui/dialogs.js";
import {
  button,
  byId,
  dialog,
  element,
  followPointer,
  input,
  onClick,
  select,
  showOptions,
  showValue,
} from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { addEvent, addKey, bake, deleteMark, easeMark } from "./keys.js";
import { seekFrame, seekKey, setUpPlayback, togglePlaying } from "./playback.js";
import { setUpRows, showRows } from "./rows.js";
import { setUpRuler } from "./ruler.js";

const SASH_STEP = 24;

function showTime() {
  const { sheet, time } = state;
  showValue(input("frame"), sheet?.frameAt(time) ?? 0);
  byId("clock").textContent = sheet ? `of ${sheet.frameAt(sheet.length)} · ${time.toFixed(2)} s` : "";
}

function showPlaying() {
  button("play").replaceChildren(icon(state.playing ? "pause" : "play"));
  button("play").ariaLabel = state.playing ? "Pause" : "Play";
}

function showButtons() {
  const { sheet, mark, canWrite, rigId } = state;
  const ease = mark && mark.event === undefined ? sheet?.stopAt(mark)?.ease : undefined;
  select("ease").value = ease === "held" ? "step" : (ease ?? "");
  select("ease").disabled = !canWrite || !ease || ease === "held";
  button("delete-key").disabled = !canWrite || !mark;
  button("add-key").disabled = !canWrite || rigId === null;
  button("bake").disabled = !canWrite || !sheet || rigId === null;
  for (const id of ["add-event", "clip-settings"]) button(id).disabled = !canWrite || !sheet;
  for (const id of ["play", "key-before", "key-after"]) button(id).disabled = !sheet;
  input("frame").disabled = !sheet;
  byId("no-clip").hidden = sheet !== null || rigId === null;
}

async function editSettings() {
  const { sheet, clip, clipId, rigs } = state;
  if (!sheet || !clip) return;
  showOptions(select("clip-rig"), [element("option", { value: "" }, "None"), ...documentOptions(rigs)], clip.rig ?? "");
  showValue(input("clip-length"), sheet.length);
  showValue(input("clip-rate"), sheet.frameRate);
  input("clip-loop").checked = clip.loop ?? false;
  const read = () => ({
    length: input("clip-length").valueAsNumber,
    frameRate: input("clip-rate").valueAsNumber,
    loop: input("clip-loop").checked,
    rig: select("clip-rig").value || null,
  });
  const before = new Map(Object.entries(read()));
  if (!(await showDialog(dialog("clip-dialog")))) return;
  const changes = Object.fromEntries(Object.entries(read()).filter(([name, value]) => value !== before.get(name)));
  if (Object.keys(changes).length === 0) return;
  if ((await editClip("Clip settings", [{ op: "set-clip", ...changes }])) && "rig" in changes) await open({ clipId });
}

/** The timeline's top edge sets its height. */
function setUpSash() {
  const sash = byId("sash");
  const height = () => byId("rows").offsetHeight;
  const resize = (/** @type {number} */ pixels) => byId("sheet").style.setProperty("--rows", `${pixels}px`);
  sash.addEventListener("pointerdown", (down) => {
    const start = height();
    followPointer(sash, down, ({ clientY }) => resize(start + down.clientY - clientY));
  });
  sash.addEventListener("keydown", ({ key }) =>
    resize(height() + ({ ArrowUp: SASH_STEP, ArrowDown: -SASH_STEP }[key] ?? 0)),
  );
  new ResizeObserver(() => (sash.ariaValueNow = String(Math.round((100 * height()) / innerHeight)))).observe(
    byId("rows"),
  );
}

export function setUpTimeline() {
  setUpSash();
  setUpPlayback();
  setUpRows();
  setUpRuler(showRows);
  onClick("play", togglePlaying);
  onClick("key-before", () => seekKey("before"));
  onClick("key-after", () => seekKey("after"));
  onClick("add-key", addKey);
  onClick("delete-key", deleteMark);
  onClick("add-event", addEvent);
  onClick("bake", bake);
  onClick("clip-settings", editSettings);
  select("ease").addEventListener("change", () => easeMark(select("ease").value).then(showButtons));
  input("frame").addEventListener("change", () => {
    seekFrame(Math.round(input("frame").valueAsNumber) || 0);
    showTime();
  });
  watch(["time", "sheet"], showTime);
  watch(["playing"], showPlaying);
  watch(["sheet", "mark", "canWrite", "rigId"], showButtons);
}

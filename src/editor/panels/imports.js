/** Files that are dropped on the page or chosen: pictures become parts, and anything else is imported. */

import { upload } from "../api/client.js";
import { addPictureParts, addSwitchPictures } from "../rigging/loose-pictures.js";
import { open, refresh } from "../session/documents.js";
import { busyWith, state, update } from "../session/state.js";
import { toWorld } from "../stage/camera.js";
import { stagePoint } from "../stage/input.js";
import { byId, counted, dialog, element, input, onClick } from "../ui/dom.js";
import { toast } from "../ui/toasts.js";
import { newRig } from "./library.js";

/** @import { Point } from "../api/types.js" */

/** @typedef {{source: string, message: string}} Notice */
/** @typedef {{id: string}[]} Ids */
/** @typedef {{rigs: Ids, clips: Ids, conflicts: Notice[], warnings: Notice[], errors: Notice[]}} Imported */

const isPicture = (/** @type {File} */ file) => /\.(png|jpe?g)$/i.test(file.name);
const isArchive = (/** @type {File} */ file) => /\.(zip|tar|tgz|gz|unitypackage)$/i.test(file.name);

/**
 * @param {string} kind
 * @param {Notice[]} notices
 */
function noticeList(kind, notices) {
  if (notices.length === 0) return "";
  const items = notices.map(({ source, message }) =>
    element("li", {}, message.includes(source) ? "" : element("b", {}, source), message),
  );
  const heading = element("summary", {}, counted(notices.length, kind));
  return element("details", { class: `notices ${kind}`, open: "" }, heading, element("ul", {}, ...items));
}

/**
 * @param {File} file
 * @returns {Promise<Imported | null>}
 */
async function importFile(file) {
  const bar = element("progress", { max: 1, value: 0, "aria-label": `Importing ${file.name}` });
  const status = element("p", { role: "status" }, "Sending…");
  const section = element("section", {}, element("h3", {}, file.name), bar, status);
  byId("import-results").append(section);
  const query = isArchive(file) ? "" : `?${new URLSearchParams({ name: file.name })}`;
  try {
    /** @type {Imported} */
    const reply = await upload(`v1/imports${query}`, file, (fraction) => {
      status.textContent = fraction < 1 ? `Sending… ${Math.floor(fraction * 100)}%` : "Reading…";
      if (fraction < 1) bar.value = fraction;
      else bar.removeAttribute("value");
    });
    status.textContent = `Imported ${counted(reply.rigs.length, "rig")} and ${counted(reply.clips.length, "clip")}.`;
    section.append(
      noticeList("error", reply.errors),
      noticeList("conflict", reply.conflicts),
      noticeList("warning", reply.warnings),
    );
    return reply;
  } catch (error) {
    status.textContent = `Nothing was imported. ${/** @type {Error} */ (error).message}`;
    status.className = "failure";
    return null;
  } finally {
    bar.remove();
  }
}

/**
 * Opens the rig that has the most clips, which is the character rather than a prop.
 * @param {Imported} imported
 */
async function openImported({ rigs, clips }) {
  await refresh();
  const uses = new Map(rigs.map(({ id }) => [id, 0]));
  for (const { rig } of state.clips) {
    if (rig && uses.has(rig)) uses.set(rig, (uses.get(rig) ?? 0) + 1);
  }
  const [rigId, count] = [...uses].sort((a, b) => b[1] - a[1])[0] ?? [];
  if (rigId === undefined && clips.length === 0) return;
  update({ mode: "animate" });
  await open(count || clips.length === 0 ? { rigId } : { clipId: clips[0].id });
}

/** @param {File[]} files */
async function importAll(files) {
  byId("import-results").replaceChildren();
  if (!dialog("import-dialog").open) dialog("import-dialog").showModal();
  for (const file of files) {
    const imported = await importFile(file);
    if (imported) await openImported(imported);
  }
}

/**
 * @param {File[]} files
 * @param {Point} [at]
 */
async function takeFiles(files, at) {
  if (!state.canWrite) {
    toast("This token is read-only, so nothing can be imported.");
    return;
  }
  const pictures = files.filter(isPicture);
  const others = files.filter((file) => !isPicture(file));
  if (others.length) await busyWith(() => importAll(others));
  if (pictures.length === 0) return;
  if (state.rigId === null) await newRig();
  if (state.rigId !== null) await busyWith(() => addPictureParts(pictures, at));
}

/**
 * @param {string} name The stem of the ids of a button and its file field.
 * @param {(files: File[]) => unknown} take
 */
function offerFiles(name, take) {
  const field = input(`${name}-files`);
  onClick(name, () => field.click());
  field.addEventListener("change", () => {
    take([...(field.files ?? [])]);
    field.value = "";
  });
}

export function setUpImports() {
  offerFiles("import", takeFiles);
  offerFiles("add-pictures", takeFiles);
  offerFiles("switch-pictures", (files) => busyWith(() => addSwitchPictures(files)));
  const holdsFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    byId("drop-hint").hidden = false;
  });
  addEventListener("dragleave", (event) => (byId("drop-hint").hidden ||= event.relatedTarget === null));
  addEventListener("drop", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    byId("drop-hint").hidden = true;
    takeFiles(
      [...(event.dataTransfer?.files ?? [])],
      event.target === byId("stage") ? toWorld(stagePoint(event)) : undefined,
    );
  });
}

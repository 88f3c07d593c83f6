/** The export buttons. A file comes through fetch, because a link cannot send a token. */

import { address, send } from "../api/client.js";
import { inTurn } from "../session/changes.js";
import { busyWith, state, watch } from "../session/state.js";
import { button, byId, element, onClick } from "../ui/dom.js";
import { landingQuery } from "./landing.js";
import { shortName } from "./library.js";

const EXTENSIONS = { anim: "anim", gif: "gif", sheet: "zip", png: "png", plot: "svg" };
const DOWNLOAD_GRACE_MS = 60_000;

/** @typedef {keyof typeof EXTENSIONS} Format */

const FORMATS = /** @type {Format[]} */ (Object.keys(EXTENSIONS));

/**
 * @param {Format} format
 * @returns {{id: string, url: string} | null} Null when nothing that is open has this form.
 */
function sourceOf(format) {
  const { rigId, clipId, time, mode } = state;
  if (format === "png" && rigId !== null && (clipId === null || mode === "rig")) {
    return { id: rigId, url: address("rigs", rigId, "export", { format }) };
  }
  if (clipId === null) return null;
  if (format === "plot") return { id: clipId, url: address("clips", clipId, "plot", landingQuery()) };
  return {
    id: clipId,
    url: address("clips", clipId, "export", { format, ...(format === "png" && { time: String(time) }) }),
  };
}

/**
 * @param {string} text
 * @param {string[]} [warnings]
 */
function showStatus(text, warnings = []) {
  byId("export-status").textContent = text;
  byId("export-warnings").replaceChildren(...warnings.map((warning) => element("li", {}, warning)));
}

/** @param {Format} format */
async function download(format) {
  const source = sourceOf(format);
  if (!source) return;
  const name = `${shortName(source.id)}.${EXTENSIONS[format]}`;
  showStatus(`Making ${name}…`);
  try {
    await inTurn(async () => {}); // The file is to hold every change made so far.
    const response = await send(source.url);
    const href = URL.createObjectURL(await response.blob());
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_GRACE_MS);
    showStatus(`Exported ${name}.`, JSON.parse(decodeURIComponent(response.headers.get("Splitpin-Warnings") ?? "[]")));
  } catch (error) {
    showStatus(`${name} could not be made.`, [/** @type {Error} */ (error).message]);
  }
}

export function setUpExports() {
  for (const format of FORMATS) onClick(`export-${format}`, () => busyWith(() => download(format)));
  watch(["rigId", "clipId"], () => {
    for (const format of FORMATS) button(`export-${format}`).disabled = sourceOf(format) === null;
    showStatus("");
  });
}

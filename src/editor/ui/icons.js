/** Line icons on a 20 by 20 grid. */

import { element, shape } from "./dom.js";

const ring = (/** @type {number} */ x, /** @type {number} */ y, /** @type {number} */ radius) =>
  `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;

/** @type {Record<string, string>} */
const PATHS = {
  add: "M10 4v12M4 10h12",
  subtract: "M4 10h12",
  close: "M5.5 5.5l9 9M14.5 5.5l-9 9",
  delete: "M4 6h12M8 6V4h4v2M5.5 6l.7 10h7.6l.7-10M8.5 9v4M11.5 9v4",
  rename: "M4 16l.8-3.4L13.4 4 16 6.6l-8.6 8.6zM11.5 6L14 8.5",
  undo: "M7.5 4L4 7.5 7.5 11M4 7.5h7.7a4.2 4.2 0 0 1 0 8.5H8",
  redo: "M12.5 4L16 7.5 12.5 11M16 7.5H8.3a4.2 4.2 0 0 0 0 8.5H12",
  import: "M10 13V3.5M6.5 7L10 3.5 13.5 7M4 12.5V16h12v-3.5",
  help: `${ring(10, 10, 7.5)}M7.8 8a2.2 2.2 0 1 1 3.3 1.9c-.7.4-1.1.8-1.1 1.6M10 14v.1`,
  drag: "M5 3l10.5 6.5-4.7 1.3L8.5 15.5z",
  fk: `M16 10a6 6 0 1 1-2-4.5M14.5 2.5V6H11${ring(10, 10, 0.8)}`,
  move: "M10 3v14M3 10h14M8 5l2-2 2 2M8 15l2 2 2-2M5 8l-2 2 2 2M15 8l2 2-2 2",
  pivot: `${ring(10, 10, 4.5)}M10 2.5v4.5M10 13v4.5M2.5 10H7M13 10h4.5`,
  fit: "M3.5 7.5v-4h4M12.5 3.5h4v4M16.5 12.5v4h-4M7.5 16.5h-4v-4",
  bones: `${ring(5, 15, 1.8)}${ring(9, 5.5, 1.8)}${ring(16, 10, 1.5)}M5.7 13.3l2.6-6.1M10.5 6.5l4.2 2.7`,
  crisp: "M4 4h6v6h6v6h-6v-6H4zM10 4h6v6M4 10v6h6",
  onion: `${ring(12.5, 10, 4.5)}M8 5.5a4.5 4.5 0 0 0 0 9M4.5 6a5 5 0 0 0 0 8`,
  play: "M6.5 4l9.5 6-9.5 6z",
  pause: "M7 4.5v11M13 4.5v11",
  "key-before": "M15 5l-7 5 7 5zM5 5v10",
  "key-after": "M5 5l7 5-7 5zM15 5v10",
  left: "M12 5l-5 5 5 5",
  right: "M8 5l5 5-5 5",
  up: "M5 12l5-5 5 5",
  key: "M10 4l6 6-6 6-6-6z",
  event: "M5.5 17V3.5M5.5 4H15l-2.3 3.2L15 10.5H5.5",
  settings: `M3 6.5h7M14 6.5h3M3 13.5h3M10 13.5h7${ring(12, 6.5, 2)}${ring(8, 13.5, 2)}`,
  pin: "M7 3.5h6M8 3.5V8l-2.5 3.5h9L12 8V3.5M10 11.5V17",
  picture: `M3.5 4h13v12h-13zM3.5 14l4-4 3.5 3.5 2-2 3.5 3${ring(13, 7.5, 0.6)}`,
};

/** @param {string} name */
export function icon(name) {
  return shape(
    "svg",
    { class: "icon", viewBox: "0 0 20 20", "aria-hidden": "true" },
    shape("path", { d: PATHS[name] }),
  );
}

/**
 * @param {string} name
 * @param {string} label
 * @param {() => unknown} action
 */
export function iconButton(name, label, action) {
  const made = element("button", { type: "button", class: "quiet", "aria-label": label, title: label }, icon(name));
  made.addEventListener("click", () => action());
  return made;
}

/** Gives each `data-icon` element its icon, and a tooltip that holds its label and its key. */
export function placeIcons() {
  for (const holder of document.querySelectorAll("[data-icon]")) {
    const label = holder.getAttribute("aria-label");
    const keys = holder.getAttribute("aria-keyshortcuts")?.replace("Control", "Ctrl");
    holder.prepend(icon(holder.getAttribute("data-icon") ?? ""));
    if (label && !holder.hasAttribute("title")) holder.setAttribute("title", keys ? `${label} (${keys})` : label);
  }
}

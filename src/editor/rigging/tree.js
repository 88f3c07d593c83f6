/** The tree of parts. Dragging one onto another re-parents it. */

import { nameOf, parentOf } from "../session/puppet.js";
import { state, update, watch } from "../session/state.js";
import { button, byId, element, onClick } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { addPart, askToRename, canAdopt, removePart, reparent } from "./parts.js";

/** @import { Puppet } from "../session/puppet.js" */

const INDENT_PIXELS = 10;
const MOST_INDENTS = 10;

const tree = byId("tree");
/** @type {Set<string>} */
const folded = new Set();
/** @type {Map<string, HTMLElement>} The rows on show, from the top. */
const items = new Map();
/** @type {string | null} */
let dragged = null;

/**
 * @param {Puppet} puppet
 * @param {string} path
 * @param {number} depth
 */
function addItems(puppet, path, depth) {
  const children = puppet.childrenOf(path);
  const role = puppet.role(path);
  const item = element(
    "div",
    {
      id: `part-${items.size}`,
      role: "treeitem",
      title: `${path || "Root"} (${role})`,
      draggable: path !== "" && state.canWrite && "true",
      "data-path": path,
      "aria-label": nameOf(path),
      "aria-level": depth + 1,
      "aria-expanded": children.length > 0 && String(!folded.has(path)),
    },
    element("span", { class: "twist" }, children.length ? icon("right") : ""),
    element("span", { class: `role ${role}` }),
    element("span", { class: "name" }, nameOf(path)),
    puppet.part(path).pinned ? icon("pin") : "",
  );
  item.style.paddingLeft = `${2 + Math.min(depth, MOST_INDENTS) * INDENT_PIXELS}px`;
  items.set(path, item);
  if (!folded.has(path)) children.forEach((child) => addItems(puppet, child, depth + 1));
}

function showSelection() {
  const item = state.selected === null ? undefined : items.get(state.selected);
  tree.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  item?.setAttribute("aria-selected", "true");
  tree.setAttribute("aria-activedescendant", item?.id ?? "");
  return item;
}

function showTree() {
  items.clear();
  if (state.puppet) addItems(state.puppet, "", 0);
  tree.replaceChildren(...items.values());
  showSelection();
}

function revealSelection() {
  let unfolded = false;
  for (let path = state.selected; path; path = parentOf(path)) unfolded = folded.delete(parentOf(path)) || unfolded;
  if (unfolded) showTree();
  showSelection()?.scrollIntoView({ block: "nearest" });
}

/** @param {string} path */
function toggleFold(path) {
  if (!folded.delete(path)) folded.add(path);
  showTree();
}

/** @param {Event} event */
function pathAt({ target }) {
  return (target instanceof Element ? target.closest("[data-path]")?.getAttribute("data-path") : null) ?? null;
}

/** @param {KeyboardEvent} event */
function keyDown(event) {
  const paths = [...items.keys()];
  const path = state.selected;
  const index = path === null ? -1 : paths.indexOf(path);
  const expanded = path === null ? null : items.get(path)?.ariaExpanded;
  const go = (/** @type {string | undefined} */ selected) => selected !== undefined && update({ selected });
  /** @type {Record<string, () => unknown>} */
  const actions = {
    ArrowDown: () => go(paths[index + 1]),
    ArrowUp: () => go(paths[index - 1]),
    ArrowRight: () => (path !== null && expanded === "false" ? toggleFold(path) : expanded && go(paths[index + 1])),
    ArrowLeft: () => path !== null && (expanded === "true" ? toggleFold(path) : go(parentOf(path))),
    Home: () => go(paths[0]),
    End: () => go(paths.at(-1)),
    Enter: () => byId("stage").focus(),
    F2: askToRename,
    Delete: removePart,
  };
  if (!(event.key in actions)) return;
  event.preventDefault();
  actions[event.key]();
}

/** @param {string | null} path */
function showDropTarget(path) {
  tree.querySelector(".target")?.classList.remove("target");
  if (path !== null) items.get(path)?.classList.add("target");
}

function setUpDragging() {
  tree.addEventListener("dragstart", (event) => {
    dragged = pathAt(event);
    event.dataTransfer?.setData("text/plain", dragged ?? "");
  });
  tree.addEventListener("dragover", (event) => {
    const parent = pathAt(event);
    const allowed = dragged !== null && parent !== null && canAdopt(dragged, parent);
    showDropTarget(allowed ? parent : null);
    if (allowed) event.preventDefault();
  });
  tree.addEventListener("drop", (event) => {
    const parent = pathAt(event);
    if (dragged === null || parent === null) return;
    event.preventDefault();
    reparent(dragged, parent);
  });
  tree.addEventListener("dragend", () => {
    dragged = null;
    showDropTarget(null);
  });
}

export function setUpTree() {
  tree.addEventListener("click", (event) => {
    const path = pathAt(event);
    if (path !== null && event.target instanceof Element && event.target.closest(".twist svg")) toggleFold(path);
    else update({ selected: path });
  });
  tree.addEventListener("dblclick", (event) => pathAt(event) === state.selected && state.canWrite && askToRename());
  tree.addEventListener("keydown", keyDown);
  setUpDragging();
  onClick("add-part", addPart);
  onClick("rename-part", askToRename);
  onClick("remove-part", removePart);
  watch(["rigId"], () => folded.clear());
  watch(["rig", "canWrite"], showTree);
  watch(["puppet"], () => state.rig === null && showTree()); // Without a rig, the parts are the clip's paths.
  watch(["selected"], revealSelection);
  watch(["selected", "canWrite", "rigId"], () => {
    const isEditable = state.canWrite && state.rigId !== null;
    button("add-part").disabled = !isEditable;
    button("rename-part").disabled = button("remove-part").disabled = !isEditable || !state.selected;
  });
}

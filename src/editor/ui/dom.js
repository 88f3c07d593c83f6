/** Small helpers over the DOM. Text only ever goes in as text nodes and attribute values. */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`index.html has no ${type.name} #${id}`);
  return found;
}

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes False and undefined are left out. */

export const byId = (/** @type {string} */ id) => find(id, HTMLElement);
export const button = (/** @type {string} */ id) => find(id, HTMLButtonElement);
export const input = (/** @type {string} */ id) => find(id, HTMLInputElement);
export const select = (/** @type {string} */ id) => find(id, HTMLSelectElement);
export const dialog = (/** @type {string} */ id) => find(id, HTMLDialogElement);
export const canvas = (/** @type {string} */ id) => find(id, HTMLCanvasElement);
export const fieldset = (/** @type {string} */ id) => find(id, HTMLFieldSetElement);

/**
 * @template {Element} T
 * @param {T} target
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(target, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) target.setAttribute(name, String(value));
  }
  target.append(...children);
  return target;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} [attributes]
 * @param {(Node | string)[]} children
 */
export function shape(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {HTMLCanvasElement} target */
export function context2d(target) {
  return /** @type {CanvasRenderingContext2D} */ (target.getContext("2d"));
}

/**
 * @param {string} id
 * @param {() => unknown} action
 */
export function onClick(id, action) {
  byId(id).addEventListener("click", () => action());
}

/**
 * Shows a value in a field, unless the user is in the middle of typing there.
 * @param {HTMLInputElement} field
 * @param {string | number} value
 */
export function showValue(field, value) {
  if (!field.dataset.typing) field.value = typeof value === "number" ? String(Number(value.toFixed(4))) : value;
}

export function trackTyping() {
  for (const type of ["input", "change", "focusout"]) {
    const note = (/** @type {Event} */ { target }) => {
      if (target instanceof HTMLInputElement) target.dataset.typing = type === "input" ? "yes" : "";
    };
    document.addEventListener(type, note, true);
  }
}

/**
 * Leaves the options alone when they are the same, so that an open list stays open.
 * @param {HTMLSelectElement} list
 * @param {(HTMLOptionElement | HTMLOptGroupElement)[]} options
 * @param {string} value
 */
export function showOptions(list, options, value) {
  const same =
    options.length === list.children.length && options.every((one, at) => one.isEqualNode(list.children[at]));
  if (!same) list.replaceChildren(...options);
  list.value = value;
}

/**
 * Follows one pointer from `down` until it lifts, or Escape is pressed.
 * @param {HTMLElement} surface
 * @param {PointerEvent} down
 * @param {(event: PointerEvent) => void} moved
 * @param {(completed: boolean) => void} [ended]
 */
export function followPointer(surface, down, moved, ended) {
  const following = new AbortController();
  const { signal } = following;
  const end = (/** @type {boolean} */ completed) => {
    following.abort();
    ended?.(completed);
  };
  const isOurs = (/** @type {PointerEvent} */ event) => event.pointerId === down.pointerId;
  surface.setPointerCapture(down.pointerId);
  surface.addEventListener("pointermove", (event) => isOurs(event) && moved(event), { signal });
  surface.addEventListener("pointerup", (event) => isOurs(event) && end(true), { signal });
  surface.addEventListener("pointercancel", (event) => isOurs(event) && end(false), { signal });
  addEventListener("keydown", (event) => event.key === "Escape" && end(false), { signal });
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

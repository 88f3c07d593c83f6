/** Short messages that go away by themselves. */

import { Problem, Unreachable } from "../api/client.js";
import { byId, element } from "./dom.js";

const SHOWN_MS = { note: 5000, error: 12_000 };
const MOST_TOASTS = 3;

/**
 * @param {string} text
 * @param {"note" | "error"} [kind]
 */
export function toast(text, kind = "note") {
  const list = byId("toasts");
  [...list.children].find((shown) => shown.textContent === text)?.remove();
  if (list.children.length >= MOST_TOASTS) list.firstElementChild?.remove();
  const message = element("p", { class: `toast ${kind}`, role: kind === "error" && "alert" }, text);
  list.append(message);
  setTimeout(() => message.remove(), SHOWN_MS[kind]);
}

/**
 * Shows a failure. The daemon's absence has a banner of its own.
 * @param {unknown} error
 */
export function report(error) {
  if (error instanceof Unreachable) return;
  if (!(error instanceof Problem)) console.error(error);
  toast(error instanceof Error ? error.message : String(error), "error");
}

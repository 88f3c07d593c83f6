/** Modal questions. */

import { byId, dialog, input } from "./dom.js";

/**
 * @param {HTMLDialogElement} box
 * @returns {Promise<boolean>} Whether its form was submitted.
 */
export function showDialog(box) {
  box.returnValue = "";
  box.showModal();
  return new Promise((resolve) =>
    box.addEventListener("close", () => resolve(box.returnValue === "ok"), { once: true }),
  );
}

/**
 * @param {string} title
 * @param {string} suggestion
 * @returns {Promise<string | null>} Null when cancelled.
 */
export async function askName(title, suggestion) {
  const field = input("name-field");
  byId("name-title").textContent = title;
  field.value = suggestion;
  const answer = showDialog(dialog("name-dialog"));
  field.select();
  return (await answer) ? field.value.trim() : null;
}

/** @param {string} question */
export function confirmDelete(question) {
  byId("delete-title").textContent = question;
  return showDialog(dialog("delete-dialog"));
}

/**
 * Nothing works without a token, so this cannot be dismissed.
 * @param {boolean} refused
 */
export async function askToken(refused) {
  const field = input("token-field");
  byId("token-refused").hidden = !refused;
  while (!(await showDialog(dialog("token-dialog"))));
  const token = field.value.trim();
  field.value = "";
  return token;
}

export function setUpDialogs() {
  for (const closer of document.querySelectorAll("dialog [data-close]")) {
    closer.addEventListener("click", () => closer.closest("dialog")?.close());
  }
}

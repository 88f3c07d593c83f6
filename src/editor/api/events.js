/** The stream of changes. It is read with fetch, because EventSource cannot send a token. */

import { Problem, send } from "./client.js";

/** @import { Change } from "./types.js" */

const RETRY_MS = 700;
const POLL_MS = 4000;

/**
 * @typedef {object} Listener
 * @property {() => void} opened Changes may have been missed before this call.
 * @property {(change: Change) => void} changed
 * @property {() => void} lost
 */

/** @type {AbortController | null} */
let connection = null;

/**
 * @param {ReadableStream<Uint8Array<ArrayBuffer>>} body
 * @param {Listener} listener
 */
async function readEvents(body, listener) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const blocks = (unfinished + chunk.value).split("\n\n");
    unfinished = blocks.pop() ?? "";
    for (const block of blocks) {
      const fields = new Map(block.split("\n").map((line) => [line.split(":", 1)[0], line.replace(/^\w*: ?/, "")]));
      if (fields.get("event") === "change") listener.changed(JSON.parse(fields.get("data") ?? ""));
      if (fields.get("event") === "reset") listener.opened();
    }
  }
}

/** Drops the stream, so that opening it again tells when the daemon is back. */
export function reconnect() {
  connection?.abort();
}

/**
 * Listens for as long as the page lives. A hidden tab holds no stream: all tabs share six connections to a host.
 * @param {Listener} listener
 */
export async function listen(listener) {
  document.addEventListener("visibilitychange", () => document.hidden && reconnect());
  for (;;) {
    while (document.hidden) {
      await new Promise((shown) => document.addEventListener("visibilitychange", shown, { once: true }));
    }
    connection = new AbortController();
    const { signal } = connection;
    let isRefused = false;
    try {
      const { body } = await send("v1/events", { signal });
      listener.opened();
      if (body) await readEvents(body, listener);
    } catch (error) {
      isRefused = error instanceof Problem;
    }
    // A daemon with no room for another listener is still there, and is polled instead.
    if (isRefused) listener.opened();
    else if (!signal.aborted) listener.lost();
    if (!document.hidden) await new Promise((waited) => setTimeout(waited, isRefused ? POLL_MS : RETRY_MS));
  }
}

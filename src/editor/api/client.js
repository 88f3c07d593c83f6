/** Requests to the daemon. Addresses are relative, so the page also works under a proxy's sub-path. */

/** @import { Collection } from "./types.js" */

const TOKEN_KEY = `splitpin-token ${location.pathname}`;
const GATEWAY_STATUSES = [502, 503, 504];

/** Marks this window's changes in the history. */
export const author = `editor-${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`;

/** The daemon answered, and refused. */
export class Problem extends Error {
  /**
   * @param {number} status
   * @param {string} detail
   */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

/** The daemon did not answer. */
export class Unreachable extends Error {
  constructor() {
    super("Splitpin is not answering.");
  }
}

/** What the page does when no request can succeed. */
export const hooks = {
  /** @type {(refused: boolean) => Promise<string>} */
  askToken: () => Promise.reject(new Problem(401, "A token is needed.")),
  /** @type {() => void} */
  unreachable: () => {},
};

let token = localStorage.getItem(TOKEN_KEY) ?? "";
/** @type {Promise<void> | null} */
let asking = null;

export function forgetToken() {
  localStorage.removeItem(TOKEN_KEY);
}

/**
 * Requests that are refused together share one question.
 * @param {string} refused
 */
async function replaceToken(refused) {
  if (token !== refused) return;
  asking ??= hooks.askToken(refused !== "").then((given) => {
    token = given;
    localStorage.setItem(TOKEN_KEY, given);
    asking = null;
  });
  await asking;
}

/** @returns {Record<string, string>} */
function commonHeaders() {
  return { "Splitpin-Author": author, ...(token && { Authorization: `Bearer ${token}` }) };
}

function unreachable() {
  hooks.unreachable();
  return new Unreachable();
}

/**
 * @param {number} status
 * @param {string} body
 */
function refusal(status, body) {
  try {
    return new Problem(status, JSON.parse(body).detail ?? body);
  } catch {
    // Every refusal of the daemon's is JSON, so this one is a proxy's.
    if (GATEWAY_STATUSES.includes(status)) return unreachable();
    return new Problem(status, `The request was refused with status ${status}.`);
  }
}

/**
 * @param {Collection} collection
 * @param {string} id
 * @param {string} [action]
 * @param {Record<string, string>} [query]
 */
export function address(collection, id, action, query) {
  const search = query ? `?${new URLSearchParams(query)}` : "";
  return `v1/${collection}/${encodeURIComponent(id)}${action ? `/${action}` : ""}${search}`;
}

/**
 * Resolves to a 2xx response, after asking for a token if need be.
 * @param {string} url
 * @param {RequestInit} [options]
 * @returns {Promise<Response>}
 */
export async function send(url, options = {}) {
  const sentToken = token;
  const headers = { ...commonHeaders(), ...options.headers };
  const response = await fetch(url, { cache: "no-store", ...options, headers }).catch((error) => {
    throw error.name === "AbortError" ? error : unreachable();
  });
  if (response.ok) return response;
  const body = await response.text().catch(() => "");
  if (response.status !== 401) throw refusal(response.status, body);
  await replaceToken(sentToken);
  return send(url, options);
}

/**
 * @param {Response} response
 * @returns {Promise<any>}
 */
export function readJson(response) {
  return response.json().catch(() => Promise.reject(unreachable()));
}

/** @param {string} url */
export async function get(url) {
  return readJson(await send(url));
}

/**
 * @param {string} url
 * @param {object} body
 * @param {RequestInit} [options]
 */
export async function post(url, body, options) {
  return readJson(await send(url, { method: "POST", body: JSON.stringify(body), ...options }));
}

/**
 * Posts a file. Unlike fetch, XMLHttpRequest tells how much has been sent.
 * @param {string} url
 * @param {Blob} file
 * @param {(fraction: number) => void} [progress]
 * @returns {Promise<any>}
 */
export function upload(url, file, progress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", url);
    for (const [name, value] of Object.entries(commonHeaders())) request.setRequestHeader(name, value);
    request.upload.onprogress = (event) => progress?.(event.loaded / event.total);
    request.onerror = () => reject(new Error("The file could not be sent. If it is a folder, zip it first."));
    request.onload = () => {
      if (request.status < 300) resolve(request.responseText);
      else reject(refusal(request.status, request.responseText));
    };
    request.send(file);
  }).then((text) => JSON.parse(text));
}

/** Suites that share a browser, of tests that each get a daemon and a fresh profile. */

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before, describe, it } from "node:test";
import { chromium } from "playwright-core";
import { PATIENCE_MS } from "./checks.js";
import { Daemon } from "./daemon.js";
import { Editor, logToasts } from "./editor.js";

const NECK = "Trunk/Neck1/Neck2/Neck3/Neck4";

/** Parts of the demo giant. */
export const GIANT = {
  trunk: "Trunk",
  lantern: "Trunk/Lantern",
  upperArm: "Trunk/RightUpperArm",
  forearm: "Trunk/RightUpperArm/RightForearm",
  hand: "Trunk/RightUpperArm/RightForearm/RightHand",
  head: `${NECK}/Head`,
  tailTip: "Trunk/Tail1/Tail2/Tail3/Tail4/Tail5/TailTip",
  leftFoot: "Trunk/LeftThigh/LeftStilt/LeftFoot",
  rightFoot: "Trunk/RightThigh/RightStilt/RightFoot",
};

/** An empty clip of the giant's, which `open` shows unless it is told otherwise. */
export const TAKE = "take";

export function launch() {
  const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = candidates.find(existsSync);
  assert.ok(executablePath, "the browser tests need chromium on the PATH");
  // Even without a window, Chromium would render its address bar's pop-ups for every test.
  const args = ["--disable-gpu", "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup"];
  return chromium.launch({ executablePath, args });
}

/** Any script error, breach of the page's policy or request to another host fails the test. */
function watchForFaults(context, faults) {
  context.on("weberror", (error) => faults.push(error.error().stack));
  context.on("console", (message) => {
    if (message.type() === "error" && !message.text().startsWith("Failed to load resource"))
      faults.push(message.text());
  });
  context.on(
    "request",
    (request) => /^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url()) || faults.push(request.url()),
  );
}

async function run(browser, { demo = true, tokens, ...screen }, body) {
  const daemon = await Daemon.create({ demo, tokens });
  const context = await browser.newContext({ viewport: { width: 1280, height: 760 }, ...screen });
  const faults = [];
  context.setDefaultTimeout(PATIENCE_MS);
  watchForFaults(context, faults);
  await context.addInitScript(logToasts);

  async function open(link = `#clip=${TAKE}`, { settle = true } = {}) {
    const editor = new Editor(await context.newPage());
    await editor.page.goto(link.startsWith("http") ? link : `${daemon.url}/${link}`);
    if (settle) await editor.settled();
    return editor;
  }

  try {
    if (demo) await daemon.call("PUT", `/v1/clips/${TAKE}`, { rig: "giant", frameRate: 12, length: 2 });
    await body({ daemon, open });
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
    await daemon.close();
  }
  assert.equal(daemon.child.exitCode, 0, "the daemon's exit status");
}

/** `define` is given `test(name, [options], body)`. Options are the daemon's, the browser context's, and `skip`. */
export function suite(title, define) {
  describe(title, () => {
    let browser;
    before(async () => (browser = await launch()));
    after(() => browser?.close());
    define((name, ...rest) => {
      const [{ skip, ...options }, body] = rest.length === 1 ? [{}, ...rest] : rest;
      it(name, { skip }, () => run(browser, options, body));
    });
  });
}

/** An exported sheet, read by Pixi's own parser. That needs no page. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

globalThis.navigator ??= { userAgent: "" }; // Pixi asks what it runs on as it loads.
const { Sprite, Spritesheet, Texture, TextureSource } = await import("pixi.js");

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const BINARY = process.env.SPLITPIN_BINARY ?? join(ROOT, "build/splitpin");

async function loadSheet(context, clip, ...options) {
  const folder = mkdtempSync(join(tmpdir(), "splitpin-sheet-"));
  context.after(() => rmSync(folder, { recursive: true }));
  execFileSync(BINARY, ["export", join(ROOT, `demo/${clip}.clip.json`), "-o", "sheet.zip", ...options], {
    cwd: folder,
  });
  execFileSync("cmake", ["-E", "tar", "xf", "sheet.zip"], { cwd: folder });
  const description = JSON.parse(readFileSync(join(folder, `${clip}.json`), "utf8"));
  const png = readFileSync(join(folder, description.meta.image));
  const source = new TextureSource({ width: png.readUInt32BE(16), height: png.readUInt32BE(20) });
  const sheet = new Spritesheet(new Texture({ source }), description);
  await sheet.parse();
  return sheet;
}

test("Pixi plays the entrance with the giant's stilts where the clip has them", async (context) => {
  const sheet = await loadSheet(context, "giant-entrance");
  const frames = sheet.animations["giant-entrance"];
  assert.equal(frames.length, 63);
  for (const { frame, source } of frames) assert.ok(frame.right <= source.width && frame.bottom <= source.height);

  const { pixelsPerUnit } = sheet.data.meta;
  const heights = frames.map((texture) => -new Sprite(texture).visualBounds.maxY / pixelsPerUnit);
  for (const [index, height] of [
    [44, 3.56],
    [45, 0],
    [46, 0.06],
    [62, 0],
  ]) {
    assert.ok(
      Math.abs(heights[index] - height) <= 0.5 / pixelsPerUnit + 1e-6,
      `frame ${index} is at ${heights[index]}`,
    );
  }
});

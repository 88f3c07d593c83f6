import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

export const PATIENCE_MS = 30_000;

/** Runs `check` until it stops throwing, and returns what it returns. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(20);
    }
  }
}

/** For numbers, or lists of them. */
export function assertNear(actual, expected, tolerance = 1e-4) {
  const [got, wanted] = [[actual].flat(), [expected].flat()];
  const isNear = got.length === wanted.length && got.every((value, at) => Math.abs(value - wanted[at]) <= tolerance);
  assert.ok(isNear, `${actual} is not within ${tolerance} of ${expected}`);
}

export const sum = ([x, y], [across, up]) => [x + across, y + up];

/** A part's pivot in a posing reply. */
export const pivot = (reply, path) => reply.world[path].slice(4);

/** A part's heading in a posing reply, in degrees. */
export const heading = (reply, path) => (Math.atan2(reply.world[path][1], reply.world[path][0]) * 180) / Math.PI;

/** The times of a track's keys, in frames. */
export const keyFrames = (clip, path, property) =>
  (clip.tracks?.[path]?.[property] ?? []).map((key) => Math.round(key.time * clip.frameRate));

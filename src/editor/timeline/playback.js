/** The playhead. Playback follows the clock and drops frames that the daemon has no time to pose. */

import { state, update, watch } from "../session/state.js";

/** @param {number} time */
export function seek(time) {
  update({ time, playing: false });
}

/** @param {number} frame */
export function seekFrame(frame) {
  if (state.sheet) seek(state.sheet.timeOf(frame));
}

/** @param {number} count */
export function stepFrames(count) {
  if (state.sheet) seekFrame(state.sheet.frameAt(state.time) + count);
}

/** @param {"before" | "after"} side */
export function seekKey(side) {
  const time = state.sheet?.around(state.time)[side];
  if (time !== undefined) update({ time, playing: false, mark: { time } });
}

export function togglePlaying() {
  const { sheet, playing, time, mode, online } = state;
  if (!sheet || sheet.length === 0 || mode !== "animate" || !online) return;
  update(playing ? { playing: false } : { playing: true, time: time >= sheet.length ? 0 : time });
}

export function setUpPlayback() {
  let request = 0;
  let start = 0;

  function tick() {
    const { sheet, clip } = state;
    if (!sheet) return;
    const elapsed = performance.now() / 1000 - start;
    if (sheet.length === 0 || (elapsed >= sheet.length && !clip?.loop)) {
      seek(sheet.length);
      return;
    }
    request = requestAnimationFrame(tick);
    update({ time: sheet.timeOf(Math.floor((elapsed % sheet.length) * sheet.frameRate + 1e-6)) });
  }

  watch(["playing"], () => {
    cancelAnimationFrame(request);
    start = performance.now() / 1000 - state.time;
    if (state.playing) request = requestAnimationFrame(tick);
  });
  watch(["mode"], () => update({ playing: false }));
}

/** A clip, indexed by time for the timeline. */

import { joinPath } from "./puppet.js";

/** @import { Clip, Key } from "../api/types.js" */
/** @import { Mark } from "./state.js" */

/** Times this close are one moment: stored ones are rounded, and Unity's are float32. */
const SAME_TIME = 1e-5;

/** @typedef {{time: number, ease: string}} Stop The keys of a row at one time. Their ease may be "curve" or "mixed". */

/**
 * @param {number} a
 * @param {number} b
 */
export const sameTime = (a, b) => Math.abs(a - b) < SAME_TIME;

/**
 * @param {Stop[]} stops
 * @returns {Stop[]} In order, one for each moment.
 */
function merge(stops) {
  /** @type {Stop[]} */
  const merged = [];
  for (const stop of stops.sort((a, b) => a.time - b.time)) {
    const last = merged.at(-1);
    if (!last || !sameTime(last.time, stop.time)) merged.push({ ...stop });
    else if (last.ease === "held") last.ease = stop.ease;
    else if (stop.ease !== "held" && stop.ease !== last.ease) last.ease = "mixed";
  }
  return merged;
}

/**
 * "held" is for properties that always step, and so have no say in a row's ease.
 * @param {string} property
 * @param {Key} key
 */
function easeOf(property, key) {
  if (property === "bend" || !(typeof key.value === "number" || Array.isArray(key.value))) return "held";
  return key.ease !== "step" && key.outSlope !== undefined ? "curve" : (key.ease ?? "linear");
}

export class Sheet {
  /** @param {Clip} clip */
  constructor(clip) {
    this.root = clip.root ?? "";
    this.frameRate = clip.frameRate ?? 60;
    this.events = clip.events ?? [];
    /** @type {Map<string, {stops: Stop[], properties: Map<string, Stop[]>}>} By track path. */
    this.rows = new Map();
    let end = 0;
    for (const [path, tracks] of Object.entries(clip.tracks ?? {})) {
      /** @type {Map<string, Stop[]>} */
      const properties = new Map();
      for (const [property, keys] of Object.entries(tracks)) {
        const stops = merge(keys.map((key) => ({ time: key.time, ease: easeOf(property, key) })));
        properties.set(property, stops);
        end = Math.max(end, (stops.at(-1)?.time ?? 0) + (property === "sprite" ? 1 / this.frameRate : 0));
      }
      this.rows.set(path, { properties, stops: merge([...properties.values()].flat()) });
    }
    this.stops = merge([...this.rows.values()].flatMap((row) => row.stops));
    this.length = clip.length ?? end;
  }

  /** @param {string} track */
  partPath(track) {
    return joinPath(this.root, track);
  }

  /** @param {number} time */
  frameAt(time) {
    return Math.round(time * this.frameRate);
  }

  /**
   * A frame that has keys takes their own time, so that rounding never puts the playhead just before them.
   * @param {number} frame
   */
  timeOf(frame) {
    const time = Math.max(0, frame) / this.frameRate;
    return this.stops.find((stop) => sameTime(stop.time, time))?.time ?? Math.round(time * 1e9) / 1e9;
  }

  /**
   * The times of the nearest keys on either side.
   * @param {number} time
   */
  around(time) {
    return {
      before: this.stops.findLast((stop) => stop.time < time - SAME_TIME)?.time,
      after: this.stops.find((stop) => stop.time > time + SAME_TIME)?.time,
    };
  }

  /** @param {Mark} mark */
  stopAt({ time, path, property }) {
    const row = path === undefined ? undefined : this.rows.get(path);
    const stops = path === undefined ? this.stops : property ? row?.properties.get(property) : row?.stops;
    return stops?.find((stop) => sameTime(stop.time, time));
  }

  /** @param {Mark} mark */
  eventAt({ time, event }) {
    return this.events.find((candidate) => candidate.name === event && sameTime(candidate.time, time));
  }
}

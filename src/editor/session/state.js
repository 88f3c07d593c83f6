/** Everything the page shows. Modules change it with `update` and follow it with `watch`. */

/** @import { Clip, Drawn, Matrix, Point, Pose, Rig, Solved, Values } from "../api/types.js" */
/** @import { Puppet } from "./puppet.js" */
/** @import { Sheet } from "./sheet.js" */

/** @typedef {{world: Map<string, Matrix>, draw: Drawn[], values: Map<string, Values>}} Frame */
/** @typedef {{rigId: string, clipId: string | null, time: number, rest: boolean}} Place Where a pose belongs. */
/** @typedef {Place & {pose: Pose}} Unsaved */
/** @typedef {"drag" | "fk" | "move" | "pivot"} Tool */
/** @typedef {{time: number, path?: string, property?: string, event?: string}} Mark Keys at one time, or an event. */

const initial = {
  rigs: /** @type {{id: string}[]} */ ([]),
  clips: /** @type {{id: string, rig?: string | null}[]} */ ([]),
  rigId: /** @type {string | null} */ (null),
  clipId: /** @type {string | null} */ (null),
  rig: /** @type {Rig | null} */ (null),
  clip: /** @type {Clip | null} */ (null),
  puppet: /** @type {Puppet | null} */ (null),
  sheet: /** @type {Sheet | null} */ (null),

  mode: /** @type {"animate" | "rig"} */ ("animate"),
  tool: /** @type {Tool} */ ("drag"),
  panel: "part",
  time: 0,
  playing: false,
  onion: false,
  bones: false,
  crisp: false,
  selected: /** @type {string | null} */ (null),
  hovered: /** @type {string | null} */ (null),
  mark: /** @type {Mark | null} */ (null),

  frame: /** @type {Frame | null} */ (null),
  ghosts: /** @type {{draw: Drawn[], later: boolean}[]} */ ([]),
  outcome: /** @type {(Solved & {miss?: [Point, Point]}) | null} */ (null),

  unsaved: /** @type {Unsaved[]} */ ([]),
  saveError: "",
  undoLabel: "",
  redoLabel: "",
  online: true,
  canWrite: true,
  hasToken: false,
  loaded: false,
  jobs: 0,
};

/** @typedef {typeof initial} State */

/** @type {Readonly<State>} */
export const state = initial;

/** @type {{keys: (keyof State)[], react: () => void}[]} */
const watchers = [];

/** @param {Partial<State>} patch */
export function update(patch) {
  const keys = /** @type {(keyof State)[]} */ (Object.keys(patch));
  const changed = keys.filter((key) => patch[key] !== state[key]);
  Object.assign(state, patch);
  for (const watcher of watchers) {
    if (watcher.keys.some((key) => changed.includes(key))) watcher.react();
  }
}

/**
 * Calls `react` now, and whenever one of the keys gets another value.
 * @param {(keyof State)[]} keys
 * @param {() => void} react
 */
export function watch(keys, react) {
  watchers.push({ keys, react });
  react();
}

/**
 * Counts the page as busy until `work` settles.
 * @template T
 * @param {() => Promise<T>} work
 */
export async function busyWith(work) {
  update({ jobs: state.jobs + 1 });
  try {
    return await work();
  } finally {
    update({ jobs: state.jobs - 1 });
  }
}

/** The shapes of the public API that the editor uses; /openapi.json describes them in full. */

/** @typedef {[number, number]} Point */
/** @typedef {[number, number, number, number, number, number]} Matrix `[a, b, c, d, tx, ty]`, as on a canvas. */
/** @typedef {[number, number, number, number]} Tint */
/** @typedef {"rigs" | "clips"} Collection */
/** @typedef {"plain" | "trunk" | "limb" | "spine" | "anchor"} Role */

/**
 * @typedef {object} Sprite
 * @property {Point} size
 * @property {Point} [pivot]
 * @property {number} [pixelsPerUnit]
 * @property {string} [name]
 * @property {string} [image]
 * @property {[number, number, number, number]} [rect]
 * @property {boolean} [rotated]
 */

/**
 * @typedef {object} Values What a pose or a track can set on one part.
 * @property {number} [x]
 * @property {number} [y]
 * @property {number} [rotation]
 * @property {number} [scaleX]
 * @property {number} [scaleY]
 * @property {string | null} [sprite]
 * @property {boolean} [flipX]
 * @property {boolean} [flipY]
 * @property {boolean} [visible]
 */

/**
 * @typedef {object} Settings
 * @property {string} path
 * @property {Role} [role]
 * @property {Point} [limits]
 * @property {boolean} [fixed]
 * @property {boolean} [pinned]
 * @property {number} [chain]
 * @property {number} [order]
 * @property {string[]} [switch]
 */

/** @typedef {Settings & Values} Part */
/** @typedef {Record<string, Values>} Pose */
/** @typedef {{parts?: Part[], sprites?: Record<string, Sprite>}} Rig */
/** @typedef {{time: number, value: unknown, ease?: string, inSlope?: number, outSlope?: number}} Key */
/** @typedef {{time: number, name: string, meta?: unknown}} ClipEvent */

/**
 * @typedef {object} Clip
 * @property {string} [rig]
 * @property {string} [root]
 * @property {number} [length]
 * @property {number} [frameRate]
 * @property {boolean} [loop]
 * @property {Record<string, Sprite>} [sprites]
 * @property {Record<string, Record<string, Key[]>>} [tracks]
 * @property {ClipEvent[]} [events]
 */

/** @typedef {{path: string, sprite: string, matrix: Matrix, tint: Tint}} Drawn */

/**
 * @typedef {object} Solved The reply of a posing route.
 * @property {string} solver
 * @property {string} part
 * @property {boolean} reached
 * @property {number} residual
 * @property {string[]} limitedBy
 * @property {string[]} [chain]
 * @property {string[]} [pins]
 * @property {Pose} pose
 * @property {Record<string, Matrix>} world
 * @property {Drawn[]} draw
 */

/** @typedef {{op: string} & Record<string, unknown>} Edit */
/** @typedef {{revision: number, changed?: boolean}} Written */
/** @typedef {{revision: number, author?: string, documents: {kind: string, id: string}[]}} Change */

export {};

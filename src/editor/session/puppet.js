/** A rig, indexed for look-up. Maps keep a part named "constructor" apart from JavaScript's own names. */

/** @import { Clip, Part, Point, Rig, Sprite } from "../api/types.js" */

/** @param {string} path */
export const parentOf = (path) => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** @param {string} path */
export const nameOf = (path) => (path === "" ? "Root" : path.slice(path.lastIndexOf("/") + 1));

/**
 * @param {string} parent
 * @param {string} below
 */
export const joinPath = (parent, below) => (parent && below ? `${parent}/${below}` : parent || below);

/**
 * @param {string} path
 * @param {string} ancestor
 */
export const isWithin = (path, ancestor) => ancestor === "" || path === ancestor || path.startsWith(`${ancestor}/`);

/**
 * @param {string} wanted
 * @param {(name: string) => boolean} taken
 */
export function freeName(wanted, taken) {
  let name = wanted;
  for (let number = 2; taken(name); number++) name = `${wanted} ${number}`;
  return name;
}

/**
 * The bare parts that a clip needs in order to be seen without a rig.
 * @param {Clip} clip
 * @returns {Rig}
 */
export function standInRig(clip) {
  const paths = new Set();
  for (const track of Object.keys(clip.tracks ?? {})) {
    for (let path = joinPath(clip.root ?? "", track); path !== ""; path = parentOf(path)) paths.add(path);
  }
  return { parts: [...paths].map((path) => ({ path })) };
}

export class Puppet {
  /**
   * @param {Rig} rig
   * @param {Clip | null} clip
   */
  constructor(rig, clip) {
    this.rig = rig;
    /** @type {Map<string, Part>} */
    this.parts = new Map([{ path: "" }, ...(rig.parts ?? [])].map((part) => [part.path, part]));
    /** @type {Map<string, Sprite>} */
    this.sprites = new Map([...Object.entries(rig.sprites ?? {}), ...Object.entries(clip?.sprites ?? {})]);
    /** @type {Map<string, string[]>} */
    this.children = new Map([...this.parts.keys()].map((path) => [path, []]));
    for (const path of this.parts.keys()) {
      if (path !== "") this.childrenOf(parentOf(path)).push(path);
    }
  }

  /**
   * @param {string} path
   * @returns {Part}
   */
  part(path) {
    return this.parts.get(path) ?? { path };
  }

  /** @param {string} path */
  role(path) {
    return this.part(path).role ?? "plain";
  }

  /** @param {string} path */
  childrenOf(path) {
    return this.children.get(path) ?? [];
  }

  /** @param {string} id */
  spriteName(id) {
    return this.sprites.get(id)?.name ?? id;
  }

  /**
   * The part that `drag` acts on: the nearest one with a role, else `path` itself.
   * @param {string} path
   */
  owner(path) {
    for (let above = path; above !== ""; above = parentOf(above)) {
      if (this.role(above) !== "plain") return above;
    }
    return this.role("") === "plain" ? path : "";
  }

  /**
   * Whether `drag` takes `rotate` on this part.
   * @param {string} path
   */
  rotates(path) {
    return ["anchor", "trunk"].includes(this.role(this.owner(path)));
  }

  /**
   * Whether a part is an anchor with nothing to pull, such as a foot that floats beside its body.
   * @param {string} path
   */
  isLoose(path) {
    const { role, chain } = this.part(path);
    return (
      role === "anchor" && (chain === undefined ? !["limb", "spine"].includes(this.role(parentOf(path))) : chain === 0)
    );
  }

  /**
   * The bone whose picture `path` is, in a rig that hangs its pictures from bare bones; else `path`.
   * @param {string} path
   */
  boneOf(path) {
    const parent = parentOf(path);
    const isPicture = this.role(path) === "plain" && this.part(path).sprite;
    return isPicture && this.role(parent) !== "plain" && !this.part(parent).sprite ? parent : path;
  }

  /**
   * The part whose sprite is switched while `path` is in hand: a head switches its face.
   * @param {string} path
   */
  switcher(path) {
    const owner = this.owner(path);
    const decorations = this.childrenOf(owner).filter((child) => this.role(child) === "plain");
    return [path, owner, ...decorations].find((candidate) => this.part(candidate).switch?.length) ?? null;
  }

  /**
   * Where a part points, in its own space: at its next joint, else at the middle of its picture.
   * @param {string} path
   * @returns {Point}
   */
  direction(path) {
    const away = this.childrenOf(path)
      .map((child) => this.part(child))
      .filter((child) => child.x || child.y);
    const sprite = this.sprites.get(this.part(path).sprite ?? "");
    const next = away.find((child) => this.role(child.path) !== "plain") ?? (sprite ? undefined : away[0]);
    if (next) return [next.x ?? 0, next.y ?? 0];
    const [x, y] = sprite?.pivot ?? [0.5, 0.5];
    return sprite && (x !== 0.5 || y !== 0.5) ? [(0.5 - x) * sprite.size[0], (0.5 - y) * sprite.size[1]] : [1, 0];
  }
}

/** Loose PNG and JPEG files become sprites, and parts that show them. */

import { upload } from "../api/client.js";
import { editRig } from "../session/changes.js";
import { freeName, joinPath } from "../session/puppet.js";
import { state, update } from "../session/state.js";
import { camera } from "../stage/camera.js";
import { localMatrix } from "../stage/geometry.js";
import { counted } from "../ui/dom.js";
import { toast } from "../ui/toasts.js";
import { placeBelow, restWorld } from "./parts.js";

/** @import { Edit, Point } from "../api/types.js" */
/** @import { Puppet } from "../session/puppet.js" */

/** @typedef {{name: string, image: string, size: Point}} Uploaded */

const GAP_PIXELS = 16;

/** @param {File[]} files */
async function uploadAll(files) {
  /** @type {Uploaded[]} */
  const pictures = [];
  for (const file of files.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }))) {
    try {
      const { sha256, size } = await upload("v1/images", file);
      pictures.push({ name: file.name.replace(/(?<=.)\.[^.]*$/, ""), image: sha256, size });
    } catch (error) {
      toast(`${file.name}: ${/** @type {Error} */ (error).message}`, "error");
    }
  }
  return pictures;
}

/**
 * New sprites take the density of the rig's first one, so that pictures from one drawing fit together.
 * @param {Puppet} puppet
 * @param {Uploaded[]} pictures
 */
function spritesFor(puppet, pictures) {
  const taken = new Set(puppet.sprites.keys());
  const pixelsPerUnit = [...puppet.sprites.values()][0]?.pixelsPerUnit ?? 100;
  return pictures.map(({ name, image, size }) => {
    const id = freeName(name, (other) => taken.has(other));
    taken.add(id);
    return { op: "set-sprite", id, set: { image, size, pixelsPerUnit } };
  });
}

/**
 * The centres of boxes laid out in a square grid about `middle`.
 * @param {Point[]} sizes
 * @param {Point} middle
 */
function layOut(sizes, middle) {
  const columns = Math.ceil(Math.sqrt(sizes.length));
  const rows = Math.ceil(sizes.length / columns);
  const [width, height] = [0, 1].map((axis) => Math.max(...sizes.map((size) => size[axis])));
  return sizes.map((_, index) => ({
    x: middle[0] + ((index % columns) - (columns - 1) / 2) * width,
    y: middle[1] - (Math.floor(index / columns) - (rows - 1) / 2) * height,
  }));
}

/**
 * Makes a part of each picture, below the selected part and in front of the others.
 * @param {File[]} files
 * @param {Point} [at] In the world.
 */
export async function addPictureParts(files, at = camera.centre) {
  const parent = state.selected ?? "";
  const pictures = await uploadAll(files);
  /** @type {Set<string>} */
  const paths = new Set();
  const added = await editRig("Add pictures", async () => {
    const { puppet } = state;
    if (!puppet) return [];
    const world = await restWorld();
    const sprites = spritesFor(puppet, pictures);
    const sizes = sprites.map(
      ({ set }) => /** @type {Point} */ (set.size.map((side) => (side + GAP_PIXELS) / set.pixelsPerUnit)),
    );
    const front = [...puppet.parts.values()].reduce((most, part) => Math.max(most, part.order ?? 0), 0);
    /** @type {Edit[]} */
    const parts = layOut(sizes, at).map((centre, index) => {
      const path = freeName(
        joinPath(parent, pictures[index].name),
        (other) => puppet.parts.has(other) || paths.has(other),
      );
      paths.add(path);
      const place = placeBelow(world.get(parent), localMatrix(centre));
      return { op: "add-part", part: { path, sprite: sprites[index].id, order: front + 1 + index, ...place } };
    });
    return [...sprites, ...parts];
  });
  if (!added) return;
  update({ mode: "rig", selected: [...paths][0], panel: "part" });
  toast(`Added ${counted(paths.size, "part")}. Drag them into place, then give each a pivot, a parent and a role.`);
}

/**
 * Adds pictures to the selected part's switch list, with the pivot of the sprite that it shows.
 * @param {File[]} files
 */
export async function addSwitchPictures(files) {
  const path = state.selected;
  if (path === null) return;
  const pictures = await uploadAll(files);
  await editRig("Add pictures", () => {
    const { puppet } = state;
    if (!puppet || pictures.length === 0) return [];
    const { sprite: own, switch: list = own ? [own] : [] } = puppet.part(path);
    const pivot = puppet.sprites.get(own ?? "")?.pivot;
    const sprites = spritesFor(puppet, pictures).map((edit) => ({ ...edit, set: { ...edit.set, pivot } }));
    const ids = sprites.map(({ id }) => id);
    return [...sprites, { op: "set-part", path, set: { sprite: own ?? ids[0], switch: [...list, ...ids] } }];
  });
}

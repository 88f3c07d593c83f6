/** Sprites' pixels. Images come through fetch, because an <img> cannot send a token. */

import { send, Unreachable } from "../api/client.js";
import { busyWith } from "../session/state.js";
import { context2d, element } from "../ui/dom.js";

/** @import { Point, Sprite, Tint } from "../api/types.js" */

const LEAST_OPAQUE_ALPHA = 24;

/** @type {Map<string, ImageBitmap | null>} By SHA-256; null while it loads, or if it cannot. */
const images = new Map();
/** @type {Map<string, Picture>} */
const pictures = new Map();
/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export function onImageLoaded(listener) {
  listeners.push(listener);
}

/** @param {string} sha256 */
async function load(sha256) {
  images.set(sha256, null);
  try {
    const response = await send(`v1/images/${encodeURIComponent(sha256)}`, { cache: "default" });
    images.set(sha256, await createImageBitmap(await response.blob()));
    listeners.forEach((listener) => listener());
  } catch (error) {
    // A sprite without pixels is drawn as an outline. Only the daemon's absence is worth another try.
    if (error instanceof Unreachable) images.delete(sha256);
  }
}

/** One sprite's pixels, cut from its image and set upright. */
class Picture {
  /** @type {Uint8ClampedArray | null} */
  #pixels = null;
  /** @type {{colour: string, canvas: HTMLCanvasElement} | null} */
  #tinted = null;

  /**
   * @param {ImageBitmap} image
   * @param {Sprite} sprite
   */
  constructor(image, { rect = [0, 0, image.width, image.height], rotated }) {
    const [width, height] = rect.slice(2).map((length) => Math.max(1, Math.round(length)));
    this.canvas = element("canvas", rotated ? { width: height, height: width } : { width, height });
    const context = context2d(this.canvas);
    if (rotated) context.setTransform(0, -1, 1, 0, 0, width);
    context.drawImage(image, ...rect, 0, 0, width, height);
  }

  /** @param {Point} fraction From the bottom left, within 0 to 1. */
  isOpaqueAt([across, up]) {
    const { width, height } = this.canvas;
    this.#pixels ??= context2d(this.canvas).getImageData(0, 0, width, height).data;
    const pixel = Math.floor((1 - up) * height) * width + Math.floor(across * width);
    return this.#pixels[pixel * 4 + 3] >= LEAST_OPAQUE_ALPHA;
  }

  /** @param {Tint} tint Its alpha is left to the caller. */
  tinted([red, green, blue]) {
    if (red === 1 && green === 1 && blue === 1) return this.canvas;
    const colour = `rgb(${red * 255} ${green * 255} ${blue * 255})`;
    if (this.#tinted?.colour !== colour) {
      const { width, height } = this.canvas;
      this.#tinted = { colour, canvas: element("canvas", { width, height }) };
      const context = context2d(this.#tinted.canvas);
      context.fillStyle = colour;
      context.fillRect(0, 0, width, height);
      context.globalCompositeOperation = "multiply";
      context.drawImage(this.canvas, 0, 0);
      context.globalCompositeOperation = "destination-in";
      context.drawImage(this.canvas, 0, 0);
    }
    return this.#tinted.canvas;
  }
}

/** @param {Sprite} sprite */
export function preload({ image }) {
  if (image && !images.has(image)) busyWith(() => load(image));
}

/**
 * @param {Sprite} sprite
 * @returns {Picture | null} Null when it has no pixels, or none yet.
 */
export function pictureOf(sprite) {
  preload(sprite);
  const image = images.get(sprite.image ?? "");
  if (!image) return null;
  const key = `${sprite.image} ${sprite.rect} ${sprite.rotated}`;
  if (!pictures.has(key)) pictures.set(key, new Picture(image, sprite));
  return pictures.get(key) ?? null;
}

/** Lets go of all pixels, when another character is opened. */
export function forgetPictures() {
  images.clear();
  pictures.clear();
}

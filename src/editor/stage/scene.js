/** Paints the paper, the onion skin and the character. */

import { state } from "../session/state.js";
import { context2d, element } from "../ui/dom.js";
import { camera, toScreen, toWorld, viewMatrix } from "./camera.js";
import { apply, corners, multiply, spriteBox } from "./geometry.js";
import { COLOURS, stroke } from "./ink.js";
import { pictureOf } from "./pictures.js";

/** @import { Drawn } from "../api/types.js" */

const LEAST_GRID_PIXELS = 24;
const HOVER_GLOW = 0.6;
const GHOST_OPACITY = 0.22;
const layer = element("canvas");

/** @param {CanvasRenderingContext2D} context */
function paintPaper(context) {
  const { width, height, zoom } = camera;
  context.fillStyle = COLOURS.paper;
  context.fillRect(0, 0, width, height);
  const ground = Math.max(0, Math.round(toScreen([0, 0])[1]));
  context.fillStyle = COLOURS.ground;
  context.fillRect(0, ground, width, Math.max(0, height - ground));

  const spacing = 10 ** Math.ceil(Math.log10(LEAST_GRID_PIXELS / zoom));
  const [left, top] = toWorld([0, 0]);
  const [firstX, firstY] = toScreen([Math.ceil(left / spacing) * spacing, Math.floor(top / spacing) * spacing]);
  context.fillStyle = COLOURS.grid;
  for (let x = firstX; x < width; x += spacing * zoom) context.fillRect(Math.round(x), 0, 1, height);
  for (let y = firstY; y < height; y += spacing * zoom) context.fillRect(0, Math.round(y), width, 1);
  context.fillStyle = COLOURS.horizon;
  if (ground > 0) context.fillRect(0, ground, width, 1);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Drawn[]} draw
 */
function paintSprites(context, draw) {
  for (const { sprite: id, matrix, tint } of draw) {
    const sprite = state.puppet?.sprites.get(id);
    if (!sprite) continue;
    const box = spriteBox(sprite);
    const onScreen = multiply(viewMatrix(), matrix);
    const picture = pictureOf(sprite);
    if (!picture) {
      const outline = corners(box).map((corner) => apply(onScreen, corner));
      stroke(context, [...outline, outline[0]], { colour: COLOURS.faint, width: 1, dash: [4, 3] });
      continue;
    }
    context.save();
    context.transform(...multiply(onScreen, [1, 0, 0, -1, 0, 0]));
    context.globalAlpha = tint[3];
    context.imageSmoothingEnabled = !state.crisp;
    context.imageSmoothingQuality = "medium";
    context.drawImage(picture.tinted(tint), box.left, -box.bottom - box.height, box.width, box.height);
    context.restore();
  }
}

/**
 * Paints sprites as one flat shape, so that their overlaps do not show.
 * @param {CanvasRenderingContext2D} context
 * @param {Drawn[]} draw
 * @param {string} colour
 */
function paintSilhouette(context, draw, colour) {
  layer.width = context.canvas.width;
  layer.height = context.canvas.height;
  const flat = context2d(layer);
  flat.setTransform(context.getTransform());
  paintSprites(flat, draw);
  flat.globalCompositeOperation = "source-in";
  flat.fillStyle = colour;
  flat.fillRect(0, 0, camera.width, camera.height);
  context.save();
  context.resetTransform();
  context.globalAlpha = GHOST_OPACITY;
  context.drawImage(layer, 0, 0);
  context.restore();
}

/** @param {CanvasRenderingContext2D} context */
export function paintScene(context) {
  const { frame, ghosts, hovered } = state;
  paintPaper(context);
  if (!frame) return;
  for (const { draw, later } of ghosts) paintSilhouette(context, draw, later ? COLOURS.later : COLOURS.earlier);
  paintSprites(context, frame.draw);
  const underPointer = frame.draw.find((item) => item.path === hovered);
  if (!underPointer) return;
  const [red, green, blue, alpha] = underPointer.tint;
  context.globalCompositeOperation = "screen";
  paintSprites(context, [{ ...underPointer, tint: [red, green, blue, alpha * HOVER_GLOW] }]);
  context.globalCompositeOperation = "source-over";
}

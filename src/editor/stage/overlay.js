/** Paints what the rig is doing over the character: bones, handles, the chain, pins, limits and the missed target. */

import { parentOf } from "../session/puppet.js";
import { state } from "../session/state.js";
import { toScreen, viewMatrix } from "./camera.js";
import { apply, corners, heading, localMatrix, multiply, spriteBox, step } from "./geometry.js";
import { COLOURS, dot, stroke } from "./ink.js";
import { handles, isVisible, jointOf, knob, pins } from "./picking.js";

/** @import { Point } from "../api/types.js" */
/** @import { Puppet } from "../session/puppet.js" */
/** @import { Frame } from "../session/state.js" */

/** @typedef {{context: CanvasRenderingContext2D, frame: Frame, puppet: Puppet}} Easel */

const LIMIT_RADIUS = 28;
const LIMIT_SEGMENTS = 36;

/** @type {(paths: string[]) => Point[]} */
const joints = (paths) => paths.map(jointOf).filter((joint) => joint !== null);

/** @param {Easel} easel */
function paintBones({ context, frame, puppet }) {
  const paths = [...frame.world.keys()].filter((path) => path !== "" && isVisible(frame, path));
  const bones = paths.filter((path) => state.mode === "rig" || puppet.role(path) !== "plain");
  for (const path of bones.filter((bone) => parentOf(bone) !== "")) {
    const ends = joints([parentOf(path), path]);
    stroke(context, ends, { colour: "rgb(255 255 255 / 60%)", width: 3.5 });
    stroke(context, ends, { colour: COLOURS.faint, width: 1.5 });
  }
  for (const joint of joints(bones)) dot(context, joint, 3, COLOURS.white, COLOURS.ink);
}

/**
 * The arc within which the part's bone may point, as it lies under any mirror or scale.
 * @param {Easel} easel
 * @param {string} path
 */
function paintLimits({ context, frame, puppet }, path) {
  const { limits } = puppet.part(path);
  const parent = path === "" ? localMatrix({}) : frame.world.get(parentOf(path));
  const centre = jointOf(path);
  if (!limits || !parent || !centre) return;
  const values = frame.values.get(path) ?? {};
  const rim = (/** @type {number} */ rotation) => {
    const tip = apply(multiply(parent, localMatrix({ ...values, rotation })), puppet.direction(path));
    return step(centre, heading(centre, toScreen(tip)), LIMIT_RADIUS);
  };
  const sweep = Math.min(360, limits[1] - limits[0]);
  const arc = Array.from({ length: LIMIT_SEGMENTS + 1 }, (_, at) => rim(limits[0] + (sweep * at) / LIMIT_SEGMENTS));
  const colour = state.outcome?.limitedBy.includes(path) ? COLOURS.held : COLOURS.limit;
  stroke(context, [centre, ...arc, centre], { colour: "rgb(255 255 255 / 70%)", width: 3 });
  stroke(context, [centre, ...arc, centre], { colour, width: 1.25, fill: `${colour}38` });
  stroke(context, [centre, rim(values.rotation ?? 0)], { colour, width: 2 });
}

/**
 * @param {Easel} easel
 * @param {string[]} chain
 */
function paintChain({ context }, chain) {
  const members = new Set(chain);
  for (const path of chain.filter((link) => link !== "" && members.has(parentOf(link)))) {
    const ends = joints([parentOf(path), path]);
    stroke(context, ends, { colour: COLOURS.ink, width: 5 });
    stroke(context, ends, { colour: COLOURS.chain, width: 3 });
  }
  for (const joint of joints(chain)) dot(context, joint, 4, COLOURS.chain, COLOURS.ink);
}

/** @param {Easel} easel */
function paintPins({ context }) {
  for (const { path, tip, head } of pins()) {
    const colour = state.outcome?.limitedBy.includes(path) ? COLOURS.held : COLOURS.pin;
    stroke(context, [tip, head], { colour: COLOURS.white, width: 4 });
    stroke(context, [tip, head], { colour: COLOURS.ink, width: 1.5 });
    dot(context, head, 5.5, colour, COLOURS.white);
  }
}

/** @param {Easel} easel */
function paintHandles({ context, puppet }) {
  for (const path of handles()) {
    const joint = jointOf(path);
    const radius = (puppet.role(path) === "plain" ? 3 : 4.5) + (path === state.hovered ? 2 : 0);
    if (joint) dot(context, joint, radius, COLOURS.white, puppet.role(path) === "plain" ? COLOURS.faint : COLOURS.ink);
  }
}

/**
 * @param {Easel} easel
 * @param {string} path
 */
function paintSelection({ context, frame, puppet }, path) {
  const item = frame.draw.find((drawn) => drawn.path === path);
  const sprite = item && puppet.sprites.get(item.sprite);
  if (sprite && state.mode === "rig") {
    const outline = corners(spriteBox(sprite)).map((corner) => apply(multiply(viewMatrix(), item.matrix), corner));
    stroke(context, [...outline, outline[0]], { colour: COLOURS.pin, width: 1 });
  }
  const turner = knob();
  if (turner) {
    const { centre, angle, radius } = turner;
    const arc = Array.from({ length: 13 }, (_, at) => step(centre, angle + (4 * (at - 6)) / radius, radius));
    stroke(context, [centre, turner.at], { colour: COLOURS.faint, width: 1, dash: [2, 4] });
    stroke(context, arc, { colour: COLOURS.white, width: 4 });
    stroke(context, arc, { colour: COLOURS.ink, width: 1.5 });
    dot(context, turner.at, 6, COLOURS.white, COLOURS.ink);
    dot(context, turner.at, 2, COLOURS.chain, COLOURS.chain);
  }
  const joint = jointOf(path);
  if (joint) dot(context, joint, 6, COLOURS.chain, COLOURS.ink);
}

/** @param {Easel} easel */
function paintMiss({ context }) {
  const line = state.outcome?.miss?.map(toScreen);
  if (!line) return;
  stroke(context, line, { colour: COLOURS.white, width: 4 });
  stroke(context, line, { colour: COLOURS.held, width: 2, dash: [5, 5] });
  dot(context, line[1], 5, COLOURS.held, COLOURS.white);
}

/** @param {CanvasRenderingContext2D} context */
export function paintOverlay(context) {
  const { frame, puppet, selected, outcome, bones, mode, playing, rigId } = state;
  if (!frame || !puppet || rigId === null) return;
  const easel = { context, frame, puppet };
  if (bones || mode === "rig") paintBones(easel);
  if (playing) return;
  const chain = outcome && outcome.solver !== "switch" ? [...(outcome.chain ?? []), outcome.part] : [];
  const inHand = selected === null ? [] : [selected, puppet.owner(selected)];
  for (const path of new Set([...chain, ...inHand, ...(outcome?.limitedBy ?? [])])) paintLimits(easel, path);
  paintHandles(easel);
  paintChain(easel, chain);
  paintPins(easel);
  paintMiss(easel);
  if (selected !== null) paintSelection(easel, selected);
}

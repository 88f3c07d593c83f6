/** What the timeline does to a clip. Each function is one undo step. */

import { address, post } from "../api/client.js";
import { change, editClip, inTurn } from "../session/changes.js";
import { solve } from "../session/posing.js";
import { here, keep } from "../session/saving.js";
import { sameTime } from "../session/sheet.js";
import { state, update } from "../session/state.js";
import { askName } from "../ui/dialogs.js";
import { report, toast } from "../ui/toasts.js";

/** @import { Edit, Values } from "../api/types.js" */
/** @import { Puppet } from "../session/puppet.js" */
/** @import { Mark } from "../session/state.js" */

/**
 * The properties worth keying on a part: those that it has tracks for, and those that a drag would change.
 * @param {Puppet} puppet
 * @param {string[]} paths
 */
function keyedProperties(puppet, paths) {
  const { sheet } = state;
  const tracked = new Map(
    [...(sheet?.rows ?? [])].map(([track, row]) => [sheet?.partPath(track), row.properties.keys()]),
  );
  return paths.map((path) => {
    const isPosed = puppet.role(path) !== "plain" || paths.length === 1;
    const posed = puppet.role(path) === "trunk" ? ["x", "y", "rotation"] : isPosed ? ["rotation"] : [];
    return { path, properties: /** @type {(keyof Values)[]} */ ([...(tracked.get(path) ?? []), ...posed]) };
  });
}

/** Keys the selected part as it stands, or with no selection the whole character. */
export async function addKey() {
  const { puppet, selected } = state;
  const place = here();
  if (!puppet || !place || place.rest) return;
  const wanted = keyedProperties(puppet, selected === null ? [...puppet.parts.keys()] : [selected]);
  try {
    const { pose } = await inTurn(() => solve(place, "pose", { world: "none" }));
    const entries = wanted
      .filter(({ properties }) => properties.length)
      .map(({ path, properties }) => [path, Object.fromEntries(properties.map((name) => [name, pose[path][name]]))]);
    if (entries.length) keep(place, Object.fromEntries(entries));
    else toast("Select a part to key.");
  } catch (error) {
    report(error);
  }
}

/**
 * @param {Mark} mark
 * @param {number} to
 * @returns {Edit[]}
 */
function moveEdits(mark, to) {
  const { time, path, property, event: name } = mark;
  if (name === undefined) return [{ op: "move-keys", time, to, path, property }];
  return [
    { op: "remove-event", time, name },
    { op: "add-event", time: to, name, meta: state.sheet?.eventAt(mark)?.meta },
  ];
}

/**
 * @param {Mark} mark
 * @param {number} to
 */
export async function moveMark(mark, to) {
  if (sameTime(mark.time, to)) return;
  const moved = await editClip(mark.event === undefined ? "Move key" : "Move event", moveEdits(mark, to));
  if (moved) update({ mark: { ...mark, time: to }, time: to });
}

export function deleteMark() {
  if (!state.mark) return;
  const { time, path, property, event: name } = state.mark;
  if (name === undefined) editClip("Delete key", [{ op: "delete-keys", time, path, property }]);
  else editClip("Delete event", [{ op: "remove-event", time, name }]);
}

/** @param {string} ease */
export async function easeMark(ease) {
  if (!state.mark) return;
  const { time, path, property } = state.mark;
  await editClip("Ease", [{ op: "ease-keys", time, ease, path, property }]);
}

export async function addEvent() {
  const { time } = state;
  const name = await askName("Name the event", "land");
  if (name && (await editClip("Add event", [{ op: "add-event", time, name }]))) update({ mark: { time, event: name } });
}

export async function bake() {
  const id = state.clipId;
  if (id === null) return;
  /** @type {{revision: number, changed: boolean, driftBefore: number, driftAfter: number, warnings: string[]} | null} */
  const baked = await change({ label: "Bake", collection: "clips", id }, () => post(address("clips", id, "bake"), {}));
  if (!baked) return;
  const [before, after] = [baked.driftBefore, baked.driftAfter].map((drift) => Number(drift.toPrecision(2)));
  if (baked.changed) toast(`Baked. Pinned parts slid by ${before} units, and now by ${after}.`);
  else if (baked.warnings.length === 0) toast("Nothing to bake: no pinned part slides between its keys.");
  const [first, ...others] = baked.warnings;
  if (first) toast(others.length ? `${first} (and ${others.length} more)` : first, "error");
}

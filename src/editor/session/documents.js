/** Which rig and clip are open, and keeping them as the daemon has them. */

import { address, get, Problem, readJson, send } from "../api/client.js";
import { toast } from "../ui/toasts.js";
import { latest } from "./latest.js";
import { Puppet, standInRig } from "./puppet.js";
import { Sheet } from "./sheet.js";
import { state, update } from "./state.js";

/** @import { Clip, Collection, Rig } from "../api/types.js" */

const PAGE_SIZE = 5000;
/** A character is best met standing. */
const STANDING_CLIP = /idle|wave/i;

/** What to open. Where `clipId` is undefined the rig's first clip is meant, and where `rigId` is, the clip's rig. */
let wanted = /** @type {{rigId?: string | null, clipId?: string | null}} */ ({});

/** @type {Map<Collection, {version: string, document: any}>} */
const lastRead = new Map();

/** @param {Collection} collection */
async function list(collection) {
  let page = await get(`v1/${collection}?limit=${PAGE_SIZE}`);
  const items = page.items;
  while (page.next) {
    page = await get(`v1/${collection}?limit=${PAGE_SIZE}&after=${encodeURIComponent(page.items.at(-1).id)}`);
    items.push(...page.items);
  }
  return /** @type {{id: string, revision: number, rig?: string | null}[]} */ (items);
}

/**
 * The same object as last time while the revision is the same, so that nothing is rebuilt.
 * @param {Collection} collection
 * @param {{id: string, revision: number} | undefined} item
 */
async function read(collection, item) {
  if (!item) return null;
  const version = `${item.revision} ${item.id}`;
  if (lastRead.get(collection)?.version !== version) {
    try {
      lastRead.set(collection, { version, document: await readJson(await send(address(collection, item.id))) });
    } catch (error) {
      if (error instanceof Problem && error.status === 404) return null;
      throw error;
    }
  }
  return lastRead.get(collection)?.document;
}

/**
 * @template {{id: string, rig?: string | null}} Item
 * @param {Item[]} rigs
 * @param {Item[]} clips
 */
function choose(rigs, clips) {
  let clip = clips.find((item) => item.id === wanted.clipId);
  const rigId = wanted.rigId === undefined ? clip?.rig : wanted.rigId;
  let rig = rigs.find((item) => item.id === rigId);
  if (!rig && !clip) rig = rigs.find((item) => item.id === "giant") ?? rigs[0];
  if (!clip && (wanted.clipId === undefined || rig?.id !== rigId)) {
    const own = clips.filter((item) => (item.rig ?? undefined) === rig?.id);
    clip = own.find((item) => STANDING_CLIP.test(item.id)) ?? own[0];
  }
  return { rig, clip };
}

/**
 * @param {string | null} rigId
 * @param {Rig | null} rig
 * @param {string | null} clipId
 * @param {Clip | null} clip
 */
function show(rigId, rig, clipId, clip) {
  if (rig === state.rig && clip === state.clip) return;
  const shownRig = rig ?? (clip && standInRig(clip));
  const puppet = shownRig && new Puppet(shownRig, clip);
  const sheet = clip === state.clip ? state.sheet : clip && new Sheet(clip);
  const newSubject = rigId !== state.rigId || (!rig && clipId !== state.clipId);
  const { mark, selected } = state;
  const markIsThere = mark && (mark.event === undefined ? sheet?.stopAt(mark) : sheet?.eventAt(mark));
  update({
    ...{ rigId, rig, clipId, clip, puppet, sheet },
    selected: selected !== null && puppet?.parts.has(selected) ? selected : null,
    mark: markIsThere ? mark : null,
    ...(clipId !== state.clipId && { time: 0, playing: false, mark: null }),
    ...(newSubject && { frame: null, selected: null, hovered: null, outcome: null }),
    ...(!rig && { mode: "animate" }),
  });
}

/** Reads the lists, and whichever open document has changed. */
export const refresh = latest(async (overtaken) => {
  const asked = wanted;
  const [rigs, clips] = await Promise.all([list("rigs"), list("clips")]);
  const chosen = choose(rigs, clips);
  const [rig, clip] = await Promise.all([read("rigs", chosen.rig), read("clips", chosen.clip)]);
  if (overtaken() && asked !== wanted) return;
  const rigId = (rig && chosen.rig?.id) ?? null;
  const clipId = (clip && chosen.clip?.id) ?? null;
  if (asked.rigId && asked.rigId !== rigId) toast(`The rig “${asked.rigId}” is not there any more.`);
  if (asked.clipId && asked.clipId !== clipId) toast(`The clip “${asked.clipId}” is not there any more.`);
  wanted = { rigId, clipId };
  show(rigId, rig, clipId, clip);
  update({ rigs, clips, loaded: true });
  const link = new URLSearchParams({ ...(rigId && { rig: rigId }), ...(clipId && { clip: clipId }) });
  history.replaceState(null, "", `#${link}`);
});

/** @param {typeof wanted} choice */
export function open(choice) {
  wanted = choice;
  return refresh();
}

/** Opens what the address names, as in `#rig=giant&clip=giant-walk`. */
export function openLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  return open({ rigId: link.get("rig") ?? undefined, clipId: link.get("clip") ?? undefined });
}

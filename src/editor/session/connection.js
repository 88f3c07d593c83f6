/** Staying in step with the daemon: its changes, its absences and its token. */

import { author, get, hooks } from "../api/client.js";
import { listen, reconnect } from "../api/events.js";
import { askToken } from "../ui/dialogs.js";
import { refresh } from "./documents.js";
import { latest } from "./latest.js";
import { retrySaving } from "./saving.js";
import { update } from "./state.js";

const catchUp = latest(async () => {
  const access = await get("v1/access");
  update({ online: true, canWrite: access.write, hasToken: access.tokens });
  await refresh();
  retrySaving();
});

export function connect() {
  const lost = () => update({ online: false, playing: false });
  hooks.askToken = askToken;
  hooks.unreachable = () => {
    lost();
    reconnect();
  };
  listen({
    opened: catchUp,
    changed: (change) => change.author !== author && refresh(),
    lost,
  });
}

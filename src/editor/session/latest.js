import { report } from "../ui/toasts.js";
import { busyWith } from "./state.js";

/**
 * Wraps `work` so that one run is in flight at a time. Calls made meanwhile share one further run, which sees the
 * newest state. `overtaken` tells a run that there is such a call. The promise settles when all runs have.
 * @param {(overtaken: () => boolean) => Promise<void>} work
 * @returns {() => Promise<void>}
 */
export function latest(work) {
  let wanted = false;
  /** @type {Promise<void> | null} */
  let running = null;

  async function drain() {
    await null; // Lets the caller finish changing the state.
    while (wanted) {
      wanted = false;
      await work(() => wanted).catch(report);
    }
    running = null;
  }

  return () => {
    wanted = true;
    return (running ??= busyWith(drain));
  };
}

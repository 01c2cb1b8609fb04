// What the panes share. Each watches what it shows, so none needs to know who changed it.

/** @import {Overview, Scope, Step, Thread} from "./types.js" */

/** @template T */
class Watched {
  /** @type {((value: T) => void)[]} */
  #watchers = [];

  /** @param {T} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {T} value */
  set(value) {
    this.value = value;
    for (const watcher of this.#watchers) watcher(value);
  }

  /** @param {(value: T) => void} watcher */
  watch(watcher) {
    this.#watchers.push(watcher);
  }
}

/** Changes when another recording, or a newer snapshot, is shown. Every handle lapses then. */
export const overview = new Watched(/** @type {Overview | null} */ (null));

/** Where the page stands. It is null in an empty recording. */
export const step = new Watched(/** @type {Step | null} */ (null));

/** The step's thread. It changes just before the step does. */
export const thread = new Watched(/** @type {Thread | null} */ (null));

/** Whether the server is at long work, which may be that of another tab or from before a reload. */
export const busy = new Watched(false);

/** @returns {Scope | null} */
export function scope() {
  return step.value && { at: step.value.at, frame: step.value.frame };
}

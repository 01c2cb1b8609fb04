// Moving through the recording. Moves wait their turn, so each starts where the last one ended.
// The address holds the step and the frame: a reload keeps them, and the browser's Back undoes a jump.

import { ask } from "./api.js";
import { positionKey } from "./format.js";
import { dismiss, report, say } from "./notice.js";
import { overview, scope, step, thread } from "./state.js";

/** @import {Found, Move, Overview, Position, Scope} from "./types.js" */

/** Browsers refuse to change the address many times a second. */
const ADDRESS_DELAY_MILLISECONDS = 200;

let queue = Promise.resolve();
let waiting = 0;
let addressTimer = 0;
let addressWritten = -Infinity;

export function isMoving() {
  return waiting > 0;
}

/** Settles once the moves that have been asked for are made. */
export function arrival() {
  return queue;
}

/** @param {() => Promise<void>} action */
function inTurn(action) {
  waiting++;
  queue = queue
    .then(action)
    .catch(report)
    .finally(() => waiting--);
  return queue;
}

function writeAddress() {
  clearTimeout(addressTimer);
  if (!step.value) return;
  const { at, frame } = step.value;
  addressWritten = performance.now();
  history.replaceState(null, "", `#${positionKey(at)}${frame > 0 ? `/${frame}` : ""}`);
}

/** @returns {Scope | null} */
function scopeInAddress() {
  const [id, index, frame] = (location.hash.match(/^#(\d+)\/(\d+)(?:\/(\d{1,9}))?$/) ?? []).slice(1).map(Number);
  const exists = overview.value?.threads.some((known) => known.id === id && index < known.steps);
  return exists ? { at: { thread: id, index }, frame: frame || 0 } : null;
}

/**
 * @param {Position} at
 * @param {number} [frame]
 */
async function show(at, frame = 0) {
  const shown = await ask("step", { at, frame });
  const itsThread = overview.value?.threads.find(({ id }) => id === at.thread) ?? null;
  if (itsThread !== thread.value) thread.set(itsThread);
  step.set(shown);
  clearTimeout(addressTimer);
  if (performance.now() - addressWritten > ADDRESS_DELAY_MILLISECONDS) writeAddress();
  else addressTimer = setTimeout(writeAddress, ADDRESS_DELAY_MILLISECONDS);
}

/** @param {Position} at */
async function jump(at) {
  dismiss();
  writeAddress();
  if (step.value && location.hash === `#${positionKey(at)}`) return;
  history.pushState(null, "", `#${positionKey(at)}`);
  await show(at);
}

/** @param {Position} at */
export function goTo(at) {
  return inTurn(() => jump(at));
}

/**
 * Goes to a step of this thread. Past an end, it stops there.
 * @param {() => number} index is asked when the move's turn comes
 * @param {boolean} [goesOn] It continues the last jump, so Back undoes both.
 */
export function goToIndex(index, goesOn = false) {
  return inTurn(async () => {
    if (!thread.value) return;
    const at = { thread: thread.value.id, index: Math.max(0, Math.min(index(), thread.value.steps - 1)) };
    await (goesOn ? show(at) : jump(at));
  });
}

/**
 * Goes to the step that a search from here finds.
 * @param {(from: Scope) => Promise<Found & {remark?: string}>} search
 * @param {string} otherwise what to say if it finds none
 */
export function goToFound(search, otherwise) {
  return inTurn(async () => {
    const from = scope();
    const found = from && (await search(from));
    if (!found?.at) return say(otherwise);
    await jump(found.at);
    if (found.remark) say(found.remark);
  });
}

/** @param {Move} how */
export function move(how) {
  return inTurn(async () => {
    const from = scope();
    const at = from && (await ask("move", { ...from, how })).at;
    if (at) await show(at);
    else say("There is no further step that way.");
  });
}

/** @param {(selected: number) => number} choose */
export function selectFrame(choose) {
  return inTurn(async () => {
    if (!step.value) return;
    const frame = choose(step.value.frame);
    if (frame >= 0 && frame < step.value.depth) await show(step.value.at, frame);
  });
}

/**
 * Where to stand in a newer snapshot: at the thread's first new step, or else where the page stood.
 * @param {Overview} opened
 */
function positionAfterRefresh(opened) {
  const before = thread.value;
  const now = opened.threads.find(({ id }) => id === before?.id);
  if (!before || !now || now.steps < before.steps || now.dropped !== before.dropped) return null;
  return now.steps > before.steps ? { thread: now.id, index: before.steps } : step.value?.at;
}

/** Shows the server's recording. The first time, that is at the position in the address. */
export function openRecording() {
  return inTurn(async () => {
    const opened = await ask("overview", {});
    if (opened.edition === overview.value?.edition) return;
    const isFirst = !overview.value;
    const refreshed = positionAfterRefresh(opened);
    document.body.classList.toggle("context", opened.isContext);
    // The panes that start anew must not ask about a step of the last snapshot.
    step.value = null;
    overview.set(opened);
    thread.set(null);
    step.set(null);
    const addressed = isFirst ? scopeInAddress() : null;
    const at = addressed?.at ?? refreshed ?? opened.first;
    if (at) await show(at, addressed?.frame);
  });
}

export function followAddress() {
  addEventListener("popstate", () => {
    clearTimeout(addressTimer);
    const addressed = scopeInAddress();
    if (addressed) inTurn(() => show(addressed.at, addressed.frame));
  });
}

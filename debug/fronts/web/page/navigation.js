// Moving through the recording. Moves wait their turn, so each starts where the last one ended.
// The address holds the position: a reload keeps it, and the browser's Back undoes a jump.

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
  if (step.value) history.replaceState(null, "", `#${positionKey(step.value.at)}`);
}

function positionInAddress() {
  const [id, index] = location.hash.slice(1).split("/").map(Number);
  const exists = overview.value?.threads.some((known) => known.id === id && index < known.steps);
  return exists ? { thread: id, index } : null;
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
  addressTimer = setTimeout(writeAddress, ADDRESS_DELAY_MILLISECONDS);
}

/** @param {Position} at */
function jump(at) {
  dismiss();
  writeAddress();
  history.pushState(null, "", `#${positionKey(at)}`);
  return show(at);
}

/** @param {Position} at */
export function goTo(at) {
  return inTurn(() => jump(at));
}

/**
 * Goes to a step of this thread, as one of many small moves. Past an end, it stops there.
 * @param {() => number} index is asked when the move's turn comes
 */
export function slideTo(index) {
  return inTurn(async () => {
    if (!thread.value) return;
    await show({ thread: thread.value.id, index: Math.max(0, Math.min(index(), thread.value.steps - 1)) });
  });
}

/**
 * Goes to the step that a search from here finds.
 * @param {(from: Scope) => Promise<Found>} search
 * @param {string} otherwise what to say if it finds none
 */
export function goToFound(search, otherwise) {
  return inTurn(async () => {
    const from = scope();
    const at = from && (await search(from)).at;
    if (at) await jump(at);
    else say(otherwise);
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
    const isFirst = !overview.value;
    const refreshed = positionAfterRefresh(opened);
    overview.set(opened);
    thread.set(null);
    step.set(null);
    const at = (isFirst ? positionInAddress() : refreshed) ?? opened.first;
    if (at) await show(at);
  });
}

export function followAddress() {
  addEventListener("popstate", () => {
    const at = positionInAddress();
    if (at) inTurn(() => show(at));
  });
}

// Calling the server. This script's own address holds the token, so the calls' addresses do too.

import { busy, overview } from "./state.js";

/** @import {Api} from "./types.js" */

const STATUS_OF_OLD_EDITION = 409;
const NOTICEABLE_MILLISECONDS = 400;

/** @type {Set<object>} */
const slowRequests = new Set();

/**
 * Keeps `busy` true while a request is slow to be answered.
 * @param {Promise<Response>} request
 */
async function watched(request) {
  const timer = setTimeout(() => busy.set(slowRequests.add(request).size > 0), NOTICEABLE_MILLISECONDS);
  try {
    return await request;
  } finally {
    clearTimeout(timer);
    if (slowRequests.delete(request)) busy.set(slowRequests.size > 0);
  }
}

/** An answer that is no longer wanted. It ends the work that awaited it, and is not reported. */
export class Outdated extends Error {}

/**
 * @template {keyof Api} Name
 * @param {Name} name
 * @param {Api[Name][0]} args
 * @returns {Promise<Api[Name][1]>}
 */
export async function ask(name, args) {
  const request = fetch(new URL(`api/${name}`, import.meta.url), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ...args, edition: overview.value?.edition }),
  });
  const response = await watched(request).catch(() => {
    throw new Error("framelet does not answer. Has it been stopped?");
  });
  if (response.status === STATUS_OF_OLD_EDITION) throw new Outdated();
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/**
 * Makes a gate for the answers of one pane: each that goes through it outdates those before, so a
 * slow answer never overwrites a newer one.
 */
export function latestOnly() {
  let latest = 0;
  /**
   * @template T
   * @param {Promise<T> | T} answer
   */
  return async (answer) => {
    const number = ++latest;
    // The server ends a request that a newer one replaces, which is no failure to report.
    const [outcome] = await Promise.allSettled([answer]);
    if (number !== latest) throw new Outdated();
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value;
  };
}

// Calling the server. This script's own address holds the token, so the calls' addresses do too.

import { overview } from "./state.js";

/** @import {Api} from "./types.js" */

const STATUS_OF_OLD_EDITION = 409;

/** An answer that is no longer wanted. It ends the work that awaited it, and is not reported. */
export class Outdated extends Error {}

/**
 * @template {keyof Api} Name
 * @param {Name} name
 * @param {Api[Name][0]} args
 * @returns {Promise<Api[Name][1]>}
 */
export async function ask(name, args) {
  const response = await fetch(new URL(`api/${name}`, import.meta.url), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ...args, edition: overview.value?.edition }),
  }).catch(() => {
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
    const value = await answer;
    if (number !== latest) throw new Outdated();
    return value;
  };
}

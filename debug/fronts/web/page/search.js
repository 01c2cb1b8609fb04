// Finding the next or previous step that has a value, or at which a condition holds.

import { ask } from "./api.js";
import { byId } from "./dom.js";
import { icon } from "./icons.js";
import { goToFound } from "./navigation.js";
import { overview } from "./state.js";

/** @import {Direction, Scope, Value} from "./types.js" */

const form = byId("search");
const input = byId("search-text", HTMLInputElement);

/**
 * The handle of what is looked for. A form is evaluated once, where the search begins, since its
 * names may mean something else at each hit. And the text of a value may not read back.
 * @type {number | null}
 */
let sought = null;

export function focusSearch() {
  input.select();
  input.focus();
}

/** @param {Direction} direction */
export async function searchAgain(direction) {
  if (!input.value.trim()) return focusSearch();
  const text = input.value;
  const search = async (/** @type {Scope} */ from) => {
    const handle = sought ?? (await ask("sought", { ...from, text })).handle;
    if (text === input.value) sought = handle;
    return ask("find", { ...from, handle, direction });
  };
  const which = direction === "forward" ? "later" : "earlier";
  const isCondition = /^\s*if\s/.test(text);
  form.ariaBusy = "true";
  await goToFound(search, isCondition ? `The condition holds at no ${which} step.` : `No ${which} step has that value.`);
  form.ariaBusy = "false";
}

/**
 * @param {Value} value
 * @param {Direction} direction
 */
export function searchFor(value, direction) {
  sought = value.handle;
  input.value = value.text;
  return searchAgain(direction);
}

export function setUpSearch() {
  form.prepend(icon("search"));
  input.addEventListener("input", () => (sought = null));
  overview.watch(() => (sought = null));
  input.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !byId("interrupt").hidden) ask("interrupt", {});
    if (event.key !== "Enter") return;
    event.preventDefault();
    searchAgain(event.shiftKey ? "backward" : "forward");
  });
}

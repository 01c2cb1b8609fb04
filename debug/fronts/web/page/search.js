// Finding the next or previous step that has a value.

import { ask } from "./api.js";
import { byId } from "./dom.js";
import { icon } from "./icons.js";
import { goToFound } from "./navigation.js";
import { overview } from "./state.js";

/** @import {Direction, Value} from "./types.js" */

const form = byId("search");
const input = byId("search-text", HTMLInputElement);

/**
 * The value that the inspector last asked for. Its text, which the box shows, may not read back.
 * @type {Value | null}
 */
let chosen = null;

export function focusSearch() {
  input.select();
  input.focus();
}

/** @param {Direction} direction */
export async function searchAgain(direction) {
  if (!input.value.trim()) return focusSearch();
  const wanted = chosen ? { handle: chosen.handle } : { text: input.value };
  form.ariaBusy = "true";
  await goToFound(
    (from) => ask("find", { ...from, ...wanted, direction }),
    `No ${direction === "forward" ? "later" : "earlier"} step has that value.`,
  );
  form.ariaBusy = "false";
}

/**
 * @param {Value} value
 * @param {Direction} direction
 */
export function searchFor(value, direction) {
  chosen = value;
  input.value = value.text;
  return searchAgain(direction);
}

export function setUpSearch() {
  form.prepend(icon("search"));
  input.addEventListener("input", () => (chosen = null));
  overview.watch(() => (chosen = null));
  input.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && form.ariaBusy === "true") ask("interrupt", {});
    if (event.key !== "Enter") return;
    event.preventDefault();
    searchAgain(event.shiftKey ? "backward" : "forward");
  });
}

// The functions that were called, with their counts.

import { ask, latestOnly } from "./api.js";
import { showCalls } from "./calls.js";
import { button, byId, element, markCurrent } from "./dom.js";
import { grouped } from "./format.js";
import { showPages } from "./paging.js";
import { whileShown } from "./panes.js";
import { overview, step } from "./state.js";
import { nameView } from "./values.js";

/** @import {Counted} from "./types.js" */

const list = byId("functions");
const filter = byId("function-filter", HTMLInputElement);
const latest = latestOnly();

/** @param {Counted} counted */
function functionRow({ name, calls }) {
  const row = button("row code", () => showCalls(name, true), nameView(name), element("span", "badge", grouped(calls)));
  row.dataset.key = name;
  return row;
}

function markFunction() {
  markCurrent(list, step.value?.name ?? undefined);
}

async function refresh() {
  const page = await latest(ask("functions", { filter: filter.value }));
  const empty = filter.value ? "No function has that in its name." : "No functions have been called.";
  showPages(list, page, { view: functionRow, empty, onPage: markFunction });
}

export function setUpFunctions() {
  overview.watch(whileShown("functions-panel", refresh));
  step.watch(markFunction);
  filter.addEventListener("input", refresh);
}

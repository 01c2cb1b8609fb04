// One function's calls, as a table with a column for each argument. A column can be hidden.

import { ask, latestOnly } from "./api.js";
import { button, byId, hint, markCurrent } from "./dom.js";
import { grouped, positionKey } from "./format.js";
import { arrival, goTo } from "./navigation.js";
import { say } from "./notice.js";
import { addPages } from "./paging.js";
import { showPanel } from "./panes.js";
import { overview, step } from "./state.js";
import { showTable, stepRow } from "./tables.js";
import { resultView, valueView } from "./values.js";

/** @import {Call} from "./types.js" */

const container = byId("calls");
const from = byId("calls-from", HTMLInputElement);
const latest = latestOnly();

/** The function that is listed. */
let listed = "";

/**
 * For each function, the numbers of its hidden arguments.
 * @type {Map<string, Set<number>>}
 */
const hiddenArguments = new Map();

function markCall() {
  const shown = step.value;
  markCurrent(container, shown ? positionKey({ ...shown.at, index: shown.path.ancestors.at(-1) ?? -1 }) : undefined);
}

/**
 * @param {string} name
 * @param {number} column
 * @param {Set<number>} hidden
 */
function columnChip(name, column, hidden) {
  const toggle = () => {
    if (!hidden.delete(column)) hidden.add(column);
    refresh();
  };
  return Object.assign(button("chip", toggle, name), {
    ariaPressed: String(!hidden.has(column)),
    title: "Show or hide this column",
  });
}

/**
 * @param {Call} call
 * @param {number} number
 * @param {number[]} columns
 */
function callRow(call, number, columns) {
  const args = columns.map((column) => (column < call.args.length ? valueView(call.args[column]) : ""));
  const result = button("value", () => goTo({ ...call.at, index: call.end ?? call.at.index }), resultView(call));
  return stepRow(call.at, grouped(number), [...args, result]);
}

/**
 * @param {number} [leastWidth] A later page may have calls with more arguments than the first.
 * @returns {Promise<Call | undefined>} the first call that is listed
 */
async function refresh(leastWidth = 0) {
  const skip = Math.max(0, Math.floor(from.valueAsNumber - 1) || 0);
  const { parameters, calls } = await latest(ask("calls", { name: listed, skip }));
  const width = Math.max(leastWidth, ...calls.rows.map(({ args }) => args.length));
  const names = Array.from({ length: width }, (_, column) => parameters?.[column] ?? `arg ${column + 1}`);
  const hidden = hiddenArguments.get(listed) ?? new Set();
  hiddenArguments.set(listed, hidden);
  const columns = [...names.keys()].filter((column) => !hidden.has(column));
  byId("columns").replaceChildren(...names.map((name, column) => columnChip(name, column, hidden)));
  addPages(showTable(container, ["call", ...columns.map((column) => names[column]), "result"]), calls, {
    view: (call, number) => {
      if (call.args.length > width) refresh(call.args.length);
      return callRow(call, skip + number + 1, columns);
    },
    empty: "It was not called that often.",
    onPage: markCall,
  });
  return calls.rows[0];
}

/**
 * @param {string} name
 * @param {boolean} goesToFirst
 */
export async function showCalls(name, goesToFirst) {
  listed = byId("calls-name").textContent = name;
  from.value = "1";
  byId("calls-bar").hidden = false;
  showPanel("calls-panel");
  const first = await refresh();
  if (goesToFirst && first) goTo(first.at);
}

export async function showCallsHere() {
  await arrival();
  if (step.value?.name) showCalls(step.value.name, false);
  else say("This step is in no function.");
}

export function setUpCalls() {
  overview.watch(() => {
    byId("calls-bar").hidden = true;
    container.replaceChildren(hint("Choose a function in the Functions tab to list its calls, or press c for this one."));
  });
  step.watch(markCall);
  from.addEventListener("input", () => refresh());
}

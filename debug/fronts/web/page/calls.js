// One function's calls, as a table with a column for each parameter. A column can be hidden.

import { ask, latestOnly } from "./api.js";
import { button, byId, element, hint, markCurrent, onFilter } from "./dom.js";
import { counted, grouped, positionKey } from "./format.js";
import { inspectable } from "./inspector.js";
import { arrival, goTo } from "./navigation.js";
import { say } from "./notice.js";
import { addPages } from "./paging.js";
import { showPanel } from "./panes.js";
import { overview, scope, step } from "./state.js";
import { Table } from "./tables.js";
import { coloured, resultView } from "./values.js";

/** @import {CallRow, Scope} from "./types.js" */

const container = byId("calls");
const from = byId("calls-from", HTMLInputElement);
const filter = byId("calls-filter", HTMLInputElement);
const latest = latestOnly();

/** The function that is listed. */
let listed = "";

/**
 * For each function, the labels of its hidden parameters.
 * @type {Map<string, Set<string>>}
 */
const hiddenParameters = new Map();

function markCall() {
  const shown = step.value;
  return markCurrent(container, shown ? positionKey({ ...shown.at, index: shown.path.ancestors.at(-1) ?? -1 }) : undefined);
}

/**
 * Shows an empty table, and gives it with the function that makes its rows. Another arity brings
 * more columns.
 * @param {string[]} last
 */
function newTable(last) {
  const table = new Table(container, "call", last);
  const hidden = hiddenParameters.get(listed) ?? new Set();
  hiddenParameters.set(listed, hidden);
  /** @type {string[]} */
  const labels = [];

  const chip = (/** @type {string} */ label) => {
    const toggle = () => {
      if (!hidden.delete(label)) hidden.add(label);
      showColumns();
    };
    return Object.assign(button("chip", toggle, label), {
      ariaPressed: String(!hidden.has(label)),
      title: "Show or hide this column",
    });
  };
  const showColumns = () => {
    byId("columns").replaceChildren(...labels.map(chip));
    table.showColumns(labels.filter((label) => !hidden.has(label)));
  };
  const view = (/** @type {CallRow} */ call) => {
    const added = call.cells.map(({ label }) => label).filter((label) => !labels.includes(label));
    if (added.length > 0) {
      labels.push(...added);
      showColumns();
    }
    const result = button("value", () => goTo({ ...call.at, index: call.end ?? call.at.index }), resultView(call));
    const now = call.now ? [element("span", "", ...coloured(call.now))] : [];
    return table.row(call.at, grouped(call.number), call.cells.map((cell) => [cell.label, inspectable(cell)]), [result, ...now]);
  };
  showColumns();
  return { table, view };
}

/**
 * @param {Scope | null} near Where the list is to start, instead of at the number in its box.
 * @returns {Promise<CallRow | undefined>} the first call that is listed
 */
async function refresh(near = null) {
  const skip = near ? null : Math.max(0, Math.floor(from.valueAsNumber - 1) || 0);
  const page = await latest(ask("calls", { ...scope(), name: listed, skip, filter: filter.value }));
  const { table, view } = newTable(["result"]);
  const empty = filter.value ? "No such call is recorded." : "It was not called that often.";
  addPages(table.body, page, { view, empty, onPage: markCall });
  if (near) markCall()?.scrollIntoView({ block: "center" });
  return page.rows[0];
}

async function rerunAll() {
  const { total, differing, calls } = await latest(ask("reruns", { ...scope(), name: listed }));
  const { table, view } = newTable(["result then", "now"]);
  table.body.append(...calls.map(view));
  const cut = differing > calls.length ? `; the first ${calls.length} are listed` : "";
  const back = button("link", () => refresh(), "List all calls");
  container.prepend(element("p", "hint", `${grouped(differing)} of ${counted(total, "call")} differ${cut}. `, back));
}

/**
 * @param {string} name
 * @param {boolean} goesToFirst Otherwise the list starts near the current call.
 */
export async function showCalls(name, goesToFirst) {
  listed = byId("calls-name").textContent = byId("calls-name").title = name;
  from.value = "1";
  filter.value = "";
  byId("calls-bar").hidden = false;
  showPanel("calls-panel");
  const first = await refresh(goesToFirst ? null : scope());
  if (first) from.valueAsNumber = first.number;
  if (goesToFirst && first) goTo(first.at);
}

export async function showCallsHere() {
  await arrival();
  if (step.value?.name) showCalls(step.value.name, false);
  else say("This step is in no function.");
}

export function setUpCalls() {
  container.append(hint("Choose a function in the Functions tab to list its calls, or press c for this one."));
  overview.watch(() => listed && refresh());
  step.watch(markCall);
  from.addEventListener("input", () => refresh());
  onFilter(filter, () => {
    from.value = "1";
    refresh();
  });
  byId("rerun-all").addEventListener("click", rerunAll);
}

// The changes to one atom, ref, volatile or var.

import { ask, latestOnly } from "./api.js";
import { byId, element, hint, markCurrent, onFilter } from "./dom.js";
import { grouped, positionKey } from "./format.js";
import { inspectable } from "./inspector.js";
import { addPages } from "./paging.js";
import { showPanel } from "./panes.js";
import { overview, scope, step } from "./state.js";
import { Table } from "./tables.js";
import { whereView } from "./values.js";

/** @import {Change, Part} from "./types.js" */

const container = byId("changes");
const filter = byId("changes-filter", HTMLInputElement);
const latest = latestOnly();

let handle = 0;

function markStep() {
  markCurrent(container, step.value ? positionKey(step.value.at) : undefined);
}

async function refresh() {
  const page = await latest(ask("changes", { ...scope(), handle, filter: filter.value }));
  const table = new Table(container, "change", ["before", "after", "made in"]);
  const note = (/** @type {string} */ text) => element("span", "namespace", text);
  const view = (/** @type {Change} */ { number, where, before, after }) =>
    table.row(where?.at ?? null, grouped(number), [], [
      before ? inspectable({ label: "before", value: before }) : note("undefined"),
      inspectable({ label: "after", value: after }),
      where ? whereView(where) : note("no recorded step"),
    ]);
  addPages(table.body, page, { view, empty: "No such change is recorded.", onPage: markStep });
}

/** @param {Part} reference */
export function showChanges({ label, value }) {
  handle = value.handle;
  filter.value = "";
  byId("changes-name").textContent = label;
  byId("changes-bar").hidden = false;
  showPanel("changes-panel");
  return refresh();
}

export function setUpChanges() {
  overview.watch(() => {
    byId("changes-bar").hidden = true;
    container.replaceChildren(hint("With an atom, ref, volatile or var in the Value pane, press Changes."));
  });
  step.watch(markStep);
  onFilter(filter, refresh);
}

// Every exception that reached recorded code, caught or not.

import { ask } from "./api.js";
import { button, byId, element, markCurrent, onFilter } from "./dom.js";
import { positionKey, stepNumber } from "./format.js";
import { goTo } from "./navigation.js";
import { addPages } from "./paging.js";
import { whileShown } from "./panes.js";
import { overview, scope, step } from "./state.js";
import { Table } from "./tables.js";
import { valueView, whereView } from "./values.js";

/** @import {Throw} from "./types.js" */

const container = byId("throws");
const filter = byId("throws-filter", HTMLInputElement);

let isStale = true;

function markStep() {
  markCurrent(container, step.value ? positionKey(step.value.at) : undefined);
}

async function refresh() {
  if (!isStale || !overview.value) return;
  const wanted = filter.value;
  const page = await ask("throws", { ...scope(), filter: wanted });
  isStale = wanted !== filter.value;
  const table = new Table(container, "step", ["exception", "thrown in", "caught in"]);
  const view = (/** @type {Throw} */ thrown) => {
    const { at, value, caught } = thrown;
    const catcher = caught ? button("value", () => goTo(caught.at), whereView(caught)) : element("span", "namespace", "no recorded code");
    return table.row(at, stepNumber(at), [], [element("span", "value thrown", valueView(value)), whereView(thrown), catcher]);
  };
  addPages(table.body, page, { view, empty: `No ${wanted ? "such " : ""}exception reached recorded code.`, onPage: markStep });
}

export function setUpThrows() {
  const request = whileShown("throws-panel", refresh);
  const renew = () => {
    isStale = true;
    request();
  };
  overview.watch(renew);
  onFilter(filter, renew);
  step.watch(markStep);
}

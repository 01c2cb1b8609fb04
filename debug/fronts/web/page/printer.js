// The printer: every value of the chosen expressions, in order, as if a print had been there.

import { ask, latestOnly } from "./api.js";
import { button, byId, element, hint, markCurrent } from "./dom.js";
import { positionKey, stepNumber } from "./format.js";
import { icon } from "./icons.js";
import { arrival } from "./navigation.js";
import { say } from "./notice.js";
import { addPages } from "./paging.js";
import { showPanel } from "./panes.js";
import { overview, scope, step } from "./state.js";
import { showTable, stepRow } from "./tables.js";
import { coloured, valueView } from "./values.js";

/** @import {Expression, Print} from "./types.js" */

const container = byId("prints");
const filter = byId("print-filter", HTMLInputElement);
const latest = latestOnly();

/** @type {Expression[]} */
let printed = [];

/** @param {Expression[]} expressions */
function setPrinted(expressions) {
  printed = expressions;
  byId("printer-bar").hidden = printed.length === 0;
  byId("printed").replaceChildren(...printed.map(expressionChip));
  refresh();
}

/** @param {Expression} expression */
function expressionChip(expression) {
  const remove = () => setPrinted(printed.filter((other) => other !== expression));
  const chip = button("chip", remove, element("span", "name", expression.text), icon("close"));
  chip.title = `Stop printing ${expression.place}`;
  return chip;
}

/** The columns between the step and the value: only those that tell rows apart. */
function middleColumns() {
  const [expressions, threads] = [printed, overview.value?.threads ?? []];
  /** @type {[string, (print: Print) => Node | string][]} */
  const columns = [];
  if (threads.length > 1) columns.push(["thread", ({ at }) => threads.find(({ id }) => id === at.thread)?.name ?? ""]);
  if (expressions.length > 1) {
    columns.push(["expression", ({ expression }) => element("span", "", ...coloured(expressions[expression].text))]);
  }
  return columns;
}

function markStep() {
  markCurrent(container, step.value ? positionKey(step.value.at) : undefined);
}

async function refresh() {
  const handles = printed.map(({ handle }) => handle);
  const page = await latest(handles.length > 0 ? ask("prints", { handles, filter: filter.value }) : null);
  if (!page) {
    return container.replaceChildren(hint("Shift-click an expression, or press p, to list every value that it had."));
  }
  const columns = middleColumns();
  addPages(showTable(container, ["step", ...columns.map(([heading]) => heading), "value"]), page, {
    view: (print) =>
      stepRow(print.at, stepNumber(print.at), [...columns.map(([, cell]) => cell(print)), valueView(print.value)]),
    empty: filter.value ? "No value has that in its text." : "It never gave a value.",
    onPage: markStep,
  });
}

/**
 * The first recorded expression that starts at one of these offsets of the source that is shown.
 * @param {number[]} offsets
 */
export async function expressionAt(offsets) {
  const here = scope();
  const expression = here && (await ask("expression", { ...here, offsets })).expression;
  if (!expression) say("Nothing was recorded there.");
  return expression;
}

/** @param {number[]} offsets */
export async function printExpression(offsets) {
  const expression = await expressionAt(offsets);
  if (!expression) return;
  const others = printed.filter(({ place, text }) => place !== expression.place || text !== expression.text);
  setPrinted([...others, expression]);
  showPanel("printer-panel");
}

export async function printCurrent() {
  await arrival();
  const marks = step.value?.marks;
  if (marks) printExpression([marks.current.start]);
}

export function setUpPrinter() {
  overview.watch(() => setPrinted([]));
  step.watch(markStep);
  filter.addEventListener("input", refresh);
}

// The printer: every value of the chosen expressions and names, in order, as if a print had been there.
// They are kept as spans of text, which mean the same after a reload and in a later snapshot.

import { ask, latestOnly } from "./api.js";
import { button, byId, element, hint, markCurrent, onFilter } from "./dom.js";
import { positionKey, stepNumber } from "./format.js";
import { icon } from "./icons.js";
import { inspectable } from "./inspector.js";
import { keep, recall } from "./memory.js";
import { arrival } from "./navigation.js";
import { say } from "./notice.js";
import { addPages } from "./paging.js";
import { showPanel } from "./panes.js";
import { overview, scope, step } from "./state.js";
import { Table } from "./tables.js";
import { coloured } from "./values.js";

/** @import {Expression, Print, SourceSpan} from "./types.js" */

const container = byId("prints");
const filter = byId("print-filter", HTMLInputElement);
const latest = latestOnly();

let printed = recall("printed", /** @type {Expression[]} */ ([]));

/** @param {Expression[]} expressions */
function setPrinted(expressions) {
  printed = expressions;
  keep("printed", printed);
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

function markStep() {
  markCurrent(container, step.value ? positionKey(step.value.at) : undefined);
}

async function refresh() {
  const [expressions, threads] = [printed, overview.value?.threads ?? []];
  const spans = expressions.map(({ span }) => span);
  const page = await latest(spans.length > 0 ? ask("prints", { ...scope(), spans, filter: filter.value }) : null);
  if (!page) {
    return container.replaceChildren(hint("Shift-click an expression or a name, or press p, to list every value that it had."));
  }
  const table = new Table(container, "step", ["value"]);
  table.showColumns([...(threads.length > 1 ? ["thread"] : []), ...(expressions.length > 1 ? ["expression"] : [])]);
  const view = (/** @type {Print} */ { at, expression, value }) => {
    const label = expressions[expression].text;
    const thread = threads.find(({ id }) => id === at.thread)?.name ?? "";
    const text = element("span", "", ...coloured(label));
    return table.row(at, stepNumber(at), [["thread", thread], ["expression", text]], [inspectable({ label, value })]);
  };
  addPages(table.body, page, { view, empty: filter.value ? "It gave no such value." : "It never gave a value.", onPage: markStep });
}

/** @param {SourceSpan} span */
export async function printExpression(span) {
  const { expression } = await ask("printable", { span });
  if (!expression) return say("Nothing was recorded there.");
  const others = printed.filter((other) => JSON.stringify(other.span) !== JSON.stringify(expression.span));
  setPrinted([...others, expression]);
  showPanel("printer-panel");
}

export async function printCurrent() {
  await arrival();
  const marks = step.value?.marks;
  if (marks) printExpression(marks.current);
}

export function setUpPrinter() {
  filter.value = recall("print-filter", "");
  overview.watch(() => setPrinted(printed));
  step.watch(markStep);
  onFilter(filter, () => {
    keep("print-filter", filter.value);
    refresh();
  });
}

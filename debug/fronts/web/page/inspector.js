// The inspector: a walk into a value, with breadcrumbs. It starts anew from each step's value.

import { ask, latestOnly } from "./api.js";
import { button, byId, element, onSubmit } from "./dom.js";
import { grouped } from "./format.js";
import { icon, tool } from "./icons.js";
import { say } from "./notice.js";
import { addPages } from "./paging.js";
import { searchFor } from "./search.js";
import { step } from "./state.js";
import { coloured, finalBadge, valueView } from "./values.js";

/** @import {Direction, Inspection, Part, Step, Value} from "./types.js" */

const container = byId("inspected");
const defineForm = byId("define");
const defineName = byId("define-name", HTMLInputElement);
const latest = latestOnly();

/**
 * The values that were walked into, outermost first.
 * @type {Part[]}
 */
let trail = [];

/**
 * @param {Part} part
 * @param {() => void} action
 */
export function partRow({ label, value }, action) {
  const name = element("span", "label", ...coloured(label));
  name.title = label;
  return button("row code", action, name, valueView(value));
}

function showBreadcrumbs() {
  const crumbs = trail.map(({ label }, index) => button("", () => walkTo(trail.slice(0, index + 1)), label));
  byId("breadcrumbs").replaceChildren(...crumbs.flatMap((crumb) => [icon("right"), crumb]).slice(1));
}

/** @param {Inspection} inspection */
function showInspection({ type, size, text, final, parts }) {
  const kind = element("div", "kind", type, size !== null && ` of ${grouped(size)}`, final && finalBadge());
  container.replaceChildren(kind);
  container.scrollTop = 0;
  if (parts.rows.length === 0) {
    const whole = type === "String" ? [element("span", "t-string", text)] : coloured(text);
    container.append(element("pre", "whole code", ...whole));
  }
  addPages(container, parts, { view: (part) => partRow(part, () => walkTo([...trail, part])) });
}

/** @param {Part[]} wanted */
async function walkTo(wanted) {
  const last = wanted.at(-1);
  const inspection = await latest(last && ask("inspect", { handle: last.value.handle }));
  trail = wanted;
  defineForm.hidden = true;
  byId("inspector-actions").hidden = !inspection;
  showBreadcrumbs();
  if (inspection) showInspection(inspection);
  else container.replaceChildren();
}

/**
 * @param {string} label
 * @param {Value} value
 */
export function inspect(label, value) {
  return walkTo([{ label, value }]);
}

/** @param {Step} shown */
function hasValue({ kind, isTopLevel }) {
  return kind !== "call" || !isTopLevel;
}

/** @param {Step} shown */
function valueLabel({ kind, expression }) {
  if (kind === "call") return "arguments";
  return kind === "throw" ? "thrown" : (expression ?? "value");
}

/** @param {Direction} direction */
function find(direction) {
  const last = trail.at(-1);
  if (last) searchFor(last.value, direction);
}

function askForName() {
  defineForm.hidden = !defineForm.hidden;
  defineName.value ||= "v";
  defineName.select();
  defineName.focus();
}

async function define() {
  const last = trail.at(-1);
  if (!last) return;
  const { name } = await ask("define", { handle: last.value.handle, name: defineName.value.trim() });
  defineForm.hidden = true;
  say(`Defined #'${name}`);
}

export function setUpInspector() {
  byId("inspector-actions").append(
    tool("define", "Define a var to this value", askForName, "def"),
    tool("left", "Find this value earlier", () => find("backward"), "Earlier"),
    tool("right", "Find this value later", () => find("forward"), "Later"),
  );
  onSubmit("define", define);
  step.watch((shown) => (shown && hasValue(shown) ? inspect(valueLabel(shown), shown.value) : walkTo([])));
}

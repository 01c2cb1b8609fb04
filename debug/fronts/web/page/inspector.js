// The inspector: a walk into a value, with breadcrumbs. It starts anew from each step's value.

import { ask, latestOnly } from "./api.js";
import { showChanges } from "./changes.js";
import { button, byId, element, onSubmit } from "./dom.js";
import { counted, grouped, shortPlace } from "./format.js";
import { icon, tool } from "./icons.js";
import { arrival } from "./navigation.js";
import { say } from "./notice.js";
import { showOrigin } from "./origin.js";
import { addPages } from "./paging.js";
import { searchFor } from "./search.js";
import { scope, step } from "./state.js";
import { coloured, finalBadge, nameView, valueView } from "./values.js";

/** @import {Direction, Frame, Inspection, Part, Step, Value} from "./types.js" */

const container = byId("inspected");
const defineForm = byId("define");
const defineName = byId("define-name", HTMLInputElement);
const latest = latestOnly();

/**
 * The values that were walked into, outermost first.
 * @type {Part[]}
 */
let trail = [];

/** Settles once the value that was last asked for is shown. */
let walking = Promise.resolve();

/**
 * @param {Part} part
 * @param {() => void} action
 */
export function partRow({ label, value }, action) {
  const name = element("span", "label", ...coloured(label));
  name.title = label;
  return button("row code", action, name, valueView(value));
}

/**
 * A value in a row that leads to a step. Once the page is there, a click inspects it too.
 * @param {Part} part
 */
export function inspectable({ label, value }) {
  const view = valueView(value);
  view.addEventListener("click", () => setTimeout(() => arrival().then(() => inspect(label, value))));
  return view;
}

function showBreadcrumbs() {
  const crumbs = trail.map(({ label }, index) => button("", () => walkTo(trail.slice(0, index + 1)), label));
  byId("breadcrumbs").replaceChildren(...crumbs.flatMap((crumb) => [icon("right"), crumb]).slice(1));
}

/** @param {Omit<Frame, "number">} frame */
function traceRow({ name, place }) {
  const row = element("div", "row code trace", nameView(name), element("span", "aside", place && shortPlace(place)));
  row.title = place ?? "";
  return row;
}

/** @param {Inspection} inspection */
function showInspection({ type, size, realized, text, final, hasChanges, stack, parts }) {
  const amount = realized === null ? size !== null && ` of ${grouped(size)}` : `, with ${counted(realized, "item")} realised so far`;
  const inspected = trail[trail.length - 1];
  const changes = hasChanges && tool("changes", "List its changes", () => showChanges(inspected), "Changes");
  if (changes) changes.classList.add("of-recording");
  const rows = element("div", "");
  container.replaceChildren(element("div", "kind", type, amount, final && finalBadge(), changes), rows);
  container.scrollTop = 0;
  if (parts.rows.length === 0 && realized === null) {
    const whole = type === "String" ? [element("span", "t-string", text)] : coloured(text);
    rows.append(element("pre", "whole code", ...whole));
  }
  const closing = realized === null ? undefined : "The program never asked for the rest, if there is any.";
  addPages(rows, parts, { view: (part) => partRow(part, () => walkTo([...trail, part])), closing });
  if (stack?.length) container.append(element("div", "kind", "Thrown in"), ...stack.map(traceRow));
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
  return (walking = walkTo([{ label, value }]));
}

/** @param {Step} shown */
function hasValue({ kind, isTopLevel }) {
  return kind !== "stop" && (kind !== "call" || !isTopLevel);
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

export async function followInspected() {
  await arrival();
  await walking;
  const last = trail.at(-1);
  if (last) showOrigin(last);
}

/** @param {string | null} taken What the name means already, once the user has been told. */
function offerToReplace(taken) {
  byId("define-warning").textContent = taken && `That name is ${taken}.`;
  byId("define-button").textContent = taken ? "Replace" : "Define";
}

function askForName() {
  offerToReplace(null);
  defineForm.hidden = !defineForm.hidden;
  defineName.value ||= "v";
  defineName.select();
  defineName.focus();
}

async function define() {
  const last = trail.at(-1);
  if (!last) return;
  const replaces = byId("define-warning").hasChildNodes();
  const { name, taken } = await ask("define", { ...scope(), handle: last.value.handle, name: defineName.value, replaces });
  offerToReplace(taken);
  if (taken) return;
  defineForm.hidden = true;
  say(`Defined #'${name}`);
}

export function setUpInspector() {
  const ofRecording = [
    tool("origin", "Show where this value came from", followInspected, "Origin"),
    tool("left", "Find this value earlier", () => find("backward"), "Earlier"),
    tool("right", "Find this value later", () => find("forward"), "Later"),
  ];
  for (const made of ofRecording) made.classList.add("of-recording");
  byId("inspector-actions").append(tool("define", "Define a var to this value", askForName, "def"), ...ofRecording);
  defineName.addEventListener("input", () => offerToReplace(null));
  onSubmit("define", define);
  step.watch((shown) => (shown && hasValue(shown) ? inspect(valueLabel(shown), shown.value) : walkTo([])));
}

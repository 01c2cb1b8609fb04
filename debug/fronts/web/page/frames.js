// The stack, and the locals of its selected frame.

import { button, byId, element, hint, markCurrent } from "./dom.js";
import { grouped, positionKey, shortPlace } from "./format.js";
import { inspect, partRow } from "./inspector.js";
import { selectFrame } from "./navigation.js";
import { showPages } from "./paging.js";
import { step } from "./state.js";
import { nameView } from "./values.js";

/** @import {Frame, Step} from "./types.js" */

const locals = byId("locals");
const stack = byId("stack");

/** @param {Frame} frame */
function frameRow({ number, name, place }) {
  const where = element("span", "aside", place && shortPlace(place));
  where.title = place ?? "";
  const row = button("row code", () => selectFrame(() => number), nameView(name), where);
  row.dataset.key = String(number);
  return row;
}

/** @param {Step | null} shown */
function showLocals(shown) {
  const rows = shown?.locals.map((local) => partRow(local, () => inspect(local.label, local.value))) ?? [];
  locals.replaceChildren(...(rows.length > 0 || !shown ? rows : [hint("No locals are in scope.")]));
  if (shown?.areChangesLost) locals.prepend(hint("Changes this old were dropped: references may show a later state."));
}

/** @param {Step | null} shown */
function showStack(shown) {
  byId("stack-depth").textContent = shown && grouped(shown.depth);
  const isSameStep = shown && stack.dataset.step === positionKey(shown.at);
  stack.dataset.step = shown ? positionKey(shown.at) : "";
  if (!shown) return stack.replaceChildren();
  // If only the selection has changed, the pages that were read must stay.
  if (!isSameStep) showPages(stack, shown.stack, { view: frameRow });
  markCurrent(stack, String(shown.frame))?.scrollIntoView({ block: "nearest" });
}

export function setUpFrames() {
  step.watch(showLocals);
  step.watch(showStack);
}

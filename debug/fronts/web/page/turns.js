// The turns of the nearest loop around the step, with the locals that change from one to the next.

import { ask } from "./api.js";
import { byId, hint, markCurrent } from "./dom.js";
import { grouped, positionKey, stepNumber } from "./format.js";
import { addPages } from "./paging.js";
import { whileShown } from "./panes.js";
import { overview, scope, step } from "./state.js";
import { showTable, stepRow } from "./tables.js";
import { valueView } from "./values.js";

/** @import {Position, Turn} from "./types.js" */

const container = byId("turns");

/**
 * @param {Turn} turn
 * @param {string} name
 */
function local(turn, name) {
  return turn.locals.find(({ label }) => label === name)?.value;
}

/** @param {Turn[]} turns */
function changingNames(turns) {
  const names = turns[0].locals.map(({ label }) => label);
  const changing = names.filter((name) => turns.some((turn) => local(turn, name)?.text !== local(turns[0], name)?.text));
  return changing.length > 0 ? changing : names;
}

/** @param {Position | null} turn */
function markTurn(turn) {
  const row = markCurrent(container, turn ? positionKey(turn) : undefined);
  row?.scrollIntoView({ block: "nearest" });
  return row;
}

async function refresh() {
  const here = scope();
  const answer = here && (await ask("turns", here));
  if (!answer?.turns.rows.length) {
    return container.replaceChildren(hint("Inside a loop, this lists its turns. This step is in none."));
  }
  const { isFromStart, current, turns } = answer;
  if (markTurn(current)) return;
  const names = changingNames(turns.rows);
  // Far into a loop the list starts at the current turn, whose number would take long to count.
  addPages(showTable(container, [isFromStart ? "turn" : "step", ...names]), turns, {
    view: (turn, number) => {
      const cells = names.map((name) => local(turn, name)).map((value) => (value ? valueView(value) : ""));
      return stepRow(turn.at, isFromStart ? grouped(number + 1) : stepNumber(turn.at), cells);
    },
  });
  markTurn(current);
}

export function setUpTurns() {
  overview.watch(() => container.replaceChildren());
  step.watch(whileShown("turns-panel", refresh));
}

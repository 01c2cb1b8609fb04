// The turns of the loop around the step, with the locals that change from one to the next.

import { ask, latestOnly } from "./api.js";
import { byId, hint, markCurrent } from "./dom.js";
import { grouped, positionKey } from "./format.js";
import { addPages } from "./paging.js";
import { whileShown } from "./panes.js";
import { step } from "./state.js";
import { showTable, stepRow } from "./tables.js";
import { valueView } from "./values.js";

/** @import {Position, Turn} from "./types.js" */

const container = byId("turns");
const latest = latestOnly();

/**
 * Where the turns that are listed begin.
 * @type {Position[]}
 */
let starts = [];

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

function markTurn() {
  const later = starts.findIndex(({ index }) => index > (step.value?.at.index ?? 0));
  const isBeyondList = later < 0 && container.querySelector(".more");
  const start = isBeyondList ? undefined : starts[(later < 0 ? starts.length : later) - 1];
  markCurrent(container, start && positionKey(start));
}

async function refresh() {
  const page = await latest(step.value && ask("turns", { at: step.value.at }));
  if (!page?.rows.length) {
    starts = [];
    return container.replaceChildren(hint("Inside a loop, this lists its turns. This step is in none."));
  }
  const isListed = starts.length > 0 && positionKey(starts[0]) === positionKey(page.rows[0].at);
  if (isListed) return markTurn();
  starts = [];
  const names = changingNames(page.rows);
  addPages(showTable(container, ["turn", ...names]), page, {
    view: (turn, number) => {
      starts.push(turn.at);
      const cells = names.map((name) => local(turn, name)).map((value) => (value ? valueView(value) : ""));
      return stepRow(turn.at, grouped(number + 1), cells);
    },
    onPage: markTurn,
  });
}

export function setUpTurns() {
  step.watch(whileShown("turns-panel", refresh));
}

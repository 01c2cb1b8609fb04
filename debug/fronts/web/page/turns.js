// The turns of a loop around the step, with the locals that change from one to the next.

import { ask } from "./api.js";
import { button, byId, element, hint, markCurrent } from "./dom.js";
import { grouped, stepNumber } from "./format.js";
import { inspectable } from "./inspector.js";
import { addPages } from "./paging.js";
import { whileShown } from "./panes.js";
import { overview, scope, step } from "./state.js";
import { Table } from "./tables.js";

/** @import {Loop, Turn, Turns} from "./types.js" */

const container = byId("turns");
const from = byId("turns-from", HTMLInputElement);

/**
 * The loop that was chosen, which is listed for as long as the step is in it.
 * @type {number | null}
 */
let chosen = null;

/**
 * The run of a loop that the table has.
 * @type {number | null}
 */
let listedRun = null;

/**
 * Where the table is to start next, if not near the current turn.
 * @type {number | null}
 */
let wantedSkip = null;

const request = whileShown("turns-panel", refresh);

/**
 * @param {Loop} loop
 * @param {boolean} isListed
 */
function loopChip({ key, text, place }, isListed) {
  const choose = () => {
    chosen = key;
    request();
  };
  return Object.assign(button("chip choice", choose, element("span", "name", text)), {
    ariaPressed: String(isListed),
    title: place,
  });
}

/** @param {number} number */
function markTurn(number) {
  const row = container.querySelector(`[data-turn="${number}"]`);
  return markCurrent(container, row instanceof HTMLElement ? row.dataset.key : undefined);
}

/** @param {Turns} listing */
function showTurns({ isWhole, current, turns }) {
  // A turn's number is not known if those before it were dropped.
  const table = new Table(container, isWhole ? "turn" : "step");
  if (!isWhole) container.prepend(hint("This loop began before the first step that is kept."));
  /** @type {Set<string>} */
  const changing = new Set();
  /** @type {string[]} */
  let names = [];
  const view = (/** @type {Turn} */ turn) => {
    names = turn.locals.map(({ label }) => label);
    for (const name of turn.changed) changing.add(name);
    const label = isWhole ? grouped(turn.number) : stepNumber(turn.at);
    const row = table.row(turn.at, label, turn.locals.map((local) => [local.label, inspectable(local)]));
    row.dataset.turn = String(turn.number);
    return row;
  };
  const onPage = () => table.showColumns(names.filter((name) => changing.size === 0 || changing.has(name)));
  addPages(table.body, turns, { view, onPage, empty: "The loop has no such turn." });
  if (wantedSkip === null) from.valueAsNumber = turns.rows[0]?.number ?? current;
}

async function refresh() {
  const here = scope();
  const listing = here && (await ask("turns", { ...here, loop: chosen, skip: wantedSkip })).listing;
  byId("turns-bar").hidden = !listing;
  if (!listing) {
    listedRun = null;
    return container.replaceChildren(hint("Inside a loop, this lists its turns. This step is in none."));
  }
  byId("loops").replaceChildren(...listing.loops.map((loop) => loopChip(loop, loop.key === listing.loop)));
  if (wantedSkip !== null || listedRun !== listing.run || !markTurn(listing.current)) showTurns(listing);
  const row = markTurn(listing.current);
  if (wantedSkip === null) row?.scrollIntoView({ block: "nearest" });
  [listedRun, wantedSkip] = [listing.run, null];
}

export function setUpTurns() {
  overview.watch(() => (listedRun = null));
  step.watch(request);
  from.addEventListener("input", () => {
    wantedSkip = Math.max(0, Math.floor(from.valueAsNumber - 1) || 0);
    request();
  });
}

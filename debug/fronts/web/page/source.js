// The source of the selected frame: the current expression lit, with its value beside it, and what
// this call never ran dimmed. A click on an expression goes to it.

import { ask, latestOnly } from "./api.js";
import { byId, element, hint } from "./dom.js";
import { Listing } from "./listing.js";
import { goToFound } from "./navigation.js";
import { expressionAt, printExpression } from "./printer.js";
import { overview, step } from "./state.js";
import { formStarts } from "./syntax.js";
import { coloured, finalBadge, nameView } from "./values.js";

/** @import {Step} from "./types.js" */

const OUTCOME_MARGIN = 30;
const LEAST_OUTCOME_WIDTH = 140;

const viewport = byId("source");
const latest = latestOnly();

/** @type {Listing | null} */
let listing = null;

/** @param {Step} shown */
function outcomeView({ kind, isLast, isTopLevel, value }) {
  if (kind === "call" && isTopLevel) return element("span", "outcome", element("span", "word", "begins"));
  const word = { call: "called with", throw: "throws", value: isLast ? "returns" : "⇒" }[kind];
  return element("span", "outcome", element("span", "word", word), ...coloured(value.text), value.final && finalBadge());
}

/** @param {HTMLElement} outcome */
function fitToViewport(outcome) {
  const textEnd = outcome.previousElementSibling?.getBoundingClientRect().right ?? 0;
  const room = viewport.getBoundingClientRect().right - textEnd - OUTCOME_MARGIN;
  const fits = room >= Math.min(LEAST_OUTCOME_WIDTH, outcome.offsetWidth);
  outcome.classList.toggle("below", !fits);
  if (fits) outcome.style.maxWidth = `${room}px`;
}

/** @param {Step | null} shown */
function showHeading(shown) {
  byId("function-name").replaceChildren(shown ? nameView(shown.name ?? "top level") : "Source");
  byId("place").textContent = shown?.place ?? "";
  document.title = shown?.name ? `${shown.name} · framelet` : "framelet";
}

function showWelcome() {
  const advice = "While the recorder is on, the steps of what you run at the REPL appear here.";
  viewport.replaceChildren(element("div", "welcome", element("h2", "", "Nothing is recorded yet"), hint(advice)));
}

/** @param {Step | null} shown */
async function show(shown) {
  const marks = shown?.marks;
  const isOtherText = marks && marks.source !== listing?.source.key;
  const source = await latest(isOtherText ? ask("source", { at: shown.at, frame: shown.frame }) : null);
  if (source) listing = new Listing(source, viewport);
  showHeading(shown);
  if (overview.value?.steps === 0) return showWelcome();
  if (!marks || !listing) return viewport.replaceChildren(shown ? hint("This frame has no source.") : "");
  const isOwnStep = shown.frame === 0;
  viewport.classList.toggle("throwing", isOwnStep && shown.kind === "throw");
  const outcome = isOwnStep ? outcomeView(shown) : null;
  const isEntry = isOwnStep && shown.kind === "call";
  listing.show(isEntry ? { ...marks, current: listing.firstLineOf(marks.current) } : marks, outcome);
  if (outcome) fitToViewport(outcome);
}

/** @param {MouseEvent} event */
async function onClick(event) {
  const start = event.target instanceof HTMLElement && event.target.dataset.start;
  if (!start || !listing || !getSelection()?.isCollapsed) return;
  const token = listing.tokenAt(Number(start));
  if (token.kind === "comment") return;
  const offsets = formStarts(listing.source.text, token);
  if (event.shiftKey) return printExpression(offsets);
  const expression = await expressionAt(offsets);
  if (expression) goToFound((from) => ask("visit", { ...from, handle: expression.handle }), "That never ran.");
}

export function setUpSource() {
  step.watch(show);
  viewport.addEventListener("scroll", () => listing?.fillViewport());
  new ResizeObserver(() => listing?.fillViewport()).observe(viewport);
  viewport.addEventListener("click", onClick);
  // A shift-click would otherwise select text.
  viewport.addEventListener("mousedown", (event) => {
    if (!event.shiftKey) return;
    event.preventDefault();
    getSelection()?.removeAllRanges();
  });
}

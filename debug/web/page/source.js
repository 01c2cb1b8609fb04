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

/** How near to an edge, in pixels, the current line may come before the source scrolls. */
const SCROLL_MARGIN = 40;
const OUTCOME_MARGIN = 16;

const viewport = byId("source");
const latest = latestOnly();

/** @type {Listing | null} */
let listing = null;

/** @param {Step} shown */
function outcomeView({ kind, isLast, value }) {
  const word = { call: "called with", throw: "throws", value: isLast ? "returns" : "⇒" }[kind];
  return element("span", "outcome", element("span", "word", word), ...coloured(value.text), value.final && finalBadge());
}

/** @param {HTMLElement} line */
function scrollTo(line) {
  const [outer, inner] = [viewport.getBoundingClientRect(), line.getBoundingClientRect()];
  if (inner.top < outer.top + SCROLL_MARGIN || inner.bottom > outer.bottom - SCROLL_MARGIN) {
    viewport.scrollTop += inner.top - outer.top - outer.height / 3;
  }
  viewport.scrollLeft = 0;
  line.querySelector(".current")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** @param {HTMLElement} outcome */
function fitToViewport(outcome) {
  const room = viewport.getBoundingClientRect().right - outcome.getBoundingClientRect().left - OUTCOME_MARGIN;
  outcome.style.maxWidth = `max(12ch, ${room}px)`;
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
  const isOtherText = marks && marks.source !== listing?.key;
  const source = await latest(isOtherText ? ask("source", { at: shown.at, frame: shown.frame }) : null);
  if (source) listing = new Listing(source, viewport);
  showHeading(shown);
  if (overview.value?.steps === 0) return showWelcome();
  if (!marks || !listing) return viewport.replaceChildren(shown ? hint("This frame has no source.") : "");
  if (!listing.view.isConnected) viewport.replaceChildren(listing.view);
  const isOwnStep = shown.frame === 0;
  viewport.classList.toggle("throwing", isOwnStep && shown.kind === "throw");
  const outcome = isOwnStep ? outcomeView(shown) : null;
  const isEntry = isOwnStep && shown.kind === "call";
  scrollTo(listing.mark(isEntry ? { ...marks, current: listing.firstLineOf(marks.current) } : marks, outcome));
  if (outcome) fitToViewport(outcome);
}

/** @param {MouseEvent} event */
async function onClick(event) {
  const start = event.target instanceof HTMLElement && event.target.dataset.start;
  if (!start || !listing || !getSelection()?.isCollapsed) return;
  const token = listing.tokenAt(Number(start));
  if (token.kind === "comment") return;
  const offsets = formStarts(listing.text, token);
  if (event.shiftKey) return printExpression(offsets);
  const expression = await expressionAt(offsets);
  if (expression) goToFound((from) => ask("visit", { ...from, handle: expression.handle }), "That never ran.");
}

export function setUpSource() {
  step.watch(show);
  viewport.addEventListener("click", onClick);
  // A shift-click would otherwise select text.
  viewport.addEventListener("mousedown", (event) => {
    if (!event.shiftKey) return;
    event.preventDefault();
    getSelection()?.removeAllRanges();
  });
}

// The source of the selected frame: the current expression lit, with its value beside it, and what
// this call never ran dimmed. A click on an expression goes to it.

import { ask, latestOnly } from "./api.js";
import { byId, element, hint } from "./dom.js";
import { Listing } from "./listing.js";
import { goToFound } from "./navigation.js";
import { printExpression } from "./printer.js";
import { overview, step } from "./state.js";
import { formAt } from "./syntax.js";
import { coloured, finalBadge, nameView } from "./values.js";

/** @import {Scope, SourceSpan, Step} from "./types.js" */

/** What to say of a step that is not the clicked expression's own. */
const REMARKS = {
  own: "",
  threw: "It gave no value: this is where it threw.",
  before: "It gave no value: this is its last step.",
  made: "That function was never called. This is where it was made.",
};

const viewport = byId("source");
const latest = latestOnly();

/** @type {Listing | null} */
let listing = null;

/** Settles once the step is shown. */
let showing = Promise.resolve();

/** @param {Step} shown */
function outcomeView({ kind, isLast, isTopLevel, value }) {
  if (kind === "stop") return null;
  if (kind === "call" && isTopLevel) return element("span", "outcome", element("span", "word", "begins"));
  const word = { call: "called with", throw: "throws", value: isLast ? "returns" : "⇒" }[kind];
  return element("span", "outcome", element("span", "word", word), ...coloured(value.text), value.final && finalBadge());
}

/** @param {Step | null} shown */
function showHeading(shown) {
  byId("function-name").replaceChildren(shown ? nameView(shown.name ?? "top level") : "Source");
  byId("place").replaceChildren(element("bdi", "", shown?.place ?? ""));
  document.title = shown?.name ? `${shown.name} · framelet` : "framelet";
}

function showWelcome() {
  const advice = "While the recorder is on, the steps of what you run at the REPL appear here.";
  viewport.replaceChildren(element("div", "welcome", element("h2", "", "Nothing is recorded yet"), hint(advice)));
}

/** @param {Step | null} shown */
async function show(shown) {
  const marks = shown?.marks;
  const isOtherText = marks && marks.current.source !== listing?.source.key;
  const source = await latest(isOtherText ? ask("source", { at: shown.at, frame: shown.frame }) : null);
  if (source) listing = new Listing(source, viewport);
  showHeading(shown);
  if (overview.value?.steps === 0) return showWelcome();
  if (!marks || !listing) return viewport.replaceChildren(shown ? hint("This frame has no source.") : "");
  const isOwnStep = shown.frame === 0;
  viewport.classList.toggle("throwing", isOwnStep && shown.kind === "throw");
  const outcome = isOwnStep ? outcomeView(shown) : null;
  const isEntry = isOwnStep && shown.kind === "call";
  listing.show(isEntry ? { ...marks, current: { ...marks.current, ...listing.firstLineOf(marks.current) } } : marks, outcome);
}

/**
 * Outlines an expression near the step until the next move. A constant has no step of its own.
 * @param {SourceSpan | null} span
 */
export async function pointAt(span) {
  await showing;
  if (span && span.source === listing?.source.key) listing.pointAt(listing.firstLineOf(span));
}

/** @param {MouseEvent} event */
async function onClick(event) {
  const start = event.target instanceof HTMLElement && event.target.dataset.start;
  if (!start || !listing || overview.value?.isContext || !getSelection()?.isCollapsed) return;
  const token = listing.tokenAt(Number(start));
  const form = token.kind === "comment" ? null : formAt(token);
  if (!form) return;
  const span = { source: listing.source.key, start: form.start, end: form.end };
  if (event.shiftKey) return printExpression(span);
  const visit = async (/** @type {Scope} */ from) => {
    const { at, how, isElsewhere } = await ask("visit", { ...from, span });
    const remarks = [isElsewhere && "That call did not run it, so this is another.", how && REMARKS[how]];
    return { at, remark: remarks.filter(Boolean).join(" ") };
  };
  goToFound(visit, overview.value?.dropped ? "That did not run in the steps that are kept." : "That never ran.");
}

export function setUpSource() {
  step.watch((shown) => (showing = show(shown)));
  viewport.addEventListener("scroll", () => listing?.fillViewport());
  new ResizeObserver(() => listing?.view.isConnected && listing.reveal()).observe(viewport, { box: "border-box" });
  viewport.addEventListener("click", onClick);
  // A shift-click would otherwise select text.
  viewport.addEventListener("mousedown", (event) => {
    if (!event.shiftKey) return;
    event.preventDefault();
    getSelection()?.removeAllRanges();
  });
}

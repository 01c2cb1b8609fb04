// The box that takes forms and commands in the selected frame, and its transcript.

import { ask } from "./api.js";
import { button, byId, element, hint } from "./dom.js";
import { stepNumber } from "./format.js";
import { inspect } from "./inspector.js";
import { arrival, goTo } from "./navigation.js";
import { showPanel } from "./panes.js";
import { overview, scope } from "./state.js";
import { tokenize } from "./syntax.js";
import { coloured, valueView } from "./values.js";

/** @import {Evaluation} from "./types.js" */

const input = byId("form-text", HTMLTextAreaElement);
const transcript = byId("transcript");

/** @type {string[]} */
const typed = [];
let recalled = 0;

export function focusEvaluation() {
  showPanel("evaluate-panel");
  input.focus();
}

/** @param {string} text */
function setInput(text) {
  input.value = text;
  fitInput();
}

function fitInput() {
  input.rows = input.value.split("\n").length;
}

/**
 * @param {string} text
 * @param {Evaluation} evaluation
 */
function outcomeViews(text, { output, value, error }) {
  return [
    element("pre", "output", output),
    element("pre", "thrown", error),
    value ? button("", () => inspect(text, value), valueView(value)) : "",
  ];
}

/** @param {string} text */
async function evaluate(text) {
  const here = scope();
  const where = element("span", "badge", here && !overview.value?.isContext && `step ${stepNumber(here.at)}`);
  const asked = element("div", "asked", element("span", "prompt", "›"), element("pre", "", ...coloured(text)), where);
  transcript.querySelector(".hint")?.remove();
  const entry = transcript.appendChild(element("div", "entry code", asked));
  entry.scrollIntoView({ block: "nearest" });
  const evaluation = await ask("evaluate", { ...here, text });
  entry.append(...outcomeViews(text, evaluation));
  entry.scrollIntoView({ block: "nearest" });
  if (evaluation.at) goTo(evaluation.at);
}

export async function rerunCall() {
  await arrival();
  showPanel("evaluate-panel");
  evaluate(":rerun");
}

/** @param {string} text */
function isUnfinished(text) {
  return tokenize(`${text}\n `).at(-1)?.parent !== null;
}

/** @param {number} change */
function recall(change) {
  recalled = Math.max(0, Math.min(typed.length, recalled + change));
  setInput(typed[recalled] ?? "");
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const text = input.value;
  const isUnedited = text === (typed[recalled] ?? "");
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing && text.trim() && !isUnfinished(text)) {
    recalled = typed.push(text);
    setInput("");
    evaluate(text);
  } else if (event.key === "ArrowUp" && isUnedited) recall(-1);
  else if (event.key === "ArrowDown" && isUnedited) recall(1);
  else return;
  event.preventDefault();
}

export function setUpEvaluation() {
  overview.watch((shown) => {
    const more = shown?.isContext ? ". *e is the error, if there was one." : ", and atoms as they were then. *value* is the step's value.";
    if (!transcript.hasChildNodes()) transcript.append(hint(`Forms see the selected frame's locals${more}`));
  });
  input.addEventListener("keydown", onKey);
  input.addEventListener("input", fitInput);
}

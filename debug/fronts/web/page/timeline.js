// The slider over a thread's steps. Behind it is a chart of how deep the stack is at each, and above it
// a mark for each exception.

import { ask, latestOnly } from "./api.js";
import { button, byId, onSubmit } from "./dom.js";
import { grouped, stepNumber } from "./format.js";
import { goTo, goToIndex } from "./navigation.js";
import { say } from "./notice.js";
import { overview, step, thread } from "./state.js";

/** @import {Position, Step, Thread} from "./types.js" */

const LEAST_CHART_HEIGHT = 3;

const slider = byId("slider", HTMLInputElement);
const number = byId("step-number", HTMLInputElement);
const chart = byId("depths", SVGSVGElement);
const latest = latestOnly();

/**
 * Where the slider has been dragged, until a move sets out for there.
 * @type {number | null}
 */
let wanted = null;
let isDragging = false;

/** @param {number[]} depths */
function drawChart(depths) {
  // On a linear scale one deep recursion would flatten all the rest.
  const bars = depths.map((depth) => Math.log2(depth + 1.5));
  const height = Math.max(LEAST_CHART_HEIGHT, ...bars);
  const outline = bars.map((bar, index) => `V${height - bar}H${index + 1}`).join("");
  chart.setAttribute("viewBox", `0 0 ${depths.length} ${height}`);
  chart.firstElementChild?.setAttribute("d", `M0 ${height}${outline}V${height}z`);
}

/** @param {{at: Position, text: string}} thrown */
function throwMark({ at, text }) {
  const mark = button("", () => goTo(at));
  mark.title = mark.ariaLabel = `Step ${stepNumber(at)}: ${text}`;
  mark.tabIndex = -1;
  mark.style.left = `${(100 * at.index) / (Number(slider.max) || 1)}%`;
  return mark;
}

/** @param {Thread | null} shown */
async function showThread(shown) {
  const count = grouped(shown?.steps ?? 0);
  slider.max = String((shown?.steps ?? 1) - 1);
  slider.disabled = number.disabled = !shown;
  number.style.width = `${count.length + 3}ch`;
  byId("step-count").textContent = `of ${count}`;
  byId("marks").replaceChildren();
  if (!shown || overview.value?.isContext) return drawChart(await latest([]));
  drawChart((await latest(ask("depths", { thread: shown.id }))).depths);
  const { throws } = await latest(ask("marks", { thread: shown.id }));
  byId("marks").replaceChildren(...throws.map(throwMark));
}

function showProgress() {
  byId("track").style.setProperty("--progress", `${(100 * slider.valueAsNumber) / (Number(slider.max) || 1)}%`);
}

/** @param {Step | null} shown */
function showStep(shown) {
  number.value = shown ? stepNumber(shown.at) : "0";
  if (wanted === null) slider.valueAsNumber = shown?.at.index ?? 0;
  showProgress();
}

function takeWanted() {
  const index = wanted ?? 0;
  wanted = null;
  return index;
}

function onSlide() {
  const hasMoveWaiting = wanted !== null;
  wanted = slider.valueAsNumber;
  showProgress();
  if (!hasMoveWaiting) goToIndex(takeWanted, isDragging);
  isDragging = true;
}

function onTyped() {
  const typed = number.value.trim();
  const index = /^(\d+|\d{1,3}([, ]\d{3})+)$/.test(typed) ? Number(typed.replace(/\D/g, "")) - 1 : -1;
  const steps = thread.value?.steps ?? 0;
  number.blur();
  if (index >= 0 && index < steps) return goToIndex(() => index);
  say(`A step is a whole number from 1 to ${grouped(steps)}.`, true);
  showStep(step.value);
}

export function setUpTimeline() {
  thread.watch(showThread);
  step.watch(showStep);
  slider.addEventListener("input", onSlide);
  slider.addEventListener("change", () => (isDragging = false));
  onSubmit("counter", onTyped);
}

// The slider over a thread's steps. Behind it is a chart of how deep the stack is at each.

import { ask, latestOnly } from "./api.js";
import { byId, onSubmit } from "./dom.js";
import { grouped, stepNumber } from "./format.js";
import { slideTo } from "./navigation.js";
import { step, thread } from "./state.js";

/** @import {Step, Thread} from "./types.js" */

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

/** @param {number[]} depths */
function drawChart(depths) {
  // On a linear scale one deep recursion would flatten all the rest.
  const bars = depths.map((depth) => Math.log2(depth + 1.5));
  const height = Math.max(LEAST_CHART_HEIGHT, ...bars);
  const outline = bars.map((bar, index) => `V${height - bar}H${index + 1}`).join("");
  chart.setAttribute("viewBox", `0 0 ${depths.length} ${height}`);
  chart.firstElementChild?.setAttribute("d", `M0 ${height}${outline}V${height}z`);
}

/** @param {Thread | null} shown */
async function showThread(shown) {
  const count = grouped(shown?.steps ?? 0);
  slider.max = String((shown?.steps ?? 1) - 1);
  slider.disabled = number.disabled = !shown;
  number.style.width = `${count.length + 3}ch`;
  byId("step-count").textContent = `of ${count}`;
  drawChart((await latest(shown && ask("depths", { thread: shown.id })))?.depths ?? []);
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
  if (!hasMoveWaiting) slideTo(takeWanted);
}

export function setUpTimeline() {
  thread.watch(showThread);
  step.watch(showStep);
  slider.addEventListener("input", onSlide);
  onSubmit("counter", () => {
    const typed = Number(number.value.replace(/\D/g, ""));
    number.blur();
    slideTo(() => typed - 1);
  });
}

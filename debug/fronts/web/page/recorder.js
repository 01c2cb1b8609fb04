// The server's state: the size of the recording, Interrupt while it is busy, and at a REPL the
// recorder's buttons and its memory gauge.

import { ask } from "./api.js";
import { button, byId, element } from "./dom.js";
import { counted, grouped, size } from "./format.js";
import { icon } from "./icons.js";
import { openRecording } from "./navigation.js";
import { report } from "./notice.js";
import { busy, overview } from "./state.js";

/** @import {Control, Recorder, Status} from "./types.js" */
/** @import {IconName} from "./icons.js" */

const POLL_MILLISECONDS = 1000;

const usage = Object.assign(element("div", ""), { id: "usage" });
const controls = {
  start: control("start", "record", "Record", "record"),
  stop: control("stop", "stop", "Stop", "record recording"),
  refresh: control("refresh", "refresh", "Show new steps", "news"),
  clear: control("clear", "clear", "Clear", ""),
};

/**
 * @param {Control} action
 * @param {IconName} iconName
 * @param {string} caption
 * @param {string} className
 */
function control(action, iconName, caption, className) {
  const run = async () => update(await ask("control", { action }));
  return Object.assign(button(`outlined ${className}`, run, icon(iconName), caption), { hidden: true });
}

/** @param {Recorder} recorder */
function gauge({ bytes, limit }) {
  const filled = element("div", "");
  filled.style.width = `${(100 * bytes) / limit}%`;
  return Object.assign(element("div", "", filled), {
    id: "gauge",
    role: "meter",
    ariaLabel: "Memory of the recorder",
    ariaValueNow: String(bytes),
    ariaValueMax: String(limit),
  });
}

/** @param {Recorder | null} recorder */
function show(recorder) {
  if (!overview.value || overview.value.isContext) return;
  const { steps, dropped, bytes } = overview.value;
  const facts = [
    counted(steps, "step"),
    dropped > 0 && `${grouped(dropped)} dropped`,
    recorder ? `${size(recorder.bytes)} of ${size(recorder.limit)}` : size(bytes),
  ];
  usage.replaceChildren(facts.filter(Boolean).join(" · "), recorder ? gauge(recorder) : "");
  controls.start.hidden = !recorder || recorder.isRecording;
  controls.stop.hidden = !recorder?.isRecording;
  controls.refresh.hidden = !recorder?.hasNews;
  controls.clear.hidden = !recorder;
}

/** @param {Status} status */
async function update({ edition, isBusy, recorder }) {
  busy.set(isBusy);
  if (edition > (overview.value?.edition ?? 0)) await openRecording();
  show(recorder);
}

/** Shows the recording, and from then on keeps up with what the REPL and other tabs do to it. */
async function poll() {
  try {
    if (!document.hidden) {
      const status = await ask("status", {});
      const hasFirstSteps = status.recorder?.hasNews && overview.value?.steps === 0;
      await update(hasFirstSteps ? await ask("control", { action: "refresh" }) : status);
    }
  } catch (error) {
    report(error);
  }
  setTimeout(poll, POLL_MILLISECONDS);
}

export function setUpRecorder() {
  byId("recorder").append(controls.refresh, usage, controls.start, controls.stop, controls.clear);
  busy.watch((isBusy) => (byId("interrupt").hidden = !isBusy));
  byId("interrupt").addEventListener("click", () => ask("interrupt", {}));
  poll();
}

// The line that appears for a moment, to say what happened or what went wrong.

import { Outdated } from "./api.js";
import { byId } from "./dom.js";

const SHOWN_MILLISECONDS = 3500;

const notice = byId("notice");
let timer = 0;

/**
 * @param {string} text
 * @param {boolean} [failed]
 */
export function say(text, failed = false) {
  notice.textContent = text;
  notice.classList.toggle("failed", failed);
  notice.hidden = false;
  clearTimeout(timer);
  timer = setTimeout(dismiss, SHOWN_MILLISECONDS);
}

export function dismiss() {
  notice.hidden = true;
}

/** @param {unknown} error */
export function report(error) {
  if (!(error instanceof Outdated)) say(error instanceof Error ? error.message : String(error), true);
}

/** No action catches its own errors: they all end here. */
export function reportUncaughtErrors() {
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    report(event.reason);
  });
}

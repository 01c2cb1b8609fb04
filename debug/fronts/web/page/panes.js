// The tabs of the panes, and the splitters between them.

import { byId } from "./dom.js";
import { keep, recall } from "./memory.js";
import { report } from "./notice.js";

/**
 * Brings a tab's panel to the front, and sends it the event "shown".
 * @param {string} id
 */
export function showPanel(id) {
  const panel = byId(id);
  for (const tab of panel.parentElement?.querySelectorAll("[role=tab]") ?? []) {
    const controlled = byId(tab.getAttribute("aria-controls") ?? "");
    tab.ariaSelected = String(controlled === panel);
    controlled.hidden = controlled !== panel;
  }
  keep(`tab of ${panel.parentElement?.id}`, id);
  panel.dispatchEvent(new Event("shown"));
}

/**
 * Gives a function that refreshes a panel if it is in front. It is also refreshed when it gets there.
 * Refreshes take turns, and all that wait become one, so a slow panel never holds up stepping.
 * @param {string} id
 * @param {() => Promise<void>} refresh
 */
export function whileShown(id, refresh) {
  const panel = byId(id);
  let queue = Promise.resolve();
  let isWaiting = false;
  const begin = () => {
    isWaiting = false;
    return refresh();
  };
  const request = () => {
    if (!panel.checkVisibility() || isWaiting) return;
    isWaiting = true;
    queue = queue.then(begin).catch(report);
  };
  panel.addEventListener("shown", request);
  return request;
}

/**
 * @param {HTMLElement} splitter
 * @param {PointerEvent} event
 */
function resize(splitter, event) {
  const pane = byId(splitter.dataset.resizes ?? "");
  const { left, right, bottom } = pane.getBoundingClientRect();
  if (splitter.dataset.edge === "top") pane.style.height = `${bottom - event.clientY}px`;
  else pane.style.width = `${splitter.dataset.edge === "left" ? right - event.clientX : event.clientX - left}px`;
  keep(`size of ${pane.id}`, { width: pane.style.width, height: pane.style.height });
}

export function setUpPanes() {
  for (const tab of document.querySelectorAll("[role=tab]")) {
    const id = tab.getAttribute("aria-controls") ?? "";
    tab.addEventListener("click", () => showPanel(id));
    if (!tab.previousElementSibling) showPanel(recall(`tab of ${byId(id).parentElement?.id}`, id));
  }
  for (const splitter of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".splitter"))) {
    const pane = byId(splitter.dataset.resizes ?? "");
    Object.assign(pane.style, recall(`size of ${pane.id}`, {}));
    splitter.addEventListener("pointerdown", (event) => {
      event.preventDefault();
      splitter.setPointerCapture(event.pointerId);
    });
    splitter.addEventListener("pointermove", (event) => {
      if (splitter.hasPointerCapture(event.pointerId)) resize(splitter, event);
    });
  }
}

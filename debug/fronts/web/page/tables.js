// Tables whose rows each lead to a step.

import { button, element } from "./dom.js";
import { positionKey } from "./format.js";
import { goTo } from "./navigation.js";

/** @import {Position} from "./types.js" */

/**
 * Makes a container show a new table, and gives its body.
 * @param {HTMLElement} container
 * @param {string[]} headings
 */
export function showTable(container, headings) {
  const head = element("thead", "", element("tr", "", ...headings.map((text) => element("th", "", text))));
  const body = element("tbody", "");
  container.replaceChildren(element("table", "code", head, body));
  container.scrollTop = 0;
  return body;
}

/**
 * @param {Position} at
 * @param {string} label for the first column
 * @param {(Node | string)[]} cells
 */
export function stepRow(at, label, cells) {
  const go = () => goTo(at);
  const row = element("tr", "", ...[button("", go, label), ...cells].map((cell) => element("td", "", cell)));
  row.dataset.key = positionKey(at);
  row.addEventListener("click", go);
  return row;
}

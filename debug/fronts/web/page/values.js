// Values and names, as they appear in rows.

import { element } from "./dom.js";
import { tokenize } from "./syntax.js";

/** @import {Call, Value} from "./types.js" */

/** @param {string} text */
export function coloured(text) {
  return tokenize(text).map(({ kind, start, end }) => element("span", `t-${kind}`, text.slice(start, end)));
}

export function finalBadge() {
  const badge = element("span", "badge final", "final state");
  badge.title = "This holds a mutable object whose past was not recorded.";
  return badge;
}

/** @param {Value} value */
export function valueView(value) {
  const view = element("span", "value", element("span", "text", ...coloured(value.text)), value.final && finalBadge());
  view.title = value.text;
  return view;
}

/** @param {Call} call */
export function resultView({ returned, thrown }) {
  if (returned) return valueView(returned);
  if (thrown) return element("span", "value thrown", valueView(thrown));
  return element("span", "namespace", "unfinished");
}

/**
 * "shop/total" as ["shop/", "total"].
 * @param {string} name
 */
export function splitName(name) {
  const cut = name.indexOf("/") + 1;
  return [name.slice(0, cut), name.slice(cut)];
}

/** @param {string} name */
export function nameView(name) {
  const [namespace, rest] = splitName(name);
  const view = element("span", "name", element("span", "namespace", namespace), rest);
  view.title = name;
  return view;
}

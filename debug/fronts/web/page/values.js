// Values and names, as they appear in rows.

import { element } from "./dom.js";
import { tokenize } from "./syntax.js";

/** @import {Ending, Value, Where} from "./types.js" */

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

/** @param {Ending} call */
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

/**
 * Short of room, it gives up its namespace first, and then its start.
 * @param {string} name
 */
export function nameView(name) {
  const [namespace, rest] = splitName(name);
  const view = element("span", "name qualified", element("span", "namespace", namespace), element("span", "", element("bdi", "", rest)));
  view.title = name;
  return view;
}

/** @param {Where} where */
export function whereView({ name, place }) {
  return Object.assign(nameView(name), { title: `${name} at ${place}` });
}

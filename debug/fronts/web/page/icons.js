// The icons: strokes on a grid of 16 by 16.

import { button, element } from "./dom.js";

const PATHS = {
  first: "M3.5 3v10M12 3.5 7.5 8l4.5 4.5",
  last: "M12.5 3v10M4 3.5 8.5 8 4 12.5",
  back: "M13 8H3M7 4 3 8l4 4",
  step: "M3 8h10M9 4l4 4-4 4",
  prev: "M14 9.5C13 3.5 5 2.5 2.5 8.5M2 4.5l.5 4 4-.5M8.5 12.5h-1v-1h1z",
  next: "M2 9.5C3 3.5 11 2.5 13.5 8.5M14 4.5l-.5 4-4-.5M7.5 12.5h1v-1h-1z",
  "back-out": "M12.5 13.5V9a3 3 0 0 0-3-3h-6M6.5 3l-3 3 3 3",
  out: "M3.5 13.5V9a3 3 0 0 1 3-3h6M9.5 3l3 3-3 3",
  left: "M10 3.5 5.5 8l4.5 4.5",
  right: "M6 3.5 10.5 8 6 12.5",
  search: "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0zM10.5 10.5l3 3",
  print: "M2.5 4h1M6 4h7.5M2.5 8h1M6 8h7.5M2.5 12h1M6 12h7.5",
  calls: "M2.5 3h11v10h-11zM2.5 6.5h11M6.5 6.5V13",
  origin: "M5.5 4a1.5 1.5 0 1 1-3 0 1.5 1.5 0 0 1 3 0zM4 5.5V9a3 3 0 0 0 3 3h6.5M11 9.5l2.5 2.5-2.5 2.5",
  changes: "M8 3l5.5 10h-11z",
  define: "M4 2.5h8v11l-4-3-4 3z",
  record: "M11.5 8a3.5 3.5 0 1 1-7 0 3.5 3.5 0 0 1 7 0z",
  stop: "M5 5h6v6H5z",
  clear: "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9",
  refresh: "M13 9a5.1 5.1 0 1 1-.6-3.6M13 2.5V6H9.5",
  theme: "M13.5 9.5A5.8 5.8 0 1 1 6.5 2.5a4.9 4.9 0 0 0 7 7z",
  keys: "M1.5 4h13v8.5h-13zM4.5 6.8h.1M8 6.8h.1M11.5 6.8h.1M5 9.8h6",
  close: "M4 4l8 8M12 4l-8 8",
};

/** @typedef {keyof typeof PATHS} IconName */

const SVG = "http://www.w3.org/2000/svg";

/** @param {IconName} name */
export function icon(name) {
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", PATHS[name]);
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("class", "icon");
  svg.append(path);
  return svg;
}

/**
 * A button with an icon.
 * @param {IconName} name
 * @param {string} title
 * @param {() => void} action
 * @param {string} [caption]
 */
export function tool(name, title, action, caption) {
  const made = button("tool", action, icon(name), caption ? element("span", "", caption) : null);
  made.title = made.ariaLabel = title;
  return made;
}

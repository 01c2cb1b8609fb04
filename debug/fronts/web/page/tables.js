// Tables whose rows each lead to a step. Columns come and go without the rows being fetched again, so
// the table stays where it was scrolled to.

import { button, element } from "./dom.js";
import { positionKey } from "./format.js";
import { goTo } from "./navigation.js";

/** @import {Position} from "./types.js" */

/** @typedef {[heading: string, content: Node | string]} Cell */

const LEAST_COLUMN_PIXELS = 100;

export class Table {
  /** @type {string[]} */
  #columns = [];
  /** @type {Map<HTMLTableRowElement, Map<string, HTMLElement>>} */
  #cells = new Map();
  #headings = element("tr", "");
  #view;
  body = element("tbody", "");

  /**
   * Makes a container show a new table.
   * @param {HTMLElement} container
   * @param {string} first The heading of the rows' labels.
   * @param {string[]} [last] Those of the columns that every row ends with.
   */
  constructor(container, first, last = []) {
    this.first = first;
    this.last = last;
    this.#view = element("table", "code", element("thead", "", this.#headings), this.body);
    container.replaceChildren(this.#view);
    container.scrollTop = 0;
    this.showColumns([]);
  }

  /** @param {string[]} columns The headings of the cells to show, between the first and the last. */
  showColumns(columns) {
    this.#columns = columns;
    const headings = [this.first, ...columns, ...this.last];
    this.#headings.replaceChildren(...headings.map((text) => Object.assign(element("th", "", text), { title: text })));
    this.#view.style.minWidth = `${headings.length * LEAST_COLUMN_PIXELS}px`;
    for (const row of this.#cells.keys()) this.#arrange(row);
    for (const cell of this.body.querySelectorAll(".more td")) cell.setAttribute("colspan", String(headings.length));
  }

  /** @param {HTMLTableRowElement} row */
  #arrange(row) {
    const all = [...row.cells];
    const middle = this.#columns.map((heading) => this.#cells.get(row)?.get(heading) ?? element("td", ""));
    row.replaceChildren(all[0], ...middle, ...all.slice(all.length - this.last.length));
  }

  /**
   * @param {Position | null} at
   * @param {string} label
   * @param {Cell[]} cells
   * @param {(Node | string)[]} [last]
   */
  row(at, label, cells, last = []) {
    const cell = (/** @type {Node | string} */ content) => element("td", "", content);
    const row = element("tr", "", cell(at ? button("", () => goTo(at), label) : label), ...last.map(cell));
    this.#cells.set(row, new Map(cells.map(([heading, content]) => [heading, cell(content)])));
    this.#arrange(row);
    if (at) {
      row.dataset.key = positionKey(at);
      row.addEventListener("click", () => goTo(at));
    }
    return row;
  }
}

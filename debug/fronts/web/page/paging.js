// Lists that come a page at a time. The next page is fetched when the end of one scrolls into view.

import { ask } from "./api.js";
import { button, element, hint } from "./dom.js";
import { counted } from "./format.js";

/** @import {Page} from "./types.js" */

const endsInView = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting && target instanceof HTMLElement) target.click();
  }
});

/**
 * @template Row
 * @typedef {object} Listing
 * @property {(row: Row, number: number) => HTMLElement} view number counts from 0.
 * @property {string} [empty] What to say if there are no rows at all.
 * @property {boolean} [onClickOnly] The list is inside another, so scrolling must get past it.
 * @property {() => void} [onPage] Called after each page is shown.
 */

/**
 * Puts a row across the whole of a list or a table.
 * @param {HTMLElement} list
 * @param {HTMLElement} content
 */
function addWideRow(list, content) {
  if (!(list instanceof HTMLTableSectionElement)) return list.appendChild(element("div", "more", content));
  const cell = element("td", "", content);
  cell.colSpan = list.closest("table")?.rows[0].cells.length ?? 1;
  return list.appendChild(element("tr", "more", cell));
}

/**
 * Adds the rows of a page to a list, and a button for the rest.
 * @template Row
 * @param {HTMLElement} list
 * @param {Page<Row>} page
 * @param {Listing<Row>} listing
 */
export function addPages(list, page, listing, before = { shown: 0, seen: 0 }) {
  list.append(...page.rows.map((row, index) => listing.view(row, before.shown + index)));
  listing.onPage?.();
  const total = { shown: before.shown + page.rows.length, seen: before.seen + page.seen };
  const handle = page.more;
  if (handle === null) {
    if (total.shown === 0 && listing.empty) addWideRow(list, hint(listing.empty));
    return;
  }
  const showMore = async () => {
    endsInView.unobserve(more);
    more.disabled = true;
    const next = /** @type {Page<Row>} */ (await ask("more", { handle }));
    if (!row.isConnected) return;
    row.remove();
    addPages(list, next, listing, total);
  };
  const isFiltered = total.shown < total.seen;
  const more = button("", showMore, isFiltered ? `Looked at ${counted(total.seen, "value")} so far…` : "Show more");
  const row = addWideRow(list, more);
  if (!listing.onClickOnly) endsInView.observe(more);
}

/**
 * Makes a list show these pages and nothing else.
 * @template Row
 * @param {HTMLElement} list
 * @param {Page<Row>} page
 * @param {Listing<Row>} listing
 */
export function showPages(list, page, listing) {
  list.replaceChildren();
  addPages(list, page, listing);
}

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
 * @property {(row: Row) => HTMLElement} view
 * @property {string} [empty] What to say if there are no rows at all.
 * @property {string} [closing] What to say after the last row.
 * @property {boolean} [onClickOnly] The list is inside another, so scrolling must get past it.
 * @property {() => void} [onPage] Called after each page is shown.
 */

/**
 * A row that goes across the whole of a list or a table.
 * @param {HTMLElement} list
 * @param {HTMLElement} content
 */
function wideRow(list, content) {
  if (!(list instanceof HTMLTableSectionElement)) return element("div", "more", content);
  const cell = element("td", "", content);
  cell.colSpan = list.closest("table")?.rows[0].cells.length ?? 1;
  return element("tr", "more", cell);
}

/**
 * A row with a button that fetches a page, which then takes its place.
 * @template Row
 * @param {HTMLElement} list
 * @param {number} handle
 * @param {string} caption
 * @param {(page: Page<Row>) => void} show
 */
function pageButton(list, handle, caption, show) {
  const fetchPage = async () => {
    endsInView.unobserve(made);
    made.disabled = true;
    const page = await ask("more", { handle }).finally(() => (made.disabled = false));
    if (!row.isConnected) return;
    const [scroller, next] = [list.closest(".scroll"), row.nextElementSibling];
    const top = next?.getBoundingClientRect().top ?? 0;
    row.remove();
    show(/** @type {Page<Row>} */ (page));
    // Rows that come in above must not move those that are being read.
    if (next) scroller?.scrollBy(0, next.getBoundingClientRect().top - top);
  };
  const made = button("", fetchPage, caption);
  const row = wideRow(list, made);
  return { row, made };
}

/**
 * @template Row
 * @param {HTMLElement} list
 * @param {number | null | undefined} handle of the rows before the list's first, latest first
 * @param {Listing<Row>} listing
 */
function offerEarlier(list, handle, listing) {
  if (handle === null || handle === undefined) return;
  const show = (/** @type {Page<Row>} */ page) => {
    list.prepend(...page.rows.reverse().map(listing.view));
    offerEarlier(list, page.more, listing);
    listing.onPage?.();
  };
  list.prepend(pageButton(list, handle, "Show earlier", show).row);
}

/**
 * Adds the rows of a page to a list, and buttons for those before and after it.
 * @template Row
 * @param {HTMLElement} list
 * @param {Page<Row>} page
 * @param {Listing<Row>} listing
 */
export function addPages(list, page, listing, before = { shown: 0, seen: 0 }) {
  list.append(...page.rows.map(listing.view));
  offerEarlier(list, page.earlier, listing);
  listing.onPage?.();
  const total = { shown: before.shown + page.rows.length, seen: before.seen + page.seen };
  if (page.more === null) {
    const closing = total.shown === 0 ? (listing.empty ?? listing.closing) : listing.closing;
    if (closing) list.append(wideRow(list, hint(closing)));
    return;
  }
  const caption = total.shown < total.seen ? `Looked at ${counted(total.seen, "value")} so far…` : "Show more";
  const { row, made } = pageButton(list, page.more, caption, (/** @type {Page<Row>} */ next) => addPages(list, next, listing, total));
  list.append(row);
  if (!listing.onClickOnly) endsInView.observe(made);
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

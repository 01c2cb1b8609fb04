// One source text as lines, with marks on it. Only the lines in view are coloured and marked, so a
// step costs the same in a long file as in a short one.

import { holds, unexecutedSpans } from "./dimming.js";
import { element } from "./dom.js";
import { tokenize } from "./syntax.js";

/** @import {Marks, Source, Span} from "./types.js" */

/**
 * The last index of a sorted list whose item starts at or before an offset.
 * @param {Span[]} spans
 * @param {number} offset
 */
function indexAt(spans, offset) {
  let [low, high] = [0, spans.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (spans[middle].start <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

export class Listing {
  /** @type {Set<number>} */
  #inView = new Set();
  /** @type {Span[]} */
  #unexecuted = [];
  #current = { start: 0, end: 0 };
  #call = { start: 0, end: 0 };
  /** @type {HTMLElement | null} */
  #outcome = null;

  /**
   * @param {Source} source
   * @param {HTMLElement} viewport
   */
  constructor({ key, text, firstLine }, viewport) {
    this.key = key;
    this.text = text;
    this.tokens = tokenize(text);
    this.lines = [...text.trimEnd().matchAll(/(?<=^|\n)[^\r\n]*/g)].map((match, index) => {
      const view = element("div", "line", match[0]);
      view.dataset.index = String(index);
      view.dataset.number = firstLine === null ? "" : String(firstLine + index);
      return { start: match.index, end: match.index + match[0].length, view };
    });
    this.view = element("div", "lines");
    const observer = new IntersectionObserver((entries) => entries.forEach((entry) => this.#onSeen(entry)), {
      root: viewport,
      rootMargin: "300px",
    });
    for (const { view } of this.lines) observer.observe(this.view.appendChild(view));
  }

  /** @param {number} offset */
  tokenAt(offset) {
    return this.tokens[indexAt(this.tokens, offset)];
  }

  /** @param {Span} span */
  firstLineOf({ start, end }) {
    return { start, end: Math.min(end, this.lines[indexAt(this.lines, start)].end) };
  }

  /**
   * @param {Marks} marks
   * @param {HTMLElement | null} outcome goes at the end of the current expression's first line
   * @returns {HTMLElement} that line
   */
  mark(marks, outcome) {
    const spans = [marks.current, ...marks.expressions];
    this.#call = { start: Math.min(...spans.map(({ start }) => start)), end: Math.max(...spans.map(({ end }) => end)) };
    this.#current = marks.current;
    const ownTokens = this.tokens.slice(indexAt(this.tokens, this.#call.start), indexAt(this.tokens, this.#call.end) + 1);
    this.#unexecuted = unexecutedSpans(marks, this.text, ownTokens);
    this.#outcome = outcome;
    const first = indexAt(this.lines, marks.current.start);
    for (const index of this.#inView.add(first)) this.#paint(index);
    return this.lines[first].view;
  }

  /** @param {IntersectionObserverEntry} entry */
  #onSeen({ target, isIntersecting }) {
    const index = Number(target.getAttribute("data-index"));
    if (isIntersecting && !this.#inView.has(index)) {
      this.#inView.add(index);
      this.#paint(index);
    } else if (!isIntersecting && this.#inView.delete(index)) {
      const { start, end, view } = this.lines[index];
      view.className = "line";
      view.textContent = this.text.slice(start, end);
    }
  }

  /**
   * @param {string} kind
   * @param {Span} span
   */
  #piece(kind, span) {
    const piece = element("span", `t-${kind}`, this.text.slice(span.start, span.end));
    piece.dataset.start = String(span.start);
    const isIndent = kind === "space" && this.text[span.start - 1] === "\n";
    piece.classList.toggle("current", holds(this.#current, span) && !isIndent);
    piece.classList.toggle("unexecuted", this.#unexecuted.some((outer) => holds(outer, span)));
    return piece;
  }

  /** @param {number} index */
  #paint(index) {
    const { start, end, view } = this.lines[index];
    const pieces = document.createDocumentFragment();
    for (let i = indexAt(this.tokens, start); i < this.tokens.length && this.tokens[i].start < end; i++) {
      const token = this.tokens[i];
      pieces.append(this.#piece(token.kind, { start: Math.max(start, token.start), end: Math.min(end, token.end) }));
    }
    const isHere = start <= this.#current.start && this.#current.start <= end;
    view.replaceChildren(pieces, (isHere && this.#outcome) || "");
    view.classList.toggle("here", isHere);
    view.classList.toggle("in-call", this.#call.start <= end && start < this.#call.end);
  }
}

// One source text as lines, with marks on it. Only the lines in view have elements, so a
// step costs the same in a long file as in a short one.

import { holds, unexecutedSpans } from "./dimming.js";
import { element } from "./dom.js";
import { tokenize } from "./syntax.js";

/** @import {Marks, Source, Span} from "./types.js" */

const LINE_HEIGHT = 20;
const SPARE_LINES = 15;
/** The current line is kept this far from an edge. */
const LINES_OF_CONTEXT = 3;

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
  /** The lines that have elements. */
  #painted = { first: 0, end: 0 };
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
  constructor(source, viewport) {
    this.source = source;
    this.viewport = viewport;
    this.tokens = tokenize(source.text);
    this.lines = [...source.text.trimEnd().matchAll(/(?<=^|\n)[^\r\n]*/g)].map((match) => ({
      start: match.index,
      end: match.index + match[0].length,
    }));
    this.view = element("div", "lines");
    this.view.style.lineHeight = `${LINE_HEIGHT}px`;
    this.view.style.height = `${this.lines.length * LINE_HEIGHT}px`;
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
   * Shows the listing with these marks, and scrolls to the current expression.
   * @param {Marks} marks
   * @param {HTMLElement | null} outcome goes at the end of that expression's first line
   */
  show(marks, outcome) {
    const spans = [marks.current, ...marks.expressions];
    const start = Math.min(...spans.map((span) => span.start));
    const end = Math.max(...spans.map((span) => span.end));
    const ownTokens = this.tokens.slice(indexAt(this.tokens, start), indexAt(this.tokens, end) + 1);
    this.#call = { start, end };
    this.#current = marks.current;
    this.#unexecuted = unexecutedSpans(marks, this.source.text, ownTokens);
    this.#outcome = outcome;
    if (!this.view.isConnected) this.viewport.replaceChildren(this.view);
    this.#scrollToLine(indexAt(this.lines, marks.current.start));
    this.#paint();
    this.view.querySelector(".current")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** Call this when the viewport has scrolled or grown. */
  fillViewport() {
    const { first, end } = this.#linesInView(0);
    if (first < this.#painted.first || end > this.#painted.end) this.#paint();
  }

  /** @param {number} spare lines beyond each edge */
  #linesInView(spare) {
    const { scrollTop, clientHeight } = this.viewport;
    return {
      first: Math.max(0, Math.floor(scrollTop / LINE_HEIGHT) - spare),
      end: Math.min(this.lines.length, Math.ceil((scrollTop + clientHeight) / LINE_HEIGHT) + spare),
    };
  }

  /** @param {number} index */
  #scrollToLine(index) {
    const { first, end } = this.#linesInView(-LINES_OF_CONTEXT);
    if (index < first || index >= end) this.viewport.scrollTop = index * LINE_HEIGHT - this.viewport.clientHeight / 3;
    this.viewport.scrollLeft = 0;
  }

  #paint() {
    const { first, end } = (this.#painted = this.#linesInView(SPARE_LINES));
    this.view.style.paddingTop = `${first * LINE_HEIGHT}px`;
    this.view.replaceChildren(...this.lines.slice(first, end).map((line, i) => this.#lineView(line, first + i)));
  }

  /**
   * @param {Span} line
   * @param {number} index
   */
  #lineView({ start, end }, index) {
    const view = element("div", "line");
    view.dataset.number = this.source.firstLine === null ? "" : String(this.source.firstLine + index);
    for (const token of this.tokens.slice(indexAt(this.tokens, start), indexAt(this.tokens, end - 1) + 1)) {
      view.append(this.#piece(token.kind, { start: Math.max(start, token.start), end: Math.min(end, token.end) }));
    }
    const isHere = start <= this.#current.start && this.#current.start <= end;
    if (isHere && this.#outcome) view.append(this.#outcome);
    view.classList.toggle("here", isHere);
    view.classList.toggle("in-call", this.#call.start <= end && start < this.#call.end);
    return view;
  }

  /**
   * @param {string} kind
   * @param {Span} span
   */
  #piece(kind, span) {
    const { text } = this.source;
    const piece = element("span", `t-${kind}`, text.slice(span.start, span.end));
    piece.dataset.start = String(span.start);
    const isIndent = kind === "space" && text[span.start - 1] === "\n";
    piece.classList.toggle("current", holds(this.#current, span) && !isIndent);
    piece.classList.toggle("unexecuted", this.#unexecuted.some((outer) => holds(outer, span)));
    return piece;
  }
}

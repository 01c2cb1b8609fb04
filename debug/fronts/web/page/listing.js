// One source text as lines, with marks on it. Only the lines in view have elements, so a
// step costs the same in a long file as in a short one.

import { element } from "./dom.js";
import { tokenize } from "./syntax.js";

/** @import {Marks, Source, Span} from "./types.js" */

const LINE_HEIGHT = 20;
const SPARE_LINES = 15;
/** The current line is kept this far from an edge. */
const LINES_OF_CONTEXT = 3;
const GUTTER_WIDTH = 60;
const SIDE_MARGIN = 10;
const LEAST_OUTCOME_WIDTH = 140;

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

/**
 * @param {Span} outer
 * @param {Span} inner
 */
function holds(outer, inner) {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export class Listing {
  /** The lines that have elements. */
  #painted = { first: 0, end: 0 };
  /** @type {Span[]} */
  #unexecuted = [];
  #current = { start: 0, end: 0 };
  /** @type {Span | null} */
  #pointed = null;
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
    this.#call = { start, end };
    this.#current = marks.current;
    this.#unexecuted = this.#neverBegun(marks);
    this.#outcome = outcome;
    this.#pointed = null;
    if (!this.view.isConnected) this.viewport.replaceChildren(this.view);
    this.reveal();
  }

  /**
   * The :else before a branch goes with that.
   * @param {Marks} marks
   */
  #neverBegun({ expressions, current }) {
    const spans = expressions.filter((span) => !span.ran && !holds(span, current));
    const before = spans.map(({ start }) => this.tokens[indexAt(this.tokens, start) - 2]);
    return [...spans, ...before.filter((token) => token && this.source.text.slice(token.start, token.end) === ":else")];
  }

  /** @param {Span} span */
  pointAt(span) {
    this.#pointed = span.start === this.#current.start ? null : span;
    this.reveal();
  }

  /** Scrolls to the marked expression: to all of its first line if that fits, and else to its start. */
  reveal() {
    this.#scrollToLine(indexAt(this.lines, (this.#pointed ?? this.#current).start));
    this.#paint();
    const marked = this.view.querySelectorAll(this.#pointed ? ".pointed" : ".here .current");
    const pieces = [...marked].map((piece) => piece.getBoundingClientRect());
    if (pieces.length === 0) return;
    const left = this.viewport.getBoundingClientRect().left;
    const overflow = pieces[pieces.length - 1].right + SIDE_MARGIN - left - this.viewport.clientWidth;
    this.viewport.scrollLeft = Math.min(overflow, pieces[0].left - left - GUTTER_WIDTH);
    this.placeOutcome();
  }

  /** Where the line leaves the outcome no room, it floats under the start of the expression. */
  placeOutcome() {
    const [outcome, line] = [this.#outcome, this.#outcome?.parentElement];
    if (!outcome?.isConnected || !line) return;
    outcome.classList.remove("below");
    outcome.style.maxWidth = "";
    const left = this.viewport.getBoundingClientRect().left + GUTTER_WIDTH;
    const right = left - GUTTER_WIDTH + this.viewport.clientWidth - SIDE_MARGIN;
    const inline = outcome.getBoundingClientRect();
    const fits = inline.left >= left && right - inline.left >= Math.min(LEAST_OUTCOME_WIDTH, inline.width);
    outcome.classList.toggle("below", !fits);
    outcome.style.maxWidth = `${right - (fits ? inline.left : left)}px`;
    const start = line.querySelector(".current")?.getBoundingClientRect().left ?? left;
    const wanted = Math.max(left, Math.min(start, right - outcome.offsetWidth));
    outcome.style.left = `${wanted - line.getBoundingClientRect().left}px`;
  }

  /** Call this when the viewport has scrolled. */
  fillViewport() {
    const { first, end } = this.#linesInView(0);
    if (first < this.#painted.first || end > this.#painted.end) this.#paint();
    this.placeOutcome();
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
    piece.classList.toggle("pointed", this.#pointed !== null && holds(this.#pointed, span));
    piece.classList.toggle("unexecuted", this.#unexecuted.some((outer) => holds(outer, span)));
    return piece;
  }
}

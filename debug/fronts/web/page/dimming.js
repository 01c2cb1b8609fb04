// Which text of a function one call never ran. The recording tells that of every expression but
// a constant, so for a constant that is a branch it is worked out from the branches beside it.

/** @import {Token} from "./syntax.js" */
/** @import {Marks, Span} from "./types.js" */

/**
 * @param {Span} outer
 * @param {Span} inner
 */
export function holds(outer, inner) {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/**
 * The parts of each form among some tokens, by the bracket that opens it.
 * @param {Token[]} tokens
 */
function partsOfForms(tokens) {
  /** @type {Map<Token | null, Span[]>} */
  const forms = new Map([[null, []]]);
  for (const token of tokens) {
    if (token.kind === "open") forms.set(token, []);
    if (token.kind === "close") {
      const form = forms.get(token.parent?.parent ?? null)?.at(-1);
      if (form) form.end = token.end;
    } else if (token.kind !== "space" && token.kind !== "comment") {
      forms.get(token.parent)?.push({ start: token.start, end: token.end });
    }
  }
  forms.delete(null);
  return [...forms.values()].filter((parts) => parts.length > 0);
}

/**
 * Of an `if`, a `cond` or a `case` that ran at most once, the branches that it cannot have taken.
 * @param {string} operator
 * @param {Span[]} operands
 * @param {(span: Span) => boolean} ran
 */
function branchesNotTaken(operator, operands, ran) {
  const last = operands.length - 1;
  /** @type {Span[]} */
  let branches = [];
  if (/^if(-not|-let|-some)?$/.test(operator)) branches = operands.slice(1);
  if (operator === "case") branches = operands.filter((_, i) => i > 0 && (i % 2 === 0 || i === last));
  if (operator === "cond") branches = operands.filter((_, i) => i % 2 === 1);
  if (branches.some(ran)) return branches.filter((branch) => !ran(branch));
  return operator === "cond" ? branches.filter((_, i) => operands.slice(2 * i + 2).some(ran)) : [];
}

/**
 * @param {Marks} marks
 * @param {string} text
 * @param {Token[]} tokens those of the function
 * @returns {Span[]}
 */
export function unexecutedSpans({ expressions, current, hasLoop }, text, tokens) {
  const known = [current, ...expressions.filter((expression) => expression.ran)];
  // A form that never gave a value has still begun if a part of it did.
  const ran = (/** @type {Span} */ span) => known.some((inner) => holds(span, inner));
  const textOf = (/** @type {Span} */ { start, end }) => text.slice(start, end);
  /** @type {Span[]} */
  const spans = expressions.filter((expression) => !ran(expression));
  const neverRan = new Set(spans.map(({ start }) => start));
  for (const [head, ...operands] of partsOfForms(tokens)) {
    // After a reader prefix, counting parts no longer tells which is which.
    if (operands.some((operand) => /^([@'`~^]|#[^({"])/.test(textOf(operand)))) continue;
    if (!hasLoop) spans.push(...branchesNotTaken(textOf(head), operands, ran));
    const firstSkipped = textOf(head) === "cond" && operands.find(({ start }, i) => i % 2 === 0 && neverRan.has(start));
    if (firstSkipped) spans.push(...operands.filter(({ start }) => start > firstSkipped.start));
  }
  return spans;
}

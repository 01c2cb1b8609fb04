// Splitting Clojure text into tokens, for colouring it and for finding the form at a click.

/**
 * @typedef {object} Token
 * @property {string} kind
 * @property {number} start
 * @property {number} end
 * @property {Token | null} parent The bracket that opens the form around it.
 */

const REST_OF_WORD = String.raw`[^\s,()[\]{}";]*`;
const END_OF_WORD = String.raw`(?![^\s,()[\]{}";])`;

/** The first that matches gives the kind. */
const PATTERNS = {
  space: String.raw`[\s,]+`,
  comment: String.raw`;[^\n]*`,
  string: String.raw`#?"(?:[^"\\]|\\[^]?)*"?|\\[^]?${REST_OF_WORD}`,
  open: String.raw`#?[({]|\[`,
  close: String.raw`[)\]}]`,
  prefix: "[@'`~^]|#['_]",
  keyword: `:${REST_OF_WORD}`,
  number: String.raw`[+-]?\d${REST_OF_WORD}|(?:nil|true|false)${END_OF_WORD}`,
  symbol: `[^]${REST_OF_WORD}`,
};

const KINDS = Object.keys(PATTERNS);
const TOKEN = new RegExp(Object.values(PATTERNS).map((pattern) => `(${pattern})`).join("|"), "g");

const SPECIAL = new RegExp(
  "^(def.*|(if|when)(-(let|not|some))?|(cond|some|as)?->>?|let|letfn|fn|do|loop|recur|cond|condp|case|for|" +
    "doseq|dotimes|try|catch|finally|throw|ns|and|or|binding)$",
);

/**
 * @param {string} text
 * @returns {Token[]} They cover all of the text.
 */
export function tokenize(text) {
  /** @type {Token[]} */
  const tokens = [];
  /** @type {Token | null} */
  let parent = null;
  for (const match of text.matchAll(TOKEN)) {
    let kind = KINDS[match.indexOf(match[0], 1) - 1];
    if (kind === "symbol" && text[match.index - 1] === "(") kind = SPECIAL.test(match[0]) ? "special" : "operator";
    /** @type {Token} */
    const token = { kind, start: match.index, end: match.index + match[0].length, parent };
    tokens.push(token);
    if (kind === "open") parent = token;
    if (kind === "close") parent = token.parent?.parent ?? null;
  }
  return tokens;
}

/**
 * The token that a click on this one stands for. A function's name stands for its call.
 * @param {Token} token
 */
export function formAt(token) {
  return ["operator", "special", "close", "space"].includes(token.kind) ? token.parent : token;
}

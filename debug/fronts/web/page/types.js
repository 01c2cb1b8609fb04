// The shapes of what the server says, and its calls. lib/framelet/fronts/web/api.clj answers them.

/** @typedef {{thread: number, index: number}} Position */
/** @typedef {{at: Position, frame: number}} Scope One frame at one step. */
/** @typedef {{start: number, end: number}} Span Offsets in a source's text. */

/**
 * @typedef {object} Value
 * @property {string} text
 * @property {number} handle
 * @property {boolean} final It is mutable, and shows its final state and not its past.
 */

/** @typedef {{label: string, value: Value}} Part A local, or a part of a value. */

/**
 * @template Row
 * @typedef {object} Page
 * @property {Row[]} rows
 * @property {number} seen How many items were looked at, to find these rows.
 * @property {number | null} more The handle of the next page.
 */

/** @typedef {{id: number, name: string, steps: number, dropped: number}} Thread */

/**
 * @typedef {object} Overview
 * @property {number} edition Which snapshot of a live recorder this is.
 * @property {number} steps
 * @property {number} dropped
 * @property {number} bytes
 * @property {Position | null} first
 * @property {Thread[]} threads
 */

/** @typedef {{isRecording: boolean, bytes: number, limit: number, hasNews: boolean}} Recorder */
/** @typedef {{edition: number, recorder: Recorder | null}} Status A file has no recorder. */

/** @typedef {{number: number, name: string, place: string | null}} Frame */
/** @typedef {{source: number, current: Span, expressions: (Span & {ran: boolean})[], hasLoop: boolean}} Marks */
/** @typedef {{key: number, file: string | null, text: string, firstLine: number | null}} Source */

/**
 * @typedef {object} TreePath
 * @property {number[]} ancestors The entries of the innermost calls around a step, outermost first.
 * @property {number | null} base The entry of the call around those, if there is one.
 * @property {number} hiddenLevels How many calls that is, with those around it.
 */

/**
 * @typedef {object} Step
 * @property {Position} at
 * @property {"call" | "value" | "throw"} kind
 * @property {boolean} isLast It ends its call.
 * @property {boolean} isTopLevel Its call is a top-level form.
 * @property {Value} value
 * @property {string | null} expression
 * @property {boolean} areChangesLost The log has dropped what some references held then.
 * @property {number} depth
 * @property {Page<Frame>} stack
 * @property {TreePath} path
 * @property {number} frame The selected frame, to which the rest belong.
 * @property {string | null} name
 * @property {string | null} place
 * @property {Marks | null} marks
 * @property {Part[]} locals
 */

/**
 * @typedef {object} Call
 * @property {Position} at
 * @property {number | null} end
 * @property {string} name
 * @property {string | null} place
 * @property {boolean} isTopLevel It is a top-level form, and its name is the start of its text.
 * @property {Value[]} args
 * @property {number} argCount
 * @property {Value | null} returned
 * @property {Value | null} thrown
 * @property {boolean} hasChildren
 */

/** @typedef {{name: string, calls: number}} Counted */
/** @typedef {{handle: number, place: string, text: string}} Expression */
/** @typedef {{at: Position, expression: number, value: Value}} Print */
/** @typedef {{at: Position, locals: Part[]}} Turn */
/** @typedef {{type: string, size: number | null, text: string, final: boolean, parts: Page<Part>}} Inspection */
/** @typedef {{output: string, value: Value | null, error: string | null, at: Position | null}} Evaluation */
/** @typedef {{at: Position | null}} Found */
/** @typedef {"forward" | "backward"} Direction */
/** @typedef {"step" | "back" | "next" | "prev" | "out" | "back-out"} Move */
/** @typedef {"start" | "stop" | "clear" | "refresh"} Control */

/**
 * Each call, as [arguments, answer].
 * @typedef {{
 *   status: [{}, Status],
 *   overview: [{}, Overview],
 *   control: [{action: Control}, Status],
 *   depths: [{thread: number}, {depths: number[]}],
 *   more: [{handle: number}, Page<unknown>],
 *   step: [Scope, Step],
 *   source: [Scope, Source],
 *   move: [Scope & {how: Move}, Found],
 *   expression: [Scope & {offsets: number[]}, {expression: Expression | null}],
 *   visit: [Scope & {handle: number}, Found],
 *   find: [Scope & {direction: Direction} & ({text: string} | {handle: number}), Found],
 *   tree: [{thread: number, parent: number | null, from: number | null}, Page<Call>],
 *   functions: [{filter: string}, Page<Counted>],
 *   calls: [{name: string, skip: number}, {parameters: (string | null)[] | null, calls: Page<Call>}],
 *   prints: [{handles: number[], filter: string}, Page<Print>],
 *   turns: [Scope, {isFromStart: boolean, current: Position | null, turns: Page<Turn>}],
 *   inspect: [{handle: number}, Inspection],
 *   define: [{handle: number, name: string}, {name: string}],
 *   evaluate: [Partial<Scope> & {text: string}, Evaluation],
 *   interrupt: [{}, {}],
 * }} Api
 */

export {};

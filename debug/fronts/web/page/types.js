// The shapes of what the server says, and its calls. lib/framelet/fronts/web/api.clj answers them.

/** @typedef {{thread: number, index: number}} Position */
/** @typedef {{at: Position, frame: number}} Scope One frame at one step. */
/** @typedef {{start: number, end: number}} Span Offsets in a source's text. */
/** @typedef {Span & {source: number}} SourceSpan With the key of that source. */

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
 * @property {number | null} [earlier] That of the rows before the first, which come latest first.
 */

/** @typedef {{id: number, name: string, steps: number, dropped: number}} Thread */

/**
 * @typedef {object} Overview
 * @property {number} edition Which snapshot of a live recorder this is.
 * @property {boolean} isContext It is a context file, which is shown as a recording of one step.
 * @property {number} steps
 * @property {number} dropped
 * @property {number} bytes
 * @property {Position | null} first
 * @property {Thread[]} threads
 */

/** @typedef {{isRecording: boolean, bytes: number, limit: number, hasNews: boolean}} Recorder */
/** @typedef {{edition: number, isBusy: boolean, recorder: Recorder | null}} Status A file has no recorder. */

/** @typedef {{number: number, name: string, place: string | null}} Frame */
/** @typedef {{current: SourceSpan, expressions: (Span & {ran: boolean})[]}} Marks */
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
 * @property {"call" | "value" | "throw" | "stop"} kind Only a context is a stop.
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

/** @typedef {{at: Position, end: number | null, returned: Value | null, thrown: Value | null}} Ending How a call ended. */

/**
 * @typedef {object} TreeCall
 * @property {string} name
 * @property {string | null} place
 * @property {boolean} isTopLevel It is a top-level form, and its name is the start of its text.
 * @property {Value[]} args The first few.
 * @property {number} argCount
 * @property {boolean} hasChildren
 */

/** @typedef {Ending & TreeCall} Call */
/** @typedef {Ending & {number: number, cells: Part[], now?: string}} CallRow After a rerun, it has what it gives now. */

/**
 * @typedef {object} Turns
 * @property {Loop[]} loops Those around the step, innermost first.
 * @property {number} loop The key of the one that is listed.
 * @property {number} run The key of this run of it.
 * @property {boolean} isWhole None of its turns was dropped.
 * @property {number} current The number of the step's turn.
 * @property {Page<Turn>} turns
 */

/**
 * @typedef {object} Inspection
 * @property {string} type
 * @property {number | null} size
 * @property {number | null} realized Of a seq that may go on, how many items it has so far.
 * @property {string} text
 * @property {boolean} final
 * @property {boolean} hasChanges It is a reference.
 * @property {Omit<Frame, "number">[] | null} stack Of an exception.
 * @property {Page<Part>} parts
 */

/** @typedef {{name: string, calls: number}} Counted */
/** @typedef {{span: SourceSpan, place: string, text: string}} Expression Or a name where it is bound. */
/** @typedef {{at: Position, expression: number, value: Value}} Print */
/** @typedef {{key: number, text: string, place: string}} Loop */
/** @typedef {{at: Position, number: number, locals: Part[], changed: string[]}} Turn */
/** @typedef {{at: Position, name: string, place: string | null}} Where */
/** @typedef {Where & {value: Value, caught: Where | null}} Throw */
/** @typedef {{number: number, where: Where | null, before: Value | null, after: Value}} Change */
/** @typedef {{at: Position | null, place: string | null, span: SourceSpan | null, text: string}} Hop */
/** @typedef {Partial<Scope> & {filter: string}} Filtered A condition is read in that scope's namespace. */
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
 *   marks: [{thread: number}, {throws: {at: Position, text: string}[]}],
 *   more: [{handle: number}, Page<unknown>],
 *   step: [Scope, Step],
 *   source: [Scope, Source],
 *   move: [Scope & {how: Move}, Found],
 *   visit: [Scope & {span: SourceSpan}, Found & {how: "own" | "threw" | "before" | "made" | null, isElsewhere: boolean}],
 *   sought: [Scope & {text: string}, {handle: number}],
 *   find: [Scope & {direction: Direction, handle: number}, Found],
 *   tree: [{thread: number, parent: number | null, from: number | null}, Page<Call> & {previous: number | null}],
 *   functions: [{filter: string}, Page<Counted>],
 *   calls: [Filtered & {name: string, skip: number | null}, Page<CallRow>],
 *   reruns: [Partial<Scope> & {name: string}, {total: number, differing: number, calls: CallRow[]}],
 *   printable: [{span: SourceSpan}, {expression: Expression | null}],
 *   prints: [Filtered & {spans: SourceSpan[]}, Page<Print>],
 *   turns: [Scope & {loop: number | null, skip: number | null}, {listing: Turns | null}],
 *   throws: [Filtered, Page<Throw>],
 *   changes: [Filtered & {handle: number}, Page<Change>],
 *   origin: [{handle: number}, {start: Hop, hops: Page<Hop>, end: Hop, isSure: boolean}],
 *   inspect: [{handle: number}, Inspection],
 *   define: [Partial<Scope> & {handle: number, name: string, replaces: boolean}, {name: string, taken: string | null}],
 *   evaluate: [Partial<Scope> & {text: string}, Evaluation],
 *   interrupt: [{}, {}],
 * }} Api
 */

export {};

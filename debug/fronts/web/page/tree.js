// The call tree. A call's children are fetched when it is opened, and the tree opens by itself down
// to the current call. A call is known by the index of its entry.

import { ask } from "./api.js";
import { button, byId, element, hint, markCurrent } from "./dom.js";
import { counted } from "./format.js";
import { icon } from "./icons.js";
import { goTo } from "./navigation.js";
import { addPages } from "./paging.js";
import { whileShown } from "./panes.js";
import { overview, step, thread } from "./state.js";
import { coloured, resultView, splitName, valueView } from "./values.js";

/** @import {Call, Page, Thread} from "./types.js" */

const tree = byId("tree");

/**
 * The call whose children are the top rows. It is null unless the stack is too deep to show whole.
 * @type {number | null}
 */
let base = null;

/** @type {Thread | null} */
let treeThread = null;

/**
 * @param {number | null} parent
 * @param {number | null} from the first child that is wanted
 */
function fetchCalls(parent, from) {
  return ask("tree", { thread: treeThread?.id ?? 0, parent, from });
}

/**
 * @param {HTMLElement} branch
 * @param {number} index
 */
function rowIn(branch, index) {
  return branch.querySelector(`:scope > * > [data-key="${index}"]`);
}

/**
 * @param {HTMLElement} branch
 * @param {Page<Call>} page
 */
function addCalls(branch, page) {
  /** @type {Call | undefined} */
  let previous;
  const view = (/** @type {Call} */ call) => {
    const node = callNode(call, call.place === previous?.place && call.name === previous.name);
    previous = call;
    return node;
  };
  addPages(branch, page, { view, onClickOnly: branch !== tree });
}

/**
 * Opens or closes a call, and gives the element that holds its children.
 * @param {Element} row
 * @param {boolean} isOpen
 */
function setOpen(row, isOpen) {
  const branch = /** @type {HTMLElement} */ (row.nextElementSibling);
  row.firstElementChild?.setAttribute("aria-expanded", String(isOpen));
  branch.hidden = !isOpen;
  return branch;
}

/**
 * @param {Element} row
 * @param {number} index
 */
async function toggle(row, index) {
  const branch = setOpen(row, row.firstElementChild?.ariaExpanded !== "true");
  if (branch.hasChildNodes()) return;
  const page = await fetchCalls(index, null);
  if (!branch.hasChildNodes()) addCalls(branch, page);
}

/** @param {Call} call */
function callText({ name, isTopLevel, args, argCount }) {
  if (isTopLevel) return coloured(name);
  return [
    element("span", "t-open", "("),
    element("span", "t-operator", splitName(name)[1]),
    ...args.flatMap((arg) => [" ", ...(arg.final ? [valueView(arg)] : coloured(arg.text))]),
    element("span", "t-close", argCount > args.length ? " …)" : ")"),
  ];
}

/**
 * @param {Call} call
 * @param {boolean} isRepeat A top-level form that expands to a `do`, as `ns` does, runs as several calls.
 */
function callNode(call, isRepeat) {
  const { at, end } = call;
  const twisty = call.hasChildren
    ? Object.assign(button("twisty", () => toggle(row, at.index), icon("right")), {
        ariaLabel: "Calls inside",
        ariaExpanded: "false",
      })
    : element("span", "twisty");
  const name = button("name", () => goTo(at), ...callText(call));
  name.title = name.textContent ?? "";
  const goToEnd = () => goTo({ ...at, index: end ?? at.index });
  const result = button("result", goToEnd, element("span", "arrow", "⇒"), resultView(call));
  // Most such forms are definitions, which should not hide the few that do the work.
  const isQuiet = call.isTopLevel && !call.hasChildren && !call.thrown;
  const row = element("div", isQuiet ? "row call quiet" : "row call", twisty, name, !isQuiet && result);
  row.classList.toggle("repeat", isQuiet && isRepeat);
  row.dataset.key = String(at.index);
  row.addEventListener("click", () => goTo(at));
  return element("div", "", row, Object.assign(element("div", "branch"), { hidden: true }));
}

/**
 * Makes sure that a branch has the row of one of its calls, however many come before it.
 * @param {HTMLElement} branch
 * @param {number | null} parent
 * @param {number} index
 */
async function findRow(branch, parent, index) {
  if (!branch.hasChildNodes()) addCalls(branch, await fetchCalls(parent, null));
  if (!rowIn(branch, index)) {
    // The call just after the last row adds to the rows, so that those which are open stay so.
    const page = await fetchCalls(parent, index);
    const last = branch.querySelector(":scope > :nth-last-child(2) > .call");
    const isNext = last instanceof HTMLElement && Number(last.dataset.key) === page.previous;
    if (isNext) branch.lastElementChild?.remove();
    else branch.replaceChildren();
    addCalls(branch, isNext ? { ...page, earlier: null } : page);
  }
  return rowIn(branch, index);
}

async function revealCurrentCall() {
  const shown = step.value;
  if (!shown) return tree.replaceChildren(overview.value?.steps === 0 ? hint("No calls have been recorded.") : "");
  const { ancestors: path, hiddenLevels } = shown.path;
  byId("hidden-levels").textContent = hiddenLevels > 0 ? `Inside ${counted(hiddenLevels, "outer call")}` : "";
  if (shown.path.base !== base || thread.value !== treeThread) tree.replaceChildren();
  [base, treeThread] = [shown.path.base, thread.value];
  let [branch, parent] = [tree, base];
  if (!tree.hasChildNodes()) addCalls(tree, await fetchCalls(parent, null));
  for (const index of path) {
    const row = await findRow(branch, parent, index);
    if (!row || index === path.at(-1)) break;
    [branch, parent] = [setOpen(row, true), index];
  }
  markCurrent(tree, String(path.at(-1)))?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

export function setUpTree() {
  step.watch(whileShown("tree-panel", revealCurrentCall));
}

// The commands. One table gives their keys, their buttons and the list of keys.

import { showCallsHere } from "./calls.js";
import { byId, element } from "./dom.js";
import { focusEvaluation, rerunCall } from "./evaluation.js";
import { tool } from "./icons.js";
import { followInspected } from "./inspector.js";
import { goToIndex, isMoving, move, selectFrame } from "./navigation.js";
import { printCurrent } from "./printer.js";
import { focusSearch, searchAgain } from "./search.js";
import { overview, step } from "./state.js";
import { switchTheme } from "./theme.js";

/** @import {IconName} from "./icons.js" */

/**
 * @typedef {object} Command
 * @property {string} key as in KeyboardEvent.key, after "Shift+" if that is no character
 * @property {string} title
 * @property {() => void} run
 * @property {[string, IconName, string?]} [button] its container, icon and caption
 */

/** @type {Command[]} */
const COMMANDS = [
  { key: "Home", title: "First step", run: () => goToIndex(() => 0), button: ["transport", "first"] },
  { key: "Shift+ArrowUp", title: "Back out", run: () => move("back-out"), button: ["transport", "back-out"] },
  { key: "ArrowUp", title: "Back over", run: () => move("prev"), button: ["transport", "prev"] },
  { key: "ArrowLeft", title: "Step back", run: () => move("back"), button: ["transport", "back"] },
  { key: "ArrowRight", title: "Step into", run: () => move("step"), button: ["transport", "step"] },
  { key: "ArrowDown", title: "Step over", run: () => move("next"), button: ["transport", "next"] },
  { key: "Shift+ArrowDown", title: "Step out", run: () => move("out"), button: ["transport", "out"] },
  { key: "End", title: "Last step", run: () => goToIndex(() => Infinity), button: ["transport", "last"] },
  { key: "u", title: "Select the caller's frame", run: () => selectFrame((frame) => frame + 1) },
  { key: "d", title: "Select the callee's frame", run: () => selectFrame((frame) => frame - 1) },
  { key: "/", title: "Type a value to find", run: focusSearch },
  { key: "N", title: "Find the previous", run: () => searchAgain("backward"), button: ["search", "left"] },
  { key: "n", title: "Find the next", run: () => searchAgain("forward"), button: ["search", "right"] },
  { key: "e", title: "Type a form to evaluate", run: focusEvaluation },
  { key: "c", title: "List this function's calls", run: showCallsHere, button: ["source-actions", "calls", "Calls"] },
  { key: "p", title: "Print this expression's values", run: printCurrent, button: ["source-actions", "print", "Print"] },
  { key: "r", title: "Make this call again, as now defined", run: rerunCall, button: ["source-actions", "refresh", "Rerun"] },
  { key: "o", title: "Show where this value came from", run: followInspected },
  { key: "t", title: "Light or dark", run: switchTheme, button: ["settings", "theme"] },
  { key: "?", title: "Show the keys", run: () => help.showModal(), button: ["settings", "keys"] },
];

/** A context file has one step, so no other key means anything there. */
const KEYS_OF_CONTEXT = ["u", "d", "e", "t", "?"];

/** @type {Record<string, string>} */
const ARROWS = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→" };

const help = byId("help", HTMLDialogElement);

/** @param {string} key */
function keyName(key) {
  return key.replace(/Arrow\w+/, (arrow) => ARROWS[arrow]).replace("+", " ");
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || help.open) return;
  if (event.target instanceof HTMLElement && event.target.matches("input:not([type=range]), textarea, select")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const pressed = event.shiftKey && event.key.length > 1 ? `Shift+${event.key}` : event.key;
  const command = COMMANDS.find(({ key }) => key === pressed);
  if (!command || (overview.value?.isContext && !KEYS_OF_CONTEXT.includes(pressed))) return;
  event.preventDefault();
  // A key that is held down must not pile up moves that go on after it is let go.
  if (!(event.repeat && isMoving())) command.run();
}

/**
 * A button that kept the focus after a click would light up at the next key.
 * @param {MouseEvent} event
 */
function releaseClickedButton(event) {
  if (event.detail > 0 && document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
}

/** @param {Command} command */
function addButton({ key, title, run, button }) {
  if (!button) return;
  const [container, icon, caption] = button;
  const made = byId(container).appendChild(tool(icon, title, run, caption));
  made.title = `${title} (${keyName(key)})`;
  made.classList.toggle("main", icon === "step" || icon === "back");
  if (container !== "settings") step.watch((shown) => (made.disabled = !shown));
}

export function setUpCommands() {
  for (const command of COMMANDS) {
    addButton(command);
    const kind = KEYS_OF_CONTEXT.includes(command.key) ? "" : "of-recording";
    byId("keys").append(element("dt", kind, command.title), element("dd", kind, element("kbd", "", keyName(command.key))));
  }
  addEventListener("keydown", onKey);
  addEventListener("click", releaseClickedButton, { capture: true });
}

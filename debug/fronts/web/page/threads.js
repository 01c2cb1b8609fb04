// The threads: their list, and the chooser beside the timeline. Each is left where it was.

import { button, byId, element, hint, markCurrent } from "./dom.js";
import { counted, grouped } from "./format.js";
import { goTo } from "./navigation.js";
import { overview, step, thread } from "./state.js";

/** @import {Thread} from "./types.js" */

const list = byId("threads");
const chooser = byId("thread", HTMLSelectElement);

/** @type {Map<number, number>} */
const lastIndexes = new Map();

/** @param {number} id */
function choose(id) {
  goTo({ thread: id, index: lastIndexes.get(id) ?? 0 });
}

/** @param {Thread} listed */
function threadRow({ id, name, steps, dropped }) {
  const facts = counted(steps, "step") + (dropped > 0 ? `, ${grouped(dropped)} dropped` : "");
  const row = button("row", () => choose(id), element("span", "name", name), element("span", "badge", facts));
  row.dataset.key = String(id);
  row.title = name;
  return row;
}

export function setUpThreads() {
  overview.watch((shown) => {
    const threads = shown?.threads ?? [];
    lastIndexes.clear();
    list.replaceChildren(...(threads.length > 0 ? threads.map(threadRow) : [hint("No thread has steps.")]));
    chooser.replaceChildren(...threads.map(({ id, name }) => new Option(name, String(id))));
    if (threads.length === 0) chooser.append(new Option("No threads", ""));
    chooser.disabled = threads.length === 0;
  });
  thread.watch((shown) => {
    chooser.value = String(shown?.id ?? "");
    markCurrent(list, chooser.value);
  });
  step.watch((shown) => shown && lastIndexes.set(shown.at.thread, shown.at.index));
  chooser.addEventListener("change", () => {
    chooser.blur();
    choose(Number(chooser.value));
  });
}

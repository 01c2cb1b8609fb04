// Where a value came from: the trail of hops, which stays while one goes along it.

import { ask, latestOnly } from "./api.js";
import { button, byId, element, hint, markCurrent } from "./dom.js";
import { shortPlace, stepNumber } from "./format.js";
import { goTo } from "./navigation.js";
import { showPages } from "./paging.js";
import { showPanel } from "./panes.js";
import { pointAt } from "./source.js";
import { overview } from "./state.js";
import { valueView } from "./values.js";

/** @import {Hop, Part} from "./types.js" */

const container = byId("origin");
const latest = latestOnly();

let rowCount = 0;

/**
 * @param {Hop} hop
 * @param {string} className
 * @param {Node | string} content
 */
function hopRow({ at, place, span, text }, className, content = text) {
  const key = String(rowCount++);
  const go = async () => {
    markCurrent(container, key);
    if (at) await goTo(at);
    pointAt(span);
  };
  const where = [place && shortPlace(place), at && `step ${stepNumber(at)}`].filter(Boolean).join(" · ");
  const row = button(`hop ${className}`, go, element("span", "what", content), element("span", "where", where));
  row.title = place ?? "";
  row.dataset.key = key;
  row.disabled = !at;
  return row;
}

/** @param {Part} part */
export async function showOrigin({ label, value }) {
  const { start, hops, end, isSure } = await latest(ask("origin", { handle: value.handle }));
  const between = element("div", "");
  showPages(between, hops, { view: (hop) => hopRow(hop, "code"), onClickOnly: true });
  const last = hopRow(end, "end");
  container.replaceChildren(
    hopRow(start, "code start", element("span", "value", `${label} is\u00a0`, valueView(value))),
    between,
    last,
    isSure ? "" : hint("This is not certain: an equal value could have come another way."),
  );
  showPanel("origin-panel");
  last.click();
  last.scrollIntoView({ block: "nearest" });
}

export function setUpOrigin() {
  overview.watch(() => container.replaceChildren(hint("Press Origin in the Value pane, or o, to see where a value came from.")));
}

// Making and finding elements. Text only ever becomes text nodes: nothing on the page parses HTML,
// and its content security policy would refuse to.

/** @typedef {Node | string | null | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Child[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter((child) => child !== null && child !== false));
  return made;
}

/**
 * @param {string} className
 * @param {() => void} action
 * @param {Child[]} children
 */
export function button(className, action, ...children) {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", (event) => {
    event.stopPropagation();
    action();
  });
  return made;
}

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`The page has no ${id}`);
  return /** @type {T} */ (/** @type {Element} */ (found));
}

/**
 * What a pane says when it has nothing to list.
 * @param {string} text
 */
export function hint(text) {
  return element("p", "hint", text);
}

/**
 * Marks the element of a container that has this data-key, and no other.
 * @param {HTMLElement} container
 * @param {string | undefined} key
 */
export function markCurrent(container, key) {
  container.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = key === undefined ? null : container.querySelector(`[data-key="${CSS.escape(key)}"]`);
  current?.setAttribute("aria-current", "true");
  return current;
}

/**
 * @param {string} id of a form
 * @param {() => void} action
 */
export function onSubmit(id, action) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/**
 * Text filters a list as it is typed. A condition, which starts with `if`, is code: it waits for Enter.
 * @param {HTMLInputElement} input
 * @param {() => void} action
 */
export function onFilter(input, action) {
  input.addEventListener("input", () => /^\s*if\s/.test(input.value) || action());
  input.addEventListener("keydown", (event) => event.key === "Enter" && action());
}

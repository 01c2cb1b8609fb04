// What the page keeps through a reload. Each of the browser's tabs has its own.

/**
 * @template T
 * @param {string} key
 * @param {T} otherwise
 * @returns {T}
 */
export function recall(key, otherwise) {
  return JSON.parse(sessionStorage.getItem(key) ?? "null") ?? otherwise;
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function keep(key, value) {
  sessionStorage.setItem(key, JSON.stringify(value));
}

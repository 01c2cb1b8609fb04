// Numbers as text.

/** @import {Position} from "./types.js" */

/** @param {number} number */
export function grouped(number) {
  return number.toLocaleString("en");
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun) {
  return `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {number} bytes */
export function size(bytes) {
  const kilobytes = bytes / 1024;
  if (kilobytes < 1024) return `${Math.ceil(kilobytes)} KB`;
  return `${grouped(Math.round((kilobytes / 1024) * 10) / 10)} MB`;
}

/**
 * The page counts steps from 1.
 * @param {Position} at
 */
export function stepNumber(at) {
  return grouped(at.index + 1);
}

/** @param {Position} at */
export function positionKey(at) {
  return `${at.thread}/${at.index}`;
}

/**
 * FOLDERS/FILE:LINE:COLUMN as FILE:LINE.
 * @param {string} place
 */
export function shortPlace(place) {
  return place.replace(/^.*\/|(?<=:\d+):\d+$/g, "");
}

// A page in headless Chromium, and the ways to drive it. CHROMIUM names the browser if it is not on PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, afterEach } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { chromium } from "playwright-core";

const PATIENCE_MILLISECONDS = 20_000;

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
export const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
after(() => browser.close());
page.setDefaultTimeout(PATIENCE_MILLISECONDS);

/** Script errors, breaches of the content security policy, alerts and requests to other hosts. */
const mishaps = [];
page.on("pageerror", (error) => mishaps.push(error.message));
page.on("dialog", (dialog) => mishaps.push(`dialog: ${dialog.message()}`));
page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && mishaps.push(message.text()));
page.on("request", (request) => new URL(request.url()).hostname !== "127.0.0.1" && mishaps.push(request.url()));
afterEach(() => assert.deepEqual(mishaps.splice(0), []));

/** Waits until read() gives what is expected. */
export async function until(read, expected) {
  const deadline = Date.now() + PATIENCE_MILLISECONDS;
  while (!isDeepStrictEqual(await read(), expected) && Date.now() < deadline) await sleep(30);
  assert.deepEqual(await read(), expected);
}

export const texts = (selector) => page.locator(selector).allTextContents();
export const shows = (selector, ...expected) => until(() => texts(selector), expected);
export const spells = (selector, expected) => until(async () => (await texts(selector)).join(""), expected);
export const counts = (selector, expected) => until(async () => (await texts(selector)).length, expected);
export const click = (selector) => page.dispatchEvent(selector, "click");
export const press = (key) => page.keyboard.press(key);
export const tab = (name) => click(`[role=tab]:text-is("${name}")`);
export const word = (line, text) => page.locator(`.line[data-number="${line}"] span:text-is("${text}")`).first();

export async function type(selector, text) {
  await page.fill(selector, text);
  await press("Enter");
  await press("Escape");
}

export async function evaluates(form, printed) {
  await tab("Evaluate");
  await type("#form-text", form);
  await shows(".entry:last-child .value .text", printed);
}

export async function goToCall(name, number) {
  await tab("Functions");
  await click(`#functions [data-key="${name}"]`);
  await shows("#calls-name", name);
  await shows("#function-name", name);
  await click(`#calls tbody tr:nth-child(${number})`);
  await shows("#calls [aria-current] td:first-child", String(number));
}

export const stepNumber = () => page.inputValue("#step-number");
export const says = (pattern) => until(async () => pattern.test(await page.innerText("#notice")), true);
export const local = (name) => click(`#locals .row:has(.label :text-is("${name}"))`);
export const box = (selector) => page.locator(selector).first().boundingBox();
export const scrolled = (selector) => page.$eval(selector, (pane) => pane.scrollTop);

/** Clicks in the source, which may have to scroll first. */
export async function clickWord(line, text, options) {
  await page.$eval("#source", (source, top) => source.scrollTo(0, top), (line - 4) * 20);
  await word(line, text).click(options);
}

export async function isInside(inner, outer) {
  const [a, b] = [await box(inner), await box(outer)];
  return a.x >= b.x && a.y >= b.y && a.x + a.width <= b.x + b.width && a.y + a.height <= b.y + b.height;
}

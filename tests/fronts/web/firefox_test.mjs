// A short visit to the page in headless Firefox, driven over its Marionette protocol.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { serveRecording } from "./serving.mjs";

const PATIENCE_MILLISECONDS = 60_000;

/** A free port, and no look-up of the hosts that a new profile would greet. */
const PREFERENCES = 'user_pref("marionette.port", 0);\nuser_pref("network.dns.disabled", true);\n';

async function eventually(read) {
  const deadline = Date.now() + PATIENCE_MILLISECONDS;
  let value;
  while (!(value = await read()) && Date.now() < deadline) await sleep(50);
  return value;
}

/** Each message is its length in bytes, a colon, and JSON. */
async function* messages(socket) {
  let unread = Buffer.alloc(0);
  for await (const bytes of socket) {
    unread = Buffer.concat([unread, bytes]);
    for (let colon; (colon = unread.indexOf(":")) > 0; ) {
      const end = colon + 1 + Number(unread.subarray(0, colon));
      if (end > unread.length) break;
      yield JSON.parse(unread.subarray(colon + 1, end));
      unread = unread.subarray(end);
    }
  }
}

/** Starts Firefox, and gives a function that sends it a command. */
async function startFirefox(context) {
  const profile = mkdtempSync(join(tmpdir(), "framelet-firefox-"));
  writeFileSync(join(profile, "user.js"), PREFERENCES);
  const options = { env: { ...process.env, HOME: profile }, stdio: "ignore" };
  const firefox = spawn("firefox-esr", ["--headless", "--marionette", "--no-remote", "--profile", profile], options);
  await once(firefox, "spawn");
  const ended = once(firefox, "exit");
  context.after(async () => {
    firefox.kill();
    await ended;
    rmSync(profile, { recursive: true, maxRetries: 5 });
  });
  const portFile = join(profile, "MarionetteActivePort");
  const socket = connect(await eventually(() => existsSync(portFile) && Number(readFileSync(portFile))), "127.0.0.1");
  context.after(() => socket.destroy());
  const incoming = messages(socket);
  await incoming.next();
  return async (command, parameters = {}) => {
    const text = JSON.stringify([0, 1, `WebDriver:${command}`, parameters]);
    socket.write(`${Buffer.byteLength(text)}:${text}`);
    const [, , error, result] = (await incoming.next()).value;
    assert.equal(error, null);
    return result?.value;
  };
}

test("in Firefox the page shows a step, moves, evaluates, lists calls and follows an origin", async (context) => {
  const server = await serveRecording("shop.clj");
  context.after(server.stop);
  const send = await startFirefox(context);
  const run = (script, ...args) => send("ExecuteScript", { script, args });
  const text = (selector) => run("return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent).join('')", selector);
  const spells = async (selector, expected) => {
    await eventually(async () => (await text(selector)) === expected);
    assert.equal(await text(selector), expected);
  };
  const press = (keys) => {
    const actions = [...keys].flatMap((value) => [{ type: "keyDown", value }, { type: "keyUp", value }]);
    return send("PerformActions", { actions: [{ type: "key", id: "keyboard", actions }] });
  };
  const [enter, escape, right] = ["\uE007", "\uE00C", "\uE014"];

  await send("NewSession");
  await send("Navigate", { url: server.url });
  await spells("#tree [aria-current] .name", "(ns shop)");
  await press(`e:goto shop/discount 2${enter}${escape}`);
  await spells("#locals .row", "quantity12");
  await spells(".unexecuted", "(* 0 quantity)");
  await press(`${right}c`);
  await spells(".current", "quantity");
  await spells("#calls [aria-current]", "2122");
  await press("o");
  await spells(".pointed", "12");
  assert.notEqual(await run("return getComputedStyle(document.body).backgroundColor"), "rgba(0, 0, 0, 0)");
});

// The web page's server: whom it answers, and what it does with bad requests.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { after, test } from "node:test";
import { FRAMELET, serve, serveRecording } from "./serving.mjs";

const server = await serveRecording("shop.clj");
const { host, port, searchParams } = new URL(server.url);
const token = searchParams.get("token");
after(server.stop);

async function send(path, { body, ...options } = {}) {
  const sent = request({ host: "127.0.0.1", port, path, method: body ? "POST" : "GET", agent: false, ...options });
  const [response] = await once(sent.end(body), "response");
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

const call = (name, args, headers) =>
  send(`/${token}/api/${name}`, { body: JSON.stringify({ edition: 1, ...args }), headers });

test("it listens on loopback alone", () => {
  const hexPort = Number(port).toString(16).toUpperCase().padStart(4, "0");
  const listening = new RegExp(`(\\w+):${hexPort} \\w+:0000 0A`, "g");
  const addresses = [...readFileSync("/proc/net/tcp", "utf8").matchAll(listening)].map((match) => match[1]);
  assert.deepEqual(addresses, ["0100007F"]);
});

test("every request needs the token", async () => {
  assert.match(token, /^[0-9a-f]{32}$/);
  const wrong = "0".repeat(32);
  for (const path of ["/", "/?token=", `/?token=${wrong}`, `/?token=${token.slice(1)}`, "/main.js", `/${wrong}/main.js`]) {
    assert.equal((await send(path)).status, 403, path);
  }
  assert.equal((await send(`/${wrong}/api/status`, { body: "{}" })).status, 403);
  assert.equal((await send(`/?token=${token}`)).status, 200);
  assert.equal((await send(`/${token}/main.js`)).status, 200);
});

test("another Host or Origin is refused, token or not", async () => {
  const refused = [
    { Host: `other.test:${port}` },
    { Host: `localhost.other.test:${port}` },
    { Origin: "http://other.test" },
    { Origin: "http://127.0.0.1:1" },
    { Origin: "null" },
  ];
  for (const headers of refused) assert.equal((await call("status", {}, headers)).status, 403, JSON.stringify(headers));
  for (const headers of [{ Origin: `http://${host}` }, { Host: "localhost:8000", Origin: "http://localhost:8000" }]) {
    assert.equal((await call("status", {}, headers)).status, 200);
  }
});

test("the page may load nothing from elsewhere, and run no inline script", async () => {
  const policy = (await send(`/?token=${token}`)).headers["content-security-policy"];
  assert.match(policy, /^default-src 'none'; script-src 'self';/);
  assert.doesNotMatch(policy, /unsafe|\*|http/);
});

test("a bad request gets its reason, and the server goes on", async () => {
  const refusals = [
    [await call("evaluate", { text: "1".repeat(300_000) }), 413, /too large/],
    [await send("/", { headers: { Padding: "x".repeat(40_000) } }), 431, /header/],
    [await send(`/${token}/api/status`, { body: "{" }), 400, /JSON object/],
    [await send(`/${token}/api/status`), 405, /method/],
    [await send(`/${token}/../http.c`), 404, /no such file/],
    [await call("nothing", {}), 404, /no call named "nothing"/],
    [await call("step", { at: { thread: 1, index: 1e9 }, frame: 0 }), 404, /no such step/],
    [await call("inspect", { handle: -1 }), 410, /Reload/],
    [await call("functions", { edition: 0 }), 409, /has changed/],
    [await call("control", { action: "clear" }), 400, /no recorder/],
  ];
  for (const [response, status, reason] of refusals) {
    assert.equal(response.status, status, response.body);
    assert.match(response.body, reason);
  }
  assert.equal((await call("status", {})).status, 200);
});

test("each process has a token of its own, and a REPL ends with its input", async () => {
  const repl = await serve([], ":dbg\n");
  repl.child.stdin.end();
  assert.deepEqual(await once(repl.child, "exit"), [0, null]);
  assert.notEqual(new URL(repl.url).searchParams.get("token"), token);
});

test("without a usable libmicrohttpd, it says what to install and the REPL goes on", (context) => {
  const folder = mkdtempSync(join(tmpdir(), "framelet-web-"));
  context.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "libmicrohttpd.so.12"), "");
  const env = { ...process.env, LD_LIBRARY_PATH: folder };
  const { stdout, stderr } = spawnSync(FRAMELET, { input: ":dbg\n(* 6 7)\n", env, encoding: "utf8" });
  assert.match(stdout + stderr, /install the package libmicrohttpd12/);
  assert.match(stdout, /42/);
});

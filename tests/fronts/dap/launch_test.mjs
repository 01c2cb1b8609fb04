// What can be launched, where its output goes, and how a session ends.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { editorOn, FRAMELET } from "./client.mjs";

const framed = (text) => `Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`;

function isRunning(pid) {
  try {
    return !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, "utf8"));
  } catch {
    return false;
  }
}

test("all output is events, that of subprocesses too, and the protocol is not the program's input", async (t) => {
  const editor = editorOn(t, {
    "src/app.clj": `(ns app (:require [babashka.process :refer [shell]]))
(defn -main [& args]
  (prn args (System/getenv "WHO") (read-line))
  (shell "sh" "-c" "cat; printf 'Content-Length: 2\\\\r\\\\n\\\\r\\\\n'; echo sub >&2")
  (print (apply str (repeat 100000 "😀é")))
  (clojure.debug/debug-repl)
  (System/exit 7))`,
  });
  await editor.begin({ main: "app", args: ["-x", "b c"], env: { WHO: "me" }, noDebug: true }, () => editor.breakAt("src/app.clj", { line: 3 }));
  assert.equal((await editor.take("exited")).exitCode, 7);
  assert.ok(editor.printed.stdout === `("-x" "b c") "me" nil\nContent-Length: 2\r\n\r\n${"😀é".repeat(100000)}`);
  assert.equal(editor.printed.stderr, "sub\n");
  await assert.rejects(editor.evaluate("1"), /No program/);
});

test("tests stop at a failed assertion", async (t) => {
  const editor = editorOn(t, {
    "test/a_test.clj": "(ns a-test (:require [clojure.test :refer :all]))\n(deftest adds\n  (let [n 2]\n    (is (= 3 n))))",
  });
  await editor.begin({ tests: ["a-test/adds"] }, async () => {
    await editor.breakAt("test/a_test.clj", { line: 2 });
    await editor.ask("setExceptionBreakpoints", { filters: ["failures"] });
  });
  assert.equal((await editor.stopped()).range[0], 3);
  const failure = await editor.move("continue");
  assert.deepEqual([failure.reason, failure.range[0], await editor.locals()], ["exception", 4, { n: "2" }]);
  assert.match(editor.printed.stdout, /FAIL in \(adds\)/);
  assert.equal(await editor.finish(), 1);
});

test("a jar's source comes by reference, and takes breakpoints", async (t) => {
  const library = "(ns lib)\n(defn twice [f]\n  (f)\n  (f))\n";
  const editor = editorOn(t, { "lib.clj": library, "a.clj": "(require 'lib)\n(lib/twice (fn []\n  (prn 1)))" });
  execFileSync("python3", ["-m", "zipfile", "-c", "lib.jar", "lib.clj"], { cwd: editor.folder });
  await editor.begin({ program: "a.clj", classpath: "lib.jar" }, () => editor.breakAt("a.clj", { line: 3 }));
  const { source } = (await editor.stopped()).frames[1];
  assert.equal(source.path, undefined);
  assert.equal((await editor.ask("source", { source, sourceReference: source.sourceReference })).content, library);
  const { breakpoints } = await editor.ask("setBreakpoints", { source, breakpoints: [{ line: 4 }] });
  assert.equal(breakpoints[0].verified, true);
  assert.deepEqual((await editor.move("continue")).range, [4, 3, 4, 6]);
});

test("a context file opens with its source, though the script is gone", async (t) => {
  const script = "(defn f [x]\n  (/ 1 x))\n(f 0)";
  const editor = editorOn(t, { "a.clj": script });
  spawnSync(FRAMELET, ["--save-contexts", ".", "a.clj"], { cwd: editor.folder });
  rmSync(join(editor.folder, "a.clj"));
  await editor.begin({ program: "error.ctx" });
  const { reason, range, frames } = await editor.stopped();
  assert.deepEqual([reason, range, frames[0].canRestart], ["exception", [2, 3, 2, 10], false]);
  assert.equal((await editor.ask("source", frames[0].source)).content, script);
  assert.equal(await editor.evaluate("(f (inc x))"), "1");
  await assert.rejects(editor.ask("next", { threadId: 1 }), /copy of a scope/);
  assert.equal(await editor.finish(), 0);
});

test("a program in the editor's terminal reads its input there", async (t) => {
  const editor = editorOn(t, { "a.clj": "(let [line (read-line)]\n  (prn line))" });
  await editor.initializeRequest({ adapterID: "framelet", supportsRunInTerminalRequest: true });
  // The test client knows no requests from an adapter, so this one is taken from the wire.
  editor.adapter.stdout.on("data", (bytes) => {
    const request = bytes.toString().split(/Content-Length: \d+\r\n\r\n/).find((text) => text.includes("runInTerminal"));
    if (!request) return;
    const { args, cwd } = JSON.parse(request).arguments;
    spawn(args[0], args.slice(1), { cwd }).stdin.end("typed\n");
  });
  await editor.launchRequest({ program: "a.clj", cwd: editor.folder, console: "integratedTerminal" });
  await editor.breakAt("a.clj", { line: 2 });
  await editor.configurationDoneRequest();
  await editor.stopped();
  assert.deepEqual(await editor.locals(), { line: '"typed"' });
  await editor.ask("continue", { threadId: 1 });
  await editor.take("terminated");
});

test("a bad request is refused with its cause, and the session goes on", async (t) => {
  const editor = editorOn(t, { "a.clj": "1" });
  await editor.initializeRequest();
  const launch = (args) => editor.launchRequest({ cwd: editor.folder, ...args });
  await assert.rejects(launch({}), /just one of "program"/);
  await assert.rejects(launch({ program: "b.clj" }), /b\.clj, which is not a file/);
  await assert.rejects(launch({ program: "a.clj", args: "x" }), /"args" must be a list of strings/);
  await assert.rejects(editor.breakAt("a.clj", { line: "1" }), /"line" must be a whole number/);
  await launch({ program: "a.clj" });
  await assert.rejects(editor.ask("disassemble", {}), /no disassemble request/);
  await assert.rejects(editor.ask("scopes", { frameId: 99 }), /gone/);
});

test("a launch fails if the program cannot start", async (t) => {
  const [option, file] = [editorOn(t, { "a.clj": "1" }), editorOn(t, { "a.ctx": "no context" })];
  await assert.rejects(option.begin({ program: "a.clj", options: ["--nope"] }), /did not start/);
  assert.match(option.printed.stderr, /unknown option --nope/);
  await assert.rejects(file.begin({ context: "a.ctx" }), /Cannot open .*a\.ctx/);
});

test("a malformed or oversized message ends the session, with the reason", () => {
  const refused = [
    ["Content-Length: 99999999999999999999999\r\n\r\n", /limit is 16777216/],
    ["GET / HTTP/1.1\r\nHost: x\r\n\r\n", /no Content-Length/],
    ["x".repeat(5000), /header is longer/],
    [framed("{nope"), /not JSON/],
    [framed("[".repeat(100000)), /not JSON/],
    [framed("[1]"), /not an object/],
    [framed('{"type":"request"}'), /lacks a seq/],
  ];
  for (const [input, reason] of refused) {
    const { status, stderr } = spawnSync(FRAMELET, ["dap"], { input, encoding: "utf8" });
    assert.match(stderr, reason);
    assert.equal(status, 1);
  }
});

const endings = {
  "the editor disconnects": (editor) => editor.disconnectRequest(),
  "the editor vanishes": (editor) => editor.adapter.stdin.destroy(),
  "the adapter is interrupted": (editor) => editor.adapter.kill("SIGINT"),
  "the adapter is killed": (editor) => editor.adapter.kill("SIGKILL"),
};
for (const [ending, end] of Object.entries(endings)) {
  test(`a stopped program and its subprocess end when ${ending}`, async (t) => {
    const editor = editorOn(t, {
      "a.clj": `(.addShutdownHook (Runtime/getRuntime) (Thread. #(spit "hook" "")))
(def child (.start (ProcessBuilder. ["sleep" "100"])))
(spit "went-on" "")`,
    });
    await editor.begin({ program: "a.clj" }, () => editor.breakAt("a.clj", { line: 3 }));
    await editor.stopped();
    const pids = JSON.parse(await editor.evaluate('(symbol (str "[" (.pid child) "," (.pid (java.lang.ProcessHandle/current)) "]"))'));
    assert.ok(pids.every(isRunning));
    const [[status, signal]] = await Promise.all([once(editor.adapter, "close"), end(editor)]);
    assert.ok(status === 0 || signal === "SIGKILL", `the status is ${status}`);
    for (let tries = 0; pids.some(isRunning); tries++) {
      assert.ok(tries < 1000, "a process is left");
      await setTimeout(20);
    }
    assert.deepEqual(["hook", "went-on"].map((name) => existsSync(join(editor.folder, name))), [true, false]);
  });
}

test("files keep the paths that the editor used, through a symbolic link", async (t) => {
  const editor = editorOn(t, {
    "real/src/shop.clj": "(ns shop (:require till))\n(defn open []\n  (till/ring))",
    "real/src/till.clj": "(ns till)\n(defn ring []\n  (println 1))",
    "real/a.clj": "(require 'shop)\n(shop/open)",
  });
  const link = join(editor.folder, "link");
  symlinkSync("real", link);
  await editor.begin({ program: "a.clj", cwd: link, classpath: "src" }, () => editor.breakAt("link/src/till.clj", { line: 3 }));
  const paths = (await editor.stopped()).frames.map(({ source }) => source.path);
  assert.deepEqual(paths, ["src/till.clj", "src/shop.clj", "a.clj"].map((file) => join(link, file)));
});

test("a launch takes the project's aliases", async (t) => {
  const editor = editorOn(t, {
    "deps.edn": '{:aliases {:dev {:extra-paths ["dev"]} :tools {:extra-paths ["tools"]}}}',
    "dev/start.clj": "(ns start (:require helper)) (defn -main [] (print helper/word))",
    "tools/helper.clj": '(ns helper) (def word "found")',
  });
  await editor.begin({ main: "start", aliases: ["dev", ":tools"] });
  assert.equal((await editor.take("exited")).exitCode, 0);
  assert.equal(editor.printed.stdout, "found");
});

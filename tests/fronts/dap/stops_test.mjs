// Breakpoints, stepping, and looking at a program that has stopped.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { editorOn } from "./client.mjs";

const SQUARES = `(defn square [n]
  (* n n))

;; A comment.
(defn total [xs]
  (let [label "é😀" sum (reduce + (mapv square xs))]
    (println label sum)
    sum))

(total [1 2 3 4])
(println "done")
`;

test("the test client's own launch sequence hits a breakpoint", async (t) => {
  const editor = editorOn(t, { "a.clj": SQUARES });
  const program = join(editor.folder, "a.clj");
  await editor.hitBreakpoint({ program }, { path: program, line: 2 });
  const { frames, range } = await editor.stopped();
  assert.deepEqual(range, [2, 3, 2, 10]);
  assert.deepEqual(frames.map(({ name }) => name), ["user/square", "user/total", "top level"]);
  assert.deepEqual(await editor.ask("threads"), { threads: [{ id: 1, name: "main" }] });
  assert.deepEqual(await editor.locals(frames[1].id), { xs: "[1 2 3 4]", label: '"é😀"' });
  const page = await editor.ask("stackTrace", { threadId: 1, startFrame: 1, levels: 1 });
  assert.deepEqual(page, { totalFrames: 3, stackFrames: [frames[1]] });
  await editor.breakAt("a.clj");
  assert.equal(await editor.finish(), 0);
  assert.equal(editor.printed.stdout, "é😀 30\ndone\n");
  await editor.take("terminated");
  await editor.disconnectRequest();
  assert.deepEqual(await editor.exit, [0, null]);
});

test("columns are UTF-16 units, and breakpoints may come before the launch", async (t) => {
  const editor = editorOn(t, { "a.clj": SQUARES });
  await editor.initializeRequest({ adapterID: "framelet", linesStartAt1: false, columnsStartAt1: false });
  const source = { path: join(editor.folder, "a.clj") };
  const { breakpoints } = await editor.ask("breakpointLocations", { source, line: 5 });
  assert.deepEqual(breakpoints.map(({ column }) => column), [2, 24, 34]);
  await editor.breakAt("a.clj", { line: 5, column: 33 });
  await editor.configurationDoneRequest();
  await editor.launchRequest({ program: source.path });
  assert.deepEqual((await editor.stopped()).range, [5, 34, 5, 50]);
});

test("a breakpoint moves to code, stands for a defn's calls, or says what is wrong", async (t) => {
  const editor = editorOn(t, { "a.clj": SQUARES });
  const asked = [{ line: 3 }, { line: 8 }, { line: 40 }, { line: 2, condition: "(= n" }, { line: 2, hitCondition: "x" }];
  const set = await editor.begin({ program: "a.clj" }, () => editor.breakAt("a.clj", ...asked));
  assert.deepEqual(set.map(({ verified }) => verified), [true, false, false, false, false]);
  assert.equal(set[0].line, 5);
  assert.match(set.map(({ message }) => message).join(), /loaded yet.*line 40.*middle of a form.*hit count/);
  const stop = await editor.stopped();
  assert.deepEqual([stop.frames[0].name, stop.hitBreakpointIds], ["user/total", [set[0].id]]);
  const changed = await editor.take("breakpoint");
  assert.deepEqual(changed.breakpoint, { id: set[1].id, verified: true, line: 8, column: 5, endLine: 8, endColumn: 8 });
  assert.deepEqual((await editor.move("continue")).range, [8, 5, 8, 8]);
});

test("conditions, hit counts, logpoints and function breakpoints", async (t) => {
  const editor = editorOn(t, { "a.clj": SQUARES });
  await editor.begin({ program: "a.clj" }, async () => {
    await editor.breakAt(
      "a.clj",
      { line: 2, logMessage: "n={n} {(:a {:a \"}\"})} {(/ n 0)}", hitCondition: "%4" },
      { line: 2, condition: "(odd? n)", hitCondition: "2" },
      { line: 7, condition: "(nope)" },
    );
    await editor.ask("setFunctionBreakpoints", { breakpoints: [{ name: "total" }] });
  });
  assert.equal((await editor.stopped()).reason, "function breakpoint");
  await editor.move("continue");
  assert.deepEqual(await editor.locals(), { n: "3" });
  assert.equal((await editor.move("continue")).range[0], 7);
  assert.match(editor.printed.console, /^n=4 } <Divide by zero>\nThe breakpoint's condition failed.*nope/s);
});

test("stepping in, over and out, setting a local and restarting a frame", async (t) => {
  const editor = editorOn(t, { "a.clj": "(defn square [n]\n  (* n n))\n(defn f [a]\n  (prn (square a))\n  (prn a))\n(f 3)\n" });
  await editor.begin({ program: "a.clj", stopOnEntry: true });
  const entry = await editor.stopped();
  assert.deepEqual([entry.reason, entry.range], ["entry", [1, 1, 2, 11]]);
  await editor.breakAt("a.clj", { line: 4 });
  await editor.move("continue");
  await editor.breakAt("a.clj");
  assert.deepEqual((await editor.move("stepIn")).range, [4, 8, 4, 18]);
  assert.deepEqual((await editor.move("stepIn")).range, [2, 3, 2, 10]);
  const { variablesReference } = await editor.scope("Locals");
  assert.equal((await editor.ask("setVariable", { variablesReference, name: "n", value: "(+ n 7)" })).value, "10");
  assert.deepEqual(await editor.texts({ variablesReference }), { n: "10" });
  assert.equal((await editor.move("stepOut")).reason, "step");
  await assert.rejects(editor.children({ variablesReference }), /moved on/);
  assert.deepEqual(await editor.texts(await editor.scope("Result")), { "=>": "100" });
  assert.deepEqual((await editor.move("next")).range, [5, 3, 5, 10]);
  assert.equal(editor.printed.stdout, "100\n");
  const again = await editor.move("restartFrame", { frameId: editor.frameId });
  assert.deepEqual([again.reason, again.range], ["restart", [4, 3, 4, 19]]);
  await editor.finish();
  assert.equal(editor.printed.stdout, "100\n9\n3\n");
});

test("variables come in pages, and nothing that an editor shows realises a seq", async (t) => {
  const editor = editorOn(t, {
    "a.clj": `(def ^:dynamic *rate* 1)
(defn f [v lazy m endless box]
  (count v))
(binding [*rate* 2]
  (f (vec (range 200000)) (map prn [1]) {:a {nil 1} "b" #{2}} (iterate inc 0) (atom [5])))`,
  });
  await editor.begin({ program: "a.clj" }, () => editor.breakAt("a.clj", { line: 3 }));
  await editor.stopped();
  const [v, lazy, m, endless, box] = await editor.children(await editor.scope("Locals"));
  assert.equal(v.indexedVariables, 200000);
  assert.deepEqual(await editor.texts(v, { filter: "indexed", start: 199998, count: 5 }), { 199998: "199998", 199999: "199999" });
  assert.deepEqual(await editor.children(v, { filter: "named" }), []);
  const more = (await editor.children(v)).at(-1);
  assert.equal(more.value, "199000 more");
  assert.equal((await editor.children(more))[0].name, "1000");
  assert.match(lazy.value, /unrealised/);
  assert.equal(lazy.variablesReference, 0);
  assert.deepEqual(await editor.texts(endless), { 0: "0", "...": "<unrealised>" });
  const [a, b] = await editor.children(m);
  assert.deepEqual([a.evaluateName, await editor.texts(a), await editor.texts(b)], ["(get m :a)", { nil: "1" }, { 0: "2" }]);
  assert.deepEqual(await editor.texts(box), { ":val": "[5]" });
  assert.deepEqual(await editor.texts(await editor.scope("Dynamic bindings")), { "user/*rate*": "2" });
  for (const context of ["hover", "watch", "clipboard"]) assert.match(await editor.evaluate("lazy", context), /unrealised/);
  await assert.rejects(editor.evaluate("(prn 1)", "hover"), /only names/);
  assert.equal(editor.printed.stdout, "");
  assert.equal(await editor.evaluate("(count lazy)"), "1");
  assert.equal(editor.printed.stdout, "1\n");
});

test("the debug console evaluates in any frame, completes, and takes the prompt's commands", async (t) => {
  const editor = editorOn(t, { "a.clj": SQUARES });
  await editor.begin({ program: "a.clj" }, () => editor.breakAt("a.clj", { line: 2, condition: "(= n 2)" }));
  const { frames } = await editor.stopped();
  assert.equal(await editor.evaluate("(square n) (inc *1)"), "5");
  assert.equal(await editor.evaluate("(count xs)", "watch", frames[1].id), "4");
  await assert.rejects(editor.evaluate("(square nil)"), /NullPointerException/);
  const { targets } = await editor.ask("completions", { frameId: frames[1].id, text: "(str labe)", column: 10 });
  assert.deepEqual(targets, [{ label: "label", type: "variable", start: 5, length: 4 }]);
  const spin = editor.evaluate('(do (println "spinning") (loop [] (recur)))');
  await editor.awaitOutput("spinning");
  await Promise.all([assert.rejects(spin, /Abandoned/), editor.pauseRequest({ threadId: 1 })]);
  await editor.evaluate(":return 1000");
  await editor.take("continued");
  await editor.take("exited");
  assert.match(editor.printed.stdout, / 1026\n/);
});

test("exception filters", async (t) => {
  const files = { "a.clj": '(defn f [x]\n  (/ 1 x))\n(try (f 0) (catch Exception _))\n(throw (ex-info "last" {} (Error. "why")))' };
  const editor = editorOn(t, files);
  await editor.begin({ program: "a.clj" }, () => editor.ask("setExceptionBreakpoints", { filters: ["all"] }));
  const caught = await editor.stopped();
  assert.deepEqual([caught.reason, caught.text, caught.range], ["exception", "Divide by zero", [2, 3, 2, 10]]);
  assert.equal((await editor.ask("exceptionInfo", { threadId: 1 })).breakMode, "always");

  const other = editorOn(t, files);
  await other.begin({ program: "a.clj" }, () => other.ask("setExceptionBreakpoints", { filters: ["uncaught"] }));
  assert.equal((await other.stopped()).range[0], 4);
  const { exceptionId, breakMode, details } = await other.ask("exceptionInfo", { threadId: 1 });
  assert.deepEqual([exceptionId, breakMode, details.innerException[0].message], ["clojure.lang.ExceptionInfo", "unhandled", "why"]);
  assert.equal(await other.finish(), 1);
  assert.match(other.printed.stderr, /last/);
});

test("a restart after an error runs the finally clauses, and stops in the new definition", async (t) => {
  const editor = editorOn(t, { "a.clj": "(defn f [a]\n  (/ 1 a))\n(defn g [b]\n  (try (f b) (finally (prn :closed))))\n(prn (g 0))" });
  await editor.begin({ program: "a.clj" }, () => editor.ask("setExceptionBreakpoints", { filters: ["uncaught"] }));
  const { frames } = await editor.stopped();
  await editor.evaluate("(defn g [b] (str b :new))");
  const again = await editor.move("restartFrame", { frameId: frames[1].id });
  assert.deepEqual([again.range, again.frames.map(({ name }) => name)], [[1, 13, 1, 25], ["user/g", "top level"]]);
  assert.equal((await editor.move("stepOut")).range[0], 5);
  await editor.finish();
  assert.equal(editor.printed.stdout, ':closed\n"0:new"\n');
});

test("pause, and threads that stop and go on by themselves", async (t) => {
  const editor = editorOn(t, {
    "a.clj": `(defn done? [] false)
(defn work [n]
  (inc n))
(def worker (doto (Thread. #(prn (work 1)) "worker") .start))
(println "looping")
(loop [turn 0]
  (when-not (done?) (recur (inc turn))))`,
  });
  await editor.begin({ program: "a.clj" }, () => editor.breakAt("a.clj", { line: 3 }, { line: 7, condition: "(neg? turn)" }));
  const worker = await editor.stopped();
  await editor.awaitOutput("looping");
  const { threads } = await editor.ask("threads");
  assert.deepEqual(threads, [{ id: 1, name: "main" }, { id: worker.threadId, name: "worker" }]);
  await assert.rejects(editor.ask("next", { threadId: 1 }), /not stopped/);
  const main = await editor.move("pause", { threadId: 1 });
  assert.deepEqual([main.reason, main.threadId], ["pause", 1]);
  await editor.ask("continue", { threadId: 1 });
  assert.deepEqual(await editor.locals(worker.frames[0].id), { n: "1" });
  await editor.ask("continue", { threadId: worker.threadId });
  await editor.awaitOutput("2\n");
  const [response] = await Promise.allSettled([editor.ask("evaluate", { expression: "(defn done? [] true)" })]);
  assert.match(response.value?.result ?? response.reason.message, /done\?|has ended/);
  assert.equal((await editor.take("exited")).exitCode, 0);
});

test("a data breakpoint stops after a change, and a filter of classes at a caught exception", async (t) => {
  const program = `(def stock (atom 10))
(defn take-out [n]
  (swap! stock - n))
(run! take-out [3 8])
(try (quot 1 0) (catch Exception _))
(try (Long/parseLong "x") (catch Exception _))
`;
  const editor = editorOn(t, { "a.clj": program });
  await editor.begin({ program: "a.clj" }, async () => {
    await editor.breakAt("a.clj", { line: 4 });
    const filterOptions = [{ filterId: "classes", condition: "NumberFormatException, IOException" }];
    await editor.ask("setExceptionBreakpoints", { filters: [], filterOptions });
  });
  await editor.stopped();
  const frameId = editor.frameId;
  assert.equal((await editor.ask("dataBreakpointInfo", { name: "12", frameId })).dataId ?? null, null);
  const { dataId } = await editor.ask("dataBreakpointInfo", { name: "stock", frameId });
  await editor.ask("setDataBreakpoints", { breakpoints: [{ dataId, condition: "(neg? *value*)" }] });
  assert.equal((await editor.move("continue")).reason, "data breakpoint");
  assert.deepEqual(await editor.locals(), { n: "8" });
  const thrown = await editor.move("continue");
  assert.deepEqual([thrown.reason, thrown.range[0]], ["exception", 6]);
  assert.equal(await editor.finish(), 0);
});

test("a stop in a callback has Java's frames as labels, and Java's objects their fields", async (t) => {
  const editor = editorOn(t, {
    "a.clj": `(let [point (java.awt.Point. 1 2)]
  (.ifPresent (java.util.OptionalInt/of 3) (fn [n]
    (println n (.-x point)))))
`,
  });
  await editor.begin({ program: "a.clj" }, () => editor.breakAt("a.clj", { line: 3 }));
  const { frames } = await editor.stopped();
  assert.deepEqual(frames.map(({ presentationHint }) => presentationHint), [undefined, "label", undefined]);
  assert.match(frames[1].name, /OptionalInt\.ifPresent/);
  assert.match((await editor.locals(frames[0].id)).point, /java\.awt\.Point .* \{:x 1, :y 2\}/);
  assert.equal(await editor.finish(), 0);
});

// Going back: at a live stop that was recorded, and in a recording's file.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { editorOn, FRAMELET } from "./client.mjs";

const COUNTING = `(defn add! [total n]
  (swap! total + n))
(defn run [total]
  (add! total 1)
  (add! total 10)
  (add! total 100)
  (/ (swap! total identity) 0))
(run (atom 0))
`;

test("from a launch to a step back, and forward to the present again", async (t) => {
  const editor = editorOn(t, { "a.clj": COUNTING });
  await editor.begin({ program: "a.clj", record: true }, () => editor.breakAt("a.clj", { line: 7 }));
  const present = await editor.stopped();
  const back = await editor.move("stepBack");
  assert.deepEqual([back.reason, back.range], ["step", [6, 3, 6, 19]]);
  assert.equal((await editor.locals())["*value*"], "111");
  await assert.rejects(editor.ask("restartFrame", { frameId: editor.frameId }));
  await editor.stopped();

  const [, { id }] = await editor.breakAt("a.clj", { line: 7 }, { line: 2, condition: "(< n 100)" });
  assert.deepEqual((await editor.move("reverseContinue")).hitBreakpointIds, [id]);
  assert.equal(await editor.evaluate("[n @total]"), "[10 11]");
  assert.match((await editor.locals()).total, /:val 11\b/);
  await editor.move("reverseContinue");
  assert.equal(await editor.evaluate("[n @total]", "watch"), "[1 1]");
  assert.equal((await editor.move("reverseContinue")).reason, "entry");
  await editor.move("continue");
  await editor.move("continue");
  assert.deepEqual((await editor.move("continue")).range, present.range);
  assert.equal(await editor.evaluate("@total"), "111");
  assert.equal(await editor.finish(), 1);
});

test("a step back from a function that is returning stays in it", async (t) => {
  const editor = editorOn(t, { "a.clj": "(defn f [n]\n  (prn n)\n  n)\n(f 1)" });
  await editor.begin({ program: "a.clj", record: true }, () => editor.breakAt("a.clj", { line: 2 }));
  await editor.stopped();
  assert.deepEqual((await editor.move("next")).range, [3, 3, 3, 4]);
  assert.deepEqual((await editor.move("stepBack")).range, [2, 3, 2, 10]);
});

test("a step back without a recording says what to do, and the stop stands", async (t) => {
  const editor = editorOn(t, { "a.clj": COUNTING });
  await editor.begin({ program: "a.clj", record: false }, () => editor.breakAt("a.clj", { line: 7 }));
  const { range } = await editor.stopped();
  await assert.rejects(editor.move("stepBack"), /"record": true/);
  assert.deepEqual((await editor.stopped()).range, range);
});

test("a recording opens at its first step, and goes to breakpoints and to its error", async (t) => {
  const editor = editorOn(t, { "a.clj": COUNTING });
  spawnSync(FRAMELET, ["record", "-o", "a.rec", "a.clj"], { cwd: editor.folder });
  rmSync(join(editor.folder, "a.clj"));
  await editor.begin({ recording: "a.rec" }, () => editor.ask("setExceptionBreakpoints", { filters: ["uncaught"] }));
  const { reason, frames } = await editor.stopped();
  assert.equal(reason, "entry");
  const { source } = frames[0];
  const { breakpoints } = await editor.ask("setBreakpoints", { source, breakpoints: [{ line: 5 }] });
  assert.equal(breakpoints[0].verified, true);
  assert.deepEqual((await editor.move("continue")).range, [5, 3, 5, 18]);
  assert.equal((await editor.move("stepIn")).range[0], 6);

  const thrown = await editor.move("continue");
  assert.deepEqual([thrown.reason, thrown.range], ["exception", [7, 3, 7, 31]]);
  assert.equal((await editor.ask("exceptionInfo", { threadId: 1 })).description, "Divide by zero");
  await editor.ask("setFunctionBreakpoints", { breakpoints: [{ name: "user/add!" }] });
  const entered = await editor.move("reverseContinue");
  assert.deepEqual(entered.frames.map(({ name }) => name), ["user/add!", "user/run", "top level"]);
  assert.equal(await editor.evaluate("[n @total]"), "[100 11]");
  assert.equal((await editor.move("stepOut")).range[0], 6);
  await editor.move("continue");
  await editor.move("continue");
  assert.equal(await editor.finish(), 0);
});

test(":origin at the console lists the hops, and the editor goes to their end", async (t) => {
  const editor = editorOn(t, { "a.clj": "(defn rate [m]\n  (:rate m))\n(defn cost [r]\n  (* 2 r))\n(cost (rate {:rte 1}))" });
  await editor.begin({ program: "a.clj", record: true }, () => editor.breakAt("a.clj", { line: 4 }));
  await editor.stopped();
  assert.match(await editor.evaluate(":origin r"), /passed to user\/cost[^]*`m` has no key :rate; it has :rte/);
  assert.deepEqual((await editor.stopped()).range, [2, 3, 2, 12]);
});

// What keeps the page from getting stuck, doing harm or losing its place.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  box, click, counts, evaluates, goToCall, isInside, local, page, press, says, scrolled, shows, spells, stepNumber, tab, type, until,
} from "./browser.mjs";
import { serve, serveRecording } from "./serving.mjs";

const NS = "a.namespace.of.thirty-nine.characters.x";

const server = await serveRecording("corners.clj");
after(server.stop);
await page.goto(server.url);

const go = (name, number = 1) => goToCall(`${NS}/${name}`, number);

test("def asks before it replaces, knows aliases, and a second one holds", async () => {
  const define = async (name) => {
    await click('[aria-label="Define a var to this value"]');
    await type("#define-name", name);
  };
  for (const number of [1, 2]) {
    await go("take-out", number);
    await local("n");
    await shows("#breadcrumbs", "n");
    await define("mine");
    await says(/Defined #'user\/mine/);
    await evaluates("user/mine", number === 1 ? "3" : "8");
  }
  await define(`${NS}/config`);
  await shows("#define-warning", `That name is #'${NS}/config.`);
  await evaluates("config", "{:port 80}");
  await click("#define-button");
  await says(/Defined .*config/);
  await evaluates("config", "8");
  await define("text/extra");
  await says(/Defined #'clojure.string\/extra/);
  await define("nowhere/extra");
  await says(/no namespace or alias nowhere/);
});

test("endless work can be interrupted after a reload, and endless output ends by itself", async () => {
  await tab("Evaluate");
  await type("#form-text", '(while true (print "0123456789"))');
  await shows(".entry:last-child .thrown", "Stopped after a million characters of output.");
  await type("#search-text", "if (loop [] (recur))");
  await page.waitForSelector("#interrupt");
  await page.reload();
  await page.click("#interrupt");
  await page.waitForSelector("#interrupt", { state: "hidden" });
});

test("Back undoes each kind of jump, and the step box takes only a step's number", async () => {
  await type("#step-number", "40");
  await until(stepNumber, "40");
  for (const jump of [() => type("#step-number", "1,200"), () => press("End"), () => press("Home"), () => page.click("#slider")]) {
    await jump();
    await until(async () => (await stepNumber()) !== "40", true);
    await page.goBack();
    await until(stepNumber, "40");
  }
  await type("#step-number", "1.5");
  await says(/A step is a whole number from 1 to/);
  assert.equal(await stepNumber(), "40");
});

test("Find explains a bare word, evaluates its form once, and takes a condition", async () => {
  await go("tick", 3);
  await type("#search-text", "tea");
  await says(/Nothing is named tea here\. For the string, type "tea"/);
  await type("#search-text", "(* 20 n)");
  await shows("#locals .value", "4");
  await press("n");
  await spells(".current", "(tick n)");
  await press("n");
  await shows("#locals .value", "40");
  await type("#search-text", "if (= 1990 *value*)");
  await shows("#locals .value", "199");
});

test("the lit expression, its value and a function's own name are in view", async () => {
  await go("far");
  await press("ArrowRight");
  await press("ArrowRight");
  await spells(".current", "(inc n)");
  for (const part of [".current:text-is('inc')", ".current:text-is(')')", ".outcome"]) assert.ok(await isInside(part, "#source"), part);
  for (const row of ["#functions .row", "#stack .row"]) {
    assert.ok(await page.$eval(`${row} .name > :last-child`, (name) => name.scrollWidth <= name.clientWidth), row);
  }
});

test("Calls opens at the current call, and it and the tree keep their place", async () => {
  await go("tick", 1);
  await tab("Evaluate");
  await type("#form-text", `:goto tick 150`);
  await shows("#locals .value", "149");
  await press("c");
  await shows("#calls [aria-current] td", "150", "149", "1490");
  const top = await scrolled("#calls");
  await click('#columns :text-is("n")');
  await shows("#calls [aria-current] td", "150", "1490");
  assert.ok(top > 0 && top === (await scrolled("#calls")));
  await tab("Call tree");
  await shows("#tree [aria-current] .name", "(tick 149)");
  const before = await box("#tree [aria-current]");
  await click('#tree .branch :text-is("Show earlier")');
  await counts('#tree .name:text-is("(tick 99)"), #tree .name[title="(tick 99)"]', 1);
  assert.deepEqual(await box("#tree [aria-current]"), before);
});

test("the Printer outlasts a new snapshot", async (context) => {
  const repl = await serve([], "(framelet.record/start!)\n(defn twice [n] (* 2 n))\n(twice 1)\n:dbg\n");
  context.after(repl.stop);
  await page.goto(repl.url);
  await goToCall("user/twice", 1);
  await page.locator('.line span:text-is("*")').click({ modifiers: ["Shift"] });
  await shows("#prints td:last-child", "2");
  repl.child.stdin.write("(twice 4)\n");
  await page.click('#recorder :text-is("Show new steps")');
  await shows("#prints td:last-child", "2", "8");
});

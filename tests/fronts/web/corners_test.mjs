// What the page says in the corners of a recording, what keeps it from getting stuck, and the ways to ask why.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { click, counts, evaluates, goToCall, page, press, shows, spells, tab, texts, type, until, word } from "./browser.mjs";
import { serve, serveContext, serveRecording } from "./serving.mjs";

const NS = "a.namespace.of.thirty-nine.characters.x";

const server = await serveRecording("corners.clj");
after(server.stop);
await page.goto(server.url);

const go = (name, number = 1) => goToCall(`${NS}/${name}`, number);
const stepNumber = () => page.inputValue("#step-number");
const says = (pattern) => until(async () => pattern.test(await page.innerText("#notice")), true);
const local = (name) => click(`#locals .row:has(.label :text-is("${name}"))`);
const box = (selector) => page.locator(selector).first().boundingBox();
const scrolled = (selector) => page.$eval(selector, (pane) => pane.scrollTop);

/** Clicks in the source, which may have to scroll first. */
async function clickWord(line, text, options) {
  await page.$eval("#source", (source, top) => source.scrollTo(0, top), (line - 4) * 20);
  await word(line, text).click(options);
}

async function isInside(inner, outer) {
  const [a, b] = [await box(inner), await box(outer)];
  return a.x >= b.x && a.y >= b.y && a.x + a.width <= b.x + b.width && a.y + a.height <= b.y + b.height;
}

test("each argument stands under its own parameter, in every arity", async () => {
  await go("conn", 2);
  await shows("#calls th", "call", "address", "{:keys [host port]}", "timeout", "a", "b", "c", "& more", "result");
  await shows("#calls [aria-current] td", "2", "", '{:host "h"}', "30", "", "", "", "", '"h:/30"');
  await shows("#calls tr:nth-child(3) td", "3", "", "", "", "1", "2", "3", "(4 5)", "2");
  await go("wide");
  await shows("#calls td:nth-child(n + 14)", "12", "13", "25");
});

test("a click goes to what ran, though it gave no value, and says when that is in another call", async () => {
  await go("spin");
  await clickWord(10, "recur");
  await spells(".current", "(conj (pop padded) i)");
  await says(/its last step/);
  await clickWord(17, "throw");
  await shows("#thread :checked", "helper");
  await go("ratio", 2);
  for (const [line, text] of [[19, "let"], [20, "if"]]) {
    await clickWord(line, text);
    await says(/where it threw/);
    await shows("#locals .value", "1", "0");
    await press("ArrowLeft");
  }
  await go("halve", 2);
  await clickWord(38, "quot");
  await says(/That call did not run it, so this is another/);
  await shows("#locals .value", "4");
  await go("spin");
  await clickWord(18, "defn");
  await shows(".outcome", "called with[4]");
  await clickWord(26, "defn");
  await says(/never called/);
});

test("what a call never began is dimmed, and the expression in which the run ended is not", async () => {
  await go("sign");
  await spells('.line[data-number="25"] .unexecuted', '-1502"minus"');
  await go("leave");
  await spells(".unexecuted", '(println "after")');
  await clickWord(36, "System/exit");
  await says(/its last step/);
});

test("a name prints its own values, a filter can be exact or a condition, and a reload keeps all that", async () => {
  const printsOnly = async (line, name, ...values) => {
    await clickWord(line, name, { modifiers: ["Shift"] });
    await until(async () => (await texts("#prints td:last-child")).slice(0, 4), values);
    await click("#printed .chip");
  };
  await printsOnly(19, "half", "2", "0");
  await printsOnly(18, "n", "4", "1");
  await printsOnly(4, "host", '"h"');
  await printsOnly(8, "i", "0", "1", "2", "3");
  await printsOnly(13, "row", ":a", ":b", ":c");
  await clickWord(34, "*", { modifiers: ["Shift"] });
  await type("#print-filter", "if (< 20 *value* 50)");
  await shows("#prints td:last-child", "30", "40");
  await type("#print-filter", "=0");
  await shows("#prints td:last-child", "0");

  await click("#prints tbody tr");
  await shows("#locals .value", "0");
  await press("u");
  await shows("#function-name", "top level");
  const splitter = await box('[data-resizes="left"]');
  await page.mouse.move(splitter.x + 3, 300);
  await page.mouse.down();
  await page.mouse.move(280, 300);
  await page.mouse.up();
  await until(async () => new URL(page.url()).hash.endsWith("/1"), true);
  await page.reload();
  await shows("#prints td:last-child", "0");
  await shows("#stack [aria-current] .name", "top level");
  assert.equal((await box("#left")).width, 272);
});

test("a seq says how far it is realised, and searching for it realises no more", async () => {
  await go("hold");
  await local("partial");
  await shows("#inspected .kind", "LazySeq, with 128 items realised so far");
  await local("endless");
  await shows("#inspected .hint", "The program never asked for the rest, if there is any.");
  await local("zeros");
  await shows("#breadcrumbs", "zeros");
  await click('[aria-label="Find this value earlier"]');
  await spells(".current", "(repeat 0)");
});

test("Loop finds each local that changes, and reaches earlier turns and outer loops", async () => {
  await go("spin");
  await clickWord(9, "<");
  await tab("Loop");
  await shows("#turns th", "turn", "i", "padded");
  await page.fill("#turns-from", "70");
  await shows("#turns th", "turn", "i", "late", "padded");
  await shows("#turns tr:nth-child(2) td:nth-child(-n + 2)", "70", "69");
  await click('#turns :text-is("Show earlier")');
  await shows("#turns tr:nth-child(2) td:nth-child(-n + 2)", "20", "19");
  await go("grid");
  await clickWord(15, "str");
  await tab("Loop");
  await shows("#turns td:last-child", "0", "1");
  await click("#loops .chip:nth-child(2)");
  await shows("#turns td:last-child", ":a", ":b", ":c");
});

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

test("Origin lists the hops of a value, and each leads to its step", async () => {
  await go("load-of");
  await clickWord(32, "str");
  await spells(".current", "(str found)");
  await local("found");
  await shows("#breadcrumbs", "found");
  await press("o");
  await shows("#origin .end .what", "It was made by (:weight row): `row` has no key :weight; it has :wieght.");
  await spells(".current", "(:weight row)");
  await click("#origin .start");
  await spells(".current", "(str found)");
  await local("rows");
  await click('#inspected .row:has-text("{:wieght 3}")');
  await click('#inspected .row:has(.label :text-is(":wieght"))');
  await shows("#inspected .whole", "3");
  await press("o");
  await shows("#origin .end .what", "It is the constant 3, at corners.clj:47:20.");
  await spells(".pointed", "3");
});

test("exceptions are listed and marked on the timeline, and one shows its stack", async () => {
  await tab("Exceptions");
  await shows("#throws td:nth-child(2)", 'ArithmeticException "Divide by zero"', 'ExceptionInfo "no"');
  await counts("#marks button", 1);
  await page.click("#marks button");
  await spells(".current", "(quot 10 half)");
  await shows("#inspected .trace:nth-child(4) > *", `${NS}/ratio`, "corners.clj:21");
});

test("an atom shows what it holds, and lists its changes", async () => {
  await go("take-out", 2);
  await press("ArrowRight");
  await shows(".outcome", "⇒(atom 7)");
  await click('[aria-label="List its changes"]');
  await shows("#changes td:is(:nth-child(2), :nth-child(3))", "10", "7", "7", "-1");
  await click("#changes tbody tr");
  await shows("#locals .value", "3");
});

test("Calls takes a condition, and reruns a function that has been defined anew", async () => {
  await go("tick", 1);
  await type("#calls-filter", "if (< m 1)");
  await says(/Unable to resolve symbol: m/);
  await type("#calls-filter", "if (< 100 *value* 130)");
  await shows("#calls td:first-child", "12", "13");
  await evaluates("(defn tick [n] (if (= n 7) :seven (* n 10)))", `#'${NS}/tick`);
  await tab("Calls");
  await click("#rerun-all");
  await shows("#calls td", "8", "70", "=> :seven");
  await page.waitForSelector('#calls :text("1 of 200 calls differ")');
  await click("#calls tbody tr");
  await press("r");
  await page.waitForSelector('.entry:last-child :text("Now => :seven")');
});

test("turns have no numbers once the first ones are dropped", async (context) => {
  const long = await serveRecording("--record-limit", "1m", "-e", "(loop [i 0] (when (< i 200000) (recur (inc i))))");
  context.after(long.stop);
  await page.goto(long.url);
  await tab("Loop");
  await shows("#turns th", "step", "i");
  await shows("#turns > .hint", "This loop began before the first step that is kept.");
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

test("a context file shows its error, frames and locals, and evaluates", async (context) => {
  const saved = await serveContext("-e", "(defn share [total n] (quot total n)) (let [people 0] (share 10 people))");
  context.after(saved.stop);
  await page.goto(saved.url);
  await spells(".current", "(quot total n)");
  await shows("#breadcrumbs", "thrown");
  await counts("#timeline:visible, #left:visible, [role=tab]:visible", 1);
  await evaluates("[total (ex-message *e)]", '[10 "Divide by zero"]');
  await press("u");
  await shows("#locals .row > *", "people", "0");
  await evaluates("people", "0");
});

// What the page says in the corners of a recording.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  box, click, clickWord, counts, goToCall, local, page, press, says, shows, spells, tab, texts, type, until,
} from "./browser.mjs";
import { serveRecording } from "./serving.mjs";

const NS = "a.namespace.of.thirty-nine.characters.x";

const server = await serveRecording("corners.clj");
after(server.stop);
await page.goto(server.url);

const go = (name, number = 1) => goToCall(`${NS}/${name}`, number);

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

test("once the start of a call is dropped, its turns have no numbers and nothing is dimmed", async (context) => {
  const long = await serveRecording("--record-limit", "1m", "-e", "(loop [i (inc 0)] (when (< i 200000) (recur (inc i))))");
  context.after(long.stop);
  await page.goto(long.url);
  await tab("Loop");
  await shows("#turns th", "step", "i");
  await shows("#turns > .hint", "This loop began before the first step that is kept.");
  await counts(".unexecuted", 0);
});

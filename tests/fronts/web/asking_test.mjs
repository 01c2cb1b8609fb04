// Asking why on the page: origins, exceptions, changes, conditions, reruns and context files.
import { after, test } from "node:test";
import {
  click, clickWord, counts, evaluates, goToCall, local, page, press, says, shows, spells, tab, type,
} from "./browser.mjs";
import { serveContext, serveRecording } from "./serving.mjs";

const NS = "a.namespace.of.thirty-nine.characters.x";

const server = await serveRecording("corners.clj");
after(server.stop);
await page.goto(server.url);

const go = (name, number = 1) => goToCall(`${NS}/${name}`, number);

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
  await click("#changes tbody tr:last-child td:nth-child(3) .value");
  await shows("#breadcrumbs", "after");
  await press("o");
  await spells(".current", "(swap! stock - n)");
  await shows("#origin > .hint", "This is not certain: an equal value could have come another way.");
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
  await shows("#calls td", "8", "7", "70", "=> :seven");
  await page.waitForSelector('#calls :text("1 of 200 calls differ")');
  await click("#calls tbody tr");
  await press("r");
  await page.waitForSelector('.entry:last-child :text("Now => :seven")');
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

// Drives the recorder's page through its panes, in Chromium.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { click, counts, evaluates, goToCall, page, press, shows, spells, tab, texts, type, until, word } from "./browser.mjs";
import { serve, serveRecording } from "./serving.mjs";

const server = await serveRecording("shop.clj");
after(server.stop);
await page.goto(server.url);

test("the functions have their counts, and their calls have columns that can be hidden", async () => {
  await tab("Functions");
  await page.fill("#function-filter", "total");
  await shows("#functions .row > *", "shop/line-total", "4", "shop/total", "1");
  await page.fill("#function-filter", "");
  await press("Escape");
  await goToCall("shop/line-total", 2);
  await shows("#calls th", "call", "product", "quantity", "result");
  await shows("#calls [aria-current] td", "2", ":cake", "12", "4500");
  await counts("#calls .thrown", 1);
  await page.click('#columns :text-is("product")');
  await shows("#calls [aria-current] td", "2", "12", "4500");
});

test("the source lights the expression, dims what did not run, and goes where it is clicked", async () => {
  await goToCall("shop/discount", 2);
  await spells(".unexecuted", "(* 0 quantity)");
  await word(11, "quot").click();
  await spells(".current", "(quot quantity 5)");
  await shows("#inspected .whole", "2");
  await word(12, "*").click();
  await spells(".unexecuted", "(quot quantity 5)");
  await shows("#locals .row > *", "quantity", "1");
  await page.goBack();
  await shows("#locals .row > *", "quantity", "12");
  await word(16, "swap!").click();
  await spells(".current", "(swap! sold + quantity)");
});

test("lines far from the step appear as the source scrolls", async () => {
  await press("Home");
  await counts('.line[data-number="41"]', 0);
  await page.$eval("#source", (source) => source.scrollTo(0, source.scrollHeight));
  await shows('.line[data-number="41"] .t-string', '"helper"');
});

test("a branch that is a constant is dimmed too", async () => {
  await goToCall("shop/grade", 1);
  await spells(".unexecuted", ":top:bare(> score 10):low:else:none");
});

test("the inspector lists the parts of an atom, an exception, a Java map and a deftype", async () => {
  const cases = [
    ["sold", ":val", "16"],
    ['(ex-info "no" {:a 1})', ":type", "clojure.lang.ExceptionInfo", ":message", '"no"', ":data", "{:a 1}"],
    ["(java.util.HashMap. {nil 1})", "nil", "1"],
    ["(deftype Pair [a b]) (->Pair 1 2)", ":a", "1", ":b", "2"],
  ];
  await tab("Evaluate");
  for (const [form, ...parts] of cases) {
    await type("#form-text", form);
    await click(".entry:last-child button");
    await shows("#inspected .row:not(.trace) > *", ...parts);
  }
});

test("a command of the prompt shows its text, and the page follows it", async () => {
  await press("Home");
  await tab("Evaluate");
  await type("#form-text", ":goto shop/discount 2");
  await shows("#locals .row > *", "quantity", "12");
  await type("#form-text", ":rerun");
  await page.waitForSelector('.entry:last-child .output:has-text("Now => 2, which is the same.")');
  await press("Escape");
});

test("the keys step both ways, and choose a frame", async () => {
  await goToCall("shop/discount", 1);
  const number = () => page.inputValue("#step-number").then(Number);
  const entry = await number();
  await press("ArrowRight");
  await until(number, entry + 1);
  await press("ArrowLeft");
  await until(number, entry);
  await shows("#stack .name", "shop/discount", "shop/line-total", "shop/total", "top level");
  await press("u");
  await shows("#locals .label", "product", "quantity", "item");
  await evaluates("[product (:price item)]", "[:tea 320]");
  await press("d");
  await press("Shift+ArrowDown");
  await shows("#function-name", "shop/line-total");
  await spells(".current", "(discount quantity)");
  await press("ArrowUp");
  await until(async () => (await number()) < entry, true);
  await press("Home");
  await until(number, 1);
});

test("an evaluation sees the past, reports errors and can be interrupted", async () => {
  await goToCall("shop/line-total", 3);
  await evaluates("(println 'hello) (swap! sold inc)", "15");
  await shows(".entry:last-child .output", "hello\n");
  await evaluates("@sold", "14");
  await type("#form-text", "(quot quantity 0)");
  await page.waitForSelector('.entry:last-child :text("Divide by zero")');
  await type("#form-text", "(loop [] (recur))");
  // The first click may reach the server before the form does.
  await until(() => click("#interrupt").then(() => texts(".entry:last-child .thrown")), ["Interrupted."]);
});

test("the inspector walks into a value, defines it and finds it; markup stays text", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  await evaluates("catalogue", `{:tea {:name "Earl Grey", :price 320, :tags #{:hot}}, :cake {:name "${markup}", :price 450, :tags #{}}}`);
  await click(".entry:last-child button");
  await click('#inspected .row:has-text(":cake")');
  await shows("#breadcrumbs button", "catalogue", ":cake");
  await click('#inspected .row:has-text(":name")');
  await shows("#inspected .whole", markup);
  await shows('.line[data-number="12"] .t-comment', "; </div><script>alert(2)</script>");
  await counts("main img, main script", 0);
  await click('#breadcrumbs :text-is(":cake")');
  await shows("#breadcrumbs button", "catalogue", ":cake");
  await click('[aria-label="Define a var to this value"]');
  await type("#define-name", "cake");
  await shows("#notice", "Defined #'user/cake");
  await evaluates("(:price user/cake)", "450");
  await click('[aria-label="Find this value earlier"]');
  await shows("#locals .row:first-child > *", "product", ":cake");
});

test("a long value comes in pages, a mutable one is labelled, and a lazy one is left alone", async () => {
  await goToCall("shop/keep-all", 1);
  await shows("#locals .row:has(.final) .label", "buffer");
  await click('#locals .row:has-text("numbers")');
  await counts("#inspected .row", 50);
  await page.locator("#inspected .more").scrollIntoViewIfNeeded();
  await counts("#inspected .row", 100);
  await click('#locals .row:has-text("unread")');
  await shows("#inspected .kind", "LazySeq, with 0 items realised so far");
  assert.doesNotMatch(server.output, /REALISED/);
});

test("the search box finds a value in either direction", async () => {
  await press("Home");
  await type("#search-text", "(* 3 299)");
  await spells(".current", "(* n 3)");
  await shows("#locals .row > *", "n", "299");
  await page.fill("#search-text", "4500");
  await press("Enter");
  await shows("#notice", "No later step has that value.");
  await press("Shift+Enter");
  await press("Escape");
  await shows("#inspected .whole", "4500");
});

test("the call tree opens on demand, and shows the current call among many", async () => {
  await goToCall("shop/tick", 1);
  await page.fill("#calls-from", "250");
  await press("Escape");
  await click('#calls tr:has(td:first-child :text-is("250"))');
  await tab("Call tree");
  await shows("#tree [aria-current] > :not(.twisty)", "(tick 249)", "⇒747");
  assert.ok((await texts("#tree .call")).length < 100);
  await page.reload();
  await shows("#tree [aria-current] .name", "(tick 249)");
  await counts("#tree .twisty[aria-expanded=true]", 1);
  await counts('#tree .call:has-text("(ns shop)"):visible', 1);
  await click('#tree .call:has-text("5460") .twisty');
  await click('#tree .branch .call:has-text("(total [[:tea 2]") .twisty');
  await click('#tree .name:has-text("(line-total :cake 12)")');
  await shows("#locals .value", ":cake", "12");
});

test("the printer merges expressions and filters them, and a loop lists its turns", async () => {
  await word(16, "swap!").click({ modifiers: ["Shift"] });
  await shows("#prints td:last-child", "2", "14", "15", "16");
  await word(17, "discount").click({ modifiers: ["Shift"] });
  await shows("#prints td:last-child", "2", "0", "14", "2", "15", "0", "16", "0");
  await page.fill("#print-filter", "5");
  await press("Escape");
  await shows("#prints td:last-child", "15");
  await word(22, "rest").click();
  await tab("Loop");
  await shows("#turns th", "turn", "remaining", "sum");
  await shows("#turns td:last-child", "0", "640", "5140", "5460");
  await goToCall("shop/tick", 1);
  await page.fill("#calls-from", "200");
  await press("Escape");
  await click('#calls tr:has(td:first-child :text-is("200"))');
  await tab("Loop");
  await shows("#turns [aria-current] td:last-child", "199");
});

test("the slider moves through a thread, and another thread can be chosen", async () => {
  await page.fill("#slider", "99");
  await until(() => page.inputValue("#step-number"), "100");
  await tab("Threads");
  await click('#threads .row:has-text("helper")');
  await shows("#threads [aria-current] .name", "helper");
  await word(11, "quot").click();
  await shows("#locals .value", "99");
});

test("the page follows the system's light or dark, until it is switched", async () => {
  const background = () => page.$eval("body", (body) => body.computedStyleMap().get("background-color").toString());
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  await press("t");
  await until(background, light);
});

test("at a REPL, the page starts, stops and clears the recorder", async (context) => {
  const repl = await serve([], "(defn twice [n] (* 2 n))\n:dbg\n");
  context.after(repl.stop);
  await page.goto(repl.url);
  await shows(".welcome h2", "Nothing is recorded yet");
  await page.click('#recorder :text-is("Record")');
  await page.waitForSelector('#recorder :text-is("Stop")');
  repl.child.stdin.write("(str 'got (twice 21))\n");
  await repl.printed(/got42/);
  await page.click('#recorder :text-is("Stop")');
  await page.waitForSelector('#recorder :text-is("Record")');
  assert.ok(Number(await page.getAttribute("#gauge", "aria-valuenow")) > 0);
  await goToCall("user/twice", 1);
  await evaluates("(def seen n)", "#'user/seen");
  repl.child.stdin.write("(str 'seen seen)\n");
  await repl.printed(/seen21/);
  await page.click('#recorder :text-is("Clear")');
  await shows(".welcome h2", "Nothing is recorded yet");
});

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { change, create, huge, plan, text } from "./plans.js";
import { card, click, complaints, lines, open, report, search, shown } from "./report.js";

const MARKUP = `</noscript></title></style></script><!--"'><img src=x onerror="document.title='EVIL'">`;

test("text from a plan stays text, in packed lines too", async () => {
  const hostile = plan([
    change(`demo.keyed${MARKUP}`, ["update"], { [MARKUP]: 1 }, { [MARKUP]: 2 }),
    create("demo.packed", `${text("a", 6000)}\n${MARKUP}`),
  ]);
  const page = await open(report({ hostile }));
  await search(page, "<img src=x");
  assert.equal((await lines(page)).at(-1), `+ | ${MARKUP}`);
  assert.deepEqual(await shown(page, ".address"), [`demo.keyed${MARKUP}`, "demo.packed"]);
  assert.equal(await page.locator("img, [onerror]").count(), 0);
});

test("a title names the tab and heads the page, above the totals", async () => {
  const page = await open(report({ empty: plan([]) }, { flags: ["--title", MARKUP] }));
  assert.equal(await page.title(), MARKUP);
  assert.deepEqual(await shown(page, "h1, .headline"), [MARKUP, "No changes."]);
});

test("the page's policy lets no other script run", async () => {
  const page = await open(report({ empty: plan([]) }));
  await page.evaluate(() => {
    const script = document.createElement("script");
    document.body.append(Object.assign(script, { text: "document.title = 'EVIL'" }));
  });
  assert.equal(await page.title(), "No changes.");
  assert.match(complaints.splice(0).join(), /Content Security Policy/);
});

test("where a site blocks the script, packed lines say how to get at them", async () => {
  const url = report({ huge });
  const policy = `<meta http-equiv="Content-Security-Policy" content="script-src 'none'">`;
  const source = readFileSync(new URL(url), "utf8");
  writeFileSync(new URL(url), source.replace("<title>", `${policy}<title>`));
  const page = await open(url);
  await click(page, `${card("demo_5.it")} .body > summary small`);
  assert.match((await shown(page, ".packed")).join(), /Save the page/);
  assert.match(complaints.splice(0).join(), /Content Security Policy/);
});

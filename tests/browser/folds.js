import assert from "node:assert/strict";
import { test } from "node:test";
import { huge, sample } from "./plans.js";
import { addresses, card, click, isInView, lines, open, report, rest } from "./report.js";
import { search, shown } from "./report.js";

const [sampleUrl, hugeUrl] = [report({ sample }), report({ huge })];
const LAST = "demo_11.it";

test("Expand opens every fold, and Collapse closes the changes", async () => {
  const page = await open(sampleUrl);
  await click(page, "[name=expand]");
  assert.equal((await addresses(page)).length, 203);
  assert.equal(await page.locator("details:not([open])").count(), 0);
  await click(page, "[name=collapse]");
  assert.deepEqual([(await addresses(page)).length, await lines(page)], [8, []]);
});

test("a huge page parses its lines only when they are opened, found or linked", async () => {
  const page = await open(hugeUrl);
  const parsed = () => page.locator(".lines").count();
  assert.equal(await parsed(), 1);
  await click(page, `${card(LAST)} .body > summary small`);
  assert.equal((await lines(page)).at(-1), "+ | word11x line 2999");
  await search(page, "word7x line 2345");
  assert.deepEqual(await lines(page), ["+ value", "+ | word7x line 2345"]);
  assert.equal(await parsed(), 3);
  assert.equal((await lines(await open(`${hugeUrl}#${LAST}`))).length, 3001);
});

test("Expand lays out only the lines near the screen, and links still land", async () => {
  const page = await open(hugeUrl);
  await click(page, "[name=expand]");
  const laidOut = await page.$$eval(".lines > details", (all) =>
    all.map((it) => it.checkVisibility({ contentVisibilityAuto: true })),
  );
  assert.deepEqual(laidOut, [true, ...Array(11).fill(false)]);
  await page.goto(`${hugeUrl}#demo_8.it`);
  await rest(page);
  assert(await isInView(page, ":target"));
});

test("every line can be read with scripts off", async () => {
  const options = { javaScriptEnabled: false };
  const [page, hugePage] = [await open(sampleUrl, options), await open(hugeUrl, options)];
  await page.click(".more > summary");
  assert.equal((await addresses(page)).length, 203);
  await hugePage.click(`${card(LAST)} .body > summary small`);
  assert.equal((await lines(hugePage)).length, 3001);
  assert.deepEqual(await shown(hugePage, "search, .packed"), []);
});

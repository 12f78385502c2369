import assert from "node:assert/strict";
import { test } from "node:test";
import { create, huge, plan, update } from "./plans.js";
import { addresses, card, click, lines, open, report, shown } from "./report.js";

/** @import { Page } from "playwright-core" */

/** @type {(page: Page, address: string) => Promise<void>} */
const tick = (page, address) => click(page, `${card(address)} .tick input`);

/** @param {Page} page */
async function tickedAfterReload(page) {
  await page.reload();
  await page.waitForSelector("[name=reviewed]:not(:empty)");
  return shown(page, "article:has(.tick :checked) .address");
}

test("a tick closes a change, counts it and can put it away", async () => {
  const changes = [update("demo.a", 1, 2), create("demo.b[0]", 1), create("demo.b[1]", 1)];
  const page = await open(report({ changes: plan(changes) }));
  await tick(page, "demo.b[0]");
  assert.deepEqual(await shown(page, "[name=reviewed]"), ["2 of 3 reviewed"]);
  assert.deepEqual(await lines(page), ["~ value = 1 -> 2"]);
  await click(page, "[name=pending]");
  assert.deepEqual(await addresses(page), ["demo.a"]);
  await tick(page, "demo.a");
  assert.deepEqual(await addresses(page), []);
});

test("a tick holds for the next plan only if the change reads the same", async () => {
  const write = (/** @type {number} */ size) => {
    const changes = [update("demo.a", 1, size), create("demo.b", 1), create("other.c", "x")];
    return report({ changes: plan(changes) }, { folder: "replanned" });
  };
  const page = await open(write(2));
  for (const address of ["demo.a", "demo.b", "other.c", "other.c"]) await tick(page, address);
  assert.deepEqual(await tickedAfterReload(page), ["demo.a", "demo.b"]);
  write(3);
  assert.deepEqual(await tickedAfterReload(page), ["demo.b"]);
});

test("a tick on lines that were parsed late outlives a reload", async () => {
  const page = await open(report({ huge }));
  await click(page, `${card("demo_5.it")} .body > summary small`);
  await tick(page, "demo_5.it");
  assert.deepEqual(await tickedAfterReload(page), ["demo_5.it"]);
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { sample, tall } from "./plans.js";
import { card, click, corpus, isInView, lines, open, PHONE, report, rest } from "./report.js";
import { search, shown, tally } from "./report.js";

/** @import { Page } from "playwright-core" */

/** @type {(page: Page, hash: string) => Promise<void>} */
const follow = (page, hash) => page.goto(new URL(hash, page.url()).href).then(() => rest(page));

test("a link that is opened in a fresh tab leads to its resource, in view and marked", async () => {
  for (const url of [report({ tall }), report({ gke: corpus("seed-gke-first-run") })]) {
    const ids = await (await open(url)).$$eval(".member", (all) => all.map((it) => it.id));
    for (const [share, options] of /** @type {const} */ ([
      [0.4, {}],
      [0.6, PHONE],
      [0.9, {}],
      [0.9, { javaScriptEnabled: false }],
    ])) {
      const id = ids[Math.floor(share * ids.length)];
      const page = await open(`${url}#${id}`, options);
      assert(await isInView(page, ":target"), id);
      const mark = await page.$eval(":target", (it) => getComputedStyle(it).backgroundColor);
      assert.notEqual(mark, "rgba(0, 0, 0, 0)");
    }
  }
});

test("a link opens a change that is closed", async () => {
  const page = await open(`${report({ sample })}#demo_file.long`);
  assert((await lines(page)).includes("+ | Long line 499"));
  await click(page, `${card("demo_file.long")} .body > summary small`);
  assert(!(await lines(page)).includes("+ | Long line 499"));
  await click(page, ":target a");
  assert((await lines(page)).includes("+ | Long line 499"), "the URL named it already");
});

test("a link clears the filters that hide its resource, and no others", async () => {
  const page = await open(report({ sample }));
  await search(page, "vm.web");
  await follow(page, "#demo_vm.web");
  assert.equal(await tally(page), "1 of 203 shown");
  await click(page, "[name=kind][value=update]");
  await follow(page, "#demo_db.old");
  assert(await isInView(page, ":target"));
  assert.equal(await page.inputValue("[type=search]"), "");
  assert.deepEqual(await shown(page, "search :checked"), []);
});

test("a member of a large group is on the screen together with its change", async () => {
  const url = report({ sample });
  for (const options of [{}, PHONE]) {
    const page = await open(`${url}#demo_tag.each["k60"]`, options);
    assert.deepEqual(await shown(page, ":target .address"), ['demo_tag.each["k60"]']);
    assert(await isInView(page, ":target"));
    assert(await isInView(page, "article:has(:target) .lines p"));
  }
});

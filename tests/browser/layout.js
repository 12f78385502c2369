import assert from "node:assert/strict";
import { test } from "node:test";
import { plan, sample, tall, times, update } from "./plans.js";
import { click, corpus, isInView, open, PHONE, report, rest, shown } from "./report.js";

/** @import { Page } from "playwright-core" */

/** @type {(page: Page, selector: string) => Promise<DOMRect>} */
const box = (page, selector) => page.$eval(selector, (it) => it.getBoundingClientRect().toJSON());

/** @param {Page} page */
const background = (page) => page.$eval("body", (it) => getComputedStyle(it).backgroundColor);

test("on a phone the controls cover no linked address, heading or focused control", async () => {
  const page = await open(`${report({ sample, tall })}#demo_100.it`, PHONE);
  assert(await isInView(page, ":target"));
  assert(await isInView(page, "[type=search]"));
  for (let presses = 0; presses < 8; presses++) {
    await page.keyboard.press("Shift+Tab");
    assert(await isInView(page, ":focus"), `after ${presses} presses`);
  }
  await click(page, "nav a:last-child");
  assert(await isInView(page, ":target h2"));
});

test("on a phone nothing scrolls the page sideways, and links can be seen", async () => {
  const names = ["core-moved-with-change", "core-actions-triggered", "core-import-secret-id"];
  const plans = Object.fromEntries(names.map((name) => [name, corpus(name)]));
  for (const url of [report(plans), report({ one: corpus("core-moved-with-change") })]) {
    const page = await open(url, PHONE);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    assert.equal(await page.$eval(".member a", (it) => getComputedStyle(it).opacity), "1");
  }
});

test("on a phone a deep line has room for 30 characters", async () => {
  const level = (/** @type {number} */ n, /** @type {unknown} */ inner) => ({
    ["a_long_name_".repeat(7)]: { first: n, second: n, inner },
  });
  const [old, value] = [1, 2].map((n) => times(14, () => n).reduce((it) => level(n, it), {}));
  const page = await open(report({ deep: plan([update("demo.deep", old, value)]) }), PHONE);
  const characters = await page.$eval(`.lines ${"details ".repeat(14)}p`, (line) => {
    const text = new Range();
    text.selectNodeContents(line);
    const width = line.clientWidth - Number.parseFloat(getComputedStyle(line).paddingLeft);
    return (width / text.getBoundingClientRect().width) * (line.textContent ?? "").trim().length;
  });
  assert(characters >= 30, `${characters}`);
});

test("old and new are side by side on a wide screen, until the reader says no", async () => {
  const edits = [update("demo.size", 1, 2), update("demo.text", "a\nb\nc\nz", "a\nx\ny\nz")];
  const page = await open(report({ edits: plan(edits) }));
  const [old, fresh] = [await box(page, ".old"), await box(page, ".new")];
  const [gone, come] = [await box(page, ".edit > .d + .d"), await box(page, ".edit > .c + .c")];
  assert.deepEqual([fresh.top, come.top, come.left], [old.top, gone.top, fresh.left]);
  assert(old.right <= fresh.left && gone.right <= come.left);

  const isStacked = async () =>
    (await box(page, ".edit > .d")).left === (await box(page, ".edit > .c")).left;
  await page.setViewportSize(PHONE.viewport);
  assert(await isStacked());
  await page.setViewportSize({ width: 1280, height: 800 });
  await click(page, "[name=layout]");
  await page.reload();
  assert(await isStacked());
  assert.deepEqual(await shown(page, "[name=layout][aria-pressed=false]"), ["Side by side"]);
});

test("the theme follows the system until it is switched, and outlives a reload", async () => {
  const url = report({ sample });
  const [light, dark] = [await open(url), await open(url, { colorScheme: "dark" })];
  const [pale, deep] = [await background(light), await background(dark)];
  assert.notEqual(pale, deep);
  for (const page of [light, dark]) {
    await click(page, "[name=theme]");
    await page.reload();
    await rest(page);
  }
  assert.deepEqual([await background(light), await background(dark)], [deep, pale]);
});

test("all text has a contrast of 4.5 to 1 in both themes", async () => {
  const names = ["aws-user-data", "core-checks", "aws-drift"];
  const plans = { sample, ...Object.fromEntries(names.map((name) => [name, corpus(name)])) };
  const url = `${report(plans)}#demo_db.old`;
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    const page = await open(url, { colorScheme });
    assert((await shown(page, "del.w")).includes("80"));
    const faint = await page.$$eval("body :not(script)", (elements) => {
      /** The relative luminance of WCAG 2, plus its 0.05. @param {string} colour */
      const luminance = (colour) => {
        const [r, g, b] = (colour.match(/[\d.]+/g) ?? [])
          .map((it) => Number(it) / 255)
          .map((it) => (it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4));
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
      };
      /** @type {(element: Element) => string} */
      const behind = (element) => {
        const colour = getComputedStyle(element).backgroundColor;
        const isClear = colour === "rgba(0, 0, 0, 0)";
        return isClear && element.parentElement ? behind(element.parentElement) : colour;
      };
      const isFaint = (/** @type {Element} */ element) => {
        const ratio = luminance(getComputedStyle(element).color) / luminance(behind(element));
        return !(ratio >= 4.5 || ratio <= 1 / 4.5);
      };
      return elements.filter((it) => it.textContent && isFaint(it)).map((it) => it.outerHTML);
    });
    assert.deepEqual(faint, []);
  }
});

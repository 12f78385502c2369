// Makes a report with the command, and opens it in Chromium as a reader would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after, afterEach } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @import { BrowserContextOptions, Page } from "playwright-core" */
/** @import { Json } from "./plans.js" */

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
export const corpus = (/** @type {string} */ name) =>
  resolve(import.meta.dirname, "../../corpus/plans", name, "plan.json");

const command = resolve(import.meta.dirname, "../../target/debug/plandiff");
const scratch = mkdtempSync(join(tmpdir(), "plandiff-"));
const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);
assert(executablePath, "chromium should be on PATH");
const browser = await chromium.launch({ executablePath });

/** What went wrong in any page of the current test. @type {unknown[]} */
export const complaints = [];

afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(complaints.splice(0), []);
});

after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/**
 * Writes the report of some plans, each given as JSON or as a path, and returns its URL.
 * @param {Record<string, Json | string>} plans by label
 * @param {{flags?: string[], folder?: string}} options
 */
export function report(plans, { flags = [], folder = mkdtempSync(join(scratch, "r")) } = {}) {
  const cwd = resolve(scratch, folder);
  const files = Object.entries(plans).map(([label, plan]) => {
    if (typeof plan === "string") return plan;
    mkdirSync(join(cwd, label), { recursive: true });
    writeFileSync(join(cwd, label, "plan.json"), JSON.stringify(plan));
    return join(label, "plan.json");
  });
  const words = ["diff", ...files, "--format", "html", "--no-config", ...flags];
  const file = join(cwd, "report.html");
  writeFileSync(file, execFileSync(command, words, { cwd, maxBuffer: Infinity }));
  return pathToFileURL(file).href;
}

/**
 * Opens a report in a new tab of a new profile.
 * @param {string} url
 * @param {BrowserContextOptions} options
 */
export async function open(url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  page.on("pageerror", (error) => complaints.push(error));
  page.on("console", (message) => complaints.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || complaints.push(request.url()));
  await page.goto(url);
  if (options.javaScriptEnabled !== false) await rest(page);
  return page;
}

/**
 * Waits until the page has done what it was asked to.
 * @param {Page} page
 */
export async function rest(page) {
  await page.evaluate(async () => {
    for (let calmFrames = 0; calmFrames < 5; calmFrames++) {
      await new Promise(requestAnimationFrame);
      if (document.querySelector("[aria-busy=true]")) calmFrames = 0;
    }
  });
}

/** @type {(page: Page, text: string) => Promise<void>} */
export const search = (page, text) => page.fill("[type=search]", text).then(() => rest(page));

/** @type {(page: Page, selector: string) => Promise<void>} */
export const click = (page, selector) => page.click(selector).then(() => rest(page));

/**
 * Returns the text of what `selector` finds, apart from what is hidden or folded away.
 * @type {(page: Page, selector: string) => Promise<string[]>}
 */
export const shown = (page, selector) =>
  page.$$eval(selector, (found) =>
    found.filter((it) => it.checkVisibility()).map((it) => it.textContent?.trim() ?? ""),
  );

export const addresses = (/** @type {Page} */ page) => shown(page, ".member .address");
export const lines = (/** @type {Page} */ page) => shown(page, ".lines p, .lines summary");
export const tally = async (/** @type {Page} */ page) => (await shown(page, "[name=found]"))[0];

/**
 * Returns whether the first line of what `selector` finds is on the screen, with nothing over it.
 * @type {(page: Page, selector: string) => Promise<boolean>}
 */
export const isInView = (page, selector) =>
  page.$eval(selector, (element) => {
    const [box] = element.getClientRects();
    return (
      box !== undefined &&
      [box.top + 3, Math.min(box.bottom, box.top + 16) - 3].every((y) =>
        element.contains(document.elementFromPoint(box.left + Math.min(box.width / 2, 40), y)),
      )
    );
  });

/** Returns a selector for the card of an address. */
export const card = (/** @type {string} */ address) => `article:has([id="${address}"])`;

// @ts-check
// Takes the steps in the body's `data-steps` on the report in the frame, and replaces the body
// with what a reader sees at first and after each step. See chromium.rs.

/** @typedef {{search: string} | {click: string} | {inject: string}} Step */

/**
 * @param {Document} report
 * @param {Step} step
 */
function take(report, step) {
  if ("search" in step) {
    const input = /** @type {HTMLInputElement} */ (report.querySelector("input[type=search]"));
    input.value = step.search;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  } else if ("click" in step) {
    /** @type {HTMLElement} */ (report.querySelector(step.click)).click();
  } else {
    report.body.append(Object.assign(report.createElement("script"), { text: step.inject }));
  }
}

/** @param {Document} report */
function look(report) {
  const view = /** @type {Window & typeof globalThis} */ (report.defaultView);
  /** @param {string} selector */
  const visible = (selector) =>
    [...report.querySelectorAll(selector)]
      .filter((element) => element.checkVisibility())
      .map((element) => element.textContent?.trim());
  return {
    title: report.title,
    addresses: visible("h3"),
    lines: visible(".lines p, .lines summary"),
    has_controls: visible("search").length > 0,
    tally: visible("output").join(""),
    highlights: view.CSS.highlights.get("match")?.size ?? 0,
    target: visible(":target").join(""),
    background: view.getComputedStyle(report.body).backgroundColor,
    elements: [
      ...new Set([...report.querySelectorAll("*")].map((element) => element.localName)),
    ].sort(),
  };
}

addEventListener("load", () => {
  const report = /** @type {Document} */ (document.querySelector("iframe")?.contentDocument);
  const views = [look(report)];
  for (const step of JSON.parse(document.body.dataset.steps ?? "")) {
    take(report, step);
    views.push(look(report));
  }
  document.body.textContent = `VIEWS ${JSON.stringify(views)} VIEWS`;
});

// What is open. A search only borrows folds, so that what the reader opened and closed stays so.

import { all, isInChosenPlan, main, planMenu } from "./cards.js";

/** @import { Card } from "./cards.js" */

/** The folds that are open only for a search or a filter. @type {Set<Element>} */
const lent = new Set();
/** The folds that the reader has clicked since the query changed. @type {Set<Element>} */
export const clicked = new Set();

/**
 * Parses the lines that a large page keeps as text in a `<noscript>`.
 * @param {Element} body
 */
export function unpack(body) {
  const stand = body.querySelector(":scope > .packed");
  if (!stand) return;
  stand.outerHTML = stand.previousElementSibling?.textContent ?? "";
  hideOtherPlans(body);
}

/** @param {ParentNode} parent */
export function hideOtherPlans(parent) {
  if (planMenu) for (const part of all(".part", parent)) part.hidden = !isInChosenPlan(part);
}

/** @param {Element} fold */
export function lend(fold) {
  if (fold.hasAttribute("open") || clicked.has(fold)) return;
  fold.toggleAttribute("open", true);
  lent.add(fold);
}

export function closeLent() {
  for (const fold of lent) settle(fold, false);
}

/**
 * Opens or closes a fold for good.
 * @param {Element} fold
 * @param {boolean} isOpen
 */
export function settle(fold, isOpen) {
  if (isOpen) unpack(fold);
  fold.toggleAttribute("open", isOpen);
  lent.delete(fold);
}

/** @param {Card} card */
export function expand({ article }) {
  if (article.hidden) return;
  for (const body of all(".body:not([open])", article)) {
    settle(body, true);
    // Laying out every line of a large page takes seconds, so these wait until they are in view.
    const [lines] = all(".lines", body);
    lines.classList.add("lazy");
    lines.style.containIntrinsicBlockSize = `auto ${body.dataset.lines}lh`;
  }
  for (const fold of all(".body, .more, .shared, details:not([open])", article)) settle(fold, true);
}

/** @param {Card} card */
export function collapse({ article }) {
  if (!article.hidden) for (const fold of all(".body, .more", article)) settle(fold, false);
}

main.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element) || target.closest("a")) return;
  const fold = target.closest("summary")?.parentElement;
  if (!fold) return;
  lent.delete(fold);
  clicked.add(fold);
});

main.addEventListener(
  "toggle",
  ({ target }) => target instanceof HTMLDetailsElement && target.open && unpack(target),
  { capture: true },
);

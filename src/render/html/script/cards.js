// The parts of the page. A card is one change, with the addresses that have it as its members.

/** Long work lets the browser draw and take input this often. */
const TURN_MS = 30;

/**
 * @param {string} selector
 * @param {ParentNode} parent
 */
export const all = (selector, parent = document) =>
  /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);

export const [controls, main] = all("search, main");
export const planMenu = controls.querySelector("select");
export const planNames = all("option:not([value=''])", controls).map(
  (option) => option.textContent ?? "",
);

/** @param {HTMLElement} element a member, or the lines of only some plans */
export const plansOf = (element) =>
  element.dataset.plans?.split(" ").map(Number) ?? [...planNames.keys()];

/** @param {HTMLElement} element */
export const isInChosenPlan = (element) =>
  !planMenu?.value || plansOf(element).includes(+planMenu.value);

export const cards = all("article").map((article) => ({
  article,
  members: all(".member", article),
  body: /** @type {HTMLDetailsElement | null} */ (article.querySelector(":scope > .body")),
  tick: /** @type {HTMLInputElement} */ (article.querySelector(".tick input")),
}));
/** @typedef {typeof cards[number]} Card */
export const members = cards.flatMap((card) => card.members);

let currentJob = 0;

/**
 * Does `work` for each card without blocking the page. Only the latest job runs on.
 * @param {(card: Card) => void} work
 * @returns {Promise<boolean>} whether it got to the end
 */
export async function inTurns(work) {
  const job = ++currentJob;
  main.ariaBusy = "true";
  let turnEnd = performance.now() + TURN_MS;
  for (const card of cards) {
    if (performance.now() > turnEnd) {
      await new Promise((resume) => setTimeout(resume));
      if (job !== currentJob) return false;
      turnEnd = performance.now() + TURN_MS;
    }
    work(card);
  }
  main.ariaBusy = "false";
  return true;
}

/** Returns how much of the screen's top the controls cover. On a phone only their first row does. */
export const covered = () => Math.max(...all("search, .find").map((bar) => bar.offsetHeight));

controls.hidden = cards.length === 0;

// @ts-check
// Search, the filter by action and the buttons. The page reads the same without them.

/** A search opens changes until this many lines show, so that it stays quick. */
const MOST_OPENED_LINES = 600;
const NOTHING = { addresses: 0, lines: 0 };

const controls = /** @type {HTMLElement} */ (document.querySelector("search"));
const search = /** @type {HTMLInputElement} */ (controls.querySelector("input"));
const tally = /** @type {HTMLOutputElement} */ (controls.querySelector("output"));
const changes = [...document.querySelectorAll("article")].map((article) => {
  const body = /** @type {HTMLDetailsElement | null} */ (article.querySelector(":scope > details"));
  const size = article.querySelectorAll("h3").length;
  return { article, body, size, startsOpen: body?.open ?? false, text: "" };
});
/** @typedef {typeof changes[number]} Change */

/** @type {Element[]} */
const marked = [];

/** The folds that a search opened. @type {HTMLDetailsElement[]} */
const opened = [];

/** @param {Element | null} element */
const textOf = (element) => element?.textContent?.toLowerCase() ?? "";

/**
 * Marks the lines under `parent` that match, and those that lead to them.
 * @param {Element | null} parent
 * @param {string} query
 * @returns {number} how many lines that leaves in view
 */
function narrow(parent, query) {
  let shown = 0;
  for (let line = parent?.firstElementChild; line; line = line.nextElementSibling) {
    const isBranch = line.localName === "details";
    if (textOf(isBranch ? line.firstElementChild : line).includes(query)) {
      line.classList.add("hit");
      marked.push(line);
      shown += 1 + (isBranch ? line.querySelectorAll("p, h3").length : 0);
    } else if (isBranch) {
      shown += narrow(line, query);
    }
  }
  if (parent && shown > 0) {
    parent.classList.add("path");
    marked.push(parent);
    if (parent instanceof HTMLDetailsElement && !parent.open) {
      parent.open = true;
      opened.push(parent);
    }
  }
  return shown;
}

/**
 * Highlights `query` in the first marked lines.
 * @param {string} query
 */
function highlight(query) {
  const matches = new Highlight();
  const hits = marked.filter((line) => line.classList.contains("hit"));
  for (const line of hits.slice(0, MOST_OPENED_LINES)) {
    const own = line.localName === "details" ? line.firstElementChild : line;
    const texts = document.createTreeWalker(own ?? line, NodeFilter.SHOW_TEXT);
    for (let node = texts.nextNode(); node; node = texts.nextNode()) {
      const at = node.nodeValue?.toLowerCase().indexOf(query) ?? -1;
      const range = {
        startContainer: node,
        endContainer: node,
        startOffset: at,
        endOffset: at + query.length,
      };
      if (at >= 0) matches.add(new StaticRange(range));
    }
  }
  CSS.highlights.set("match", matches);
}

/**
 * Narrows a change to what matches. If an address does, its lines all stay.
 * @param {Change} change
 * @param {string} query
 * @returns {{addresses: number, lines: number}} the addresses left, and the lines that match
 */
function find(change, query) {
  const { article, size } = change;
  if (!query) return { addresses: size, lines: 0 };
  change.text ||= textOf(article);
  if (!change.text.includes(query)) return NOTHING;
  const named = narrow(article.querySelector(".members, summary"), query);
  if (named > 0) return { addresses: Math.min(named, size), lines: 0 };
  const lines = narrow(article.querySelector(".lines"), query);
  return lines > 0 ? { addresses: size, lines } : NOTHING;
}

function update() {
  const query = search.value.trim().toLowerCase();
  const actions = [...controls.querySelectorAll("input")]
    .filter((box) => box.checked)
    .map((box) => box.value);
  for (const element of marked.splice(0)) element.classList.remove("hit", "path");
  for (const fold of opened.splice(0)) fold.open = false;
  let room = MOST_OPENED_LINES;
  let found = 0;
  for (const change of changes) {
    const isWanted = actions.length === 0 || actions.includes(change.article.dataset.action ?? "");
    const { addresses, lines } = isWanted ? find(change, query) : NOTHING;
    const isOpen = lines > 0 ? lines <= room : change.startsOpen;
    change.article.hidden = addresses === 0;
    if (change.body) change.body.open = isOpen;
    if (isOpen) room -= lines;
    found += addresses;
  }
  for (const section of document.querySelectorAll("section")) {
    section.hidden = !section.querySelector("article:not([hidden])");
  }
  const total = changes.reduce((sum, change) => sum + change.size, 0);
  tally.value = query || actions.length > 0 ? `${found} of ${total}` : "";
  highlight(query);
}

/** @param {string} command */
function run(command) {
  const root = document.documentElement;
  if (command === "theme") {
    const isDark = root.className
      ? root.className === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    root.className = isDark ? "light" : "dark";
    return;
  }
  for (const { body } of changes) {
    if (body) body.open = command === "expand";
  }
}

controls.addEventListener("input", update);
for (const button of controls.querySelectorAll("button")) {
  button.addEventListener("click", () => run(button.value));
}
controls.hidden = changes.length === 0;

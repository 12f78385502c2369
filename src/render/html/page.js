// @ts-check
// Search, the filter by action and the buttons. The page reads the same without them.

/** A search opens changes until this many lines show, so that it stays quick. */
const MOST_OPENED_LINES = 600;

const controls = /** @type {HTMLElement} */ (document.querySelector("search"));
const search = /** @type {HTMLInputElement} */ (controls.querySelector("input"));
const tally = /** @type {HTMLOutputElement} */ (controls.querySelector("output"));
const changes = [...document.querySelectorAll("article")].map((article) => {
  const body = /** @type {HTMLDetailsElement | null} */ (article.querySelector(":scope > details"));
  return { article, body, startsOpen: body?.open ?? false, text: "" };
});
/** @type {Element[]} */
let marked = [];

/** @param {Element | null | undefined} element */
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
    if (parent instanceof HTMLDetailsElement) parent.open = true;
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
      const range = { startContainer: node, endContainer: node, startOffset: at, endOffset: at + query.length };
      if (at >= 0) matches.add(new StaticRange(range));
    }
  }
  CSS.highlights.set("match", matches);
}

function update() {
  const query = search.value.trim().toLowerCase();
  const actions = [...controls.querySelectorAll("input")].filter((box) => box.checked).map((box) => box.value);
  for (const element of marked) element.classList.remove("hit", "path");
  marked = [];
  let room = MOST_OPENED_LINES;
  let found = 0;
  for (const change of changes) {
    const { article, body } = change;
    if (query) change.text ||= textOf(article);
    let isShown = (actions.length === 0 || actions.includes(article.dataset.action ?? "")) && change.text.includes(query);
    let isOpen = change.startsOpen;
    if (isShown && query) {
      // A change whose address matches keeps all its lines.
      const named = narrow(article.querySelector(".members") ?? article.querySelector("summary"), query);
      const lines = named > 0 ? 0 : narrow(article.querySelector(".lines"), query);
      isShown = named + lines > 0;
      if (lines > 0) isOpen = lines <= room;
      if (isOpen) room -= lines;
      found += named || (isShown ? article.querySelectorAll("h3").length : 0);
    } else if (isShown) {
      found += article.querySelectorAll("h3").length;
    }
    article.hidden = !isShown;
    if (body) body.open = isOpen;
  }
  for (const section of document.querySelectorAll("section")) {
    section.hidden = !section.querySelector("article:not([hidden])");
  }
  tally.value = query || actions.length > 0 ? `${found} of ${document.querySelectorAll("h3").length}` : "";
  highlight(query);
}

/** @param {string} command */
function run(command) {
  const root = document.documentElement;
  if (command === "theme") {
    const isDark = root.className ? root.className === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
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

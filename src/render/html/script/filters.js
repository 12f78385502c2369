// The controls that choose what is in view.

import { all, controls, covered, inTurns, main, members } from "./cards.js";
import { isInChosenPlan, planMenu, plansOf } from "./cards.js";
import { clicked, closeLent, collapse, expand, hideOtherPlans, lend } from "./folds.js";
import { clearMarks, narrowTo, rangesIn } from "./marks.js";
import { hitsIn, isNamed, ownRow, queryOf, wordsOf } from "./query.js";

/** @import { Card } from "./cards.js" */
/** @import { Query } from "./query.js" */

/** A search opens changes until this many lines show, so that it stays quick. */
const MOST_OPENED_LINES = 600;
const MOST_HIGHLIGHTS = 2000;

const search = /** @type {HTMLInputElement} */ (controls.querySelector("[type=search]"));
const tally = /** @type {HTMLOutputElement} */ (controls.querySelector("[name=found]"));
const pending = /** @type {HTMLInputElement} */ (controls.querySelector("[name=pending]"));
const kindBoxes = /** @type {HTMLInputElement[]} */ (all("[name=kind]", controls));

/** @param {HTMLElement} member */
const kindsOf = (member) => member.dataset.kinds?.split(" ") ?? [];

/** Each box counts what the totals do: a change once for each plan that has it. */
function countKinds() {
  const chosen = members.filter(isInChosenPlan);
  /** @param {HTMLElement} member */
  const weight = (member) => (planMenu && !planMenu.value ? plansOf(member).length : 1);
  for (const box of kindBoxes) {
    const ofKind = chosen.filter((member) => kindsOf(member).includes(box.value));
    box.nextElementSibling?.replaceChildren(`${ofKind.reduce((sum, it) => sum + weight(it), 0)}`);
  }
}

/** @typedef {{query: Query, highlight: Highlight, room: number}} Finding one run of a search */

/**
 * @param {Element[]} rows
 * @param {Finding} finding
 */
function highlightIn(rows, { query, highlight }) {
  for (const row of rows) {
    if (highlight.size > MOST_HIGHLIGHTS) return;
    for (const range of rangesIn(row, query)) highlight.add(range);
  }
}

/**
 * Returns whether any line of `body` matches. If so, opens it while there is room.
 * @param {HTMLDetailsElement | null} body
 * @param {boolean} staysWhole whether the lines that do not match stay too
 * @param {Finding} finding
 */
function findIn(body, staysWhole, finding) {
  const hits = body ? hitsIn(body, finding.query) : [];
  if (!body || hits.length === 0) return false;
  if (!staysWhole) narrowTo(hits);
  for (const fold of hits.flatMap((hit) => hit.closest(".shared") ?? [])) lend(fold);
  if (finding.room > 0) {
    const size = staysWhole
      ? Number(body.dataset.lines)
      : hits.reduce((sum, line) => sum + 1 + all("p", line).length, 0);
    if (size <= finding.room) lend(body);
    if (body.open) finding.room -= size;
  }
  highlightIn(hits.map(ownRow), finding);
  return true;
}

/**
 * Narrows a card to what matches, and returns those of `wanted` that stay.
 * @param {Card} card
 * @param {HTMLElement[]} wanted
 * @param {Finding} finding
 */
function find(card, wanted, finding) {
  const named = new Set(wanted.filter((member) => isNamed(member, finding.query)));
  for (const member of named) {
    highlightIn(wordsOf(member), finding);
    const fold = member.closest(".more");
    if (fold) lend(fold);
  }
  const found = wanted.filter(
    (member) =>
      findIn(member.querySelector("details"), named.has(member), finding) || named.has(member),
  );
  // The card's own lines hold for every member.
  return findIn(card.body, found.length > 0, finding) ? wanted : found;
}

/**
 * @param {Card} card
 * @param {HTMLElement[]} shown
 */
function showMembers(card, shown) {
  const { article } = card;
  const wanted = new Set(shown);
  for (const member of card.members) member.hidden = !wanted.has(member);
  article.hidden = shown.length === 0;
  // "15 more" would be untrue of what is left.
  const isPartial = shown.length > 0 && shown.length < card.members.length;
  article.classList.toggle("partial", isPartial);
  for (const fold of isPartial ? all(".more", article) : []) {
    clicked.delete(fold);
    lend(fold);
  }
}

/** Shows what the controls ask for. */
async function update() {
  const text = search.value.trim();
  const highlight = new Highlight();
  const finding = text && { query: queryOf(text), highlight, room: MOST_OPENED_LINES };
  const kinds = kindBoxes.filter((box) => box.checked).map((box) => box.value);
  /** @param {HTMLElement} member */
  const isWanted = (member) =>
    isInChosenPlan(member) &&
    (kinds.length === 0 || kindsOf(member).some((kind) => kinds.includes(kind)));
  const isNarrowed = Boolean(text || kinds.length || planMenu?.value || pending.checked);
  main.classList.toggle("narrowed", isNarrowed);
  clearMarks();
  closeLent();
  CSS.highlights.set("match", highlight);

  let found = 0;
  const isDone = await inTurns((card) => {
    hideOtherPlans(card.article);
    const wanted = pending.checked && card.tick.checked ? [] : card.members.filter(isWanted);
    const shown = finding && wanted.length > 0 ? find(card, wanted, finding) : wanted;
    showMembers(card, shown);
    found += shown.length;
  });
  if (!isDone) return;
  for (const section of all("section", main)) {
    section.hidden = isNarrowed && !section.querySelector("article:not([hidden])");
  }
  tally.value = isNarrowed ? `${found} of ${members.length} shown` : "";
}

/** The latest update, which the buttons wait for. */
let updating = Promise.resolve();

export function showAll() {
  search.value = "";
  for (const box of [...kindBoxes, pending]) box.checked = false;
  if (planMenu) planMenu.value = "";
  countKinds();
  updating = update();
  return updating;
}

controls.addEventListener("input", async ({ target }) => {
  if (target === search) clicked.clear();
  if (target === planMenu) countKinds();
  updating = update();
  await updating;
  // The first results may be above the screen by now.
  scrollBy(0, Math.min(0, main.getBoundingClientRect().top - covered()));
});

main.addEventListener("change", () => {
  if (pending.checked) updating = update();
});

for (const [name, work] of Object.entries({ expand, collapse })) {
  controls.querySelector(`[name=${name}]`)?.addEventListener("click", async () => {
    await updating;
    inTurns(work);
  });
}

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.select();
  search.focus();
});

countKinds();

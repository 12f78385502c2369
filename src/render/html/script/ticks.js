// Which changes the reader has ticked off. A tick is stored as a hash of all that its card says,
// so a later report in the same place keeps it only where the card still reads the same.

import { all, cards, controls, members } from "./cards.js";
import { settle } from "./folds.js";

/** @import { Card } from "./cards.js" */

const TICKS_KEY = `plandiff:reviewed:${location.pathname}`;

const progress = /** @type {HTMLOutputElement} */ (controls.querySelector("[name=reviewed]"));

/** @returns {Map<string, string>} the hash of each ticked card, by the id of its first member */
const storedTicks = () => new Map(JSON.parse(localStorage.getItem(TICKS_KEY) ?? "[]"));

/** @param {Card} card */
async function hash(card) {
  // Packed lines are there a second time once they have been opened.
  const parts = all(".member :is(b, .address, em, .note), .cell, thead, .alike", card.article);
  const bodies = all(".body", card.article).map((body) => body.querySelector("noscript, .lines"));
  const text = JSON.stringify([...parts, ...bodies].map((part) => part?.textContent));
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return btoa(String.fromCharCode(...new Uint8Array(digest)));
}

/** @param {Card} card */
async function storeTick(card) {
  const content = await hash(card);
  const ticks = storedTicks();
  if (card.tick.checked) ticks.set(card.members[0].id, content);
  else ticks.delete(card.members[0].id);
  localStorage.setItem(TICKS_KEY, JSON.stringify([...ticks]));
}

async function restoreTicks() {
  const ticks = storedTicks();
  const known = cards.filter((card) => ticks.has(card.members[0].id));
  const hashes = await Promise.all(known.map(hash));
  for (const card of known.filter((it, at) => ticks.get(it.members[0].id) === hashes[at])) {
    card.tick.checked = true;
    const isLinked = card.members.some((member) => `#${member.id}` === location.hash);
    if (!isLinked) foldTicked(card);
  }
}

/** @param {Card} card */
function foldTicked({ article, tick }) {
  for (const body of all(".body", article)) settle(body, !tick.checked);
}

function countTicks() {
  const ticked = cards.flatMap((card) => (card.tick.checked ? card.members : []));
  progress.value = `${ticked.length} of ${members.length} reviewed`;
}

/** A sandboxed frame has no storage, and plain HTTP no hashes. Ticks then last until a reload. */
const goWithoutStorage = () => {};

for (const card of cards) {
  card.tick.addEventListener("change", () => {
    foldTicked(card);
    countTicks();
    storeTick(card).catch(goWithoutStorage);
  });
}
restoreTicks().catch(goWithoutStorage).then(countTicks);

// How the lines that match are shown.

import { all } from "./cards.js";
import { lend } from "./folds.js";
import { literal } from "./query.js";

/** @import { Query } from "./query.js" */

/** The elements that have the class `hit` or `path`. @type {Element[]} */
const marked = [];

/**
 * @param {Element} element
 * @param {"hit" | "path"} name
 */
function mark(element, name) {
  element.classList.add(name);
  marked.push(element);
}

export function clearMarks() {
  for (const element of marked.splice(0)) element.classList.remove("hit", "path");
}

/** @param {Element} line */
const isMarked = (line) => line.matches(".hit, .path");

/**
 * Leaves only `hits` in view, with the lines that lead to them and the other half of each edit.
 * @param {Element[]} hits
 */
export function narrowTo(hits) {
  const edits = [];
  for (const hit of hits) {
    mark(hit, "hit");
    let above = hit.parentElement;
    for (; above && !above.matches(".body, .path"); above = above.parentElement) {
      mark(above, "path");
      if (above.localName === "details") lend(above);
      if (above.matches(".edit")) edits.push(above);
    }
  }
  for (const line of edits.flatMap(otherHalves)) if (!isMarked(line)) mark(line, "hit");
}

/**
 * Returns the lines that face the marked ones: one for one if both sides have as many, or else all.
 * @param {Element} edit
 */
function otherHalves(edit) {
  const [gone, come] = [all(":scope > .d", edit), all(":scope > .c", edit)];
  /**
   * @param {Element[]} own
   * @param {Element[]} other
   */
  const facing = (own, other) => {
    if (own.length === other.length) return other.filter((_, at) => isMarked(own[at]));
    return own.some(isMarked) ? other : [];
  };
  return [...facing(gone, come), ...facing(come, gone)];
}

/**
 * Returns where `query` stands in `row`. Of a path that spans lines, that is its last step.
 * @param {Element} row
 * @param {Query} query
 */
export function rangesIn(row, query) {
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  const text = row.textContent ?? "";
  const sought = query.pattern.test(text) ? query.text : query.text.split(".").at(-1);
  let [node, start] = [walker.nextNode(), 0];
  /** @param {number} offset which never goes back */
  const place = (offset) => {
    while (node && start + (node.nodeValue?.length ?? 0) < offset) {
      start += node.nodeValue?.length ?? 0;
      node = walker.nextNode();
    }
    return /** @type {const} */ ([node ?? row, offset - start]);
  };
  return [...(sought ? text.matchAll(literal(sought, "gi")) : [])].map((match) => {
    const [startContainer, startOffset] = place(match.index);
    const [endContainer, endOffset] = place(match.index + match[0].length);
    return new StaticRange({ startContainer, startOffset, endContainer, endOffset });
  });
}

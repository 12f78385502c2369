// What a search matches.

import { all, planNames, plansOf } from "./cards.js";
import { unpack } from "./folds.js";

/** @param {string} text */
export const literal = (text, flags = "i") => new RegExp(text.replace(/[^\w\s]/g, "\\$&"), flags);

/**
 * @param {string} path
 * @param {string} rest
 */
const join = (path, rest) => (path && !rest.startsWith("[") ? `${path}.${rest}` : path + rest);

/**
 * Returns `policy.Statement` for `policy (json) Statement`.
 * @param {string} line
 */
const withoutEncodings = (line) => line.split(/(?<! =| ->)(?: \(\w+\))+[ .]/).reduce(join);

/**
 * Spells out the values that a line gives inline: `a = { b = [1] }` has `a.b[0] = 1`.
 * @param {string} line
 */
function* spelledOut(line) {
  const [, root, value] = line.match(/^(.*?) = ([[{].*)/) ?? [];
  /** The collections that are open, and the step to the current member of each. */
  const open = /** @type {{index: number, step: string}[]} */ ([]);
  const tokens = /("(?:\\.|[^"\\])*"|\(.*?\)|[^\s,[\]{}]+)( = )?|\S/g;
  for (const [token, word, isKey] of value?.matchAll(tokens) ?? []) {
    const inner = open.at(-1);
    if (token === "[" || token === "{") open.push({ index: 0, step: token === "[" ? "[0]" : "" });
    else if (token === "]" || token === "}") open.pop();
    else if (inner && token === ",") inner.step = `[${++inner.index}]`;
    else if (inner && isKey) inner.step = word.startsWith('"') ? `[${word}]` : word;
    else yield `${open.reduce((path, { step }) => join(path, step), root)} = ${token}`;
  }
}

/** @param {string} text what the reader typed */
export function queryOf(text) {
  const pattern = literal(text);
  const isPath = /[.[]/.test(text);
  // A line that matches has all of these, though it may not spell the positions in a list.
  const words = text.replace(/\[\d+|\d+\]/g, " ").match(/[\p{L}\p{N}]+/gu) ?? [];
  return {
    text,
    pattern,
    words: words.map((word) => literal(word)),
    plans: planNames.map((name) => pattern.test(name)),
    /** @param {string} line with its whole path */
    matches(line) {
      if (pattern.test(line)) return true;
      if (!isPath) return false;
      const plain = withoutEncodings(line);
      return [plain, ...spelledOut(plain)].some((spelling) => pattern.test(spelling));
    },
  };
}
/** @typedef {ReturnType<typeof queryOf>} Query */

/** @param {HTMLElement} member */
export const wordsOf = (member) => all(".address, .note, .cell", member);

/** Returns the path of a cell. @param {HTMLTableCellElement} cell */
const columnOf = (cell) =>
  cell.closest("table")?.rows[0].cells[cell.cellIndex].querySelector("span")?.textContent;

/**
 * @param {HTMLElement} member
 * @param {Query} query
 */
export const isNamed = (member, query) =>
  plansOf(member).some((plan) => query.plans[plan]) ||
  wordsOf(member).some((words) =>
    words instanceof HTMLTableCellElement
      ? words.textContent && query.matches(`${columnOf(words)} = ${words.textContent}`)
      : query.pattern.test(words.textContent ?? ""),
  );

/** @param {Element} line */
export const ownRow = (line) => (line.localName === "details" && line.firstElementChild) || line;

/**
 * Adds the lines under `parent` that match to `hits`.
 * @param {Element} parent
 * @param {string} path what the lines above spell
 * @param {Query} query
 * @param {Element[]} hits
 */
function findLines(parent, path, query, hits) {
  for (let line = parent.firstElementChild; line; line = line.nextElementSibling) {
    if (line.matches("summary, [hidden]")) continue;
    if (line.matches(".edit, .part, .shared")) {
      findLines(line, path, query, hits);
      continue;
    }
    const row = ownRow(line);
    // The sign is no part of the text, nor a label part of the path.
    const text = join(path, (row.textContent ?? "").slice(2));
    const label = row === line ? "" : row.querySelector("strong")?.textContent;
    if (query.matches(text)) hits.push(line);
    else if (row !== line) findLines(line, text.replace(label ?? "", ""), query, hits);
  }
  return hits;
}

/** The text of each body that is packed, once a search has needed it. @type {Map<Element, string>} */
const packedTexts = new Map();

/**
 * Returns the lines of a body that match.
 * @param {Element} body
 * @param {Query} query
 */
export function hitsIn(body, query) {
  const source = body.querySelector(":scope > .packed")?.previousElementSibling;
  if (source) {
    const text = packedTexts.get(body) ?? source.textContent?.replace(/<.*?>/g, "") ?? "";
    packedTexts.set(body, text);
    if (!query.words.every((word) => word.test(text))) return [];
    unpack(body);
  }
  return all(":scope > .lines", body).flatMap((lines) => findLines(lines, "", query, []));
}

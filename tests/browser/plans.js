// Small plans, made to order.

/** @typedef {Record<string, unknown>} Json */

/**
 * @param {string} address
 * @param {string[]} actions
 * @param {unknown} before
 * @param {unknown} after
 * @param {Json} more further members of `change`
 */
export const change = (address, actions, before, after, more = {}) => ({
  address,
  type: address.split(".")[0],
  change: { actions, before, after, after_sensitive: {}, ...more },
});

/** @type {(address: string, value: unknown) => Json} */
export const create = (address, value) => change(address, ["create"], null, { value });

/** @type {(address: string, old: unknown, value: unknown) => Json} */
export const update = (address, old, value) =>
  change(address, ["update"], { value: old }, { value });

/** @type {(address: string) => Json} */
export const destroy = (address) => change(address, ["delete"], { size: 1 }, null);

/** @type {(address: string) => Json} */
export const replace = (address) =>
  change(
    address,
    ["delete", "create"],
    { zone: "a" },
    { zone: "b" },
    { replace_paths: [["zone"]] },
  );

/** @type {(changes: Json[], more?: Json) => Json} */
export const plan = (changes, more) => ({
  format_version: "1.2",
  resource_changes: changes,
  ...more,
});

/** @type {<T>(count: number, make: (at: number) => T) => T[]} */
export const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

/**
 * Returns `count` lines that no other `word` shares.
 * @type {(word: string, count: number) => string}
 */
export const text = (word, count) => times(count, (at) => `${word} line ${at}`).join("\n");

/** A long body, which starts closed, and a crowd, which starts folded. */
export const sample = plan([
  destroy("demo_db.old"),
  update("demo_vm.web", "runs on port 80", "runs on port 443"),
  create("demo_file.long", text("Long", 500)),
  ...times(200, (at) => update(`demo_tag.each["k${at}"]`, "a", "b")),
]);

/** Changes of many heights that have nothing in common. */
export const tall = plan(
  times(260, (at) => create(`demo_${at}.it`, text(`n${at}`, 2 + (at % 17)))),
);

/** More lines than a browser should parse at once. */
export const huge = plan(times(12, (at) => create(`demo_${at}.it`, text(`word${at}x`, 3000))));

import assert from "node:assert/strict";
import { test } from "node:test";
import { change, plan, times } from "./plans.js";
import { addresses, click, isInView, lines, open, PHONE, report } from "./report.js";
import { search, shown } from "./report.js";

/** A network is replaced, and with it a subnet, and a machine in that subnet is updated. */
const cascade = (() => {
  const resource = (/** @type {string} */ type, /** @type {object} */ entry) => ({
    ...entry,
    mode: "managed",
    type,
    name: "it",
  });
  const before = { id: "one", range: "a" };
  const changes = [
    resource(
      "net",
      change(
        "net.it",
        ["delete", "create"],
        before,
        { range: "b" },
        {
          after_unknown: { id: true },
          replace_paths: [["range"]],
        },
      ),
    ),
    resource(
      "subnet",
      change(
        "subnet.it",
        ["delete", "create"],
        { id: "two", net_id: "one" },
        {},
        {
          after_unknown: { id: true, net_id: true },
          replace_paths: [["net_id"]],
        },
      ),
    ),
    resource(
      "vm",
      change("vm.it", ["update"], { subnet_id: "two" }, {}, { after_unknown: { subnet_id: true } }),
    ),
  ];
  const refersTo = (/** @type {string} */ type) => ({
    [`${type}_id`]: { references: [`${type}.it.id`, `${type}.it`] },
  });
  const resources = Object.entries({
    net: { range: { constant_value: "b" } },
    subnet: refersTo("net"),
    vm: refersTo("subnet"),
  }).map(([type, expressions]) => resource(type, { address: `${type}.it`, expressions }));
  return plan(changes, { configuration: { root_module: { resources } } });
})();

test("the tree of causes leads to each change, and a follower back to its cause", async () => {
  const page = await open(report({ cascade }));
  assert.deepEqual(await shown(page, ".causes > li > * > summary a"), ["net.it"]);
  assert.deepEqual(await shown(page, ".causes ul ul a"), ["vm.it"]);
  await click(page, ".causes ul ul a");
  assert.deepEqual(await shown(page, ":target .address"), ["vm.it"]);
  await click(page, "article:has(:target) .cause a");
  assert.deepEqual(await shown(page, ":target .address"), ["subnet.it"]);
  assert(await isInView(page, ":target"));
});

test("a row of a table is found by its cells and its own lines, and can be linked", async () => {
  const grant = (/** @type {number} */ at) =>
    change(`grant.it["k${at}"]`, ["create"], null, {
      project: "shop",
      region: "north",
      kind: "member",
      role: `roles/r${at}x`,
      ...(at === 30 && { expires: "tomorrow" }),
    });
  const url = report({ grants: plan(times(60, grant)) });
  const page = await open(`${url}#grant.it["k20"]`, PHONE);
  assert.deepEqual(await shown(page, ":target .cell"), ['"roles/r20x"']);
  assert(await isInView(page, ":target .address"));
  assert(await isInView(page, "article > .body p"));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  for (const [text, key] of [
    ['role = "roles/r7x', "k7"],
    ["tomorrow", "k30"],
  ]) {
    await search(page, text);
    assert.deepEqual(await addresses(page), [`grant.it["${key}"]`]);
  }
  await search(page, "north");
  assert.equal((await addresses(page)).length, 60);
});

test("an edit that many resources share is shown once, and found on each", async () => {
  const tagged = (/** @type {number} */ at) => {
    const before = { [`size_${at}`]: 1, tags: { team: "a" } };
    const after = { [`size_${at}`]: 2, tags: { team: "a", cost: "cc-1042", owner: "ops" } };
    return change(`kind_${at}.it`, ["update"], before, after);
  };
  const page = await open(report({ tagged: plan(times(12, tagged)) }));
  const copies = async () => (await lines(page)).filter((it) => it.includes("cc-1042")).length;
  assert.equal(await copies(), 1);
  await search(page, "cc-1042");
  assert.deepEqual([(await addresses(page)).length, await copies()], [12, 12]);
});

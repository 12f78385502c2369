import assert from "node:assert/strict";
import { test } from "node:test";
import { change, create, destroy, plan, replace, sample, tall, text } from "./plans.js";
import { times, update } from "./plans.js";
import { addresses, card, click, isInView, lines, open, report, rest } from "./report.js";
import { search, shown, tally } from "./report.js";

/** @import { Page } from "playwright-core" */

/** @param {Page} page */
const highlights = (page) => page.evaluate(() => CSS.highlights.get("match")?.size);

const twoPlans = {
  staging: plan([update("demo.shared", 1, 2), create("demo.extra", "x"), create("demo.size", 3)]),
  live: plan([update("demo.shared", 1, 2), destroy("demo.gone"), create("demo.size", 4)]),
};

test("a search leaves what matches, and clearing it brings all back", async () => {
  const page = await open(report({ sample }));
  const atFirst = [await addresses(page), await lines(page)];

  await search(page, "long LINE 321");
  assert.deepEqual(await addresses(page), ["demo_file.long"]);
  assert.deepEqual(await lines(page), ["+ value", "+ | Long line 321"]);
  assert.deepEqual([await tally(page), await highlights(page)], ["1 of 203 shown", 1]);

  await search(page, '"k17"');
  assert.deepEqual(await addresses(page), ['demo_tag.each["k17"]']);
  assert.deepEqual(await lines(page), ['~ value = "a" -> "b"']);

  await search(page, "(.*");
  assert.deepEqual([await addresses(page), await tally(page)], [[], "0 of 203 shown"]);

  await search(page, "");
  assert.deepEqual([await addresses(page), await lines(page)], atFirst);
});

test("a value is found on every member, though one has it in its address", async () => {
  const keys = ["assets", "logs", "public", "state"];
  const buckets = keys.map((key) => update(`demo.b["${key}"]`, "private", "public-read"));
  const page = await open(report({ buckets: plan([...buckets, create("demo.other", 1)]) }));
  await search(page, "public");
  assert.equal((await addresses(page)).length, 4);
});

test("a plan's name finds all that it does, and so does the filter by plan", async () => {
  const page = await open(report(twoPlans));
  const ofLive = ["demo.gone", "demo.shared", "demo.size"];
  await search(page, "live");
  assert.deepEqual(await addresses(page), ofLive);

  await search(page, "");
  await page.selectOption("select", "live");
  await rest(page);
  assert.deepEqual(await addresses(page), ofLive);
  assert.deepEqual(await shown(page, `${card("demo.size")} .lines p`), ["+ value = 4"]);
  assert.deepEqual(await shown(page, "label:has([value=create])"), ["create 1"]);
});

test("each filter counts and shows what the totals count", async () => {
  const still = (/** @type {string} */ address, more = {}) =>
    change(address, ["no-op"], { id: "a" }, { id: "a" }, more);
  const changes = [
    destroy("demo.gone"),
    replace("demo.again"),
    update("demo.edited", 1, 2),
    create("demo.fresh", 1),
    { ...still("demo.moved"), previous_address: "demo.before" },
    still("demo.adopted", { importing: { id: "a" } }),
  ];
  const mixed = plan(changes, {
    resource_drift: [destroy("demo.vanished"), update("demo.strayed", 0, 1)],
    relevant_attributes: ["vanished", "strayed"].map((it) => ({
      resource: `demo.${it}`,
      attribute: [],
    })),
    output_changes: { url: { actions: ["delete"], before: "a", after: null } },
  });
  const page = await open(report({ one: mixed, two: plan(changes.slice(1, 3)) }));
  const [titles, sums] = [await shown(page, "thead th + th"), await shown(page, "tfoot td")];
  for (const [kind, column, expected] of /** @type {const} */ ([
    ["create", "Add", ["demo.again", "demo.fresh"]],
    ["update", "Change", ["demo.edited"]],
    ["destroy", "Destroy", ["demo.gone", "demo.again"]],
    ["replace", "Replace", ["demo.again"]],
    ["import", "Import", ["demo.adopted"]],
    ["move", "Move", ["demo.moved"]],
    ["output", "Outputs", ["output.url"]],
  ])) {
    const box = `[name=kind][value=${kind}]`;
    assert.deepEqual(await shown(page, `${box} + small`), [sums[titles.indexOf(column)]], kind);
    await click(page, box);
    assert.deepEqual(await addresses(page), expected);
    await click(page, box);
  }
  await click(page, "[value=drift]");
  await click(page, "[value=move]");
  assert.deepEqual(await addresses(page), ["demo.moved", "demo.vanished", "demo.strayed"]);
  await search(page, "vanished");
  assert.deepEqual(await addresses(page), ["demo.vanished"]);
});

test("a path is found across lines, inside a value on one line, and inside a document", async () => {
  const settings = (/** @type {number} */ n) =>
    Object.fromEntries(times(12, (at) => [`setting_${at}`, at * n]));
  const page = await open(
    report({
      paths: plan([
        update("nested.it", { template: settings(1) }, { template: settings(100) }),
        update("inline.it", {}, { limits: { cpu: [1, { max: 2 }], disk: 3 } }),
        update("document.it", '{"Statement":{"Effect":"a"}}', '{"Statement":{"Effect":"b"}}'),
      ]),
    }),
  );
  await search(page, "value.template.setting_7");
  assert.deepEqual(await lines(page), ["~ value.template", "~ setting_7 = 7 -> 700"]);
  assert.equal(await highlights(page), 1);
  for (const [path, expected] of /** @type {const} */ ([
    ["limits.cpu[1].max = 2", ["inline.it"]],
    ["limits.max", []],
    ["value.Statement.Effect", ["document.it"]],
  ])) {
    await search(page, path);
    assert.deepEqual(await addresses(page), expected, path);
  }
});

test("either half of an edit is shown with the other", async () => {
  const edit = update("demo.file", "top\nuse alpha\nuse one\nend", "top\nuse beta\nuse two\nend");
  const page = await open(report({ edit: plan([edit]) }));
  for (const word of ["alpha", "beta"]) {
    await search(page, word);
    assert.deepEqual(await lines(page), ["~ value", "- | use alpha", "+ | use beta"]);
  }
});

test("the page's own labels match nothing", async () => {
  const crowd = times(9, (at) => update(`demo.each[${at}]`, "a", "b"));
  const page = await open(report({ ...twoPlans, third: plan(crowd) }));
  for (const label of ["1 line", "more", "only in", "same on all", "~"]) {
    assert((await page.textContent("main"))?.includes(label), label);
    await search(page, label);
    assert.deepEqual(await addresses(page), [], label);
  }
});

test("the first hit is in view wherever the reader was", async () => {
  const page = await open(`${report({ tall })}#demo_150.it`);
  await search(page, "line 1");
  assert(await isInView(page, ".member"));
});

test("searches and filters keep what the reader opened and closed", async () => {
  const other = create("demo_file.other", text("Other", 200));
  const changes = /** @type {[]} */ (sample.resource_changes);
  const page = await open(report({ sample: plan([...changes, other]) }));
  await click(page, `${card("demo_file.long")} .body > summary small`);
  await click(page, `${card("demo_vm.web")} .body > summary small`);
  const chosen = await lines(page);
  for (const word of ["port", "Other line 7", "Long line 7", ""]) await search(page, word);
  await click(page, "[value=destroy]");
  await click(page, "[value=destroy]");
  assert.deepEqual(await lines(page), chosen);
  assert(chosen.includes("+ | Long line 499") && !chosen.join().includes("port"));
});

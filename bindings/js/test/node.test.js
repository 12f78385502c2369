// Tests the installed package, in a folder that `cases.py` has filled.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { diff, render } from "plandiff";

/**
 * @type {{
 *     plans: string[], schemas: string[], settings: object, flags: string[],
 *     output?: string, error?: string,
 * }[]}
 */
const CASES = JSON.parse(readFileSync("cases.json", "utf8"));
const PLAN = readFileSync("corpus/plans/aws-secrets/plan.json");

/** @param {string[]} paths */
const read = (paths) => paths.map((path) => readFileSync(path));

/** @param {object} settings */
function inCamelCase(settings) {
    const entries = Object.entries(settings).map(([name, value]) => [
        name.replace(/_(.)/g, (_, letter) => letter.toUpperCase()),
        value,
    ]);
    return Object.fromEntries(entries);
}

test("render gives the command's output or its error", () => {
    for (const { plans, schemas, settings, flags, output, error } of CASES) {
        const all = { ...inCamelCase(settings), schemas: read(schemas), names: plans };
        const why = `${plans.slice(0, 2)} ${flags}`;
        if (error === undefined) assert.equal(render(read(plans), all), output, why);
        else assert.throws(() => render(read(plans), all), new Error(error), why);
    }
});

test("diff gives the command's JSON", () => {
    const cases = CASES.filter((it) => `${it.flags}` === "--format=json" && it.plans.length === 1);
    assert.ok(cases.length > 0);
    for (const { plans, schemas, output } of cases) {
        const document = diff(readFileSync(plans[0]), { schemas: read(schemas) });
        assert.deepEqual(document, JSON.parse(output ?? ""), plans[0]);
    }
});

test("text, bytes and lists are alike", () => {
    const padded = Buffer.concat([Buffer.from("{"), PLAN]);
    for (const plans of [`${PLAN}`, [PLAN], Uint8Array.from(PLAN).buffer, padded.subarray(1)]) {
        assert.equal(render(plans), render(PLAN));
    }
});

test("arguments of the wrong type are refused", () => {
    /** @type {[any, any, RegExp][]} */
    const calls = [
        [JSON.parse(`${PLAN}`), {}, /^TypeError: expected a file's contents/],
        [undefined, {}, /^TypeError: expected a file's contents/],
        ["\ud800", {}, /^TypeError: the text has half/],
        [PLAN, "markdown", /^TypeError: expected settings in an object/],
        [PLAN, PLAN, /^TypeError: expected settings in an object/],
        [PLAN, { schema: "{}" }, /^Error: schema: this call has no such setting/],
        [[], {}, /^Error: plans: expected at least one/],
    ];
    for (const [plans, settings, error] of calls) {
        assert.throws(() => render(plans, settings), error);
    }
});

test("a call that runs out of stack throws, and later calls work", () => {
    const plan = readFileSync("deep-objects.json");
    const expected = render(plan);
    let failures = 0;
    /**
     * Goes to the end of the stack, and tries at every 16th frame on the way back.
     * @returns {string}
     */
    const descend = (depth = 0) => {
        try {
            return descend(depth + 1);
        } catch (error) {
            if (!(error instanceof RangeError) || depth % 16 > 0) throw error;
            failures++;
            return render(plan);
        }
    };
    assert.equal(descend(), expected);
    assert.ok(failures > 1);
    assert.equal(render(plan), expected);
});

// Times the package beside `JSON.parse`: `node bench.js PLAN...`.

import { readFileSync, statSync } from "node:fs";
import { diff, render } from "plandiff";

const RUNS = 7;

/** @type {[string, (plan: string) => unknown][]} */
const CALLS = Object.entries({ "JSON.parse": JSON.parse, render, diff });

/** @param {() => unknown} call */
function milliseconds(call) {
    const started = process.cpuUsage();
    call();
    const { user, system } = process.cpuUsage(started);
    return (user + system) / 1000;
}

for (const path of process.argv.slice(2)) {
    const plan = readFileSync(path, "utf8");
    // The calls take turns, so that a busy moment slows them all.
    const turn = () => CALLS.map(([, call]) => milliseconds(() => call(plan)));
    const turns = Array.from({ length: RUNS }, turn);
    const medians = CALLS.map(
        (_, at) => turns.map((it) => it[at]).sort((a, b) => a - b)[RUNS >> 1],
    );
    console.log(`${path}, ${Math.round(statSync(path).size / 2 ** 20)} MiB, CPU time`);
    for (const [at, [name]] of CALLS.entries()) {
        const [time, share] = [medians[at].toFixed(0), (medians[at] / medians[0]).toFixed(2)];
        console.log(`  ${name.padEnd(12)}${time.padStart(6)} ms${share.padStart(7)}`);
    }
}

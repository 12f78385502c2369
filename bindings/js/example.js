// Prints one comment for several plans, and fails if any destroys: `node example.js PLAN...`.

import { readFileSync } from "node:fs";
import { diff, render } from "plandiff";

const names = process.argv.slice(2);
const plans = names.map((name) => readFileSync(name));
process.stdout.write(render(plans, { format: "markdown", names }));
if (plans.some((plan) => diff(plan).summary.destroy > 0)) process.exitCode = 3;

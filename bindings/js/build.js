// Builds `dist`, as `npm pack` does first. `PROFILE=dev` gives a quick build that runs slowly.

import { execFileSync, execSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

const GENERATED = "lib/generated";

/** @type {(...args: string[]) => string} */
const cargo = (...args) => execFileSync("cargo", args, { stdio: [0, "pipe", 2] }).toString();

function addModule() {
    const messages = cargo(
        "build",
        "--locked",
        "--target=wasm32-unknown-unknown",
        `--profile=${process.env.PROFILE ?? "release"}`,
        "--message-format=json-render-diagnostics",
    );
    const module = messages
        .trim()
        .split("\n")
        .flatMap((line) => JSON.parse(line).filenames ?? [])
        .findLast((name) => name.endsWith(".wasm"));
    cargo("run", "--locked", "--package=glue", "--", module, GENERATED);
}

async function addDocumentTypes() {
    // The generator would turn a record into its `oneOf` alone, which only says what is absent.
    const schema = JSON.parse(readFileSync("../../docs/diff.schema.json", "utf8"), (_, value) => {
        if (value?.properties) delete value.oneOf;
        return value;
    });
    const types = await compile({ ...schema, title: "Diff" }, "Diff");
    writeFileSync(`${GENERATED}/document.d.ts`, types);
}

for (const folder of [GENERATED, "dist"]) rmSync(folder, { recursive: true, force: true });
addModule();
await addDocumentTypes();
execSync("tsc", { stdio: "inherit" });
cpSync(GENERATED, "dist/generated", { recursive: true });
cpSync("../../docs/bindings.md", "README.md");
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) cpSync(`../../${licence}`, licence);

// Loads the installed package in headless Chromium, from a server on this machine.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { render } from "plandiff";

const PLANS = ["corpus/plans/seed-helm3-crash/plan.json", "deep-objects.json", "deep-secret.json"];

const PAGE = `<!doctype html><script type="module">
    const work = async () => {
        const { render } = await import("/node_modules/plandiff/dist/browser.js");
        const load = async (path) => (await fetch(path)).arrayBuffer();
        return render(await Promise.all(${JSON.stringify(PLANS)}.map(load)));
    };
    fetch("/result", { method: "POST", body: await work().catch(String) });
</script>`;

/** @type {Record<string, string>} */
const TYPES = { ".js": "text/javascript", ".wasm": "application/wasm" };

const FLAGS = [
    ...["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"],
    ...["--disable-background-networking", "--disable-component-update", "--user-data-dir=profile"],
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

test("a browser gives what Node gives", { timeout: 300_000 }, async (context) => {
    const server = createServer(async (request, response) => {
        const path = `.${new URL(request.url ?? "", "http://localhost").pathname}`;
        if (path === "./result") server.emit("result", await text(request));
        response.setHeader("content-type", TYPES[extname(path)] ?? "text/html");
        response.end(extname(path) && existsSync(path) ? readFileSync(path) : PAGE);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
    const browser = spawn("chromium", [...FLAGS, `http://127.0.0.1:${port}/`], { stdio: "ignore" });
    context.after(async () => {
        server.close();
        if (browser.kill()) await once(browser, "exit");
    });

    const [result] = await once(server, "result");
    assert.equal(result, render(PLANS.map((path) => readFileSync(path))));
});

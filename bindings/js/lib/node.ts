import { readFileSync } from "node:fs";
import { initSync } from "./generated/plandiff.js";

initSync({ module: readFileSync(new URL("./generated/plandiff_bg.wasm", import.meta.url)) });

export { diff, render } from "./api.js";

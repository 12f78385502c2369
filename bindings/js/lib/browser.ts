import init from "./generated/plandiff.js";

// Bundlers know this spelling, and copy the file.
await init({ module_or_path: new URL("./generated/plandiff_bg.wasm", import.meta.url) });

export { diff, render } from "./api.js";

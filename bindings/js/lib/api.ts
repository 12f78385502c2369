import type { Diff } from "./generated/document.js";
import { __wbg_reset_state, Request } from "./generated/plandiff.js";

export type * from "./generated/document.js";

/** The contents of a file, not its name. */
export type Input = string | Uint8Array | ArrayBuffer;

type OneOrMore<T> = T | readonly T[];

/** Each does what the command's flag of that name does. */
export interface DiffSettings {
    /** What `terraform providers schema -json` prints. */
    schemas?: OneOrMore<Input>;
    only?: OneOrMore<string>;
    exclude?: OneOrMore<string>;
    ignore?: OneOrMore<string>;
    action?: OneOrMore<string>;
    refreshOnly?: boolean;
    showSensitive?: boolean;
}

export interface RenderSettings extends DiffSettings {
    /** Any name that `--format` takes. The default is `review`. */
    format?: string;
    /** A name for each plan, such as its path, from which the labels are made. */
    names?: readonly string[];
    detail?: "summary" | "folded" | "expanded";
    color?: boolean;
    maxBytes?: number;
    title?: string;
}

/** Returns the document of `plandiff diff --format json`, or throws. */
export function diff(plan: Input, settings: DiffSettings = {}): Diff {
    return JSON.parse(run([plan], settings, (request) => request.document()));
}

/**
 * Returns what `plandiff diff` prints, or throws. What any of the plans marks as sensitive is
 * hidden in all of them.
 */
export function render(plans: OneOrMore<Input>, settings: RenderSettings = {}): string {
    return run([plans].flat(), settings, (request) => request.render());
}

function run(plans: Input[], settings: DiffSettings, finish: (request: Request) => string): string {
    if (typeof settings !== "object" || ArrayBuffer.isView(settings)) {
        throw new TypeError("expected settings in an object, such as { format, schemas }");
    }
    const { schemas, ...rest } = settings;
    return inFreshInstance(() => {
        const request = new Request(JSON.stringify(rest));
        for (const input of plans) request.addPlan(bytes(input));
        for (const input of [schemas ?? []].flat()) request.addSchemas(bytes(input));
        return finish(request);
    });
}

let isUsed = false;

/**
 * An instance never gives memory back, and is left in no known state when memory or the stack
 * runs out. So each serves one call.
 */
function inFreshInstance<T>(work: () => T): T {
    // At the very end of the caller's stack, the reset below can fail too.
    if (isUsed) __wbg_reset_state();
    isUsed = true;
    try {
        return work();
    } catch (cause) {
        if (!(cause instanceof WebAssembly.RuntimeError)) throw cause;
        // The engine's own message is only "unreachable".
        throw new Error("plandiff stopped, most likely because memory ran out", { cause });
    } finally {
        __wbg_reset_state();
        isUsed = false;
    }
}

function bytes(input: Input): Uint8Array {
    if (typeof input === "string") {
        // The encoder would replace it, and so two different values could look alike.
        if (!input.isWellFormed()) throw new TypeError("the text has half of a surrogate pair");
        return new TextEncoder().encode(input);
    }
    // `instanceof Uint8Array` is false for a Buffer from another realm, as under Jest.
    if (ArrayBuffer.isView(input)) {
        return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
    }
    if (input instanceof ArrayBuffer) return new Uint8Array(input);
    throw new TypeError("expected a file's contents as a string or bytes");
}

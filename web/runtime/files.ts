// Where the package's files are, and reading its wasm.
import { messageOf, nodeModule } from "./host.js";

export type Locate = (file: string) => string | URL;

// Bundlers find these files by matching `new URL("literal", import.meta.url)`. The query keeps Vite
// from turning the small worker script into a data: URL, whose worker could not share memory.
const ownFiles = {
  "scree-single.wasm": () => new URL("./scree-single.wasm", import.meta.url),
  "scree-threads.wasm": () => new URL("./scree-threads.wasm", import.meta.url),
  "scree-worker.js": () => new URL("./scree-worker.js?no-inline", import.meta.url),
};

/** A file's absolute address. What `wasmUrl` returns is relative to the page, or in Node a path. */
export function locateFile(file: keyof typeof ownFiles, wasmUrl: Locate | undefined): URL {
  const place = wasmUrl ? wasmUrl(file) : ownFiles[file]();
  // Before version 8, Vite's dev server moves the script into its cache and leaves the files behind.
  const address = String(place).replace(
    /\/node_modules\/\.vite\/deps\//,
    "/node_modules/scree-physics/dist/",
  );
  if (typeof place !== "string" && typeof place?.href !== "string") {
    throw new TypeError(`createPhysics: options.wasmUrl must return a string or a URL, got ${address}`);
  }
  // A scheme has two letters or more; one is a Windows drive.
  const path = /^\w\w+:/.test(address) ? undefined : nodeModule("url")?.pathToFileURL(address);
  return path ?? new URL(address, globalThis.document?.baseURI ?? globalThis.location?.href);
}

const modules = new Map<string, Promise<WebAssembly.Module>>();

/** Compiles the wasm at an address, once. A failure is not remembered, so that a caller may retry. */
export function loadModule(url: URL): Promise<WebAssembly.Module> {
  let module = modules.get(url.href);
  if (!module) {
    module = compile(url).catch((error: unknown) => {
      modules.delete(url.href);
      throw loadError(url, error);
    });
    modules.set(url.href, module);
  }
  return module;
}

async function compile(url: URL): Promise<WebAssembly.Module> {
  let bytes =
    url.protocol === "file:" ? nodeModule("fs")?.readFileSync(url) : (undefined as Uint8Array | undefined);
  if (!bytes) {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const type = response.headers.get("content-type");
    if (type === "application/wasm") return WebAssembly.compileStreaming(response);
    bytes = new Uint8Array(await response.arrayBuffer());
  }
  const start = new TextDecoder().decode(bytes.subarray(0, 64));
  if (!start.startsWith("\0asm")) {
    throw new Error(`it holds ${/^\s*</.test(start) ? "an HTML page" : "something else"}, not wasm`);
  }
  return WebAssembly.compile(bytes as Uint8Array<ArrayBuffer>);
}

/** Names the address, the cause and the cure. */
export function loadError(url: URL, cause: unknown): Error {
  const message = messageOf(cause);
  let advice =
    "Serve the files of scree-physics/dist as they are, and pass wasmUrl if they are at another address";
  if (/content.security|CSP|unsafe-eval/i.test(message)) {
    advice = "Add 'wasm-unsafe-eval' to the script-src of the page's content security policy";
  } else if (cause instanceof WebAssembly.CompileError) {
    advice = "The file is damaged, or this browser lacks WebAssembly SIMD";
  } else if (cause instanceof WebAssembly.LinkError || /import/i.test(message)) {
    advice = "Serve the wasm and the script from the same version of scree-physics";
  }
  return new Error(`createPhysics: could not load ${url}: ${message}. ${advice}.`, { cause });
}

// What differs between a browser and Node.

interface NodeModules {
  fs: typeof import("node:fs");
  os: typeof import("node:os");
  url: typeof import("node:url");
  worker_threads: typeof import("node:worker_threads");
}

/** One of Node's own modules, or undefined in a browser. Unlike an import, no bundler sees it. */
export function nodeModule<Name extends keyof NodeModules>(name: Name): NodeModules[Name] | undefined {
  return globalThis.process?.getBuiltinModule?.(name) as NodeModules[Name] | undefined;
}

export function coreCount(): number {
  return nodeModule("os")?.availableParallelism() ?? globalThis.navigator?.hardwareConcurrency ?? 1;
}

/** Why threads cannot share memory here, or null if they can. */
export function whyNoSharedMemory(): string | null {
  if (globalThis.crossOriginIsolated === false) {
    return globalThis.isSecureContext === false
      ? "the page is not a secure context: serve it over HTTPS or from localhost"
      : "the page is not cross-origin isolated: serve it with the headers " +
          '"Cross-Origin-Opener-Policy: same-origin" and "Cross-Origin-Embedder-Policy: require-corp"';
  }
  // WebKitGTK calls a page isolated and still has none.
  return typeof SharedArrayBuffer === "undefined" ? "this browser has no SharedArrayBuffer" : null;
}

/** The text of whatever was thrown. */
export function messageOf(error: unknown): string {
  return (error as Partial<Error> | undefined)?.message ?? String(error);
}

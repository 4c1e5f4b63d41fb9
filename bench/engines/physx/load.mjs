import { readFile } from "node:fs/promises";

/** The package is built for browsers alone, so it is shown a browser's globals while it starts. */
export async function loadPhysX() {
  const { default: init } = await import("physx-js-webidl");
  const wasmBinary = await readFile(new URL(import.meta.resolve("physx-js-webidl/physx-js-webidl.wasm")));
  const { process } = globalThis;
  Object.assign(globalThis, { process: undefined, window: globalThis });
  try {
    return init({ wasmBinary }); // it looks at the globals before its first await
  } finally {
    globalThis.process = process;
    delete globalThis.window;
  }
}

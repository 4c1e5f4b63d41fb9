// Loads one instance of the wasm core: picks the build, makes its memory and runs its workers.
import { type Locate, loadError, loadModule, locateFile } from "./files.js";
import type { Calls, Glue, Pool, Wasm } from "./glue.js";
import { coreCount, whyNoSharedMemory } from "./host.js";
import { createMemory, Heap, maximumPages } from "./memory.js";
import { Threads } from "./threads.js";
import { disableCore } from "./traps.js";

export type { Heap };

export interface Runtime<Core> {
  /** The functions that bindings/ exports. A trap replaces them, so look each up as it is called. */
  readonly core: Core;
  readonly heap: Heap;
  readonly threadCount: number;
  readonly maxThreadCount: number;
  /** Why there are no threads here, or fewer than were asked for; else null. */
  readonly threadLimitReason: string | null;
  setThreadCount(count: number): Promise<void>;
  /** Ends the workers. */
  destroy(): void;
}

/** Past this, more threads gain a step little and take cores from the game. */
const mostAutomaticThreads = 8;

/** Takes `createPhysics`'s options, with their types checked, and the calls that only free something. */
export async function loadRuntime<Core>(
  wanted: number | "auto",
  wasmUrl: Locate | undefined,
  maxMemoryBytes: number | undefined,
  cleanups: readonly number[],
): Promise<Runtime<Core>> {
  const pages = maximumPages(maxMemoryBytes);
  const obstacle = whyNoSharedMemory();
  const sharedMemory = obstacle ? undefined : createMemory(pages, true);
  const memory = sharedMemory ?? createMemory(pages, false);
  if (!memory) throw new Error("createPhysics: out of memory: the host refuses a WebAssembly memory");
  const heap = new Heap(memory);

  const url = locateFile(sharedMemory ? "scree-threads.wasm" : "scree-single.wasm", wasmUrl);
  const [module, glue] = await Promise.all([
    loadModule(url),
    sharedMemory ? import("./scree-threads.js") : import("./scree-single.js"),
  ]);
  const wasm = { module, memory };
  const bindings = await instantiate(glue.default, wasm).catch((error: unknown) => {
    throw loadError(url, error);
  });
  // The calls of bindings/calls.hpp have numbers for names, so they become its items.
  const core: Calls = Object.assign([], bindings);

  let failure: string | null = null;
  const fail = (cause: string): never => {
    failure = `this physics has stopped, because ${cause}. Destroy it, and call createPhysics for a new one`;
    disableCore(core, cleanups, failure);
    throw new Error(failure);
  };
  const threads =
    sharedMemory && new Threads(bindings as Pool, wasm, () => locateFile("scree-worker.js", wasmUrl), fail);
  const runtime: Runtime<Core> = {
    core: core as Core,
    heap,
    maxThreadCount: threads?.maxCount ?? 1,
    get threadCount() {
      return threads?.count ?? 1;
    },
    get threadLimitReason() {
      if (threads) return failure ?? threads.shortfall;
      return obstacle ?? "the host refuses to share a WebAssembly memory";
    },
    async setThreadCount(count) {
      if (failure) throw new Error(failure);
      threads?.request(count);
      await threads?.settle();
    },
    destroy: () => threads?.destroy(),
  };
  if (wanted === "auto") threads?.request(Math.min(coreCount(), mostAutomaticThreads));
  else await runtime.setThreadCount(wanted);
  return runtime;
}

function instantiate(glue: Glue, { module, memory }: Wasm): Promise<unknown> {
  return new Promise((resolve, reject) => {
    glue({
      wasm: module,
      wasmMemory: memory,
      // The glue hears only of success.
      instantiate: (_, imports) =>
        new Promise((receive) => {
          WebAssembly.instantiate(module, imports).then((instance) => receive({ instance }), reject);
        }),
    }).then(resolve, reject);
  });
}

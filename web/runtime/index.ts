// Loads one instance of the wasm core: picks the build, makes its memory and runs its workers.
import { type Locate, loadError, loadModule, locateFile } from "./files.js";
import type { Glue, Pool, WorkerSetup } from "./glue.js";
import { coreCount, whyNoSharedMemory } from "./host.js";
import { createMemory, Heap, maximumPages } from "./memory.js";
import { Threads } from "./threads.js";

export type { Heap };

/** `createPhysics`'s options, with their types already checked. */
export interface RuntimeOptions {
  threads?: number | "auto";
  wasmUrl?: Locate;
  maxMemoryBytes?: number;
}

export interface Runtime<Core> {
  /** The functions that bindings/ exports. */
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

export async function loadRuntime<Core>(options: RuntimeOptions = {}): Promise<Runtime<Core>> {
  const { threads: wanted = "auto", wasmUrl } = options;
  const pages = maximumPages(options.maxMemoryBytes);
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
  const setup = { module, memory };
  const core = await instantiate(glue.default, setup).catch((error: unknown) => {
    throw loadError(url, error);
  });

  const threads =
    sharedMemory && new Threads(core as Pool, setup, () => locateFile("scree-worker.js", wasmUrl));
  const runtime: Runtime<Core> = {
    // The glue's object is a hash table; as a prototype, engines turn its functions into constants.
    core: Object.create(core as object) as Core,
    heap,
    maxThreadCount: threads?.maxCount ?? 1,
    get threadCount() {
      return threads?.count ?? 1;
    },
    get threadLimitReason() {
      return threads ? threads.shortfall : (obstacle ?? "the host refuses to share a WebAssembly memory");
    },
    async setThreadCount(count) {
      threads?.request(count);
      await threads?.settle();
    },
    destroy: () => threads?.destroy(),
  };
  if (wanted === "auto") threads?.request(Math.min(coreCount(), mostAutomaticThreads));
  else await runtime.setThreadCount(wanted);
  return runtime;
}

function instantiate(glue: Glue, { module, memory }: WorkerSetup): Promise<unknown> {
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

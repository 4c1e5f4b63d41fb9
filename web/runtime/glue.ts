// The types of Emscripten's generated glue, and of what passes between it and the workers.

/** A pthread that the core has made and that a worker is to run. All are addresses. */
export interface Thread {
  thread: number;
  /** The top of its stack. */
  stack: number;
  routine: number;
  argument: number;
}

/** A worker's first message. It answers once it has an instance, and is then sent a `Thread`. */
export interface WorkerSetup {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
}

/** The threaded build's bindings to its pool, and the hook by which it hands out a new pthread. */
export interface Pool {
  startWorker(): boolean;
  readyWorkers(): number;
  setActiveWorkers(count: number): void;
  stopWorkers(): void;
  threadCount(): number;
  maxThreads(): number;
  runThread(thread: Thread): void;
}

/** A glue file's default export. It resolves to an object with every bound function. */
export type Glue = (settings: {
  wasmMemory: WebAssembly.Memory;
  wasm: WebAssembly.Module;
  /** Stands in for `WebAssembly.instantiate`; see bindings/prelude.js. */
  instantiate(
    module: WebAssembly.Module,
    imports: WebAssembly.Imports,
  ): Promise<{ instance: WebAssembly.Instance }>;
}) => Promise<unknown>;

// The types of Emscripten's generated glue, and of what passes between it and the workers.

/** A pthread that the core has made and that a worker is to run. All are addresses. */
export interface Thread {
  thread: number;
  /** The top of its stack. */
  stack: number;
  routine: number;
  argument: number;
}

/** What every thread makes its instance from. */
export interface Wasm {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
}

/** Shared memory through which a worker reports a trap. A message would not reach a caller that is in wasm. */
export interface TrapReport {
  /** One word, which counts the workers that have trapped. Only the first writes the rest. */
  count: Int32Array;
  /** The error as UTF-8, padded with zeros. */
  text: Uint8Array;
  /** The pool's failure flag, in the wasm memory. It is set once the text is whole. */
  flag: Int32Array;
}

/** A worker's first message. It answers once it has an instance, and is then sent a `Thread`. */
export interface WorkerSetup extends Wasm {
  trap: TrapReport;
}

/** The threaded build's bindings to its pool, and the two hooks that bindings/library.js calls. */
export interface Pool {
  /** Zero if it failed. */
  startWorker(): number;
  readyWorkers(): number;
  setActiveWorkers(count: number): void;
  stopWorkers(): void;
  threadCount(): number;
  maxThreads(): number;
  failureFlagAddress(): number;
  runThread(thread: Thread): void;
  abandonCall(): never;
}

/** The functions of bindings/calls.hpp, in the order of its list. */
export type Calls = (() => number)[];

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

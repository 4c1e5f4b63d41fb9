// The whole script of a worker: it runs one pthread of the pool. It imports no value, so that it
// works as a plain file under any bundler and from any origin.
import type { Thread, TrapReport, WorkerSetup } from "./glue.js";

interface Exports {
  _emscripten_stack_restore(top: number): void;
  _emscripten_thread_init(thread: number, isMain: number, isRuntime: number, canBlock: number): void;
  _emscripten_tls_init(): void;
  __indirect_function_table: WebAssembly.Table;
}

interface Port {
  onmessage: ((event: { data: WorkerSetup | Thread }) => void) | null;
  postMessage(message: null): void;
}

const port = (globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort ??
  globalThis) as unknown as Port;

let setup: WorkerSetup;
let wasm: Exports;

function instantiate({ module, memory }: WorkerSetup): Exports {
  const imports: WebAssembly.Imports = {};
  for (const { module: group, name, kind } of WebAssembly.Module.imports(module)) {
    imports[group] ??= {};
    imports[group][name] = kind === "memory" ? memory : importedFunction(name);
  }
  return new WebAssembly.Instance(module, imports).exports as unknown as Exports;
}

function importedFunction(name: string): () => number {
  if (name === "emscripten_get_now") return () => performance.timeOrigin + performance.now();
  return () => {
    throw new Error(`${name} cannot be called on a worker`);
  };
}

function runThread({ thread, stack, routine, argument }: Thread): void {
  // The memory may have grown to hold this thread's stack. See refreshMemorySize in src/tasks/platform.hpp.
  setup.memory.grow(0);
  wasm._emscripten_stack_restore(stack);
  wasm._emscripten_thread_init(thread, 0, 0, 1);
  wasm._emscripten_tls_init();
  wasm.__indirect_function_table.get(routine)(argument);
}

function reportTrap({ count, text, flag }: TrapReport, error: unknown): void {
  if (Atomics.add(count, 0, 1) > 0) return;
  text.set(new TextEncoder().encode(String(error)).subarray(0, text.length));
  Atomics.store(flag, 0, 1);
}

port.onmessage = ({ data }) => {
  if ("module" in data) {
    setup = data;
    wasm = instantiate(data);
    port.postMessage(null);
    return;
  }
  try {
    runThread(data);
  } catch (error) {
    reportTrap(setup.trap, error);
  }
};

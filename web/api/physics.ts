import { loadRuntime, type Runtime } from "../runtime/index.js";
import { begin, checkFunction, checkInteger, checkNumber, checkOptions, failure } from "./checks.js";
import { Exchange } from "./exchange.js";
import type { Core } from "./layout.js";
import { SceneHandle } from "./scene.js";
import type { Physics, PhysicsOptions } from "./types/physics.js";
import type { Scene, SceneOptions } from "./types/scene.js";

function checkThreads(name: string, count: unknown): number {
  return checkInteger(name, count, 1, 2 ** 31 - 1);
}

/**
 * Loads an instance of the engine. Rejects with a `TypeError` or `RangeError` for a bad option, and with
 * an `Error` that names the address if the wasm cannot be loaded.
 */
export async function createPhysics(options?: PhysicsOptions): Promise<Physics> {
  begin("createPhysics");
  const { threads = "auto", wasmUrl, maxMemoryBytes } = checkOptions(options);
  if (threads !== "auto") checkThreads("threads", threads);
  if (wasmUrl !== undefined) checkFunction("wasmUrl", wasmUrl);
  if (maxMemoryBytes !== undefined) checkNumber("maxMemoryBytes", maxMemoryBytes, 0, Infinity);
  return new PhysicsHandle(await loadRuntime<Core>({ threads, wasmUrl, maxMemoryBytes }));
}

class PhysicsHandle implements Physics {
  /** Undefined once destroyed. */
  declare private runtime: Runtime<Core> | undefined;
  private readonly io: Exchange;
  private readonly scenes = new Set<SceneHandle>();

  constructor(runtime: Runtime<Core>) {
    // Not enumerable, so that logging it does not walk the heap.
    Object.defineProperty(this, "runtime", { value: runtime, writable: true });
    this.io = new Exchange(runtime.core, runtime.heap);
  }

  get threadCount(): number {
    return this.look("threadCount").threadCount;
  }

  get maxThreadCount(): number {
    return this.look("maxThreadCount").maxThreadCount;
  }

  get threadsUnavailableReason(): string | null {
    return this.look("threadsUnavailableReason").threadLimitReason;
  }

  get allocatedBytes(): number {
    return this.look("allocatedBytes").core.liveBytes();
  }

  get destroyed(): boolean {
    return !this.runtime;
  }

  async setThreadCount(count: number): Promise<void> {
    await this.look("setThreadCount").setThreadCount(checkThreads("count", count));
  }

  createScene(options?: SceneOptions): Scene {
    this.look("createScene");
    return new SceneHandle(this.io, this.scenes, options);
  }

  destroy(): void {
    // All are asked first, as one whose filter is running refuses.
    for (const scene of this.scenes) scene.change("destroy");
    for (const scene of this.scenes) scene.remove();
    this.runtime?.destroy();
    this.runtime = undefined;
    this.io.release();
  }

  private look(call: string): Runtime<Core> {
    begin(call);
    if (!this.runtime) throw failure("this physics is destroyed");
    return this.runtime;
  }
}

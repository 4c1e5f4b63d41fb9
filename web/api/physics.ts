import { begin, checkFunction, checkInteger, checkNumber, checkOptions, failure } from "../bridge/checks.js";
import { Exchange } from "../bridge/exchange.js";
import { checkKeys, knownKeys } from "../bridge/keys.js";
import { Call, type Core } from "../bridge/layout.js";
import { beginWrite, destroy, type SceneRecord } from "../bridge/records.js";
import { loadRuntime, type Runtime } from "../runtime/index.js";
import type { Hull, HullOptions } from "../types/hull.js";
import type * as api from "../types/physics.js";
import type { Scene as PublicScene, SceneOptions } from "../types/scene.js";
import type { MeshData, Mesh as PublicMesh } from "../types/surfaces.js";
import { loadScene } from "./saves.js";
import { Scene } from "./scene.js";
import { createScene } from "./scene-records.js";
import { createHull } from "./shapes/hulls.js";
import { createMesh } from "./shapes/surface-geometry.js";

const KEYS = knownKeys("the engine", ["threads", "wasmUrl", "maxMemoryBytes"], {
  gravity: "gravity in createScene",
  locateFile: "wasmUrl",
  workers: "threads",
});

interface PhysicsRecord {
  /** Undefined once destroyed. */
  runtime: Runtime<Core> | undefined;
  readonly exchange: Exchange;
  readonly scenes: Set<SceneRecord>;
}

function checkThreads(name: string, count: unknown): number {
  return checkInteger(name, count, 1, 2 ** 31 - 1);
}

/** Opens a public call. */
function beginCall({ runtime }: PhysicsRecord, call: string): Runtime<Core> {
  begin(call);
  if (!runtime) throw failure("this physics is destroyed");
  return runtime;
}

/**
 * Loads an instance of the engine. Rejects with a `TypeError` or `RangeError` for a bad option, and with
 * an `Error` that names the address if the wasm cannot be loaded.
 */
export async function createPhysics(options?: api.PhysicsOptions): Promise<api.Physics> {
  begin("createPhysics");
  checkKeys(KEYS, checkOptions(options));
  const { threads = "auto", wasmUrl, maxMemoryBytes } = options ?? {};
  if (threads !== "auto") checkThreads("threads", threads);
  if (wasmUrl !== undefined) checkFunction("wasmUrl", wasmUrl);
  if (maxMemoryBytes !== undefined) checkNumber("maxMemoryBytes", maxMemoryBytes, 0, Infinity);
  const runtime = await loadRuntime<Core>(threads, wasmUrl, maxMemoryBytes, [
    Call.destroyScene,
    Call.destroySnapshot,
  ]);
  return new Physics({ runtime, exchange: new Exchange(runtime.core, runtime.heap), scenes: new Set() });
}

class Physics implements api.Physics {
  readonly #record: PhysicsRecord;

  constructor(record: PhysicsRecord) {
    this.#record = record;
  }

  get [Symbol.toStringTag](): string {
    return "Physics";
  }

  get threadCount(): number {
    return beginCall(this.#record, "threadCount").threadCount;
  }

  get maxThreadCount(): number {
    return beginCall(this.#record, "maxThreadCount").maxThreadCount;
  }

  get threadsUnavailableReason(): string | null {
    return beginCall(this.#record, "threadsUnavailableReason").threadLimitReason;
  }

  get allocatedBytes(): number {
    return beginCall(this.#record, "allocatedBytes").core[Call.liveBytes]();
  }

  get destroyed(): boolean {
    return !this.#record.runtime;
  }

  async setThreadCount(count: number): Promise<void> {
    await beginCall(this.#record, "setThreadCount").setThreadCount(checkThreads("count", count));
  }

  createScene(options?: SceneOptions): PublicScene {
    const physics = this.#record;
    beginCall(physics, "createScene");
    return new Scene(createScene(physics.exchange, physics.scenes, options));
  }

  loadScene(bytes: Uint8Array | ArrayBuffer): PublicScene {
    const physics = this.#record;
    beginCall(physics, "loadScene");
    return new Scene(loadScene(physics.exchange, physics.scenes, bytes));
  }

  createHull(points: ArrayLike<number>, options?: HullOptions): Hull {
    beginCall(this.#record, "createHull");
    return createHull(this.#record.exchange, points, options);
  }

  createMesh(data: MeshData): PublicMesh {
    beginCall(this.#record, "createMesh");
    return createMesh(this.#record.exchange, data);
  }

  destroy(): void {
    const physics = this.#record;
    // All are asked first, as one whose filter is running refuses.
    for (const scene of physics.scenes) beginWrite(scene, "destroy");
    for (const scene of physics.scenes) destroy(scene);
    physics.runtime?.destroy();
    physics.runtime = undefined;
    physics.exchange.release();
  }
}

import { begin, checkFunction, checkInteger, checkNumber } from "../bridge/checks.js";
import { Exchange } from "../bridge/exchange.js";
import { checkDesc, knownKeys } from "../bridge/keys.js";
import { Call, type Core } from "../bridge/layout.js";
import {
  type BaseRecord,
  beginRead,
  beginWrite,
  type RecordKind,
  type SceneRecord,
} from "../bridge/records.js";
import { recordOf, Shell } from "../bridge/shell.js";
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

interface PhysicsRecord extends BaseRecord {
  index: number;
  /** Gone once it is destroyed, so that the heap can be collected. */
  runtime: Runtime<Core>;
  readonly scenes: Set<SceneRecord>;
}

const PHYSICS: RecordKind<PhysicsRecord> = {
  noun: "physics",
  remove(physics) {
    // All are asked first, as one whose filter is running refuses.
    for (const scene of physics.scenes) beginWrite(scene, "destroy");
    for (const scene of physics.scenes) scene.kind.remove(scene);
    physics.runtime.destroy();
    physics.runtime = undefined as never;
    physics.index = -1;
    physics.exchange.release();
  },
};

function checkThreads(name: string, count: unknown): number {
  return checkInteger(name, count, 1, 2 ** 31 - 1);
}

/** Opens a public call. */
function beginCall(physics: PhysicsRecord, call: string): Runtime<Core> {
  beginRead(physics, call);
  return physics.runtime;
}

/**
 * Loads an instance of the engine. Rejects with a `TypeError` or `RangeError` for a bad option, and with
 * an `Error` that names the address if the wasm cannot be loaded.
 */
export async function createPhysics(options: api.PhysicsOptions = {}): Promise<api.Physics> {
  begin("createPhysics");
  const { threads = "auto", wasmUrl, maxMemoryBytes } = checkDesc(KEYS, "options", options);
  if (threads !== "auto") checkThreads("threads", threads);
  if (wasmUrl !== undefined) checkFunction("wasmUrl", wasmUrl);
  if (maxMemoryBytes !== undefined) checkNumber("maxMemoryBytes", maxMemoryBytes, 0, Infinity);
  const runtime = await loadRuntime<Core>(threads, wasmUrl, maxMemoryBytes, [
    Call.destroyScene,
    Call.destroySnapshot,
  ]);
  return new Physics({
    kind: PHYSICS,
    index: 0,
    runtime,
    exchange: new Exchange(runtime.core, runtime.heap),
    scenes: new Set(),
  });
}

class Physics extends Shell<PhysicsRecord> implements api.Physics {
  readonly #record: PhysicsRecord = recordOf(this);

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

  async setThreadCount(count: number): Promise<void> {
    await beginCall(this.#record, "setThreadCount").setThreadCount(checkThreads("count", count));
  }

  createScene(options?: SceneOptions): PublicScene {
    return new Scene(createScene(beginRead(this.#record, "createScene"), this.#record.scenes, options));
  }

  loadScene(bytes: Uint8Array | ArrayBuffer): PublicScene {
    return new Scene(loadScene(beginRead(this.#record, "loadScene"), this.#record.scenes, bytes));
  }

  createHull(points: ArrayLike<number>, options?: HullOptions): Hull {
    return createHull(beginRead(this.#record, "createHull"), points, options);
  }

  createMesh(data: MeshData): PublicMesh {
    return createMesh(beginRead(this.#record, "createMesh"), data);
  }
}

import type { Hull, HullOptions } from "./hull.js";
import type { Scene, SceneOptions } from "./scene.js";
import type { Mesh, MeshData } from "./surfaces.js";

/** How to load the engine. */
export interface PhysicsOptions {
  /**
   * How many threads step a scene, the caller's included. With a number, `createPhysics` resolves
   * once its workers run. `"auto"`, the default, fits the cores, resolves at once and lets them join later.
   */
  threads?: number | "auto" | undefined;
  /** Locates the wasm and the worker script by file name. Never needed with a bundler or in Node. */
  wasmUrl?: ((file: string) => string | URL) | undefined;
  /** The most that the wasm heap may grow to, in bytes. Past it, calls throw an error that says "memory". */
  maxMemoryBytes?: number | undefined;
}

/**
 * One instance of the engine: a wasm heap, its workers, and the scenes that live in it.
 *
 * Throughout the API, units are metres, kilograms, seconds and radians. Inputs are copied, never kept.
 * A getter that is given `out` fills it, returns it and allocates nothing. A bad argument throws a
 * `TypeError` or `RangeError` that names the call, the argument and the value, and changes nothing.
 * Any use of a destroyed object, but for `destroy`, throws an `Error` that says so.
 */
export interface Physics {
  /** The threads in use now, the caller's included. */
  readonly threadCount: number;
  /** The most that `setThreadCount` can give: 1 where there is no `SharedArrayBuffer`, else at least 8. */
  readonly maxThreadCount: number;
  /** Why this page has no threads, or fewer than were asked for, and what to do about it. Else null. */
  readonly threadsUnavailableReason: string | null;
  /** The bytes of live allocations in the wasm heap. */
  readonly allocatedBytes: number;
  /** Whether `destroy` was called. */
  readonly destroyed: boolean;
  /**
   * Changes the number of threads, up or down, at any time; it is clamped to `maxThreadCount`.
   * Resolves once the workers run, or with fewer if some cannot start. Results never depend on it.
   * Rejects with a `RangeError` unless `count` is a whole number of at least 1.
   */
  setThreadCount(count: number): Promise<void>;
  /** Makes an empty scene. Scenes never affect each other. */
  createScene(options?: SceneOptions): Scene;
  /**
   * Makes a new scene from the bytes of `Scene.save`. In the version that saved them it goes on bit for bit.
   * @throws RangeError, with the cause, if they are cut, damaged or of a later format.
   */
  loadScene(bytes: Uint8Array | ArrayBuffer): Scene;
  /**
   * Builds the convex hull of 1 to 4,194,304 points, given as x, y, z in metres. They may be repeated, flat or in
   * a line: a flat hull is given a little thickness.
   */
  createHull(points: ArrayLike<number>, options?: HullOptions): Hull;
  /**
   * Builds a mesh for shapes to share, of up to 8,388,608 triangles.
   * @throws RangeError for a number or index that is out of range, or if no triangle has an area.
   */
  createMesh(data: MeshData): Mesh;
  /** Destroys every scene, frees the heap and ends the workers. A second call does nothing. */
  destroy(): void;
}

// Casts and overlaps. A user's filter runs between calls into the core, so that no exception unwinds through wasm.
import {
  checkFlag,
  checkFunction,
  checkMask,
  checkMemory,
  checkNumber,
  checkObject,
  checkOut,
  checkOutList,
  checkTypedArray,
  enterArgument,
  failure,
  leaveArgument,
  refuse,
  trimList,
} from "../bridge/checks.js";
import type { Exchange } from "../bridge/exchange.js";
import { checkOptions, knownKeys } from "../bridge/keys.js";
import { At, BatchPart, Call, InHit, InQuery, InRay, Limit, Search } from "../bridge/layout.js";
import { beginRead, type SceneRecord, shapeAt } from "../bridge/records.js";
import { findRecord } from "../bridge/shell.js";
import type { Shape } from "../types/collider.js";
import type { ConvexGeometry } from "../types/geometry.js";
import type { Hit } from "../types/hit.js";
import type { Pose, Quat, Vec3 } from "../types/math.js";
import type { CastOptions, QueryOptions, RayBatchResults } from "../types/query.js";
import { checkCollider } from "./bodies.js";
import { CHARACTER } from "./character.js";
import { readHit } from "./hit.js";
import { putConvex } from "./shapes/kinds.js";
import { releaseOwned } from "./shapes/resources.js";

type Filter = QueryOptions["filter"];

// A game may give one object of options to casts and to overlaps, so they share their keys.
const KEYS = knownKeys(
  "a query",
  ["maxDistance", "layerMask", "includeTriggers", "ignore", "filter", "blocks"],
  {
    exclude: "ignore",
    far: "maxDistance",
    maxToi: "maxDistance",
  },
);

const UNROTATED: Quat = { x: 0, y: 0, z: 0, w: 1 };

/** The body of a collider or of a character. */
function checkIgnored(name: string, value: unknown, scene: SceneRecord): number {
  return checkCollider(name, findRecord(value, CHARACTER)?.collider.object ?? value, scene).index;
}

/** The core keeps the list until it is given another. */
function putIgnored(scene: SceneRecord, list: readonly unknown[]): void {
  const { exchange } = scene;
  const count = list.length;
  const buffer = exchange.openTransfer(4 * count);
  try {
    for (let index = 0; index < count; index++) {
      enterArgument("ignore", index);
      exchange.heap.i32[buffer + index] = checkIgnored("", list[index], scene);
    }
    leaveArgument();
    checkMemory(exchange.core[Call.setIgnoredBodies](scene.index, count));
  } finally {
    exchange.closeTransfer();
  }
}

/** Writes the options of a query, and returns the filter. Only a single cast reads `maxDistance`. */
function putOptions(scene: SceneRecord, given: CastOptions | undefined, isCast: boolean): Filter {
  const { exchange } = scene;
  const options = checkOptions(KEYS, given);
  const { base } = exchange;
  exchange.heap.f32[base + At.maxDistance] = Infinity;
  // Asked first, since a number that is read where some options have none gets boxed.
  if (isCast && "maxDistance" in options) {
    const { maxDistance } = options;
    if (typeof maxDistance === "number" && maxDistance >= 0)
      exchange.heap.f32[base + At.maxDistance] = maxDistance;
    else if (maxDistance !== undefined) checkNumber("maxDistance", maxDistance, 0, Infinity);
  }
  const { layerMask, includeTriggers, ignore, filter, blocks } = options;
  const { i32 } = exchange.heap;
  i32[base + At.layerMask] = layerMask === undefined ? -1 : checkMask("layerMask", layerMask);
  i32[base + At.includeTriggers] =
    includeTriggers === undefined ? 0 : checkFlag("includeTriggers", includeTriggers);
  const isList = Array.isArray(ignore);
  i32[base + At.ignoredBody] = ignore === undefined || isList ? -1 : checkIgnored("ignore", ignore, scene);
  i32[base + At.ignoresList] = +isList;
  if (blocks === undefined) i32[base + At.hasBlocks] = 0;
  else exchange.putBlocks(At.hasBlocks, At.blocks, "blocks", blocks);
  if (isList) putIgnored(scene, ignore);
  return filter === undefined ? filter : checkFunction("filter", filter);
}

function putPlacedShape(exchange: Exchange, shape: ConvexGeometry, pose: Pose): void {
  putConvex(exchange, At.geometry, "shape", shape);
  const { position, rotation = UNROTATED } = checkObject("pose", pose);
  exchange.putPoint(At.origin, "pose.position", position);
  exchange.putRotation(At.rotation, "pose.rotation", rotation);
}

/** Asks a filter about a shape, and then puts back the query, which the filter's own may have overwritten. */
function accepts(scene: SceneRecord, filter: NonNullable<Filter>, shape: number): boolean {
  const { exchange } = scene;
  const saved = exchange.save(exchange.base + At.query, InQuery.words);
  scene.filtering++;
  try {
    return filter(shapeAt(scene, shape));
  } finally {
    scene.filtering--;
    exchange.restore(saved, exchange.base + At.query, InQuery.words);
    exchange.top = saved;
  }
}

/**
 * Runs the query in the exchange, and leaves up to `most` of the hits that the filter accepts just above the
 * stack's top. Returns their count. The filter has turned down the shape `rejected` already.
 */
function findHits(scene: SceneRecord, search: Search, filter: Filter, rejected = -1, most = 2 ** 29): number {
  const { exchange } = scene;
  const total = checkMemory(exchange.core[Call.listHits](scene.index, search));
  const first = exchange.save(exchange.list(), total * InHit.words);
  try {
    if (!filter) return total;
    let count = 0;
    for (let index = 0; index < total && count < most; index++) {
      const from = first + index * InHit.words;
      const shape = exchange.stack[from + InHit.shape];
      if (shape === rejected || !accepts(scene, filter, shape)) continue;
      exchange.stack.copyWithin(first + count++ * InHit.words, from, from + InHit.words);
    }
    return count;
  } finally {
    exchange.top = first;
  }
}

/** One of the hits that `findHits` left. */
function foundHit(scene: SceneRecord, index: number, out: Hit | undefined): Hit {
  const { exchange } = scene;
  exchange.restore(exchange.top + index * InHit.words, exchange.base + At.hit, InHit.words);
  return readHit(scene, exchange.base + At.hit, out);
}

/** The result of a cast with a filter, once the core has found the nearest shape. Most filters accept that, and no other has to be found. */
function filteredHit(
  scene: SceneRecord,
  search: Search,
  filter: NonNullable<Filter>,
  nearest: number,
  options: QueryOptions | undefined,
  out: Hit | undefined,
): Hit | null {
  if (accepts(scene, filter, nearest)) return readHit(scene, scene.exchange.base + At.hit, out);
  // The filter's own queries may have replaced the list.
  if (Array.isArray(options?.ignore)) putIgnored(scene, options.ignore);
  return findHits(scene, search, filter, nearest, 1) > 0 ? foundHit(scene, 0, out) : null;
}

/** The result of a cast whose nearest shape the core has found. */
function nearestHit(
  scene: SceneRecord,
  search: Search,
  filter: Filter,
  nearest: number,
  options: QueryOptions | undefined,
  out: Hit | undefined,
): Hit | null {
  if (nearest < 0) return null;
  if (filter) return filteredHit(scene, search, filter, nearest, options, out);
  return readHit(scene, scene.exchange.base + At.hit, out);
}

export function raycast(
  scene: SceneRecord,
  origin: Vec3,
  direction: Vec3,
  options?: CastOptions,
  out?: Hit,
): Hit | null {
  const exchange = beginRead(scene, "raycast");
  exchange.putRay(origin, direction);
  const filter = putOptions(scene, options, true);
  const nearest = exchange.core[Call.raycast](scene.index);
  return nearestHit(scene, Search.Ray, filter, nearest, options, checkOut(out));
}

export function raycastAll(scene: SceneRecord, origin: Vec3, direction: Vec3, options?: CastOptions): Hit[] {
  beginRead(scene, "raycastAll").putRay(origin, direction);
  const length = findHits(scene, Search.Ray, putOptions(scene, options, true));
  return Array.from({ length }, (_, index) => foundHit(scene, index, undefined));
}

export function shapeCast(
  scene: SceneRecord,
  shape: ConvexGeometry,
  pose: Pose,
  direction: Vec3,
  options?: CastOptions,
  out?: Hit,
): Hit | null {
  const exchange = beginRead(scene, "shapeCast");
  const owned = exchange.owned.length;
  try {
    putPlacedShape(exchange, shape, pose);
    exchange.putDirection(At.direction, "direction", direction);
    const filter = putOptions(scene, options, true);
    const nearest = exchange.core[Call.shapeCast](scene.index);
    return nearestHit(scene, Search.Sweep, filter, nearest, options, checkOut(out));
  } finally {
    releaseOwned(exchange, owned);
  }
}

export function overlap(
  scene: SceneRecord,
  shape: ConvexGeometry,
  pose: Pose,
  options?: QueryOptions,
  out?: Shape[],
): Shape[] {
  const exchange = beginRead(scene, "overlap");
  const owned = exchange.owned.length;
  try {
    putPlacedShape(exchange, shape, pose);
    const shapes = checkOutList(out);
    const count = findHits(scene, Search.Overlap, putOptions(scene, options, false));
    for (let index = 0; index < count; index++) {
      shapes[index] = shapeAt(scene, exchange.stack[exchange.top + index * InHit.words + InHit.shape]);
    }
    trimList(shapes, count);
    return shapes;
  } finally {
    releaseOwned(exchange, owned);
  }
}

/** Throws for the ray at `at`, as a single cast would. */
function refuseRay(exchange: Exchange, rays: Float32Array, at: number): void {
  const name = `rays[${at}..${at + InRay.words - 1}]: `;
  const vector = (from: number): Vec3 => ({ x: rays[from], y: rays[from + 1], z: rays[from + 2] });
  checkNumber(`${name}maxDistance`, rays[at + InRay.maxDistance], 0, Infinity);
  exchange.putPoint(At.origin, `${name}origin`, vector(at + InRay.origin));
  exchange.putDirection(At.direction, `${name}direction`, vector(at + InRay.direction));
}

function checkRays(exchange: Exchange, rays: Float32Array): number {
  const { length } = checkTypedArray("rays", rays, "Float32Array", 0);
  if (length % InRay.words !== 0) refuse("rays.length", `a multiple of ${InRay.words}`, length, true);
  for (let at = 0; at < length; at += InRay.words) {
    const reach = Math.max(Math.abs(rays[at]), Math.abs(rays[at + 1]), Math.abs(rays[at + 2]));
    const heading = Math.abs(rays[at + 3]) + Math.abs(rays[at + 4]) + Math.abs(rays[at + 5]);
    if (!(reach <= Limit.coordinate && heading > 0 && heading < Infinity && rays[at + 6] >= 0))
      refuseRay(exchange, rays, at);
  }
  return length / InRay.words;
}

/** A ray's distance, normal, shape id and cell. */
const RESULT_WORDS = 8;

export function raycastBatch(
  scene: SceneRecord,
  rays: Float32Array,
  out: RayBatchResults,
  options?: QueryOptions,
): void {
  const exchange = beginRead(scene, "raycastBatch");
  const count = checkRays(exchange, rays);
  const { distances, normals, shapeIds, voxels } = checkObject("out", out);
  checkTypedArray("out.distances", distances, "Float32Array", count);
  if (normals !== undefined) checkTypedArray("out.normals", normals, "Float32Array", 3 * count);
  if (shapeIds !== undefined) checkTypedArray("out.shapeIds", shapeIds, "Uint32Array", count);
  if (voxels !== undefined) checkTypedArray("out.voxels", voxels, "Int32Array", 3 * count);
  if (putOptions(scene, options, false)) throw failure("filter cannot run on other threads", TypeError);

  const buffer = exchange.openTransfer(count * (InRay.words + RESULT_WORDS) * 4);
  exchange.heap.f32.set(rays, buffer);
  const parts =
    (normals ? BatchPart.normals : 0) | (shapeIds ? BatchPart.ids : 0) | (voxels ? BatchPart.voxels : 0);
  exchange.core[Call.raycastBatch](scene.index, count, parts);
  const { f32, i32 } = exchange.heap;
  const results = buffer + rays.length;
  for (let index = 0; index < count; index++) distances[index] = f32[results + index];
  for (let index = 0; normals && index < 3 * count; index++) normals[index] = f32[results + count + index];
  for (let index = 0; shapeIds && index < count; index++) shapeIds[index] = i32[results + 4 * count + index];
  for (let index = 0; voxels && index < 3 * count; index++) voxels[index] = i32[results + 5 * count + index];
  exchange.closeTransfer();
}

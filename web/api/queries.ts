// Casts and overlaps. A user's filter runs between calls into the core, so that no exception unwinds through wasm.
import {
  checkFlag,
  checkFunction,
  checkList,
  checkMask,
  checkMemory,
  checkNumber,
  checkObject,
  checkOptions,
  checkOut,
  checkTypedArray,
  failure,
  refuse,
  refuseComponents,
} from "./checks.js";
import { checkCollider } from "./collider.js";
import type { Exchange } from "./exchange.js";
import { putGeometry } from "./geometry.js";
import { readHit } from "./hit.js";
import { At, BatchPart, InHit, InQuery, InRay, Limit, Search } from "./layout.js";
import type { SceneHandle } from "./scene.js";
import type { Pose, Quat, Vec3 } from "./types/math.js";
import type { CastOptions, Hit, QueryOptions, RayBatchResults } from "./types/query.js";
import type { ConvexGeometry, Shape } from "./types/shape.js";

type Filter = QueryOptions["filter"];

const UNROTATED: Quat = { x: 0, y: 0, z: 0, w: 1 };

/** Writes the options that every query has, and returns the filter. */
function putOptions(scene: SceneHandle, options: QueryOptions): Filter {
  const { io } = scene;
  const { layerMask, includeTriggers, ignore, filter, blocks } = options;
  const { i32 } = io.heap;
  const { base } = io;
  i32[base + At.layerMask] = layerMask === undefined ? -1 : checkMask("layerMask", layerMask);
  i32[base + At.includeTriggers] =
    includeTriggers === undefined ? 0 : checkFlag("includeTriggers", includeTriggers);
  i32[base + At.ignoredBody] = ignore === undefined ? -1 : checkCollider("ignore", ignore, scene).index;
  if (blocks === undefined) i32[base + At.hasBlocks] = 0;
  else io.putBlocks(At.hasBlocks, At.blocks, "blocks", blocks);
  return filter === undefined ? filter : checkFunction("filter", filter);
}

/** Writes all of a cast but what moves and where it starts, and returns the filter. */
function putCast(scene: SceneHandle, direction: Vec3, given: CastOptions | undefined): Filter {
  const { io } = scene;
  io.putDirection(At.direction, "direction", direction);
  const options = checkOptions(given);
  io.heap.f32[io.base + At.maxDistance] = Infinity;
  // Asked first, since a number that is read where some options have none gets boxed.
  if ("maxDistance" in options) {
    const { maxDistance } = options;
    if (typeof maxDistance === "number" && maxDistance >= 0)
      io.heap.f32[io.base + At.maxDistance] = maxDistance;
    else if (maxDistance !== undefined) checkNumber("maxDistance", maxDistance, 0, Infinity);
  }
  return putOptions(scene, options);
}

function putConvex(io: Exchange, shape: ConvexGeometry, pose: Pose): void {
  putGeometry(io, At.geometry, "shape", shape);
  const { position, rotation = UNROTATED } = checkObject("pose", pose);
  io.putPoint(At.origin, "pose.position", position);
  io.putRotation(At.rotation, "pose.rotation", rotation);
}

/** Asks a filter about a shape, and then puts back the query, which the filter's own may have overwritten. */
function accepts(scene: SceneHandle, filter: NonNullable<Filter>, shape: number): boolean {
  const { io } = scene;
  const saved = io.save(io.base + At.query, InQuery.words);
  scene.filtering++;
  try {
    return filter(scene.shapes[shape] as Shape);
  } finally {
    scene.filtering--;
    io.restore(saved, io.base + At.query, InQuery.words);
    io.top = saved;
  }
}

/**
 * Runs the query in the exchange, and leaves up to `most` of the hits that the filter accepts just above the
 * stack's top. Returns their count. The filter has turned down the shape `rejected` already.
 */
function findHits(scene: SceneHandle, search: Search, filter: Filter, rejected = -1, most = 2 ** 29): number {
  const { io } = scene;
  const total = checkMemory(io.core.listHits(scene.index, search));
  const first = io.save(io.list(), total * InHit.words);
  try {
    if (!filter) return total;
    let count = 0;
    for (let index = 0; index < total && count < most; index++) {
      const from = first + index * InHit.words;
      const shape = io.stack[from + InHit.shape];
      if (shape === rejected || !accepts(scene, filter, shape)) continue;
      io.stack.copyWithin(first + count++ * InHit.words, from, from + InHit.words);
    }
    return count;
  } finally {
    io.top = first;
  }
}

/** One of the hits that `findHits` left. */
function foundHit(scene: SceneHandle, index: number, out: Hit | undefined): Hit {
  const { io } = scene;
  io.restore(io.top + index * InHit.words, io.base + At.hit, InHit.words);
  return readHit(scene, io.base + At.hit, out);
}

/** Most filters accept the nearest shape, and then no other has to be found. */
function filterNearest(
  scene: SceneHandle,
  search: Search,
  filter: NonNullable<Filter>,
  nearest: number,
  out: Hit | undefined,
): Hit | null {
  if (accepts(scene, filter, nearest)) return readHit(scene, scene.io.base + At.hit, out);
  return findHits(scene, search, filter, nearest, 1) > 0 ? foundHit(scene, 0, out) : null;
}

export function raycast(
  scene: SceneHandle,
  origin: Vec3,
  direction: Vec3,
  options?: CastOptions,
  out?: Hit,
): Hit | null {
  const io = scene.look("raycast");
  io.putPoint(At.origin, "origin", origin);
  const filter = putCast(scene, direction, options);
  const hit = checkOut(out);
  const nearest = io.core.raycast(scene.index);
  if (nearest < 0) return null;
  return filter
    ? filterNearest(scene, Search.Ray, filter, nearest, hit)
    : readHit(scene, io.base + At.hit, hit);
}

export function raycastAll(scene: SceneHandle, origin: Vec3, direction: Vec3, options?: CastOptions): Hit[] {
  scene.look("raycastAll").putPoint(At.origin, "origin", origin);
  const length = findHits(scene, Search.Ray, putCast(scene, direction, options));
  return Array.from({ length }, (_, index) => foundHit(scene, index, undefined));
}

export function shapeCast(
  scene: SceneHandle,
  shape: ConvexGeometry,
  pose: Pose,
  direction: Vec3,
  options?: CastOptions,
  out?: Hit,
): Hit | null {
  const io = scene.look("shapeCast");
  putConvex(io, shape, pose);
  const filter = putCast(scene, direction, options);
  const hit = checkOut(out);
  const nearest = io.core.shapeCast(scene.index);
  if (nearest < 0) return null;
  return filter
    ? filterNearest(scene, Search.Sweep, filter, nearest, hit)
    : readHit(scene, io.base + At.hit, hit);
}

export function overlap(
  scene: SceneHandle,
  shape: ConvexGeometry,
  pose: Pose,
  options?: QueryOptions,
  out?: Shape[],
): Shape[] {
  const io = scene.look("overlap");
  putConvex(io, shape, pose);
  const shapes = out ?? [];
  checkList("out", shapes);
  const count = findHits(scene, Search.Overlap, putOptions(scene, checkOptions(options)));
  for (let index = 0; index < count; index++) {
    shapes[index] = scene.shapes[io.stack[io.top + index * InHit.words + InHit.shape]] as Shape;
  }
  // Setting the length would also give up the array's room.
  while (shapes.length > count) shapes.pop();
  return shapes;
}

function refuseRay(rays: Float32Array, at: number): never {
  const name = `rays[${at}..${at + InRay.words - 1}]: `;
  const vector = (from: number): Vec3 => ({ x: rays[from], y: rays[from + 1], z: rays[from + 2] });
  checkNumber(`${name}maxDistance`, rays[at + InRay.maxDistance], 0, Infinity);
  for (const [key, value] of Object.entries(vector(at + InRay.origin))) {
    checkNumber(`${name}origin.${key}`, value, -Limit.coordinate, Limit.coordinate);
  }
  refuseComponents(
    `${name}direction`,
    vector(at + InRay.direction),
    "xyz",
    -Number.MAX_VALUE,
    Number.MAX_VALUE,
  );
}

function checkRays(rays: Float32Array): number {
  const { length } = checkTypedArray("rays", rays, "Float32Array", 0);
  if (length % InRay.words !== 0) refuse("rays.length", `a multiple of ${InRay.words}`, length, true);
  for (let at = 0; at < length; at += InRay.words) {
    const reach = Math.max(Math.abs(rays[at]), Math.abs(rays[at + 1]), Math.abs(rays[at + 2]));
    const heading = Math.abs(rays[at + 3]) + Math.abs(rays[at + 4]) + Math.abs(rays[at + 5]);
    if (!(reach <= Limit.coordinate && heading > 0 && heading < Infinity && rays[at + 6] >= 0))
      refuseRay(rays, at);
  }
  return length / InRay.words;
}

/** A ray's distance, normal, shape id and cell. */
const RESULT_WORDS = 8;

export function raycastBatch(
  scene: SceneHandle,
  rays: Float32Array,
  out: RayBatchResults,
  options?: QueryOptions,
): void {
  const io = scene.look("raycastBatch");
  const count = checkRays(rays);
  const { distances, normals, shapeIds, voxels } = checkObject("out", out);
  checkTypedArray("out.distances", distances, "Float32Array", count);
  if (normals !== undefined) checkTypedArray("out.normals", normals, "Float32Array", 3 * count);
  if (shapeIds !== undefined) checkTypedArray("out.shapeIds", shapeIds, "Uint32Array", count);
  if (voxels !== undefined) checkTypedArray("out.voxels", voxels, "Int32Array", 3 * count);
  if (putOptions(scene, checkOptions(options)))
    throw failure("filter cannot run on other threads", TypeError);

  const stage = io.openStage(count * (InRay.words + RESULT_WORDS) * 4);
  io.heap.f32.set(rays, stage);
  const parts =
    (normals ? BatchPart.normals : 0) | (shapeIds ? BatchPart.ids : 0) | (voxels ? BatchPart.voxels : 0);
  io.core.raycastBatch(scene.index, count, parts);
  const { f32, i32 } = io.heap;
  const results = stage + rays.length;
  for (let index = 0; index < count; index++) distances[index] = f32[results + index];
  for (let index = 0; normals && index < 3 * count; index++) normals[index] = f32[results + count + index];
  for (let index = 0; shapeIds && index < count; index++) shapeIds[index] = i32[results + 4 * count + index];
  for (let index = 0; voxels && index < 3 * count; index++) voxels[index] = i32[results + 5 * count + index];
  io.core.closeStage();
}

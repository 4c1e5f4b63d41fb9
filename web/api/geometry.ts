// Geometries, between the API's form and the core's: a box of half extents, rounded by a radius.
import { checkChoice, checkNumber, checkObject } from "./checks.js";
import { asWritten, type Exchange, SNAP } from "./exchange.js";
import { InGeometry, Limit, ShapeKind } from "./layout.js";
import type { ConvexGeometry, ShapeDesc, ShapeType } from "./types/shape.js";

/** By `ShapeKind`. */
export const SHAPE_TYPES: readonly ShapeType[] = ["sphere", "capsule", "box", "plane", "voxels"];
export const CONVEX_TYPES: readonly ShapeType[] = ["sphere", "capsule", "box"];

/** With these, every cell is within reach of a float, and a float resolves a cell's parts. */
const MIN_VOXEL_SIZE = 1e-3;
const MAX_VOXEL_SIZE = 1e3;

export function checkLength(name: string, length: unknown): number {
  return checkNumber(name, length, 0, Limit.size);
}

export function checkVoxelSize(size: unknown): number {
  return checkNumber("voxelSize", size, MIN_VOXEL_SIZE, MAX_VOXEL_SIZE);
}

/** Writes a geometry that is one of `types` to `at` in the exchange. */
export function putGeometry(
  io: Exchange,
  at: number,
  name: string,
  desc: ShapeDesc,
  types = CONVEX_TYPES,
): void {
  io.putInteger(at + InGeometry.kind, checkChoice("type", checkObject(name, desc).type, types));
  const { f32 } = io.heap;
  const half = io.base + at + InGeometry.half;
  const rounding = io.base + at + InGeometry.radius;
  f32[half] = f32[half + 1] = f32[half + 2] = f32[rounding] = 0;
  if (desc.type === "box") {
    io.putVector(at + InGeometry.half, "size", desc.size, Limit.size, 0);
  } else if (desc.type === "voxels") {
    f32[rounding] = desc.voxelSize === undefined ? 1 : checkVoxelSize(desc.voxelSize);
  } else if (desc.type !== "plane") {
    // Tested in line, so that a cast boxes neither number.
    const { radius } = desc;
    const height = desc.type === "capsule" ? desc.height : 0;
    if (!(typeof radius === "number" && radius >= 0 && radius <= Limit.size)) checkLength("radius", radius);
    if (!(typeof height === "number" && height >= 0 && height <= Limit.size)) checkLength("height", height);
    f32[rounding] = radius + SNAP - SNAP;
    f32[half + 1] = height + SNAP - SNAP;
  }
  halve(io, at + InGeometry.half);
}

/** Turns the full extents at `at` in the exchange into half extents. */
export function halve(io: Exchange, at: number): void {
  for (let axis = 0; axis < 3; axis++) io.heap.f32[io.base + at + axis] *= 0.5;
}

/** Of the convex geometry at `at` in the heap. */
export function readGeometry(io: Exchange, at: number): ConvexGeometry {
  const kind = io.heap.i32[at + InGeometry.kind];
  const size = io.setting(at + InGeometry.half, undefined, 2);
  const radius = asWritten(io.heap.f32[at + InGeometry.radius]);
  if (kind === ShapeKind.Box) return { type: "box", size };
  return kind === ShapeKind.Sphere ? { type: "sphere", radius } : { type: "capsule", radius, height: size.y };
}

// Geometries, between the API's form and the core's: a box of half extents, rounded by a radius.
import { checkChoice, checkNumber, checkObject } from "./checks.js";
import { asWritten, type Exchange, SNAP } from "./exchange.js";
import { InGeometry, Limit, ShapeKind } from "./layout.js";
import type { Vec3 } from "./types/math.js";
import type {
  CapsuleGeometry,
  ConvexGeometry,
  ShapeDesc,
  ShapeType,
  SphereGeometry,
  VoxelGeometry,
} from "./types/shape.js";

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

/** `at` is where the geometry is in the heap. It is all zeros. */
type Writer<Geometry> = (io: Exchange, at: number, geometry: Geometry) => void;

// Each kind has its own function and tests its numbers in line. A function that sees several kinds of object, or
// passes a number on, has to box it, which would be garbage on every cast.

const writeSphere: Writer<SphereGeometry> = (io, at, { radius }) => {
  if (!(typeof radius === "number" && radius >= 0 && radius <= Limit.size)) checkLength("radius", radius);
  io.heap.f32[at + InGeometry.radius] = radius + SNAP - SNAP;
};

const writeCapsule: Writer<CapsuleGeometry> = (io, at, { radius, height }) => {
  if (!(typeof radius === "number" && radius >= 0 && radius <= Limit.size)) checkLength("radius", radius);
  if (!(typeof height === "number" && height >= 0 && height <= Limit.size)) checkLength("height", height);
  io.heap.f32[at + InGeometry.radius] = radius + SNAP - SNAP;
  io.heap.f32[at + InGeometry.half + 1] = (height + SNAP - SNAP) / 2;
};

export const writeBox: Writer<{ size: Vec3 }> = (io, at, { size }) => {
  const half = at + InGeometry.half;
  io.putVector(half - io.base, "size", size, Limit.size, 0);
  for (let axis = 0; axis < 3; axis++) io.heap.f32[half + axis] /= 2;
};

const writeVoxels: Writer<VoxelGeometry> = (io, at, { voxelSize = 1 }) => {
  io.heap.f32[at + InGeometry.radius] = checkVoxelSize(voxelSize);
};

/** By `ShapeKind`. */
const WRITERS: readonly Writer<never>[] = [writeSphere, writeCapsule, writeBox, () => {}, writeVoxels];

/** Writes a geometry that is one of `types` to `at` in the exchange. */
export function putGeometry(
  io: Exchange,
  at: number,
  name: string,
  geometry: ShapeDesc,
  types = CONVEX_TYPES,
): void {
  const kind = checkChoice("type", checkObject(name, geometry).type, types);
  for (let word = 0; word < InGeometry.words; word++) io.putInteger(at + word, 0);
  io.putInteger(at + InGeometry.kind, kind);
  WRITERS[kind](io, io.base + at, geometry as never);
}

/** A desc's geometry alone. Descs come in so many forms that the functions above must not see them. */
export function geometryOf(desc: ShapeDesc): ShapeDesc {
  if (desc?.type === "sphere") return { type: desc.type, radius: desc.radius };
  return desc?.type === "capsule" ? { type: desc.type, radius: desc.radius, height: desc.height } : desc;
}

/** Of the convex geometry at `at` in the heap. */
export function readGeometry(io: Exchange, at: number): ConvexGeometry {
  const kind = io.heap.i32[at + InGeometry.kind];
  const size = io.setting(at + InGeometry.half, undefined, 2);
  const radius = asWritten(io.heap.f32[at + InGeometry.radius]);
  if (kind === ShapeKind.Box) return { type: "box", size };
  return kind === ShapeKind.Sphere ? { type: "sphere", radius } : { type: "capsule", radius, height: size.y };
}

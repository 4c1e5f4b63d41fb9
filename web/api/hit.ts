import { InHit } from "../bridge/layout.js";
import { type SceneRecord, shapeAt } from "../bridge/records.js";
import type { Vec3 } from "../types/math.js";
import type { Hit } from "../types/query.js";

/** The `voxel` of each reused hit that is null for now, so that casts by turns at grids and other shapes make no garbage. */
const spareCells = new WeakMap<Hit, Vec3>();

/** The hit at `at` in the heap, whose shape lives. */
export function readHit(scene: SceneRecord, at: number, out: Hit | undefined): Hit {
  const { exchange } = scene;
  const { i32, f32 } = exchange.heap;
  const shape = shapeAt(scene, i32[at + InHit.shape]);
  const block = i32[at + InHit.block];
  const point = exchange.vector(at + InHit.point, out?.point);
  const normal = exchange.vector(at + InHit.normal, out?.normal);
  let voxel: Vec3 | null = null;
  if (block !== 0) {
    voxel = (out && (out.voxel ?? spareCells.get(out))) ?? { x: 0, y: 0, z: 0 };
    voxel.x = i32[at + InHit.voxel];
    voxel.y = i32[at + InHit.voxel + 1];
    voxel.z = i32[at + InHit.voxel + 2];
  }
  if (!out) return { shape, distance: f32[at + InHit.distance], point, normal, voxel, block };
  if (!voxel && out.voxel) spareCells.set(out, out.voxel);
  out.shape = shape;
  out.distance = f32[at + InHit.distance];
  out.point = point;
  out.normal = normal;
  out.voxel = voxel;
  out.block = block;
  return out;
}

/** Whether there is a hit at `at`, on a shape that is still there. */
export function isCurrent(scene: SceneRecord, at: number): boolean {
  const { i32, u32 } = scene.exchange.heap;
  const index = i32[at + InHit.shape];
  return index >= 0 && scene.shapes.items[index]?.id === u32[at + InHit.id];
}

import { checkMemory, trimList } from "../bridge/checks.js";
import { InHit } from "../bridge/layout.js";
import { type SceneRecord, shapeAt } from "../bridge/records.js";
import type { Shape } from "../types/collider.js";
import type { Hit } from "../types/hit.js";
import type { Vec3 } from "../types/math.js";

/** A hit or a contact point. */
interface HasCell {
  voxel?: Vec3 | null | undefined;
}

/** The `voxel` of each reused `out` that is null for now, so that meeting grids and other shapes by turns makes no garbage. */
const spareCells = new WeakMap<HasCell, Vec3>();

/** The `voxel` for `out`: the cell at `at` in the heap, or null if `block` is 0. */
export function readCell(i32: Int32Array, at: number, block: number, out: HasCell | undefined): Vec3 | null {
  if (block === 0) {
    if (out?.voxel) spareCells.set(out, out.voxel);
    return null;
  }
  const voxel = (out && (out.voxel ?? spareCells.get(out))) ?? { x: 0, y: 0, z: 0 };
  voxel.x = i32[at];
  voxel.y = i32[at + 1];
  voxel.z = i32[at + 2];
  return voxel;
}

/** Fills `shapes` from the hits that the core has just listed. `count` is what it returned. */
export function readShapes(scene: SceneRecord, count: number, shapes: Shape[]): Shape[] {
  checkMemory(count);
  const { i32 } = scene.exchange.heap;
  for (let index = 0, at = scene.exchange.list(); index < count; index++, at += InHit.words) {
    shapes[index] = shapeAt(scene, i32[at + InHit.shape]);
  }
  trimList(shapes, count);
  return shapes;
}

/** The hit at `at` in the heap, whose shape lives. */
export function readHit(scene: SceneRecord, at: number, out: Hit | undefined): Hit {
  const { exchange } = scene;
  const { i32, f32 } = exchange.heap;
  const shape = shapeAt(scene, i32[at + InHit.shape]);
  const block = i32[at + InHit.block];
  const triangle = i32[at + InHit.triangle];
  const point = exchange.vector(at + InHit.point, out?.point);
  const normal = exchange.vector(at + InHit.normal, out?.normal);
  const voxel = readCell(i32, at + InHit.voxel, block, out);
  if (!out) return { shape, distance: f32[at + InHit.distance], point, normal, voxel, block, triangle };
  out.shape = shape;
  out.distance = f32[at + InHit.distance];
  out.point = point;
  out.normal = normal;
  out.voxel = voxel;
  out.block = block;
  out.triangle = triangle;
  return out;
}

/** Whether there is a hit at `at`, on a shape that is still there. */
export function isCurrent(scene: SceneRecord, at: number): boolean {
  const { i32, u32 } = scene.exchange.heap;
  const index = i32[at + InHit.shape];
  return index >= 0 && scene.shapes.items[index]?.id === u32[at + InHit.id];
}

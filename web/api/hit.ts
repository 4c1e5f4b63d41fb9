import { InHit } from "./layout.js";
import type { SceneHandle } from "./scene.js";
import type { Vec3 } from "./types/math.js";
import type { Hit } from "./types/query.js";
import type { Shape } from "./types/shape.js";

/** The `voxel` of each reused hit that is null for now, so that casts by turns at grids and other shapes make no garbage. */
const spareCells = new WeakMap<Hit, Vec3>();

/** The hit at `at` in the heap, whose shape lives. */
export function readHit(scene: SceneHandle, at: number, out: Hit | undefined): Hit {
  const { io } = scene;
  const { i32, f32 } = io.heap;
  const shape = scene.shapes[i32[at + InHit.shape]] as Shape;
  const block = i32[at + InHit.block];
  const point = io.vector(at + InHit.point, out?.point);
  const normal = io.vector(at + InHit.normal, out?.normal);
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

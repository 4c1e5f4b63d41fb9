// What a renderer reads of a scene: poses in bulk, what moved, and debug lines.
import { checkFunction, checkList, checkMemory, checkNumber, checkTypedArray } from "./checks.js";
import { ColliderHandle, checkCollider } from "./collider.js";
import { At, InDebugLine, Part } from "./layout.js";
import type { SceneHandle } from "./scene.js";
import type { Collider } from "./types/collider.js";
import type { DebugLines } from "./types/scene.js";

export const POSE_FLOATS = 7;
export const MATRIX_FLOATS = 16;

/** Writes `floats` numbers a collider, which is one of the two above. */
export function readPoses(
  scene: SceneHandle,
  colliders: readonly Collider[],
  out: Float32Array,
  alpha: number,
  floats: number,
): void {
  const { io } = scene;
  const count = checkList("colliders", colliders).length;
  checkTypedArray("out", out, "Float32Array", count * floats);
  io.putFloat(At.number, checkNumber("alpha", alpha, 0, 1));
  const stage = io.openStage(count * (1 + floats) * 4);
  try {
    const { i32, f32 } = io.heap;
    for (let index = 0; index < count; index++) {
      const collider = colliders[index];
      const isSound = collider instanceof ColliderHandle && collider.scene === scene && collider.index >= 0;
      i32[stage + index] = (isSound ? collider : checkCollider(`colliders[${index}]`, collider, scene)).index;
    }
    io.core.readPoses(scene.index, count, +(floats === MATRIX_FLOATS));
    const from = stage + count;
    for (let index = 0, end = count * floats; index < end; index++) out[index] = f32[from + index];
  } finally {
    io.core.closeStage();
  }
}

export function forEachMoved(scene: SceneHandle, visit: (collider: Collider) => void): void {
  const { io, stepCount } = scene;
  checkFunction("visit", visit);
  const count = io.heap.i32[scene.places[Part.Moved] + 1];
  const first = io.save(scene.items(Part.Moved), count);
  try {
    for (let index = 0; index < count; index++) {
      const collider = scene.colliders[io.stack[first + index]];
      // One that is younger than the step has taken the place of one that moved.
      if (collider && collider.birth < stepCount) visit(collider);
    }
  } finally {
    io.top = first;
  }
}

export function debugLines(scene: SceneHandle): DebugLines {
  const { io } = scene;
  const count = checkMemory(io.core.listDebugLines(scene.index));
  const positions = new Float32Array(count * 6);
  const colors = new Float32Array(count * 6);
  const { f32, i32 } = io.heap;
  for (let line = 0, at = io.list(); line < count; line++, at += InDebugLine.words) {
    for (let index = 0; index < 6; index++) {
      positions[line * 6 + index] = f32[at + InDebugLine.from + index];
      colors[line * 6 + index] = ((i32[at + InDebugLine.colour] >> (16 - 8 * (index % 3))) & 255) / 255;
    }
  }
  io.core.closeStage();
  return { positions, colors };
}

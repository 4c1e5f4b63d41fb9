// What a renderer reads of a scene: poses in bulk, what moved, and debug lines.
import { checkFunction, checkList, checkMemory, checkNumber, checkTypedArray } from "./checks.js";
import { type ColliderHandle, checkCollider } from "./collider.js";
import { At, InDebugLine, Part, PoseRun } from "./layout.js";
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
  io.heap.f32[io.base + At.number] = checkNumber("alpha", alpha, 0, 1);
  const stage = io.openStage((PoseRun.words + count) * 4);
  try {
    listBodies(scene, colliders, stage + PoseRun.words);
    const run = io.view(stage, PoseRun.bodies * floats);
    for (let first = 0; first < count; first += PoseRun.bodies) {
      const length = Math.min(PoseRun.bodies, count - first);
      io.core.readPoses(scene.index, first, length, +(floats === MATRIX_FLOATS));
      if (length === PoseRun.bodies) out.set(run, first * floats);
      else for (let index = 0; index < length * floats; index++) out[first * floats + index] = run[index];
    }
  } finally {
    io.core.closeStage();
  }
}

function listBodies(scene: SceneHandle, colliders: readonly Collider[], at: number): void {
  const { i32 } = scene.io.heap;
  const living = scene.colliders;
  for (let index = 0, body = 0; index < colliders.length; index++) {
    const collider = colliders[index] as ColliderHandle | undefined;
    // Most lists are in the order of adding, and a right guess needs no look at the object, which is not in the cache.
    // `===` would look, for its type.
    if (++body >= living.length || collider === undefined || !Object.is(living[body], collider)) {
      // Cheaper than `instanceof`: of all that has a scene, only a collider has a birth.
      const isSound = collider?.scene === scene && collider.birth >= 0 && collider.index >= 0;
      body = (isSound ? collider : checkCollider(`colliders[${index}]`, collider, scene)).index | 0;
    }
    i32[at + index] = body;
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

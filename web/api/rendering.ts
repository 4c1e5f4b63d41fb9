// What a renderer reads of a scene: poses in bulk, what moved, and debug lines.
import { checkFunction, checkList, checkMemory, checkNumber, checkTypedArray } from "../bridge/checks.js";
import { At, Call, InDebugLine, Part, PoseRun } from "../bridge/layout.js";
import { locateItems, type SceneRecord } from "../bridge/records.js";
import { findRecord } from "../bridge/shell.js";
import type { Collider } from "../types/collider.js";
import type { DebugLines } from "../types/scene.js";
import { COLLIDER, checkCollider } from "./bodies.js";

/** How many numbers a collider takes. */
export enum Floats {
  Pose = 7,
  Matrix = 16,
}

export function readPoses(
  scene: SceneRecord,
  colliders: readonly Collider[],
  out: Float32Array,
  alpha: number,
  floats: Floats,
): void {
  const { exchange } = scene;
  // Here, in a function short enough to inline, so that V8 need not box it.
  exchange.heap.f32[exchange.base + At.number] = checkNumber("alpha", alpha, 0, 1);
  copyPoses(scene, colliders, out, floats);
}

function copyPoses(
  scene: SceneRecord,
  colliders: readonly Collider[],
  out: Float32Array,
  floats: Floats,
): void {
  const { exchange } = scene;
  const count = checkList("colliders", colliders).length;
  checkTypedArray("out", out, "Float32Array", count * floats);
  const buffer = exchange.openTransfer((PoseRun.words + count) * 4);
  try {
    listBodies(scene, colliders, buffer + PoseRun.words);
    const run = exchange.view(buffer, PoseRun.bodies * floats);
    for (let first = 0; first < count; first += PoseRun.bodies) {
      const length = Math.min(PoseRun.bodies, count - first);
      exchange.core[Call.readPoses](scene.index, first, length, +(floats === Floats.Matrix));
      if (length === PoseRun.bodies) out.set(run, first * floats);
      else for (let index = 0; index < length * floats; index++) out[first * floats + index] = run[index];
    }
  } finally {
    exchange.closeTransfer();
  }
}

function listBodies(scene: SceneRecord, colliders: readonly Collider[], at: number): void {
  const { i32 } = scene.exchange.heap;
  const living = scene.colliders.shells;
  for (let index = 0, body = 0; index < colliders.length; index++) {
    const collider = colliders[index];
    // Most lists are in the order of adding, and a right guess needs no look at the object, which is not in the cache.
    // `===` would look, for its type.
    if (++body >= living.length || collider === undefined || !Object.is(living[body], collider)) {
      const record = findRecord(collider, COLLIDER);
      const isSound = record?.scene === scene && record.index >= 0;
      body = (isSound ? record : checkCollider(`colliders[${index}]`, collider, scene)).index | 0;
    }
    i32[at + index] = body;
  }
}

export function forEachMoved(scene: SceneRecord, visit: (collider: Collider) => void): void {
  const { exchange } = scene;
  const { lastStepSerial } = scene.timeline;
  checkFunction("visit", visit);
  const count = exchange.heap.i32[scene.places[Part.Moved] + 1];
  const first = exchange.save(locateItems(scene, Part.Moved), count);
  try {
    for (let index = 0; index < count; index++) {
      const collider = scene.colliders.items[exchange.stack[first + index]];
      // One that is younger than the step has taken the place of one that moved.
      if (collider && collider.serial <= lastStepSerial) visit(collider.object);
    }
  } finally {
    exchange.top = first;
  }
}

export function debugLines(scene: SceneRecord): DebugLines {
  const { exchange } = scene;
  const count = checkMemory(exchange.core[Call.listDebugLines](scene.index));
  const positions = new Float32Array(count * 6);
  const colors = new Float32Array(count * 6);
  const { f32, i32 } = exchange.heap;
  for (let line = 0, at = exchange.list(); line < count; line++, at += InDebugLine.words) {
    for (let index = 0; index < 6; index++) {
      positions[line * 6 + index] = f32[at + InDebugLine.from + index];
      colors[line * 6 + index] = ((i32[at + InDebugLine.colour] >> (16 - 8 * (index % 3))) & 255) / 255;
    }
  }
  exchange.closeTransfer();
  return { positions, colors };
}

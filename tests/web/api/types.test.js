import { expect, test } from "vitest";
import { compile } from "../../docs/samples.js";

const PROGRAM = `
import type { Collider, HingeJoint, Hit, Scene, Shape, ShapeType, Vec3, VoxelShape } from "scree-physics";

declare class Vector3 { x: number; y: number; z: number; add(other: Vector3): this }
declare class Quaternion { x: number; y: number; z: number; w: number; invert(): this }
declare const scene: Scene, collider: Collider, hinge: HingeJoint, shape: Shape;
declare const vector: Vector3, quaternion: Quaternion;

// A getter returns the type of its out, and with none the plain type.
collider.getPosition(vector).add(scene.getGravity(vector)).add(hinge.getAxis(vector));
collider.getRotation(quaternion).invert();
collider.getLockRotation({ x: false, tag: "mine" }).tag.length;
shape.getClosestPoint(vector, vector)?.add(vector);
hinge.getFrameA({ position: vector, rotation: quaternion }).position.add(vector);
collider.getPosition(undefined).x = collider.getPosition({ x: 0, y: 0, z: 0 }).y + 1;
// @ts-expect-error
const plain: Vector3 = collider.getPosition();
// @ts-expect-error
collider.getRotation(vector);

// A shape's type narrows it.
if (shape.type === "voxels") shape.set(0, 0, 0, 1);
for (const part of collider.shapes) if (part.type === "voxels") part.voxelSize = 2;
scene.on("contactEnter", (a) => a.type === "voxels" && a.get(0, 0, 0));
// @ts-expect-error
if (shape.type === "box") shape.get(0, 0, 0);

// What was written before either.
const grid = shape as VoxelShape;
const shapes: Shape[] = [grid, collider.addShape({ type: "plane" })];
const type: ShapeType = shapes[0].type;
const read: (out?: Vec3) => Vec3 = collider.getPosition;
shape.friction = shape.radius;
let reused: Hit | undefined;
for (let cast = 0; cast < 9; cast++) {
  const hit = scene.raycast(vector, vector, undefined, reused);
  if (hit) reused = hit;
  if (hit?.shape.type === "voxels") hit.shape.get(0, 0, 0);
}
`;

test("what users type compiles, and their mistakes do not", () => {
  expect(compile([{ page: "program", line: 0, code: PROGRAM, extension: "ts" }])).toEqual([[]]);
});

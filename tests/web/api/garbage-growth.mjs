// Prints the bytes that a thousand warm rays allocate, just before and just after the memory first grows.
import { createPhysics } from "scree-physics";
import { youngBytes } from "./garbage/young-bytes.mjs";

const physics = await createPhysics({ threads: 1 });
const scene = physics.createScene();
scene.addCollider({ type: "static", shapes: [{ type: "sphere", radius: 1 }] });
const origin = { x: 0.25, y: 5.5, z: 0.25 };
const down = { x: 0.01, y: -1.5, z: 0.01 };
const hit = scene.raycast(origin, down);

function measure(rays) {
  const heap = youngBytes();
  for (let index = 0; index < rays; index++) scene.raycast(origin, down, undefined, hit);
  return youngBytes() - heap;
}

function garbage() {
  globalThis.gc();
  // The difference leaves out what the measuring itself allocates.
  return measure(1000) - measure(0);
}

for (let round = 0; round < 100; round++) garbage();
const before = garbage();
// The rays of a batch are copied into the memory, which starts at 2 MB.
const count = 200_000;
scene.raycastBatch(new Float32Array(7 * count).fill(1), { distances: new Float32Array(count) });
const after = garbage();
physics.destroy();
console.log(JSON.stringify({ before, after }));

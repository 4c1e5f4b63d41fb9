// Steps and casts on the given number of threads while the memory grows, and prints what came of it.
//   node|bun tests/web/runtime/growth.js THREADS
import { createPhysics } from "../../../dist/index.js";
import { addBoxes, createPile, raysDown } from "./pile.js";

const threads = Number(process.argv[2]);
const physics = await createPhysics({ threads: Math.min(threads, 2) });
const scene = createPile(physics, 3000);
let distanceSum = 0;

function stepAndCast(rayCount) {
  for (let step = 0; step < 20; step++) scene.update(1 / 60);
  const distances = new Float32Array(rayCount);
  scene.raycastBatch(raysDown(rayCount), { distances });
  for (const distance of distances) distanceSum += distance;
}

stepAndCast(20_000);
// Any further workers get their stacks from memory that is added after they have loaded.
await physics.setThreadCount(threads);
addBoxes(scene, 1800, 5);
stepAndCast(100_000);

const { threadCount, threadsUnavailableReason: reason } = physics;
console.log(JSON.stringify({ threadCount, reason, hash: scene.stateHash(), distanceSum }));
physics.destroy();

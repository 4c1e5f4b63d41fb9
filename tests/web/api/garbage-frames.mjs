// Runs frames of each kind of call, and prints as JSON how many bytes 1,000 of them allocate once the code is warm.
// It has a process of its own, since a test runner allocates, and since one bad argument anywhere slows V8's code.
//
//   node --expose-gc --no-concurrent-recompilation --min-semi-space-size=16 garbage-frames.mjs THREADS [FRAME...]
//
// Each subject exports `frames`, which adds what it needs to the world and returns its frames by name.
import { createPhysics } from "scree-physics";
import * as characters from "./garbage/characters.mjs";
import * as colliders from "./garbage/colliders.mjs";
import * as events from "./garbage/events.mjs";
import * as hulls from "./garbage/hulls.mjs";
import * as joints from "./garbage/joints.mjs";
import * as queries from "./garbage/queries.mjs";
import * as snapshots from "./garbage/snapshots.mjs";
import * as stepping from "./garbage/stepping.mjs";
import * as surfaces from "./garbage/surfaces.mjs";
import * as vehicles from "./garbage/vehicles.mjs";
import * as voxels from "./garbage/voxels.mjs";
import { makeWorld, vec } from "./garbage/world.mjs";
import { youngBytes } from "./garbage/young-bytes.mjs";

const SUBJECTS = [
  stepping,
  colliders,
  joints,
  queries,
  hulls,
  characters,
  vehicles,
  voxels,
  surfaces,
  events,
  snapshots,
];

const [threads, ...chosen] = process.argv.slice(2);
const physics = await createPhysics({ threads: Number(threads) });
const world = makeWorld(physics);
const { scene, mover, wheel, ballShape, down } = world;
const frames = SUBJECTS.flatMap((subject) => Object.entries(subject.frames(world))).filter(
  ([name]) => chosen.length === 0 || chosen.includes(name),
);

function measure(frame, frames) {
  globalThis.gc();
  const wasm = physics.allocatedBytes;
  const heap = youngBytes();
  for (let index = 0; index < frames; index++) frame(index);
  return { heap: youngBytes() - heap, wasm: physics.allocatedBytes - wasm };
}

// A game also calls without `out`, and that must not make the calls with it allocate.
for (const extra of ["friction", "density", "restitution", "staticFriction", "userData"]) {
  mover.addShape({ ...ballShape, [extra]: 0.5 }).destroy();
}
// Nor must the forms of object in its descs.
for (const extra of ["a", "b", "c", "d", "e"]) {
  const position = { ...vec(0.5, 90.5, 0.5), [extra]: 0 };
  const rotation = { ...position, w: 0.5 };
  const a = scene.addCollider({ type: "dynamic", position, rotation, linearVelocity: position });
  scene.addJoint({ type: "ball", a, anchor: position, axis: position });
  a.destroy();
}
const stopReading = scene.on("contactStay", (_a, _b, contact) => contact.getPoint(0));
for (let frame = 0; frame < 2000; frame++) {
  scene.update(1 / 60);
  wheel.getPosition();
  wheel.getRotation();
  scene.raycast(vec(frame % 8, 5, 0.5), down);
}
stopReading();

const results = {};
for (const [name, frame] of frames) {
  for (let round = 0; round < 20; round++) measure(frame, 1008);
  // The difference leaves out what the measuring itself allocates.
  const [few, many] = [measure(frame, 48), measure(frame, 1056)];
  results[name] = { heap: many.heap - few.heap, wasm: many.wasm };
}
physics.destroy();
console.log(JSON.stringify(results));

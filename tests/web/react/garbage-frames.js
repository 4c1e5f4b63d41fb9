// Prints what a frame of `<Physics>` allocates, with bodies that are plain, in a turned group, and instanced.
import { GCProfiler } from "node:v8";
import { createPhysics } from "scree-physics";
import { Body, Instances, useStep } from "scree-physics/react";
import { createStage, cube, h } from "./support.js";

const FRAMES = 1000;
const COUNT = 20;

const physics = await createPhysics({ threads: 1 });
const stage = await createStage(physics);
let steps = 0;
const Stepped = () => void useStep(() => steps++);
const row = (y) =>
  Array.from({ length: COUNT }, (_, index) => ({ position: [3 * index, y, 0], angularVelocity: [0, 1, 0] }));
const bodies = (y) => row(y).map((props) => h(Body, { ...props, shape: "box" }, cube()));
await stage.render(
  { gravity: [0, 0, 0] },
  h(Stepped),
  ...bodies(0),
  h("group", { rotation: [0, 1, 0] }, ...bodies(5)),
  h(
    Instances,
    { poses: row(10), shape: "box" },
    h("instancedMesh", { args: [undefined, undefined, COUNT] }, h("boxGeometry")),
  ),
);

// The fiber's own loop makes garbage, so its subscriber is called directly.
const state = stage.state();
const [{ ref: onFrame }] = state.internal.subscribers;

function bytesPerFrame() {
  const profiler = new GCProfiler();
  profiler.start();
  const before = process.memoryUsage().heapUsed;
  for (let frame = 0; frame < FRAMES; frame++) onFrame.current(state, 0.02);
  const grown = process.memoryUsage().heapUsed - before;
  const used = ({ heapStatistics }) => heapStatistics.usedHeapSize;
  return (
    profiler.stop().statistics.reduce((sum, run) => sum + used(run.beforeGC) - used(run.afterGC), grown) /
    FRAMES
  );
}

// The first rounds are for the compiler. Garbage of each frame would be in every one.
console.log(JSON.stringify({ bytes: Math.min(...Array.from({ length: 15 }, bytesPerFrame)), steps }));
process.exit();

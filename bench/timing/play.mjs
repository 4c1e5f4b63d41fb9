// Plays one scene on one engine, in Node or in a page. The host gives what differs between them:
//   heapBytes()       the JavaScript heap in use, or NaN
//   residentBytes()   resolves to the process's memory after a collection and a pause, or to NaN
//   nextFrame()       optional: resolves when the next timed step is due
import { engines } from "../engines/index.mjs";
import { mean, posed } from "../judge/quality.mjs";
import { createRandom } from "../lib/random.mjs";
import { median } from "../lib/stats.mjs";
import { WALKING_SPEED } from "../scenes/characters.mjs";
import { DT, GRAVITY, hello } from "../scenes/common.mjs";
import { scenes } from "../scenes/index.mjs";

async function simulate(world, data, { heapBytes, nextFrame }) {
  const poses = new Float32Array(7 * data.bodies.length);
  function snapshot() {
    world.readPoses(poses);
    return poses.slice();
  }
  const [stepMs, garbage, samples, phases] = [[], [], [], []];
  let before;
  for (let i = 0; i < data.settleSteps; i++) world.step();
  for (let i = 0; i < data.steps; i++) {
    if (nextFrame) await nextFrame();
    if (i === data.steps - 1) before = snapshot();
    const crater = data.craters?.[i];
    const removed = crater && data.terrain.dig(crater); // the game's own copy: no engine pays for it
    const [heap0, heap1, start] = [heapBytes(), heapBytes(), performance.now()];
    if (crater) world.dig(crater, removed);
    world.step();
    if (data.readPoses) world.readPoses(poses);
    const [end, heap2] = [performance.now(), heapBytes()];
    stepMs.push(end - start);
    if (heap2 > heap1) garbage.push(heap2 - heap1 - (heap1 - heap0));
    if (world.readPhases) phases.push(world.readPhases());
    if ((i + 1) % data.sampleEvery === 0) samples.push(snapshot());
  }
  const place = (from) => posed(data.bodies, from);
  const run = {
    bodies: place(snapshot()),
    before: place(before),
    samples: samples.map(place),
    events: world.events,
  };
  const phaseMs =
    phases[0] &&
    Object.fromEntries(Object.keys(phases[0]).map((name) => [name, mean(phases.map((step) => step[name]))]));
  return { stepMs, phaseMs, garbageKB: Math.max(0, median(garbage)) / 1024, run };
}

function castRays(world, data, batched) {
  const distances = new Float32Array(data.rays.length / 7);
  const stepMs = [];
  for (let i = 0; i < data.steps; i++) {
    distances.fill(NaN);
    const start = performance.now();
    if (batched) world.castRayBatch(data.rays, distances);
    else world.castRays(data.rays, distances);
    stepMs.push(performance.now() - start);
  }
  return { stepMs, run: { distances } };
}

/** A timed step moves every character, reads where it is and whether it stands, then steps the world. */
function walk(world, data) {
  const count = data.walkers.length;
  const poses = Float32Array.from(
    data.walkers.flatMap(({ position, rotation }) => [...position, ...rotation]),
  );
  const wishes = data.walkers.map(() => ({ x: 0.5, y: 0.5, z: 0.5 }));
  const [fallSpeeds, grounded] = [new Float64Array(count), new Uint8Array(count)];
  const [stepMs, samples, groundedShares] = [[], [], []];
  world.step(); // some engines index their shapes in the first step
  for (let step = 0; step < data.steps; step++) {
    for (const [i, { heading, turn }] of data.walkers.entries()) {
      const angle = heading + turn * step * DT;
      fallSpeeds[i] = (grounded[i] ? 0 : fallSpeeds[i]) + GRAVITY * DT;
      wishes[i].x = WALKING_SPEED * DT * Math.cos(angle);
      wishes[i].y = fallSpeeds[i] * DT;
      wishes[i].z = WALKING_SPEED * DT * Math.sin(angle);
    }
    const start = performance.now();
    for (let i = 0; i < count; i++) grounded[i] = world.moveWalker(i, wishes[i], poses) ? 1 : 0;
    world.step();
    stepMs.push(performance.now() - start);
    groundedShares.push(mean(grounded));
    if ((step + 1) % data.sampleEvery === 0) samples.push(poses.slice());
  }
  const run = {
    samples: samples.map((from) => posed(data.walkers, from)),
    groundedPct: 100 * mean(groundedShares),
  };
  return { stepMs, run };
}

/** Does a scene's work in a world made from its data. Resolves to { stepMs, run }, and to further figures. */
export async function playScene(scene, data, { world, createWorld, batched, heapBytes, nextFrame }) {
  if (scene.time) return scene.time(world, data, createWorld);
  if (data.rays) return castRays(world, data, batched);
  if (data.walkers.length) return walk(world, data);
  return simulate(world, data, { heapBytes, nextFrame });
}

/** Resolves to the job's figures, or to { lacks } if the engine is a build of Scree without what the scene needs. */
export async function measure(job, host) {
  const scene = scenes[job.scene];
  if (scene.measure) return scene.measure(job);

  await engines[job.engine].prepare();
  const loadStart = performance.now();
  const createWorld = await engines[job.engine].load(job);
  const first = createWorld(hello);
  first.step();
  const startupMs = performance.now() - loadStart;
  if (scene.startupOnly) {
    const pose = new Float32Array(7);
    first.readPoses(pose);
    return { stepMs: [startupMs], quality: { fallMm: 1000 * (hello.bodies[0].position[1] - pose[1]) } };
  }
  await host.residentBytes();
  first.destroy();
  const lacks = scene.needs && createWorld.lacks?.(scene.needs);
  if (lacks?.length) return { lacks };

  async function play(scale, nextFrame) {
    const data = scene.build(createRandom(job.seed), scale);
    const [bytes, start] = [await host.residentBytes(), performance.now()];
    const world = createWorld(data);
    if (data.rays) world.step(); // some engines index their shapes in the first step
    const buildMs = performance.now() - start;
    const buildMB = ((await host.residentBytes()) - bytes) / 2 ** 20;
    const stage = { world, createWorld, batched: job.batched, heapBytes: host.heapBytes, nextFrame };
    const { run, ...timing } = await playScene(scene, data, stage);
    const bodyCount = data.bodies.length + data.walkers.length || data.statics.length;
    const bytesPerBody = world.allocatedBytes && bodyCount ? world.allocatedBytes() / bodyCount : NaN;
    world.destroy();
    return { data, run, figures: { ...timing, buildMs, buildMB, bodyCount, bytesPerBody } };
  }

  await play(Math.min(0.1, job.scale)); // warm-up: V8 optimises wasm and JS only once they are hot
  const { data, run, figures } = await play(job.scale, host.nextFrame);
  return { ...figures, startupMs, quality: job.judge ? scene.quality(data, run) : null };
}

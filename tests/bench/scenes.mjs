// The scenes, as engine-neutral seeded data. Each exports:
//   build(random, scale)  the data (see `blank`); scale multiplies the counts and the area
//   quality(data, run)    figures from run = { bodies, before, samples, events, distances }:
//                         the last poses, those a step earlier, and those of every `sampleEvery`th step
//   valid(result)         whether those figures are good enough for the time to count
//   engines               optional: the only engines that run it
//   measure(job)          optional, in place of build and quality: gives { stepMs: [...], quality } by itself
import * as G from "./geometry.mjs";
import * as Q from "./quality.mjs";
import { Terrain } from "./terrain.mjs";

export const DT = 1 / 60;
export const GRAVITY = -9.81;
export const MATERIAL = { friction: 0.5, restitution: 0, density: 1000 };

const blank = {
  gravity: GRAVITY,
  sleep: false,
  bodiesCollide: true, // whether dynamic bodies meet each other
  statics: [], //         { shape, position, rotation, trigger? }
  bodies: [], //          { shape, position, rotation, velocity?, spin?, lockRotation? }
  hinges: [], //          { a, b, anchor } about z, between unrotated bodies; a = -1 is the world
  terrain: null,
  terrainTiles: 1, //     copies of the terrain along x and along z; the bodies are on the middle one
  walkers: [], //         characters, which pass each other: { shape, position, rotation, heading, turn }
  stepHeight: 0,
  craters: null, //       one { center, radius } for each step
  rays: null, //          7 floats a ray, as raycastBatch takes them; a "step" casts them all
  settleSteps: 0, //      untimed
  steps: 240,
  readPoses: true,
  sampleEvery: Infinity,
};

const sphere = (radius) => ({ type: "sphere", radius });
const box = (...size) => ({ type: "box", size });
const capsule = (radius, height) => ({ type: "capsule", radius, height });
const body = (shape, position, rest) => ({ shape, position, rotation: G.IDENTITY, ...rest });
const times = (count, make) => Array.from({ length: Math.max(1, Math.round(count)) }, (_, i) => make(i));
const side = (count, scale) => Math.max(2, Math.round(count * Math.sqrt(scale)));
const ground = (width) => body(box(width, 2, width), [0, -1, 0]);
const between = (value, low, high) => value >= low && value <= high;
const speed = (run) => Q.meanTravel(run.before, run.bodies) / DT;

/** Layers of n x n bodies falling into a bin. Each layer is shifted, so that no columns form. */
function pile({ count, n, pitch, make, valid }) {
  return {
    build(random, scale) {
      const row = side(n, scale);
      const width = (row + 1) * pitch;
      const statics = [ground(width + 4)];
      for (const offset of [-width / 2 - 1, width / 2 + 1]) {
        statics.push(
          body(box(2, 40, width + 4), [offset, 20, 0]),
          body(box(width + 4, 40, 2), [0, 20, offset]),
        );
      }
      let shift;
      const bodies = times((count * row ** 2) / n ** 2, (i) => {
        if (i % row ** 2 === 0) shift = [random.range(-0.45, 0.45), random.range(-0.45, 0.45)];
        const [x, z] = [i % row, Math.floor(i / row) % row].map(
          (k, axis) => (k - (row - 1) / 2 + shift[axis]) * pitch + random.range(-0.04, 0.04),
        );
        return make(i, [x, 1 + pitch * Math.floor(i / row ** 2), z], random);
      });
      return { ...blank, statics, bodies, width, steps: 300 };
    },
    quality(data, run) {
      const inside = ({ position: [x, y, z] }) =>
        y > 0 && y < 40 && Math.max(Math.abs(x), Math.abs(z)) < data.width / 2;
      return {
        escaped: run.bodies.filter((b) => !inside(b)).length,
        meanHeight: Q.mean(run.bodies.map((b) => b.position[1])),
        speed: speed(run),
        ...Q.penetrations(run.bodies, data),
      };
    },
    valid: (r) => r.escaped === 0 && valid(r),
  };
}

const BALL = sphere(0.5);
const CUBE = box(1, 1, 1);
const MIXED = [box(0.8, 0.6, 1), sphere(0.45), capsule(0.3, 0.8)];
const CRATES = [box(1, 1, 1), box(0.6, 1, 0.6), box(1, 0.6, 0.8)];

const spheres = pile({
  count: 4000,
  n: 20,
  pitch: 1.1,
  make: (_i, position) => body(BALL, position),
  valid: (r) => r.speed <= 0.05 && r.penMeanMm <= 5 && r.penP99Mm <= 15 && between(r.meanHeight, 3, 3.5),
});

const mixed = pile({
  count: 3000,
  n: 16,
  pitch: 1.5,
  make: (i, position, random) =>
    body(MIXED[i % 3], position, { rotation: random.rotation(), spin: random.direction().map((c) => 3 * c) }),
  valid: (r) => r.speed <= 0.05 && r.penMeanMm <= 7 && r.penP99Mm <= 20 && between(r.meanHeight, 1.55, 1.9),
});

const aabbs = pile({
  count: 3000,
  n: 18,
  pitch: 1.2,
  make: (_i, position, random) => body(CRATES[random.int(3)], position, { lockRotation: true }),
  valid: (r) => r.speed <= 0.05 && r.penMeanMm <= 5 && r.penP99Mm <= 20 && between(r.meanHeight, 4, 4.6),
});

const PYRAMID_BASE = 20;
const PYRAMID_BOXES = (PYRAMID_BASE * (PYRAMID_BASE + 1)) / 2;

const pyramids = {
  build(random, scale) {
    const bodies = times(10 * scale, (p) => {
      const [x, z] = [random.range(-1, 1), 3 * (p - 5 * scale)];
      return times(PYRAMID_BASE, (level) =>
        times(PYRAMID_BASE - level, (i) =>
          body(CUBE, [x + 1.05 * (i - (PYRAMID_BASE - level - 1) / 2), level + 0.5, z]),
        ),
      );
    }).flat(2);
    return { ...blank, statics: [ground(30 + 30 * scale)], bodies, steps: 300 };
  },
  quality(data, run) {
    const drift = run.bodies.map((b, i) => 1000 * G.distance(b.position, data.bodies[i].position));
    return {
      topDriftMm: Q.max(drift.filter((_, i) => (i + 1) % PYRAMID_BOXES === 0)),
      maxDriftMm: Q.max(drift),
      speed: speed(run),
      ...Q.penetrations(run.bodies, data),
    };
  },
  valid: (r) => r.maxDriftMm <= 100 && r.speed <= 0.02 && r.penP99Mm <= 10,
};

const terrainFor = (random, scale) => Terrain.generate(random, 32 * side(8, scale));

function rain({ dig, drop }) {
  return {
    build(random, scale) {
      const terrain = terrainFor(random, scale);
      const row = side(45, scale);
      const start = (k) => terrain.size[0] / 2 + 3 * (k - (row - 1) / 2) + random.range(-0.5, 0.5);
      const bodies = times(row ** 2, (i) => {
        const [x, z] = [start(i % row), start(Math.floor(i / row))];
        const top = Q.max(
          times(9, (k) =>
            terrain.surface(Math.floor(x) + (k % 3) - 1, Math.floor(z) + Math.floor(k / 3) - 1),
          ),
        );
        return body(i % 2 ? MIXED[0] : MIXED[1], [x, top + random.range(1, 8), z], {
          rotation: random.rotation(),
        });
      });
      const crater = () => {
        const [x, , z] = bodies[random.int(bodies.length)].position.map(Math.floor);
        return { center: [x, Math.max(8, terrain.surface(x, z)), z], radius: 4 };
      };
      return { ...blank, terrain, bodies, craters: dig ? times(blank.steps, crater) : null };
    },
    quality(data, run) {
      const lost = ({ position }) => !(position[1] > 0) || data.terrain.get(...position.map(Math.floor));
      const kept = run.bodies.filter((b) => !lost(b));
      // At rest with nothing under it: the engine still holds a cell that was dug.
      const hovers = ({ position: [x, y, z] }, i) =>
        G.distance([x, y, z], run.before[i].position) < 0.01 * DT &&
        times(125, (k) =>
          data.terrain.get(
            Math.floor(x) + (k % 5) - 2,
            Math.floor(y) - Math.floor(k / 25),
            Math.floor(z) + (Math.floor(k / 5) % 5) - 2,
          ),
        ).every((cell) => !cell);
      return {
        lostPct: 100 * (1 - kept.length / run.bodies.length),
        hovering: run.bodies.filter(hovers).length,
        meanDrop: Q.mean(run.bodies.map((b, i) => data.bodies[i].position[1] - b.position[1])),
        speed: speed(run),
        ...Q.penetrations(kept, data),
      };
    },
    valid: (r) =>
      r.lostPct === 0 &&
      r.hovering === 0 &&
      r.penMeanMm <= 3 &&
      r.penP99Mm <= 30 &&
      between(r.meanDrop, ...drop),
  };
}

const triggers = {
  build(random, scale) {
    const row = side(10, scale);
    const shape = box(4, 4, 4);
    const statics = times(10 * row ** 2, (i) =>
      body(
        shape,
        [i % row, Math.floor(i / row ** 2), Math.floor(i / row) % row].map((k) => 8 * k + 4),
        { trigger: true },
      ),
    );
    const bodies = times(5 * statics.length, () => {
      const pace = random.range(3, 10);
      const position = [row, 10, row].map((k) => random.range(0, 8 * k));
      return body(BALL, position, { velocity: random.direction().map((c) => c * pace) });
    });
    return { ...blank, gravity: 0, bodiesCollide: false, statics, bodies };
  },
  quality(data, { bodies, events }) {
    const exact = Q.exactTriggerEvents(data, DT);
    const flown = (b) => G.along(b.position, b.velocity, data.steps * DT);
    return {
      ...events,
      eventErrorPct: 100 * Q.max(["enters", "exits"].map((kind) => Math.abs(events[kind] / exact[kind] - 1))),
      pathErrorMm: 1000 * Q.max(bodies.map((b, i) => G.distance(b.position, flown(data.bodies[i])))),
    };
  },
  valid: (r) => r.eventErrorPct <= 1 && r.pathErrorMm <= 10,
};

/** Rays of 100 m in random directions, from points that `origin` gives (it may decline with null). */
function makeRays(random, scale, origin) {
  const ray = () => {
    let from = null;
    while (!from) from = origin();
    return [...from, ...random.direction(), 100];
  };
  return Float32Array.from(times(100_000 * scale, ray).flat());
}

const rays = {
  build(random, scale) {
    const point = () => times(3, () => random.range(0, 100 * Math.cbrt(scale)));
    const shapes = [box(2, 1, 1.5), sphere(0.8), capsule(0.5, 1.5)];
    const statics = times(10_000 * scale, (i) =>
      body(shapes[i % 3], point(), { rotation: random.rotation() }),
    );
    const near = G.createGrid(statics, 1.5);
    const origin = () => {
      const p = point();
      return near(p).every((i) => G.signedDistance(statics[i], p) > 0.05) ? p : null;
    };
    return { ...blank, statics, rays: makeRays(random, scale, origin), steps: 5 };
  },
  quality: (data, run) => Q.rayFigures(data.rays, run.distances, Q.closestHit(data.statics)),
  valid: (r) => r.wrongPct <= 0.05,
};

const voxelRays = {
  build(random, scale) {
    const terrain = terrainFor(random, scale);
    const origin = () => {
      const [x, z] = [random.range(0, terrain.size[0]), random.range(0, terrain.size[2])];
      return [x, terrain.surface(Math.floor(x), Math.floor(z)) + random.range(1, 10), z];
    };
    return { ...blank, terrain, rays: makeRays(random, scale, origin), steps: 5 };
  },
  quality: (data, run) =>
    Q.rayFigures(data.rays, run.distances, (...ray) => data.terrain.rayDistance(...ray)),
  valid: (r) => r.wrongPct <= 0.05,
};

const idle = {
  build(random, scale) {
    const row = side(100, scale);
    const lane = (k) => 2 * k - row;
    const sleepers = times(row ** 2, (i) =>
      body(CUBE, [lane(i % row) + random.range(-0.2, 0.2), 0.5, lane(Math.floor(i / row))]),
    );
    // These roll without slipping, at 2 m/s, away from the sleepers.
    const rollers = times(row, (i) =>
      body(BALL, [row + 2, 0.5, lane(i)], { velocity: [2, 0, 0], spin: [0, 0, -4] }),
    );
    const bodies = [...sleepers, ...rollers];
    return {
      ...blank,
      sleep: true,
      statics: [ground(2 * row + 80)],
      bodies,
      settleSteps: 180,
      steps: 600,
      readPoses: false,
    };
  },
  quality(data, run) {
    const travel = (shape) =>
      run.bodies.flatMap((b, i) =>
        b.shape === shape ? [G.distance(b.position, data.bodies[i].position)] : [],
      );
    return { sleeperDriftMm: 1000 * Q.max(travel(CUBE)), rolled: Q.mean(travel(BALL)) };
  },
  valid: (r) => r.sleeperDriftMm <= 5 && between(r.rolled, 25.5, 26.5),
};

const LINKS = 20;

const chains = {
  build(random, scale) {
    const [pitch, link] = [0.5, box(0.4, 0.2, 0.2)];
    const [bodies, hinges] = [[], []];
    times(50 * scale, (z) => {
      const x = random.range(-1, 1);
      for (let i = 0; i < LINKS; i++) {
        hinges.push({ a: i ? bodies.length - 1 : -1, b: bodies.length, anchor: [x + i * pitch, 0, z] });
        bodies.push(body(link, [x + (i + 0.5) * pitch, 0, z]));
      }
    });
    return { ...blank, bodies, hinges, steps: 600, sampleEvery: 10 };
  },
  quality(data, { samples }) {
    const gaps = samples.flatMap((bodies) => Q.hingeGaps(data, bodies));
    // The chains start level on the +x side; damping shows in how far they swing out on the other.
    const reach = samples.map((bodies) =>
      Q.mean(bodies.map((b, i) => data.hinges[i - (i % LINKS)].anchor[0] - b.position[0])),
    );
    return { gapMeanMm: Q.mean(gaps), gapMaxMm: Q.max(gaps), swing: Q.max(reach) };
  },
  valid: (r) => r.gapMeanMm <= 5 && r.gapMaxMm <= 40 && r.swing >= 4.3,
};

const voxelRain = rain({ dig: false, drop: [5, 6.5] });

/** The bodies of `voxel-rain`, on a hundred times the terrain. */
const voxelRainWide = {
  ...voxelRain,
  engines: ["scree", "scree-mt"],
  build: (random, scale) => ({ ...voxelRain.build(random, scale), terrainTiles: 10 }),
};

/** In m/s. */
export const WALKING_SPEED = 4;

/** Capsules that walk in wide arcs over the hills, up ledges of one cell and down into caves. */
const characters = {
  engines: ["rapier", "scree", "scree-mt"],
  build(random, scale) {
    const terrain = terrainFor(random, scale);
    const shape = capsule(0.3, 1.2);
    const walkers = times(500 * scale, () => {
      const [x, z] = [0, 2].map((axis) => 20 + random.int(terrain.size[axis] - 40));
      const path = { heading: random.range(0, 2 * Math.PI), turn: random.range(-0.5, 0.5) };
      return body(shape, [x + 0.5, terrain.surface(x, z) + 0.95, z + 0.5], path);
    });
    return { ...blank, terrain, walkers, stepHeight: 1.05, sampleEvery: 10 };
  },
  quality(data, { samples, groundedPct }) {
    const level = (a, b) => Math.hypot(a.position[0] - b.position[0], a.position[2] - b.position[2]);
    const walked = data.walkers.map((start, i) =>
      samples.reduce((sum, now, k) => sum + level(now[i], k ? samples[k - 1][i] : start), 0),
    );
    const depths = samples.flat().map((walker) => Q.depthInTerrain(data.terrain, walker));
    return {
      walkedPct: (100 * Q.mean(walked)) / (WALKING_SPEED * DT * data.steps),
      groundedPct,
      lost: samples.at(-1).filter(({ position }) => !(position[1] > 0)).length,
      penMaxMm: 1000 * Q.max(depths),
    };
  },
  // Walls of two cells and more stop a few, and the rest are in the air only on the way down.
  valid: (r) => r.lost === 0 && r.penMaxMm <= 5 && between(r.walkedPct, 85, 102) && r.groundedPct >= 60,
};

/** Loading the engine, making the smallest world and stepping it once, in a fresh process. */
const startup = {
  startupOnly: true,
  valid: (r) => between(r.fallMm, 1, 3), // one step of free fall, by any integrator: g dt² / 2 to g dt²
};

/** The whole physics update of the Galacean engine, in Node only. */
const inGalacean = (engines, valid) => ({
  engines,
  measure: async (job) => (await import("./galacean/measure.mjs")).measure(job),
  valid,
});

export const scenes = {
  spheres,
  pyramids,
  mixed,
  aabbs,
  "voxel-rain": voxelRain,
  "voxel-rain-wide": voxelRainWide,
  "voxel-dig": rain({ dig: true, drop: [6.3, 8] }),
  triggers,
  rays,
  "voxel-rays": voxelRays,
  idle,
  chains,
  characters,
  startup,
  "galacean-triggers": inGalacean(
    ["physics-lite-1.1", "scree-lite-1.1", "scree-lite-1.6", "scree-full-1.6"],
    (r) => Math.abs(r.enters - r.exactEnters) <= 0.01 * r.exactEnters,
  ),
  // Rapier's heap of the same cubes fills 37% of the bin up to twice its mean height.
  "galacean-pile": inGalacean(["scree-full-1.6"], (r) => r.lost === 0 && between(r.packingPct, 33, 43)),
};

/** The smallest world: what start-up is timed with. */
export const hello = { ...blank, statics: [ground(10)], bodies: [body(BALL, [0, 1, 0])] };

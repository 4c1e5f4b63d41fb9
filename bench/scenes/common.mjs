// What every scene is made of. Shapes are as in the API, except that a box's size is an array, and:
//   { type: "hull", points, reach }                     points as [x, y, z]; reach is the farthest one's distance
//   { type: "voxels", cell, min, grid, boxes, reach }   a Terrain from cell `min` on, and the same as merged boxes

import * as Q from "../judge/quality.mjs";
import * as G from "../lib/geometry.mjs";

export const DT = 1 / 60;
export const GRAVITY = -9.81;
export const MATERIAL = { friction: 0.5, restitution: 0, density: 1000 }; // unless a shape has a `material`

export const blank = {
  gravity: GRAVITY,
  sleep: false,
  bodiesCollide: true, // whether dynamic bodies meet each other
  statics: [], //         { shape, position, rotation, trigger? }
  bodies: [], //          { shape, position, rotation, velocity?, spin?, lockRotation?, continuous? }
  hinges: [], //          { a, b, anchor } about z, between unrotated bodies; a = -1 is the world
  joints: [], //          { parent, child, anchor, frame, twist, swing? }: see ragdolls.mjs
  cars: [], //            { body, model, steer }: see cars.mjs
  surface: null, //       a Surface, for judging; engines get it as one of the next two
  mesh: null, //          { positions, indices }
  field: null, //         { samples, cell, heights }: square, centred on the origin, indexed and cut as in the API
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

export const sphere = (radius) => ({ type: "sphere", radius });
export const box = (...size) => ({ type: "box", size });
export const capsule = (radius, height) => ({ type: "capsule", radius, height });
export const body = (shape, position, rest) => ({ shape, position, rotation: G.IDENTITY, ...rest });
export const times = (count, make) =>
  Array.from({ length: Math.max(1, Math.round(count)) }, (_, i) => make(i));
export const side = (count, scale) => Math.max(2, Math.round(count * Math.sqrt(scale)));
export const ground = (width) => body(box(width, 2, width), [0, -1, 0]);
export const turn = (axis, angle) => [...axis.map((c) => c * Math.sin(angle / 2)), Math.cos(angle / 2)];
export const between = (value, low, high) => value >= low && value <= high;
export const speed = (run) => Q.meanTravel(run.before, run.bodies) / DT;

export const BALL = sphere(0.5);
export const CUBE = box(1, 1, 1);
export const MIXED = [box(0.8, 0.6, 1), sphere(0.45), capsule(0.3, 0.8)];

/** The smallest world: what start-up is timed with. */
export const hello = { ...blank, statics: [ground(10)], bodies: [body(BALL, [0, 1, 0])] };

/** Layers of n x n bodies falling into a bin. Each layer is shifted, so that no columns form. */
export function pile({ count, n, pitch, prepare, make, valid }) {
  return {
    build(random, scale) {
      const prepared = prepare?.(random);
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
        return make(i, [x, 1 + pitch * Math.floor(i / row ** 2), z], random, prepared);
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

/** Rays of 100 m in random directions, from points that `origin` gives (it may decline with null). */
export function makeRays(random, scale, origin) {
  const ray = () => {
    let from = null;
    while (!from) from = origin();
    return [...from, ...random.direction(), 100];
  };
  return Float32Array.from(times(100_000 * scale, ray).flat());
}

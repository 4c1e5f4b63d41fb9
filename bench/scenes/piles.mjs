// Heaps and stacks of spheres, boxes and capsules.

import * as Q from "../judge/quality.mjs";
import * as G from "../lib/geometry.mjs";
import { BALL, between, blank, body, box, CUBE, ground, MIXED, pile, speed, times } from "./common.mjs";

const CRATES = [box(1, 1, 1), box(0.6, 1, 0.6), box(1, 0.6, 0.8)];

export const spheres = pile({
  count: 4000,
  n: 20,
  pitch: 1.1,
  make: (_i, position) => body(BALL, position),
  valid: (r) => r.speed <= 0.05 && r.penMeanMm <= 5 && r.penP99Mm <= 15 && between(r.meanHeight, 3, 3.6),
});

export const mixed = pile({
  count: 3000,
  n: 16,
  pitch: 1.5,
  make: (i, position, random) =>
    body(MIXED[i % 3], position, { rotation: random.rotation(), spin: random.direction().map((c) => 3 * c) }),
  valid: (r) => r.speed <= 0.05 && r.penMeanMm <= 7 && r.penP99Mm <= 20 && between(r.meanHeight, 1.55, 1.9),
});

export const aabbs = pile({
  count: 3000,
  n: 18,
  pitch: 1.2,
  make: (_i, position, random) => body(CRATES[random.int(3)], position, { lockRotation: true }),
  valid: (r) => r.speed <= 0.05 && r.penMeanMm <= 5 && r.penP99Mm <= 20 && between(r.meanHeight, 4, 4.6),
});

const PYRAMID_BASE = 20;
const PYRAMID_BOXES = (PYRAMID_BASE * (PYRAMID_BASE + 1)) / 2;

export const pyramids = {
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

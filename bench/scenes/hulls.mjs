import * as Q from "../judge/quality.mjs";
import * as G from "../lib/geometry.mjs";
import { between, body, pile, times } from "./common.mjs";

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const CYLINDER = { type: "cylinder", radius: 0.4, height: 0.8 };

/** Points spread loosely over an ellipsoid, so that each is a vertex. The ellipsoids all have one volume. */
function rock(random, count) {
  const [long, wide] = [random.range(0.58, 0.68), random.range(0.48, 0.56)];
  const radii = [long, 0.145 / (long * wide), wide];
  const points = times(count, (i) => {
    const y = 1 - (2 * i + 1) / count;
    const [ring, angle] = [Math.sqrt(1 - y * y), i * GOLDEN_ANGLE];
    const even = [ring * Math.cos(angle), y, ring * Math.sin(angle)];
    return G.unit(G.along(even, random.direction(), 0.2)).map((c, axis) => Math.fround(c * radii[axis]));
  });
  return { type: "hull", points, reach: Q.max(points.map(G.length)) };
}

/** Eight hulls of 12 to 32 vertices. */
export const makeRocks = (random) => times(8, (i) => rock(random, Math.round(12 + (20 * i) / 7)));

const bin = pile({
  count: 2000,
  n: 14,
  pitch: 1.5,
  prepare: makeRocks,
  make: (i, position, random, rocks) =>
    body(i % 4 ? rocks[random.int(rocks.length)] : CYLINDER, position, {
      rotation: random.rotation(),
      spin: random.direction().map((c) => 3 * c),
    }),
  valid: (r) =>
    r.speed <= 0.05 &&
    r.penMeanMm <= 7 &&
    r.penP99Mm <= 20 &&
    r.floatingPct <= 1 &&
    between(r.meanHeight, 1.5, 1.72),
});

export const hulls = {
  ...bin,
  quality: (data, run) => ({ ...bin.quality(data, run), floatingPct: Q.floatingPct(run, data) }),
};

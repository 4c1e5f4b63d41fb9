// Quality figures, computed from what any engine reports: poses, ray distances and events.

import * as G from "../lib/geometry.mjs";
import { convexOverlap } from "./convex.mjs";

export const mean = (values) => (values.length ? values.reduce((sum, v) => sum + v, 0) / values.length : 0);
export const max = (values) => values.reduce((most, v) => Math.max(most, v), 0);

/** The scene's dynamic bodies, moved to the given poses. */
export const posed = (bodies, poses) =>
  bodies.map(({ shape }, i) => ({
    shape,
    position: Array.from(poses.subarray(7 * i, 7 * i + 3)),
    rotation: Array.from(poses.subarray(7 * i + 3, 7 * i + 7)),
  }));

const CELL = { type: "box", size: [1, 1, 1] };

function solidCellsNear(terrain, body) {
  const radius = G.boundingRadius(body.shape);
  const [low, high] = [-radius, radius].map((r) => body.position.map((c) => Math.floor(c + r)));
  const cells = [];
  for (let x = low[0]; x <= high[0]; x++)
    for (let y = low[1]; y <= high[1]; y++)
      for (let z = low[2]; z <= high[2]; z++) {
        if (terrain.get(x, y, z))
          cells.push({ shape: CELL, position: [x + 0.5, y + 0.5, z + 0.5], rotation: G.IDENTITY });
      }
  return cells;
}

/** How deep a body is in the terrain, in m. */
export const depthInTerrain = (terrain, body) =>
  max(solidCellsNear(terrain, body).map((cell) => G.penetration(body, cell)));

const PLAIN = new Set(["sphere", "box", "capsule"]);
const overlap = (a, b) =>
  PLAIN.has(a.shape.type) && PLAIN.has(b.shape.type) ? G.penetration(a, b) : convexOverlap(a, b);

/** Gives a function that lists what body i might touch. `meet(i, j)` says whether two bodies collide. */
function neighbours(bodies, { statics, terrain, surface }, meet = () => true, margin = 0) {
  const radii = bodies.map((body) => G.boundingRadius(body.shape) + margin);
  const near = G.createGrid(bodies, 2 * max(radii));
  return (i) => {
    const { position } = bodies[i];
    const touching = (j) =>
      j !== i && G.distance(position, bodies[j].position) < radii[i] + radii[j] && meet(i, j);
    return [
      ...near(position)
        .filter(touching)
        .map((j) => bodies[j]),
      ...statics,
      ...(terrain ? solidCellsNear(terrain, bodies[i]) : []),
      ...(surface ? surface.trianglesNear(position, radii[i]) : []),
    ];
  };
}

/** Each body's deepest overlap with anything, in mm. */
export function deepestOverlaps(bodies, data, meet) {
  const around = neighbours(bodies, data, meet);
  return bodies.map((body, i) => 1000 * max(around(i).map((other) => overlap(body, other))));
}

export function depthFigures(depths) {
  const sorted = [...depths].sort((a, b) => a - b);
  return {
    penMeanMm: mean(sorted),
    penP99Mm: sorted[Math.floor(0.99 * sorted.length)],
    penMaxMm: max(sorted),
  };
}

/** The mean, 99th percentile and maximum of the bodies' deepest overlaps, in mm. */
export const penetrations = (bodies, data, meet) => depthFigures(deepestOverlaps(bodies, data, meet));

/** Gives a function that says whether body i is within `gap` of anything. */
export function supported(bodies, data, gap, meet) {
  const around = neighbours(bodies, data, meet, gap);
  return (i) => around(i).some((other) => convexOverlap(bodies[i], other, gap) > 0);
}

/** The share of bodies that rest with nothing within 2 cm: the engine's shapes are larger than the true ones. */
export function floatingPct({ bodies, before }, data) {
  const held = supported(bodies, data, 0.02);
  return mean(
    bodies.map((body, i) => (G.distance(body.position, before[i].position) < 0.001 && !held(i) ? 100 : 0)),
  );
}

/** The mean distance between two lists of the same bodies. */
export const meanTravel = (from, to) =>
  mean(to.map((body, i) => G.distance(body.position, from[i].position)));

/** A checksum of all rays, and the share of every `stride`th that is over 1 cm from `exact`. */
export function rayFigures(rays, distances, exact, stride = 50) {
  const hits = distances.filter((d) => d >= 0);
  const wrong = [];
  for (let i = 0; i < distances.length; i += stride) {
    const ray = Array.from(rays.subarray(7 * i, 7 * i + 7));
    const expected = exact(ray.slice(0, 3), ray.slice(3, 6), ray[6]);
    const right = expected === Infinity ? distances[i] === -1 : Math.abs(distances[i] - expected) <= 0.01;
    wrong.push(right ? 0 : 100);
  }
  return { hits: hits.length, meanDistance: mean(hits), wrongPct: mean(wrong) };
}

export function closestHit(bodies) {
  const radii = bodies.map((body) => G.boundingRadius(body.shape));
  return (origin, direction, maxDistance) =>
    bodies.reduce((best, body, i) => {
      const offset = G.sub(body.position, origin);
      if (G.dot(offset, offset) - G.dot(offset, direction) ** 2 > radii[i] ** 2) return best;
      return Math.min(best, G.rayDistance(body, origin, direction, maxDistance));
    }, Infinity);
}

/** The enters and exits of spheres that fly straight, looked at after each step. */
export function exactTriggerEvents({ bodies, statics, steps }, dt) {
  const near = G.createGrid(statics, statics[0].shape.size[0] / 2 + bodies[0].shape.radius);
  const events = { enters: 0, exits: 0 };
  for (const { shape, position, velocity } of bodies) {
    let before = [];
    for (let step = 1; step <= steps; step++) {
      const at = G.along(position, velocity, step * dt);
      const now = near(at).filter((i) => G.signedDistance(statics[i], at) < shape.radius);
      events.enters += now.filter((i) => !before.includes(i)).length;
      events.exits += before.filter((i) => !now.includes(i)).length;
      before = now;
    }
  }
  return events;
}

/** For each hinge, how far apart its two sides hold the anchor, in mm. */
export function hingeGaps({ hinges, bodies }, now) {
  const held = (index, anchor) =>
    index < 0 ? anchor : G.toWorld(now[index], G.toLocal(bodies[index], anchor));
  return hinges.map(({ a, b, anchor }) => 1000 * G.distance(held(a, anchor), held(b, anchor)));
}

// Bodies and rays on voxel terrain.

import * as Q from "../judge/quality.mjs";
import * as G from "../lib/geometry.mjs";
import { between, blank, body, DT, MIXED, makeRays, side, speed, times } from "./common.mjs";
import { Terrain } from "./terrain.mjs";

export const terrainFor = (random, scale) => Terrain.generate(random, 32 * side(8, scale));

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

export const voxelRain = rain({ dig: false, drop: [5, 6.5] });
export const voxelDig = rain({ dig: true, drop: [6.3, 8] });

/** The bodies of `voxel-rain`, on a hundred times the terrain. */
export const voxelRainWide = {
  ...voxelRain,
  build: (random, scale) => ({ ...voxelRain.build(random, scale), terrainTiles: 10 }),
};

export const voxelRays = {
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

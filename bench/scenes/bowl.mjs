// The scenes on a triangle mesh or a height field.

import * as Q from "../judge/quality.mjs";
import * as G from "../lib/geometry.mjs";
import { between, blank, body, MIXED, makeRays, side, times } from "./common.mjs";
import { makeRocks } from "./hulls.mjs";
import { Surface } from "./surface.mjs";

const CELL = 0.5;
const bowlFor = (random, scale, irregular) =>
  new Surface(random, { cells: 32 * side(8, scale), cell: CELL, irregular });

/** `kind` is "mesh" or "field". */
const rain = (kind) => ({
  build(random, scale) {
    const [surface, rocks, row] = [
      bowlFor(random, scale, kind === "mesh"),
      makeRocks(random),
      side(45, scale),
    ];
    const start = (k) => 2 * (k - (row - 1) / 2) + random.range(-0.25, 0.25);
    const bodies = times(row ** 2, (i) => {
      const [x, z] = [start(i % row), start(Math.floor(i / row))];
      const shape = MIXED[i % 4] ?? rocks[random.int(rocks.length)];
      return body(shape, [x, surface.heightAt(x, z) + random.range(1, 8), z], {
        rotation: random.rotation(),
      });
    });
    return { ...blank, surface, [kind]: surface[kind], bodies, steps: 300 };
  },
  quality(data, run) {
    const height = ({ position: [x, y, z] }) => y - data.surface.heightAt(x, z);
    const kept = run.bodies.filter((b) => between(height(b), 0, 5));
    const moved = (type) =>
      Q.mean(
        run.bodies.flatMap(({ shape, position }, i) => {
          const [x, , z] = G.sub(position, data.bodies[i].position);
          return shape.type === type ? [Math.hypot(x, z)] : [];
        }),
      );
    return {
      lost: run.bodies.length - kept.length,
      meanHeight: Q.mean(kept.map(height)),
      ballsRolled: moved("sphere"), // less if they are damped, or catch on seams
      boxesSlid: moved("box"),
      floatingPct: Q.floatingPct(run, data),
      ...Q.penetrations(kept, data),
    };
  },
  valid: (r) =>
    r.lost === 0 &&
    r.floatingPct <= 0.5 &&
    r.penMeanMm <= 3 &&
    r.penP99Mm <= 20 &&
    between(r.meanHeight, 0.37, 0.41) &&
    between(r.ballsRolled, 4.4, 7) &&
    between(r.boxesSlid, 0.7, 1.9),
});

export const meshRain = rain("mesh");
export const fieldRain = rain("field");

/** Rays from 1 to 10 m above the surface. */
const raysOver = (random, scale, surface) =>
  makeRays(random, scale, () => {
    const [x, z] = times(2, () => random.range(CELL - surface.half, surface.half - CELL));
    return [x, surface.heightAt(x, z) + random.range(1, 10), z];
  });

const rayQuality = (stride) => (data, run) =>
  Q.rayFigures(data.rays, run.distances, (...ray) => data.surface.rayDistance(...ray), stride);

export const meshRays = {
  build(random, scale) {
    const surface = bowlFor(random, scale, true);
    return { ...blank, surface, mesh: surface.mesh, rays: raysOver(random, scale, surface), steps: 5 };
  },
  quality: rayQuality(50),
  valid: (r) => r.wrongPct <= 0.05,
};

// The clock stops after 1,000 rays and not after one, or an engine could put off the build.
// The rays are about 1% of a peer's time.
export const meshBuild = {
  build(random, scale) {
    const surface = new Surface(random, { cells: side(500, scale), cell: CELL, irregular: true });
    return { ...blank, surface, rays: raysOver(random, 0.01, surface), steps: 3 };
  },
  time(_, data, createWorld) {
    const distances = new Float32Array(data.rays.length / 7);
    const stepMs = times(data.steps, () => {
      const [world, mesh] = [createWorld(blank), structuredClone(data.surface.mesh)];
      distances.fill(NaN);
      const start = performance.now();
      world.addMesh(mesh);
      world.step(); // some engines index their shapes in the first step
      world.castRays(data.rays, distances);
      const elapsed = performance.now() - start;
      world.destroy();
      return elapsed;
    });
    return { stepMs, run: { distances } };
  },
  quality: rayQuality(2),
  valid: (r) => r.wrongPct <= 0.2,
};

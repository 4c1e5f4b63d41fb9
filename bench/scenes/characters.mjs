import * as Q from "../judge/quality.mjs";
import * as G from "../lib/geometry.mjs";
import { Chunks } from "./chunks.mjs";
import { between, blank, body, capsule, DT, times } from "./common.mjs";
import { terrainFor } from "./voxels.mjs";

/** In m/s. */
export const WALKING_SPEED = 4;

/** Capsules that walk in wide arcs over the hills, up ledges of one cell and down into caves. */
export const characters = {
  build(random, scale) {
    const terrain = terrainFor(random, scale);
    const shape = capsule(0.3, 1.2);
    const walkers = times(500 * scale, () => {
      const [x, z] = [0, 2].map((axis) => 20 + random.int(terrain.size[axis] - 40));
      const path = { heading: random.range(0, 2 * Math.PI), turn: random.range(-0.5, 0.5) };
      return body(shape, [x + 0.5, terrain.surface(x, z) + 0.95, z + 0.5], path);
    });
    return { ...blank, terrain, cells: terrain, walkers, stepHeight: 1.05, sampleEvery: 10 };
  },
  quality(data, { samples, groundedPct }) {
    const level = (a, b) => Math.hypot(a.position[0] - b.position[0], a.position[2] - b.position[2]);
    const walked = data.walkers.map((start, i) =>
      samples.reduce((sum, now, k) => sum + level(now[i], k ? samples[k - 1][i] : start), 0),
    );
    const depths = samples.flat().map((walker) => Q.depthInTerrain(data.cells, walker));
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

/** The exposed faces of a terrain as one mesh, with coplanar faces merged within each chunk. */
function meshOf(terrain) {
  const chunks = new Chunks(terrain, 16);
  const [positions, indices] = [[], []];
  for (let id = 0; id < chunks.count; id++) {
    const mesh = chunks.mesh(id);
    if (!mesh) continue;
    const first = positions.length / 3;
    for (const index of mesh.indices) indices.push(first + index);
    for (let i = 0; i < mesh.vertices.length; i += 3) {
      positions.push(...G.along(mesh.vertices.subarray(i, i + 3), chunks.origin(id), 1));
    }
  }
  return { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) };
}

/** The same walks over the same hills, which the engines get as triangles. The cells only judge. */
export const meshCharacters = {
  ...characters,
  build(random, scale) {
    const data = characters.build(random, scale);
    return { ...data, terrain: null, mesh: meshOf(data.cells) };
  },
};

// The scenes, as engine-neutral seeded data. Each has:
//   build(random, scale)  the data (see `blank` in common.mjs); scale multiplies the counts and the area
//   quality(data, run)    figures from run = { bodies, before, samples, events, distances }:
//                         the last poses, those a step earlier, and those of every `sampleEvery`th step
//   valid(figures)        the gate: whether those figures are good enough for the time to count, at scale 1
//   time(world, data, createWorld)   optional: { stepMs, run }, where the work is not steps, rays or walks
//   measure(job)          optional, in place of build and quality: gives { stepMs, quality } by itself
// The list below adds:
//   work      what the tables call it
//   needs     the features of engines/scree/features.mjs that Scree must have to run it
//   engines   the only engines that run it
//   fastest   the peers that have been the fastest on one thread: what `--engines fastest` runs
//   aim       how many times as fast as the fastest peer Scree should be, on one thread each
//   threadAim how many times as fast Scree should be on two threads as on one; 1 for the others with an aim
import { fieldRain, meshBuild, meshRain, meshRays } from "./bowl.mjs";
import { cars } from "./cars.mjs";
import { chains } from "./chains.mjs";
import { characters, meshCharacters } from "./characters.mjs";
import { between, hello } from "./common.mjs";
import { debris } from "./debris.mjs";
import { splitCrater, splitCraterWide, splitRoof, town } from "./destruction.mjs";
import { hulls } from "./hulls.mjs";
import { idle } from "./idle.mjs";
import { aabbs, mixed, pyramids, spheres } from "./piles.mjs";
import { ragdolls } from "./ragdolls.mjs";
import { rays } from "./rays.mjs";
import { rollback } from "./rollback.mjs";
import { triggers } from "./triggers.mjs";
import { voxelDig, voxelRain, voxelRainWide, voxelRays } from "./voxels.mjs";

/** Loading the engine, making the smallest world and stepping it once, in a fresh process. */
const startup = {
  startupOnly: true,
  build: () => ({ ...hello, steps: 1 }),
  valid: (r) => between(r.fallMm, 1, 3), // one step of free fall, by any integrator: g dt² / 2 to g dt²
};

/** The whole physics update of the Galacean engine, in Node only. */
const inGalacean = (valid) => ({
  measure: async (job, afterStep) => (await import("../galacean/measure.mjs")).measure(job, afterStep),
  valid,
});

const [HAVOK, JOLT, PHYSX] = [["havok"], ["jolt"], ["physx"]];
const SPLITS = { needs: ["voxel bodies"], engines: ["scree"] };

export const scenes = {
  spheres: { ...spheres, work: "4,000 spheres fall into a bin", fastest: HAVOK, aim: 4, threadAim: 1.7 },
  pyramids: { ...pyramids, work: "10 pyramids, 2,100 boxes", fastest: PHYSX, aim: 4.5, threadAim: 1.7 },
  mixed: { ...mixed, work: "3,000 boxes, spheres and capsules", fastest: HAVOK, aim: 3.5, threadAim: 1.7 },
  aabbs: { ...aabbs, work: "3,000 boxes that cannot turn", fastest: HAVOK, aim: 8 },
  "voxel-rain": { ...voxelRain, work: "2,025 bodies on 256² terrain", fastest: JOLT, aim: 6, threadAim: 1.7 },
  "voxel-rain-wide": { ...voxelRainWide, engines: ["scree", "scree-mt"] },
  "voxel-dig": { ...voxelDig, work: "the same, with a crater each step", fastest: JOLT, aim: 7 },
  triggers: { ...triggers, work: "5,000 movers, 1,000 triggers", fastest: HAVOK, aim: 6 },
  rays: { ...rays, work: "100,000 rays, 10,000 shapes", fastest: HAVOK, aim: 2 },
  "voxel-rays": {
    ...voxelRays,
    work: "100,000 rays on that terrain",
    fastest: ["havok", "fast-voxel-raycast"],
    aim: 3,
  },
  idle: { ...idle, work: "10,000 asleep, 100 awake", fastest: PHYSX, aim: 5 },
  chains: { ...chains, work: "50 chains of 20 hinges", fastest: HAVOK, aim: 2 },
  hulls: {
    ...hulls,
    work: "2,000 rocks and cylinders in a bin",
    needs: ["hulls", "cylinders"],
    fastest: HAVOK,
    aim: 2.5,
    threadAim: 1.7,
  },
  "mesh-rain": {
    ...meshRain,
    work: "2,025 bodies in a bowl of triangles",
    needs: ["meshes", "hulls"],
    fastest: PHYSX,
    aim: 4,
    threadAim: 1.7,
  },
  "field-rain": {
    ...fieldRain,
    work: "the same on a height field",
    needs: ["height fields", "hulls"],
    fastest: PHYSX,
    aim: 4,
  },
  "mesh-rays": {
    ...meshRays,
    work: "100,000 rays on that mesh",
    needs: ["meshes"],
    fastest: ["havok", "jolt"],
    aim: 2,
  },
  "mesh-build": {
    ...meshBuild,
    work: "500,000 triangles, to the first rays",
    needs: ["meshes"],
    fastest: PHYSX,
    aim: 3,
  },
  ragdolls: {
    ...ragdolls,
    work: "150 of 11 bones, in heaps",
    needs: ["ball joints with limits"],
    fastest: HAVOK,
    aim: 2,
    threadAim: 1.7,
  },
  cars: {
    ...cars,
    work: "100 cars on a height field",
    needs: ["vehicles", "height fields"],
    fastest: ["rapier", "jolt"],
    aim: 2.5,
  },
  debris: { ...debris, work: "300 voxel bodies, in heaps", needs: ["voxel bodies"], fastest: JOLT, aim: 2 },
  "split-crater": { ...splitCrater, work: "the split after a crater in 256² terrain", ...SPLITS },
  "split-crater-wide": { ...splitCraterWide, work: "the same in a hundred times the terrain", ...SPLITS },
  "split-roof": { ...splitRoof, work: "the split that frees 50,000 cells", ...SPLITS },
  town: {
    ...town,
    work: "2 million cells, bombed into 500 pieces",
    ...SPLITS,
    engines: ["scree", "scree-mt"],
  },
  rollback: {
    ...rollback,
    work: "a snapshot and a restore, 1,000 bodies",
    needs: ["snapshots"],
    fastest: JOLT,
    aim: 10,
  },
  characters: { ...characters, work: "500 walk on voxel terrain", fastest: JOLT, aim: 3 },
  "mesh-characters": {
    ...meshCharacters,
    work: "the same on a mesh of that terrain",
    needs: ["meshes"],
    fastest: JOLT,
    aim: 3,
  },
  startup: { ...startup, work: "load, and a first step", fastest: HAVOK },
  "galacean-triggers": {
    ...inGalacean((r) => Math.abs(r.enters - r.exactEnters) <= 0.01 * r.exactEnters),
    engines: ["physics-lite-1.1", "scree-lite-1.1", "scree-lite-1.6", "scree-full-1.6"],
  },
  "galacean-pile": {
    // Rapier's heap of the same cubes fills 37% of the bin up to twice its mean height.
    ...inGalacean((r) => r.lost === 0 && between(r.packingPct, 33, 43)),
    engines: ["scree-full-1.6"],
  },
};

// An adapter's load(options) resolves to createWorld(sceneData), which returns:
//   step()                    one step of DT, with its events delivered to JS
//   readPoses(out)            7 floats for each dynamic body, in the scene's order
//   readSpin(index)           a dynamic body's angular velocity, as [x, y, z]
//   events                    { enters, exits }, counted by the trigger listeners
//   dig(crater, removed)      sceneData.terrain is dug already; `removed` lists the cells
//   castRays(rays, out)       one call a ray; a miss is -1
//   castRayBatch(rays, out)   only with `batches`
//   moveWalker(i, by, out)    moves a character, writes its position into the poses, returns whether it is grounded
//   addMesh(mesh)             adds a static mesh, built as quickly as the engine can
//   snapshot(slot)            keeps the state in a numbered slot, in place of what was there
//   restore(slot)
//   readPhases()              optional: the last step's milliseconds by phase
//   allocatedBytes()          optional: what this world holds in the engine's heap
//   destroy()
// Scree's createWorld also has lacks(needs), and its worlds have their `objects`, for the digests.
// An adapter may export prepare(options), for work that is no part of the engine's start-up.
//
// An engine runs the scenes in `only`, or else all but those that it `lacks`. One with `like` is the engine
// of that name, in Chromium or at a multiple of the scale.
const adapter = (file, options, traits) => ({
  prepare: async () => (await import(`./${file}.mjs`)).prepare?.(options),
  load: async (job) => (await import(`./${file}.mjs`)).load({ ...options, ...job }),
  ...traits,
});

const LARGE_SCENES = ["spheres", "pyramids", "mixed", "voxel-rain"];
const SCALED_SCENES = [...LARGE_SCENES, "aabbs", "triggers", "chains"];
const BEYOND_RIGID_BODIES = ["cars", "rollback", "characters", "mesh-characters"];

export const engines = {
  rapier: adapter("rapier/index"),
  jolt: adapter("jolt/index", { simd: true, threads: 1 }), // the multithread build, without workers
  "jolt-mt": adapter("jolt/index", { simd: true, threads: 2 }),
  "jolt-scalar": adapter("jolt/index", { simd: false, threads: 1 }), // the single-thread build has no SIMD
  havok: adapter("havok/index", {}, { lacks: BEYOND_RIGID_BODIES }),
  physx: adapter("physx/index", {}, { lacks: BEYOND_RIGID_BODIES }),
  "fast-voxel-raycast": adapter("fast-voxel-raycast", {}, { only: ["voxel-rays"] }),
  scree: adapter("scree/index", { threads: 1 }, { batches: true }),
  "scree-mt": adapter("scree/index", { threads: 2 }, { batches: true }),
  "scree-large": { like: "scree", scale: 10, only: SCALED_SCENES },
  "scree-chromium": { like: "scree", inChromium: true, only: LARGE_SCENES },
  "scree-mt-chromium": { like: "scree-mt", inChromium: true, only: LARGE_SCENES },
};

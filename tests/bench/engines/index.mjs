// An adapter's load(options) resolves to createWorld(sceneData), which returns:
//   step()                    one step of DT, with its events delivered to JS
//   readPoses(out)            7 floats for each dynamic body, in the scene's order
//   events                    { enters, exits }, counted by the trigger listeners
//   dig(crater, removed)      sceneData.terrain is dug already; `removed` lists the cells
//   castRays(rays, out)       one call a ray; a miss is -1
//   castRayBatch(rays, out)   only with `batches`
//   moveWalker(i, by, out)    moves a character, writes its position into the poses, returns whether it is grounded
//   readPhases()              optional: the last step's milliseconds by phase
//   allocatedBytes()          optional: what this world holds in the engine's heap
//   destroy()
// An engine with `only` runs just those scenes. One with `browser` runs the engine of that name in Chromium.
const adapter = (file, options, traits) => ({
  load: async (job) => (await import(`./${file}.mjs`)).load({ ...job, ...options }),
  ...traits,
});

const LARGE_SCENES = ["spheres", "pyramids", "mixed", "voxel-rain"];

export const engines = {
  rapier: adapter("rapier"),
  jolt: adapter("jolt", { simd: true, threads: 1 }), // the multithread build, without workers
  "jolt-mt": adapter("jolt", { simd: true, threads: 2 }),
  "jolt-scalar": adapter("jolt", { simd: false, threads: 1 }), // the single-thread build has no SIMD
  havok: adapter("havok"),
  "fast-voxel-raycast": adapter("fast-voxel-raycast", {}, { only: ["voxel-rays"] }),
  scree: adapter("scree", { threads: 1 }, { batches: true }),
  "scree-mt": adapter("scree", { threads: 2 }, { batches: true }),
  "scree-chromium": { browser: "scree", only: LARGE_SCENES },
  "scree-mt-chromium": { browser: "scree-mt", only: LARGE_SCENES },
};

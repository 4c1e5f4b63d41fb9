import {
  also,
  amount,
  callback,
  collider,
  flag,
  getters,
  kept,
  layer,
  list,
  mask,
  maximum,
  optional,
  options,
  positive,
  properties,
  reads,
  record,
  signed,
  typed,
  vector,
  whole,
} from "./values.js";

const SCENE_SETTINGS = {
  substeps: whole(2, 0, 65),
  bounceThreshold: maximum,
  sleep: flag,
  triggersMeetTriggers: flag,
};
const bulkRead = (floats) => ({
  colliders: list(
    collider((f) => f.collider),
    "colliders",
  ),
  out: { ...typed(Float32Array, floats), good: new Float32Array(2 * floats) },
  alpha: optional(also(amount, 1.5)),
});

export const members = {
  Physics: [
    "physics",
    {
      ...kept(),
      ...reads("threadCount", "maxThreadCount", "threadsUnavailableReason", "allocatedBytes"),
      setThreadCount: { count: whole(1, 0, -1) },
      createScene: { options: optional(record(options({ ...SCENE_SETTINGS, gravity: vector }))) },
    },
  ],
  Scene: [
    "scene",
    {
      ...kept(),
      ...reads("stats"),
      ...properties(SCENE_SETTINGS),
      ...getters("getGravity"),
      setGravity: { gravity: vector },
      getLayerCollision: { layerA: layer, layerB: layer },
      setLayerCollision: { layerA: layer, layerB: layer, collide: flag },
      update: { dt: also(amount, 11) },
      advance: {
        elapsed: amount,
        options: optional(record(options({ step: positive, maxSteps: whole(2, 0) }))),
      },
      shiftOrigin: { offset: vector },
      explode: {
        center: vector,
        radius: amount,
        impulse: signed,
        options: optional(record(options({ layerMask: mask, occlude: flag }))),
      },
      getShape: { id: whole(1, -1, 2 ** 32) },
      readPoses: bulkRead(7),
      readMatrices: bulkRead(16),
      forEachMoved: { visit: callback },
      stateHash: {},
      debugLines: {},
    },
  ],
};

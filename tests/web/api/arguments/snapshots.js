import {
  argument,
  callback,
  collider,
  ending,
  kept,
  lazy,
  NOT_OBJECTS,
  nullable,
  optional,
  options,
  reads,
  record,
  whole,
} from "./values.js";

const snapshot = argument(
  lazy((f) => f.snapshot),
  [
    ...NOT_OBJECTS,
    {},
    ending(
      lazy((f) => f.foreignSnapshot),
      " is a snapshot of another scene",
    ),
    ending(
      lazy((f) => f.goneSnapshot),
      " is a destroyed snapshot",
    ),
  ],
);

export const members = {
  Physics: [
    "physics",
    {
      loadScene: {
        bytes: argument(
          lazy((f) => f.bytes),
          [...NOT_OBJECTS, {}, [1], new Float32Array(3)],
        ),
      },
    },
  ],
  Scene: [
    "scene",
    {
      ...reads("colliders", "joints", "characters", "vehicles"),
      getCollider: { id: whole(1, -1, 2 ** 32) },
      snapshot: { into: nullable(optional(snapshot)) },
      restore: { snapshot },
      addState: {
        values: argument(new Float64Array(2), [...NOT_OBJECTS, [1], new Float32Array(2)]),
        options: optional(record(options({ owner: collider((f) => f.mover) }))),
      },
      save: { options: optional(record(options({ userData: callback }))) },
    },
  ],
  Collider: ["mover", kept("id")],
  Snapshot: ["snapshot", { ...kept(), ...reads("byteLength") }],
};

export function addObjects({ physics, scene }) {
  const goneSnapshot = scene.snapshot();
  goneSnapshot.destroy();
  return {
    snapshot: scene.snapshot(),
    goneSnapshot,
    foreignSnapshot: physics.createScene().snapshot(),
    bytes: scene.save(),
  };
}

// Every public member, with a good value and the bad ones for each of its arguments.
//
// Each subject exports its `members`: by interface, the name of an object in the fixture, and members of that
// interface. A method has its arguments by name, a property that can be set has `set`, and one that cannot is among
// `reads` or `kept`. A subject may also export `addObjects`, which returns its objects for the fixture.

import * as characters from "./arguments/characters.js";
import * as colliders from "./arguments/colliders.js";
import * as events from "./arguments/events.js";
import * as hulls from "./arguments/hulls.js";
import * as joints from "./arguments/joints.js";
import * as queries from "./arguments/queries.js";
import * as scenes from "./arguments/scenes.js";
import * as shapes from "./arguments/shapes.js";
import * as snapshots from "./arguments/snapshots.js";
import * as surfaces from "./arguments/surfaces.js";
import * as vehicles from "./arguments/vehicles.js";
import * as voxels from "./arguments/voxels.js";
import { addDynamic, addGround, addKinematic, cube, run, sphere, vec, X } from "./support.js";

const SUBJECTS = [
  scenes,
  colliders,
  shapes,
  hulls,
  voxels,
  surfaces,
  joints,
  characters,
  vehicles,
  queries,
  events,
  snapshots,
];

/** By interface: its object in the fixture, and its own members. */
export const TABLE = {};
for (const [name, [target, members]] of SUBJECTS.flatMap((subject) => Object.entries(subject.members))) {
  TABLE[name] = [target, { ...TABLE[name]?.[1], ...members }];
}

/** A scene in motion, with one object of each kind. */
export function makeFixture(physics) {
  const scene = physics.createScene();
  addGround(scene);
  const fixture = {
    physics,
    scene,
    collider: addDynamic(scene, cube(), vec(0, 1.5, 0)),
    mover: addKinematic(scene, cube(), vec(0, 4, 0), { linearVelocity: X }),
    gone: addDynamic(scene, sphere()),
    foreign: addDynamic(physics.createScene(), sphere()),
  };
  fixture.gone.destroy();
  for (const subject of SUBJECTS) Object.assign(fixture, subject.addObjects?.(fixture));
  run(scene, 3);
  return fixture;
}

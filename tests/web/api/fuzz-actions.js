// The calls that the fuzzer chooses from. Every argument is valid, and in an extreme run often at a limit.
// Each subject exports `actions`, which is given the tools below and returns `[weight, action]` pairs.

import * as characters from "./fuzz/characters.js";
import * as colliders from "./fuzz/colliders.js";
import * as events from "./fuzz/events.js";
import * as joints from "./fuzz/joints.js";
import * as queries from "./fuzz/queries.js";
import * as scenes from "./fuzz/scenes.js";
import * as shapes from "./fuzz/shapes.js";
import * as surfaces from "./fuzz/surfaces.js";
import { makeValues } from "./fuzz/values.js";
import * as vehicles from "./fuzz/vehicles.js";
import * as voxels from "./fuzz/voxels.js";

const SUBJECTS = [colliders, shapes, voxels, surfaces, joints, characters, vehicles, scenes, queries, events];

/**
 * Returns `[weight, action]` pairs. `world` has the engine, the scene, and copies of its lists of objects from the
 * start of the action. `see` is given whatever a call returns.
 */
export function makeActions(random, world, see, extreme) {
  const { chance, pick } = random;
  const some = (table) =>
    Object.fromEntries(
      Object.entries(table)
        .filter(() => chance(0.2))
        .map(([name, make]) => [name, make()]),
    );
  function change(object, table) {
    const [name, make] = pick(Object.entries(table));
    const suffix = name[0].toUpperCase() + name.slice(1);
    if (`set${suffix}` in object) object[`set${suffix}`](make());
    else object[name] = make();
    see(object[`get${suffix}`]?.());
  }
  const living = (list) => list.filter((object) => !object.destroyed);
  /** An action on one of a list, if it has any. */
  const on = (list, act) => () => {
    const object = pick(list());
    if (object) see(act(object));
  };
  const allColliders = () => living(world.colliders);
  const plainColliders = () => allColliders().filter((collider) => collider.userData !== "character");
  const allShapes = () => plainColliders().flatMap((collider) => collider.shapes);
  const ofType =
    (list, ...types) =>
    () =>
      list().filter(({ type }) => types.includes(type));

  const tools = {
    ...world,
    ...random,
    ...makeValues(random, extreme),
    ...{ see, some, change, living, on, ofType, allColliders, plainColliders, allShapes },
  };
  return SUBJECTS.flatMap((subject) => subject.actions(tools));
}

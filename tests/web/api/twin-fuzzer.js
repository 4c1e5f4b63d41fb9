// Disturbs a scene with random calls and brings it back, and requires it to go on as a twin that was left alone.
import assert from "node:assert/strict";
import { createPhysics } from "scree-physics";
import { afterAll, beforeAll } from "vitest";
import { makePlayer } from "./fuzz-player.js";
import { createUnthreaded } from "./support.js";

/** A list that holds, during a file's tests, an engine of one thread, one of three and an unthreaded one. */
export function sharedEngines() {
  const engines = [];
  beforeAll(async () => {
    engines.push(
      await createPhysics({ threads: 1 }),
      await createPhysics({ threads: 3 }),
      await createUnthreaded(),
    );
  });
  afterAll(() => {
    for (const physics of engines) physics.destroy();
  });
  return engines;
}

/** What the lists and the objects in them show, as plain data. */
function describeObjects({ colliders, joints, characters, vehicles }) {
  return [
    colliders.map(({ id, userData, shapes }) => [
      id,
      userData,
      shapes.map((shape) => [shape.id, shape.type]),
    ]),
    joints.map(({ type, a, b, broken }) => [type, a.id, b?.id, broken]),
    characters.map(({ collider, grounded }) => [collider.id, grounded]),
    vehicles.map(({ chassis, wheels }) => [chassis.id, wheels.length]),
  ];
}

const objectsOf = ({ colliders, joints, characters, vehicles }) => [
  ...colliders,
  ...colliders.flatMap(({ shapes }) => shapes),
  ...joints,
  ...characters,
  ...vehicles,
];

/** A player whose `round` makes the calls of a seed, and returns every bit that came back. */
function makeRecorder(physics, scene, extreme) {
  let numbers = [];
  const player = makePlayer(physics, scene, { seed: 0, extreme, see: (number) => numbers.push(number) });
  player.round = (seed, calls) => {
    numbers = [];
    player.reseed(seed);
    const before = [scene.stateHash(), describeObjects(scene)];
    scene.forEachMoved(({ id }) => numbers.push(id));
    player.play(calls);
    return {
      before,
      numbers: Float64Array.from(numbers),
      after: [scene.stateHash(), describeObjects(scene)],
    };
  };
  return player;
}

/** A snapshot, with what must be true again once it is restored. */
function keepMoment(player, into) {
  const [snapshot, objects, open] = [player.scene.snapshot(into), objectsOf(player.scene), [...player.open]];
  function goBack() {
    const later = objectsOf(player.scene);
    player.scene.restore(snapshot);
    player.open = new Set(open);
    const now = objectsOf(player.scene);
    assert(
      now.length === objects.length && now.every((object, index) => object === objects[index]),
      "other objects",
    );
    const living = new Set(objects);
    for (const object of [...later, ...objects]) assert.equal(object.destroyed, !living.has(object));
  }
  return { snapshot, goBack };
}

function assertSame(actual, expected, what) {
  assert.deepEqual(actual.before, expected.before, `${what}: at the start`);
  const at = expected.numbers.findIndex((number, index) => !Object.is(number, actual.numbers[index]));
  assert(at < 0, `${what}: number ${at} is ${actual.numbers[at]}, not ${expected.numbers[at]}`);
  assert.deepEqual(
    [actual.numbers.length, actual.after],
    [expected.numbers.length, expected.after],
    `${what}: at the end`,
  );
}

/**
 * The twin lives in the first of `engines`. Before each round, the other scene is snapshot, disturbed and restored,
 * and with `saves` is then saved and loaded into the next engine. Returns how many events the twin heard.
 */
export function fuzzTwins(engines, { seed, rounds, calls, extreme = false, saves = false }) {
  const bytesBefore = engines.map((physics) => physics.allocatedBytes);
  const twin = makeRecorder(engines[0], engines[0].createScene(), extreme);
  let player = makeRecorder(engines.at(-1), engines.at(-1).createScene(), extreme);
  /** The last round: the moment before it, its seed, and what the twin saw. */
  let last;
  let spare;
  let round = 0;
  try {
    for (; round < rounds; round++) {
      const roundSeed = 1000 * seed + round;
      const moment = keepMoment(player, spare);
      player.round(~roundSeed, calls / 2);
      if (last) {
        last.moment.goBack();
        assertSame(player.round(last.seed, calls), last.expected, "the last round once more");
      }
      moment.goBack();
      if (saves) {
        const physics = engines[round % engines.length];
        const { scene, open } = player;
        const bytes = scene.save();
        player = Object.assign(makeRecorder(physics, physics.loadScene(bytes), extreme), { open });
        scene.destroy();
      }
      const expected = twin.round(roundSeed, calls);
      assertSame(player.round(roundSeed, calls), expected, saves ? "after a load" : "after a restore");
      spare = last?.moment.snapshot;
      last = saves ? undefined : { moment, seed: roundSeed, expected };
    }
  } catch (error) {
    throw new Error(`seed ${seed}${extreme ? ", extreme" : ""}, round ${round}: ${error.message}`, {
      cause: error,
    });
  } finally {
    for (const { scene } of [twin, player]) scene.destroy();
  }
  assert.deepEqual(
    engines.map((physics) => physics.allocatedBytes),
    bytesBefore,
    "bytes left over",
  );
  return twin.events;
}

import { createPhysics } from "scree-physics";
import { describe, expect, test } from "vitest";
import {
  addDynamic,
  addGrid,
  addGround,
  addKinematic,
  addStatic,
  box,
  capsule,
  cube,
  DT,
  recordEvents,
  run,
  sharedEngine,
  sphere,
  vec,
  X,
  Y,
  Z,
} from "./support.js";

const makeScene = sharedEngine();

/** Every pose and event of some steps, and the last hash. `drive` is given the scene before each. */
function watch(scene, steps, drive = () => {}) {
  const seen = [];
  for (let step = 0; step < steps; step++) {
    seen.push(drive(scene, step));
    scene.update(DT);
    const poses = new Float32Array(7 * scene.colliders.length);
    scene.readPoses(scene.colliders, poses, 0.5);
    seen.push(poses.join());
  }
  return [...seen, scene.stateHash()];
}
const named = (events) => events.splice(0).map(([type, first, second]) => `${type} ${first.id} ${second.id}`);

test("a pusher that shoves 30 crates goes on the same after a restore, and in a loaded scene", () => {
  const scene = makeScene();
  addGround(scene);
  addStatic(scene, cube(3, { isTrigger: true }));
  const { id } = addKinematic(scene, box(1, 2, 8), vec(-3, 1, 0));
  for (let index = 0; index < 30; index++)
    addDynamic(scene, cube(0.9), vec(index % 5, 0.45, Math.floor(index / 5) - 2.5));
  const push = (from) => (each, step) => each.getCollider(id).moveTo(vec((from + step) / 40 - 3, 1, 0));
  const events = recordEvents(scene);
  watch(scene, 90, push(0));
  events.length = 0;
  const [snapshot, bytes] = [scene.snapshot(), scene.save()];
  const expected = [watch(scene, 270, push(90)), named(events)];
  expect(expected[1].length).toBeGreaterThan(5000);

  scene.restore(snapshot);
  expect(events.length).toBe(0);
  expect([watch(scene, 270, push(90)), named(events)]).toEqual(expected);
  const loaded = makeScene.physics.loadScene(bytes);
  const loadedEvents = recordEvents(loaded);
  expect([watch(loaded, 270, push(90)), named(loadedEvents)]).toEqual(expected);
});

test("a character that pushes a crate is grounded as it was after a restore, and makes the same moves", () => {
  const scene = makeScene();
  const ground = addGround(scene);
  const crate = addDynamic(scene, cube(), vec(1.5, 0.5, 0), { mass: 20 });
  const character = scene.addCharacter({ shape: capsule(), position: vec(0, 0.8, 0) });
  const walk = () => character.move(vec(0.05, -0.1, 0));
  watch(scene, 30, walk);
  const snapshot = scene.snapshot();
  const expected = watch(scene, 60, walk);
  expect(crate.getPosition().x).toBeGreaterThan(3);
  character.move(vec(0, 9, 0));
  expect(character.grounded).toBe(false);
  scene.restore(snapshot);
  expect([character.grounded, character.getGround().shape.collider]).toEqual([true, ground]);
  expect(watch(scene, 60, walk)).toEqual(expected);
});

describe("a restore", () => {
  test("revives the same objects and retires later ones, back and forth, with ids that rewind", () => {
    const scene = makeScene();
    const old = addDynamic(scene, sphere(), Y, { userData: "first" });
    const hinge = scene.addJoint({
      type: "hinge",
      a: old,
      anchor: Y,
      axis: Z,
      motor: { velocity: 1, maxTorque: 0 },
    });
    const character = scene.addCharacter({ shape: sphere(), position: vec(9) });
    const vehicle = scene.addVehicle({ chassis: old, wheels: [{ position: X, radius: 0.3 }] });
    const olds = [old, old.shapes[0], hinge, character, character.collider, vehicle];
    const before = scene.snapshot();
    hinge.setMotor(null);
    olds[1].setGeometry(cube());
    for (const object of [old, character]) object.destroy();
    old.userData = "changed";
    const young = addDynamic(scene, cube());
    const after = scene.snapshot();

    for (let time = 0; time < 2; time++) {
      scene.restore(before);
      expect([...olds, young].map(({ destroyed }) => destroyed)).toEqual([...olds.map(() => false), true]);
      expect([scene.colliders, scene.joints, scene.characters, scene.vehicles]).toEqual([
        [old, character.collider],
        [hinge],
        [character],
        [vehicle],
      ]);
      expect([old.userData, old.shapes[0].type, hinge.getMotor().velocity]).toEqual(["changed", "sphere", 1]);
      expect([scene.getCollider(old.id), scene.getCollider(young.id)]).toEqual([old, undefined]);
      const other = addDynamic(scene, sphere());
      expect([other.id, scene.getCollider(young.id)]).toEqual([young.id, other]);
      expect(() => young.getPosition()).toThrow(/destroyed/);

      scene.restore(after);
      expect([...olds, other].every(({ destroyed }) => destroyed)).toBe(true);
      expect([scene.colliders, scene.getCollider(young.id), scene.getShape(young.shapes[0].id)]).toEqual([
        [young],
        young,
        young.shapes[0],
      ]);
    }
  });

  test("brings back the exits that were still to come, with their destroyed shapes", () => {
    const scene = makeScene();
    addGround(scene);
    const ball = addDynamic(scene, sphere(), vec(0, 0.5, 0));
    const [shape] = ball.shapes;
    const exits = [];
    ball.on("contactExit", (own) => exits.push(own));
    run(scene, 2);
    ball.destroy();
    const snapshot = scene.snapshot();
    for (let time = 0; time < 2; time++) {
      run(scene, 2);
      scene.restore(snapshot);
    }
    expect(exits).toEqual([shape, shape]);
  });

  test("gives a listener that is younger than the snapshot its enters first", () => {
    const scene = makeScene();
    addGround(scene);
    const body = addDynamic(scene, cube(), vec(0, 0.5, 0));
    run(scene, 90);
    const snapshot = scene.snapshot();
    const heard = [recordEvents(scene), recordEvents(body)];
    for (let time = 0; time < 2; time++) {
      run(scene, 2);
      body.destroy();
      run(scene, 1);
      for (const events of heard)
        expect(events.splice(0).map(([type]) => type)).toEqual(["contactEnter", "contactExit"]);
      scene.restore(snapshot);
    }
  });

  test("writes back the game's own numbers, until that is stopped", () => {
    const scene = makeScene();
    const [stopped, score, late] = [
      Float64Array.of(1),
      Float64Array.of(0.1, -0, Number.NaN),
      Float64Array.of(5),
    ];
    const stop = scene.addState(stopped);
    scene.addState(score);
    const snapshot = scene.snapshot();
    scene.addState(late);
    stop();
    for (const values of [stopped, score, late]) values.fill(9);
    scene.restore(snapshot);
    expect([...stopped, ...score, ...late]).toEqual([9, 0.1, -0, Number.NaN, 9]);
  });

  test("brings back numbers with their owner, which snapshots without it do not hold", () => {
    const scene = makeScene();
    const [owner, gear] = [addDynamic(scene, sphere()), Float64Array.of(1)];
    scene.addState(gear, { owner });
    const alive = scene.snapshot();
    owner.destroy();
    const gone = scene.snapshot();
    const restored = (snapshot) => gear.fill(9) && (scene.restore(snapshot) ?? gear[0]);
    expect([restored(gone), restored(alive)]).toEqual([9, 1]);
    gear[0] = 2;
    expect(restored(scene.snapshot())).toBe(2);
  });

  test("rewinds the time that advance has not stepped", () => {
    const scene = makeScene();
    scene.advance(0.75 * DT);
    const snapshot = scene.snapshot();
    const alpha = scene.advance(0.5 * DT);
    scene.restore(snapshot);
    expect(scene.advance(0.5 * DT)).toBe(alpha);
  });
});

test("the lists are in the order of creation, and the same array until they change", () => {
  const scene = makeScene();
  const [first, second] = [1, 2].map((x) => addDynamic(scene, sphere(), vec(x)));
  first.destroy();
  const third = addDynamic(scene, sphere());
  const list = scene.colliders;
  const snapshot = scene.snapshot();
  run(scene, 1);
  scene.restore(snapshot);
  expect(scene.colliders).toBe(list);
  second.destroy();
  expect([list, scene.colliders, Object.isFrozen(list)]).toEqual([[second, third], [third], true]);
});

test("a step listener may take a snapshot; no other listener may, and none may restore one", () => {
  const scene = makeScene();
  addGround(scene);
  addDynamic(scene, sphere(), vec(0, 0.5, 0));
  const [start, snapshots] = [scene.stateHash(), []];
  for (const type of ["beforeStep", "contactEnter", "afterStep"]) {
    scene.on(type, () => {
      if (type === "contactEnter") expect(() => scene.snapshot()).toThrow(/^snapshot: .*afterStep/);
      else snapshots.push(scene.snapshot());
      expect(() => scene.restore(snapshots[0])).toThrow(/^restore: a listener/);
    });
  }
  scene.update(DT);
  const end = scene.stateHash();
  expect(snapshots.map((snapshot) => scene.restore(snapshot) ?? scene.stateHash())).toEqual([start, end]);
  expect.assertions(5);
});

test("sixty snapshots of 10 million voxels, with a crater between each, take under a tenth of sixty copies", () => {
  const { physics } = makeScene;
  const empty = physics.allocatedBytes;
  const scene = makeScene();
  const grid = addGrid(scene);
  // Mixed blocks, since a chunk of one type takes no room.
  const size = vec(400, 64, 400);
  const slice = Uint8Array.from({ length: size.x * size.y }, (_, index) => 1 + (index % 7));
  for (let z = 0; z < size.z; z++) grid.setRegion(vec(0, 0, z), vec(size.x, size.y, 1), slice);
  const world = physics.allocatedBytes - empty;
  const centerOf = (index) => vec(20 + 40 * (index % 9), 60, 20 + 40 * Math.floor(index / 9));
  const snapshots = Array.from({ length: 60 }, (_, index) => {
    const snapshot = scene.snapshot();
    grid.fillSphere(centerOf(index), 6, 0);
    return snapshot;
  });
  expect(physics.allocatedBytes - empty - world).toBeLessThan(0.1 * 60 * world);
  for (const moment of [40, 0, 59]) {
    scene.restore(snapshots[moment]);
    const dug = snapshots.map((_, index) => grid.get(...Object.values(centerOf(index))) === 0);
    expect(dug).toEqual(snapshots.map((_, index) => index < moment));
  }
  scene.destroy();
  expect([physics.allocatedBytes, snapshots[0].destroyed]).toEqual([empty, true]);
});

test("running out of memory in a snapshot, a save or a load leaves everything as it was", async () => {
  const physics = await createPhysics({ threads: 1, maxMemoryBytes: 6 * 2 ** 20 });
  const scene = physics.createScene();
  const first = addDynamic(scene, sphere());
  const small = scene.snapshot();
  for (let index = 0; index < 1000; index++) addDynamic(scene, sphere(), vec(2 * index, 9));
  const bytes = scene.save();
  const ballast = [];
  expect(() => {
    for (;;) ballast.push(scene.snapshot());
  }).toThrow("snapshot: out of memory");
  const state = () => [scene.stateHash(), physics.allocatedBytes, scene.colliders.length];
  const before = state();
  for (const call of [
    () => scene.snapshot(),
    () => scene.snapshot(small),
    () => scene.save(),
    () => physics.loadScene(bytes),
  ]) {
    expect(call).toThrow(/out of memory$/);
    expect(state()).toEqual(before);
  }
  scene.restore(small);
  expect(scene.colliders).toEqual([first]);
  scene.restore(ballast[0]);
  expect(scene.stateHash()).toBe(before[0]);
  physics.destroy();
});

// Pair filters, what touches what, the cells of contacts, and lists to ignore.
import { describe, expect, test } from "vitest";
import { seededRandom } from "./random.js";
import {
  add,
  addDynamic,
  addGrid,
  addGround,
  addKinematic,
  addStatic,
  box,
  capsule,
  cube,
  expectNear,
  recordEvents,
  rotate,
  run,
  scale,
  sharedEngine,
  sphere,
  turn,
  vec,
  WEIGHTLESS,
  X,
  Y,
} from "./support.js";

const makeScene = sharedEngine();
const TRIGGER = { isTrigger: true };

describe("setPairCollision", () => {
  test("lets a sleeping body fall through one shelf, with an exit, and no other body", () => {
    const scene = makeScene();
    addGround(scene);
    const shelf = addStatic(scene, box(9, 1, 9), vec(0, 3, 0));
    const [ghost, other] = [0, 2].map((x) => addDynamic(scene, cube(), vec(x, 4, 0)));
    const events = recordEvents(shelf);
    run(scene, 90);
    expect(ghost.sleeping).toBe(true);
    scene.setPairCollision(shelf, ghost, false);
    run(scene, 90);
    expectNear(ghost.getPosition().y, 0.5, 0.01);
    expectNear(other.getPosition().y, 4, 0.01);
    expect(events.count("contactExit")).toBe(1);

    scene.setPairCollision(ghost, shelf, true);
    ghost.setPosition(vec(0, 5, 0));
    run(scene, 90);
    expectNear(ghost.getPosition().y, 4, 0.01);
  });

  test("with true parts bodies that overlap, but does not outrank layers", () => {
    const scene = makeScene(WEIGHTLESS);
    scene.setLayerCollision(0, 1, false);
    const wall = addStatic(scene, cube());
    const balls = [0, 1].map((layer) => addDynamic(scene, sphere(), vec(0.7), { layer }));
    for (const collide of [false, true]) {
      for (const ball of balls) scene.setPairCollision(wall, ball, collide);
      run(scene, 60);
      expect(balls.map((ball) => ball.getPosition().x > 0.95)).toEqual([collide, false]);
    }
  });

  test("holds for triggers, bullets and characters", () => {
    const scene = makeScene(WEIGHTLESS);
    const wall = addStatic(scene, box(0.1, 9, 9), vec(5));
    const door = addKinematic(scene, box(0.1, 9, 9), vec(7));
    const trigger = addStatic(scene, cube(9, TRIGGER));
    const bullet = addDynamic(scene, sphere(0.05), vec(), { linearVelocity: vec(200), continuous: true });
    const character = scene.addCharacter({ shape: capsule(), position: vec(0, 0, 3) });
    for (const mover of [bullet, character.collider])
      for (const obstacle of [wall, door, trigger]) scene.setPairCollision(mover, obstacle, false);
    const events = recordEvents(scene);
    run(scene, 6);
    character.move(vec(10));
    expectNear(bullet.getPosition().x, 20, 1e-3);
    expectNear(character.getPosition().x, 10, 1e-3);
    expect(events.length).toBe(0);
  });

  test("agrees with a set of pairs as colliders come and go", () => {
    const random = seededRandom(3);
    const scene = makeScene();
    const make = () => scene.addCollider({ type: "static", userData: new Set() });
    const colliders = Array.from({ length: 7 }, make);
    for (let call = 0; call < 400; call++) {
      const [a, b] = [random.pick(colliders), random.pick(colliders)];
      const collide = random.chance(0.4);
      if (a === b) {
        a.destroy();
        colliders[colliders.indexOf(a)] = make();
      } else {
        scene.setPairCollision(a, b, collide);
        a.userData[collide ? "delete" : "add"](b);
        b.userData[collide ? "delete" : "add"](a);
      }
      const wrong = colliders.filter((one) =>
        colliders.some((two) => scene.getPairCollision(one, two) === one.userData.has(two)),
      );
      expect(wrong.length).toBe(0);
    }
  });
});

test("getContacts lists each shape that touches once, asleep too, with no listener", () => {
  const scene = makeScene();
  const ground = addGround(scene);
  addStatic(scene, cube(9, TRIGGER));
  addStatic(scene, cube(), vec(0, 0.5, 1.015));
  const raft = scene.addCollider({
    type: "dynamic",
    position: vec(0, 0.5, 0),
    shapes: [cube(1, { position: vec(-0.5) }), cube(1, { position: vec(0.5) })],
  });
  const load = addDynamic(scene, cube(0.5), vec(0, 1.25, 0));
  const out = [1, 2, 3];
  for (const steps of [3, 90]) {
    run(scene, steps);
    expect(raft.getContacts(out)).toBe(out);
    expect(out).toEqual([ground.shapes[0], load.shapes[0]]);
    expect(load.getContacts()).toEqual([...raft.shapes]);
  }
  load.destroy();
  expect(raft.getContacts()).toEqual([ground.shapes[0]]);
});

test("getOverlaps lists what is in one trigger of a collider", () => {
  const scene = makeScene(WEIGHTLESS);
  const shapes = [cube(2, TRIGGER), cube(2, { ...TRIGGER, position: vec(5) })];
  const [near, far] = scene.addCollider({ type: "static", shapes }).shapes;
  const balls = [-0.6, 0.6, 5, 9].map((x) => addDynamic(scene, sphere(), vec(x)).shapes[0]);
  run(scene, 60);
  expect([near.getOverlaps(), far.getOverlaps(), balls[0].getOverlaps()]).toEqual([
    balls.slice(0, 2),
    [balls[2]],
    [],
  ]);
  balls[0].destroy();
  balls[2].collider.setPosition(vec(0, 9, 0));
  run(scene, 1);
  expect([near.getOverlaps(), far.getOverlaps()]).toEqual([[balls[1]], []]);
});

describe("a contact point", () => {
  function firstPoints(scene, target = scene) {
    let points;
    target.on("contactEnter", (_a, _b, contact) => {
      points ??= Array.from({ length: contact.pointCount }, (_, index) => contact.getPoint(index));
    });
    run(scene, 60);
    return points;
  }

  test.each([0, 3, 80])(
    "names the cell that a ball lands on at %i m/s, in a placed and scaled grid",
    (speed) => {
      const scene = makeScene();
      const rotation = turn(Y, 0.7);
      const grid = addGrid(scene, { voxelSize: 0.25, restitution: 1 }, { position: vec(3, 1, -2), rotation });
      grid.fill(vec(-9, -2, -9), vec(9, 0, 9), 1);
      grid.set(-4, -1, 6, 7);
      const position = add(vec(3, 1, -2), rotate(rotation, scale(vec(-3.5, 5, 6.5), 0.25)));
      expectNear(grid.toCells(position), vec(-3.5, 5, 6.5), 1e-4);
      const ball = addDynamic(scene, sphere(), position, { linearVelocity: vec(0, -speed) });
      expect(firstPoints(scene, ball)).toMatchObject([{ voxel: vec(-4, -1, 6), block: 7 }]);
    },
  );

  test("at each corner of a box that covers one slab names that slab", () => {
    const scene = makeScene();
    const grid = addGrid(scene);
    grid.setBlockType(2, { boxes: [{ min: vec(), max: vec(1, 0.5, 1) }] });
    grid.fill(vec(-3, 0, -3), vec(3, 1, 3), 2);
    addDynamic(scene, cube(), vec(1.5, 1, 0.5));
    expect(firstPoints(scene)).toMatchObject(Array(4).fill({ voxel: vec(1, 0, 0), block: 2 }));
  });

  test("off a grid has no cell", () => {
    const scene = makeScene();
    addGround(scene);
    addDynamic(scene, sphere(), Y);
    expect(firstPoints(scene)).toMatchObject([{ voxel: null, block: 0 }]);
  });
});

describe("ignore", () => {
  function row() {
    const scene = makeScene();
    const character = scene.addCharacter({ shape: sphere(0.4), position: vec(1) });
    const balls = Array.from({ length: 300 }, (_, index) => addStatic(scene, sphere(0.4), vec(2 + index)));
    return { scene, character, balls };
  }

  test("takes a character, or a list of any length, in every query", () => {
    const { scene, character, balls } = row();
    expect(scene.raycast(vec(), X, { ignore: character }).shape.collider).toBe(balls[0]);
    expect(scene.raycast(vec(), X, { ignore: [] }).shape.collider).toBe(character.collider);
    const options = { ignore: [...balls.filter((_, index) => index !== 200).reverse(), character] };
    const [left] = balls[200].shapes;
    expect(scene.raycast(vec(), X, options).shape).toBe(left);
    expect(scene.raycastAll(vec(), X, options).map(({ shape }) => shape)).toEqual([left]);
    expect(scene.shapeCast(sphere(0.1), { position: vec() }, X, options).shape).toBe(left);
    expect(scene.overlap(cube(999), { position: vec() }, options)).toEqual([left]);
    const out = { distances: new Float32Array(1), shapeIds: new Uint32Array(1) };
    scene.raycastBatch(Float32Array.of(0, 0, 0, 1, 0, 0, 999), out, options);
    expect(out.shapeIds[0]).toBe(left.id);
    expect(scene.raycast(vec(), X).shape.collider).toBe(character.collider);
  });

  test("holds while a filter runs queries with other lists", () => {
    const { scene, character, balls } = row();
    const filter = (shape) => scene.raycast(vec(), X, { ignore: [balls[2]] }) && shape.collider !== balls[0];
    expect(scene.raycast(vec(), X, { ignore: [character, balls[1]], filter }).shape.collider).toBe(balls[2]);
  });
});

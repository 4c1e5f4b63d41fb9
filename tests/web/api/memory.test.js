import { createPhysics } from "scree-physics";
import { describe, expect, test } from "vitest";
import {
  addDynamic,
  addGrid,
  addGround,
  addStatic,
  BUILDS,
  cube,
  DT,
  expectNear,
  recordEvents,
  run,
  sphere,
  vec,
  Y,
} from "./support.js";

const MEGABYTE = 2 ** 20;

/** Calls `grow` until it throws, and checks that the cause is memory. */
function exhaust(grow) {
  expect(() => {
    for (let index = 0; index < 1e6; index++) grow(index);
  }).toThrow(/memory/);
}

const noise = Uint8Array.from({ length: 32 ** 3 }, (_, index) => 1 + ((index * 7919) % 251));

test("500 rounds of adding, stepping and destroying 1,000 boxes hold no more than 10", async () => {
  const physics = await createPhysics({ threads: 1 });
  const scene = physics.createScene();
  addGround(scene);
  scene.on("contactExit", () => {});
  let afterTen;
  for (let round = 1; round <= 500; round++) {
    const boxes = Array.from({ length: 1000 }, (_, index) =>
      addDynamic(scene, cube(), vec(2 * (index % 32), 0.5, 2 * (index >> 5))),
    );
    scene.update(DT);
    for (const body of boxes) body.destroy();
    if (round === 10) afterTen = physics.allocatedBytes;
  }
  expect(physics.allocatedBytes).toBe(afterTen);
  physics.destroy();
});

test("500 scenes fit in 256 MB, all step, and give back every byte", async () => {
  const physics = await createPhysics({ threads: 1, maxMemoryBytes: 256 * MEGABYTE });
  const before = physics.allocatedBytes;
  const rooms = Array.from({ length: 500 }, () => {
    const scene = physics.createScene();
    addGround(scene);
    return { scene, ball: addDynamic(scene, sphere(), Y) };
  });
  for (const { scene, ball } of rooms) {
    run(scene, 40);
    expectNear(ball.getPosition().y, 0.5, 0.01);
  }
  expect((physics.allocatedBytes - before) / 500).toBeLessThan(32 * 1024);
  for (const { scene } of rooms) scene.destroy();
  expect(physics.allocatedBytes).toBe(before);
  physics.destroy();
});

describe.each(BUILDS)("the %s build", (_, load) => {
  test("keeps reading and writing the right memory while the heap grows", async () => {
    const physics = await load();
    const scene = physics.createScene({ gravity: vec() });
    const grid = addGrid(scene);
    const balls = [];
    for (let round = 0; round < 20; round++) {
      for (let index = 0; index < 1000; index++) {
        balls.push(
          addDynamic(scene, sphere(), vec(2 * index, -5 - 2 * round, 0), { linearVelocity: vec(0, 0, 60) }),
        );
      }
      grid.setRegion(vec(32 * round), vec(32, 32, 32), noise);
      scene.update(DT);
    }
    expect(physics.allocatedBytes).toBeGreaterThan(8 * MEGABYTE);
    const poses = new Float32Array(7 * balls.length);
    scene.readPoses(balls, poses);
    for (const index of [0, 7777, 19999]) {
      const expected = vec(
        2 * (index % 1000),
        -5 - 2 * Math.floor(index / 1000),
        20 - Math.floor(index / 1000),
      );
      expectNear(balls[index].getPosition(), expected, 1e-3);
      expectNear(vec(...poses.slice(7 * index, 7 * index + 3)), expected, 1e-3);
    }
    expect(grid.getRegion(vec(32 * 19), vec(32, 32, 32))).toEqual(noise);
    physics.destroy();
  });

  const far = (index) => vec(3 * (index % 300), 50 + 3 * Math.floor(index / 300), 100);

  test.each([
    ["colliders", ({ scene }, index) => addDynamic(scene, cube(), far(index))],
    ["shapes", ({ holder }, index) => holder.addShape(sphere(0.5, { position: far(index) }))],
    [
      "grids",
      ({ holder }, index) => holder.addShape({ type: "voxels", position: far(index) }).set(0, 0, 0, 1),
    ],
    [
      "joints",
      ({ scene, holder, ball }) =>
        scene.addJoint({ type: "spring", a: ball, b: holder, anchor: Y, anchorB: Y, maxDistance: 99 }),
    ],
    ["characters", ({ scene }, index) => scene.addCharacter({ shape: sphere(), position: far(index) })],
    ["scenes", ({ physics, extras }) => extras.push(physics.createScene())],
    ["cells", ({ grid }, index) => grid.set(16 * (index % 1000), 64, 16 * Math.floor(index / 1000), 1)],
    ["regions", ({ grid }, index) => grid.setRegion(vec(32 * index, 64, 0), vec(32, 32, 32), noise)],
    ["one region", ({ grid }) => grid.getRegion(vec(), vec(256, 256, 256))],
    [
      "one batch",
      ({ scene }) =>
        scene.raycastBatch(new Float32Array(7 * 2e5).fill(1), { distances: new Float32Array(2e5) }),
    ],
  ])("runs out of memory for %s with an error, and goes on", async (_, grow) => {
    const physics = await load({ maxMemoryBytes: 6 * MEGABYTE });
    const before = physics.allocatedBytes;
    const scene = physics.createScene();
    addGround(scene);
    const ball = addDynamic(scene, sphere(), vec(0, 0.5, 0));
    const world = {
      physics,
      scene,
      ball,
      grid: addGrid(scene),
      holder: addStatic(scene, cube(), far(0)),
      extras: [],
    };
    // Room to work in, which is given back once memory has run out.
    const reserve = physics.createScene();
    for (let index = 0; index < 64; index++) addGrid(reserve).setRegion(vec(), vec(32, 32, 32), noise);
    run(scene, 2);

    exhaust((index) => grow(world, index));
    expect(scene.raycast(vec(0, 5, 0), vec(0, -1, 0)).shape).toBe(ball.shapes[0]);
    reserve.destroy();
    // A step needs more room for a joint than the joint itself takes.
    world.holder.destroy();
    ball.setTransform(Y);
    run(scene, 40);
    expectNear(ball.getPosition().y, 0.5, 0.01);
    for (const other of [scene, ...world.extras]) other.destroy();
    expect(physics.allocatedBytes).toBe(before);
    physics.destroy();
  });

  test("runs out of memory in a step with an error, and goes on with every enter matched", async () => {
    const physics = await load({ maxMemoryBytes: 6 * MEGABYTE });
    const scene = physics.createScene();
    addGround(scene);
    const events = recordEvents(scene);
    const ball = addDynamic(scene, sphere(), vec(-20, 2, 0));
    const crowd = Array.from({ length: 500 }, (_, index) =>
      addDynamic(scene, cube(), vec(index / 2000, 0.5, 0)),
    );
    exhaust(() => scene.update(DT));
    for (const body of crowd) body.destroy();
    run(scene, 90);
    expectNear(ball.getPosition().y, 0.5, 0.01);
    expect(events.count("contactEnter") - events.count("contactExit")).toBe(1);
    physics.destroy();
  });
});

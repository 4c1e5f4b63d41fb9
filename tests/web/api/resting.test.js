import { expect, test } from "vitest";
import { seededRandom } from "./random.js";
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
  expectNear,
  run,
  sharedEngine,
  sphere,
  turn,
  vec,
  WEIGHTLESS,
  X,
  Y,
} from "./support.js";

const makeScene = sharedEngine();

test.each([cube(), sphere(), capsule(0.5, 0)])("a $type at rest merely touches its floor", (shape) => {
  const scene = makeScene();
  addGrid(scene).fill(vec(-20, -2, -20), vec(20, 0, 20), 1);
  const body = addDynamic(scene, shape, vec(0.3, 0.6, 0.2));
  run(scene, 120);
  const [pose, options] = [{ position: body.getPosition(), rotation: body.getRotation() }, { ignore: body }];
  expect(scene.overlap(shape, pose, options)).toEqual([]);
  expect(scene.shapeCast(shape, pose, X, options)).toBeNull();
  expect(scene.shapeCast(shape, pose, Y, options)).toBeNull();
  expect(scene.shapeCast(shape, pose, vec(0, -1, 0), options).normal.y).toBeCloseTo(1, 5);
  expect(scene.overlap(shape, { position: vec(0, 0.499, 0) }, options)).toHaveLength(1);
});

test.each([
  ["cube", cube(0.8), vec(0.14, 0, 0.22)],
  ["plank", box(1.6, 0.1, 0.4), vec(-0.07, 0, -0.226)],
])("a %s over the inner corner of an L comes to rest at any heading", (_, shape, place) => {
  const scene = makeScene();
  scene.setLayerCollision(1, 1, false);
  const grid = addGrid(scene);
  grid.fill(vec(-1, -1, -1), vec(0, 0, 1), 1);
  grid.set(0, -1, 0, 1);
  const height = shape.size.y / 2;
  const bodies = Array.from({ length: 240 }, (_, index) => {
    const rotation = {
      ...turn(Y, (index * Math.PI) / 240),
      x: 0.005 * Math.cos(index),
      z: 0.005 * Math.sin(index),
    };
    return addDynamic(scene, shape, { ...place, y: height + 0.015 }, { rotation, layer: 1 });
  });
  run(scene, 300);
  for (const body of bodies) {
    expect(body.sleeping).toBe(true);
    expectNear(body.getPosition().y, height, 0.001);
  }
});

test.each([
  ["voxels", (scene) => addGrid(scene, { voxelSize: 0.5 }).fill(vec(-20, 0, 0), vec(20, 1, 6), 1)],
  ["a box", (scene) => addStatic(scene, box(20, 0.5, 3), vec(0, 0.25, 1.5))],
])("rods that fall across a step of %s come to rest", (_, addStep) => {
  const scene = makeScene();
  scene.setLayerCollision(1, 1, false);
  addGround(scene);
  addStep(scene);
  const random = seededRandom(3);
  const rods = Array.from({ length: 100 }, () => {
    const { x, y, z } = random.vector(0.3);
    const rotation = { x: 0.2 * x, y, z, w: 1 };
    return addDynamic(scene, box(0.06, 0.06, 2), vec(10 * x, 0.8, -0.3), { rotation, layer: 1 });
  });
  run(scene, 600);
  expect(rods.filter((rod) => !rod.sleeping)).toHaveLength(0);
});

test("a slow motor keeps its body awake until it stalls", () => {
  const scene = makeScene();
  const wheel = addDynamic(scene, cube(0.5));
  const motor = { velocity: 0.05, maxTorque: 100 };
  const hinge = scene.addJoint({
    type: "hinge",
    a: wheel,
    anchor: vec(),
    axis: Y,
    motor,
    limits: { min: 0, max: 0.6 },
  });
  run(scene, 600);
  expect(hinge.angle).toBeCloseTo(0.5, 2);
  run(scene, 300);
  expect(hinge.angle).toBeCloseTo(0.6, 2);
  expect(wheel.sleeping).toBe(true);
});

test("a body under weak gravity does not fall asleep in the air", () => {
  const scene = makeScene({ gravity: vec(0, -0.1, 0) });
  const body = addDynamic(scene, cube());
  run(scene, 600);
  expect(body.getPosition().y).toBeCloseTo(-5, 1);
});

test.each([30, 50, 100])("a paddle at %d m/s hits a continuous ball that sleeps", (speed) => {
  for (let place = 0; place < 10; place++) {
    const scene = makeScene(WEIGHTLESS);
    const paddle = addKinematic(scene, box(0.2, 4, 4));
    const ball = addDynamic(scene, sphere(0.2), vec(2 + (place * speed * DT) / 10, 0, 0), {
      continuous: true,
    });
    run(scene, 40);
    expect(ball.sleeping).toBe(true);
    run(scene, 20, () => paddle.moveTo(vec(paddle.getPosition().x + speed * DT, 0, 0)));
    expect(ball.getPosition().x).toBeGreaterThan(paddle.getPosition().x);
  }
});

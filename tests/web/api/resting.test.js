import { describe, expect, test } from "vitest";
import {
  addDynamic,
  addGrid,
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

describe("a box whose centre of mass is over its support comes to rest", () => {
  const ledges = {
    voxels: (scene) => addGrid(scene).fill(vec(-3, -1, 0), vec(3, 0, 3), 1),
    "a box": (scene) => addStatic(scene, box(6, 1, 3), vec(0, -0.5, 1.5)),
  };
  /** Drops it from 3 mm, a little tilted and at each of 60 headings. */
  function expectRest(scene, shape, placeOf) {
    scene.setLayerCollision(1, 1, false);
    const height = shape.size.y / 2;
    const bodies = Array.from({ length: 60 }, (_, index) => {
      const rotation = { ...turn(Y, (index * Math.PI) / 60), x: 0.003, z: 0.002 };
      return addDynamic(scene, shape, { ...placeOf(index), y: height + 0.003 }, { rotation, layer: 1 });
    });
    run(scene, 300);
    for (const body of bodies) {
      expect(body.sleeping).toBe(true);
      expectNear(body.getPosition().y, height, 0.001);
    }
  }

  test.each([
    ["cube", cube(0.8), vec(0.14, 0, 0.22)],
    ["plank", box(1.6, 0.1, 0.4), vec(-0.15, 0, -0.02)],
  ])("as a %s over the inner corner of an L", (_, shape, place) => {
    const scene = makeScene();
    const grid = addGrid(scene);
    grid.fill(vec(-1, -1, -1), vec(0, 0, 1), 1);
    grid.set(0, -1, 0, 1);
    expectRest(scene, shape, () => place);
  });

  test.each(Object.keys(ledges))("as a plank across the edge of %s", (name) => {
    const scene = makeScene();
    ledges[name](scene);
    expectRest(scene, box(1.6, 0.1, 0.4), () => vec(0.15, 0, 0.025));
  });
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

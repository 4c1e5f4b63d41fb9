import { describe, expect, test } from "vitest";
import {
  addDynamic,
  addGround,
  addKinematic,
  addStatic,
  box,
  cube,
  DT,
  distance,
  expectNear,
  G,
  rotate,
  run,
  sharedEngine,
  sphere,
  turn,
  vec,
  X,
  Y,
  Z,
} from "./support.js";

const makeScene = sharedEngine();

describe("rolling resistance", () => {
  const barrel = { type: "cylinder", radius: 0.5, height: 1, rotation: turn(X, Math.PI / 2) };

  test.each([
    [sphere(), 5 / 7],
    [barrel, 2 / 3],
  ])("slows a $type at its share of μ g, and stops it", (shape, share) => {
    const scene = makeScene();
    addGround(scene, { rollingResistance: 0.1 });
    const body = addDynamic(scene, { ...shape, rollingResistance: 0.02 }, vec(0, 0.5), {
      linearVelocity: vec(2),
      angularVelocity: vec(0, 0, -4),
    });
    run(scene, 60);
    expectNear(body.getLinearVelocity().x, 2 - share * 0.1 * G, 0.01);
    run(scene, 180);
    expect(body.sleeping).toBe(true);
  });

  test.each([
    [0.19, true],
    [0.21, false],
  ])("of 0.2 holds a ball on a slope of %f: %s", (slope, holds) => {
    const scene = makeScene({ sleep: false });
    const rotation = turn(Z, Math.atan(slope));
    addStatic(scene, { type: "plane" }, vec(), { rotation });
    const start = rotate(rotation, vec(0, 0.5));
    const ball = addDynamic(scene, sphere(0.5, { rollingResistance: 0.2 }), start);
    run(scene, 300);
    expect(distance(ball.getPosition(), start) < 0.002).toBe(holds);
  });

  test("acts against a dynamic floor, and can be set while they touch", () => {
    const scene = makeScene();
    addGround(scene);
    addDynamic(scene, box(20, 0.2, 2), vec(0, 0.1));
    const ball = addDynamic(scene, sphere(0.25), vec(0, 0.45), {
      linearVelocity: vec(2),
      angularVelocity: vec(0, 0, -8),
    });
    run(scene, 30);
    ball.shapes[0].rollingResistance = 0.1;
    run(scene, 60);
    expectNear(ball.getLinearVelocity().x, 2 - (5 / 7) * 0.1 * G, 0.02);
  });
});

describe("a conveyor belt", () => {
  const belt = (surfaceVelocity) => box(40, 1, 40, { friction: 0.5, surfaceVelocity });
  const addCrate = (scene, rest) => addDynamic(scene, cube(1, { friction: 0.5 }), vec(0, 1), rest);

  test.each([{}, { lockRotation: true }])("takes a crate to its speed at μ g, in its own frame", (rest) => {
    const scene = makeScene();
    addStatic(scene, belt(vec(2, 5, 0)), vec(), { rotation: turn(Y, Math.PI / 2) });
    const crate = addCrate(scene, rest);
    run(scene, 12);
    expectNear(crate.getLinearVelocity(), vec(0, 0, -0.5 * G * 12 * DT), 0.03);
    run(scene, 60);
    expectNear(crate.getLinearVelocity(), vec(0, 0, -2), 0.001);
    expectNear(crate.getPosition().y, 1, 0.001);
  });

  test("wakes its load when it starts, and adds to its own motion", () => {
    const scene = makeScene();
    const platform = addKinematic(scene, belt(vec()));
    const crate = addCrate(scene);
    run(scene, 60);
    expect(crate.sleeping).toBe(true);
    platform.shapes[0].setSurfaceVelocity(vec(1));
    expect(platform.shapes[0].getSurfaceVelocity()).toEqual(vec(1));
    run(scene, 60);
    expectNear(crate.getLinearVelocity(), vec(1), 0.001);
    platform.setLinearVelocity(vec(0, 0, 0.5));
    run(scene, 60);
    expectNear(crate.getLinearVelocity(), vec(1, 0, 0.5), 0.001);
  });

  test("on a dynamic body is a track that drives it, and carries a crate the other way", () => {
    const scene = makeScene();
    addGround(scene);
    const track = addDynamic(scene, box(20, 1, 2, { surfaceVelocity: vec(-1) }), vec(0, 0.5));
    const crate = addDynamic(scene, cube(), vec(0, 1.5));
    run(scene, 90);
    expectNear(track.getLinearVelocity(), vec(1), 0.005);
    expectNear(crate.getLinearVelocity(), vec(), 0.005);
  });
});

// A belt's contacts take the solver's general loop over their points, and others its straight code. In the first
// steps the points have yet to converge, so any difference between the two shows.
test.each([
  [2, { type: "capsule", radius: 0.25, height: 1, rotation: turn(Z, Math.PI / 2) }],
  [3, { type: "hull", points: [-1, -0.25, -0.5, 0.7, -0.25, -0.6, 0.1, -0.25, 0.8, 0, 0.5, 0] }],
  [4, box(1.5, 0.5, 1)],
])("a body on %i points settles on a belt that all but stands as it does on the ground", (_, shape) => {
  const [onGround, onBelt] = [{}, { surfaceVelocity: vec(1e-9) }].map((surface) => {
    const scene = makeScene();
    addGround(scene, surface);
    const body = addDynamic(scene, shape, vec(0, 0.249), {
      linearVelocity: vec(0.1, -0.4),
      angularVelocity: vec(0.1, 0.2, -0.1),
    });
    run(scene, 1);
    return [body.getLinearVelocity(), body.getAngularVelocity()];
  });
  expect(onGround[0].y).toBeGreaterThan(-0.1);
  for (const part of [0, 1]) expect(distance(onGround[part], onBelt[part])).toBeLessThan(1e-6);
});

import { expect, test } from "vitest";
import { seededRandom } from "./random.js";
import { angleBetween, compose, DEGREE, excessOf, relativeRotation, swingAndTwist } from "./rotations.js";
import {
  add,
  addDynamic,
  box,
  capsule,
  cross,
  expectNear,
  G,
  length,
  run,
  scale,
  sharedEngine,
  sphere,
  turn,
  vec,
  WEIGHTLESS,
  X,
  Y,
  Z,
} from "./support.js";

const makeScene = sharedEngine();

/** A limb along x, on a ball at the origin. */
function limb(desc, options = WEIGHTLESS) {
  const scene = makeScene({ sleep: false, ...options });
  const a = addDynamic(scene, box(1, 0.3, 0.3), vec(0.5), { mass: 2, angularDamping: 3 });
  return { scene, a, ball: scene.addJoint({ type: "ball", a, anchor: vec(), axis: X, normal: Y, ...desc }) };
}

test.each([0, 0.02, 0.5, 1.4])("a limb falls to the edge of a cone of %f rad", (swing) => {
  const { scene, a, ball } = limb({ swing }, {});
  run(scene, 150);
  expectNear(a.getPosition(), vec(0.5 * Math.cos(swing), -0.5 * Math.sin(swing), 0), 0.003);
  expectNear(ball.swingAngle, swing, 0.005);
  expectNear(ball.getTorque(), vec(0, 0, G * Math.cos(swing)), 0.1);
  expectNear(ball.getForce(), vec(0, 2 * G, 0), 0.1);
});

test.each([
  [[0.3, 2.4], Y, 0.3],
  [[0.3, 2.4], Z, 2.4],
  [[0.3, 2.4], scale(Z, -1), 2.4],
  [[0, 1], Y, 0],
  [[0, 1], Z, 1],
])("an oval cone of %j stops a turn about %j at %f", (swing, axis, angle) => {
  const { scene, a } = limb({ swing, twist: { min: 0, max: 0 } });
  run(scene, 150, () => a.applyTorque(scale(axis, 5)));
  expect(angleBetween(a.getRotation(), turn(axis, angle))).toBeLessThan(0.01);
});

test.each([
  [-0.1, 2.4],
  [2, 4],
  [-3, 3],
])("a twist stops at both ends of %f to %f, anticlockwise about the axis", (min, max) => {
  const { scene, a, ball } = limb({ swing: 0.1, twist: { min, max } });
  for (const [sign, end] of [
    [1, max],
    [-1, min],
  ]) {
    run(scene, 120, () => a.applyTorque(vec(sign)));
    expectNear(ball.twistAngle, end, 0.01);
    expect(angleBetween(a.getRotation(), turn(X, end))).toBeLessThan(0.01);
  }
});

test("the twist is what is left after the swing", () => {
  const { a, ball } = limb({ swing: 2, twist: { min: -1, max: 1 } });
  a.setRotation(compose(turn(vec(0, 1, 2), 1.7), turn(X, 0.6)));
  expectNear(ball.swingAngle, 1.7, 1e-4);
  expectNear(ball.twistAngle, 0.6, 1e-4);
});

test.each([0.04, 0.05, 0.08])(
  "a torque on two hanging limbs of radius %f passes no limit by 3°",
  (radius) => {
    const scene = makeScene();
    const limits = {
      axis: vec(0, -1, 0),
      swing: 60 * DEGREE,
      twist: { min: -4 * DEGREE, max: 135 * DEGREE },
    };
    const limbs = [-0.25, -0.75].map((y) =>
      addDynamic(scene, capsule(radius, 0.5 - 2 * radius), vec(0, y, 0), { mass: 2 }),
    );
    const joints = limbs.map((a, index) =>
      scene.addJoint({ type: "ball", a, b: limbs[index - 1], anchor: vec(0, -0.5 * index, 0), ...limits }),
    );
    let most = 0;
    run(scene, 600, () => {
      limbs[1].applyTorque(vec(5, 5, 5));
      most = Math.max(most, ...joints.map(excessOf));
    });
    expect(most / DEGREE).toBeLessThan(3);
  },
);

test("two bodies that tumble within random limits keep their momentum, and gain no energy", () => {
  const { range, vector } = seededRandom(5);
  for (let trial = 0; trial < 20; trial++) {
    const scene = makeScene({ ...WEIGHTLESS, sleep: false });
    const bodies = [-0.6, 0.6].map((x) =>
      addDynamic(scene, sphere(0.5), vec(x), { mass: 10, angularVelocity: vector(4) }),
    );
    const swing = [range(0.2, 2), range(0.2, 2)];
    const twist = { min: range(-2, 0), max: range(0, 2) };
    const [a, b] = bodies;
    const ball = scene.addJoint({ type: "ball", a, b, anchor: vec(), axis: vector(1), swing, twist });
    // Each has a moment of 1 kg m².
    const momentum = () =>
      bodies
        .map((body) =>
          add(body.getAngularVelocity(), scale(cross(body.getPosition(), body.getLinearVelocity()), 10)),
        )
        .reduce(add);
    const energy = () =>
      bodies.reduce(
        (sum, body) =>
          sum + 5 * length(body.getLinearVelocity()) ** 2 + length(body.getAngularVelocity()) ** 2 / 2,
        0,
      );
    const start = { momentum: momentum(), energy: energy() };
    run(scene, 120, () => {
      expect(excessOf(ball)).toBeLessThan(2 * DEGREE);
      expect(energy()).toBeLessThan(start.energy);
    });
    expectNear(momentum(), start.momentum, 0.05);
    expectNear(ball.twistAngle, swingAndTwist(relativeRotation(ball)).twist, 1e-3);
  }
});

test("friction slows a spin at torque over inertia, about any axis, and stops it", () => {
  const scene = makeScene(WEIGHTLESS);
  const a = addDynamic(scene, sphere(1), vec(), { mass: 5, angularVelocity: vec(2, -4, 4) });
  scene.addJoint({ type: "ball", a, anchor: vec(), friction: 6 });
  run(scene, 60);
  expectNear(a.getAngularVelocity(), vec(1, -2, 2), 0.01);
  run(scene, 70);
  expectNear(a.getAngularVelocity(), vec(), 1e-4);
});

test.each([
  [1.05, true],
  [0.95, false],
])("friction of %f times a limb's torque holds it: %s", (share, holds) => {
  const { scene, ball } = limb({ friction: share * G }, {});
  run(scene, 60);
  expect(ball.swingAngle < 0.01).toBe(holds);
});

test("a plain ball takes limits later, and gives them up", () => {
  const { scene, ball } = limb({}, {});
  expect([ball.getSwing(), ball.getTwist(), ball.friction]).toEqual([null, null, 0]);
  run(scene, 10);
  ball.setSwing([0.7, 0.4]);
  ball.setTwist({ min: -0.1, max: 0.2 });
  run(scene, 120);
  expectNear(ball.swingAngle, 0.4, 0.005);
  expect([ball.getSwing(), ball.getTwist()]).toEqual([[0.7, 0.4], { min: -0.1, max: 0.2 }]);
  ball.setSwing(null);
  ball.setTwist(null);
  run(scene, 900);
  expectNear(ball.swingAngle, Math.PI / 2, 0.02);
});

test("the axis of a limited ball runs toward its body unless it is given, and the normal is squared to it", () => {
  const scene = makeScene();
  const a = addDynamic(scene, sphere(), vec(0, -2, 0));
  const ball = scene.addJoint({ type: "ball", a, anchor: vec(), swing: 1, normal: vec(0, 3, -4) });
  expectNear(ball.getAxis(), vec(0, -1, 0), 1e-6);
  expectNear(ball.getNormal(), vec(0, 0, -1), 1e-6);
  ball.setAxis(X);
  expectNear(ball.getNormal(), vec(0, 0, -1), 1e-6);
  ball.setNormal(vec(1, -1, 0));
  expectNear(ball.getAxis(), X, 1e-6);
  expectNear(ball.getNormal(), vec(0, -1, 0), 1e-6);
  expect(() => ball.setNormal(X)).toThrow(/setNormal: normal must not lie along the axis/);
  expect(() => ball.setSwing(60)).toThrow(/radians, not degrees/);
  expect(() => ball.setTwist({ min: -4, max: 4 })).toThrow(RangeError);
});

test("a cone is drawn among the debug lines", () => {
  const { scene, ball } = limb({});
  const before = scene.debugLines().positions.length;
  ball.setSwing(0.5);
  const rim = scene.debugLines().positions.slice(before);
  expect(rim.length).toBeGreaterThan(50);
  for (let at = 3; at < rim.length; at += 6)
    expectNear(Math.atan2(Math.hypot(rim[at + 1], rim[at + 2]), rim[at]), 0.5, 1e-3);
});

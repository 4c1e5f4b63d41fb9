import { describe, expect, test } from "vitest";
import { angleBetween, compose, IDENTITY } from "./rotations.js";
import {
  add,
  addDynamic,
  addGround,
  addKinematic,
  addStatic,
  box,
  cross,
  cube,
  DT,
  distance,
  expectNear,
  G,
  length,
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
  Z,
} from "./support.js";

const makeScene = sharedEngine();

describe("a slider", () => {
  function slide(desc, options) {
    const scene = makeScene(options);
    const a = addDynamic(scene, cube(), vec(), { mass: 4 });
    return { scene, a, slider: scene.addJoint({ type: "slider", a, anchor: vec(), axis: X, ...desc }) };
  }

  test("comes to rest at its limit under a motor, on an axis that is not normalised, and does not buzz", () => {
    const motor = { velocity: 1, maxForce: Infinity };
    const { scene, a, slider } = slide(
      { axis: vec(1, 1, 0), limits: { min: 0, max: 2 }, motor },
      { sleep: false },
    );
    run(scene, 60);
    expectNear(slider.offset, 1, 0.005);
    expectNear(slider.speed, 1, 0.005);
    run(scene, 90);
    run(scene, 60, () => expectNear(a.getLinearVelocity(), vec(), 1e-4));
    expectNear(a.getPosition(), vec(Math.SQRT2, Math.SQRT2, 0), 0.002);
  });

  test("falls at g sin θ, and carries the rest of the weight and its torque", () => {
    const axis = vec(Math.cos(0.5), -Math.sin(0.5), 0);
    const { scene, a, slider } = slide({ axis, anchor: Z });
    run(scene, 60);
    expectNear(slider.speed, G * Math.sin(0.5), 0.01);
    const normal = scale(cross(Z, axis), 4 * G * Math.cos(0.5));
    expectNear(slider.getForce(), normal, 0.1);
    expectNear(slider.getTorque(), cross(scale(Z, -1), normal), 0.2);
    expect(angleBetween(a.getRotation(), IDENTITY)).toBeLessThan(0.002);
  });

  test("goes to limits that do not hold 0, and is not thrown through them", () => {
    const { scene, slider } = slide({ limits: { min: 1, max: 3 } }, WEIGHTLESS);
    run(scene, 120);
    expectNear(slider.offset, 1, 0.02);
  });

  test("has a motor that accelerates at maxForce over mass, and stays awake at a crawl", () => {
    const { scene, slider } = slide({ motor: { velocity: -5, maxForce: 8 } });
    run(scene, 60);
    expectNear(slider.speed, -2, 0.01);
    slider.setMotor({ velocity: 0.01, maxForce: 1e4 });
    const start = slider.offset;
    run(scene, 300);
    expectNear(slider.offset - start, 0.05, 0.002);
    expect(slider.getMotor()).toEqual({ velocity: 0.01, maxForce: 1e4 });
  });

  test("on a turning arm flies outward as cosh ωt", () => {
    const scene = makeScene(WEIGHTLESS);
    const b = addKinematic(scene, sphere(0.1), vec(), { angularVelocity: vec(0, 2, 0) });
    const a = addDynamic(scene, cube(0.3), X, {
      linearVelocity: vec(0, 0, -2),
      angularVelocity: vec(0, 2, 0),
    });
    scene.addJoint({ type: "slider", a, b, anchor: X, axis: X });
    run(scene, 60);
    expectNear(a.getPosition(), rotate(turn(Y, 2), vec(Math.cosh(2))), 0.04);
  });

  test("between two free bodies keeps their momentum", () => {
    const scene = makeScene({ ...WEIGHTLESS, sleep: false });
    const a = addDynamic(scene, sphere(0.5), X, { mass: 10, linearVelocity: vec(1, 2, 0) });
    const b = addDynamic(scene, sphere(0.5), vec(), { mass: 10, angularVelocity: vec(1, 3, 0) });
    const slider = scene.addJoint({ type: "slider", a, b, anchor: Y, axis: X, limits: { min: -1, max: 1 } });
    const angular = (body) =>
      add(body.getAngularVelocity(), scale(cross(body.getPosition(), body.getLinearVelocity()), 10));
    run(scene, 180);
    expectNear(slider.offset, 1, 0.01);
    expectNear(add(a.getLinearVelocity(), b.getLinearVelocity()), vec(1, 2, 0), 1e-3);
    expectNear(add(angular(a), angular(b)), vec(1, 3, 20), 0.3);
  });
});

describe("a generic joint", () => {
  const frame = turn(vec(1, 2, 3), 0.9);
  const AXES = { x: X, y: Y, z: Z, turnX: X, turnY: Y, turnZ: Z };

  function generic(desc) {
    const scene = makeScene({ ...WEIGHTLESS, sleep: false });
    const a = addDynamic(scene, cube(), vec(), { mass: 6 });
    return {
      scene,
      a,
      joint: scene.addJoint({ type: "generic", a, anchor: vec(), rotation: frame, ...desc }),
    };
  }

  test.each(Object.keys(AXES))("with only %s unlocked moves along that alone, to both limits", (axis) => {
    const { scene, a, joint } = generic({ axes: { [axis]: { min: -0.4, max: 3.5 } } });
    const direction = rotate(frame, AXES[axis]);
    for (const [sign, end] of [
      [1, 3.5],
      [-1, -0.4],
    ]) {
      run(scene, 120, () => {
        a.applyForce(rotate(frame, scale(vec(1, 1, 1), 30 * sign)));
        a.applyTorque(rotate(frame, scale(vec(1, 1, 1), 5 * sign)));
      });
      const turns = axis.startsWith("turn");
      expectNear(joint.getOffset(axis), end, 0.002);
      expectNear(a.getPosition(), scale(direction, turns ? 0 : end), 0.002);
      expect(angleBetween(a.getRotation(), turn(direction, turns ? end : 0))).toBeLessThan(0.002);
    }
  });

  test.each(["turnX", "turnY", "turnZ"])(
    "spins on and on about a free %s, while it steers about another",
    (axis) => {
      const steering = axis === "turnY" ? "turnZ" : "turnY";
      const { scene, a, joint } = generic({
        axes: { [axis]: "free", [steering]: { min: -0.5, max: 0.5 } },
        drives: { [steering]: { target: 0.3 } },
      });
      run(scene, 30);
      const axle = rotate(frame, rotate(turn(AXES[steering], 0.3), AXES[axis]));
      a.setAngularVelocity(scale(axle, 10));
      run(scene, 120);
      expectNear(joint.getOffset(axis), 20, 0.05);
      expectNear(joint.getSpeed(axis), 10, 0.02);
      expectNear(a.getAngularVelocity(), scale(axle, 10), 0.05);
    },
  );

  test("drives all six coordinates at once, from an anchor off the centre", () => {
    const targets = { x: 0.5, y: -1, z: 2, turnX: 0.8, turnY: 0.6, turnZ: -0.8 };
    const map = (each) =>
      Object.fromEntries(Object.entries(targets).map(([axis, target]) => [axis, each(target)]));
    const { scene, a, joint } = generic({
      anchor: Y,
      axes: map(() => "free"),
      drives: map((target) => ({ target })),
    });
    run(scene, 120);
    expectNear(joint.getAnchor(), add(Y, rotate(frame, vec(0.5, -1, 2))), 0.002);
    const turned = compose(turn(vec(0, 0.6, -0.8), 1), turn(X, 0.8));
    expect(angleBetween(compose(a.getRotation(), frame), compose(frame, turned))).toBeLessThan(0.002);
  });

  test("with no axes named holds like a weld, and gives its settings back", () => {
    const { scene, a, joint } = generic({ anchor: X, axes: {} });
    scene.setGravity(vec(0, -G, 0));
    run(scene, 60);
    expectNear(a.getPosition(), vec(), 0.002);
    expectNear(joint.getTorque(), vec(0, 0, -6 * G), 0.2);
    expect(angleBetween(joint.getRotation(), frame)).toBeLessThan(1e-3);
    const axes = {
      x: "free",
      y: { min: -1, max: 2 },
      z: "locked",
      turnX: "locked",
      turnY: "free",
      turnZ: "locked",
    };
    const drives = { y: { target: 1, velocity: 0, frequency: 10, dampingRatio: 1, maxForce: Infinity } };
    joint.setAxes(axes);
    joint.setDrives({ y: { target: 1 } });
    expect([joint.getAxes(), joint.getDrives(), joint.getDrive("x")]).toEqual([axes, drives, null]);
  });
});

describe("a grab", () => {
  test.each([0.1, 500])("closes as (1 + ωt) exp(-ωt), and holds %d kg with a sag of g / ω²", (mass) => {
    const scene = makeScene({ ...WEIGHTLESS, sleep: false });
    const a = addDynamic(scene, cube(), vec(), { mass });
    const grab = scene.addJoint({ type: "grab", a, anchor: vec(), frequency: 1 });
    grab.setTarget(vec(0.3, 0.4, 0));
    run(scene, 90, (step) => {
      const phase = 2 * Math.PI * (step + 1) * DT;
      expectNear(a.getPosition(), scale(vec(0.3, 0.4, 0), 1 - (1 + phase) * Math.exp(-phase)), 0.005);
    });
    grab.frequency = 5;
    scene.setGravity(vec(0, -G, 0));
    run(scene, 60);
    expectNear(a.getPosition(), vec(0.3, 0.4 - G / (10 * Math.PI) ** 2, 0), 2e-4);
  });

  test("pulls with at most maxForce, toward its target", () => {
    const scene = makeScene(WEIGHTLESS);
    const a = addDynamic(scene, cube(), vec(), { mass: 2 });
    scene.addJoint({ type: "grab", a, anchor: vec(), maxForce: 6 }).setTarget(vec(10, 20, 20));
    run(scene, 60);
    expectNear(a.getLinearVelocity(), vec(1, 2, 2), 0.01);
  });

  test("turns its body to a rotation in the world only while it is given one", () => {
    const scene = makeScene(WEIGHTLESS);
    const a = addDynamic(scene, box(1, 0.4, 0.2), vec(), { rotation: turn(X, 1) });
    const grab = scene.addJoint({ type: "grab", a, anchor: vec(0.4) });
    const rotation = turn(vec(1, 2, 3), 3);
    grab.setTarget(Y, rotation);
    run(scene, 120);
    expect(angleBetween(a.getRotation(), rotation)).toBeLessThan(0.005);
    expectNear(grab.getAnchor(), Y, 0.002);
    grab.setTarget(Y);
    a.setAngularVelocity(rotate(rotation, X));
    run(scene, 30);
    expectNear(length(a.getAngularVelocity()), 1, 0.01);
  });

  test("throws at the speed of the hand", () => {
    const scene = makeScene();
    const a = addDynamic(scene, cube(0.3));
    const grab = scene.addJoint({ type: "grab", a, anchor: vec() });
    run(scene, 20, (step) => grab.setTarget(vec(15 * (step + 1) * DT)));
    grab.destroy();
    expectNear(a.getLinearVelocity().x, 15, 1);
  });

  test.each([
    [1, 0.1, vec(), vec(100, 0.5, 0)],
    [1, 0.02, vec(0.5, 0.5, 0.5), vec(5, 1, 2)],
    [0.2, 0.02, vec(-0.1, 0.1, 0.1), vec(1000, 50, 0)],
    [0.05, 0.01, vec(0.02, 0, 0.02), vec(30, 1, 0)],
  ])("does not drag a crate of %f m through a wall of %f m", (size, thickness, offset, target) => {
    for (const rotation of [undefined, turn(vec(1, 1, 1), 1)]) {
      const scene = makeScene();
      addGround(scene);
      addStatic(scene, box(thickness, 400, 400), vec(thickness / 2));
      const start = vec(-3, size / 2, 0);
      const crate = addDynamic(scene, cube(size), start);
      const grab = scene.addJoint({ type: "grab", a: crate, anchor: add(start, offset) });
      grab.setTarget(target, rotation);
      run(scene, 240, () => expect(crate.getPosition().x).toBeLessThan(0));
      expectNear(crate.getPosition().x, -0.7 * size, 0.3 * size + 0.01);
    }
  });

  test("lifts all that hangs on a light handle, and follows a shift of the origin", () => {
    const scene = makeScene();
    const handle = addDynamic(scene, sphere(0.1), vec(), { mass: 1 });
    const load = addDynamic(scene, cube(0.5), vec(0, -1, 0), { mass: 80 });
    scene.addJoint({ type: "ball", a: load, b: handle, anchor: vec() });
    const grab = scene.addJoint({ type: "grab", a: handle, anchor: vec() });
    grab.setTarget(Y);
    run(scene, 120);
    expect(distance(handle.getPosition(), Y)).toBeLessThan(0.03);
    scene.shiftOrigin(X);
    expectNear(grab.getTarget(), vec(-1, 1, 0), 0);
    expect(() => scene.addJoint({ type: "grab", a: handle, b: load, anchor: vec() })).toThrow(
      /b must be left out/,
    );
  });
});

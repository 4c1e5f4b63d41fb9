import { describe, expect, test } from "vitest";
import { angleBetween, compose, DEGREE, IDENTITY } from "./rotations.js";
import {
  addDynamic,
  addKinematic,
  box,
  cube,
  DT,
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
const omega = (frequency) => 2 * Math.PI * frequency;

/**
 * Each kind of drive on a bar of `mass` that is joined to the world at its end, as one coordinate: how to set its
 * drive, read it, and load it, and its effective mass.
 */
function kinds(scene, mass) {
  const bar = addDynamic(scene, box(2, 0.2, 0.2), X, { mass });
  const join = (desc) => scene.addJoint({ a: bar, anchor: vec(), ...desc });
  const turning = { inertia: mass * (1 + 4.04 / 12), load: (size) => bar.applyTorque(vec(0, 0, size)) };
  const sliding = { inertia: mass, load: (size) => bar.applyForce(vec(0, size, 0)) };
  const generic = (axis, rest) => () => {
    const joint = join({ type: "generic", axes: { [axis]: "free" } });
    return { ...rest, set: (drive) => joint.setDrive(axis, drive), read: () => joint.getOffset(axis) };
  };
  return {
    hinge() {
      const joint = join({ type: "hinge", axis: Z });
      return { ...turning, set: (drive) => joint.setDrive(drive), read: () => joint.angle };
    },
    slider() {
      const joint = join({ type: "slider", axis: Y });
      return { ...sliding, set: (drive) => joint.setDrive(drive), read: () => joint.offset };
    },
    ball() {
      const joint = join({ type: "ball" });
      const set = ({ target, velocity = 0, ...rest }) =>
        joint.setDrive({ target: turn(Z, target), velocity: scale(Z, velocity), ...rest });
      return { ...turning, set, read: () => 2 * Math.atan2(bar.getRotation().z, bar.getRotation().w) };
    },
    "generic offset": generic("y", sliding),
    "generic turn": generic("turnZ", turning),
  };
}

describe.each(["hinge", "slider", "ball", "generic offset", "generic turn"])("the drive of a %s", (kind) => {
  function make(mass = 3, options = { sleep: false }) {
    const scene = makeScene({ ...WEIGHTLESS, ...options });
    return { scene, ...kinds(scene, mass)[kind]() };
  }

  test.each([0.01, 1000])("closes as (1 + ωt) exp(-ωt) at critical damping, with %d kg", (mass) => {
    const { scene, set, read } = make(mass);
    set({ target: 0.5, frequency: 1 });
    run(scene, 90, (step) => {
      const phase = omega(1) * (step + 1) * DT;
      expectNear(read(), 0.5 * (1 - (1 + phase) * Math.exp(-phase)), 0.005);
    });
  });

  test("overshoots by exp(-πζ / √(1 - ζ²))", () => {
    const { scene, set, read } = make();
    set({ target: 0.5, frequency: 0.5, dampingRatio: 0.3 });
    let peak = 0;
    run(scene, 120, () => {
      peak = Math.max(peak, read());
    });
    expectNear(peak / 0.5 - 1, Math.exp((-Math.PI * 0.3) / Math.sqrt(1 - 0.09)), 0.015);
  });

  test("gives way by load / (m ω²)", () => {
    const { scene, set, read, load, inertia } = make();
    set({ target: 0, frequency: 3 });
    run(scene, 90, () => load(50));
    expectNear(read() / (50 / (inertia * omega(3) ** 2)), 1, 0.02);
  });

  test("rests 2ζ velocity / ω ahead of a target that stands still", () => {
    const { scene, set, read } = make();
    set({ target: 0.1, velocity: 2, frequency: 2, dampingRatio: 0.8 });
    run(scene, 120);
    expectNear(read(), 0.1 + (1.6 * 2) / omega(2), 0.002);
  });

  test("accelerates at no more than maxForce / m", () => {
    const { scene, set, read, inertia } = make();
    set({ target: 2, maxForce: 2 });
    run(scene, 60);
    expectNear(read() / (1 / inertia), 1, 0.02);
  });

  test("wakes its body, keeps it awake until a slow arrival, and lets it sleep there", () => {
    const { scene, set, read } = make(3, {});
    run(scene, 60);
    set({ target: 0.05, frequency: 0.2 });
    run(scene, 600);
    expectNear(read(), 0.05, 0.002);
    expect(scene.stats.awake).toBe(0);
  });
});

test.each([1, 100])("a load of %d kg on an upright slider sags by g / ω²", (mass) => {
  const scene = makeScene({ sleep: false });
  const a = addDynamic(scene, cube(), vec(), { mass });
  const slider = scene.addJoint({
    type: "slider",
    a,
    anchor: vec(),
    axis: Y,
    drive: { target: 0, frequency: 2 },
  });
  run(scene, 120);
  expectNear(slider.offset, -G / omega(2) ** 2, 5e-4);
  expectNear(slider.getForce(), vec(0, mass * G, 0), 0.01 * mass);
});

describe("a hinge's drive", () => {
  function door(desc) {
    const scene = makeScene(WEIGHTLESS);
    const a = addDynamic(scene, box(1, 2, 0.05), vec(0.5));
    return { scene, a, hinge: scene.addJoint({ type: "hinge", a, anchor: vec(), axis: Y, ...desc }) };
  }

  test("settles on 45°, 90°, 135°, 180° and 270° in turn", () => {
    const { scene, a, hinge } = door();
    for (const degrees of [45, 90, 135, 180, 270, -400]) {
      hinge.setDrive({ target: degrees * DEGREE });
      run(scene, 90);
      expectNear(hinge.angle, degrees * DEGREE, 0.01);
      expectNear(a.getPosition(), rotate(turn(Y, degrees * DEGREE), vec(0.5)), 0.01);
    }
  });

  test("replaces the motor while it is set", () => {
    const { scene, hinge } = door({ motor: { velocity: -1, maxTorque: 1e4 }, drive: { target: 1 } });
    run(scene, 60);
    expectNear(hinge.angle, 1, 0.005);
    hinge.setDrive(null);
    run(scene, 30);
    expectNear(hinge.speed, -1, 0.01);
    expect(hinge.getDrive()).toBe(null);
  });

  test("stops at a limit, however stiff", () => {
    const { scene, hinge } = door({ limits: { min: 0, max: 0.5 }, drive: { target: 3, frequency: 200 } });
    run(scene, 60, () => expect(hinge.angle).toBeLessThan(0.51));
    expectNear(hinge.angle, 0.5, 0.005);
  });

  test.each([0.7, -8])("counts from an angle of %f that the desc gives", (angle) => {
    const { scene, a, hinge } = door({ angle, limits: { min: angle - 0.5, max: angle + 1 } });
    expectNear(hinge.angle, angle, 1e-5);
    run(scene, 10);
    expectNear(a.getPosition(), vec(0.5), 1e-4);
    hinge.setDrive({ target: angle - 2 });
    run(scene, 60);
    expectNear(a.getPosition(), rotate(turn(Y, -0.5), vec(0.5)), 0.005);
    hinge.setLimits(null);
    hinge.setDrive(null);
    hinge.angle = 20;
    run(scene, 10);
    expectNear(hinge.angle, 20, 1e-3);
    expectNear(a.getPosition(), rotate(turn(Y, -0.5), vec(0.5)), 0.005);
  });
});

describe("a ball's drive", () => {
  test("turns a since its creation, in the world's axes of then, carried along by b", () => {
    const scene = makeScene(WEIGHTLESS);
    const [startA, startB, target] = [
      turn(vec(1, 2, 3), 1),
      turn(vec(-2, 1, 0), 2),
      turn(vec(3, -1, 2), 2.5),
    ];
    const b = addKinematic(scene, sphere(0.1), vec(), { rotation: startB });
    const a = addDynamic(scene, box(1, 0.2, 0.4), X, { rotation: startA });
    scene.addJoint({ type: "ball", a, b, anchor: vec(), axis: vec(1, 1, 0), drive: { target } });
    run(scene, 60);
    expect(angleBetween(a.getRotation(), compose(target, startA))).toBeLessThan(0.005);
    b.setAngularVelocity(Y);
    run(scene, 60);
    b.setAngularVelocity(vec());
    run(scene, 30);
    expect(angleBetween(a.getRotation(), compose(turn(Y, 1), compose(target, startA)))).toBeLessThan(0.005);
  });

  test("bounds the length of its torque", () => {
    const scene = makeScene(WEIGHTLESS);
    const a = addDynamic(scene, sphere(1), vec(), { mass: 5 });
    const drive = { target: turn(vec(1, 2, 2), 3), maxForce: 3 };
    const ball = scene.addJoint({ type: "ball", a, anchor: vec(), drive });
    run(scene, 30);
    expectNear(ball.getTorque(), vec(1, 2, 2), 0.01);
    expectNear(length(a.getAngularVelocity()), (3 / 2) * 0.5, 0.01);
  });

  test("stops at the cone, however stiff", () => {
    const scene = makeScene(WEIGHTLESS);
    const a = addDynamic(scene, box(1, 0.2, 0.2), vec(0.5));
    const drive = { target: turn(Z, 2), frequency: 100 };
    const ball = scene.addJoint({ type: "ball", a, anchor: vec(), axis: X, swing: 0.5, drive });
    run(scene, 60, () => expect(ball.swingAngle).toBeLessThan(0.52));
    expect(angleBetween(a.getRotation(), turn(Z, 0.5))).toBeLessThan(0.01);
  });

  test("is read back as it was given", () => {
    const scene = makeScene();
    const drive = {
      target: IDENTITY,
      velocity: vec(0.1, 2, 3),
      frequency: 3,
      dampingRatio: 0.7,
      maxForce: 9,
    };
    const ball = scene.addJoint({ type: "ball", a: addDynamic(scene, cube()), anchor: Y, axis: Y, drive });
    expect(ball.getDrive()).toEqual(drive);
  });
});

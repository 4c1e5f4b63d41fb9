import { describe, expect, test } from "vitest";
import { DEGREE, DT, expectNear, G, positionOf, rotationOf, useStage } from "./support.js";

/** Of 2.5 kg and 1 m radius, so that its inertia is 1. */
const addWheel = (stage, position = [0, 0, 0], settings = {}) =>
  stage.body(stage.sphere(1), position, { mass: 2.5, angularDamping: 0, sleepThreshold: 0, ...settings });
const spinOf = (body) => body.angularVelocity.clone().scale(DEGREE);
const limits = (stage, settings) => stage.assign(new stage.galacean.JointLimits(), settings);
const motor = (stage, settings) => stage.assign(new stage.galacean.JointMotor(), settings);
const addHinge = (stage, owner, settings) =>
  stage.joint("HingeJoint", owner, { axis: [0, 0, 1], ...settings });

describe.each(["1.6", "1.5"])("joints on engine %s", (version) => {
  useStage(version);

  test("anchors are scaled, each in its collider's frame", ({ stage }) => {
    const beam = stage.fixed(stage.box(), [0, 10, 0], { scale: [3, 3, 3], rotation: [0, 90, 0] });
    const weight = stage.body(stage.box(), [0, 8, -3], { scale: [2, 2, 2] });
    const anchors = { automaticConnectedAnchor: false, anchor: [0, 1.5, 0], connectedAnchor: [1, 0, 0] };
    stage.joint("FixedJoint", weight, { connectedCollider: beam, ...anchors });
    stage.step(60);
    expectNear(positionOf(weight), [0, 7, -3], 0.01);
  });

  test.for([null, undefined])(
    "with %s connected, the anchor is in world space",
    (connectedCollider, { stage }) => {
      const weight = stage.body(stage.box(), [1, 2, 2.5]);
      const joint = stage.joint("FixedJoint", weight, {
        connectedCollider: stage.fixed(stage.box(), [9, 9, 9]),
      });
      stage.assign(joint, { connectedCollider, automaticConnectedAnchor: false, connectedAnchor: [1, 2, 3] });
      stage.step(60);
      expectNear(positionOf(weight), [1, 2, 3], 0.01);
    },
  );

  test("the owner rests at its rotation in the connected frame", ({ stage }) => {
    const base = stage.kinematic(stage.box(), [0, 0, 0], { rotation: [0, 20, 0] });
    const arm = stage.body(stage.box(), [0, 2, 0], { rotation: [10, 50, 0] });
    stage.joint("FixedJoint", arm, { connectedCollider: base });
    stage.step(30);
    expectNear(rotationOf(arm), [10, 50, 0], 0.2);
    stage.step(60, (step) => base.move(stage.turn(0, 20 + Math.min(step, 30), 0)));
    expectNear(rotationOf(arm), [10, 80, 0], 0.2);
  });

  test("joined to the world, each owner rests as it is at its next step, not as the engine's stale temporary says", ({
    stage,
  }) => {
    const angles = [
      [0, 40, 0],
      [30, 0, 20],
      [0, 0, 0],
    ];
    const bodies = angles.map((rotation, index) => stage.body(stage.box(), [3 * index, 0, 0], { rotation }));
    for (const body of bodies) stage.joint("FixedJoint", body);
    angles[2] = [0, 0, 25];
    bodies[2].entity.transform.setRotation(...angles[2]);
    stage.step(30);
    for (const [index, body] of bodies.entries()) expectNear(rotationOf(body), angles[index], 0.1);
  });

  test.for(["FixedJoint", "HingeJoint", "SpringJoint"])(
    "colliders in a %s do not collide",
    (type, { stage }) => {
      stage.weightless();
      const [first, second] = [0, 0.5].map((x) => stage.body(stage.box(), [x, 0, 0]));
      stage.joint(type, first, { connectedCollider: second });
      const heard = stage.listen(first);
      stage.step(30);
      expectNear(positionOf(second), [0.5, 0, 0], 1e-3);
      expect(heard).toEqual([]);
    },
  );

  test.for(["breakForce", "breakTorque"])("a load above %s ends the joint for good", (limit, { stage }) => {
    const load = limit === "breakForce" ? 2 * G : 2 * G * 1.5;
    const [holds, breaks] = [1.3, 0.9].map((share, index) => {
      const body = stage.body(stage.box(), [0, 0, 5 * index], { mass: 2 });
      return { body, joint: stage.joint("FixedJoint", body, { anchor: [1.5, 0, 0], [limit]: share * load }) };
    });
    stage.step(30);
    breaks.joint[limit] = Infinity;
    breaks.body.enabled = false;
    breaks.body.enabled = true;
    stage.step(30);
    expectNear(positionOf(holds.body).y, 0, 0.02);
    expect(positionOf(breaks.body).y).toBeLessThan(-3);
  });

  test("destroying either side ends it silently, and it can be connected again", ({ stage }) => {
    const [hook, spare] = [0, 1].map((x) => stage.fixed(stage.sphere(0.1), [x, 5, 0]));
    const [upper, lower] = [2, 0].map((y) => stage.body(stage.sphere(), [0, y, 0]));
    const joint = stage.joint("FixedJoint", upper, { connectedCollider: hook });
    addHinge(stage, lower, { connectedCollider: upper });
    stage.step(5);
    lower.entity.destroy();
    hook.entity.destroy();
    joint.breakForce = 1e6;
    stage.step(30);
    expectNear(upper.linearVelocity.y, -G / 2, 0.05);
    joint.connectedCollider = spare;
    stage.step(30);
    expectNear(upper.linearVelocity.y, 0, 0.05);
  });

  test("a joint ends on disable and is made anew on enable, and waits for a disabled side", ({ stage }) => {
    const hook = stage.fixed(stage.sphere(0.1), [0, 5, 0]);
    const weight = stage.body(stage.sphere());
    const joint = stage.joint("FixedJoint", weight, { connectedCollider: hook });
    for (const component of [joint, hook]) {
      component.enabled = false;
      stage.step(6);
      expectNear(weight.linearVelocity.y, -G / 10, 0.01);
      component.enabled = true;
      stage.step(60);
      expectNear(weight.linearVelocity.y, 0, 0.01);
    }
  });

  test("a joint to its own collider is refused", ({ stage }) => {
    const body = stage.body(stage.box());
    expect(() => stage.joint("FixedJoint", body, { connectedCollider: body })).toThrow(/to itself/);
  });

  test.for([
    ["massScale", 0.75],
    ["connectedMassScale", 0.25],
  ])("%s multiplies that side's mass", ([name, share], { stage }) => {
    stage.weightless();
    const owner = addWheel(stage, [0, 0, 0], { linearVelocity: [4, 0, 0] });
    const connected = addWheel(stage, [3, 0, 0]);
    stage.joint("FixedJoint", owner, { connectedCollider: connected, [name]: 3 });
    stage.step(30);
    expectNear(connected.linearVelocity.x, 4 * share, 0.02);
  });

  test.for([
    ["inertiaScale", 0.25],
    ["connectedInertiaScale", 0.75],
  ])("%s divides that side's inertia", ([name, share], { stage }) => {
    stage.weightless();
    const owner = addWheel(stage, [0, 0, 0], { angularVelocity: [80, 0, 0] });
    const connected = addWheel(stage, [3, 0, 0]);
    stage.joint("FixedJoint", owner, { connectedCollider: connected, [name]: 3 });
    stage.step(30);
    expectNear(connected.angularVelocity.x, 80 * share, 0.5);
  });

  test("a controller may be the connected side, whichever way it faces", ({ stage }) => {
    const walker = stage.controller(stage.capsule(0.5, 1, { position: [0, 1, 0] }), [5, 0, 0], {
      rotation: [0, 70, 0],
    });
    const lantern = stage.body(stage.sphere(0.2), [5, 3, 1], { rotation: [0, 15, 0] });
    stage.joint("FixedJoint", lantern, { connectedCollider: walker });
    stage.step(60, () => walker.move(stage.vector(0.05, 0, 0), 0, DT));
    stage.step(30);
    expectNear(positionOf(lantern), [8, 3, 1], 0.02);
    expectNear(rotationOf(lantern), [0, 15, 0], 0.5);
  });

  describe("a hinge", () => {
    test("turns about an axis in the owner's frame", ({ stage }) => {
      const wheel = addWheel(stage, [0, 0, 0], { rotation: [0, 90, 0], angularVelocity: [50, 50, 50] });
      addHinge(stage, wheel);
      stage.step(30);
      expectNear(wheel.angularVelocity, [50, 0, 0], 0.5);
    });

    test("reads -30 degrees when the owner turns by 30, and an unsigned speed in rad/s", ({ stage }) => {
      for (const sign of [1, -1]) {
        const joint = addHinge(
          stage,
          addWheel(stage, [5 * sign, 0, 0], { angularVelocity: [0, 0, 30 * sign] }),
        );
        expect([joint.angle, joint.velocity]).toEqual([0, 0]);
        stage.step(60);
        expectNear(joint.angle, -30 * sign, 0.1);
        expectNear(joint.velocity, 30 * DEGREE, 1e-3);
        joint.entity.isActive = false;
        expectNear(joint.angle, -30 * sign, 0.1);
      }
    });

    test("follows an owner that is turned by its transform", ({ stage }) => {
      const joint = addHinge(stage, addWheel(stage));
      stage.step();
      joint.entity.transform.setRotation(0, 0, 30);
      stage.step();
      expectNear(joint.angle, -30, 0.1);
    });

    test("has an angle that spans a turn each way", ({ stage }) => {
      const joint = addHinge(stage, addWheel(stage, [0, 0, 0], { angularVelocity: [0, 0, -300] }));
      const angles = [1, 2, 3].map(() => {
        stage.step(60);
        return joint.angle;
      });
      expectNear(angles, [300, 600 - 720, 900 - 720], 2);
    });

    test("stops at limits in degrees, only while they are used", ({ stage }) => {
      const wheel = addWheel(stage);
      const joint = addHinge(stage, wheel, {
        limits: limits(stage, { min: -20, max: 200 }),
        useLimits: true,
      });
      const twist = (torque, steps) => stage.step(steps, () => wheel.applyTorque(stage.vector(0, 0, torque)));
      twist(5, 60);
      expectNear(joint.angle, -20, 0.5);
      expectNear(rotationOf(wheel).z, 20, 0.5);
      twist(-5, 120);
      expectNear(joint.angle, 200, 0.5);
      joint.useLimits = false;
      twist(-5, 30);
      expectNear(joint.angle, 200 + 0.625 / DEGREE, 2);
    });

    test("keeps its limits when it is enabled again, though the engine does not resend them", ({ stage }) => {
      const wheel = addWheel(stage);
      const joint = addHinge(stage, wheel, { limits: limits(stage, { min: -20, max: 10 }), useLimits: true });
      stage.step();
      joint.enabled = false;
      joint.enabled = true;
      stage.step(60, () => wheel.applyTorque(stage.vector(0, 0, 5)));
      expectNear(joint.angle, -20, 0.5);
    });

    test("has soft limits that are springs in N m/rad", ({ stage }) => {
      const wheel = addWheel(stage);
      const soft = limits(stage, { min: -10, max: 10, stiffness: 40, damping: 12 });
      const joint = addHinge(stage, wheel, { limits: soft, useLimits: true, useSpring: true });
      stage.step(240, () => wheel.applyTorque(stage.vector(0, 0, 20)));
      expectNear(joint.angle, -10 - 0.5 / DEGREE, 0.5);
    });

    test("has a motor that drives ratio * connected spin - owner spin to a speed in rad/s", ({ stage }) => {
      const alone = addWheel(stage, [0, 9, 0]);
      const joint = addHinge(stage, alone, { motor: motor(stage, { targetVelocity: 2 }) });
      stage.step(5);
      expectNear(spinOf(alone).z, 0);
      joint.useMotor = true;
      const owner = addWheel(stage, [0, 0, 0], { useGravity: false });
      const connected = addWheel(stage, [0, 0, 3], { useGravity: false });
      addHinge(stage, owner, {
        connectedCollider: connected,
        motor: motor(stage, { targetVelocity: 2, gearRatio: 3 }),
        useMotor: true,
      });
      stage.step(30);
      expectNear(spinOf(alone).z, -2, 0.01);
      expectNear(3 * spinOf(connected).z - spinOf(owner).z, 2, 0.01);
    });

    test.for([1 / 60, 1 / 30])(
      "has a force limit that is an angular impulse per step of %f s",
      (step, { stage }) => {
        const wheel = addWheel(stage);
        addHinge(stage, wheel, {
          motor: motor(stage, { targetVelocity: -20, forceLimit: 0.1 }),
          useMotor: true,
        });
        stage.step(10);
        stage.physics.fixedTimeStep = step;
        stage.step(10);
        expectNear(spinOf(wheel).z, 2, 0.02);
      },
    );

    test("never brakes in free spin", ({ stage }) => {
      const spins = [
        [true, 5],
        [true, 0],
        [false, 5],
      ].map(([freeSpin, start], index) => {
        const wheel = addWheel(stage, [5 * index, 0, 0], { angularVelocity: [0, 0, start / DEGREE] });
        addHinge(stage, wheel, { motor: motor(stage, { targetVelocity: -2, freeSpin }), useMotor: true });
        stage.step(10);
        return spinOf(wheel).z;
      });
      expectNear(spins, [5, 2, 2], 0.02);
    });
  });

  describe("a spring", () => {
    /** A 2 kg weight that starts `y` from the origin, where the spring's other end is. */
    function hang(stage, y, settings) {
      const weight = stage.body(stage.sphere(0.1), [0, y, 0], { mass: 2, sleepThreshold: 0 });
      stage.joint("SpringJoint", weight, {
        automaticConnectedAnchor: false,
        connectedAnchor: [0, 0, 0],
        ...settings,
      });
      return weight;
    }
    const SPRING = { minDistance: 2, maxDistance: 4, stiffness: 100, damping: 20 };

    test("is slack between its distances", ({ stage }) => {
      const weight = hang(stage, -2.5, SPRING);
      stage.step(30);
      expectNear(weight.linearVelocity.y, -G / 2, 1e-3);
    });

    test("pulls by Hooke's law past its maximum plus the tolerance, which starts at 0.25", ({ stage }) => {
      const weight = hang(stage, -4, SPRING);
      stage.step(240);
      expectNear(positionOf(weight).y, -(4.25 + (2 * G) / 100), 0.005);
    });

    test("pushes below its minimum less the tolerance", ({ stage }) => {
      const weight = hang(stage, 2, { ...SPRING, tolerance: 0.5 });
      stage.step(240);
      expectNear(positionOf(weight).y, 1.5 - (2 * G) / 100, 0.005);
    });

    test("damps in N s/m", ({ stage }) => {
      const weight = hang(stage, -5, { ...SPRING, stiffness: 0 });
      stage.step(120);
      expectNear(weight.linearVelocity.y, (-2 * G) / 20, 0.01);
    });

    test("does nothing with no stiffness and no damping", ({ stage }) => {
      const weight = hang(stage, -3, { ...SPRING, stiffness: 0, damping: 0 });
      stage.step(60);
      expectNear(weight.linearVelocity.y, -G, 1e-3);
    });
  });
});

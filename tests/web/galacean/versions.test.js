import { describe, expect, test } from "vitest";
import { DEGREE, DT, expectNear, G, positionOf, rotationOf, useStage, VERSIONS } from "./support.js";

describe.each(VERSIONS)("engine %s", (version) => {
  useStage(version);

  test("is the version that it is meant to be", ({ stage }) => {
    expect(stage.galacean.version.startsWith(`${version}.`)).toBe(true);
  });

  test("runs a scene of bodies, a trigger, a joint, a controller and a ray", ({ stage }) => {
    stage.fixed(stage.plane());
    const shapes = [stage.box(), stage.sphere(), stage.capsule(0.5, 1, { upAxis: 0 })];
    const bodies = shapes.map((shape, index) => stage.body(shape, [4 * index, 4, 0]));
    const gate = stage.listen(stage.fixed(stage.box([20, 0.1, 2], { isTrigger: true }), [4, 2.5, 0]));
    const sign = stage.body(stage.box(), [0, 5, 9]);
    stage.joint("FixedJoint", sign, { connectedCollider: stage.fixed(stage.sphere(0.1), [0, 5, 9]) });
    const walker = stage.controller(stage.capsule(), [0, 3, -9]);
    stage.step();
    stage.step(180, () => walker.move(stage.vector(0.01, -0.1, 0), 0, DT));

    for (const [index, body] of bodies.entries()) expectNear(positionOf(body), [4 * index, 0.5, 0], 0.01);
    expect([gate.count("TriggerEnter"), gate.count("TriggerExit")]).toEqual([3, 3]);
    expectNear(positionOf(sign), [0, 5, 9], 0.01);
    expectNear(positionOf(walker), [1.8, 1.02, -9], 0.01);
    expect(stage.ray([4, 2, 0], [0, -1, 0]).entity).toBe(bodies[1].entity);
  });
});

describe.each(["1.3", "1.1"])("the older interface, on engine %s", (version) => {
  useStage(version);
  const addWheel = (stage, position, settings) =>
    stage.body(stage.sphere(), position, { angularDamping: 0, sleepThreshold: 0, ...settings });

  test("angular velocity and its limit are in radians a second", ({ stage }) => {
    const free = addWheel(stage, [0, 0, 0], { angularVelocity: [0, 0, 1] });
    const capped = addWheel(stage, [5, 0, 0], { maxAngularVelocity: 0.5, angularVelocity: [0, 0, 9] });
    stage.step(60);
    expectNear([rotationOf(free).z, rotationOf(capped).z], [1 / DEGREE, 0.5 / DEGREE], 0.2);
  });

  test("a shape's rotation is yaw, pitch and roll in radians", ({ stage }) => {
    stage.fixed(stage.box([2, 4, 6], { rotation: [0.3, 0.8, 1.1] }));
    const turn = new stage.galacean.Quaternion();
    stage.galacean.Quaternion.rotationYawPitchRoll(0.3, 0.8, 1.1, turn);
    const reaches = [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ].map((axis) => {
      const { x, y, z } = stage.vector(...axis).transformByQuat(turn);
      return stage.reach([x, y, z]);
    });
    expectNear(reaches, [1, 2, 3], 1e-3);
  });

  test("inertia is what the component says, (1, 1, 1) at first, also in a clone", ({ stage }) => {
    stage.weightless();
    const original = addWheel(stage, [0, 0, 0], { mass: 4 });
    const clone = original.entity.clone().getComponent(stage.galacean.DynamicCollider);
    clone.entity.transform.setPosition(5, 0, 0);
    stage.root.addChild(clone.entity);
    for (const body of [original, clone]) {
      body.applyTorque(stage.vector(0, 0, 60));
      body.applyForce(stage.vector(0, 240, 0));
    }
    stage.step(60);
    for (const body of [original, clone])
      expectNear([rotationOf(body).z * DEGREE, positionOf(body).y], [1, 1], 0.02);
  });

  test("a shape is destroyed with its shared material before it is removed, and twice from its scene", ({
    stage,
  }) => {
    const ice = stage.friction(0);
    stage.floor(ice);
    const doomed = stage.body(stage.box([1, 1, 1], ice), [0, 0.5, 5]);
    const slider = stage.body(stage.box([1, 1, 1], ice), [0, 0.5, 0], { linearVelocity: [2, 0, 0] });
    stage.step(30);
    doomed.entity.destroy();
    stage.step(30);
    expectNear(positionOf(slider).x, 2, 0.01);
    expectNear(stage.reach([0, 1, 0], [0, 0, 5]), 0);
  });

  test("the slope limit is a cosine", ({ stage }) => {
    stage.floor();
    stage.fixed(stage.plane(), [2, 0, 0], { rotation: [0, 0, 50] });
    const walkers = [Math.SQRT1_2, 0.5].map((slopeLimit, index) =>
      stage.controller(stage.capsule(), [0, 1.02, 5 * index], { slopeLimit }),
    );
    stage.step();
    stage.step(120, () => walkers.map((walker) => walker.move(stage.vector(0.1, -0.02, 0), 0, DT)));
    expect(walkers.map((walker) => positionOf(walker).y > 2)).toEqual([false, true]);
  });

  test("a controller is not at the origin before its first step", ({ stage }) => {
    const heard = stage.listen(stage.fixed(stage.box([1, 1, 1], { isTrigger: true }), [0, -1, 0]));
    const walker = stage.controller(stage.capsule(), [9, 0, 0]);
    expectNear(stage.reach([0, 1, 0]), -0.5);
    stage.step(2);
    expectNear(positionOf(walker), [9, 0, 0]);
    expect(heard).toEqual([]);
  });

  test("a hinge reads the owner's turn in radians, and its limits and motor have that sign", ({ stage }) => {
    const wheel = addWheel(stage, [0, 0, 0]);
    const joint = stage.joint("HingeJoint", wheel, {
      axis: [0, 0, 1],
      motor: Object.assign(new stage.galacean.JointMotor(), { targetVelocity: 1, forceLimit: 0.5 }),
      limits: Object.assign(new stage.galacean.JointLimits(), { min: -0.2, max: 0.8 }),
      useMotor: true,
      useLimits: true,
    });
    stage.step(30);
    expectNear([joint.angle, joint.velocity], [0.5, 1], 0.03);
    stage.step(60);
    expectNear([joint.angle, rotationOf(wheel).z * DEGREE], [0.8, 0.8], 0.02);
  });

  test("the swing offset is the owner's anchor, and a spring has the defaults that are never sent", ({
    stage,
  }) => {
    const weight = addWheel(stage, [0, 3, 0]);
    stage.joint("SpringJoint", weight, {
      swingOffset: [0, 1, 0],
      connectedAnchor: [0, 5, 0],
      stiffness: 50,
      damping: 10,
    });
    stage.step(240);
    expectNear(positionOf(weight), [0, 4 - 0.25 - G / 50, 0], 0.01);
  });

  test("inertia scale multiplies, and a joint ends with its collider", ({ stage }) => {
    stage.weightless();
    const owner = addWheel(stage, [0, 0, 0], { angularVelocity: [1, 0, 0] });
    const connected = addWheel(stage, [3, 0, 0]);
    stage.joint("FixedJoint", owner, {
      connectedCollider: connected,
      connectedAnchor: [-3, 0, 0],
      inertiaScale: 3,
    });
    stage.step(30);
    expectNear(stage.backend.getCollider(connected).getAngularVelocity().x, 0.75, 0.01);
    owner.entity.destroy();
    stage.step();
    expect(stage.backend.getScene(stage.scene).stats.joints).toBe(0);
  });
});

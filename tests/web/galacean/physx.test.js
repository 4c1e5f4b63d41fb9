// Where a game would notice the switch. The expected values were measured on Galacean's PhysX backend.
import { describe, expect, test } from "vitest";
import { createStage, DEGREE, DT, expectNear, G, positionOf, useStage } from "./support.js";

describe("as with PhysX", () => {
  useStage();

  test("a ball that is let go on a slope of 1° rolls on", ({ stage }) => {
    stage.fixed(stage.plane(), [0, 0, 0], { rotation: [0, 0, -1] });
    const ball = stage.body(stage.sphere(), [0, 0.5, 0], { angularDamping: 0 });
    stage.step(300);
    expectNear(positionOf(ball).x, 0.5 * (5 / 7) * G * Math.sin(DEGREE) * 25, 0.05);
  });

  test("automatic inertia has no parallel-axis term for a centre of mass that is set", ({ stage }) => {
    const settings = { mass: 1000, automaticCenterOfMass: false, centerOfMass: [0, -0.8, 0] };
    for (const parent of [stage.root, null]) {
      const body = stage.body(stage.box([2, 1, 4]), [0, 0, 0], { ...settings, parent });
      expectNear(body.inertiaTensor, [17000 / 12, 20000 / 12, 5000 / 12], 0.01);
      expectNear(body.centerOfMass, [0, -0.8, 0]);
      body.shapes[0].size.set(1, 1, 1);
      expectNear(body.inertiaTensor, [1000 / 6, 1000 / 6, 1000 / 6], 0.01);
    }
  });

  test("a very stiff spring is a rope, from which a body does not rebound", ({ stage }) => {
    const weight = stage.body(stage.sphere(0.1), [0, 0, 0]);
    const rope = {
      automaticConnectedAnchor: false,
      connectedAnchor: [0, 0, 0],
      maxDistance: 2,
      tolerance: 0,
    };
    stage.joint("SpringJoint", weight, { ...rope, stiffness: 1e10 });
    stage.step(40);
    stage.step(60, () => expectNear(positionOf(weight).y, -2, 0.02));
    weight.mass = 1e8;
    weight.linearDamping = 10;
    stage.step(120);
    expectNear(positionOf(weight).y, -2 - (1e8 * G) / 1e10, 0.01);
  });

  test("a kinematic box that jumps into a resting one eases it aside", ({ stage }) => {
    stage.floor();
    const pusher = stage.kinematic(stage.box(), [-1.05, 0.5, 0]);
    const box = stage.body(stage.box(), [0, 0.5, 0]);
    stage.step(5);
    pusher.move(stage.vector(-0.85, 0.5, 0));
    stage.step(180);
    expectNear(positionOf(box).x, 0.2, 0.07);
  });

  test("a kinematic box that goes on moving strikes at its speed, and a jump carries its riders", ({
    stage,
  }) => {
    const bat = stage.kinematic(stage.box(), [-1.05, 9, 0]);
    const ball = stage.body(stage.sphere(), [0, 9, 0], { useGravity: false });
    const lift = stage.kinematic(stage.box(), [9, 0, 0]);
    const rider = stage.body(stage.box(), [9, 1, 0]);
    stage.step(5);
    lift.move(stage.vector(9, 0.05, 0));
    stage.step(1);
    expectNear(rider.linearVelocity.y, 0.05 / DT, 0.3);
    stage.step(4, (step) => bat.move(stage.vector(-0.85 + 0.2 * step, 9, 0)));
    expectNear(ball.linearVelocity.x, 0.2 / DT, 0.5);
  });

  test.for([
    [0.015, []],
    [0.03, []],
    [0.1, ["CollisionExit", "CollisionEnter"]],
  ])("a contact holds within both contact offsets: a hop of %f m gives %j", ([height, events], { stage }) => {
    stage.floor();
    const ball = stage.body(stage.sphere(), [0, 0.5, 0]);
    const heard = stage.listen(ball);
    stage.step(10);
    heard.length = 0;
    ball.linearVelocity = stage.vector(0, Math.sqrt(2 * G * height), 0);
    stage.step(40);
    expect(heard.changes()).toEqual(events);
  });

  test("a body that stays just clear of another gets its exit in the end, unless it is destroyed", ({
    stage,
  }) => {
    const heard = stage.listen(stage.floor());
    const balls = [0, 3].map((x) => stage.body(stage.sphere(), [x, 0.5, 0]));
    stage.step(5);
    for (const ball of balls) {
      ball.useGravity = false;
      ball.entity.transform.position.y = 0.53;
    }
    heard.length = heard.others.length = 0;
    stage.step(3);
    balls[0].entity.destroy();
    expect(heard).toEqual([]);
    stage.step(20);
    expect([[...heard], heard.others[0] === balls[1].shapes[0]]).toEqual([["CollisionExit"], true]);
  });

  test("what is welded to a kinematic holder is teleported with it, and once only if it is its child", ({
    stage,
  }) => {
    const holder = stage.kinematic(stage.sphere(0.1), [0, 5, 0]);
    const [first, second] = [1, 2].map((x) => stage.body(stage.sphere(0.2), [x, 5, 0]));
    const child = stage.body(stage.sphere(0.2), [0, -1, 0], { parent: holder.entity });
    stage.joint("FixedJoint", first, { connectedCollider: holder });
    stage.joint("FixedJoint", first, { connectedCollider: second });
    stage.joint("FixedJoint", child, { connectedCollider: holder });
    stage.step(5);
    holder.entity.transform.setPosition(10, 5, 0);
    holder.entity.transform.setRotation(0, 90, 0);
    for (let step = 0; step < 3; step++) {
      stage.step();
      expectNear(positionOf(first), [10, 5, -1], 0.05);
      expectNear(positionOf(second), [10, 5, -2], 0.1);
      expectNear(positionOf(child), [10, 4, 0], 0.05);
    }
  });

  test("an arm that hits a hard limit rests there", ({ stage }) => {
    const arm = stage.body(stage.box([2, 0.2, 0.2]), [1, 0, 0], { useGravity: false });
    const limits = stage.assign(new stage.galacean.JointLimits(), { min: -5, max: 5 });
    const hinge = stage.joint("HingeJoint", arm, {
      anchor: [-1, 0, 0],
      axis: [0, 0, 1],
      limits,
      useLimits: true,
    });
    stage.step();
    stage.assign(arm, { angularVelocity: [0, 0, 390], linearVelocity: [0, 390 * DEGREE, 0] });
    stage.step(120);
    expectNear(hinge.angle, -5, 0.3);
  });

  test.for([
    [1, 0, 0],
    [0, 3, 0],
    [0, -1, 0],
  ])("a ray that starts on a surface hits it at 0, pointing along (%i, %i, %i)", (direction, { stage }) => {
    const floor = stage.floor();
    stage.fixed(stage.box(), [60, 0, 3]);
    const hit = stage.ray([50, 0, 3], direction);
    expect([hit.entity === floor.entity, hit.distance]).toEqual([true, 0]);
    expectNear(hit.point, [50, 0, 3]);
    if (direction[1] >= 0)
      expectNear(
        hit.normal,
        stage
          .vector(...direction)
          .normalize()
          .negate(),
      );
    expect(stage.ray([50, 0.001, 3], [0, 1, 0])).toBe(null);
  });

  test("a controller's first move from sunk in the ground has the flag Down", ({ stage }) => {
    stage.floor();
    const [sunk, standing] = [0.9, 1.02].map((y, index) =>
      stage.controller(stage.capsule(), [5 * index, y, 0]),
    );
    stage.step();
    expect([sunk, standing].map((walker) => walker.move(stage.vector(0.1, 0, 0), 0, DT))).toEqual([4, 0]);
  });
});

test.for([
  [undefined, 1],
  ["physx", 2],
])(
  "with the option friction: %s, a box slides as with %i times the coefficient",
  async ([friction, factor]) => {
    const stage = await createStage("1.6", { friction });
    stage.floor(stage.friction(0.4));
    const boxes = [0, 2].map((combine) =>
      stage.body(stage.box([1, 0.2, 1], stage.friction(0.4, 0.4, combine)), [0, 0.1, 2 * combine]),
    );
    stage.step(5);
    for (const box of boxes) box.linearVelocity = stage.vector(10, 0, 0);
    stage.step(30);
    const coefficients = boxes.map((box) => (10 - box.linearVelocity.x) / (G / 2));
    expectNear(coefficients, [0.4 * factor, 0.16 * factor], 0.02);
    stage.backend.destroy();
  },
);

import { describe, expect, test } from "vitest";
import { DEGREE, DT, expectNear, G, positionOf, rotationOf, useStage } from "./support.js";

const FREE = { useGravity: false, angularDamping: 0 };

describe("motion", () => {
  useStage();

  test("gravity is the scene's, unless a body opts out", ({ stage }) => {
    stage.physics.gravity = stage.vector(2, 0, 0);
    const [falls, floats] = [true, false].map((useGravity, index) =>
      stage.body(stage.sphere(), [0, 5 * index, 0], { useGravity }),
    );
    stage.step(60);
    expectNear(falls.linearVelocity, [2, 0, 0], 1e-3);
    expectNear(floats.linearVelocity, [0, 0, 0]);
  });

  test("angular velocity and its limit are in degrees a second", ({ stage }) => {
    const free = stage.body(stage.sphere(), [0, 0, 0], { ...FREE, angularVelocity: [0, 0, 60] });
    const capped = stage.body(stage.sphere(), [5, 0, 0], {
      ...FREE,
      maxAngularVelocity: 40,
      angularVelocity: [0, 0, 600],
    });
    stage.step(60);
    expectNear(rotationOf(free), [0, 0, 60], 0.05);
    expectNear(capped.angularVelocity, [0, 0, 40], 0.05);
  });

  test("forces and torques are in world space, add up, last one step and wake the body", ({ stage }) => {
    const body = stage.body(stage.sphere(1), [0, 0, 0], { ...FREE, mass: 5, rotation: [30, 60, 90] });
    stage.step(60);
    expect(body.isSleeping()).toBe(true);
    body.applyForce(stage.vector(300, 0, 0));
    body.applyForce(stage.vector(300, 0, 300));
    stage.step(5);
    expectNear(body.linearVelocity, [2, 0, 1]);
    body.sleep();
    body.applyTorque(stage.vector(0, 60, 0));
    body.applyTorque(stage.vector(0, 60, 0));
    stage.step(5);
    expectNear(body.angularVelocity, [0, 1 / DEGREE, 0], 0.01);
  });

  test("a teleport keeps velocity", ({ stage }) => {
    const body = stage.body(stage.sphere(), [0, 0, 0], { ...FREE, linearVelocity: [6, 0, 0] });
    stage.step(3);
    body.entity.transform.setPosition(0, 50, 0);
    stage.step(10);
    expectNear(positionOf(body), [1, 50, 0]);
  });

  test.for([1 / 60, 1 / 20])(
    "damping scales velocity by max(0, 1 - damping dt) in a step of %f s",
    (step, { stage }) => {
      const bodies = [5, 90].map((damping, index) =>
        stage.body(stage.sphere(), [0, 5 * index, 0], {
          useGravity: false,
          linearDamping: damping,
          angularDamping: damping,
          linearVelocity: [10, 0, 0],
          angularVelocity: [100, 0, 0],
        }),
      );
      stage.physics.fixedTimeStep = step;
      stage.step();
      expectNear(bodies[1].linearVelocity.x, 0);
      stage.step(4);
      expectNear(bodies[0].linearVelocity.x, 10 * (1 - 5 * step) ** 5, 1e-3);
      expectNear(bodies[0].angularVelocity.x, 100 * (1 - 5 * step) ** 5, 1e-2);
    },
  );

  test("solver iterations are ignored", ({ stage }) => {
    const hashes = [1, 50].map((solverIterations) => {
      const other = stage.another();
      other.floor();
      other.body(other.box(), [0, 1, 0], { rotation: [10, 20, 30], solverIterations });
      other.step(40);
      return stage.backend.getScene(other.scene).stateHash();
    });
    expect(hashes[0]).toBe(hashes[1]);
  });

  test("maxDepenetrationVelocity caps how fast an overlap parts", ({ stage }) => {
    stage.floor();
    const body = stage.body(stage.box(), [0, 0.1, 0], {
      ...FREE,
      sleepThreshold: 0,
      maxDepenetrationVelocity: 0.2,
    });
    stage.step(30);
    expectNear(positionOf(body).y, 0.2, 0.02);
  });

  test.for([0, 1, 2])("constraints freeze world axis %i", (axis, { stage }) => {
    const start = { ...FREE, rotation: [20, 40, 60] };
    const slider = stage.body(stage.sphere(), [0, 0, 0], { ...start, constraints: 1 << axis });
    const spinner = stage.body(stage.sphere(1), [9, 0, 0], { ...start, mass: 2.5, constraints: 8 << axis });
    slider.applyForce(stage.vector(60, 60, 60));
    spinner.applyTorque(stage.vector(60, 60, 60));
    stage.step();
    const expected = [1, 1, 1].with(axis, 0);
    expectNear(slider.linearVelocity, expected);
    expectNear(spinner.angularVelocity.clone().scale(DEGREE), expected, 1e-3);
  });

  test.for([0, 1, 2, 3])(
    "detection mode %i stops a bullet at a thin static wall",
    (collisionDetectionMode, { stage }) => {
      stage.fixed(stage.box([0.05, 9, 9]), [10, 0, 0]);
      const bullet = stage.body(stage.sphere(0.05), [0, 0, 0], {
        ...FREE,
        collisionDetectionMode,
        linearVelocity: [250, 0, 0],
      });
      stage.step(10);
      expect(positionOf(bullet).x).toBeLessThan(10);
    },
  );

  test.for([2, 3])("detection mode %i also stops it at a moving one", (collisionDetectionMode, { stage }) => {
    const wall = stage.body(stage.box([0.05, 9, 9]), [10, 0, 0], {
      ...FREE,
      mass: 1000,
      linearVelocity: [0, 0, 1],
    });
    const bullet = stage.body(stage.sphere(0.05), [0, 0, 0], {
      ...FREE,
      collisionDetectionMode,
      linearVelocity: [250, 0, 0],
    });
    stage.step(10);
    expect(positionOf(bullet).x).toBeLessThan(positionOf(wall).x);
  });
});

describe("mass", () => {
  useStage();

  test("is spread by volume over the shapes that are not triggers", ({ stage }) => {
    const trigger = stage.box([4, 4, 4], { position: [0, 9, 0], isTrigger: true });
    const body = stage.body(
      [stage.box([1, 1, 1]), stage.box([1, 1, 3], { position: [4, 0, 0] }), trigger],
      [0, 0, 0],
      { mass: 4 },
    );
    expectNear(body.centerOfMass, [3, 0, 0]);
    expectNear(body.inertiaTensor, [1 / 6 + 2.5, 1 / 6 + 2.5 + 12, 1 / 6 + 0.5 + 12], 1e-3);
  });

  test("gives inertia (1, 1, 1) without a solid shape", ({ stage }) => {
    const shape = stage.sphere(1);
    const body = stage.body(shape, [0, 0, 0], { mass: 5 });
    expectNear(body.inertiaTensor, [2, 2, 2]);
    shape.isTrigger = true;
    expectNear(body.inertiaTensor, [1, 1, 1]);
    shape.isTrigger = false;
    body.clearShapes();
    expectNear(body.inertiaTensor, [1, 1, 1]);
  });

  test("inertia is three principal moments, and 0 locks that axis", ({ stage }) => {
    const body = stage.body(stage.box(), [0, 0, 0], {
      ...FREE,
      automaticInertiaTensor: false,
      inertiaTensor: [2, 0, 4],
    });
    body.applyTorque(stage.vector(6, 6, 6));
    stage.step();
    expectNear(body.angularVelocity.clone().scale(DEGREE), [0.05, 0, 0.025], 1e-3);
  });

  test("a body turns about a centre of mass set by hand", ({ stage }) => {
    const settings = {
      ...FREE,
      automaticCenterOfMass: false,
      centerOfMass: [1, 0, 0],
      angularVelocity: [0, 0, 180],
    };
    const body = stage.body(stage.sphere(), [0, 0, 0], settings);
    stage.step(60);
    expectNear(positionOf(body), [2, 0, 0], 0.01);
  });

  test("with nothing automatic, a new mass changes the mass alone", ({ stage }) => {
    const settings = { ...FREE, mass: 5, automaticInertiaTensor: false, automaticCenterOfMass: false };
    const body = stage.body(stage.sphere(1, { position: [0, 1, 0] }), [0, 0, 0], settings);
    body.mass = 10;
    body.applyForce(stage.vector(600, 0, 0));
    stage.step();
    expectNear(body.linearVelocity, [1, 0, 0]);
    expectNear(body.inertiaTensor, [2, 2, 2]);
    expectNear(body.centerOfMass, [0, 1, 0]);
  });

  test("resizing and scaling refresh automatic values, and spare the others", ({ stage }) => {
    const shape = stage.sphere(1, { position: [1, 0, 0] });
    const body = stage.body(shape, [0, 0, 0], { ...FREE, mass: 5 });
    shape.radius = 2;
    expectNear(body.inertiaTensor, [8, 8, 8]);
    body.entity.transform.setScale(2, 2, 2);
    stage.step();
    expectNear(body.inertiaTensor, [32, 32, 32], 1e-3);
    expectNear(body.centerOfMass, [2, 0, 0]);
    stage.assign(body, { automaticInertiaTensor: false, inertiaTensor: [1, 2, 3] });
    shape.radius = 1;
    expectNear(body.inertiaTensor, [1, 2, 3]);
  });

  test("0 makes a body that nothing pushes", ({ stage }) => {
    const anvil = stage.body(stage.box(), [0, 0, 0], { ...FREE, mass: 0 });
    stage.body(stage.sphere(), [-2, 0, 0], { ...FREE, linearVelocity: [5, 0, 0] });
    stage.step(60);
    expectNear(positionOf(anvil), [0, 0, 0], 1e-3);
  });
});

describe("sleep", () => {
  useStage();

  test("a body sleeps under a twelfth of the speed that has the threshold's energy per kilogram, and at 0 never", ({
    stage,
  }) => {
    const cases = [
      [0.005, 0.008, true],
      [0.005, 0.009, false],
      [0.005, 0.02, false],
      [2, 0.16, true],
      [2, 0.17, false],
      [0, 0, false],
    ];
    const bodies = cases.map(([sleepThreshold, speed], index) =>
      stage.body(stage.sphere(), [0, 3 * index, 0], {
        ...FREE,
        mass: 7,
        sleepThreshold,
        linearVelocity: [speed, 0, 0],
      }),
    );
    stage.step(120);
    expect(bodies.map((body) => body.isSleeping())).toEqual(cases.map(([, , sleeps]) => sleeps));
  });

  test("a still body sleeps after about 0.4 s, and sleep and wakeUp act at once", ({ stage }) => {
    const body = stage.body(stage.sphere(), [0, 0, 0], FREE);
    stage.step(20);
    expect(body.isSleeping()).toBe(false);
    stage.step(15);
    expect(body.isSleeping()).toBe(true);
    body.useGravity = true;
    body.wakeUp();
    expect(body.isSleeping()).toBe(false);
    stage.step(5);
    body.sleep();
    const height = positionOf(body).y;
    stage.step(5);
    expect([body.isSleeping(), positionOf(body).y]).toEqual([true, height]);
  });

  test.for([
    ["is disabled", (floor) => Object.assign(floor, { enabled: false })],
    ["is destroyed", (floor) => floor.entity.destroy()],
    ["loses its shape", (floor) => floor.clearShapes()],
    ["moves", (floor) => floor.entity.transform.setPosition(0, -20, 0)],
    ["shrinks", (floor) => floor.entity.transform.setScale(1, 0.1, 1)],
  ])("a body wakes when its support %s", ([, change], { stage }) => {
    const floor = stage.floor();
    const body = stage.body(stage.box(), [0, 0.5, 0]);
    stage.step(60);
    expect(body.isSleeping()).toBe(true);
    change(floor);
    stage.step(30);
    expect(positionOf(body).y).toBeLessThan(0.1);
  });
});

describe("a kinematic body", () => {
  useStage();

  test("moves to a position, a rotation or both in the next step, and stops", ({ stage }) => {
    const body = stage.kinematic(stage.box());
    const expectPose = (position, angles) => {
      stage.step(3);
      expectNear(positionOf(body), position);
      expectNear(rotationOf(body), angles, 0.01);
      expectNear(stage.backend.getCollider(body).getPosition(), position);
    };
    body.move(stage.vector(1, 0, 0));
    expectNear(positionOf(body), [0, 0, 0]);
    expectPose([1, 0, 0], [0, 0, 0]);
    body.move(stage.turn(0, 30, 0));
    expectPose([1, 0, 0], [0, 30, 0]);
    body.move(stage.vector(0, 2, 0), stage.turn(20, 0, 0));
    expectPose([0, 2, 0], [20, 0, 0]);
    body.move(stage.vector(0, 0, 3));
    body.move(stage.turn(0, 0, 10));
    expectPose([0, 0, 3], [0, 0, 10]);
  });

  test("pushes and carries", ({ stage }) => {
    const platform = stage.kinematic(stage.box([4, 1, 4]), [0, -0.5, 0]);
    const rider = stage.body(stage.box(), [0, 0.5, 0]);
    const ahead = stage.body(stage.sphere(0.25), [2.5, -0.5, 0], FREE);
    stage.step(120, (step) => platform.move(stage.vector((step + 1) * DT, -0.5, 0)));
    expectNear(rider.linearVelocity, [1, 0, 0], 0.01);
    expect(positionOf(ahead).x).toBeGreaterThan(4.2);
  });

  test("is the only kind that move affects", ({ stage }) => {
    const body = stage.body(stage.box(), [0, 0, 0], FREE);
    body.move(stage.vector(5, 0, 0));
    stage.step(2);
    expectNear(positionOf(body), [0, 0, 0]);
  });

  test("starts still, ignores forces and velocities, and falls from rest once dynamic again", ({ stage }) => {
    const body = stage.body(stage.box(), [0, 0, 0], {
      mass: 3,
      linearVelocity: [6, 0, 0],
      angularVelocity: [0, 90, 0],
    });
    stage.step(10);
    const stop = positionOf(body).clone();
    stage.assign(body, { isKinematic: true, linearVelocity: [1, 1, 1], angularVelocity: [9, 9, 9] });
    body.applyForce(stage.vector(100, 0, 0));
    body.applyTorque(stage.vector(100, 0, 0));
    stage.step(10);
    expectNear(positionOf(body), stop);
    expectNear(body.linearVelocity, [0, 0, 0]);
    expectNear(body.angularVelocity, [0, 0, 0]);
    expectNear(body.inertiaTensor, [0.5, 0.5, 0.5]);
    body.isKinematic = false;
    stage.step(60);
    expectNear(body.linearVelocity, [0, -G, 0], 1e-3);
  });
});

describe("materials", () => {
  useStage();

  const PAIRS = [
    [0, 0, (a, b) => (a + b) / 2],
    [1, 0, Math.min],
    [1, 2, (a, b) => a * b],
    [3, 2, Math.max],
  ];

  test.for(PAIRS)(
    "friction modes %i and %i combine by the higher, and a flat face obeys Coulomb's law",
    ([first, second, combine], { stage }) => {
      stage.floor(stage.friction(0.8, 0.8, first));
      const box = stage.body(stage.box([1, 0.2, 1], stage.friction(0.4, 0.4, second)), [0, 0.1, 0]);
      stage.step(5);
      box.linearVelocity = stage.vector(10, 0, 0);
      stage.step(30);
      expectNear((10 - box.linearVelocity.x) / (G / 2), combine(0.8, 0.4), 0.01);
    },
  );

  test.for(PAIRS)("bounce modes %i and %i combine by the higher", ([first, second, combine], { stage }) => {
    stage.floor({ material: stage.material({ bounciness: 0.8, bounceCombine: first }) });
    const material = stage.material({ bounciness: 0.4, bounceCombine: second });
    const ball = stage.body(stage.sphere(0.5, { material }), [0, 1, 0], {
      ...FREE,
      linearVelocity: [0, -5, 0],
    });
    stage.step(20);
    expectNear(ball.linearVelocity.y / 5, combine(0.8, 0.4), 0.01);
  });

  test("static friction holds until slip, and then dynamic friction applies", ({ stage }) => {
    const rough = stage.friction(0.8, 0.2);
    stage.floor(rough);
    const box = stage.body(stage.box([1, 0.2, 1], rough), [0, 0.1, 0]);
    const pull = (share, steps) => stage.step(steps, () => box.applyForce(stage.vector(share * G, 0, 0)));
    stage.step(10);
    pull(0.7, 60);
    expectNear(positionOf(box).x, 0, 0.005);
    pull(0.9, 20);
    const speed = box.linearVelocity.x;
    pull(0.7, 60);
    expectNear(box.linearVelocity.x - speed, 0.5 * G, 0.05);
  });

  test("a destroyed material still serves its shapes, but its setters throw", ({ stage }) => {
    const ice = stage.friction(0);
    stage.floor(ice);
    const box = stage.body(stage.box([1, 1, 1], ice), [0, 0.5, 0], {
      enabled: false,
      linearVelocity: [2, 0, 0],
    });
    ice.material.destroy();
    box.enabled = true;
    expect(() => stage.assign(ice.material, { dynamicFriction: 1 })).toThrow(/material was destroyed/);
    stage.step(60);
    expectNear(box.linearVelocity.x, 2, 0.01);
  });
});

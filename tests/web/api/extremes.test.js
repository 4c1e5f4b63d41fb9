import { createPhysics } from "scree-physics";
import { describe, expect, test } from "vitest";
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
  length,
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
const all = (size) => vec(size, size, size);

/** Each adds something extreme near the origin, and returns the colliders that must stay finite. */
const EXTREMES = {
  "10,000 spheres at one point": (scene) =>
    Array.from({ length: 10000 }, () => addDynamic(scene, sphere(), vec(0, 5, 0))),
  "a mass ratio of 10⁹": (scene) =>
    [1e-3, 1e6, 1e-3].map((mass, level) => addDynamic(scene, cube(), vec(0, 0.5 + level, 0), { mass })),
  "the widest mass ratio, joined": (scene) => {
    const [a, b] = [1e-9, 1e18].map((mass, level) =>
      addDynamic(scene, cube(), vec(level, 0.5 + level, 0), { mass }),
    );
    scene.addJoint({ type: "fixed", a, b, anchor: Y });
    scene.addJoint({
      type: "hinge",
      a,
      anchor: vec(),
      axis: Z,
      motor: { velocity: 1e6, maxTorque: Infinity },
    });
    return [a, b];
  },
  "shapes of no size": (scene) =>
    [sphere(0), cube(0), capsule(0, 0), capsule(0, 1), box(1, 0, 1)].flatMap((shape) => [
      addDynamic(scene, shape, Y),
      addDynamic(scene, shape, Y),
    ]),
  "shapes of the least size": (scene) =>
    [1e-30, 1e-15, 1e-6].flatMap((size) =>
      [sphere(size), cube(size)].map((shape) => addDynamic(scene, shape, Y)),
    ),
  "shapes of the largest size": (scene) =>
    [sphere(1e6), cube(1e6), capsule(1e6, 1e6)].map((shape) =>
      addDynamic(scene, { ...shape, density: 1e18 }, Y),
    ),
  "a needle that spins": (scene) => [
    addDynamic(scene, box(1e-4, 1e3, 1e-4), vec(0, 600, 0), { angularVelocity: all(1e18) }),
  ],
  "no density and no shapes": (scene) => [
    addDynamic(scene, cube(1, { density: 0 }), Y),
    scene.addCollider({ type: "dynamic" }),
  ],
  "the least and the most inertia": (scene) =>
    [vec(1e-19, 1e18, 1), all(1e-19)].map((inertia) =>
      addDynamic(scene, cube(), Y, { inertia, centerOfMass: all(1e6), angularVelocity: all(9) }),
    ),
  "the largest pushes on the least mass": (scene) => {
    const body = addDynamic(scene, sphere(1e-6), Y, { mass: 1e-9 });
    body.applyImpulse(all(1e18), all(-1e7));
    body.applyForce(all(1e18), vec(1e7, -1e7, 0));
    body.applyAngularImpulse(all(1e18));
    return [body];
  },
  "the most damping, friction and bounce": (scene) =>
    [0, 1e18].map((linearDamping) =>
      addDynamic(scene, cube(1, { friction: 1e6, restitution: 100, restitutionCombine: "max" }), Y, {
        linearDamping,
        angularDamping: linearDamping,
        gravityScale: 1e6,
      }),
    ),
  "the stiffest spring, stretched across the world": (scene) => {
    const a = addDynamic(scene, sphere(), Y, { mass: 1e-9 });
    scene.addJoint({
      type: "spring",
      a,
      anchor: Y,
      anchorB: all(1e7),
      maxDistance: 0,
      stiffness: 1e18,
      damping: 1e18,
    });
    scene.addJoint({ type: "spring", a, anchor: Y, anchorB: Y, minDistance: 1e7 });
    return [a];
  },
  "joints that contradict each other": (scene) => {
    const a = addDynamic(scene, cube(), Y);
    for (const [x, type] of ["fixed", "ball", "hinge"].entries()) {
      scene
        .addJoint({ type, a, anchor: all(1e7), axis: X, massScaleA: 1e-6 })
        .setFrameB({ position: vec(x), rotation: turn(Z, 3) });
    }
    return [a];
  },
  "a kinematic box that crosses the world in a step": (scene) => {
    const mover = addKinematic(scene, cube(), vec(-1, 0.5, 0));
    mover.moveTo(vec(1e7, 0.5, 0), turn(Y, 3));
    return [mover, addDynamic(scene, cube(), vec(0, 0.5, 0))];
  },
  "a body crushed into the floor": (scene) => [
    addDynamic(scene, cube(), vec(0, 0.5, 0)),
    addKinematic(scene, cube(9), vec(0, 6, 0), { linearVelocity: vec(0, -20, 0) }),
  ],
  "a kilometre box on millimetre cells": (scene) => {
    addGrid(scene, { voxelSize: 1e-3 }).fill(all(-100), all(100), 1);
    return [addDynamic(scene, cube(1000), vec(0, 500, 0), { rotation: turn(X, 0.01) })];
  },
  "a body at the edge of the world and of a grid": (scene) => {
    addGrid(scene, { voxelSize: 9.5 }).fill(all(2 ** 20 - 4), all(2 ** 20 + 1), 1);
    return [all(1e7), all(9.5 * 2 ** 20)].map((position) =>
      addDynamic(scene, cube(), position, { linearVelocity: all(400) }),
    );
  },
};

function expectFinite(colliders) {
  const sum = (body) =>
    [body.getPosition(), body.getRotation(), body.getLinearVelocity(), body.getAngularVelocity()].reduce(
      (total, vector) => total + length(vector),
      body.mass,
    );
  expect(colliders.filter((body) => !Number.isFinite(sum(body))).length).toBe(0);
}

describe.each([DT, 1e-9, 10])("in steps of %d s", (dt) => {
  test.each(Object.entries(EXTREMES))("%s stays finite, and harms nothing else", (_, addExtreme) => {
    let steps;
    const bystanderAfter = (add) => {
      const scene = makeScene();
      scene.setLayerCollision(0, 1, false);
      addGround(scene);
      addGround(scene).layer = 1;
      const bystander = addDynamic(scene, sphere(), vec(50, 0.7, 50), { layer: 1 });
      const colliders = add(scene);
      steps ??= colliders.length > 1000 || dt > 1 ? 3 : 60;
      for (let step = 0; step < steps; step++) scene.update(dt);
      expectFinite(colliders);
      const position = bystander.getPosition();
      scene.destroy();
      return position;
    };
    const beside = bystanderAfter(addExtreme);
    expect(Number.isFinite(beside.y)).toBe(true);
    if (dt < 1)
      expectNear(
        beside,
        bystanderAfter(() => []),
        2e-3,
      );
  });
});

test("a crowd of 10,000 at one point lands on the floor, and one of 100 parts", () => {
  const scene = makeScene();
  addGround(scene);
  const [large, small] = [
    [10000, 50],
    [100, 0],
  ].map(([length, x]) =>
    Array.from({ length }, (_, index) =>
      addDynamic(scene, sphere(), vec(x + index / 1e6, 0.6, (index % 7) / 1e6)),
    ),
  );
  run(scene, 240);
  for (const body of large) expectNear(body.getPosition().y, 0.5, 0.01);
  for (const body of small)
    expect(scene.overlap(sphere(0.45), { position: body.getPosition() }).length).toBe(1);
  scene.destroy();
});

test.each([
  ["planks", box(1, 0.05, 0.2), 3000, 0.5],
  ["rods", capsule(0.02, 1), 3000, 0.3],
  ["balls", sphere(), 10000, 3],
])(
  "a crowd of %s in a small space takes little memory, and stops nothing else",
  async (_, shape, count, side) => {
    const physics = await createPhysics({ threads: 1, maxMemoryBytes: 2 ** 28 });
    const scene = physics.createScene();
    const random = seededRandom(count);
    for (let index = 0; index < count; index++) addDynamic(scene, shape, random.vector(side / 2));
    const bystander = addDynamic(scene, sphere(), vec(50, 0, 0));
    run(scene, 6);
    expectNear(bystander.getLinearVelocity().y, -9.81 * 6 * DT, 1e-3);
    physics.destroy();
  },
);

test("a raft carries 900 balls, though some were dropped deep into it", () => {
  const scene = makeScene();
  addGround(scene);
  const balls = Array.from({ length: 900 }, (_, index) =>
    addDynamic(
      scene,
      sphere(0.2),
      vec((index % 30) - 14.5, index % 10 ? 1.2 : 0.9, Math.floor(index / 30) - 14.5),
    ),
  );
  addDynamic(scene, box(32, 1, 32), vec(0, 0.5, 0), { mass: 1e4 });
  run(scene, 60);
  for (const ball of balls) expectNear(ball.getPosition().y, 1.2, 0.02);
  scene.destroy();
});

describe("a deck with beams built into it carries 2,500 crates", () => {
  const beam = (index) => ({ ...box(0.3, 0.12, 50), position: vec(index - 9.5, -0.06, 0) });

  test.each([
    ["kinematic", { type: "kinematic" }, 10],
    ["kinematic and reporting all contacts", { type: "kinematic", reportsAllContacts: true }, 10],
    ["static", { type: "static" }, 0],
  ])("%s", (_, desc, speed) => {
    const scene = makeScene();
    const linearVelocity = vec(speed, 0, 0);
    const crates = Array.from({ length: 2500 }, (_, index) =>
      addDynamic(scene, box(0.4, 0.4, 0.4), vec((index % 50) - 24.5, 0.3, Math.floor(index / 50) - 24.5), {
        linearVelocity,
      }),
    );
    const beams = Array.from({ length: 20 }, (_, index) => beam(index));
    scene.addCollider({ type: "kinematic", linearVelocity, shapes: beams });
    scene.addCollider({ ...desc, linearVelocity, shapes: [box(52, 0.2, 52)] });
    for (let step = 0; step < 30; step++) {
      scene.update(DT);
      expect(Math.min(...crates.map((crate) => crate.getPosition().y))).toBeGreaterThan(0.295);
    }
    scene.destroy();
  });
});

test.each([
  ["600 balls in a cube of 1.2 m", 600, 0],
  ["20 balls among 2,500 particles that collide with nothing", 20, 2500],
])("a crowd of %s parts", (_, count, particles) => {
  const scene = makeScene({ gravity: vec(0, 0, 0) });
  const random = seededRandom(count);
  scene.setLayerCollision(1, 0, false);
  scene.setLayerCollision(1, 1, false);
  for (let index = 0; index < particles; index++)
    addDynamic(scene, sphere(0.02), random.vector(0.3), { layer: 1 });
  const side = particles ? 0.3 : 1.2;
  const balls = Array.from({ length: count }, () => addDynamic(scene, sphere(), random.vector(side / 2)));
  run(scene, 240);
  for (const ball of balls)
    expect(scene.overlap(sphere(0.45), { position: ball.getPosition() }, { layerMask: 1 }).length).toBe(1);
  scene.destroy();
});

test("a body that falls for ever stops at the world's edge", () => {
  const scene = makeScene({ substeps: 1 });
  const ball = addDynamic(scene, sphere());
  for (let step = 0; step < 3000; step++) scene.update(10);
  expectFinite([ball]);
  expectNear(ball.getPosition().y, -1e7, 1e4);
  ball.setTransform(ball.getPosition(), ball.getRotation());
});

test("shifting the origin again and again leaves every position within the limit", () => {
  const scene = makeScene();
  const colliders = [addStatic(scene, cube()), addDynamic(scene, cube(), Y)];
  for (let shift = 0; shift < 100; shift++) {
    scene.shiftOrigin(all(1e7));
    run(scene, 1);
  }
  for (const collider of colliders) collider.setTransform(collider.getPosition());
});

test("-0 and denormal numbers count as 0", () => {
  const hashOf = (zero) => {
    const scene = makeScene({ gravity: vec(zero, -10, zero) });
    addGround(scene, { friction: zero });
    const desc = { rotation: { ...all(zero), w: 1 }, linearVelocity: all(zero), linearDamping: zero };
    addDynamic(scene, capsule(0.5, zero), vec(zero, 0.5, zero), desc).applyTorque(all(zero));
    run(scene, 5);
    return scene.stateHash();
  };
  for (const zero of [-0, 5e-324, 1e-40]) expect(hashOf(zero)).toBe(hashOf(0));
});

test("an edit past the limit is refused at once, by stating it, and emptying has none", () => {
  const grid = addGrid(makeScene());
  grid.set(1, 2, 3, 1);
  const edits = [
    () => grid.fill(all(-1e6), all(1e6), 1),
    () => grid.fillSphere(vec(), 1e6, 1),
    () => grid.getRegion(vec(), all(1e6)),
    () => grid.setRegion(vec(), all(1e6), new Uint8Array(1)),
  ];
  for (const edit of edits)
    expect(edit).toThrow(
      expect.objectContaining({ name: "RangeError", message: expect.stringContaining(`${2 ** 27}`) }),
    );
  expect(grid.get(1, 2, 3)).toBe(1);
  grid.unload(all(-(2 ** 20)), all(2 ** 20));
  expect(grid.get(1, 2, 3)).toBe(0);
});

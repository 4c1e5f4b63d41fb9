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
  distance,
  expectNear,
  length,
  recordEvents,
  rotate,
  run,
  scale,
  sharedEngine,
  sphere,
  vec,
  WEIGHTLESS,
  Z,
} from "./support.js";

const makeScene = sharedEngine();

const BULLETS = [
  ["sphere", sphere(0.025)],
  ["box", cube(0.05)],
  ["capsule", capsule(0.015, 0.02)],
];

/** Each has its near face at x = 0. */
const WALLS = [
  ["2 cm wall", (scene) => addStatic(scene, box(0.02, 400, 400), vec(0.01))],
  ["one-cell voxel wall", (scene) => addGrid(scene).fill(vec(0, -100, -100), vec(1, 100, 100), 1)],
  [
    "wall of 10 cm voxels",
    (scene) => addGrid(scene, { voxelSize: 0.1 }).fill(vec(0, -700, -700), vec(1, 700, 700), 1),
  ],
];

describe.each(WALLS)("a %s", (_, addWall) => {
  test.each(BULLETS)("stops a 5 cm %s at 400 m/s from 1,000 directions", (_, shape) => {
    const random = seededRandom(4);
    const scene = makeScene(WEIGHTLESS);
    addWall(scene);
    scene.setLayerCollision(1, 1, false);
    const bullets = Array.from({ length: 1000 }, () => {
      const direction = { ...random.vector(1), x: random.range(0.2, 1) };
      const linearVelocity = scale(direction, 400 / length(direction));
      const position = { ...random.vector(3), x: -random.range(0.1, linearVelocity.x / 30) };
      const spin = { rotation: random.rotation(), angularVelocity: random.vector(20) };
      return addDynamic(scene, shape, position, { layer: 1, linearVelocity, ...spin });
    });
    run(scene, 8, (step) => {
      const through = bullets.filter((bullet) => bullet.getPosition().x > 0);
      expect(through.length, `bullets past the face at step ${step}`).toBe(0);
    });
    // A box that lands on a corner may still be turning its last spin into speed.
    expect(bullets.filter((bullet) => bullet.getLinearVelocity().x > 20).length).toBe(0);
    scene.destroy();
  });
});

describe.each(BULLETS)("a fast %s", (_, shape) => {
  const FAST = { linearVelocity: vec(300) };

  test.each([
    ["dynamic", addDynamic],
    ["kinematic", addKinematic],
  ])("that is continuous hits a thin %s plate", (_, addPlate) => {
    const scene = makeScene(WEIGHTLESS);
    const plate = addPlate(scene, box(0.05, 4, 4), vec(), { linearVelocity: vec(-2) });
    const bullet = addDynamic(scene, shape, vec(-12.3), { ...FAST, continuous: true });
    run(scene, 10, () => expect(bullet.getPosition().x).toBeLessThan(plate.getPosition().x));
  });

  test("fires a thin trigger that it crosses within a step", () => {
    const scene = makeScene(WEIGHTLESS);
    addStatic(scene, box(0.02, 4, 4, { isTrigger: true }));
    const events = recordEvents(scene);
    const bullet = addDynamic(scene, shape, vec(-12.3), FAST);
    run(scene, 10);
    expect(events.map(([type]) => type)).toEqual(["triggerEnter", "triggerExit"]);
    expect(bullet.getLinearVelocity().x).toBe(300);
  });

  test("does not fire a trigger behind the wall that stops it", () => {
    const scene = makeScene(WEIGHTLESS);
    addStatic(scene, box(0.02, 4, 4));
    addStatic(scene, box(0.02, 4, 4, { isTrigger: true }), vec(1));
    const events = recordEvents(scene);
    addDynamic(scene, shape, vec(-12.3), FAST);
    run(scene, 10);
    expect([events.count("contactEnter") > 0, events.count("triggerEnter")]).toEqual([true, 0]);
  });

  test("passes a wall in a layer that it does not collide with", () => {
    const scene = makeScene(WEIGHTLESS);
    addStatic(scene, box(0.02, 4, 4), vec(), { layer: 3 });
    scene.setLayerCollision(0, 3, false);
    const bullet = addDynamic(scene, shape, vec(-12.3), FAST);
    run(scene, 10);
    expect(bullet.getPosition().x).toBeCloseTo(37.7, 2);
  });
});

test("a fast ball bounces off a thin wall with its restitution", () => {
  const scene = makeScene(WEIGHTLESS);
  addStatic(scene, box(0.02, 4, 4, { restitution: 0.5 }));
  const ball = addDynamic(scene, sphere(0.05, { restitution: 0.5 }), vec(-7), { linearVelocity: vec(200) });
  run(scene, 6);
  expect(ball.getLinearVelocity().x).toBeCloseTo(-100, 0);
});

describe.each(["kinematic", "motor"])("a %s bar that turns at 20 rad/s", (kind) => {
  function addBar(scene) {
    const [shape, angularVelocity] = [box(2, 0.06, 0.3), vec(0, 0, 20)];
    if (kind === "kinematic") return addKinematic(scene, shape, vec(), { angularVelocity });
    const a = addDynamic(scene, shape, vec(), { angularVelocity });
    scene.addJoint({ type: "hinge", a, anchor: vec(), axis: Z, motor: { velocity: 20, maxTorque: 1e5 } });
    return a;
  }

  test.each([false, true])("strikes a continuous ball at any angle (asleep: %s)", (asleep) => {
    for (let angle = 0.2; angle < 3; angle += 0.17) {
      const scene = makeScene(WEIGHTLESS);
      addBar(scene);
      const place = vec(0.8 * Math.cos(angle), 0.8 * Math.sin(angle));
      const ball = addDynamic(scene, sphere(0.05), place, { continuous: true });
      if (asleep) ball.sleep();
      run(scene, Math.ceil(angle / (20 * DT)) + 2);
      const { x, y } = ball.getLinearVelocity();
      // The bar's face moves at 16 m/s there.
      expect(y * Math.cos(angle) - x * Math.sin(angle), `at ${angle} rad`).toBeGreaterThan(12);
      scene.destroy();
    }
  });
});

test.each([
  ["plane", addGround],
  ["box", (scene) => addStatic(scene, box(200, 1, 200), vec(0, -0.5))],
  ["voxel floor", (scene) => addGrid(scene).fill(vec(-60, -1, -20), vec(60, 0, 20), 1)],
])("a cube that skips over a %s loses no time to sweeps", (_, addFloor) => {
  const scene = makeScene();
  addFloor(scene);
  const motion = { linearVelocity: vec(30, -3), angularVelocity: vec(3, 5, -20) };
  const body = addDynamic(scene, cube(0.3), vec(-50, 1), motion);
  let [place, speed] = [body.getPosition(), 30];
  run(scene, 180, (step) => {
    const now = length(body.getLinearVelocity());
    expect(distance(body.getPosition(), place), `step ${step}`).toBeGreaterThan(
      0.7 * Math.min(speed, now) * DT,
    );
    expect(body.getPosition().y).toBeGreaterThan(0.1);
    [place, speed] = [body.getPosition(), now];
  });
});

test("a ball that clears a voxel's edge by 1 cm falls straight", () => {
  for (let height = 6; height < 6.2; height += 0.02) {
    const scene = makeScene();
    addGrid(scene).set(-1, -1, 0, 1);
    const ball = addDynamic(scene, sphere(0.25), vec(0.26, height, 0.5));
    run(scene, 90);
    expectNear(ball.getLinearVelocity().x, 0, 1e-3, `from ${height} m`);
    scene.destroy();
  }
});

test.each([
  ["static", addStatic],
  ["dynamic", addDynamic],
])("a limb that is driven into the seam of two %s slabs comes back out of their top", (_, addSlab) => {
  const radius = 0.04;
  for (let seed = 1; seed <= 20; seed++) {
    const { range } = seededRandom(seed);
    const scene = makeScene();
    addStatic(scene, { type: "plane" }, vec(0, -1));
    for (const side of [-1, 1]) addSlab(scene, box(4, 1, 8), vec(2 * side, -0.5));
    const [x, y, linearVelocity] = [range(-0.03, 0.03), range(0.5, 0.8), vec(0, -range(10, 18))];
    const [a, b] = [0, 0.4].map((rise) =>
      addDynamic(scene, capsule(radius, 0.32), vec(x, y + rise), { linearVelocity }),
    );
    scene.addJoint({ type: "ball", a, b, anchor: vec(x, y + 0.2) });
    run(scene, 60);
    for (const tip of [-0.16, 0.16]) {
      const height = a.getPosition().y + rotate(a.getRotation(), vec(0, tip)).y;
      expect(height, `seed ${seed}`).toBeGreaterThan(radius - 0.005);
    }
    scene.destroy();
  }
});

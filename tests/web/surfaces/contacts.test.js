import { expect, test } from "vitest";
import { seededRandom } from "../api/random.js";
import {
  add,
  addDynamic,
  addKinematic,
  addStatic,
  box,
  capsule,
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
} from "../api/support.js";
import { gapTo, unit } from "./oracle.js";
import {
  convexKinds,
  cuboid,
  fieldShape,
  flatSoup,
  floor,
  ICE,
  icosphere,
  meshShape,
  quad,
} from "./support.js";

const makeScene = sharedEngine();
const KINDS = Object.entries(convexKinds(0.5));
const LYING = turn(X, Math.PI / 2);
/** Each with the height of its centre at rest, and its rotation. */
const SLIDERS = [
  ...KINDS.map(([name, shape]) => [name, shape, 0.25, turn(Y, 0.3)]),
  ["lying capsule", capsule(0.2, 0.8), 0.2, LYING],
  ["lying cylinder", { type: "cylinder", radius: 0.2, height: 0.8 }, 0.2, LYING],
];
const GROUNDS = {
  "a flat soup": () => meshShape(flatSoup(seededRandom(7), 45)),
  "cubes exported as one mesh": () =>
    meshShape(Array.from({ length: 47 }, (_, x) => cuboid(vec(x - 2, -1, -2), vec(x - 1, 0, 2))).flat()),
  "a flat height field": () =>
    fieldShape(140, 12, () => 0, { scale: vec(0.35, 1, 0.35), position: vec(-2, 0, -2) }),
};

for (const [ground, makeGround] of Object.entries(GROUNDS)) {
  test.each(SLIDERS)(
    `a frictionless %s crosses ${ground} and feels no seam`,
    (_, shape, height, rotation) => {
      for (const speed of [20, 1.5]) {
        const scene = makeScene();
        addStatic(scene, makeGround());
        const linearVelocity = vec(speed, 0, speed / 50);
        const body = addDynamic(scene, { ...shape, ...ICE }, vec(0, height, 0), { rotation, linearVelocity });
        let most = 0;
        run(scene, 120, () => (most = Math.max(most, Math.abs(body.getPosition().y - height))));
        expect(most).toBeLessThan(0.002);
        expectNear(body.getLinearVelocity(), linearVelocity, 0.02);
        expectNear(body.getPosition().x, 2 * speed, 0.04);
      }
    },
  );
}

test.each([3, 8, 13, 40])(
  "a box slides off an overhang without a bump, over ground that drops by %d°",
  (angle) => {
    const scene = makeScene();
    const drop = -4 * Math.tan((angle * Math.PI) / 180);
    const slope = quad(vec(-4, drop, -2), vec(-4, drop, 2), vec(0, 0, 2), vec(0, 0, -2));
    addStatic(scene, meshShape([...slope, ...floor(0, -2, 20, 2)]));
    const linearVelocity = vec(8, 0, 0);
    const crate = addDynamic(scene, box(2, 0.2, 1, ICE), vec(0.3, 0.1, 0), { linearVelocity });
    run(scene, 30, () => expectNear(crate.getPosition().y, 0.1, 0.002));
    expectNear(crate.getLinearVelocity(), linearVelocity, 0.01);
  },
);

test("a ball rolls down a ramp of three quads as down a plane", () => {
  const scene = makeScene();
  const angle = (20 * Math.PI) / 180;
  const at = (way, z) => vec(way * Math.cos(angle), -way * Math.sin(angle), z);
  addStatic(
    scene,
    meshShape(
      [-1, 1.5, 4].flatMap((way) => quad(at(way, -1), at(way, 1), at(way + 2.5, 1), at(way + 2.5, -1))),
    ),
  );
  const ball = addDynamic(scene, sphere(0.25), vec(0.25 * Math.sin(angle), 0.25 * Math.cos(angle), 0));
  run(scene, 120);
  const speed = (5 / 7) * G * Math.sin(angle) * 2;
  expectNear(length(ball.getLinearVelocity()), speed, 0.01 * speed);
  expectNear(ball.getPosition().z, 0, 0.005);
});

test("a ball bounces straight up from anywhere on a soup", () => {
  const scene = makeScene();
  addStatic(scene, meshShape(flatSoup(seededRandom(8), 45), { restitution: 0.8 }));
  const balls = Array.from({ length: 60 }, (_, i) =>
    addDynamic(scene, sphere(0.25, { restitution: 0.8 }), vec(0.7 * i, 4, 0.1)),
  );
  run(scene, 80);
  for (const ball of balls) {
    const { x, y, z } = ball.getLinearVelocity();
    expect([Math.hypot(x, z) < 0.01, y > 1]).toEqual([true, true]);
  }
});

/** Drops damped bodies, which pass through each other, in a bumpy bowl, and gives them 15 s. */
function dropOnRoughGround(shape, count) {
  const random = seededRandom(9);
  const heightAt = (x, z) => 0.02 * (x * x + z * z) + 0.12 * Math.sin(5 * x) * Math.sin(4.3 * z);
  const point = (column, row) => vec(0.4 * column, heightAt(0.4 * column, 0.4 * row), 0.4 * row);
  const triangles = [];
  for (let column = -12; column < 12; column++)
    for (let row = -12; row < 12; row++)
      triangles.push(
        ...quad(
          point(column, row),
          point(column, row + 1),
          point(column + 1, row + 1),
          point(column + 1, row),
        ),
      );
  const scene = makeScene();
  scene.setLayerCollision(1, 1, false);
  addStatic(scene, meshShape(triangles));
  const bodies = Array.from({ length: count }, () =>
    addDynamic(
      scene,
      shape,
      { ...random.vector(3), y: 2 },
      { rotation: random.rotation(), layer: 1, angularDamping: 2, linearDamping: 1 },
    ),
  );
  run(scene, 900);
  return { triangles, bodies };
}

test("capsules that rock from edge to edge on rough ground gain no energy by it, and 99 in 100 sleep", () => {
  const { bodies } = dropOnRoughGround(capsule(0.25, 0.5), 400);
  expect(bodies.filter((body) => !body.sleeping).length).toBeLessThanOrEqual(4);
});

test.each(KINDS)(
  "a %s that is dropped on rough ground comes to rest on it, and not in or above it",
  (_, shape) => {
    const { triangles, bodies } = dropOnRoughGround(shape, 12);
    for (const body of bodies) {
      expect(body.sleeping).toBe(true);
      expectNear(
        gapTo(triangles, shape, { position: body.getPosition(), rotation: body.getRotation() }),
        0,
        0.004,
      );
    }
  },
);

test.each([
  ["box", box(2, 0.2, 0.5), 0.1, undefined],
  ["capsule", capsule(0.1, 2), 0.1, turn(Z, Math.PI / 2)],
])("a %s lies still across two knife edges, and along one", (_, shape, height, rotation) => {
  const scene = makeScene();
  const blade = (x) => quad(vec(x, -1, -1), vec(x, 0, -1), vec(x, 0, 1), vec(x, -1, 1));
  const ridge = [-1, 1].flatMap((z) =>
    quad(vec(-2, 0, 5), vec(2, 0, 5), vec(2, -1, 5 + z), vec(-2, -1, 5 + z)),
  );
  addStatic(scene, meshShape([...blade(-0.6), ...blade(0.7), ...ridge]));
  const bodies = [0, 5].map((z) =>
    addDynamic(scene, shape, vec(0, height + 0.01, z), { rotation, lockRotation: { x: true } }),
  );
  run(scene, 60);
  for (const [index, body] of bodies.entries())
    expectNear(body.getPosition(), vec(0, height, 5 * index), 0.003);
});

test("a box slides from a floor up a ramp, and stops at a wall of the same mesh", () => {
  const scene = makeScene();
  const ramp = quad(vec(2, 0, -2), vec(2, 0, 2), vec(6, 1, 2), vec(6, 1, -2));
  const wall = quad(vec(-3, 0, -2), vec(-3, 0, 2), vec(-3, 2, 2), vec(-3, 2, -2));
  addStatic(scene, meshShape([...floor(-3, -2, 2, 2), ...ramp, ...wall]));
  const crate = addDynamic(scene, box(0.5, 0.3, 0.5, ICE), vec(0, 0.15, 0), { linearVelocity: vec(3, 0, 0) });
  let top = 0;
  run(scene, 420, () => (top = Math.max(top, crate.getPosition().y - 0.15)));
  expect(top).toBeGreaterThan((0.8 * 9) / (2 * G));
  expect(top).toBeLessThan(9 / (2 * G) + 0.01);
  expectNear(crate.getPosition().y, 0.15, 0.003);
  expect(crate.getPosition().x).toBeGreaterThan(-2.755);
});

test("a thin pole that is put deep into a floor, where its triangles meet, comes out upwards", () => {
  const scene = makeScene();
  addStatic(scene, meshShape([-1, 0].flatMap((x) => [-1, 0].flatMap((z) => floor(x, z, x + 1, z + 1)))));
  const pole = addDynamic(scene, box(0.04, 1, 0.04), vec(0, 0.3, 0), { lockRotation: true });
  run(scene, 90);
  expectNear(pole.getPosition(), vec(0, 0.5, 0), 0.003);
});

test("a box rests on more triangles than one batch of contacts holds", () => {
  const scene = makeScene();
  addStatic(
    scene,
    fieldShape(60, 60, () => 0, { scale: vec(0.03, 1, 0.03) }),
  );
  const crate = addDynamic(scene, box(), vec(0.9, 0.55, 0.9), { rotation: turn(Y, 0.4) });
  run(scene, 60);
  expect(crate.sleeping).toBe(true);
  expectNear(crate.getPosition(), vec(0.9, 0.5, 0.9), 0.003);
});

test("a one-sided floor lets a ball through from below, and then holds it", () => {
  const scene = makeScene();
  addStatic(scene, meshShape(floor(-2, -2, 2, 2), { oneSided: true, scale: vec(-1, 1, 1) }));
  const ball = addDynamic(scene, sphere(0.1), vec(0.3, -1, 0), { linearVelocity: vec(0, 7, 0) });
  run(scene, 150);
  expectNear(ball.getPosition(), vec(0.3, 0.1, 0), 0.003);
});

test("a kinematic mesh carries what lies on it", () => {
  const scene = makeScene();
  const lift = addKinematic(scene, meshShape(floor(-2, -2, 2, 2)), vec(), {
    linearVelocity: vec(0.5, 0.5, 0),
  });
  const crate = addDynamic(scene, box(), vec(0, 0.5, 0), { linearVelocity: vec(0.5, 0.5, 0) });
  run(scene, 240);
  expectNear(crate.getPosition(), { ...lift.getPosition(), y: lift.getPosition().y + 0.5 }, 0.01);
});

test.each([
  ["an icosphere", icosphere(2, 3), (point) => length(point) < 3],
  [
    "a cube",
    cuboid(vec(-2, -2, -2), vec(2, 2, 2)),
    ({ x, y, z }) => Math.max(...[x, y, z].map(Math.abs)) < 2,
  ],
])("of 10,000 fast small bodies shot at %s from inside, none gets out", (_, triangles, isInside) => {
  const random = seededRandom(10);
  const scene = makeScene(WEIGHTLESS);
  scene.setLayerCollision(1, 1, false);
  addStatic(scene, meshShape(triangles));
  const shapes = [0.02, 0.1].flatMap((size) => Object.values(convexKinds(size)));
  const bodies = Array.from({ length: 10_000 }, (_, index) => {
    // A third are aimed at a vertex.
    const position = random.vector(1);
    const { x, y, z } = index % 3 ? random.vector(10) : random.pick(random.pick(triangles));
    const linearVelocity = scale(
      unit(vec(x - position.x, y - position.y, z - position.z)),
      random.range(20, 300),
    );
    const shape = { ...shapes[index % shapes.length], restitution: random.pick([0, 0.5, 1]) };
    const motion = { linearVelocity, angularVelocity: random.vector(20) };
    return addDynamic(scene, shape, position, { rotation: random.rotation(), layer: 1, ...motion });
  });
  run(scene, 20);
  const centerOf = (body) => add(body.getPosition(), rotate(body.getRotation(), body.getCenterOfMass()));
  expect(bodies.filter((body) => !isInside(centerOf(body))).length).toBe(0);
});

test("a capsule that is sunk nearly to its axis on an edge is pushed off it", () => {
  for (let along = 0.4; along < 0.5; along += 0.005) {
    const scene = makeScene(WEIGHTLESS);
    addStatic(scene, meshShape(floor(-5, -5, 0, 5)));
    const start = vec(0.05, -along, 0);
    const body = addDynamic(scene, capsule(1, 1), start, { lockRotation: true });
    run(scene, 2);
    expect(body.getPosition().x).toBeGreaterThan(start.x + 0.005);
  }
});

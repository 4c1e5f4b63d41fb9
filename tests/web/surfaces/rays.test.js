import { expect, test } from "vitest";
import { seededRandom } from "../api/random.js";
import {
  add,
  addStatic,
  dot,
  expectNear,
  rotate,
  scale,
  sharedEngine,
  turn,
  vec,
  Y,
} from "../api/support.js";
import {
  firstAlongRay,
  minus,
  normalOf,
  placed,
  randomPose,
  randomScale,
  scattered,
  unit,
} from "./oracle.js";
import { fieldShape, floor, icosphere, meshShape, trianglesOfField } from "./support.js";

const makeScene = sharedEngine();
const DOWN = vec(0, -1, 0);

/** The hit must lie between those on triangles that are a hair larger and a hair smaller. */
function expectOracle(hit, triangles, origin, direction, accepts) {
  const [early, late] = [1e-4, -1e-4].map((slack) =>
    firstAlongRay(triangles, origin, direction, slack, accepts),
  );
  expect(hit?.distance ?? Infinity).toBeGreaterThanOrEqual(early.distance - 1e-3);
  expect(hit?.distance ?? Infinity).toBeLessThanOrEqual(late.distance + 1e-3);
  if (!hit || early.index !== late.index) return undefined;
  const normal = normalOf(triangles[late.index]);
  expectNear(hit.normal, scale(normal, -Math.sign(dot(normal, direction))), 1e-3);
  return late.index;
}

test("rays on scaled, mirrored and turned meshes agree with brute force, and name the caller's triangle", () => {
  const random = seededRandom(1);
  let hits = 0;
  for (const count of [1, 3, 9, 17, 40, 200, 700]) {
    const scene = makeScene();
    const [pose, by, oneSided] = [randomPose(random, 3), randomScale(random), random.chance(0.5)];
    const triangles = scattered(random, count, 3, 3);
    // One with no area comes first, so that the stored triangles are not numbered as the caller's.
    addStatic(scene, meshShape([[Y, Y, Y], ...triangles], { scale: by, oneSided }), pose.position, pose);
    const world = placed(triangles, pose, by);
    const accepts = (isFront) => !oneSided || isFront === by.x * by.y * by.z > 0;
    for (let ray = 0; ray < 100; ray++) {
      const origin = random.vector(10);
      const direction = unit(minus(add(random.pick(random.pick(world)), random.vector(0.3)), origin));
      const hit = scene.raycast(origin, direction);
      const index = expectOracle(hit, world, origin, direction, accepts);
      if (index === undefined) continue;
      expect(hit.triangle).toBe(index + 1);
      hits++;
    }
  }
  expect(hits).toBeGreaterThan(150);
});

test("rays on height fields with holes agree with brute force", () => {
  const random = seededRandom(2);
  let hits = 0;
  for (const [columns, rows] of [
    [2, 2],
    [33, 3],
    [34, 9],
    [5, 70],
  ]) {
    const scene = makeScene();
    const [pose, by] = [randomPose(random, 3), randomScale(random)];
    const desc = fieldShape(columns, rows, () => random.range(-1, 1), { scale: by, thickness: 0 });
    const [field] = addStatic(scene, desc, pose.position, pose).shapes;
    for (let hole = 0; hole < (columns * rows) / 8 - 1; hole++)
      field.setHole(random.below(columns - 1), random.below(rows - 1), true);
    const world = placed(
      trianglesOfField(desc, (column, row) => field.isHole(column, row)),
      pose,
      by,
    );
    for (let ray = 0; ray < 120; ray++) {
      const target = add(random.pick(random.pick(world)), random.vector(0.5));
      const origin = add(target, random.vector(15));
      const hit = scene.raycast(origin, minus(target, origin));
      if (expectOracle(hit, world, origin, unit(minus(target, origin))) === undefined) continue;
      expect(hit.triangle).toBe(-1);
      hits++;
    }
  }
  expect(hits).toBeGreaterThan(200);
});

test("rays at every vertex and edge midpoint of a turned icosphere hit its near side, and none gets out", () => {
  const scene = makeScene();
  const triangles = icosphere(3);
  const pose = { position: vec(3, -2, 7), rotation: turn(vec(1, 2, 3), 0.7) };
  addStatic(scene, meshShape(triangles), pose.position, pose);
  const misses = [];
  for (const [a, b, c] of triangles) {
    for (const point of [a, b, c, ...[add(a, b), add(b, c), add(c, a)].map((sum) => scale(sum, 0.5))]) {
      const out = rotate(pose.rotation, point);
      const inward = scene.raycast(add(pose.position, scale(out, 3)), scale(out, -1));
      const outward = scene.raycast(pose.position, out);
      if (!(inward?.distance < 2.001 && outward?.distance > 0.99)) misses.push(point);
    }
  }
  expect([triangles.length, misses]).toEqual([1280, []]);
});

test("a mirrored tetrahedron is hit where it is drawn", () => {
  const scene = makeScene();
  const positions = [0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, 1];
  const indices = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3];
  addStatic(scene, { type: "mesh", positions, indices, scale: vec(-1, 1, 1), oneSided: true });
  const hit = scene.raycast(vec(-0.5, 5, 0.25), DOWN);
  expectNear(hit.distance, 4.5, 1e-6);
  expectNear(hit.normal, vec(-1 / 3, 2 / 3, 2 / 3), 1e-6);
  expect(hit.triangle).toBe(3);
});

test.each([1, 0.1, 0.3, 7.7])(
  "upright rays on the grid lines and borders of a field of %f m cells all hit",
  (cell) => {
    const scene = makeScene();
    const heightAt = (column, row) => Math.sin(column) + Math.cos(2 * row);
    addStatic(
      scene,
      fieldShape(38, 34, heightAt, { scale: vec(cell, 1, cell) }),
      vec(-3 * cell, 0, 5 * cell),
    );
    for (let column = 0; column <= 37; column += 0.5) {
      for (let row = 0; row <= 33; row += 0.5) {
        const hit = scene.raycast(vec((column - 3) * cell, 5, (row + 5) * cell), DOWN);
        expect(hit, `${column}, ${row}`).not.toBeNull();
        if (column % 1 === 0 && row % 1 === 0) expectNear(hit.point.y, heightAt(column, row), 1e-4);
      }
    }
  },
);

test("a ray that starts on a mesh hits it going in by the front, and misses it going out", () => {
  const scene = makeScene();
  addStatic(scene, meshShape(floor(-1, -1, 1, 1)));
  expect(scene.raycast(vec(0.2, 0, 0.3), DOWN).distance).toBe(0);
  expect(scene.raycast(vec(0.2, 0, 0.3), Y)).toBeNull();
  expect(scene.raycast(vec(-3, 0, 0.3), vec(1, 0, 0))).toBeNull();
  expect(scene.raycast(vec(0.2, 2, 0.3), DOWN, { maxDistance: 2 }).distance).toBe(2);
  expect(scene.raycast(vec(0.2, 2, 0.3), DOWN, { maxDistance: 1.999 })).toBeNull();
});

test("small details far from the rest of a vast mesh are all found", () => {
  const scene = makeScene();
  const tiles = Array.from({ length: 400 }, (_, i) => [
    (i % 20) / 100,
    Math.floor(i / 20) / 100,
    1 + i / 1000,
  ]);
  const details = tiles.flatMap(([x, z, y]) => floor(x, z, x + 0.01, z + 0.01, y));
  addStatic(scene, meshShape([...details, ...floor(-1e6, -1e6, 1e6, 1e6), ...floor(9e5, 9e5, 1e6, 1e6, 5)]));
  for (const [x, z, y] of tiles)
    expectNear(scene.raycast(vec(x + 0.004, 3, z + 0.005), DOWN).point.y, y, 1e-5);
});

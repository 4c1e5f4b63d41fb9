import { expect, test } from "vitest";
import { seededRandom } from "../api/random.js";
import {
  add,
  addDynamic,
  addStatic,
  box,
  DT,
  distance,
  dot,
  expectNear,
  recordEvents,
  run,
  scale,
  sharedEngine,
  sphere,
  vec,
  WEIGHTLESS,
  Y,
} from "../api/support.js";
import { gapTo, minus, placed, randomPose, randomScale, scattered, unit } from "./oracle.js";
import { convexKinds, fieldShape, flatSoup, floor, meshShape, trianglesOfField } from "./support.js";

const makeScene = sharedEngine();
const KINDS = Object.entries(convexKinds(0.8));
const DOWN = vec(0, -1, 0);

/** A scene with a mesh or a height field at random, and its triangles in the world. */
function makeLevel(random, isField) {
  const scene = makeScene(WEIGHTLESS);
  const [pose, by] = [randomPose(random, 2), randomScale(random)];
  const triangles = scattered(random, 8, 1.5, 3);
  const desc = isField ? fieldShape(4, 3, () => random.range(-1, 1), { thickness: 0 }) : meshShape(triangles);
  const [shape] = addStatic(scene, { ...desc, scale: by }, pose.position, pose).shapes;
  const world = placed(isField ? trianglesOfField(desc) : triangles, pose, by);
  const poseNear = (reach) => {
    const { position, rotation } = randomPose(random, reach);
    return { position: add(position, random.pick(random.pick(world))), rotation };
  };
  return { scene, shape, world, poseNear };
}

test.each(KINDS)("casts of a %s stop at the first triangle that brute force finds", (_, convex) => {
  const random = seededRandom(3);
  let hits = 0;
  for (let level = 0; level < 4; level++) {
    const { scene, world, poseNear } = makeLevel(random, level === 0);
    for (let cast = 0; cast < 8; cast++) {
      const pose = poseNear(3);
      const direction = unit(minus(poseNear(0.5).position, pose.position));
      const gapAt = (way) =>
        gapTo(world, convex, { ...pose, position: add(pose.position, scale(direction, way)) });
      const hit = scene.shapeCast(convex, pose, direction, { maxDistance: 5 });
      if (hit?.distance === 0) {
        expect(gapAt(0)).toBeLessThan(1e-3);
        continue;
      }
      // No gap shrinks faster than the shape moves, so these steps skip no overlap of over 5 cm.
      for (let way = 0; way < (hit?.distance ?? 5); ) {
        const gap = gapAt(way);
        expect(gap).toBeGreaterThan(-1e-3);
        way += gap + 0.05;
      }
      if (!hit) continue;
      hits++;
      expectNear(gapAt(hit.distance), 0, 1e-3);
      const touched = hit.triangle < 0 ? world : [world[hit.triangle]];
      expectNear(gapTo(touched, sphere(0), { ...pose, position: hit.point }), 0, 1e-3);
      expect(dot(hit.normal, direction)).toBeLessThan(0);
    }
  }
  expect(hits).toBeGreaterThan(12);
});

test.each(KINDS)("a %s overlaps and touches triangles just when brute force says so", (_, convex) => {
  const random = seededRandom(4);
  let touches = 0;
  for (let level = 0; level < 6; level++) {
    const { scene, world, poseNear } = makeLevel(random, level < 2);
    let separations = [];
    scene.on("contactEnter", (_a, _b, contact) => {
      separations = Array.from(
        { length: contact.pointCount },
        (_, index) => contact.getPoint(index).separation,
      );
    });
    for (let trial = 0; trial < 20; trial++) {
      const pose = poseNear(1.2);
      const gap = gapTo(world, convex, pose);
      if (Math.abs(gap) > 2e-3) expect(scene.overlap(convex, pose).length).toBe(gap < 0 ? 1 : 0);
      const direction = unit(minus(poseNear(0.3).position, pose.position));
      const hit = gap > 0 && scene.shapeCast(convex, pose, direction);
      if (!hit) continue;
      // Just short of the surface, where the contact's separation is the distance.
      const position = add(add(pose.position, scale(direction, hit.distance)), scale(hit.normal, 0.004));
      const near = gapTo(world, convex, { ...pose, position });
      if (near < 0.002) continue;
      separations = [];
      const body = addDynamic(scene, convex, position, { rotation: pose.rotation });
      scene.update(DT);
      // Between a box and an edge, a separating axis may show less than the distance.
      expectNear(Math.min(...separations), near, 2e-3);
      expectNear(body.getPosition(), position, 1e-5);
      body.destroy();
      touches++;
    }
  }
  expect(touches).toBeGreaterThan(25);
});

test("the closest point is as far as the nearest triangle, and on it", () => {
  const random = seededRandom(5);
  for (let level = 0; level < 8; level++) {
    const { shape, world, poseNear } = makeLevel(random, level % 2 === 0);
    for (let trial = 0; trial < 10; trial++) {
      const pose = poseNear(6);
      const point = shape.getClosestPoint(pose.position);
      expectNear(distance(point, pose.position), gapTo(world, sphere(0), pose), 1e-3);
      expectNear(gapTo(world, sphere(0), { ...pose, position: point }), 0, 1e-3);
    }
  }
});

test.each(KINDS)("a %s that rests on a soup is cast along it freely, and down onto its face", (_, convex) => {
  const scene = makeScene();
  addStatic(scene, meshShape(flatSoup(seededRandom(6), 10)));
  expect(
    scene.shapeCast(convex, { position: vec(0, 0.4, 0) }, vec(1, 0, 0.1), { maxDistance: 9 }),
  ).toBeNull();
  for (let x = 0; x < 9; x += 0.37) {
    const hit = scene.shapeCast(convex, { position: vec(x, 2, 0) }, vec(0.2, -1, 0));
    expectNear(hit.point.y, 0, 1e-4);
    expectNear(hit.normal, Y, 0.01);
  }
});

test("a one-sided mesh stops casts from the front only", () => {
  const scene = makeScene();
  const [shape] = addStatic(scene, meshShape(floor(-2, -2, 2, 2), { oneSided: true })).shapes;
  const fromBelow = () => scene.shapeCast(box(), { position: vec(0, -2, 0) }, Y)?.distance;
  expectNear(scene.shapeCast(box(), { position: vec(0, 2, 0) }, DOWN).distance, 1.5, 1e-5);
  expect(fromBelow()).toBeUndefined();
  shape.oneSided = false;
  expectNear(fromBelow(), 1.5, 1e-5);
});

test("a height field that is a trigger sees a slow body in the step in which it comes in under the border", () => {
  for (let phase = 0; phase < 0.02; phase += 0.003) {
    const scene = makeScene({ gravity: vec(), sleep: false });
    addStatic(
      scene,
      fieldShape(5, 5, () => 0, { isTrigger: true }),
    );
    const events = recordEvents(scene);
    const ball = addDynamic(scene, sphere(), vec(-0.0504 - phase, -3, 2), { linearVelocity: vec(0.1) });
    run(scene, 60, () => expect(events.count("triggerEnter")).toBe(ball.getPosition().x > 0 ? 1 : 0));
  }
});

test("a mesh can be a trigger, which also sees what passes through it within a step", () => {
  const scene = makeScene(WEIGHTLESS);
  addStatic(scene, meshShape(floor(-5, -5, 5, 5), { isTrigger: true }));
  const events = recordEvents(scene);
  for (const speed of [2, 200])
    addDynamic(scene, sphere(0.1), vec(speed / 100, 1, 0), { linearVelocity: vec(0, -speed, 0) });
  run(scene, 60);
  expect([events.count("triggerEnter"), events.count("triggerExit")]).toEqual([2, 2]);
});

// Calls whose cost must not grow with how many were made before. A quadratic one would take many minutes at these
// counts, and run out of time; a linear one takes a fraction of a second.
import { expect, test } from "vitest";
import { addDynamic, addGround, DT, sharedEngine, sphere, vec } from "./support.js";

const makeScene = sharedEngine();

test("100,000 listeners are added and removed, and those left hear in order", () => {
  const scene = makeScene();
  addGround(scene);
  addDynamic(scene, sphere(), vec(0, 0.5, 0), { layer: 3 });
  const heard = [];
  const stops = Array.from({ length: 100_000 }, (_, index) =>
    scene.on("contactEnter", () => heard.push(index), { layerMask: 1 << (index % 32) }),
  );
  for (const [index, stop] of stops.entries()) if (![3, 4, 64, 99_971].includes(index)) stop();
  scene.update(DT);
  expect(heard).toEqual([3, 64, 99_971]);
});

test("a compound's shapes stay in order as some are destroyed", () => {
  const descs = Array.from({ length: 9 }, (_, index) =>
    sphere(0.1, { position: vec(index), userData: index }),
  );
  const collider = makeScene().addCollider({ type: "dynamic", shapes: descs });
  const before = collider.shapes;
  for (const index of [8, 0, 4, 5]) before[index].destroy();
  collider.addShape(sphere(0.1, { userData: 9 }));
  expect(collider.shapes.map(({ userData }) => userData)).toEqual([1, 2, 3, 6, 7, 9]);
  expect(before.length).toBe(9);
});

test("100,000 joints are added to one body, and go with it", () => {
  const scene = makeScene();
  const [hub, ...others] = Array.from({ length: 100_001 }, () => scene.addCollider({ type: "dynamic" }));
  for (const a of others) scene.addJoint({ type: "ball", a, b: hub, anchor: vec() });
  expect(scene.stats.joints).toBe(others.length);
  hub.destroy();
  expect([scene.stats.joints, scene.stats.colliders]).toEqual([0, others.length]);
  scene.destroy();
});

test.each([
  ["oldest", (shapes) => shapes],
  ["newest", (shapes) => shapes.toReversed()],
])("100,000 shapes of a compound are destroyed one by one, the %s first", (_, order) => {
  const scene = makeScene();
  const descs = Array.from({ length: 100_000 }, (_desc, index) => sphere(0.1, { position: vec(index) }));
  const collider = scene.addCollider({ type: "dynamic", shapes: descs });
  const [last, ...rest] = order([...collider.shapes]).toReversed();
  for (const shape of rest.toReversed()) shape.destroy();
  expect(collider.shapes).toEqual([last]);
  scene.destroy();
});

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

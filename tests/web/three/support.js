import { createPhysics } from "scree-physics";
import * as THREE from "three";
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest";

/** Gives each test of the file `physics` and a new `scene` in its context. */
export function provideScene() {
  let physics;
  beforeAll(async () => {
    physics = await createPhysics({ threads: 1 });
  });
  beforeEach((context) => {
    Object.assign(context, { physics, scene: physics.createScene() });
  });
  afterEach(({ scene }) => scene.destroy());
  afterAll(() => physics.destroy());
}

/** Sets an object's position, Euler rotation and scale from arrays, and adds its children. */
export function pose(
  object,
  { position = [0, 0, 0], rotation = [0, 0, 0], scale = [1, 1, 1] } = {},
  ...children
) {
  object.position.fromArray(position);
  object.rotation.set(...rotation);
  object.scale.fromArray(scale);
  return children.length > 0 ? object.add(...children) : object;
}

export const bothSides = new THREE.MeshBasicMaterial({ side: THREE.DoubleSide });
export const mesh = (geometry, placement) => pose(new THREE.Mesh(geometry, bothSides), placement);
export const group = (placement, ...children) => pose(new THREE.Group(), placement, ...children);

export function step(scene, count) {
  for (let index = 0; index < count; index++) scene.update(1 / 60);
}

export function expectNear(actual, expected, tolerance = 1e-4) {
  const numbers = (value) =>
    value.elements ?? (value.x === undefined ? [value].flat() : [value.x, value.y, value.z]);
  const [actuals, wanted] = [numbers(actual), numbers(expected)];
  const error = Math.max(...wanted.map((value, index) => Math.abs(actuals[index] - value)));
  expect(error, `${actuals} against ${wanted}`).toBeLessThanOrEqual(tolerance);
}

/** Casts rays from all around at each mesh of an object. The scene must be hit wherever three.js's raycaster hits. */
export function expectSolidAsDrawn(scene, object, raysPerMesh = 100) {
  object.updateWorldMatrix(true, true);
  const random = () => THREE.MathUtils.seededRandom();
  THREE.MathUtils.seededRandom(1);
  const raycaster = new THREE.Raycaster();
  let hits = 0;
  for (const part of object.getObjectsByProperty("isMesh", true)) {
    part.material.side = THREE.DoubleSide;
  }
  for (const part of object.getObjectsByProperty("isMesh", true)) {
    const { min, max } = new THREE.Box3().setFromObject(part, true);
    for (let ray = 0; ray < raysPerMesh; ray++) {
      const target = new THREE.Vector3(random(), random(), random()).multiply(max.clone().sub(min)).add(min);
      const direction = new THREE.Vector3(random(), random(), random()).subScalar(0.5).normalize();
      const origin = target.addScaledVector(direction, -2 * min.distanceTo(max));
      raycaster.set(origin, direction);
      const [drawn] = raycaster.intersectObject(object);
      const hit = scene.raycast(origin, direction);
      expect(Boolean(hit)).toBe(Boolean(drawn));
      if (!drawn) continue;
      expectNear(hit.distance, drawn.distance, 1e-3 + 1e-4 * drawn.distance);
      hits++;
    }
  }
  expect(hits).toBeGreaterThan(raysPerMesh / 20);
}

import { createPhysics } from "scree-physics";
import { afterAll, beforeAll, expect } from "vitest";

// The engine's objects show little but `userData`, so two of them would otherwise pass as equal.
const isEngineObject = (value) => typeof value?.destroy === "function" && "destroyed" in value;
expect.addEqualityTesters([(a, b) => (isEngineObject(a) && isEngineObject(b) ? a === b : undefined)]);

export const DT = 1 / 60;
export const G = 9.81;

export const vec = (x = 0, y = 0, z = 0) => ({ x, y, z });
export const add = (a, b) => vec(a.x + b.x, a.y + b.y, a.z + b.z);
export const scale = (a, factor) => vec(a.x * factor, a.y * factor, a.z * factor);
export const length = (a) => Math.hypot(a.x, a.y, a.z);
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
export const dot = (a, b) => a.x * b.x + a.y * b.y + a.z * b.z;
export const cross = (a, b) => vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);

export const X = vec(1, 0, 0);
export const Y = vec(0, 1, 0);
export const Z = vec(0, 0, 1);

export function turn(axis, angle) {
  return { ...scale(axis, Math.sin(angle / 2) / length(axis)), w: Math.cos(angle / 2) };
}

export function rotate(rotation, point) {
  const twice = scale(cross(rotation, point), 2);
  return add(add(point, scale(twice, rotation.w)), cross(rotation, twice));
}

export const sphere = (radius = 0.5, rest = {}) => ({ type: "sphere", radius, ...rest });
export const box = (x = 1, y = x, z = x, rest = {}) => ({ type: "box", size: vec(x, y, z), ...rest });
export const cube = (edge = 1, rest = {}) => box(edge, edge, edge, rest);
export const capsule = (radius = 0.25, height = 1, rest = {}) => ({
  type: "capsule",
  radius,
  height,
  ...rest,
});

const adder =
  (type) =>
  (scene, shape, position = vec(), rest = {}) =>
    scene.addCollider({ type, position, shapes: [shape], ...rest });
export const addDynamic = adder("dynamic");
export const addStatic = adder("static");
export const addKinematic = adder("kinematic");
export const addGround = (scene, material = {}) => addStatic(scene, { type: "plane", ...material });
export const addGrid = (scene, shape = {}, collider = {}) =>
  scene.addCollider({ type: "static", ...collider }).addShape({ type: "voxels", ...shape });

/** Steps a scene, and calls `afterStep` with each step's index. */
export function run(scene, steps, afterStep) {
  for (let step = 0; step < steps; step++) {
    scene.update(DT);
    afterStep?.(step);
  }
}

/** Gives a test file one engine, and returns the function that makes a scene in it. */
export function sharedEngine(options = { threads: 1 }) {
  const makeScene = (sceneOptions) => makeScene.physics.createScene(sceneOptions);
  beforeAll(async () => {
    makeScene.physics = await createPhysics(options);
  });
  afterAll(() => makeScene.physics.destroy());
  return makeScene;
}

export const WEIGHTLESS = { gravity: vec() };

/** Asserts that two numbers, or two vectors, are no further apart than `tolerance`. */
export function expectNear(actual, expected, tolerance, label = "") {
  const error = typeof expected === "number" ? Math.abs(actual - expected) : distance(actual, expected);
  expect(error, `${label} ${JSON.stringify(actual)} against ${JSON.stringify(expected)}`).toBeLessThanOrEqual(
    tolerance,
  );
}

/** Records every trigger and contact event as `[type, first, second]`. */
export function recordEvents(scene) {
  const events = [];
  for (const kind of ["trigger", "contact"]) {
    for (const type of [`${kind}Enter`, `${kind}Stay`, `${kind}Exit`]) {
      scene.on(type, (first, second) => events.push([type, first, second]));
    }
  }
  return Object.assign(events, { count: (type) => events.filter((event) => event[0] === type).length });
}

/** An engine on the unthreaded wasm, which the loader takes on a page that is not isolated. */
export function createUnthreaded(options) {
  globalThis.crossOriginIsolated = false;
  const loading = createPhysics(options);
  delete globalThis.crossOriginIsolated;
  return loading;
}

/** Each build's name, and how to load it. */
export const BUILDS = [
  ["threaded", (options) => createPhysics({ threads: 2, ...options })],
  ["unthreaded", createUnthreaded],
];

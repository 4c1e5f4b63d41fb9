import { ScreePhysics } from "scree-physics/galacean";
import { afterAll, afterEach, beforeAll, beforeEach, expect, vi } from "vitest";
import { createEngine, ENGINE_PACKAGES, loadGalacean } from "./headless.js";

export const DT = 1 / 60;
export const G = 9.81;
export const DEGREE = Math.PI / 180;
export const VERSIONS = Object.keys(ENGINE_PACKAGES);

const SCRIPT_EVENTS = ["Trigger", "Collision"].flatMap((kind) =>
  ["Enter", "Stay", "Exit"].map((phase) => kind + phase),
);

export const toArray = (vector) => (Array.isArray(vector) ? vector : [vector.x, vector.y, vector.z]);
export const positionOf = (component) => component.entity.transform.worldPosition;
export const rotationOf = (component) => component.entity.transform.worldRotation;

/** Asserts that two numbers, or a vector and an array, are no further apart than `tolerance`. */
export function expectNear(actual, expected, tolerance = 1e-4) {
  const [actuals, wanted] =
    typeof expected === "number" ? [[actual], [expected]] : [toArray(actual), toArray(expected)];
  const error = Math.hypot(...wanted.map((value, index) => actuals[index] - value));
  expect(error, `${actuals} against ${wanted}`).toBeLessThanOrEqual(tolerance);
}

/** One engine scene, and short ways to fill it through the engine's own components. */
export class Stage {
  constructor(galacean, engine, backend) {
    this.galacean = galacean;
    this.engine = engine;
    this.backend = backend;
    this.scene = new galacean.Scene(engine);
    this.physics = this.scene.physics;
    this.root = this.scene.createRootEntity();
    engine.sceneManager.addScene(this.scene);
  }

  vector(x = 0, y = 0, z = 0) {
    return new this.galacean.Vector3(x, y, z);
  }

  /** A quaternion from Euler angles in degrees. */
  turn(x, y, z) {
    const rotation = new this.galacean.Quaternion();
    this.galacean.Quaternion.rotationEuler(x * DEGREE, y * DEGREE, z * DEGREE, rotation);
    return rotation;
  }

  /** Sets properties in order, an array as a vector. */
  assign(target, settings) {
    for (const [name, value] of Object.entries(settings)) {
      target[name] = Array.isArray(value) ? this.vector(...value) : value;
    }
    return target;
  }

  box(size = [1, 1, 1], settings = {}) {
    return this.assign(new this.galacean.BoxColliderShape(), { size, ...settings });
  }

  sphere(radius = 0.5, settings = {}) {
    return this.assign(new this.galacean.SphereColliderShape(), { radius, ...settings });
  }

  capsule(radius = 0.5, height = 1, settings = {}) {
    return this.assign(new this.galacean.CapsuleColliderShape(), { radius, height, ...settings });
  }

  plane(settings = {}) {
    return this.assign(new this.galacean.PlaneColliderShape(), settings);
  }

  material(settings = {}) {
    return this.assign(new this.galacean.PhysicsMaterial(), settings);
  }

  friction(staticFriction, dynamicFriction = staticFriction, frictionCombine = 0) {
    return { material: this.material({ staticFriction, dynamicFriction, frictionCombine }) };
  }

  /** A component on a new entity. `parent: null` leaves the entity outside the scene. */
  add(type, shapes, position = [0, 0, 0], { rotation, scale, parent = this.root, ...settings } = {}) {
    const entity = new this.galacean.Entity(this.engine);
    parent?.addChild(entity);
    entity.transform.setPosition(...position);
    if (rotation) entity.transform.setRotation(...rotation);
    if (scale) entity.transform.setScale(...scale);
    const collider = entity.addComponent(this.galacean[type]);
    for (const shape of [shapes].flat()) collider.addShape(shape);
    return this.assign(collider, settings);
  }

  fixed(shapes, position, settings) {
    return this.add("StaticCollider", shapes, position, settings);
  }

  body(shapes, position, settings) {
    return this.add("DynamicCollider", shapes, position, settings);
  }

  kinematic(shapes, position, settings) {
    return this.body(shapes, position, { isKinematic: true, ...settings });
  }

  controller(shapes, position, settings) {
    return this.add("CharacterController", shapes, position, settings);
  }

  /** A slab whose top is y = 0. */
  floor(settings) {
    return this.fixed(this.box([200, 1, 200], settings), [0, -0.5, 0]);
  }

  joint(type, owner, settings = {}) {
    return this.assign(owner.entity.addComponent(this.galacean[type]), settings);
  }

  weightless() {
    this.physics.gravity.set(0, 0, 0);
  }

  step(count = 1, beforeEachStep) {
    for (let step = 0; step < count; step++) {
      beforeEachStep?.(step);
      this.physics._update(this.physics.fixedTimeStep);
    }
  }

  /** The engine's `HitResult`, or null. */
  ray(origin, direction, distance = Number.MAX_VALUE) {
    const hit = new this.galacean.HitResult();
    const ray = new this.galacean.Ray(this.vector(...origin), this.vector(...direction));
    return this.physics.raycast(ray, distance, hit) ? hit : null;
  }

  /** How far the solid reaches from `from` along a direction, found by a ray that comes back from 100 m out. */
  reach(direction, from = [0, 0, 0]) {
    const start = from.map((value, axis) => value + 100 * direction[axis]);
    const hit = this.ray(
      start,
      direction.map((value) => -value),
    );
    return hit && 100 - hit.distance;
  }

  /** Adds a script with these methods, such as `onTriggerEnter`, to a component's entity. */
  script(component, methods) {
    class Listener extends this.galacean.Script {}
    Object.assign(Listener.prototype, methods);
    return component.entity.addComponent(Listener);
  }

  /** Records what a script on the entity hears, as names such as "TriggerEnter", with the other shapes in `others`. */
  listen(component) {
    const heard = [];
    const others = [];
    Object.defineProperties(heard, {
      others: { value: others },
      count: { value: (name) => heard.filter((event) => event === name).length },
      changes: { value: () => heard.filter((event) => !event.endsWith("Stay")) },
    });
    const record = (name) => (argument) => {
      heard.push(name);
      others.push(argument.shape ?? argument);
    };
    this.script(component, Object.fromEntries(SCRIPT_EVENTS.map((name) => [`on${name}`, record(name)])));
    return heard;
  }

  /** Another scene of the same engine. */
  another() {
    return new Stage(this.galacean, this.engine, this.backend);
  }
}

export async function createStage(version = "1.6", options = {}) {
  const galacean = loadGalacean(ENGINE_PACKAGES[version]);
  const backend = new ScreePhysics({ threads: 1, ...options });
  return new Stage(galacean, await createEngine(galacean, backend), backend);
}

/** Gives the enclosing suite one engine, and each of its tests a new scene as `stage` in the test's context. */
export function useStage(version, options) {
  let first;
  beforeAll(async () => {
    first = await createStage(version, options);
  });
  beforeEach((context) => {
    context.stage = first.another();
  });
  afterEach(({ stage }) => {
    vi.restoreAllMocks();
    stage.scene.destroy();
    for (let layer = 0; layer < 4; layer++) {
      for (let other = 0; other <= layer; other++)
        first.backend.setColliderLayerCollision(layer, other, true);
    }
  });
  afterAll(() => first.backend.destroy());
}

/** Silences `console.warn` until the test ends, and returns the spy. */
export const catchWarnings = () => vi.spyOn(console, "warn").mockImplementation(() => {});

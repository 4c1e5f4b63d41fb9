import { createCar, createWalker } from "scree-physics/rigs";
import { attachObject, createObject, syncObjects } from "scree-physics/three";
import * as THREE from "three";
import { describe, expect, test } from "vitest";
import { expectNear, group, pose, provideScene, step } from "./support.js";

provideScene();

const ONE = new THREE.Vector3(1, 1, 1);
const ASKEW = { position: [3, -2, 5], rotation: [0.4, 1.1, -0.7], scale: [2, 2, 2] };
const TUMBLING = { type: "dynamic", angularVelocity: { x: 2, y: -1, z: 3 } };
const addGround = (scene) => scene.addCollider({ type: "static", shapes: [{ type: "plane" }] });

function matrixOf({ position, rotation }) {
  return new THREE.Matrix4().compose(position, new THREE.Quaternion().copy(rotation), ONE);
}

function drawnAt(object) {
  object.updateWorldMatrix(true, true);
  return object.matrixWorld;
}

describe("attachObject", () => {
  test("keeps each object's offset from a collider, under any parent, until it is let go", ({ scene }) => {
    const body = scene.addCollider({ ...TUMBLING, shapes: [{ type: "sphere", radius: 1 }] });
    const [plain, offset] = [group(), group({ position: [0, 1, 0], rotation: [1, 0, 0], scale: [1, 2, 3] })];
    const start = drawnAt(offset).clone();
    group(ASKEW, offset);
    attachObject(scene, plain, body);
    syncObjects(scene);
    const letGo = attachObject(scene, offset, body);
    step(scene, 20);
    syncObjects(scene);
    const bodyMatrix = matrixOf({ position: body.getPosition(), rotation: body.getRotation() });
    expectNear(drawnAt(plain), bodyMatrix);
    expectNear(drawnAt(offset), bodyMatrix.multiply(start));

    letGo();
    step(scene, 20);
    syncObjects(scene);
    expectNear(offset.matrix, start);
    expectNear(plain.position, body.getPosition());
    pose(offset, { position: [7, 0, 0] });
    letGo();
    expect(offset.position.x).toBe(7);
  });

  test("follows a character, blended between steps", ({ scene }) => {
    addGround(scene);
    const walker = createWalker(scene, { position: { x: 0, y: 0, z: 0 } });
    const feet = group({ position: [0, -0.9, 0] });
    attachObject(scene, feet, walker.character.collider);
    scene.on("beforeStep", (dt) => walker.update({ velocity: { x: 6, y: 0, z: 0 } }, dt));
    step(scene, 10);
    syncObjects(scene, 0.5);
    expectNear(feet.position, [0.95, 0, 0], 0.02);
  });

  test("follows wheels as they steer and spin, and leaves them once their vehicle is gone", ({ scene }) => {
    addGround(scene);
    const car = createCar(scene, { position: { x: 0, y: 1, z: 0 } });
    const { wheels } = car.vehicle;
    const objects = wheels.map(() => group());
    for (const [index, wheel] of wheels.entries()) attachObject(scene, objects[index], wheel);
    scene.on("beforeStep", (dt) => car.update({ throttle: 1, steer: 1 }, dt));
    step(scene, 90);
    syncObjects(scene);
    for (const [index, wheel] of wheels.entries())
      expectNear(drawnAt(objects[index]), matrixOf(wheel.getPose()));
    car.vehicle.destroy();
    expect(() => syncObjects(scene, 0.5)).not.toThrow();
  });

  test("names a bad argument", ({ physics, scene }) => {
    const { character } = createWalker(scene, { position: { x: 0, y: 0, z: 0 } });
    const other = physics.createScene();
    const stranger = other.addCollider({ type: "static" });
    for (const target of [character, stranger, undefined]) {
      expect(() => attachObject(scene, group(), target)).toThrow(
        /^attachObject: target must be a live collider/,
      );
    }
    expect(() => attachObject(scene, {}, character.collider)).toThrow(/object must be an Object3D/);
    expect(() => createObject(scene, character.collider, "red")).toThrow(
      /material must be a Material, not "red"/,
    );
    other.destroy();
  });
});

describe("createObject", () => {
  test.for([
    { type: "sphere", radius: 0.7 },
    { type: "box", size: { x: 1, y: 2, z: 3 } },
    { type: "capsule", radius: 0.4, height: 1.5 },
    { type: "cylinder", radius: 0.6, height: 1.2 },
    { type: "cone", radius: 0.8, height: 2 },
    { type: "hull", points: [0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3], scale: { x: 2, y: -1, z: 1 } },
  ])("draws a $type where it collides", (shape, { physics, scene }) => {
    const placed = { position: { x: 1, y: 0, z: -2 }, rotation: { x: 0.5, y: 0.1, z: -0.7, w: 0.5 } };
    const body = scene.addCollider({ ...TUMBLING, shapes: [{ ...shape, ...placed }] });
    const before = physics.allocatedBytes;
    const object = createObject(scene, body);
    expect(physics.allocatedBytes).toBe(before);
    step(scene, 20);
    syncObjects(scene);
    drawnAt(object);
    const center = new THREE.Box3().setFromObject(object, true).getCenter(new THREE.Vector3());
    let hits = 0;
    for (let ray = 0; ray < 50; ray++) {
      const direction = new THREE.Vector3().setFromSphericalCoords(1, Math.acos(ray / 25 - 0.98), 2.4 * ray);
      const origin = center.clone().addScaledVector(direction, -10);
      const [drawn] = new THREE.Raycaster(origin, direction).intersectObject(object);
      if (!drawn) continue;
      expectNear(scene.raycast(origin, direction).distance, drawn.distance, 0.02);
      hits++;
    }
    expect(hits).toBeGreaterThan(5);
  });

  test("draws a wheel with its size, about its axle", ({ scene }) => {
    const [wheel] = createCar(scene, { position: { x: 0, y: 1, z: 0 } }).vehicle.wheels;
    const object = createObject(scene, wheel);
    syncObjects(scene);
    const bounds = new THREE.Box3().setFromObject(object);
    expectNear(bounds.getSize(new THREE.Vector3()), [wheel.width, 2 * wheel.radius, 2 * wheel.radius]);
    expectNear(bounds.getCenter(new THREE.Vector3()), wheel.getPose().position);
  });
});

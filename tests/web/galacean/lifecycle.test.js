import { describe, expect, test } from "vitest";
import { DEGREE, DT, expectNear, G, positionOf, rotationOf, useStage } from "./support.js";

describe.each(["1.6", "1.5"])("the lifecycle on engine %s", (version) => {
  useStage(version);

  test("getters and setters work outside any scene, and hold once in one", ({ stage }) => {
    stage.weightless();
    const shape = stage.box([1, 2, 3], { position: [0, 1, 0] });
    const settings = { mass: 12, linearVelocity: [1, 2, 3], angularVelocity: [0, 90, 0], angularDamping: 0 };
    const body = stage.body(shape, [0, 0, 0], { parent: null, ...settings });
    const check = () => {
      expectNear(body.linearVelocity, [1, 2, 3]);
      expectNear(body.angularVelocity, [0, 90, 0], 0.01);
      expectNear(body.inertiaTensor, [13, 10, 5]);
      expectNear(body.centerOfMass, [0, 1, 0]);
      expect(body.isSleeping()).toBe(false);
    };
    check();
    stage.root.addChild(body.entity);
    stage.step(60);
    check();
    expectNear(positionOf(body), [1, 2, 3], 1e-3);
  });

  test("a disabled collider is gone, and returns with its velocity and settings", ({ stage }) => {
    const body = stage.body(stage.sphere(), [0, 0, 0], {
      useGravity: false,
      mass: 4,
      linearVelocity: [3, 0, 0],
    });
    stage.step(20);
    body.enabled = false;
    stage.step(20);
    expect(stage.ray([1, 5, 0], [0, -1, 0])).toBeNull();
    expectNear(body.linearVelocity, [3, 0, 0]);
    body.enabled = true;
    stage.step(20);
    expectNear(positionOf(body), [2, 0, 0]);
    body.applyForce(stage.vector(240, 0, 0));
    stage.step();
    expectNear(body.linearVelocity, [4, 0, 0]);
  });

  test("scenes are isolated, and a collider takes its velocity from one to another", ({ stage }) => {
    const other = stage.another();
    other.weightless();
    other.fixed(other.box([9, 9, 9]), [0, 0, 20]);
    const body = stage.body(stage.sphere(), [0, 0, 20]);
    stage.step(30);
    expectNear(body.linearVelocity, [0, -G / 2, 0], 1e-3);
    other.root.addChild(body.entity);
    body.entity.transform.setPosition(0, 0, 0);
    other.step(30);
    expectNear(positionOf(body), [0, -G / 4, 0], 1e-3);
    expect(stage.ray([0, 5, 0], [0, -1, 0])).toBeNull();
    expect(other.ray([0, 5, 0], [0, -1, 0]).entity).toBe(body.entity);
    other.scene.destroy();
  });

  test("a shape moves between colliders", ({ stage }) => {
    const shape = stage.sphere();
    stage.fixed(shape, [0, 0, 0]);
    const second = stage.fixed([], [5, 0, 0]);
    second.addShape(shape);
    expect(stage.ray([0, 5, 0], [0, -1, 0])).toBeNull();
    expect(stage.ray([5, 5, 0], [0, -1, 0]).entity).toBe(second.entity);
  });

  test("a change to a shared material reaches all its shapes", ({ stage }) => {
    const shared = stage.friction(1);
    stage.floor(shared);
    const boxes = [0, 5].map((z) => stage.body(stage.box([1, 0.5, 1], shared), [0, 0.25, z]));
    stage.step(5);
    stage.assign(shared.material, { staticFriction: 0, dynamicFriction: 0 });
    for (const box of boxes) box.linearVelocity = stage.vector(2, 0, 0);
    stage.step(60);
    for (const box of boxes) expectNear(box.linearVelocity.x, 2, 0.01);
  });

  test("a clone behaves as its original, and on its own", ({ stage }) => {
    const shapes = [stage.box([1, 2, 3]), stage.capsule(0.5, 2, { position: [2, 0, 0], upAxis: 2 })];
    const settings = {
      mass: 3,
      linearDamping: 0.5,
      constraints: 1,
      linearVelocity: [0, 1, 2],
      angularVelocity: [0, 0, 40],
    };
    const original = stage.body(shapes, [0, 0, 0], { parent: null, ...settings });
    const clone = original.entity.clone().getComponent(stage.galacean.DynamicCollider);
    clone.entity.transform.setPosition(20, 0, 0);
    stage.root.addChild(original.entity);
    stage.root.addChild(clone.entity);
    stage.step(30);
    expectNear(clone.inertiaTensor, original.inertiaTensor);
    expectNear(clone.linearVelocity, original.linearVelocity);
    expectNear(rotationOf(clone), rotationOf(original), 0.01);
    original.entity.destroy();
    expect(stage.ray([positionOf(clone).x, 9, positionOf(clone).z], [0, -1, 0]).entity).toBe(clone.entity);
  });

  test("all scenes share one layer matrix, which starts all true", ({ stage }) => {
    const { Layer0, Layer1, Layer31 } = stage.galacean.Layer;
    for (let a = 0; a < 32; a++) {
      for (let b = 0; b < 32; b++) expect(stage.backend.getColliderLayerCollision(a, b)).toBe(true);
    }
    const earlier = stage.another();
    stage.physics.setColliderLayerCollision(Layer0, Layer1, false);
    const later = stage.another();
    for (const other of [earlier, later]) {
      expect(other.physics.getColliderLayerCollision(Layer1, Layer0)).toBe(false);
      other.floor();
      const passes = other.body(other.sphere(), [0, 0.5, 0], { collisionLayer: Layer1 });
      const rests = other.body(other.sphere(), [5, 0.5, 0], { collisionLayer: Layer31 });
      other.step(60);
      expect(positionOf(passes).y).toBeLessThan(-4);
      expectNear(positionOf(rests).y, 0.5, 0.01);
      other.scene.destroy();
    }
  });

  test("the defaults, which are never sent, are the engine's", ({ stage }) => {
    const body = stage.body([], [0, 0, 0], { angularVelocity: [0, 60, 0] });
    expectNear(body.inertiaTensor, [1, 1, 1]);
    body.applyForce(stage.vector(60, 0, 0));
    stage.step(60);
    expectNear(body.linearVelocity, [1, -G, 0], 1e-3);
    expectNear(body.angularVelocity.y, 60 * (1 - 0.05 * DT) ** 60, 0.01);

    // At 60 steps a second, Scree's own cap on a turn per step could hide the engine's.
    stage.physics.fixedTimeStep = 1 / 600;
    body.angularVelocity = stage.vector(0, 300 / DEGREE, 0);
    stage.step();
    expectNear(body.angularVelocity.y * DEGREE, 100, 0.1);
  });

  test("the teleport before a collider's first step wakes it, and cancels no force or move", ({ stage }) => {
    stage.weightless();
    const pushed = stage.body(stage.sphere(), [0, 0, 0]);
    const moved = stage.kinematic(stage.sphere(), [5, 0, 0]);
    const asleep = stage.body(stage.sphere(), [10, 0, 0]);
    pushed.applyForce(stage.vector(0, 60, 0));
    moved.move(stage.vector(5, 1, 0));
    asleep.sleep();
    expect(asleep.isSleeping()).toBe(true);
    stage.step();
    expectNear(pushed.linearVelocity, [0, 1, 0]);
    expectNear(positionOf(moved), [5, 1, 0]);
    expect(asleep.isSleeping()).toBe(false);
  });

  test("queries lag an entity's transform until the next step", ({ stage }) => {
    const { entity } = stage.fixed(stage.box());
    stage.step();
    entity.transform.setPosition(0, 2, 0);
    expectNear(stage.reach([0, 1, 0]), 0.5);
    stage.step();
    expectNear(stage.reach([0, 1, 0]), 2.5);
  });

  test("an unchanged pose and scale wake nothing", ({ stage }) => {
    const floor = stage.floor();
    const box = stage.body(stage.box(), [0, 0.5, 0]);
    stage.step(60, () => {
      floor.entity.transform.setPosition(0, -0.5, 0);
      floor.entity.transform.setScale(1, 1, 1);
    });
    expect(box.isSleeping()).toBe(true);
  });

  test("materials, removed shapes and disabled colliders hold no wasm memory", ({ stage }) => {
    const host = stage.fixed([]);
    const churn = () => {
      for (let index = 0; index < 300; index++) {
        const shape = stage.box([1, 1, 1], stage.friction(0.3));
        host.addShape(shape);
        host.removeShape(shape);
        stage.body(stage.sphere()).enabled = false;
        stage.step();
      }
      return stage.backend.physics.allocatedBytes;
    };
    expect(churn()).toBe(churn());
  });

  test("destroying a scene frees it", ({ stage }) => {
    const before = stage.backend.physics.allocatedBytes;
    const other = stage.another();
    const screeScene = stage.backend.getScene(other.scene);
    other.floor();
    other.joint("HingeJoint", other.body(other.box(), [0, 1, 0]));
    other.step(5);
    other.scene.destroy();
    expect(screeScene.destroyed).toBe(true);
    expect(stage.backend.physics.allocatedBytes).toBe(before);
  });

  test("vectors from the engine are copied, and an entity hears of each move", ({ stage }) => {
    stage.weightless();
    const platform = stage.kinematic(stage.box());
    const child = platform.entity.createChild();
    child.transform.setPosition(0, 1, 0);
    const target = stage.vector(3, 0, 0);
    platform.move(target);
    target.set(9, 9, 9);
    stage.step();
    expectNear(child.transform.worldPosition, [3, 1, 0]);
  });

  test("a bad value is refused by its name, in a scene or not, and changes nothing", ({ stage }) => {
    stage.weightless();
    for (const parent of [null, stage.root]) {
      const shape = stage.sphere();
      const body = stage.body(shape, [0, 0, 0], { parent, linearVelocity: [0, 0, 1] });
      expect(() => stage.assign(body, { linearVelocity: [Number.NaN, 0, 0] })).toThrow(
        /linearVelocity must be finite/,
      );
      expect(() => stage.assign(body, { linearDamping: -1 })).toThrow(
        /linearDamping must be at least 0, not -1/,
      );
      expect(() => stage.assign(shape, { radius: Number.NaN })).toThrow(/radius/);
      expect(() => stage.assign(shape.material, { dynamicFriction: -1 })).toThrow(/dynamicFriction/);
      stage.root.addChild(body.entity);
      stage.step();
      expectNear(body.linearVelocity, [0, 0, 1]);
      expectNear(stage.reach([0, 1, 0], [0, 0, DT]), 0.5);
      body.entity.destroy();
    }
  });
});

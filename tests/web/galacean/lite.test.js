import { describe, expect, test } from "vitest";
import {
  createStage,
  DT,
  expectNear,
  positionOf,
  rotationOf,
  toArray,
  useStage,
  VERSIONS,
} from "./support.js";

describe.each(VERSIONS)("lite mode on engine %s", (version) => {
  useStage(version, { mode: "lite" });

  test("nothing moves by itself, and motion, material and joint calls do nothing", ({ stage }) => {
    stage.floor({ material: stage.material({ bounciness: 1 }) });
    const settings = {
      rotation: [10, 20, 30],
      linearVelocity: [1, 0, 0],
      angularVelocity: [0, 9, 0],
      mass: 3,
      linearDamping: 1,
    };
    const sunk = stage.body(stage.box(), [0.1, 0.2, 0.3], settings);
    const platform = stage.kinematic(stage.box(), [5, 5, 5]);
    const walker = stage.controller(stage.capsule(), [9, 9, 9]);
    stage.joint("FixedJoint", sunk, { connectedCollider: platform });
    const hinge = stage.joint("HingeJoint", sunk, { useLimits: true });
    const positions = () => [sunk, platform, walker].map((collider) => toArray(positionOf(collider)));
    const start = positions();
    stage.step(60, () => {
      sunk.applyForce(stage.vector(9, 9, 9));
      sunk.applyTorque(stage.vector(9, 9, 9));
      sunk.sleep();
      platform.move(stage.vector(0, 9, 0));
      expect(walker.move(stage.vector(1, 0, 0), 0, DT)).toBe(0);
    });
    expect(positions()).toEqual(start);
    expectNear(rotationOf(sunk), [10, 20, 30], 1e-3);
    expect([hinge.angle, sunk.isSleeping?.() ?? false]).toEqual([0, false]);
  });

  test.for([
    [false, false],
    [true, false],
    [true, true],
  ])("every overlap is a trigger, with isTrigger %s and %s", (flags, { stage }) => {
    stage.fixed(stage.box([1, 1, 1], { isTrigger: flags[0] }));
    const mover = stage.body(stage.sphere(0.5, { isTrigger: flags[1] }), [0.5, 0, 0]);
    const heard = stage.listen(mover);
    stage.step(60);
    mover.entity.transform.setPosition(3, 0, 0);
    stage.step(2);
    expect(heard).toEqual(["TriggerEnter", ...Array(59).fill("TriggerStay"), "TriggerExit"]);
  });

  test("touching counts", ({ stage }) => {
    stage.fixed(stage.box());
    const logs = [
      stage.body(stage.box(), [1, 0, 0]),
      stage.body(stage.sphere(), [-1, 0, 0]),
      stage.body(stage.sphere(), [0, 1.01, 0]),
    ].map((mover) => stage.listen(mover));
    stage.step();
    expect(logs).toEqual([["TriggerEnter"], ["TriggerEnter"], []]);
  });

  test("two static colliders pair only on engine 1.1", ({ stage }) => {
    stage.fixed(stage.box());
    const heard = stage.listen(stage.fixed(stage.box(), [0.5, 0, 0]));
    stage.step(2);
    expect(heard).toEqual(version === "1.1" ? ["TriggerEnter", "TriggerStay"] : []);
  });

  test("overlaps are exact, an offset counts once, and a collider's shapes ignore each other", ({
    stage,
  }) => {
    stage.fixed(stage.box([10, 0.2, 0.2]), [0, 0, 0], { rotation: [0, 0, 45] });
    const inBoundsOnly = stage.listen(stage.body(stage.box(), [2, -2, 0]));
    const offset = stage.listen(stage.body(stage.box([1, 1, 1], { position: [0, 0, 4] }), [0, 0, -4]));
    const compound = stage.listen(stage.body([stage.box(), stage.sphere()], [20, 0, 0]));
    stage.step();
    expect([inBoundsOnly, offset, compound]).toEqual([[], ["TriggerEnter"], []]);
  });

  test("all shapes overlap and are hit, with normals", ({ stage }) => {
    const ground = stage.body(stage.plane());
    const heard = stage.listen(ground);
    const shapes = [stage.box(), stage.sphere(), stage.capsule(0.25, 0.5)];
    for (const [index, shape] of shapes.entries()) stage.fixed(shape, [3 * index, 0.25, 0]);
    stage.step();
    expect(heard).toEqual(Array(3).fill("TriggerEnter"));
    for (const [index, shape] of [...shapes, ground.shapes[0]].entries()) {
      const hit = stage.ray([3 * index, 5, 0], [0, -1, 0]);
      expect(hit.shape).toBe(shape);
      expectNear(hit.normal, [0, 1, 0], 1e-3);
    }
  });
});

describe("two static colliders in lite mode", () => {
  function pairs(stage) {
    stage.fixed(stage.box());
    const heard = stage.listen(stage.fixed(stage.box(), [0.5, 0, 0]));
    stage.step();
    stage.backend.destroy();
    return heard.length > 0;
  }

  test("do not pair on an engine 1.3 before 1.3.20, whose vectors have no copyTo", async () => {
    const stage = await createStage("1.3", { mode: "lite" });
    const { prototype } = stage.galacean.Vector3;
    const { copyTo } = prototype;
    delete prototype.copyTo;
    try {
      expect(pairs(stage)).toBe(false);
    } finally {
      prototype.copyTo = copyTo;
    }
  });

  test("follow engineVersion where it is given", async () => {
    expect(pairs(await createStage("1.3", { mode: "lite", engineVersion: "1.1.3" }))).toBe(true);
    expect(pairs(await createStage("1.1", { mode: "lite", engineVersion: "1.3.0" }))).toBe(false);
  });
});

describe("lite mode", () => {
  useStage("1.6", { mode: "lite" });

  test("layers apply, also to a layer against itself", ({ stage }) => {
    const { Layer1, Layer2 } = stage.galacean.Layer;
    stage.physics.setColliderLayerCollision(Layer1, Layer1, false);
    stage.fixed(stage.box([9, 1, 1]), [0, 0, 0], { collisionLayer: Layer1 });
    const logs = [Layer1, Layer2].map((collisionLayer, index) =>
      stage.listen(stage.body(stage.sphere(), [3 * index, 0, 0], { collisionLayer })),
    );
    stage.step();
    expect(logs).toEqual([[], ["TriggerEnter"]]);
  });

  test("has shape casts, overlaps and closest points", ({ stage }) => {
    const [shape] = stage.fixed(stage.box([2, 2, 2])).shapes;
    const hit = new stage.galacean.HitResult();
    expect(stage.physics.sphereCast(stage.vector(5, 0, 0), 1, stage.vector(-1, 0, 0), hit)).toBe(true);
    expectNear(hit.distance, 3, 2e-3);
    expect(stage.physics.overlapBoxAll(stage.vector(), stage.vector(1, 1, 1))).toHaveLength(1);
    expectNear(shape.getClosestPoint(stage.vector(4, 5, 0), stage.vector()), 5);
  });
});

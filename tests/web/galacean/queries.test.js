import { describe, expect, test } from "vitest";
import { expectNear, useStage } from "./support.js";

const ids = (shapes) => shapes.map((shape) => shape.id).sort((a, b) => a - b);

/** Each cast, as a function of its start, direction, distance and `HitResult`. All reach 0.5 m along y. */
const CASTS = {
  ray: (stage, from, along, distance, hit) =>
    stage.physics.raycast(new stage.galacean.Ray(from, along), distance, -1, hit),
  sphere: (stage, from, along, distance, hit) =>
    stage.physics.sphereCast(from, 0.5, along, distance, -1, hit),
  box: (stage, from, along, distance, hit) =>
    stage.physics.boxCast(from, stage.vector(0.2, 0.5, 0.2), along, stage.turn(0, 30, 0), distance, -1, hit),
  capsule: (stage, from, along, distance, hit) =>
    stage.physics.capsuleCast(from, 0.25, 0.5, along, stage.turn(0, 0, 90), distance, -1, hit),
};

describe("queries", () => {
  useStage();

  describe.each(Object.keys(CASTS))("a %s cast", (kind) => {
    const gap = kind === "ray" ? 8 : 7.5;
    const cast = (stage, from, along, distance = Number.MAX_VALUE) => {
      const hit = new stage.galacean.HitResult();
      return CASTS[kind](stage, stage.vector(...from), stage.vector(...along), distance, hit) ? hit : null;
    };

    test("gives the nearest hit, in metres whatever the direction's length", ({ stage }) => {
      stage.fixed(stage.box([4, 4, 4]), [0, -9, 0]);
      const near = stage.fixed(stage.box([4, 4, 4]));
      const hit = cast(stage, [0, 10, 0], [0, -7, 0]);
      expect(hit.shape).toBe(near.shapes[0]);
      expectNear(hit.distance, gap, 2e-3);
      expectNear(hit.point.y, 2, 2e-3);
      expectNear(hit.normal, [0, 1, 0], 1e-3);
    });

    test("returns a boolean with no callback", ({ stage }) => {
      stage.fixed(stage.box());
      const results = [-1, 1].map((y) =>
        CASTS[kind](stage, stage.vector(0, 10, 0), stage.vector(0, y, 0), 50),
      );
      expect(results).toEqual([true, false]);
    });

    test("misses beyond its distance, at a negative one, and with no direction", ({ stage }) => {
      stage.fixed(stage.box([4, 4, 4]));
      expect(cast(stage, [0, 10, 0], [0, -1, 0], gap + 0.01)).not.toBeNull();
      expect(cast(stage, [0, 10, 0], [0, -1, 0], Infinity)).not.toBeNull();
      expect(cast(stage, [0, 10, 0], [0, -1, 0], gap - 0.01)).toBeNull();
      expect(cast(stage, [0, 0, 0], [0, -1, 0], -1)).toBeNull();
      expect(cast(stage, [0, 10, 0], [0, 0, 0])).toBeNull();
    });

    test("that starts inside hits at 0, at its start, against its direction", ({ stage }) => {
      stage.fixed(stage.box([4, 4, 4]));
      const hit = cast(stage, [1, 0.5, 0], [3, 0, 4]);
      expect(hit.distance).toBe(0);
      expectNear(hit.point, [1, 0.5, 0]);
      expectNear(hit.normal, [-0.6, 0, -0.8]);
    });

    test("hits triggers and controllers, whatever the collision layers say", ({ stage }) => {
      const { Layer0, Layer1 } = stage.galacean.Layer;
      stage.physics.setColliderLayerCollision(Layer0, Layer1, false);
      const trigger = stage.fixed(stage.box([4, 4, 4], { isTrigger: true }), [0, 0, 0], {
        collisionLayer: Layer1,
      });
      const controller = stage.controller(stage.capsule(1, 2), [9, 0, 0]);
      expect(cast(stage, [0, 10, 0], [0, -1, 0]).entity).toBe(trigger.entity);
      const hit = cast(stage, [9, 10, 0], [0, -1, 0]);
      expect(hit.entity).toBe(controller.entity);
      expectNear(hit.distance, gap, 2e-3);
    });
  });

  test("the engine's filter, which returns numbers and booleans, hides shapes", ({ stage }) => {
    const { Layer, Ray, HitResult } = stage.galacean;
    const [top, middle, bottom] = [4, 2, 0].map((y) => stage.fixed(stage.box(), [0, y, 0]));
    top.shapes[0].isSceneQuery = false;
    middle.entity.layer = Layer.Layer3;
    const hit = new HitResult();
    const ray = new Ray(stage.vector(0, 9, 0), stage.vector(0, -1, 0));
    stage.physics.raycast(ray, hit);
    expect(hit.entity).toBe(middle.entity);
    stage.physics.raycast(ray, 99, Layer.Layer0, hit);
    expect(hit.entity).toBe(bottom.entity);
    expect(stage.physics.overlapSphereAll(stage.vector(), 9, Layer.Layer3)).toEqual(middle.shapes);
  });

  test("query boxes take half extents, and query capsules lie along x", ({ stage }) => {
    const [onX, onY] = [
      [2.4, 0, 0],
      [0, 2.4, 0],
    ].map((position) => stage.fixed(stage.sphere(0.5), position).shapes[0].id);
    const { physics } = stage;
    const origin = stage.vector();
    expect(ids(physics.overlapBoxAll(origin, stage.vector(2, 1, 1)))).toEqual([onX]);
    expect(ids(physics.overlapBoxAll(origin, stage.vector(2, 1, 1), stage.turn(0, 0, 90)))).toEqual([onY]);
    expect(ids(physics.overlapCapsuleAll(origin, 0.5, 3))).toEqual([onX]);
    expect(ids(physics.overlapCapsuleAll(origin, 0.5, 3, stage.turn(0, 0, 90)))).toEqual([onY]);
    expect(ids(physics.overlapCapsuleAll(origin, 0.5, 2.6))).toEqual([]);
    expect(ids(physics.overlapSphereAll(origin, 2))).toEqual([onX, onY]);
    const hit = new stage.galacean.HitResult();
    physics.capsuleCast(stage.vector(-5, 0, 0), 0.5, 3, stage.vector(1, 0, 0), hit);
    expectNear(hit.distance, 4.9, 2e-3);
  });

  test("an overlap returns more than 256 shapes", ({ stage }) => {
    const shapes = Array.from(
      { length: 400 },
      (_, index) => stage.fixed(stage.sphere(), [index / 10, 0, 0]).shapes[0],
    );
    expect(ids(stage.physics.overlapSphereAll(stage.vector(), 50))).toEqual(ids(shapes));
  });

  test("the closest point is in world space, and a point inside is at distance 0", ({ stage }) => {
    const cases = [stage.box([2, 2, 2]), stage.sphere(1), stage.capsule(0.5, 1)];
    for (const shape of cases) {
      const collider = stage.fixed(stage.assign(shape, { position: [0, 1, 0] }), [5, 0, 0], {
        scale: [2, 2, 2],
        rotation: [0, 0, 90],
      });
      stage.step();
      const closest = stage.vector();
      expectNear(shape.getClosestPoint(stage.vector(-2, 0, 0), closest), 3);
      expectNear(closest, [1, 0, 0]);
      expect(shape.getClosestPoint(stage.vector(3.1, 0.2, 0.3), closest)).toBe(0);
      expectNear(closest, [3.1, 0.2, 0.3]);
      collider.entity.parent = null;
      expectNear(shape._nativeShape.pointDistance(stage.vector(-2, 0, 0)).w, 9, 1e-3);
    }
  });
});

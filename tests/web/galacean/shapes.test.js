import { describe, expect, test } from "vitest";
import { catchWarnings, expectNear, positionOf, useStage } from "./support.js";

const AXES = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const extents = (stage, center) => AXES.map((axis) => stage.reach(axis, center));

describe("shapes", () => {
  useStage();

  test("a box's size is its full extents", ({ stage }) => {
    const shape = stage.box([2, 4, 6]);
    stage.fixed(shape);
    expectNear(extents(stage), [1, 2, 3]);
    shape.size.x = 8;
    expectNear(extents(stage), [4, 2, 3]);
  });

  test("a capsule's height is between its caps' centres, along its up axis", ({ stage }) => {
    const shape = stage.capsule(0.5, 2);
    stage.fixed(shape);
    expectNear(extents(stage), [0.5, 1.5, 0.5], 1e-3);
    shape.upAxis = 0;
    expectNear(extents(stage), [1.5, 0.5, 0.5], 1e-3);
    stage.assign(shape, { upAxis: 2, radius: 1, height: 4 });
    expectNear(extents(stage), [1, 1, 3], 1e-3);
  });

  test("a plane faces its local +y and is solid below", ({ stage }) => {
    stage.fixed(stage.plane(), [2, 0, 0], { rotation: [0, 0, -90] });
    const hit = stage.ray([5, 70, 0], [-1, 0, 0]);
    expectNear(hit.distance, 3);
    expectNear(hit.normal, [1, 0, 0]);
    expect(stage.ray([-30, 0, 0], [-1, 0, 0]).distance).toBe(0);
  });

  test("a plane on a DynamicCollider counts only while that is kinematic", ({ stage }) => {
    const warn = catchWarnings();
    const collider = stage.kinematic(stage.plane());
    stage.step();
    expectNear(stage.reach([0, 1, 0]), 0);
    expect(warn).not.toHaveBeenCalled();
    collider.isKinematic = false;
    stage.step(2);
    expect(stage.reach([0, 1, 0])).toBeNull();
    expect(warn).toHaveBeenCalledOnce();
  });

  test("rotation is Euler degrees about z, then x, then y, as for an entity", ({ stage }) => {
    const angles = [20, 50, 70];
    stage.fixed(stage.box([2, 4, 6], { rotation: angles }));
    const { Vector3 } = stage.galacean;
    const turnedAxes = AXES.map((axis) => {
      const turned = new Vector3(...axis);
      for (const turn of [stage.turn(0, 0, 70), stage.turn(20, 0, 0), stage.turn(0, 50, 0)])
        turned.transformByQuat(turn);
      return [turned.x, turned.y, turned.z];
    });
    expectNear(
      turnedAxes.map((axis) => stage.reach(axis)),
      [1, 2, 3],
      1e-3,
    );
  });

  test("scale stretches a box along its own axes, without shear", ({ stage }) => {
    stage.fixed(stage.box([1, 1, 1], { rotation: [0, 0, 90] }), [0, 0, 0], { scale: [2, 4, -6] });
    stage.step();
    expectNear(extents(stage), [2, 1, 3], 1e-3);
  });

  test("a sphere takes the largest scale", ({ stage }) => {
    stage.fixed(stage.sphere(0.5), [0, 0, 0], { scale: [-4, 2, 3] });
    stage.step();
    expectNear(extents(stage), [2, 2, 2], 1e-3);
  });

  test.for([
    [0, [4, 2, 2]],
    [1, [2, 5, 2]],
    [2, [1.5, 1.5, 5.5]],
  ])(
    "a capsule on axis %i takes that scale for its height and the larger other for its radius",
    ([upAxis, expected], { stage }) => {
      stage.fixed(stage.capsule(0.5, 2, { upAxis }), [0, 0, 0], { scale: [2, 3, 4] });
      stage.step();
      expectNear(extents(stage), expected, 1e-3);
    },
  );

  test("the offset takes the signed scale", ({ stage }) => {
    stage.fixed(stage.box([1, 1, 1], { position: [3, 1, 0] }), [0, 0, 0], { scale: [-2, 1, 1] });
    stage.step();
    expectNear(extents(stage, [-6, 1, 0]), [1, 0.5, 0.5], 1e-3);
  });

  test("a shape added later takes its collider's last scale, also when it comes from another", ({
    stage,
  }) => {
    const large = stage.fixed(stage.sphere(0.1), [0, 0, 0], { scale: [3, 3, 3] });
    const plain = stage.fixed([], [0, 0, 20]);
    stage.step();
    const shape = stage.box();
    large.addShape(shape);
    expectNear(extents(stage).slice(0, 2), [1.5, 1.5]);
    plain.addShape(shape);
    expectNear(extents(stage, [0, 0, 20]), [0.5, 0.5, 0.5]);
  });

  test("zero sizes and a zero scale throw nothing, and can grow again", ({ stage }) => {
    stage.floor();
    const shapes = [
      stage.box([0, 0, 0]),
      stage.box([1, 0, 1]),
      stage.sphere(0),
      stage.capsule(0, 0),
      stage.capsule(0, 1),
    ];
    const bodies = shapes.map((shape, index) => stage.body(shape, [3 * index, 1, 0]));
    const shrunk = stage.fixed(stage.box(), [0, 5, 9]);
    shrunk.entity.transform.setScale(0, 0, 0);
    stage.step(60);
    for (const body of bodies) expect(Number.isFinite(positionOf(body).length())).toBe(true);
    shrunk.entity.transform.setScale(2, 2, 2);
    stage.step();
    expectNear(stage.reach([0, 1, 0], [0, 5, 9]), 1);
  });
});

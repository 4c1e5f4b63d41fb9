import { describe, expect, test } from "vitest";
import { catchWarnings, DEGREE, DT, expectNear, positionOf, useStage } from "./support.js";

const [SIDES, UP, DOWN] = [1, 2, 4];

/** Both are 2 m tall and 1 m wide. */
const SHAPES = {
  box: (stage, settings) => stage.box([1, 2, 1], settings),
  capsule: (stage, settings) => stage.capsule(0.5, 1, settings),
};

/** Makes `count` moves with a step after each, and returns the last one's flags. */
function walk(stage, controller, displacement, count = 1) {
  let flags = 0;
  stage.step(count, () => {
    flags = controller.move(stage.vector(...displacement), 0, DT);
  });
  return flags;
}

/** A slope that rises along +x from x = 2. */
const addSlope = (stage, degrees) => stage.fixed(stage.plane(), [2, 0, 0], { rotation: [0, 0, degrees] });

describe.each(Object.keys(SHAPES))("a %s controller", (kind) => {
  useStage();
  const addWalker = (stage, position = [0, 1.02, 0], settings = {}) =>
    stage.controller(SHAPES[kind](stage), position, settings);

  test("has no gravity, and moves at once", ({ stage }) => {
    const walker = addWalker(stage, [0, 5, 0]);
    stage.step(10);
    expect(walker.move(stage.vector(1, 2, 3), 0, DT)).toBe(0);
    expectNear(positionOf(walker), [1, 7, 3]);
    expectNear(stage.reach([0, 1, 0], [1, 7, 3]), 1);
  });

  test("slides, keeps a contact offset from surfaces, and tells where it was stopped", ({ stage }) => {
    stage.floor();
    stage.fixed(stage.box([1, 20, 20]), [3.5, 0, 0]);
    stage.fixed(stage.box([20, 1, 20]), [0, 6.5, 0]);
    const walker = addWalker(stage, [0, 3, 0]);
    expect(walk(stage, walker, [5, 0, 2])).toBe(SIDES);
    expectNear(positionOf(walker), [2.48, 3, 2], 0.005);
    expect(walk(stage, walker, [-1, 9, 0])).toBe(UP);
    expectNear(positionOf(walker).y, 4.98, 0.003);
    walker.shapes[0].contactOffset = 0.1;
    expect(walk(stage, walker, [0, -9, 0])).toBe(DOWN);
    expectNear(positionOf(walker).y, 1.1, 0.003);
    expect(walk(stage, walker, [5, -0.1, 0])).toBe(SIDES | DOWN);
  });

  test("is where its entity is: the shape's centre less its scaled offset", ({ stage }) => {
    stage.floor();
    const walker = stage.controller(SHAPES[kind](stage, { position: [0, 1, 0] }), [0, 3, 0], {
      scale: [2, 2, 2],
    });
    stage.step();
    expectNear(stage.reach([0, 1, 0]), 7);
    walk(stage, walker, [0, -9, 0]);
    expectNear(positionOf(walker), [0, 0.02, 0], 0.003);
    walker.entity.transform.setPosition(4, 1, 0);
    stage.step();
    expectNear(stage.reach([0, 1, 0], [4, 0, 0]), 5);
  });

  test("does nothing below minDistance, without a shape, or outside a scene", ({ stage }) => {
    const walkers = [
      addWalker(stage, [0, 0, 0]),
      stage.controller([], [0, 0, 0]),
      addWalker(stage, [0, 0, 0], { enabled: false }),
    ];
    for (const [index, walker] of walkers.entries()) {
      expect(walker.move(stage.vector(0.1, 0, 0), index === 0 ? 0.2 : 0, DT)).toBe(0);
      expectNear(positionOf(walker), [0, 0, 0], 0);
    }
  });

  test.for([
    [0.5, 0.515, true],
    [0.5, 0.54, false],
    [0.2, 0.215, true],
    [0.2, 0.24, false],
  ])(
    "with step offset %f meets a ledge of %f m and climbs: %s",
    ([stepOffset, height, climbs], { stage }) => {
      stage.floor();
      stage.fixed(stage.box([10, height, 10]), [7, height / 2, 0]);
      const walker = addWalker(stage, undefined, { stepOffset });
      walk(stage, walker, [0.05, -0.05, 0], 90);
      expectNear(positionOf(walker).y, 1.02 + (climbs ? height : 0), 0.005);
      expect(positionOf(walker).x > 2).toBe(climbs);
    },
  );

  test("leaves an overlap when it moves", ({ stage }) => {
    stage.floor();
    const walker = addWalker(stage, [0, 0.7, 0]);
    stage.step(3);
    expectNear(positionOf(walker).y, 0.7);
    walk(stage, walker, [0.01, 0, 0], 3);
    expectNear(positionOf(walker).y, 1.01, 0.015);
  });

  test.for([
    [45, 40, true],
    [45, 50, false],
    [60, 50, true],
    [20, 30, false],
  ])(
    "with slope limit %i meets a slope of %i degrees and climbs: %s",
    ([slopeLimit, degrees, climbs], { stage }) => {
      stage.floor();
      addSlope(stage, degrees);
      const walker = addWalker(stage, undefined, { slopeLimit });
      walk(stage, walker, [0.1, -0.02, 0], 120);
      expect(positionOf(walker).y > 2).toBe(climbs);
    },
  );

  test.for([0, 1])(
    "in non-walkable mode %i, a downward move slides down a steep slope only in mode 1",
    (nonWalkableMode, { stage }) => {
      addSlope(stage, 60);
      const walker = addWalker(stage, [2, 3, 0], { nonWalkableMode });
      walk(stage, walker, [0, -0.1, 0], 60);
      const drift = 2 - positionOf(walker).x;
      if (nonWalkableMode === 0) expectNear(drift, 0, 0.005);
      else expect(drift).toBeGreaterThan(1);
    },
  );

  test("is aligned with its up direction", ({ stage }) => {
    stage.fixed(stage.box([1, 20, 20]), [-5.5, 0, 0]);
    const walker = addWalker(stage, [0, 0, 0]);
    walker.upDirection.y = 0;
    walker.upDirection.x = 1;
    expect(walk(stage, walker, [-9, 0, 0])).toBe(DOWN);
    expectNear(positionOf(walker).x, -3.98, 0.003);
    expectNear(stage.reach([0, 1, 0], [-3.98, 0, 0]), 0.5, 1e-3);
  });

  test("passes through triggers and fires them, and none at the origin", ({ stage }) => {
    const atOrigin = stage.listen(stage.fixed(stage.box([1, 1, 1], { isTrigger: true })));
    const onTheWay = stage.listen(stage.fixed(stage.box([1, 1, 1], { isTrigger: true }), [12, 0, 0]));
    const walker = addWalker(stage, [0, 0, 0]);
    walker.entity.transform.setPosition(10, 0, 0);
    stage.step();
    walk(stage, walker, [0.1, 0, 0], 40);
    expectNear(positionOf(walker).x, 14, 1e-3);
    expect([atOrigin, onTheWay.changes()]).toEqual([[], ["TriggerEnter", "TriggerExit"]]);
    expect(onTheWay.others[0]).toBe(walker.shapes[0]);
  });

  test("can be resized inside a trigger without leaving it", ({ stage }) => {
    const heard = stage.listen(stage.fixed(stage.box([9, 9, 9], { isTrigger: true })));
    const walker = addWalker(stage, [0, 0, 0]);
    stage.step();
    stage.assign(walker.shapes[0], kind === "box" ? { size: [1, 4, 1] } : { height: 3 });
    stage.step();
    heard.others[0].collider.entity.layer = stage.galacean.Layer.Layer1;
    expect(heard).toEqual(["TriggerEnter", "TriggerStay"]);
    expect(
      stage.physics.overlapSphereAll(stage.vector(0, -2, 0), 0.05, stage.galacean.Layer.Layer1),
    ).toHaveLength(1);
    expectNear(positionOf(walker), [0, 0, 0]);
  });

  test.for(["fixed", "kinematic", "body", "controller"])(
    "is stopped by a %s collider, unless their layers do not meet",
    (type, { stage }) => {
      const { Layer1, Layer2 } = stage.galacean.Layer;
      stage[type](stage.box([1, 4, 4]), [3, 0, 0], { collisionLayer: Layer1 });
      const walker = addWalker(stage, [0, 0, 0], { collisionLayer: Layer2 });
      expect(walker.move(stage.vector(6, 0, 0), 0, DT)).toBe(SIDES);
      expectNear(positionOf(walker).x, 1.98, 0.003);
      stage.physics.setColliderLayerCollision(Layer1, Layer2, false);
      expect(walker.move(stage.vector(4, 0, 0), 0, DT)).toBe(0);
    },
  );

  test("does not shove a dynamic body, unless its Scree character is told to", ({ stage }) => {
    stage.floor();
    const crate = stage.body(stage.box([1, 1.5, 3]), [2, 0.75, 0]);
    const walker = addWalker(stage);
    walk(stage, walker, [0.05, -0.05, 0], 60);
    expectNear([positionOf(walker).x, positionOf(crate).x], [0.98, 2], 0.005);
    stage.backend.getCharacter(walker).pushesBodies = true;
    walk(stage, walker, [0.05, -0.05, 0], 60);
    expect(positionOf(crate).x).toBeGreaterThan(2.5);
  });

  test("keeps settings made before its shape, through disabling and in a clone", ({ stage }) => {
    stage.floor();
    stage.fixed(stage.box([10, 0.8, 20]), [7, 0.4, 0]);
    const walker = stage.controller([], [0, 1.02, 0], {
      stepOffset: 0.9,
      slopeLimit: 10,
      nonWalkableMode: 1,
    });
    walker.addShape(SHAPES[kind](stage));
    walker.enabled = false;
    walker.enabled = true;
    const clone = walker.entity.clone().getComponent(stage.galacean.CharacterController);
    clone.entity.transform.setPosition(0, 1.02, 5);
    stage.root.addChild(clone.entity);
    stage.step();
    for (const controller of [walker, clone]) {
      walk(stage, controller, [0.05, -0.05, 0], 90);
      expectNear(positionOf(controller).y, 1.82, 0.005);
      const character = stage.backend.getCharacter(controller);
      expectNear(character.maxSlope, 10 * DEGREE);
      expect([character.slideOnSteepSlopes, character.grounded]).toEqual([true, true]);
    }
  });

  test("ignores its shape's rotation and up axis, with one warning", ({ stage }) => {
    const warn = catchWarnings();
    const walker = addWalker(stage, [0, 0, 0], { rotation: [0, 0, 90] });
    stage.step();
    expect(warn).not.toHaveBeenCalled();
    stage.assign(
      walker.shapes[0],
      kind === "box" ? { rotation: [0, 0, 90] } : { upAxis: 0, rotation: [0, 30, 0] },
    );
    expect(warn).toHaveBeenCalledOnce();
    expectNear([stage.reach([1, 0, 0]), stage.reach([0, 1, 0])], [0.5, 1], 1e-3);
  });
});

describe("a controller's shape", () => {
  useStage();

  test("is a box or a capsule, and can be replaced", ({ stage }) => {
    const walker = stage.controller([]);
    for (const shape of [stage.sphere(), stage.plane()]) {
      expect(() => walker.addShape(shape)).toThrow(/takes a box or a capsule/);
      walker.clearShapes();
    }
    walker.addShape(stage.box());
    walker.clearShapes();
    expect(stage.reach([0, 1, 0])).toBeNull();
    walker.addShape(stage.capsule(1, 2));
    expectNear(stage.reach([0, 1, 0]), 2);
    expectNear(walker.shapes[0].getClosestPoint(stage.vector(4, 0, 0), stage.vector()), 3);
  });
});

import { describe, expect, test } from "vitest";
import { DT, expectNear, G, positionOf, useStage } from "./support.js";

const TRIGGER = { isTrigger: true };

describe.each(["1.6", "1.5", "1.3", "1.1"])("events on engine %s", (version) => {
  useStage(version);

  /** A trigger with a kinematic ball in it, or a floor with a ball on it. */
  const PAIRS = {
    Trigger: (stage) => [stage.fixed(stage.box([2, 2, 2], TRIGGER)), stage.kinematic(stage.sphere())],
    Collision: (stage) => [stage.floor(), stage.body(stage.sphere(), [0, 0.5, 0], { sleepThreshold: 0 })],
  };

  describe.each(Object.keys(PAIRS))("%s", (kind) => {
    test("both sides get enter, stay each later step, then exit, with the other's shape", ({ stage }) => {
      const [fixed, ball] = PAIRS[kind](stage);
      const logs = [fixed, ball].map((collider) => stage.listen(collider));
      stage.step(3);
      ball.entity.transform.setPosition(0, 50, 0);
      stage.step(3);
      for (const heard of logs)
        expect(heard).toEqual(["Enter", "Stay", "Stay", "Exit"].map((phase) => kind + phase));
      expect(logs[0].others.every((shape) => shape === ball.shapes[0])).toBe(true);
      expect(logs[1].others.every((shape) => shape === fixed.shapes[0])).toBe(true);
    });

    test.for([
      ["removed", (ball) => ball.removeShape(ball.shapes[0])],
      ["cleared", (ball) => ball.clearShapes()],
      ["disabled", (ball) => Object.assign(ball, { enabled: false })],
      ["destroyed", (ball) => ball.entity.destroy()],
    ])("a shape that is %s gets no exit and no error", ([, end], { stage }) => {
      const [fixed, ball] = PAIRS[kind](stage);
      const heard = stage.listen(fixed);
      stage.step();
      end(ball);
      stage.step(2);
      expect(heard).toEqual([`${kind}Enter`]);
    });

    test("a collider that is disabled and enabled between steps enters anew", ({ stage }) => {
      const [fixed, ball] = PAIRS[kind](stage);
      const heard = stage.listen(fixed);
      stage.step();
      ball.enabled = false;
      ball.enabled = true;
      stage.step();
      expect(heard).toEqual([`${kind}Enter`, `${kind}Enter`]);
    });

    test("a callback may destroy others, whose queued events are dropped", ({ stage }) => {
      const [fixed, first] = PAIRS[kind](stage);
      const second = stage.body(stage.sphere(), [1.2, 0.5, 0]);
      let calls = 0;
      for (const [ball, other] of [
        [first, second],
        [second, first],
      ]) {
        stage.script(ball, {
          [`on${kind}Enter`]() {
            calls++;
            other.entity.destroy();
          },
        });
      }
      const heard = stage.listen(fixed);
      stage.step(2);
      expect([calls, heard]).toEqual([1, [`${kind}Enter`, `${kind}Stay`]]);
    });

    test("the scene stays whole when the first side's script destroys the second side", ({ stage }) => {
      const [fixed, ball] = PAIRS[kind](stage);
      const bystander = stage.body(stage.sphere(), [0, 50, 0]);
      stage.script(fixed, { [`on${kind}Enter`]: () => ball.entity.destroy() });
      try {
        stage.step();
      } catch (error) {
        // Some engines look up the second side's scripts after the first side's have run.
        expect(error).toBeInstanceOf(TypeError);
      }
      stage.step(59);
      expect(ball.destroyed).toBe(true);
      expectNear(positionOf(bystander).y, 50 - G / 2, 0.1);
    });
  });

  test("a trigger needs exactly one trigger side, and one side that is not static", ({ stage }) => {
    stage.weightless();
    const cases = [
      ["fixed", true, "body", false, true],
      ["fixed", false, "body", true, true],
      ["fixed", true, "kinematic", false, true],
      ["kinematic", true, "kinematic", false, true],
      ["fixed", true, "fixed", false, false],
      ["fixed", true, "body", true, false],
      ["body", true, "body", true, false],
    ];
    const logs = cases.map(([firstType, isFirstTrigger, secondType, isSecondTrigger], index) => {
      stage[firstType](stage.sphere(1, { isTrigger: isFirstTrigger }), [5 * index, 0, 0]);
      return stage.listen(
        stage[secondType](stage.sphere(1, { isTrigger: isSecondTrigger }), [5 * index, 1, 0]),
      );
    });
    stage.step();
    expect(logs).toEqual(cases.map((row) => (row[4] ? ["TriggerEnter"] : [])));
  });

  test("in sleep a trigger's stay goes on, and a contact's pauses with no exit", ({ stage }) => {
    stage.floor();
    stage.fixed(stage.box([2, 2, 2], TRIGGER));
    const box = stage.body(stage.box(), [0, 0.5, 0]);
    const heard = stage.listen(box);
    stage.step(60);
    heard.length = 0;
    stage.step(3);
    expect(heard).toEqual(Array(3).fill("TriggerStay"));
    box.wakeUp();
    stage.step();
    expect([heard.count("CollisionStay"), heard.changes()]).toEqual([1, []]);
  });
});

describe("contacts", () => {
  useStage();

  /** Records a copy of each collision that the entity's script gets. */
  function watch(stage, collider, phase) {
    const seen = [];
    stage.script(collider, {
      [`onCollision${phase}`](collision) {
        const points = [];
        collision.getContacts(points);
        seen.push({ count: collision.contactCount, points });
      },
    });
    return seen;
  }

  test.for(["floor", "box"])(
    "each script sees normals and impulses point at itself, with the %s's shape made first",
    (first, { stage }) => {
      const [early, late] = [stage.box(), stage.box()];
      const [floorShape, boxShape] = first === "floor" ? [early, late] : [late, early];
      floorShape.size.set(9, 1, 9);
      const floor = stage.fixed(floorShape, [0, -0.5, 0]);
      const box = stage.body(boxShape, [0, 0.5, 0], { mass: 3, sleepThreshold: 0 });
      const [ofBox, ofFloor] = [box, floor].map((collider) => watch(stage, collider, "Stay"));
      stage.step(40);
      for (const [seen, up] of [
        [ofBox, 1],
        [ofFloor, -1],
      ]) {
        const { count, points } = seen.at(-1);
        expect([count, points.length]).toEqual([4, 4]);
        expectNear(
          points.reduce((sum, point) => sum + point.impulse.y, 0),
          up * 3 * G * DT,
          0.005,
        );
        for (const { position, normal, separation } of points) {
          expectNear(normal, [0, up, 0], 1e-3);
          expectNear([Math.abs(position.x), position.y, Math.abs(position.z)], [0.5, 0, 0.5], 0.01);
          expectNear(separation, 0, 0.005);
        }
      }
    },
  );

  test("an exit has no points", ({ stage }) => {
    stage.floor();
    const box = stage.body(stage.box(), [0, 0.5, 0]);
    const seen = watch(stage, box, "Exit");
    stage.step(2);
    box.linearVelocity = stage.vector(0, 9, 0);
    stage.step(5);
    expect(seen).toEqual([{ count: 0, points: [] }]);
  });

  test.for(["fixed", "kinematic"])(
    "a kinematic body reports a %s one only while move drives it, with no impulse",
    (type, { stage }) => {
      stage[type](stage.box());
      const placed = stage.kinematic(stage.box(), [0, 0.9, 0]);
      const heard = stage.listen(placed);
      const entered = watch(stage, placed, "Enter");
      stage.step(2);
      placed.entity.transform.setPosition(0, 0.8, 0);
      stage.step(2);
      expect(heard).toEqual([]);

      stage.step(3, (step) => placed.move(stage.vector(0.01 * step, 0.85, 0)));
      stage.step(2, () => placed.move(stage.vector(0, 5, 0)));
      expect(heard.changes()).toEqual(["CollisionEnter", "CollisionExit"]);
      expect(entered[0].count).toBeGreaterThan(0);
      for (const { impulse } of entered[0].points) expectNear(impulse, [0, 0, 0], 0);

      heard.length = 0;
      placed.entity.transform.setPosition(0, 0.8, 0);
      stage.step(2);
      expect(heard).toEqual([]);
    },
  );

  test("layers filter triggers and contacts, at once for pairs that touch", ({ stage }) => {
    const { Layer0, Layer1, Layer2 } = stage.galacean.Layer;
    stage.floor();
    stage.fixed(stage.box([9, 9, 9], TRIGGER));
    const byMatrix = stage.body(stage.box(), [-2, 0.5, 0], { collisionLayer: Layer1 });
    const byLayer = stage.body(stage.box(), [2, 0.5, 0], { collisionLayer: Layer2 });
    const logs = [byMatrix, byLayer].map((box) => stage.listen(box));
    stage.step(60);
    for (const heard of logs) heard.length = 0;
    stage.physics.setColliderLayerCollision(Layer0, Layer1, false);
    byLayer.collisionLayer = Layer1;
    stage.step();
    for (const heard of logs) expect(heard.toSorted()).toEqual(["CollisionExit", "TriggerExit"]);
    stage.step(30);
    for (const box of [byMatrix, byLayer]) expect(positionOf(box).y).toBeLessThan(0);
  });

  test("a shape that becomes a trigger ends its contact and starts an overlap", ({ stage }) => {
    const floor = stage.floor();
    const heard = stage.listen(stage.body(stage.box(), [0, 0.5, 0]));
    stage.step(2);
    floor.shapes[0].isTrigger = true;
    stage.step(3);
    expect(heard.changes().toSorted()).toEqual(["CollisionEnter", "CollisionExit", "TriggerEnter"]);
  });

  test("a contact callback may destroy its own entity, and the whole scene", ({ stage }) => {
    const other = stage.another();
    const screeScene = stage.backend.getScene(other.scene);
    other.floor();
    const [early, late] = [0.5, 2].map((height) => other.body(other.sphere(), [3 * height, height, 0]));
    other.script(early, { onCollisionEnter: () => early.entity.destroy() });
    other.script(late, { onCollisionEnter: () => other.scene.destroy() });
    other.step();
    expect(screeScene.stats.colliders).toBe(2);
    for (let step = 0; step < 60 && !other.scene.destroyed; step++) other.step();
    expect(screeScene.destroyed).toBe(true);
  });
});

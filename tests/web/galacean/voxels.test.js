import { describe, expect, test } from "vitest";
import { DT, expectNear, positionOf, useStage, VERSIONS } from "./support.js";

/** Fills a slab whose top is y = 0. */
function fillFloor(grid) {
  grid.fill({ x: -8, y: -2, z: -8 }, { x: 8, y: 0, z: 8 }, 1);
  return grid;
}

function addTerrain(stage, type = "fixed", options = {}) {
  const shape = stage.box();
  const collider = stage[type](shape);
  return { shape, collider, grid: fillFloor(stage.backend.attachVoxels(shape, options)) };
}

describe.each(VERSIONS)("voxels on engine %s", (version) => {
  useStage(version);

  test("a body rests on an entity's grid, whose hits and events are that entity's", ({ stage }) => {
    const { shape, collider, grid } = addTerrain(stage);
    grid.userData = "the game's own";
    const ball = stage.body(stage.sphere(), [3, 2, 3]);
    const [ofBall, ofTerrain] = [ball, collider].map((component) => stage.listen(component));
    stage.step(120);
    expectNear(positionOf(ball), [3, 0.5, 3], 0.01);
    expect([ofBall[0], ofTerrain[0]]).toEqual(["CollisionEnter", "CollisionEnter"]);
    expect(ofBall.others[0]).toBe(shape);
    const hit = stage.ray([0, 5, 0], [0, -1, 0]);
    expect(hit.entity).toBe(collider.entity);
    expectNear(hit.distance, 5);

    grid.fill({ x: 1, y: -2, z: 1 }, { x: 5, y: 0, z: 5 }, 0);
    stage.step(60);
    expect(positionOf(ball).y).toBeLessThan(-2);
    expect(ofBall.at(-1)).toBe("CollisionExit");
  });

  test("a grid added to the Scree scene stops bodies and controllers, unseen by the engine", ({ stage }) => {
    fillFloor(
      stage.backend.getScene(stage.scene).addCollider({ type: "static" }).addShape({ type: "voxels" }),
    );
    const ball = stage.body(stage.sphere(), [3, 2, 3]);
    const walker = stage.controller(stage.capsule(), [-3, 2, 0]);
    const heard = stage.listen(ball);
    stage.step(120, () => walker.move(stage.vector(0, -0.1, 0), 0, DT));
    expectNear(positionOf(ball).y, 0.5, 0.01);
    expectNear(positionOf(walker).y, 1.02, 0.005);
    expect(heard).toEqual([]);
    expect(stage.ray([0, 5, 0], [0, -1, 0])).toBeNull();
  });

  test("a grid keeps its cells while disabled, and gets no exit", ({ stage }) => {
    const { collider, grid } = addTerrain(stage);
    const heard = stage.listen(stage.body(stage.sphere(), [0, 0.5, 0]));
    stage.step(2);
    collider.enabled = false;
    expect(stage.ray([4, 5, 4], [0, -1, 0])).toBeNull();
    grid.set(4, 0, 4, 1);
    collider.enabled = true;
    stage.step(2);
    expectNear(stage.ray([4.5, 5, 4.5], [0, -1, 0]).distance, 4);
    collider.enabled = false;
    stage.step(2);
    expect(heard.changes()).toEqual(["CollisionEnter", "CollisionEnter"]);
    collider.entity.destroy();
    expect(grid.destroyed).toBe(true);
    expect(stage.backend.getScene(stage.scene).stats.colliders).toBe(1);
  });
});

describe("a grid on an entity", () => {
  useStage();

  test("follows the entity's pose and scale, and the shape's offset and material", ({ stage }) => {
    const { shape, collider, grid } = addTerrain(stage, "fixed", { voxelSize: 0.5 });
    grid.set(0, 0, 0, 1);
    stage.assign(shape, { position: [0, 1, 0], ...stage.friction(0.25) });
    collider.entity.transform.setPosition(0, 10, 0);
    collider.entity.transform.setScale(3, 3, 3);
    stage.step();
    expectNear(stage.reach([0, 1, 0], [1, 0, 1]), 14.5);
    expect(grid.friction).toBe(0.25);
  });

  test("carries bodies when it is kinematic, and refuses to become dynamic", ({ stage }) => {
    const { collider } = addTerrain(stage, "kinematic");
    const rider = stage.body(stage.box(), [0, 0.5, 0]);
    stage.step(60, (step) => collider.move(stage.vector(0, (step + 1) * DT, 0)));
    expectNear(positionOf(rider).y, 1.5, 0.02);
    expect(() => stage.assign(collider, { isKinematic: false })).toThrow(/voxels must stay kinematic/);
  });

  test("ends when its shape leaves the collider or enters another scene, and the box is back", ({
    stage,
  }) => {
    const removed = addTerrain(stage);
    removed.collider.removeShape(removed.shape);
    const moved = addTerrain(stage);
    const other = stage.another();
    other.root.addChild(moved.collider.entity);
    expect([removed.grid.destroyed, moved.grid.destroyed]).toEqual([true, true]);
    expectNear(other.reach([0, 1, 0]), 0.5);
    expect(stage.backend.getScene(stage.scene).stats.colliders).toBe(1);
  });

  test("needs an enabled collider that is not dynamic, and a valid cell size", ({ stage }) => {
    const loose = stage.box();
    const onBody = stage.body(stage.box(), [9, 0, 0]).shapes[0];
    const disabled = stage.fixed(stage.box(), [9, 0, 0], { enabled: false }).shapes[0];
    for (const shape of [loose, onBody, disabled]) {
      expect(() => stage.backend.attachVoxels(shape)).toThrow(/enabled static or kinematic collider/);
    }
    expect(() => stage.backend.attachVoxels(stage.fixed(loose).shapes[0], { voxelSize: 0 })).toThrow(
      /voxelSize/,
    );
    expectNear(stage.reach([0, 1, 0]), 0.5);
  });
});

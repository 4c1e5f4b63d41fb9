import { describe, expect, test } from "vitest";
import { seededRandom } from "../api/random.js";
import {
  add,
  addGrid,
  addGround,
  box,
  expectNear,
  run,
  scale,
  sharedEngine,
  turn,
  vec,
  WEIGHTLESS,
} from "../api/support.js";
import { addVoxelBody, all, cellsOf, inWorld } from "./support.js";

const makeScene = sharedEngine();

function expectSameMass(collider, twin) {
  expectNear(collider.mass, twin.mass, 1e-5 * twin.mass);
  expectNear(collider.getCenterOfMass(), twin.getCenterOfMass(), 1e-4);
  const [own, others] = [collider, twin].map((each) =>
    Object.values(each.getInertia()).sort((a, b) => a - b),
  );
  for (const axis of [0, 1, 2]) expectNear(own[axis], others[axis], 1e-4 * others[2]);
}

describe("the mass of a dynamic grid", () => {
  test("follows an edit, and the other cells do not move", () => {
    const scene = makeScene(WEIGHTLESS);
    const grid = addVoxelBody(scene, [[vec(), vec(4, 1, 1)]]);
    const { collider } = grid;
    expect([collider.mass, collider.getCenterOfMass().x]).toEqual([4000, 2]);
    grid.set(3, 0, 0, 0);
    expect([collider.mass, collider.getCenterOfMass().x]).toEqual([3000, 1.5]);
    expectNear(collider.getInertia(), vec(500, 2500, 2500), 0.01);
    run(scene, 2);
    expect(collider.getPosition()).toEqual(vec());
  });

  test("is that of a box for each cell, after random edits with densities, slabs and cells that are not solid", () => {
    const random = seededRandom(1);
    const scene = makeScene();
    const grid = addVoxelBody(scene, [], { voxelSize: 0.5, density: 700 });
    grid.setBlockType(2, { density: 2500 });
    // These two overlap, and make a slab of the lower half.
    grid.setBlockType(3, {
      boxes: [
        { min: vec(), max: vec(0.75, 0.5, 1) },
        { min: vec(0.25, 0, 0), max: vec(1, 0.5, 1) },
      ],
    });
    grid.setBlockType(4, { solid: false });
    const cell = () => vec(random.below(10) - 5, random.below(6) + 12, random.below(8) - 20);
    for (let round = 0; round < 40; round++) {
      const [min, block] = [cell(), random.below(5)];
      if (round % 3 === 0) grid.fill(min, add(min, vec(5, 2, 3)), block);
      else if (round % 3 === 1) grid.fillSphere(min, random.range(0.5, 3), block);
      else
        grid.setRegion(
          min,
          all(3),
          Uint8Array.from({ length: 27 }, () => random.below(5)),
        );
      const shapes = cellsOf(grid)
        .filter(([, , , type]) => type !== 4)
        .map(([x, y, z, type]) =>
          box(0.5, type === 3 ? 0.25 : 0.5, 0.5, {
            position: scale(vec(x + 0.5, y + (type === 3 ? 0.25 : 0.5), z + 0.5), 0.5),
            density: type === 2 ? 2500 : 700,
          }),
        );
      expect(grid.cellCount).toBe(shapes.length);
      const twin = scene.addCollider({ type: "dynamic", shapes });
      expectSameMass(grid.collider, twin);
      twin.destroy();
    }
  });

  test("is exact at the grid's far edge, and comes back bit for bit when an edit is undone", () => {
    const corner = all(2 ** 20 - 8);
    const grid = addVoxelBody(makeScene(), [[corner, add(corner, vec(3, 1, 1))]]);
    const before = [grid.collider.mass, grid.collider.getInertia()];
    expectNear(before[1], vec(500, 2500, 2500), 0.01);
    grid.fill(add(corner, vec(0, 1, 0)), add(corner, all(7)), 9);
    grid.fill(add(corner, vec(0, 1, 0)), add(corner, all(7)), 0);
    expect([grid.collider.mass, grid.collider.getInertia()]).toEqual(before);
  });

  test("adds to that of other shapes, and follows the collider's type, the cell size and the densities", () => {
    const scene = makeScene();
    const grid = addGrid(scene, { position: vec(2, 0, 0), rotation: turn(vec(0, 0, 1), Math.PI / 2) });
    grid.fill(vec(), vec(2, 1, 1), 1);
    grid.collider.addShape(box(1));
    grid.collider.type = "dynamic";
    const twin = scene.addCollider({
      type: "dynamic",
      shapes: [box(1), box(1, 2, 1, { position: vec(1.5, 1, 0.5) })],
    });
    expectSameMass(grid.collider, twin);
    grid.voxelSize = 2;
    expect(grid.collider.mass).toBe(17_000);
    grid.density = 500;
    expect(grid.collider.mass).toBe(9000);
    grid.setBlockType(1, { density: 125 });
    expect(grid.collider.mass).toBe(3000);
  });

  test("of a spinning body leaves every cell its velocity", () => {
    const scene = makeScene(WEIGHTLESS);
    const motion = { linearVelocity: vec(1, 2, 3), angularVelocity: vec(0.5, 2, -1) };
    const grid = addVoxelBody(scene, [[vec(), vec(8, 2, 2)]], {}, motion);
    run(scene, 10);
    const point = inWorld(grid.collider, all(0.5));
    const before = grid.collider.getPointVelocity(point);
    grid.fill(vec(3, 0, 0), vec(8, 2, 2), 0);
    grid.setBlockType(2, { density: 9000 });
    grid.set(0, 2, 0, 2);
    expectNear(grid.collider.getPointVelocity(point), before, 1e-5);
  });
});

describe("limits", () => {
  test("a dynamic grid of 256³ cells lands and sleeps", () => {
    const scene = makeScene();
    addGround(scene);
    const grid = addVoxelBody(scene, [[vec(), all(256)]], { voxelSize: 0.05 }, { position: vec(0, 0.1, 0) });
    expect(grid.cellCount).toBe(2 ** 24);
    expectNear(grid.collider.mass, 1000 * 12.8 ** 3, 1);
    run(scene, 60);
    expect(grid.collider.sleeping).toBe(true);
    expectNear(grid.collider.getPosition(), vec(), 0.005);
    scene.destroy();
  });

  test("an edit or a change of type past 1,024 cells on an axis is refused, and changes nothing", () => {
    const scene = makeScene();
    const grid = addVoxelBody(scene, [[vec(), vec(1024, 1, 1)]]);
    const wide = addGrid(scene);
    wide.fill(vec(), vec(1, 1, 1025), 1);
    const hash = scene.stateHash();
    for (const call of [
      () => grid.set(-1, 0, 0, 1),
      () => grid.fill(vec(0, 1000, 0), vec(1, 1025, 1), 1),
      () => grid.fillSphere(vec(0, 0, 5000), 2, 1),
      () => grid.setRegion(vec(1024, 0, 0), all(1), Uint8Array.of(1)),
      () => Object.assign(wide.collider, { type: "dynamic" }),
    ]) {
      expect(call).toThrow(RangeError);
      expect(call).toThrow(/at most 1024 cells on each axis/);
    }
    expect(scene.stateHash()).toBe(hash);
    grid.set(0, 0, 0, 0);
    grid.set(1024, 0, 0, 1);
    wide.set(0, 0, 0, 0);
    wide.collider.type = "dynamic";
    expect([grid.collider.mass, wide.collider.mass]).toEqual([1_024_000, 1_024_000]);
  });

  test("a dynamic grid with no solid cell falls like a collider with no shape, and can be filled again", () => {
    const scene = makeScene();
    addGround(scene);
    const grid = addVoxelBody(
      scene,
      [[vec(), all(2)]],
      {},
      { position: vec(0, 5, 0), angularVelocity: vec(0, 1, 0) },
    );
    grid.fill(vec(), all(2), 0);
    expect([grid.cellCount, grid.getBounds(), grid.collider.mass]).toEqual([0, null, 1]);
    expect(grid.split()).toEqual({ pieces: [], crumbs: new Int32Array() });
    run(scene, 30);
    grid.set(0, 0, 0, 1);
    run(scene, 120);
    expectNear(grid.collider.getPosition().y, 0, 0.005);
  });
});

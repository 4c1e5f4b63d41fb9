import { createPhysics } from "scree-physics";
import { describe, expect, test } from "vitest";
import { seededRandom } from "../api/random.js";
import {
  add,
  addDynamic,
  addGrid,
  box,
  expectNear,
  length,
  run,
  sharedEngine,
  turn,
  vec,
  WEIGHTLESS,
} from "../api/support.js";
import { addVoxelBody, all, cellsOf, momentaOf } from "./support.js";

const makeScene = sharedEngine();
const [STONE, WOOD, BEDROCK, LEAVES] = [1, 2, 3, 4];

/** A cube of cells in a plain array, which splits by a plain flood fill. */
class PlainGrid {
  constructor(min, side) {
    Object.assign(this, { min, side, blocks: new Uint8Array(side ** 3), emptied: new Set() });
  }

  isSolid = (index) => this.blocks[index] !== 0 && this.blocks[index] !== LEAVES;

  /** Takes on the cells of a grid, and notes those that are no longer solid. */
  follow(grid, counts) {
    const wasSolid = Array.from(this.blocks, (_, index) => this.isSolid(index));
    grid.getRegion(this.min, all(this.side), this.blocks);
    for (const [index, solid] of wasSolid.entries()) {
      if (counts && solid && !this.isSolid(index)) this.emptied.add(index);
    }
  }

  placeOf = (index) => [
    index % this.side,
    Math.floor(index / this.side) % this.side,
    Math.floor(index / this.side ** 2),
  ];

  neighbours(index) {
    return this.placeOf(index).flatMap((at, axis) =>
      [-1, 1]
        .filter((step) => at + step >= 0 && at + step < this.side)
        .map((step) => index + step * this.side ** axis),
    );
  }

  /** Removes what comes loose, and returns it as lists of cells. */
  split(isDynamic, maxCells) {
    const seen = new Set();
    const byPlace = (a, b) => a[1] - b[1] || a[2] - b[2] || a[0] - b[0];
    let found = [];
    for (const seed of [...this.emptied].flatMap((index) => this.neighbours(index))) {
      if (!this.isSolid(seed) || seen.has(seed)) continue;
      const indices = [seed];
      seen.add(seed);
      for (const index of indices) {
        for (const next of this.neighbours(index)) {
          if (this.isSolid(next) && !seen.has(next)) indices.push(next) && seen.add(next);
        }
      }
      const { x, y, z } = this.min;
      const cells = indices.map((index) => [
        ...this.placeOf(index).map((at, axis) => at + [x, y, z][axis]),
        this.blocks[index],
      ]);
      found.push({ indices, cells: cells.sort(byPlace) });
    }
    found.sort((a, b) => byPlace(a.cells[0], b.cells[0]));
    const largest = found.find(({ cells }) => found.every((other) => other.cells.length <= cells.length));
    const staysPut = ({ cells }) => cells.length > maxCells || cells.some((cell) => cell[3] === BEDROCK);
    found = found.filter((piece) => (isDynamic ? piece !== largest : !staysPut(piece)));
    for (const { indices } of found) for (const index of indices) this.blocks[index] = 0;
    this.emptied.clear();
    return found.map(({ cells }) => cells);
  }
}

function editAtRandom(grid, { min, side }, random) {
  const size = vec(...[0, 1, 2].map(() => 1 + random.below(random.pick([4, 8, side]))));
  const corner = add(min, vec(...Object.values(size).map((span) => random.below(side - span + 1))));
  const block = random.pick([0, 0, 0, STONE, STONE, WOOD, LEAVES]);
  const kind = random.below(12);
  if (kind === 0) grid.unload(corner, add(corner, size));
  else if (kind === 1) grid.set(corner.x, corner.y, corner.z, BEDROCK);
  else if (kind < 4)
    grid.fillSphere(add(min, add(all(side / 2), random.vector(side / 2 - 6))), random.range(1, 5), block);
  else if (kind < 6) {
    const blocks = Uint8Array.from({ length: size.x * size.y * size.z }, () =>
      random.chance(0.6) ? 0 : 1 + random.below(2),
    );
    grid.setRegion(corner, size, blocks, { skipEmpty: kind === 5 });
  } else if (kind < 9) {
    // Cuts a moat around what is there.
    const isInner = (at, span) => at % span > 0 && at % span < span - 1;
    const spare = (cell, i) =>
      isInner(i, size.x) &&
      isInner(Math.floor(i / size.x), size.y) &&
      isInner(Math.floor(i / size.x / size.y), size.z)
        ? cell
        : 0;
    grid.setRegion(corner, size, grid.getRegion(corner, size).map(spare));
  } else grid.fill(corner, add(corner, size), block);
  return kind !== 0;
}

describe("split", () => {
  test.each(["static", "kinematic", "dynamic"])(
    "on a %s grid agrees with a flood fill, on random edits",
    (type) => {
      const random = seededRandom(type.length);
      let [pieceCount, crumbCount] = [0, 0];
      for (let trial = 0; trial < 4; trial++) {
        const scene = makeScene();
        const grid = addGrid(scene, {}, { type });
        grid.setBlockType(BEDROCK, { anchor: true });
        grid.setBlockType(LEAVES, { solid: false });
        const plain = new PlainGrid(vec(-19, -2, 13), 22);
        if (trial > 0) grid.fill(plain.min, add(plain.min, all(plain.side)), STONE);
        plain.follow(grid, false);
        for (let round = 0; round < 40; round++) {
          plain.follow(grid, editAtRandom(grid, plain, random));
          if (!random.chance(0.3)) continue;
          const [minCells, maxCells] = [random.pick([1, 4]), random.pick([10, 300, 5000, 2 ** 18])];
          const expected = plain.split(type === "dynamic", maxCells);
          const { pieces, crumbs } = grid.split({ minCells, maxCells });
          expect(pieces.map((piece) => cellsOf(piece).join(" "))).toEqual(
            expected.filter((cells) => cells.length >= minCells).map((cells) => cells.join(" ")),
          );
          const small = expected.filter((cells) => cells.length < minCells).flat();
          const given = Array.from({ length: crumbs.length / 4 }, (_, i) =>
            crumbs.subarray(4 * i, 4 * i + 4).join(),
          );
          expect(given.sort()).toEqual(small.map(String).sort());
          expect(Buffer.compare(grid.getRegion(plain.min, all(plain.side)), plain.blocks)).toBe(0);
          if (type === "dynamic") expect(grid.collider.mass).toBe(1000 * grid.cellCount || 1);
          for (const piece of pieces) piece.collider.destroy();
          pieceCount += pieces.length;
          crumbCount += small.length;
        }
        scene.destroy();
      }
      expect(Math.min(pieceCount, crumbCount)).toBeGreaterThan(10);
    },
  );

  test.each(["kinematic", "dynamic"])(
    "of a moving %s grid keeps mass, momentum and angular momentum",
    (type) => {
      const scene = makeScene(WEIGHTLESS);
      const grid = addGrid(
        scene,
        { voxelSize: 0.25 },
        { type, position: vec(1, 2, 3), rotation: turn(vec(1, 2, 3), 1) },
      );
      grid.setBlockType(WOOD, { density: 400 });
      grid.fill(vec(-9, 0, 0), vec(11, 3, 7), STONE);
      grid.fill(vec(-9, 0, 0), vec(0, 2, 5), WOOD);
      grid.collider.setLinearVelocity(vec(1, -2, 0.5));
      grid.collider.setAngularVelocity(vec(0.5, 1, -2));
      run(scene, 5);
      grid.fill(vec(-3, 0, 0), vec(-2, 3, 7), 0);
      grid.fill(vec(-9, 0, 2), vec(11, 3, 3), 0);
      const densityOf = (block) => (block === WOOD ? 400 : 1000);
      const before = momentaOf([grid], densityOf);
      const { pieces } = grid.split();
      expect(pieces).toHaveLength(type === "dynamic" ? 3 : 4);
      const bodies = type === "dynamic" ? [grid, ...pieces] : pieces;
      const after = momentaOf(bodies, densityOf);
      expectNear(
        bodies.reduce((sum, { collider }) => sum + collider.mass, 0),
        before.mass,
        1e-2,
      );
      expectNear(after.linear, before.linear, 1e-5 * length(before.linear));
      expectNear(after.angular, before.angular, 1e-5 * length(before.angular));
    },
  );

  test("gives pieces the parent's settings and block types, and shares out a given mass", () => {
    const scene = makeScene();
    const shape = { voxelSize: 0.5, friction: 0.2, position: vec(1, 2, 3) };
    const grid = addVoxelBody(scene, [[vec(), vec(5, 1, 1)]], shape, {
      layer: 3,
      linearDamping: 0.5,
      mass: 80,
      userData: "beam",
    });
    grid.setBlockType(WOOD, { density: 500 });
    grid.set(1, 0, 0, 0);
    const [piece] = grid.split().pieces;
    expect([piece.voxelSize, piece.friction, piece.getPosition(), piece.type]).toEqual([
      0.5,
      0.2,
      vec(1, 2, 3),
      "voxels",
    ]);
    expect(piece.collider).toMatchObject({
      type: "dynamic",
      layer: 3,
      linearDamping: 0.5,
      mass: 20,
      userData: undefined,
    });
    expect([grid.collider.mass, piece.collider.shapes, scene.getShape(piece.id)]).toEqual([
      60,
      [piece],
      piece,
    ]);
    piece.setBlockType(WOOD, { solid: false });
    for (const each of [grid, piece]) each.set(0, 5, 0, WOOD);
    expect([grid.cellCount, piece.cellCount]).toEqual([4, 1]);
  });

  test("leaves a piece that is longer than a dynamic grid may be", () => {
    const grid = addGrid(makeScene());
    grid.fill(vec(), vec(2050, 1, 1), STONE);
    grid.set(1024, 0, 0, 0);
    expect(grid.split().pieces.map((piece) => piece.cellCount)).toEqual([1024]);
    expect(grid.cellCount).toBe(1025);
  });

  test("moves a joint to the piece at its anchor", () => {
    const scene = makeScene();
    const beam = addVoxelBody(scene, [[vec(), vec(10, 1, 1)]]);
    const lamp = addDynamic(scene, box(0.5), vec(9.5, -1, 0.5));
    const toWorld = scene.addJoint({ type: "fixed", a: beam.collider, anchor: vec(0, 0.5, 0.5) });
    const toLamp = scene.addJoint({ type: "ball", a: lamp, b: beam.collider, anchor: vec(9.5, 0, 0.5) });
    const staying = scene.addJoint({ type: "fixed", a: beam.collider, anchor: vec(5, 1, 0.5) });
    beam.set(2, 0, 0, 0);
    beam.set(8, 0, 0, 0);
    const [left, right] = beam.split().pieces.map((piece) => piece.collider);
    expect([toWorld.a, toLamp.a, toLamp.b, staying.a]).toEqual([left, lamp, right, beam.collider]);
    run(scene, 60);
    for (const held of [left, beam.collider]) expectNear(held.getPosition(), vec(), 0.01);
    expect(lamp.getPosition().y).toBeLessThan(-5);
    beam.collider.destroy();
    right.destroy();
    expect([toWorld, toLamp, staying].map((joint) => joint.destroyed)).toEqual([false, true, true]);
  });

  test("that runs out of memory changes nothing, and can be tried again", async () => {
    const physics = await createPhysics({ threads: 1, maxMemoryBytes: 16 * 2 ** 20 });
    const scene = physics.createScene();
    const grid = addGrid(scene);
    const checkers = Uint8Array.from({ length: 32 ** 3 }, (_, i) => (i + (i >> 5) + (i >> 10)) & 1);
    grid.fill(vec(), all(32), STONE);
    grid.setRegion(vec(), all(32), checkers);
    const hash = scene.stateHash();
    expect(() => grid.split()).toThrow(/memory/);
    expect(scene.stateHash()).toBe(hash);
    expect(grid.split({ minCells: 2 }).crumbs).toHaveLength(2 * 32 ** 3);
    physics.destroy();
  });
});

import { createPhysics } from "scree-physics";
import { describe, expect, test } from "vitest";
import { seededRandom } from "./random.js";
import { add, addGrid, dot, expectNear, length, rotate, scale, sharedEngine, turn, vec } from "./support.js";

const makeScene = sharedEngine();
const EDGE = 2 ** 20;
const AXES = ["x", "y", "z"];
const all = (value) => vec(value, value, value);
const volume = (size) => size.x * size.y * size.z;
const DOWN = vec(0, -1, 0);

function forEachCell(min, size, visit) {
  for (let z = 0, index = 0; z < size.z; z++) {
    for (let y = 0; y < size.y; y++)
      for (let x = 0; x < size.x; x++) visit(min.x + x, min.y + y, min.z + z, index++);
  }
}

describe.each([
  ["across zero", all(-20)],
  ["at the grid's edges", vec(EDGE - 39, -EDGE, -1001)],
])("edits %s", (_, corner) => {
  test("match a plain array", () => {
    const random = seededRandom(1);
    const grid = addGrid(makeScene());
    const SIDE = 40;
    const plain = new Uint8Array(SIDE ** 3);
    const at = (x, y, z) => x - corner.x + SIDE * (y - corner.y + SIDE * (z - corner.z));
    const cellBelow = (count) => vec(random.below(count), random.below(count), random.below(count));

    for (let round = 0; round < 400; round++) {
      const [min, size] = [add(corner, cellBelow(20)), cellBelow(22)];
      const block = random.pick([0, 1, 2, 255]);
      const put = (x, y, z, value) => plain.fill(value, at(x, y, z), at(x, y, z) + 1);
      const kind = random.pick(["set", "fill", "unload", "sphere", "region"]);
      if (kind === "set") {
        grid.set(min.x, min.y, min.z, block);
        put(min.x, min.y, min.z, block);
      } else if (kind === "sphere") {
        const [center, radius] = [add(add(corner, all(20)), random.vector(9)), random.range(0, 10)];
        const only = random.pick([undefined, [], [0], [1, 255]]);
        let changed = 0;
        forEachCell(corner, all(SIDE), (x, y, z, index) => {
          const inside = Math.hypot(x + 0.5 - center.x, y + 0.5 - center.y, z + 0.5 - center.z) <= radius;
          if (!inside || plain[index] === block || only?.includes(plain[index]) === false) return;
          plain[index] = block;
          changed++;
        });
        expect(grid.fillSphere(center, radius, block, { only })).toBe(changed);
      } else if (kind === "region") {
        const blocks = Uint8Array.from({ length: volume(size) }, () => random.pick([0, block, 2]));
        const skipEmpty = random.chance(0.5);
        grid.setRegion(min, size, blocks, { skipEmpty });
        forEachCell(
          min,
          size,
          (x, y, z, index) => (blocks[index] || !skipEmpty) && put(x, y, z, blocks[index]),
        );
      } else {
        grid[kind](min, add(min, size), block);
        forEachCell(min, size, (x, y, z) => put(x, y, z, kind === "fill" ? block : 0));
      }

      expect(Buffer.compare(grid.getRegion(corner, all(SIDE)), plain), `${kind}, round ${round}`).toBe(0);
      const [from, out] = [add(corner, cellBelow(37)), new Uint8Array(27).fill(9)];
      expect(grid.getRegion(from, all(3), out)).toBe(out);
      forEachCell(from, all(3), (x, y, z, index) => {
        expect([out[index], grid.get(x, y, z)]).toEqual([plain[at(x, y, z)], plain[at(x, y, z)]]);
      });
    }
  });
});

describe("rays", () => {
  const [WATER, SLAB] = [3, 4];

  test.each([
    ["in place", 1, vec(), turn(vec(0, 1, 0), 0)],
    ["moved, turned and scaled", 0.3, vec(40, -7, 11), turn(vec(1, 2, -1), 0.8)],
  ])("on a grid %s match a test of every block", (_, voxelSize, position, rotation) => {
    const random = seededRandom(2);
    const scene = makeScene();
    const grid = addGrid(scene, { voxelSize }, { position, rotation });
    grid.setBlockType(WATER, { solid: false });
    grid.setBlockType(SLAB, { boxes: [{ min: vec(), max: vec(1, 0.5, 1) }] });
    const cells = [];
    forEachCell(all(-20), all(40), (x, y, z) => {
      if (random.chance(0.03)) cells.push({ voxel: vec(x, y, z), block: 1 + random.below(4) });
    });
    for (const { voxel, block } of cells) grid.set(voxel.x, voxel.y, voxel.z, block);

    /** In cells, in the grid's frame. */
    function oracle(start, heading, blocks) {
      let nearest = null;
      for (const { voxel, block } of cells) {
        if (blocks ? !blocks.includes(block) : block === WATER) continue;
        let [enter, leave, face] = [0, Infinity, null];
        for (const axis of AXES) {
          const low = (voxel[axis] - start[axis]) / heading[axis];
          const high = low + (block === SLAB && axis === "y" ? 0.5 : 1) / heading[axis];
          if (Math.min(low, high) > enter) [enter, face] = [Math.min(low, high), axis];
          leave = Math.min(leave, Math.max(low, high));
        }
        if (enter > leave || enter >= (nearest?.distance ?? Infinity)) continue;
        const normal = face ? { ...vec(), [face]: -Math.sign(heading[face]) } : scale(heading, -1);
        nearest = { distance: enter, voxel, block, normal };
      }
      return nearest;
    }

    let hits = 0;
    const batch = { distances: new Float32Array(1), voxels: new Int32Array(3) };
    for (let round = 0; round < 1000; round++) {
      const any = random.vector(1);
      const heading = scale(any, 1 / length(any));
      const start = add(random.vector(20), scale(heading, random.pick([0, 0, -60])));
      const blocks = random.pick([undefined, undefined, [WATER, SLAB]]);
      const [origin, direction] = [
        add(position, rotate(rotation, scale(start, voxelSize))),
        rotate(rotation, any),
      ];
      const [hit, expected] = [scene.raycast(origin, direction, { blocks }), oracle(start, heading, blocks)];
      scene.raycastBatch(
        Float32Array.of(...Object.values(origin), ...Object.values(direction), Infinity),
        batch,
        { blocks },
      );
      expect(hit?.voxel ?? null, `round ${round}`).toEqual(expected?.voxel ?? null);
      expect(batch.distances[0] >= 0).toBe(hit !== null);
      if (!hit) continue;
      hits++;
      expect([hit.shape, hit.block, [...batch.voxels]]).toEqual([
        grid,
        expected.block,
        Object.values(expected.voxel),
      ]);
      expectNear(hit.normal, rotate(rotation, expected.normal), 1e-5);
      // An error across a face is stretched along a ray that grazes it.
      const tolerance = 1e-4 / Math.abs(dot(expected.normal, heading));
      expectNear(hit.distance, expected.distance * voxelSize, tolerance);
      expectNear(batch.distances[0], expected.distance * voxelSize, tolerance);
      expectNear(hit.point, add(origin, scale(direction, hit.distance / length(direction))), 1e-4);
    }
    expect(hits).toBeGreaterThan(300);
  });

  test("are right on borders, with tiny components, from inside and from far away", () => {
    const scene = makeScene();
    addGrid(scene).fill(vec(-40, -4, -40), vec(40, 0, 40), 1);
    const up = vec(0, 1, 0);
    expect(scene.raycast(vec(1e-9, 5, -1e-9), DOWN)).toMatchObject({
      distance: 5,
      voxel: vec(0, -1, -1),
      normal: up,
    });
    expect(scene.raycast(vec(16, 5, -16), DOWN)).toMatchObject({ distance: 5, voxel: vec(16, -1, -16) });
    expect(scene.raycast(vec(0, 5, 0), vec(1, 0, 1e-30))).toBeNull();
    expect(scene.raycast(vec(), vec(1, 0, 0))).toBeNull();
    expect(scene.raycast(vec(), up)).toBeNull();
    expect(scene.raycast(vec(0.5, -1.5, 0.5), up)).toMatchObject({ distance: 0, voxel: vec(0, -2, 0) });
    expect(scene.raycast(vec(3.5, 9e6, 3.5), DOWN)).toMatchObject({
      distance: 9e6,
      voxel: vec(3, -1, 3),
      normal: up,
    });
    expect(scene.raycast(vec(0, 5, 0), DOWN, { maxDistance: 5 })).not.toBeNull();
    expect(scene.raycast(vec(0, 5, 0), DOWN, { maxDistance: 4.999 })).toBeNull();
  });

  test("see each edit at once, also one that is far outside what the grid held", () => {
    const scene = makeScene();
    const grid = addGrid(scene);
    const probe = () => scene.raycast(vec(5000.5, 10, 0.5), DOWN)?.distance;
    expect(probe()).toBeUndefined();
    grid.set(0, 0, 0, 1);
    scene.update(1 / 60);
    grid.set(5000, 2, 0, 1);
    expect(probe()).toBe(7);
    grid.setBlockType(1, { boxes: [{ min: vec(), max: vec(1, 0.25, 1) }] });
    expect(probe()).toBe(7.75);
    grid.unload(all(-EDGE), all(EDGE));
    expect(probe()).toBeUndefined();
  });
});

describe("memory", () => {
  /** A grid, and a function that tells how many bytes were allocated since it was made. */
  function measuredGrid() {
    const scene = makeScene();
    const grid = addGrid(scene);
    scene.update(1 / 60);
    const before = makeScene.physics.allocatedBytes;
    return { scene, grid, bytes: () => makeScene.physics.allocatedBytes - before };
  }

  test("a terrain of 512 x 128 x 512 mixed blocks takes under 2 bytes a solid cell", () => {
    const { scene, grid, bytes } = measuredGrid();
    const [random, size] = [seededRandom(3), vec(512, 128, 512)];
    const blocks = new Uint8Array(volume(size));
    let solid = 0;
    for (let z = 0; z < size.z; z++) {
      for (let x = 0; x < size.x; x++) {
        const height = Math.floor(48 + 30 * Math.sin(x / 31) * Math.cos(z / 23) + 8 * Math.sin((x + z) / 7));
        for (let y = 0; y < height; y++) blocks[x + size.x * (y + size.y * z)] = 1 + random.below(255);
        solid += height;
      }
    }
    grid.setRegion(vec(-256, -64, -256), size, blocks);
    expect(bytes() / solid).toBeLessThan(2);
    expect(Buffer.compare(grid.getRegion(vec(-256, -64, -256), size), blocks)).toBe(0);
    scene.destroy();
  });

  test("empty space takes nothing, and a uniform chunk a few dozen bytes", () => {
    const { grid, bytes } = measuredGrid();
    grid.setRegion(all(-32), all(64), new Uint8Array(64 ** 3));
    expect(bytes()).toBe(0);
    grid.fill(vec(), vec(512, 128, 512), 7);
    expect(bytes() / (32 * 8 * 32)).toBeLessThanOrEqual(56);
    grid.fill(vec(), vec(512, 128, 512), 0);
    expect(bytes()).toBe(0);
  });

  test("streaming 10,000 chunks through leaves allocatedBytes where it began", () => {
    const { scene, grid, bytes } = measuredGrid();
    const blocks = Uint8Array.from({ length: 4096 }, (_, index) => index % 5);
    const corner = (index) => vec(16 * (Math.floor(index / 10) - 500), -16, 16 * (index % 10));
    let most = 0;
    for (let index = 0; index < 10_000 + 200; index++) {
      if (index < 10_000) grid.setRegion(corner(index), all(16), blocks);
      if (index >= 200) grid.unload(corner(index - 200), add(corner(index - 200), all(16)));
      if (index % 10 === 0) scene.update(1 / 60);
      most = Math.max(most, bytes());
    }
    expect(most).toBeLessThan(200 * 5000);
    expect(bytes()).toBe(0);
  });

  test("an edit that does not fit throws, changes nothing and keeps no memory", async () => {
    const physics = await createPhysics({ threads: 1, maxMemoryBytes: 32 * 2 ** 20 });
    const scene = physics.createScene();
    const grid = addGrid(scene);
    grid.fill(vec(0, -1, 0), vec(100, 0, 100), 2);
    const [hash, bytes] = [scene.stateHash(), physics.allocatedBytes];
    expect(() => grid.fill(vec(0, -1, 0), vec(8192, 0, 8192), 1)).toThrow(/memory/);
    expect([scene.stateHash(), physics.allocatedBytes]).toEqual([hash, bytes]);
    grid.set(0, 0, 0, 5);
    expect(scene.raycast(vec(0.5, 5, 0.5), DOWN).block).toBe(5);
    physics.destroy();
  });
});

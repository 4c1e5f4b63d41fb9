import { createPhysics } from "scree-physics";
import { describe, expect, test } from "vitest";
import { seededRandom } from "../api/random.js";
import {
  add,
  addDynamic,
  addGrid,
  addGround,
  addStatic,
  box,
  capsule,
  cube,
  distance,
  expectNear,
  length,
  rotate,
  run,
  scale,
  sharedEngine,
  sphere,
  turn,
  vec,
  X,
  Y,
  Z,
} from "../api/support.js";

const makeScene = sharedEngine();
const DOWN = vec(0, -1, 0);
const at = (x, y, z, rotation) => ({ position: vec(x, y, z), rotation });
const ids = (shapes) => shapes.map((shape) => shape.id);
/** Each reaches 0.5 down from its centre. */
const CONVEX = { sphere: sphere(0.5), box: cube(1), capsule: capsule(0.25, 0.5) };
/** Each makes a shape whose top is at y = 1 over the origin. */
const TARGETS = {
  sphere: (scene) => addStatic(scene, sphere(1)).shapes[0],
  box: (scene) => addStatic(scene, cube(2)).shapes[0],
  capsule: (scene) => addStatic(scene, capsule(0.5, 1)).shapes[0],
  plane: (scene) => addStatic(scene, { type: "plane" }, vec(0, 1, 0)).shapes[0],
  voxels: (scene) => {
    const grid = addGrid(scene);
    grid.fill(vec(-4, -2, -4), vec(4, 1, 4), 7);
    return grid;
  },
};

function clutter(scene, random, count) {
  const shapes = Object.values(CONVEX);
  return Array.from({ length: count }, (_, i) =>
    (i % 2 ? addStatic : addDynamic)(scene, shapes[i % 3], random.vector(8), {
      rotation: random.rotation(),
      layer: i % 4,
    }),
  );
}

describe.each(Object.keys(TARGETS))("against %s", (kind) => {
  test("a ray hits with no step before it", () => {
    const scene = makeScene();
    const shape = TARGETS[kind](scene);
    const hit = scene.raycast(vec(0, 5, 0), vec(0, -7, 0));
    expect(hit).toMatchObject({
      distance: 4,
      point: vec(0, 1, 0),
      normal: Y,
      block: kind === "voxels" ? 7 : 0,
    });
    expect(hit.shape).toBe(shape);
    expect(hit.voxel).toEqual(kind === "voxels" ? vec() : null);
    expect(scene.raycast(vec(0, 5, 0), DOWN, { maxDistance: 4 })).not.toBeNull();
    expect(scene.raycast(vec(0, 5, 0), DOWN, { maxDistance: 3.99 })).toBeNull();
  });

  test("a ray from inside hits at once, and one from the surface only going in", () => {
    const scene = makeScene();
    TARGETS[kind](scene);
    expect(scene.raycast(vec(0.1, 0.5, 0.1), vec(3, 0, 0))).toMatchObject({
      distance: 0,
      normal: vec(-1, 0, 0),
    });
    expect(scene.raycast(vec(0, 1, 0), Y)).toBeNull();
    expect(scene.raycast(vec(0, 1, 0), X)).toBeNull();
    expect(scene.raycast(vec(0, 1, 0), vec(0.1, -1, 0))).toMatchObject({ distance: 0, normal: Y });
  });

  test.each(Object.keys(CONVEX))("a %s lands, touches and overlaps", (name) => {
    const scene = makeScene();
    const shape = TARGETS[kind](scene);
    const hit = scene.shapeCast(CONVEX[name], at(0, 5, 0), DOWN);
    expectNear(hit.distance, 3.5, 1e-5);
    expectNear(hit.point, vec(0, 1, 0), 1e-5);
    expectNear(hit.normal, Y, 1e-5);
    expect(hit.block).toBe(kind === "voxels" ? 7 : 0);
    expect(scene.shapeCast(CONVEX[name], at(0, 5, 0), DOWN, { maxDistance: 3.49 })).toBeNull();
    for (const direction of [X, Y, vec(1, 0, -1)])
      expect(scene.shapeCast(CONVEX[name], at(0, 1.5, 0), direction)).toBeNull();
    expect(scene.shapeCast(CONVEX[name], at(0, 1.4, 0), Y)).toMatchObject({ distance: 0, normal: DOWN });
    expect(scene.overlap(CONVEX[name], at(0, 1.5, 0))).toHaveLength(0);
    expect(ids(scene.overlap(CONVEX[name], at(0, 1.499, 0)))).toEqual([shape.id]);
  });

  test("the closest point is on the surface, or the point itself inside", () => {
    const shape = TARGETS[kind](makeScene());
    expectNear(shape.getClosestPoint(vec(0, 40, 0)), vec(0, 1, 0), 1e-5);
    expect(shape.getClosestPoint(vec(0.25, 0.5, 0))).toEqual(vec(0.25, 0.5, 0));
  });
});

describe("hard cases", () => {
  test("a sphere grazes a very long box", () => {
    const scene = makeScene();
    addStatic(scene, box(500, 1, 1));
    const hit = scene.shapeCast(sphere(0.5), at(-300, 51, 0), vec(6, -1, 0));
    expectNear(hit.distance, Math.hypot(300, 50), 1e-3);
    expectNear(hit.normal, Y, 1e-6);
  });

  test("rays a hair from a cell border or an axis neither hang nor miss", () => {
    const scene = makeScene();
    addGrid(scene).fill(vec(-20, -1, -20), vec(20, 0, 20), 1);
    expect(scene.raycast(vec(1e-9, 5, -1e-9), DOWN).distance).toBe(5);
    expect(scene.raycast(vec(0, 5, 0), vec(1, 0, 1e-30))).toBeNull();
    expect(scene.raycast(vec(0, 5, 0), vec(0, -1e-30, 0)).distance).toBe(5);
    expect(scene.shapeCast(sphere(), at(0, 5, 0), vec(1, 0, 1e-30))).toBeNull();
  });

  test("a ray cannot slip between two boxes that touch, and the older one wins", () => {
    for (const side of [-1, 1]) {
      const scene = makeScene();
      const first = addStatic(scene, cube(), vec(side / 2, 0, 0));
      addStatic(scene, cube(), vec(-side / 2, 0, 0));
      expect(scene.raycast(vec(0, 3, 0), DOWN).shape).toBe(first.shapes[0]);
      expect(scene.shapeCast(cube(), at(0, 3, 0), DOWN).shape).toBe(first.shapes[0]);
    }
  });

  test.each([0, -17, 4000])("a block-sized box fits its cell and its shaft at %d", (offset) => {
    const scene = makeScene();
    const grid = addGrid(scene);
    grid.fill(vec(offset - 1, -41, offset - 1), vec(offset + 2, 2, offset + 2), 1);
    grid.fill(vec(offset, -40, offset), vec(offset + 1, 2, offset + 1), 0);
    const pose = at(offset + 0.5, 0.5, offset + 0.5);
    for (const shape of [cube(), sphere(0.5)]) {
      expect(scene.overlap(shape, pose)).toHaveLength(0);
      const hit = scene.shapeCast(shape, pose, DOWN);
      expect(hit).toMatchObject({ normal: Y, voxel: vec(offset, -41, offset) });
      expectNear(hit.distance, 40, 1e-4);
    }
  });

  test("casts onto a voxel floor feel no seam, and name a cell under the point", () => {
    const random = seededRandom(3);
    const scene = makeScene();
    const grid = addGrid(scene);
    for (let x = -40; x < 40; x++) for (let z = -40; z < 40; z++) grid.set(x, -1, z, 1 + ((x ^ z) & 1));
    // As high as whole cells, but boxes of their own.
    grid.setBlockType(2, { boxes: [{ min: vec(0, 0.5, 0), max: vec(1, 1, 1) }] });
    for (let i = 0; i < 3000; i++) {
      const tidy = i % 2 === 0;
      const number = (reach) => (tidy ? random.below(2 * reach + 1) - reach : random.range(-reach, reach));
      const pose = at(number(16) / 2, 1.5, number(16) / 2, tidy ? undefined : random.rotation());
      const hit = scene.shapeCast(random.pick(Object.values(CONVEX)), pose, vec(number(3), -1, number(3)));
      expectNear(hit.normal, Y, 1e-5, `cast ${i}`);
      expectNear(hit.point.y, 0, 1e-4);
      expect(hit.block).toBe(grid.get(hit.voxel.x, hit.voxel.y, hit.voxel.z));
      expect(
        Math.max(Math.abs(hit.voxel.x + 0.5 - hit.point.x), Math.abs(hit.voxel.z + 0.5 - hit.point.z)),
      ).toBeLessThan(0.502);
    }
  });

  test("a moved, turned and scaled grid answers as one box for each cell does", () => {
    const random = seededRandom(4);
    const [voxels, boxes] = [makeScene(), makeScene()];
    const place = { position: vec(3, -2, 1), rotation: turn(vec(1, 2, 3), 0.7) };
    const grid = addGrid(voxels, { voxelSize: 0.5 }, place);
    const twin = boxes.addCollider({ type: "static", ...place });
    for (let i = 0; i < 400; i++) {
      const cell = vec(random.below(12) - 6, random.below(12) - 6, random.below(12) - 6);
      grid.set(cell.x, cell.y, cell.z, 1);
      twin.addShape(cube(0.5, { position: scale(add(cell, vec(0.5, 0.5, 0.5)), 0.5) }));
    }
    let hits = 0;
    for (let i = 0; i < 1000; i++) {
      const shape = random.pick([sphere(0), ...Object.values(CONVEX)]);
      const offset = random.vector(7);
      const pose = { position: add(place.position, offset), rotation: random.rotation() };
      const direction = add(scale(offset, -1), random.vector(4));
      const [found, expected] = [voxels, boxes].map((scene) => scene.shapeCast(shape, pose, direction));
      expectNear(found?.distance ?? -1, expected?.distance ?? -1, 1e-3, `cast ${i}`);
      if (expected?.distance > 0) hits++;
      expect(voxels.overlap(shape, pose).length > 0).toBe(boxes.overlap(shape, pose).length > 0);
      if (i % 20 > 0) continue;
      const gapTo = (target) => distance(target.getClosestPoint(pose.position), pose.position);
      expectNear(gapTo(grid), Math.min(...twin.shapes.map(gapTo)), 1e-4);
    }
    expect(hits).toBeGreaterThan(500);
  });

  test("the closest point of a grid is found however far it is, and an empty grid has none", () => {
    const grid = addGrid(makeScene());
    expect(grid.getClosestPoint(vec())).toBeNull();
    grid.set(900_000, 0, 0, 1);
    grid.set(-500_000, 500_000, -500_000, 1);
    expect(grid.getClosestPoint(vec())).toEqual(vec(-499_999, 500_000, -499_999));
  });
});

describe("options", () => {
  const queries = {
    raycast: (scene, options) => scene.raycast(vec(0.5, 9, 0.5), DOWN, options)?.shape,
    raycastAll: (scene, options) => scene.raycastAll(vec(0.5, 9, 0.5), DOWN, options)[0]?.shape,
    shapeCast: (scene, options) => scene.shapeCast(sphere(0.1), at(0.5, 9, 0.5), DOWN, options)?.shape,
    overlap: (scene, options) => scene.overlap(capsule(0.1, 18), at(0.5, 0, 0.5), options)[0],
  };

  test.each(Object.keys(queries))("%s heeds every option and every change", (name) => {
    const scene = makeScene();
    const first = (options) => queries[name](scene, options);
    const trigger = addStatic(scene, cube(2, { isTrigger: true }), vec(0, 7, 0));
    const upper = addDynamic(scene, cube(2), vec(0, 4, 0), { layer: 31 });
    const grid = addGrid(scene, {}, { layer: 2 });
    grid.setBlockType(9, { solid: false });
    grid.set(0, 0, 0, 9);
    const ground = addGround(scene).shapes[0];
    expect(first()).toBe(upper.shapes[0]);
    expect(first({ includeTriggers: true })).toBe(trigger.shapes[0]);
    expect(first({ layerMask: 0x7fffffff })).toBe(ground);
    expect(first({ layerMask: 2 })).toBeUndefined();
    expect(first({ ignore: upper })).toBe(ground);
    expect(first({ filter: (shape) => shape.collider !== upper })).toBe(ground);
    expect(first({ ignore: upper, blocks: [9] })).toBe(grid);
    upper.enabled = false;
    expect(first()).toBe(ground);
    upper.enabled = true;
    upper.setTransform(vec(5, 4, 0));
    expect(first()).toBe(ground);
    grid.set(0, 1, 0, 1);
    expect(first()).toBe(grid);
    grid.destroy();
    expect(first()).toBe(ground);
  });
});

describe("many shapes", () => {
  test("raycastAll gives what a ray gives for each shape alone, nearest first", () => {
    const random = seededRandom(5);
    const scene = makeScene();
    const colliders = clutter(scene, random, 300);
    let total = 0;
    for (let i = 0; i < 200; i++) {
      const [origin, direction] = [random.vector(8), random.vector(1)];
      const hits = scene.raycastAll(origin, direction);
      total += hits.length;
      expect(hits.map((hit) => hit.distance)).toEqual(hits.map((hit) => hit.distance).sort((a, b) => a - b));
      expect(scene.raycast(origin, direction)?.shape).toBe(hits[0]?.shape);
      // A shape is hit if the ray passes through its centre, and only if it comes within its reach.
      for (const collider of colliders) {
        const toCentre = add(collider.getPosition(), scale(origin, -1));
        const along = Math.max(
          0,
          (toCentre.x * direction.x + toCentre.y * direction.y + toCentre.z * direction.z) /
            length(direction) ** 2,
        );
        const gap = distance(toCentre, scale(direction, along));
        if (gap < 0.24 || gap > 0.87)
          expect(hits.filter((hit) => hit.shape.collider === collider).length).toBe(gap < 0.24 ? 1 : 0);
      }
    }
    expect(total).toBeGreaterThan(50);
  });

  test("casts along a row of thousands of shapes meet each once, in order", () => {
    const scene = makeScene();
    const row = Array.from({ length: 5000 }, (_, i) => addStatic(scene, cube(), vec(2 * i, 0, 0)).shapes[0]);
    expect(ids(scene.raycastAll(vec(-5, 0, 0), X).map((hit) => hit.shape))).toEqual(ids(row));
    expect(ids(scene.raycastAll(vec(101, 0, 0), scale(X, -1)).map((hit) => hit.shape))).toEqual(
      ids(row.slice(0, 51).reverse()),
    );
    expect(
      scene.shapeCast(cube(), at(-5, 0, 0), X, { filter: (shape) => shape === row[4999] }).distance,
    ).toBe(10_002);
  });

  test("overlaps come in order of id, and queries change no later step", () => {
    const hashes = [false, true].map((asks) => {
      const scene = makeScene();
      const colliders = clutter(scene, seededRandom(6), 300);
      addStatic(scene, { type: "plane" }, vec(0, -9, 0));
      run(scene, 60, (step) => {
        colliders[step].setTransform(rotate(turn(Z, step), vec(5, 0, 0)));
        if (!asks) return;
        const found = ids(scene.overlap(sphere(6), at(0, 0, 0)));
        expect(found.length).toBeGreaterThan(10);
        expect(found).toEqual([...found].sort((a, b) => a - b));
        scene.shapeCast(cube(), at(0, 20, 0), DOWN);
      });
      return scene.stateHash();
    });
    expect(hashes[1]).toBe(hashes[0]);
  });

  test.each([1, 3])("raycastBatch on %d threads gives what single rays give", async (threads) => {
    const physics = await createPhysics({ threads });
    const random = seededRandom(7);
    const scene = physics.createScene();
    const [ignore] = clutter(scene, random, 300);
    addGrid(scene).fillSphere(vec(0, -12, 0), 8, 3);
    const count = 3001;
    const rays = Float32Array.from({ length: 7 * count }, (_, i) =>
      i % 7 === 6 ? random.pick([6, Infinity]) : random.range(-8, 8),
    );
    const out = {
      distances: new Float32Array(count),
      normals: new Float32Array(3 * count),
      shapeIds: new Uint32Array(count),
      voxels: new Int32Array(3 * count),
    };
    const options = { layerMask: 0b1011, ignore };
    scene.raycastBatch(rays, out, options);
    const read = (array, index) => vec(...array.subarray(index, index + 3));
    for (let i = 0; i < count; i++) {
      const hit = scene.raycast(read(rays, 7 * i), read(rays, 7 * i + 3), {
        ...options,
        maxDistance: rays[7 * i + 6],
      });
      expectNear(out.distances[i], hit?.distance ?? -1, 1e-4);
      expect(scene.getShape(out.shapeIds[i])).toBe(hit?.shape);
      expectNear(read(out.normals, 3 * i), hit?.normal ?? vec(), 1e-3);
      expect(read(out.voxels, 3 * i)).toEqual(hit?.voxel ?? vec());
    }
    expect(out.distances.filter((found) => found > 0).length).toBeGreaterThan(500);
    physics.destroy();
  });
});

import { expect, test } from "vitest";
import { addDynamic, addStatic, expectNear, run, sharedEngine, sphere, vec } from "../api/support.js";
import { fieldShape, floor, icosphere, meshShape, soup, trianglesOfField } from "./support.js";

const makeScene = sharedEngine();
const DOWN = vec(0, -1, 0);
const FLOOR = { positions: [-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1], indices: [0, 1, 2, 0, 2, 3] };

test.each([
  [{ ...FLOOR, indices: [0, 0, 0] }, /createMesh: positions give no triangle with an area/],
  [{ positions: [0, 0, 0, 1, 1, 1, 2, 2, 2] }, /no triangle with an area/],
  [{ ...FLOOR, indices: [0, 1, 2, 0, 2, 4] }, /indices\[5\] must be a whole number from 0 to 3, got 4/],
  [{ ...FLOOR, indices: [0, 1, 1.5] }, /indices\[2\] must be .*, got 1.5/],
  [{ ...FLOOR, indices: [0, 1, 2, 0] }, /indices\.length must be a multiple of 3, got 4/],
  [{ positions: FLOOR.positions }, /positions\.length must be a multiple of 9, got 12/],
  [{ positions: Float32Array.of(0, 0, 0, 1, Number.NaN, 0, 0, 0, 1) }, /positions\[4\] must be .*, got NaN/],
  [
    { ...FLOOR, indices: { length: 3 * 2 ** 23 + 3 } },
    /indices\.length must be .* to 25165824, got 25165827/,
  ],
])("bad data is refused with its place, and leaves nothing behind (%#)", (data, message) => {
  const before = makeScene.physics.allocatedBytes;
  expect(() => makeScene.physics.createMesh(data)).toThrow(message);
  expect(makeScene.physics.allocatedBytes).toBe(before);
});

test("a floor with a triangle of no area holds a ball", () => {
  const scene = makeScene();
  const mesh = makeScene.physics.createMesh({ ...FLOOR, indices: [0, 0, 0, ...FLOOR.indices] });
  addStatic(scene, { type: "mesh", mesh });
  const ball = addDynamic(scene, sphere(), vec(0, 1, 0));
  run(scene, 60);
  expect(mesh.triangleCount).toBe(2);
  expectNear(ball.getPosition(), vec(0, 0.5, 0), 0.002);
});

test("a mesh or a height field on a dynamic collider is refused, with what to use", () => {
  const scene = makeScene();
  for (const shape of [{ type: "mesh", ...FLOOR }, fieldShape(2, 2, () => 0)]) {
    expect(() => addDynamic(scene, shape)).toThrow(/hull/);
    expect(() => Object.assign(addStatic(scene, shape), { type: "dynamic" })).toThrow(RangeError);
  }
});

test("shapes of any scenes share a mesh, which lasts until the last of them and of its handles goes", () => {
  const { physics } = makeScene;
  const before = physics.allocatedBytes;
  const mesh = physics.createMesh(soup(icosphere(4)));
  const size = physics.allocatedBytes - before;
  const scenes = [1, 2].map(() => makeScene());
  const shapes = scenes.map(
    (scene, index) => addStatic(scene, { type: "mesh", mesh, scale: vec(1, 1 + index, 1) }).shapes[0],
  );
  expect(physics.allocatedBytes - before).toBeLessThan(1.5 * size);
  mesh.destroy();
  expect(() => addStatic(scenes[0], { type: "mesh", mesh })).toThrow(/shapes\[0\]\.mesh is a destroyed mesh/);
  expectNear(scenes[1].raycast(vec(0, 5, 0), DOWN).distance, 3, 1e-5);
  const again = shapes[0].getMesh();
  for (const scene of scenes) scene.destroy();
  expect(again.triangleCount).toBe(5120);
  again.destroy();
  expect(physics.allocatedBytes - before).toBeLessThan(256);
});

test("a collider that is refused keeps none of the meshes that its desc made", () => {
  const scene = makeScene();
  const before = makeScene.physics.allocatedBytes;
  expect(() => scene.addCollider({ type: "static", shapes: [meshShape(icosphere(3)), sphere(-1)] })).toThrow(
    RangeError,
  );
  expect(makeScene.physics.allocatedBytes - before).toBeLessThan(256);
});

test("a new scale or mesh shows at once, and wakes what lies on it", () => {
  const scene = makeScene();
  const [shape] = addStatic(scene, meshShape(floor(-1, -1, 1, 1, 1))).shapes;
  const ball = addDynamic(scene, sphere(), vec(0, 1.5, 0));
  run(scene, 60);
  shape.setScale(vec(2, 0.5, -2));
  run(scene, 60);
  expectNear(ball.getPosition().y, 1, 0.002);
  shape.setMesh(makeScene.physics.createMesh(FLOOR));
  run(scene, 60);
  expectNear(ball.getPosition().y, 0.5, 0.002);
  expect(shape.getScale()).toEqual(vec(2, 0.5, -2));
  expect(() => addStatic(scene, meshShape(floor(0, 0, 100, 100), { scale: vec(1e6, 1, 1) }))).toThrow(
    /scale makes the shape reach/,
  );
});

test("a mesh holds at most 40 bytes a triangle, also when it comes unwelded", () => {
  const { physics } = makeScene;
  const ground = trianglesOfField(
    fieldShape(91, 77, (column, row) => Math.sin(column / 3) * Math.cos(row / 5)),
  );
  for (const triangles of [ground, icosphere(4)]) {
    const before = physics.allocatedBytes;
    const mesh = physics.createMesh(soup(triangles));
    expect((physics.allocatedBytes - before) / triangles.length).toBeLessThanOrEqual(40);
    mesh.destroy();
  }
});

test("debug lines show all of a small mesh, and of a large one what is near the bodies on it", () => {
  const countLines = (shape, isTouched) => {
    const scene = makeScene();
    addStatic(scene, shape);
    if (isTouched) addDynamic(scene, sphere(), vec(9, 0.5, 9));
    run(scene, 1);
    return scene.debugLines().positions.length / 6;
  };
  const large = fieldShape(100, 100, () => 0);
  expect([countLines({ type: "mesh", ...FLOOR }), countLines(large)]).toEqual([6, 12]);
  const near = countLines(large, true) - countLines({ type: "mesh", ...FLOOR }, true);
  expect([near > 24, near < 200]).toEqual([true, true]);
});

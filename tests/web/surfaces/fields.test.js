import { expect, test } from "vitest";
import { seededRandom } from "../api/random.js";
import { addDynamic, addStatic, box, expectNear, run, sharedEngine, sphere, vec, Y } from "../api/support.js";
import { convexKinds, fieldShape, floor, meshShape } from "./support.js";

const makeScene = sharedEngine();
const DOWN = vec(0, -1, 0);
const addField = (scene, ...desc) => addStatic(scene, fieldShape(...desc)).shapes[0];

test.each(Object.entries(convexKinds(0.5)))(
  "a %s under a height field comes up, but not under a hole",
  (_, shape) => {
    const scene = makeScene();
    const field = addField(scene, 9, 9, () => 1, { scale: vec(2, 1, 2) });
    field.setHole(5, 5, true);
    const [buried, free] = [3, 11].map((at) =>
      addDynamic(scene, shape, vec(at, -3, at), { lockRotation: true }),
    );
    run(scene, 240);
    expectNear(buried.getPosition(), vec(3, 1.25, 3), 0.005);
    expect(free.getPosition().y).toBeLessThan(-50);
  },
);

test("a body that drifts in under a field's border starts to come up in the next step", () => {
  for (let phase = 0; phase < 0.3; phase += 0.023) {
    const scene = makeScene({ gravity: vec() });
    addField(scene, 5, 5, () => 0);
    const body = addDynamic(scene, box(), vec(-0.4 - phase, -3, 2), { linearVelocity: vec(2) });
    while (body.getPosition().x < 0) run(scene, 1);
    run(scene, 1);
    expect(body.getPosition().y).toBeGreaterThan(-2.999);
  }
});

test("under its thickness there is room for a cave", () => {
  const scene = makeScene();
  const field = addField(scene, 5, 5, () => 0, { thickness: 1 });
  addStatic(scene, meshShape(floor(0, 0, 4, 4, -4)));
  const ball = addDynamic(scene, sphere(), vec(2, -2, 2));
  run(scene, 120);
  expectNear(ball.getPosition().y, -3.5, 0.005);
  expectNear(scene.raycast(vec(1, -3, 1), DOWN).distance, 1, 1e-5);
  field.thickness = 10;
  run(scene, 240);
  expectNear(ball.getPosition().y, 0.5, 0.005);
});

test("queries that start under a height field are inside it", () => {
  const scene = makeScene();
  const field = addField(scene, 5, 5, (column) => column / 4);
  const position = vec(2, -3, 2);
  expect(scene.raycast(position, Y)).toMatchObject({ distance: 0, normal: DOWN, triangle: -1 });
  expect(scene.shapeCast(box(), { position }, Y).distance).toBe(0);
  expect(scene.overlap(sphere(0.1), { position })).toEqual([field]);
  expect(field.getClosestPoint(position)).toEqual(position);
  field.setHole(2, 2, true);
  expect(scene.overlap(sphere(0.1), { position: vec(2.5, -3, 2.5) })).toEqual([]);
  expect(scene.raycast(vec(2.5, 3, 2.5), DOWN)).toBeNull();
});

test("edits across the borders of tiles give the field that those heights would make", () => {
  const random = seededRandom(11);
  const [columns, rows] = [70, 65];
  const [edited, fresh] = [makeScene(), makeScene()];
  const desc = fieldShape(columns, rows, () => 0);
  const [field] = addStatic(edited, desc).shapes;
  for (let edit = 0; edit < 40; edit++) {
    const [column, row] = [
      random.pick([0, 31, 32, 33, 69, random.below(columns)]),
      random.pick([32, 63, 64, random.below(rows)]),
    ];
    const [width, depth] = [1 + random.below(columns - column), 1 + random.below(rows - row)];
    const heights = Float32Array.from({ length: width * depth }, () => random.range(-edit, edit));
    field.setHeights(column, row, width, depth, heights);
    for (let z = 0; z < depth; z++)
      desc.heights.set(heights.subarray(z * width, (z + 1) * width), column + columns * (row + z));
  }
  addStatic(fresh, desc);
  expect(desc.heights.map((_, i) => field.getHeight(i % columns, Math.floor(i / columns)))).toEqual(
    desc.heights,
  );
  for (let ray = 0; ray < 500; ray++) {
    const cast = [vec(random.range(0, 69), 50, random.range(0, 64)), { ...random.vector(0.5), y: -1 }];
    expect(edited.raycast(...cast)?.distance).toBe(fresh.raycast(...cast)?.distance);
  }
});

test("an edit wakes the bodies that it affects, and no others", () => {
  const scene = makeScene();
  const field = addField(scene, 40, 9, () => 0);
  const [lowered, raised, holed, far] = [3, 12, 20.5, 35].map((x) =>
    addDynamic(scene, box(0.6), vec(x, 0.3, 4.5)),
  );
  run(scene, 60);
  field.setHeights(1, 2, 5, 5, Array(25).fill(-1));
  field.setHeights(10, 2, 5, 5, Array(25).fill(2));
  field.setHole(20, 4, true);
  expect([lowered, raised, holed, far].map((body) => body.sleeping)).toEqual([false, false, false, true]);
  run(scene, 180);
  expectNear(lowered.getPosition().y, -0.7, 0.005);
  expectNear(raised.getPosition().y, 2.3, 0.005);
  expect(holed.getPosition().y).toBeLessThan(-10);
});

test("a field of nothing but holes meets nothing, until one is closed", () => {
  const scene = makeScene();
  const field = addField(scene, 2, 2, () => 3);
  field.setHole(0, 0, true);
  expect([scene.raycast(vec(0.5, 9, 0.5), DOWN), field.getClosestPoint(vec())]).toEqual([null, null]);
  field.setHole(0, 0, false);
  expect(scene.raycast(vec(0.5, 9, 0.5), DOWN).distance).toBe(6);
});

test("a field of the wrong size is refused at once", () => {
  const scene = makeScene();
  const add = (columns, rows, heights) => () =>
    addStatic(scene, { type: "heightField", columns, rows, heights });
  expect(add(8194, 2, [])).toThrow(/shapes\[0\]\.columns must be a whole number from 2 to 8193, got 8194/);
  expect(add(2, 2, [0, 0, 0])).toThrow(/heights\.length must be columns \* rows, which is 4, got 3/);
  expect(add(2, 2, [0, 0, Number.NaN, 0])).toThrow(/heights\[2\] must be .*, got NaN/);
});

import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { Engine2, Vector3 } from "./engine2.js";
import { catchWarnings, expectNear } from "./support.js";

let engine;
beforeEach(async () => {
  engine = await Engine2.create();
});
afterEach(() => {
  vi.restoreAllMocks();
  engine.backend.destroy();
});

/** Level, at a height, and facing up. */
const square = (y) => [-5, y, -5, -5, y, 5, 5, y, 5, 5, y, -5];
const SQUARE = [0, 1, 2, 0, 2, 3];
const TETRAHEDRON = [0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, 1];

function ray(origin, direction) {
  let found;
  const onHit = (id, distance) => {
    found = { id, distance };
  };
  engine.scene.raycast(
    { origin: new Vector3(...origin), direction: new Vector3(...direction) },
    99,
    () => true,
    onHit,
  );
  return found;
}

/** The arguments that hold a mesh, and those that follow its material. */
const DIALECTS = {
  early: (floats, indices, isConvex) => [
    [Float32Array.of(...floats, 77, 77, 77), floats.length / 3, indices, isConvex],
    [],
  ],
  later: (floats, indices, isConvex) => {
    const vectors = Array.from(
      { length: floats.length / 3 },
      (_, index) => new Vector3(...floats.slice(3 * index)),
    );
    return [[vectors, indices, isConvex], [0]];
  },
};

describe.for(Object.entries(DIALECTS))("mesh colliders of the %s alphas", ([, speak]) => {
  function create(id, material, ...mesh) {
    const [data, flags] = speak(...mesh);
    return engine.backend.createMeshColliderShape(id, ...data, material, ...flags);
  }
  const add = (type, position, ...mesh) =>
    engine.add(type, position, (id, material) => create(id, material, ...mesh));
  const setData = ({ shape }, ...mesh) => shape.setMeshData(...speak(...mesh).flat());

  test.for([Uint8Array, Uint16Array, Uint32Array])(
    "triangles hold a box, and report it, with indices in a %o",
    (Indices) => {
      const floor = add("Static", [0, 0, 0], square(1), Indices.from(SQUARE), false);
      const box = engine.box("Dynamic", [0, 2, 0]);
      engine.step(60);
      expectNear(box.position, [0, 1.5, 0], 0.01);
      expect([floor.heard[0], ray([3, 5, 0], [0, -1, 0])]).toEqual([
        "CollisionEnter",
        { id: floor.id, distance: expect.closeTo(4) },
      ]);
    },
  );

  test("a convex one is a body, with the mass centre of its mirrored solid", () => {
    engine.box("Static", [0, -0.5, 0], [50, 1, 50]);
    const wedge = add("Dynamic", [0, 0.2, 0], TETRAHEDRON, null, true);
    wedge.shape.setWorldScale(new Vector3(-1, 1, 1));
    expectNear(wedge.collider.getCenterOfMass(new Vector3()), [-0.5, 0.25, 0.25]);
    engine.step(60);
    expectNear(wedge.position, [0, 0, 0], 0.01);
    wedge.shape.setWorldScale(new Vector3(0, 1, 1));
  });

  test("new data takes the place of the old, unless it cannot be built", () => {
    const warn = catchWarnings();
    const floor = add("Static", [0, 0, 0], square(1), Uint8Array.from(SQUARE), false);
    expect(setData(floor, square(2).slice(0, 9), null, false)).toBe(true);
    expect(setData(floor, square(3), Uint8Array.of(0, 1, 4), false)).toBe(false);
    expectNear(ray([-3, 5, 3], [0, -1, 0]).distance, 3);
    expect(create(9, engine.material, [], null, true)).toBe(null);
    expect(create(9, engine.material, square(0), Uint8Array.of(0, 0, 0), false)).toBe(null);
    expect(warn.mock.calls.flat()).toEqual(
      Array(3).fill(expect.stringMatching(/could not be built: create/)),
    );
  });

  test("triangles wait while their collider is dynamic, and hold no memory outside a scene", () => {
    const warn = catchWarnings();
    const lift = add("Dynamic", [0, 0, 0], square(1), Uint8Array.from(SQUARE), false);
    engine.step();
    expect([ray([0, 5, 0], [0, -1, 0]), warn.mock.calls.length]).toEqual([undefined, 1]);
    lift.collider.setIsKinematic(true);
    expectNear(ray([0, 5, 0], [0, -1, 0]).distance, 4, 0.01);
    lift.collider.setIsKinematic(false);
    const bytes = engine.backend.physics.allocatedBytes;
    create(9, engine.material, square(0), Uint8Array.from(SQUARE), false);
    expect([ray([0, 5, 0], [0, -1, 0]), engine.backend.physics.allocatedBytes]).toEqual([undefined, bytes]);
  });
});

test("both sides of a mesh are hit until setDoubleSided(false), and a shape that has no data yet is passed over", () => {
  const [data] = DIALECTS.early(square(1), Uint8Array.from(SQUARE), false);
  const { collider, shape } = engine.add("Static", [0, 0, 0], (id, material) =>
    engine.backend.createMeshColliderShape(id, ...data, material),
  );
  collider.addShape(null);
  collider.removeShape(null);
  shape.setTightBounds(true);
  const sides = () => [-1, 1].map((way) => ray([0, -5 * way, 0], [0, way, 0]) !== undefined);
  expect(sides()).toEqual([true, true]);
  shape.setDoubleSided(false);
  expect(sides()).toEqual([true, false]);
});

import { describe, expect, test } from "vitest";
import {
  add,
  addDynamic,
  addGrid,
  addStatic,
  box,
  capsule,
  cube,
  DT,
  distance,
  expectNear,
  G,
  length,
  recordEvents,
  rotate,
  run,
  sharedEngine,
  sphere,
  turn,
  vec,
  WEIGHTLESS,
  X,
  Y,
  Z,
} from "./support.js";

const makeScene = sharedEngine();
const SLICK = { friction: 0 };
const SLAB = { boxes: [{ min: vec(), max: vec(1, 0.5, 1) }] };

const PLACES = [
  ["at the origin", vec()],
  ["at negative coordinates", vec(-1003, -70, -517)],
  ["4 km out", vec(4000, 0, -4000)],
];

/** Each with the height of its centre when it lies on a floor. */
const SLIDERS = [
  ["sphere", sphere(0.4, SLICK), {}, 0.4],
  ["box", cube(0.8, SLICK), {}, 0.4],
  ["turned box", box(1.3, 0.8, 0.6, SLICK), { rotation: turn(Y, 0.6) }, 0.4],
  ["AABB", cube(0.8, SLICK), { lockRotation: true }, 0.4],
  ["lying capsule", capsule(0.4, 1, SLICK), { rotation: turn(vec(1, 0, 0.5), Math.PI / 2) }, 0.4],
];

/** Runs for 3 s, and checks on each step that the body has kept its velocity and gained no spin. */
function expectGlide(scene, body, velocity) {
  run(scene, 20);
  body.setLinearVelocity(velocity);
  run(scene, 180, (step) => {
    expectNear(body.getLinearVelocity(), velocity, 0.02, `velocity at step ${step}`);
    expectNear(body.getAngularVelocity(), vec(), 0.02, `spin at step ${step}`);
  });
}

describe.each(PLACES)("seams %s", (_, place) => {
  const at = (x, y, z) => add(place, vec(x, y, z));

  test.each(SLIDERS)("are not felt by a %s that slides over a floor", (_, shape, desc, height) => {
    const scene = makeScene({ sleep: false });
    addGrid(scene, SLICK).fill(at(-24, -2, -24), at(24, 0, 24), 1);
    const body = addDynamic(scene, shape, at(-18.3, height, -10.1), desc);
    expectGlide(scene, body, vec(11, 0, 7));
    expectNear(body.getPosition().y, place.y + height, 0.006);
  });

  test.each(SLIDERS)("are not felt by a %s on slabs of two block types", (_, shape, desc, height) => {
    const scene = makeScene({ sleep: false });
    const grid = addGrid(scene, SLICK);
    for (const block of [2, 3]) grid.setBlockType(block, SLAB);
    for (let x = -24; x < 24; x++) grid.fill(at(x, 0, -24), at(x + 1, 1, 24), 2 + (x & 1));
    const body = addDynamic(scene, shape, at(-18.3, 0.5 + height, -10.1), desc);
    expectGlide(scene, body, vec(11, 0, 7));
    expectNear(body.getPosition().y, place.y + 0.5 + height, 0.006);
  });

  test.each(SLIDERS.slice(0, 2))(
    "are not felt by a %s pressed into the corner of a wall and a floor",
    (_, shape) => {
      const scene = makeScene({ gravity: vec(0, -G, -G), sleep: false });
      const grid = addGrid(scene, SLICK);
      grid.fill(at(-24, -1, -1), at(24, 0, 4), 1);
      grid.fill(at(-24, 0, -1), at(24, 4, 0), 2);
      expectGlide(scene, addDynamic(scene, shape, at(-18.3, 0.4, 0.4)), vec(12));
    },
  );

  test.each([
    ["sphere", sphere(0.5)],
    ["box", cube(0.98)],
    ["block-sized box", cube(1, SLICK)],
  ])("do not slow a %s that falls down a one-cell shaft", (_, shape) => {
    const scene = makeScene();
    const grid = addGrid(scene, SLICK);
    grid.fill(at(-2, -40, -2), at(3, 2, 3), 1);
    grid.fill(at(0, -40, 0), at(1, 2, 1), 0);
    const body = addDynamic(scene, shape, at(0.5, 0.5, 0.5));
    run(scene, 150);
    expectNear(body.getLinearVelocity(), vec(0, -2.5 * G, 0), 0.05);
    expectNear(body.getAngularVelocity(), vec(), 0.02);
  });

  test("do not slow or lift a rolling ball", () => {
    const scene = makeScene({ sleep: false });
    addGrid(scene).fill(at(-24, -1, -24), at(24, 0, 24), 1);
    const desc = { linearVelocity: vec(6, 0, 3), angularVelocity: vec(6, 0, -12) };
    const ball = addDynamic(scene, sphere(), at(-18.3, 0.5, -10.1), desc);
    run(scene, 20);
    run(scene, 240, () => expectNear(ball.getLinearVelocity(), desc.linearVelocity, 0.03));
    expectNear(ball.getAngularVelocity(), desc.angularVelocity, 0.06);
  });
});

test.each([
  ["sphere", sphere(), {}],
  ["turned box", box(1.4, 1, 0.9), { rotation: turn(Y, 0.5) }],
])("a %s crosses a voxel floor as it crosses one big box", (_, shape, desc) => {
  const cross = (addFloor) => {
    const scene = makeScene({ sleep: false });
    addFloor(scene);
    const body = addDynamic(scene, shape, vec(-10.2, 0.5, -5.4), { ...desc, linearVelocity: vec(12, 0, 5) });
    const path = [];
    run(scene, 150, () => path.push(body.getPosition()));
    return path;
  };
  const onBox = cross((scene) => addStatic(scene, box(64, 2, 64), vec(0, -1, 0)));
  const onVoxels = cross((scene) => addGrid(scene).fill(vec(-32, -2, -32), vec(32, 0, 32), 1));
  expect(distance(onBox[0], onBox.at(-1))).toBeGreaterThan(10);
  for (const [step, position] of onVoxels.entries()) expectNear(position, onBox[step], 0.03, `step ${step}`);
});

test("a ball that hits where four cells meet leaves along the wall", () => {
  const scene = makeScene(WEIGHTLESS);
  addGrid(scene, SLICK).fill(vec(), vec(3, 3, 3), 1);
  const ball = addDynamic(scene, sphere(0.25, SLICK), vec(-2.25, 0.7, 1), { linearVelocity: vec(20, 3, 0) });
  run(scene, 20, () => expect(ball.getPosition().x).toBeLessThanOrEqual(-0.24));
  expectNear(ball.getLinearVelocity(), vec(0, 3, 0), 0.05);
});

describe("a buried body", () => {
  test.each([
    ["sphere", sphere(0.4)],
    ["box", cube(0.8)],
    ["capsule", capsule(0.3, 0.2)],
  ])("that is a %s never sinks, and comes out on top at under 8 m/s", (_, shape) => {
    const scene = makeScene();
    addGrid(scene).fill(vec(-16, -16, -16), vec(16, 0, 16), 1);
    const body = addDynamic(scene, shape, vec(0.3, -3.2, 0.6));
    let last = body.getPosition();
    run(scene, 300, () => {
      const position = body.getPosition();
      expect(position.y).toBeGreaterThan(-3.21);
      expect(position.y).toBeLessThan(1.2);
      expect(distance(position, last) / DT).toBeLessThan(8);
      last = position;
    });
    expect(last.y).toBeGreaterThan(0.28);
  });

  test("leaves by the nearest open face", () => {
    const scene = makeScene(WEIGHTLESS);
    addGrid(scene).fill(vec(), vec(12, 12, 12), 1);
    const ball = addDynamic(scene, sphere(0.3), vec(10.4, 6.5, 6.5));
    run(scene, 90);
    expect(ball.getPosition().x).toBeGreaterThan(12.28);
    expectNear(ball.getPosition().y, 6.5, 0.05);
  });
});

describe("block types", () => {
  test("give stairs their two heights", () => {
    const scene = makeScene();
    const grid = addGrid(scene);
    grid.setBlockType(4, { boxes: [...SLAB.boxes, { min: vec(0.5, 0.5, 0), max: vec(1, 1, 1) }] });
    grid.set(0, 0, 0, 4);
    const [low, high] = [0.2, 0.75].map((x) => addDynamic(scene, cube(0.2), vec(x, 1.5, 0.5)));
    run(scene, 120);
    expectNear(low.getPosition(), vec(0.2, 0.6, 0.5), 0.01);
    expectNear(high.getPosition(), vec(0.75, 1.1, 0.5), 0.01);
  });

  test("let a ball pass beside a post, and stop one that meets it", () => {
    const scene = makeScene(WEIGHTLESS);
    const grid = addGrid(scene);
    grid.setBlockType(5, { boxes: [{ min: vec(0.4, 0, 0.4), max: vec(0.6, 1, 0.6) }] });
    grid.fill(vec(), vec(1, 3, 1), 5);
    const [beside, against] = [0.15, 0.5].map((z) =>
      addDynamic(scene, sphere(0.1), vec(-1, 1, z), { linearVelocity: vec(3) }),
    );
    run(scene, 60);
    expectNear(beside.getPosition(), vec(2, 1, 0.15), 1e-3);
    expectNear(against.getPosition(), vec(0.3, 1, 0.5), 0.01);
  });

  test("have their own friction and restitution, also for cells that exist", () => {
    const scene = makeScene();
    const grid = addGrid(scene);
    grid.fill(vec(-4, -1, -4), vec(30, 0, 0), 1);
    grid.fill(vec(-4, -1, 0), vec(30, 0, 4), 2);
    grid.setBlockType(2, { friction: 0, restitution: 1 });
    const [onStone, onIce] = [-2, 2].map((z) =>
      addDynamic(scene, box(1, 0.4, 1, { friction: 0.2 }), vec(0, 0.2, z), { linearVelocity: vec(8) }),
    );
    const ball = addDynamic(scene, sphere(0.5, { restitution: 0.6 }), vec(20, 0.6, 2), {
      linearVelocity: vec(0, -10),
    });
    run(scene, 3);
    expectNear(ball.getLinearVelocity().y, 8, 0.4);
    run(scene, 57);
    expectNear(onStone.getLinearVelocity().x, 8 - 0.4 * G, 0.1);
    expectNear(onIce.getLinearVelocity().x, 8 - 0.1 * G, 0.1);
  });

  test("that stop being solid drop a sleeping body", () => {
    const scene = makeScene();
    const grid = addGrid(scene);
    grid.fill(vec(-2, -3, -2), vec(2, -2, 2), 1);
    grid.fill(vec(-2, -2, -2), vec(2, 0, 2), 2);
    const body = addDynamic(scene, cube(), vec(0, 0.5, 0));
    run(scene, 90);
    expect(body.sleeping).toBe(true);
    grid.setBlockType(2, { solid: false });
    run(scene, 120);
    expectNear(body.getPosition().y, -1.5, 0.01);
  });
});

describe("a grid", () => {
  test.each([0.1, 0.25, 4])(
    "that is moved, turned and has cells of %f m carries bodies on its surface",
    (voxelSize) => {
      const [rotation, origin] = [turn(vec(1, 0.3, 0.5), 1.1), vec(7, -3, 2)];
      const toWorld = (point) => add(origin, rotate(rotation, point));
      const scene = makeScene({ gravity: rotate(rotation, vec(0, -G, 0)) });
      const grid = addGrid(scene, { voxelSize }, { position: origin, rotation });
      grid.fill(vec(-40, -1, -40), vec(40, 2, 40), 1);
      const top = 2 * voxelSize;
      const ball = addDynamic(scene, sphere(), toWorld(vec(1, top + 1, 1)));
      const crate = addDynamic(scene, cube(), toWorld(vec(-1, top + 1, 0)), { rotation });
      run(scene, 120);
      expectNear(ball.getPosition(), toWorld(vec(1, top + 0.5, 1)), 0.02);
      expectNear(crate.getPosition(), toWorld(vec(-1, top + 0.5, 0)), 0.02);
    },
  );

  test.each([0.04, 40])("carries a box %f cells wide", (edge) => {
    const scene = makeScene();
    addGrid(scene).fill(vec(-32, -1, -32), vec(32, 0, 32), 1);
    const body = addDynamic(scene, box(edge, edge / 2, edge), vec(0, edge / 4 + 0.3, 0), {
      rotation: turn(Y, 0.4),
    });
    run(scene, 180);
    expectNear(body.getPosition(), vec(0, edge / 4, 0), 0.006);
    expect(body.sleeping).toBe(true);
  });

  test("gives a wide body the same contacts, in whatever order its chunks were made", () => {
    // Far more places than chunks lie under the plate, so the grid walks its table and not the places.
    const posts = Array.from({ length: 24 }, (_, i) =>
      vec(((i * 37) % 150) - 75, i % 3, ((i * 61) % 150) - 75),
    );
    const play = (order, isDetour) => {
      const scene = makeScene();
      const grid = addGrid(scene, { voxelSize: 0.1 });
      for (const { x, y, z } of order) grid.fill(vec(x, -2, z), vec(x + 2, y, z + 2), 1);
      if (isDetour) {
        // Chunks that come and go leave the table in another state.
        grid.fill(vec(-70, -300, -70), vec(70, -200, 70), 1);
        grid.unload(vec(-70, -300, -70), vec(70, -200, 70));
      }
      const plate = addDynamic(scene, box(16, 1, 16), vec(0, 1.5, 0), {
        angularVelocity: vec(0.1, 0.5, 0.2),
      });
      const path = [];
      run(scene, 90, () => path.push(plate.getPosition(), plate.getRotation()));
      expectNear(plate.getPosition().y, 0.7, 0.02);
      return path;
    };
    const path = play(posts, false);
    expect(play([...posts].reverse(), false)).toEqual(path);
    expect(play([...posts.slice(11), ...posts.slice(0, 11)], true)).toEqual(path);
  });

  test("holds a wide plate on four lone pillars", () => {
    const scene = makeScene();
    const grid = addGrid(scene);
    for (const x of [-17, 16]) for (const z of [-17, 16]) grid.set(x, -1, z, 1);
    const plate = addDynamic(scene, box(36, 1, 36), vec(0, 0.7, 0));
    run(scene, 120);
    expectNear(plate.getPosition(), vec(0, 0.5, 0), 0.01);
  });

  test("shares a body with another grid", () => {
    const scene = makeScene();
    addGrid(scene).fill(vec(-3, -1, -1), vec(-1, 0, 1), 1);
    addGrid(scene, { voxelSize: 0.5, rotation: turn(Z, Math.PI) }).fill(vec(-6, 0, -2), vec(-2, 2, 2), 1);
    const plank = addDynamic(scene, box(5, 0.2, 1), vec(0, 0.5, 0));
    run(scene, 120);
    expectNear(plank.getPosition(), vec(0, 0.1, 0), 0.01);
  });

  test("that is a trigger reports a ball while it is in the cells, and lets it through", () => {
    const scene = makeScene(WEIGHTLESS);
    const grid = addGrid(scene, { isTrigger: true });
    grid.fill(vec(0, -1, -1), vec(2, 1, 1), 1);
    grid.fill(vec(6, -1, -1), vec(8, 1, 1), 1);
    const events = recordEvents(scene);
    const ball = addDynamic(scene, sphere(), vec(-2), { linearVelocity: vec(6) });
    run(scene, 120);
    expect([events.count("triggerEnter"), events.count("triggerExit")]).toEqual([2, 2]);
    expectNear(ball.getLinearVelocity(), vec(6), 0);
  });

  test("that is kinematic lifts and carries a box", () => {
    const scene = makeScene();
    const grid = addGrid(scene, {}, { type: "kinematic" });
    grid.fill(vec(-3, -1, -3), vec(3, 0, 3), 1);
    const crate = addDynamic(scene, cube(), vec(0, 0.5, 0));
    run(scene, 90);
    for (let step = 1; step <= 120; step++) {
      grid.collider.moveTo(vec(step * DT * 0.5, step * DT, 0));
      scene.update(DT);
    }
    expectNear(crate.getPosition(), vec(1, 2.5, 0), 0.05);
  });
});

describe("an edit", () => {
  function twoSleepers() {
    const scene = makeScene();
    const grid = addGrid(scene);
    grid.fill(vec(-8, -4, -8), vec(8, 0, 8), 1);
    const [near, far] = [1.5, 6.5].map((x) => addDynamic(scene, cube(0.8), vec(x, 0.4, 0.5)));
    run(scene, 90);
    expect([near.sleeping, far.sleeping]).toEqual([true, true]);
    return { scene, grid, near, far };
  }

  test.each([
    ["set", (grid) => grid.set(1, -1, 0, 0)],
    ["fill", (grid) => grid.fill(vec(1, -1, 0), vec(2, 0, 1), 0)],
    ["fillSphere", (grid) => grid.fillSphere(vec(1.5, -0.5, 0.5), 0.6, 0)],
    ["setRegion", (grid) => grid.setRegion(vec(1, -1, 0), vec(1, 1, 1), new Uint8Array(1))],
  ])("by %s drops the body above it, and wakes no other in the chunk", (_, dig) => {
    const { scene, grid, near, far } = twoSleepers();
    dig(grid);
    run(scene, 60, () => expect(far.sleeping).toBe(true));
    expectNear(near.getPosition().y, -0.6, 0.01);
  });

  test("that changes no cell wakes nothing", () => {
    const { scene, grid, near } = twoSleepers();
    grid.fill(vec(-8, -4, -8), vec(8, 0, 8), 1);
    grid.set(1, -1, 0, 1);
    run(scene, 1);
    expect(near.sleeping).toBe(true);
  });

  test("by unload wakes nothing, and a body is still at rest when the chunk is back", () => {
    const { scene, grid, near } = twoSleepers();
    const before = near.getPosition();
    grid.unload(vec(-8, -4, -8), vec(8, 0, 8));
    run(scene, 30);
    expect(near.sleeping).toBe(true);
    grid.fill(vec(-8, -4, -8), vec(8, 0, 8), 1);
    run(scene, 30);
    expectNear(near.getPosition(), before, 2e-3);
  });

  test("that builds a wall stops a body that was about to pass", () => {
    const scene = makeScene(WEIGHTLESS);
    const grid = addGrid(scene);
    grid.set(0, -1, 0, 1);
    const ball = addDynamic(scene, sphere(0.4), vec(0.5, 0.5, 0.5), { linearVelocity: X });
    run(scene, 2);
    grid.set(1, 0, 0, 1);
    run(scene, 60);
    expectNear(ball.getPosition().x, 0.6, 0.01);
    expect(length(ball.getLinearVelocity())).toBeLessThan(0.02);
  });
});

import { describe, expect, test } from "vitest";
import {
  addDynamic,
  addGround,
  addStatic,
  box,
  cube,
  DT,
  distance,
  expectNear,
  G,
  length,
  rotate,
  run,
  sharedEngine,
  sphere,
  turn,
  vec,
  WEIGHTLESS,
  Y,
  Z,
} from "./support.js";

const makeScene = sharedEngine();

function makeFloor(options = { sleep: false }, material = {}) {
  const scene = makeScene(options);
  addGround(scene, material);
  return scene;
}

/** A fixed wobble from -1 to 1, in place of a hand that lays blocks. */
const wobble = (i) => Math.sin(12.9898 * i + 1);
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const fastest = (bodies) => Math.max(...bodies.map((body) => length(body.getLinearVelocity())));

function addColumn(scene, count, side, slip = (i) => 0.01 * wobble(i)) {
  return times(count, (i) =>
    addDynamic(scene, cube(side), vec(side * slip(i), side * (i + 0.5), 0), {
      rotation: turn(Y, 0.02 * wobble(i + 100)),
    }),
  );
}

/** Three blocks to a storey, from the ground up. */
function addJenga(scene, size, storeys) {
  return times(3 * storeys, (i) => {
    const storey = Math.floor(i / 3);
    const rotation = turn(Y, ((storey % 2) * Math.PI) / 2);
    const place = vec(0.01 * size * wobble(i), ((storey + 0.5) * size) / 5, (((i % 3) - 1) * size) / 3);
    return addDynamic(scene, box(size, size / 5, 0.32 * size), rotate(rotation, place), { rotation });
  });
}

/** Steps on, and returns how far the body that moved most has moved. */
function drift(scene, bodies, steps) {
  const starts = bodies.map((body) => body.getPosition());
  run(scene, steps);
  return Math.max(...bodies.map((body, i) => distance(body.getPosition(), starts[i])));
}

describe("what physics holds up stands", () => {
  test.each([
    [50, 1],
    [40, 0.1],
    [12, 0.015],
  ])("a column of %d cubes of %f m", (count, side) => {
    const scene = makeFloor();
    expect(drift(scene, addColumn(scene, count, side), 420)).toBeLessThan(0.25 * side);
  });

  test("a new column of 50 cubes takes up its weight without sinking by a tenth of a cube", () => {
    const scene = makeFloor();
    const top = addColumn(scene, 50, 1).at(-1);
    run(scene, 120, () => expect(top.getPosition().y).toBeGreaterThan(49.4));
  });

  test.each([0.075, 0.375])("Jenga of %f m blocks falls asleep, and stands for a minute", (size) => {
    const scene = makeFloor({});
    const blocks = addJenga(scene, size, 18);
    expect(drift(scene, blocks, 3600)).toBeLessThan(0.02 * size);
    expect(scene.stats.awake).toBe(0);
  });

  test("20 thin plates come to rest", () => {
    const scene = makeFloor();
    const plates = times(20, (i) =>
      addDynamic(scene, box(1, 0.02, 1), vec(0.02 * wobble(i), 0.02 * (i + 0.5))),
    );
    expect(drift(scene, plates, 240)).toBeLessThan(0.005);
    expect(fastest(plates)).toBeLessThan(1e-4);
  });

  test.each([
    [100, 0.005],
    [1000, 0.02],
  ])("a cube %d times as heavy rests on a light one", (ratio, sink) => {
    const scene = makeFloor();
    addDynamic(scene, cube(), vec(0, 0.5), { mass: 1 });
    const load = addDynamic(scene, cube(), vec(0.01, 1.5), { mass: ratio });
    expect(drift(scene, [load], 180)).toBeLessThan(sink);
  });

  test.each([20, 100])("a cube of %d kg lands on one of 1 kg, and stays on top", (mass) => {
    const scene = makeFloor();
    addDynamic(scene, cube(), vec(0, 0.5), { mass: 1 });
    const load = addDynamic(scene, cube(), vec(0.1, 2.5, 0.05), { mass });
    let rebound = 0;
    run(scene, 180, () => {
      rebound = Math.max(rebound, load.getLinearVelocity().y);
    });
    expectNear(load.getPosition(), vec(0.1, 1.5, 0.05), 0.03);
    expect(rebound).toBeLessThan(0.6);
  });

  test("a sleeping column does not hop when it wakes after a short step", () => {
    const scene = makeFloor({});
    const cubes = addColumn(scene, 8, 1);
    run(scene, 240);
    expect(scene.stats.awake).toBe(0);
    scene.update(1 / 600);
    cubes[7].wake();
    run(scene, 30, () => expect(fastest(cubes)).toBeLessThan(0.03));
  });
});

describe("20 hinged links under a load of 100 times their mass", () => {
  function addLinks(scene, shape, place) {
    const links = times(20, (i) => addDynamic(scene, shape, place(i + 0.5), { mass: 10 }));
    for (const [i, a] of links.entries())
      scene.addJoint({ type: "hinge", a, b: links[i - 1], anchor: place(i), axis: Z });
    return links;
  }

  test.each([
    ["hang", vec(0, -1), 0.005],
    ["swing", vec(1), 0.02],
  ])("%s and hardly stretch", (_, { x, y }, stretch) => {
    const scene = makeScene({ sleep: false });
    const place = (i) => vec(0.5 * i * x, 0.5 * i * y);
    const links = addLinks(scene, cube(0.3), place);
    const load = addDynamic(scene, cube(0.3), place(20.5), { mass: 1000 });
    scene.addJoint({ type: "hinge", a: load, b: links[19], anchor: place(20), axis: Z });
    run(scene, 240, () => expect(length(load.getPosition())).toBeLessThan(10.25 * (1 + stretch)));
  });

  test.each([0.55, 2])("make a taut bridge, which gives the load no energy from %f m", (height) => {
    const scene = makeScene({ sleep: false });
    const links = addLinks(scene, box(0.45, 0.1, 2), (i) => vec(0.5 * i));
    scene.addJoint({ type: "hinge", a: links[19], anchor: vec(10), axis: Z });
    const load = addDynamic(scene, cube(), vec(5, height), { mass: 1000 });
    run(scene, 360, () => expect(load.getPosition().y).toBeLessThan(height));
    expect(load.getPosition().y).toBeGreaterThan(0.55 - 0.7);
    // The bouncing has died by now. The load still rocks sideways, which nothing damps but its contacts.
    run(scene, 780, () => expect(Math.abs(load.getLinearVelocity().y)).toBeLessThan(0.1));
    run(scene, 60, () => expect(fastest([load])).toBeLessThan(0.1));
  });
});

describe("what physics topples falls", () => {
  // The 19 cubes on the lowest have their centre 10 slips to its side, and it reaches half a side.
  test.each([
    [0.03, false],
    [0.055, true],
  ])("a column that leans by %f of a side for each cube: %s", (slip, falls) => {
    const scene = makeFloor({});
    const cubes = addColumn(scene, 20, 0.1, (i) => slip * i);
    expect(drift(scene, cubes, 240) > 1).toBe(falls);
  });

  test("Jenga stands on one middle block, and falls when that is pulled too", () => {
    const scene = makeFloor({});
    const blocks = addJenga(scene, 0.075, 12);
    const above = blocks.slice(9);
    run(scene, 60);
    for (const side of [6, 8]) blocks[side].destroy();
    expect(drift(scene, above, 90)).toBeLessThan(0.002);
    // A block at the side cannot hold it, so that is the last support's place once the middle is gone.
    for (const index of [3, 4]) blocks[index].destroy();
    expect(drift(scene, above, 90)).toBeGreaterThan(0.1);
  });

  test("a light body is free at once when its load is lifted", () => {
    const scene = makeFloor({ sleep: false }, { friction: 0, frictionCombine: "min" });
    const light = addDynamic(scene, cube(), vec(0, 0.5), { mass: 1 });
    const load = addDynamic(scene, cube(), vec(0, 1.5), { mass: 1000 });
    run(scene, 120);
    load.destroy();
    light.applyImpulse(vec(2, 3, 0));
    run(scene, 1);
    expectNear(light.getLinearVelocity(), vec(2, 3 - G * DT, 0), 0.05);
  });

  test("a blow to a loaded stack keeps momentum", () => {
    const scene = makeFloor({ sleep: false }, { friction: 0, frictionCombine: "min" });
    const stack = [1, 1, 200].map((mass, i) => addDynamic(scene, cube(), vec(0, i + 0.5), { mass }));
    run(scene, 120);
    const ball = addDynamic(scene, sphere(0.3), vec(-1.5, 1.7), { mass: 50, linearVelocity: vec(8) });
    run(scene, 40);
    const momentum = [...stack, ball].reduce((sum, body) => sum + body.mass * body.getLinearVelocity().x, 0);
    expect(stack[2].getLinearVelocity().x).toBeGreaterThan(0.1);
    expectNear(momentum, 400, 0.02 * 400);
  });
});

describe("a crowd", () => {
  test("of 200 balls added at one point parts, and none is shot away", () => {
    const scene = makeFloor({});
    const balls = times(200, () => addDynamic(scene, sphere(0.1), vec(0, 0.5, 0)));
    run(scene, 120, () => expect(fastest(balls)).toBeLessThan(2 * balls[0].maxDepenetrationSpeed));
    const places = balls.map((ball) => ball.getPosition());
    const gaps = places.flatMap((a, i) => places.slice(0, i).map((b) => distance(a, b)));
    expect(gaps.reduce((a, b) => Math.min(a, b))).toBeGreaterThan(0.18);
  });

  test("in free space parts with next to no speed", () => {
    const scene = makeScene({ ...WEIGHTLESS, sleep: false });
    const cubes = times(10, (i) =>
      addDynamic(scene, cube(), vec(0.1 * wobble(i), 0.1 * wobble(i + 10)), {
        rotation: turn(vec(1, i, 2), i),
      }),
    );
    run(scene, 180);
    expect(fastest(cubes)).toBeLessThan(0.3);
    for (const body of cubes) {
      const pose = { position: body.getPosition(), rotation: body.getRotation() };
      expect(scene.overlap(cube(0.98), pose, { ignore: body })).toEqual([]);
    }
  });
});

test.each([1, 0.3])("a ball that rolls up a slope of %f° does not fall asleep at the top", (degrees) => {
  const scene = makeScene();
  const rotation = turn(Z, (degrees * Math.PI) / 180);
  addStatic(scene, { type: "plane" }, vec(), { rotation });
  const speed = 0.3 * degrees;
  const ball = addDynamic(scene, sphere(), rotate(rotation, vec(0, 0.5)), {
    linearVelocity: rotate(rotation, vec(speed)),
    angularVelocity: vec(0, 0, -2 * speed),
  });
  run(scene, 360);
  expect(ball.getPosition().x).toBeLessThan(0);
});

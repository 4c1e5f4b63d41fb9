import { createPhysics } from "scree-physics";
import { describe, expect, test } from "vitest";
import {
  addDynamic,
  addGrid,
  addGround,
  addStatic,
  cube,
  DT,
  expectNear,
  G,
  run,
  sharedEngine,
  sphere,
  vec,
  X,
} from "./support.js";

const makeScene = sharedEngine();

/** Three balls that each get a `contactEnter` in the first step. */
function landing(scene = makeScene()) {
  addGround(scene);
  return { scene, balls: [0, 2, 4].map((x) => addDynamic(scene, sphere(), vec(x, 0.5, 0))) };
}

describe("a listener", () => {
  test("that throws reaches the caller of update, after the other events", () => {
    const [{ scene }, { scene: twin }] = [landing(), landing()];
    let calls = 0;
    scene.on("contactEnter", () => {
      throw new Error(`listener ${++calls}`);
    });
    scene.on("contactEnter", () => calls++);
    expect(() => scene.update(DT)).toThrow("listener 1");
    expect(calls).toBe(6);
    run(scene, 10);
    run(twin, 11);
    expect(scene.stateHash()).toBe(twin.stateHash());
  });

  test.each([
    ["are run by the next call", 4.5, 0, 4, 0.5],
    ["add to the next call's own", 2.5, 1.75, 4, 0.25],
    ["count towards the next call's maxSteps", 4, 3, 5, 0],
    ["are those within maxSteps", 100.5, 0, 4, 0.5],
  ])("that throws ends advance, and the steps left %s", (_, first, second, steps, alpha) => {
    const [{ scene }, { scene: twin }] = [landing(), landing()];
    const [falling] = [scene, twin].map((each) => addDynamic(each, sphere(), vec(9, 99, 0)));
    const stepsRun = () => Math.round(-falling.getLinearVelocity().y / (G * DT));
    scene.on("contactEnter", () => {
      throw new Error("from the listener");
    });
    expect(() => scene.advance(first * DT)).toThrow("from the listener");
    expect(stepsRun()).toBe(1);
    expectNear(scene.advance(second * DT, { maxSteps: second ? 4 : 99 }), alpha, 1e-9);
    scene.advance(0);
    run(twin, steps);
    expect([stepsRun(), scene.stateHash()]).toEqual([steps, twin.stateHash()]);
  });

  test("that throws undefined is not swallowed", () => {
    const { scene } = landing();
    scene.on("contactEnter", () => {
      throw undefined;
    });
    expect(() => scene.update(DT)).toThrow();
  });

  test.each(["update", "advance"])(
    "that calls %s on its scene gets an error, and the step's events go on",
    (method) => {
      const { scene } = landing();
      let calls = 0;
      scene.on("contactEnter", () => {
        calls++;
        expect(() => scene[method](DT)).toThrow(/listener/);
      });
      run(scene, 2);
      expect(calls).toBe(3);
    },
  );

  test("may step another scene, and still read its own contact", () => {
    const [{ scene }, { scene: other }] = [landing(), landing()];
    other.shiftOrigin(vec(100));
    other.on("contactStay", (_a, _b, contact) => contact.getPoint(0));
    const places = [];
    scene.on("contactEnter", (_a, _b, contact) => {
      run(other, 2);
      places.push(Math.round(contact.getPoint(0).position.x));
    });
    run(scene, 1);
    expect(places.sort()).toEqual([0, 2, 4]);
  });

  test("may grow the heap, and still read its contact", () => {
    const { scene } = landing();
    const places = [];
    scene.on("contactEnter", (_a, _b, contact) => {
      for (let index = 0; index < 10000; index++) addStatic(scene, cube(), vec(index, 50, places.length * 2));
      places.push(Math.round(contact.getPoint(0).position.x));
    });
    run(scene, 1);
    expect(places.sort()).toEqual([0, 2, 4]);
  });

  test.each(["update", "advance"])("may destroy its scene, which ends %s", (method) => {
    const { scene, balls } = landing();
    let calls = 0;
    scene.on("contactEnter", () => {
      calls++;
      scene.destroy();
      landing();
    });
    scene[method](3 * DT);
    expect([calls, balls[0].destroyed]).toEqual([1, true]);
  });

  test("may destroy the engine", async () => {
    const physics = await createPhysics({ threads: 2 });
    const { scene } = landing(physics.createScene());
    scene.on("contactEnter", () => physics.destroy());
    scene.update(DT);
    expect(() => scene.update(DT)).toThrow(/destroyed/);
  });

  test("may change the thread count", async () => {
    const physics = await createPhysics({ threads: 1 });
    const [{ scene }, { scene: twin }] = [landing(physics.createScene()), landing()];
    const changes = [];
    scene.on("contactEnter", () => changes.push(physics.setThreadCount(4 - changes.length)));
    run(scene, 5);
    await Promise.all(changes);
    run(scene, 5);
    run(twin, 10);
    expect([physics.threadCount, scene.stateHash()]).toEqual([2, twin.stateHash()]);
    physics.destroy();
  });
});

describe("a filter", () => {
  const QUERIES = [
    ["raycast", (scene, filter) => scene.raycast(vec(-5, 0.5, 0), X, { filter })?.shape],
    ["raycastAll", (scene, filter) => scene.raycastAll(vec(-5, 0.5, 0), X, { filter })[0]?.shape],
    [
      "shapeCast",
      (scene, filter) => scene.shapeCast(sphere(0.1), { position: vec(-5, 0.5, 0) }, X, { filter })?.shape,
    ],
    ["overlap", (scene, filter) => scene.overlap(sphere(9), { position: vec() }, { filter })[0]],
  ];

  test.each(QUERIES)(
    "of %s that throws reaches the caller, and leaves the scene open to change",
    (_, query) => {
      const { scene, balls } = landing();
      const fail = () => {
        throw new Error("from the filter");
      };
      expect(() => query(scene, fail)).toThrow("from the filter");
      balls[0].destroy();
      run(scene, 1);
    },
  );

  test.each(QUERIES)("of %s may run other queries", (_, query) => {
    const { scene, balls } = landing();
    const found = query(scene, (shape) => {
      for (const [, inner] of QUERIES) inner(scene, () => false);
      scene.raycast(vec(7, 9, 7), vec(0, -1, 0), { layerMask: 0, blocks: [3] });
      return shape.collider === balls[2];
    });
    expect(found).toBe(balls[2].shapes[0]);
  });

  test.each(QUERIES)("of %s that changes the scene gets an error, and changes nothing", (_, query) => {
    const { scene, balls } = landing();
    const grid = addGrid(scene);
    const joint = scene.addJoint({ type: "ball", a: balls[1], anchor: vec() });
    const character = scene.addCharacter({ shape: sphere(), position: vec(0, 30, 0) });
    const changes = [
      () => scene.update(DT),
      () => scene.destroy(),
      () => makeScene.physics.destroy(),
      () => scene.setGravity(X),
      () => addStatic(scene, cube()),
      () => balls[0].destroy(),
      () => balls[0].setTransform(X),
      () => balls[0].applyForce(X),
      () => Object.assign(balls[0], { layer: 2 }),
      () => balls[0].shapes[0].destroy(),
      () => grid.set(0, 0, 0, 1),
      () => joint.destroy(),
      () => character.move(X),
    ];
    const before = scene.stateHash();
    for (const change of changes) expect(() => query(scene, change), String(change)).toThrow(/filter/);
    expect(scene.stateHash()).toBe(before);
  });
});

describe("forEachMoved", () => {
  function falling() {
    const scene = makeScene();
    const balls = [0, 2, 4].map((x) => addDynamic(scene, sphere(), vec(x), { mass: 1 }));
    run(scene, 1);
    return { scene, balls };
  }

  test("nests, with changes in the inner visit", () => {
    const { scene, balls } = falling();
    let visits = 0;
    scene.forEachMoved(() =>
      scene.forEachMoved((collider) => {
        visits++;
        collider.applyForce(vec(20));
      }),
    );
    run(scene, 1);
    expect(visits).toBe(9);
    expectNear(balls[1].getLinearVelocity().x, 1, 1e-5);
  });

  test("skips what a visit destroyed, and what took its place", () => {
    const { scene, balls } = falling();
    const visited = [];
    scene.forEachMoved((collider) => {
      visited.push(collider);
      for (const ball of balls) ball.destroy();
      for (const x of [0, 2, 4]) addDynamic(scene, sphere(), vec(x));
    });
    expect(visited.length).toBe(1);
  });

  test.each([
    ["destroys", (scene) => scene.destroy(), 1],
    ["steps", (scene) => scene.update(DT), 3],
  ])("ends cleanly when a visit %s the scene", (_, act, expected) => {
    const { scene } = falling();
    let visits = 0;
    scene.forEachMoved(() => {
      visits++;
      act(scene);
    });
    expect(visits).toBe(expected);
  });
});

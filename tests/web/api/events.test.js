import { describe, expect, test } from "vitest";
import {
  addDynamic,
  addGrid,
  addGround,
  addKinematic,
  addStatic,
  box,
  capsule,
  cube,
  DT,
  expectNear,
  G,
  recordEvents,
  run,
  scale,
  sharedEngine,
  sphere,
  vec,
  WEIGHTLESS,
  X,
  Y,
} from "./support.js";

const makeScene = sharedEngine();
const TRIGGER = { isTrigger: true };
const types = (events) => events.map(([type]) => type);

describe("a trigger", () => {
  test("hears enter, stay on each later step, and exit, with itself first", () => {
    const scene = makeScene(WEIGHTLESS);
    const ball = addDynamic(scene, sphere(), vec(-1.25), { linearVelocity: vec(30) });
    const trigger = addStatic(scene, cube(1, TRIGGER));
    const events = recordEvents(scene);
    run(scene, 8);
    expect(types(events)).toEqual([
      "triggerEnter",
      "triggerStay",
      "triggerStay",
      "triggerStay",
      "triggerExit",
    ]);
    for (const [, first, second] of events)
      expect(first === trigger.shapes[0] && second === ball.shapes[0]).toBe(true);
  });

  test("counts touching", () => {
    const scene = makeScene();
    addStatic(scene, cube(1, TRIGGER));
    addKinematic(scene, cube(), X);
    addKinematic(scene, cube(), vec(-1.01));
    const events = recordEvents(scene);
    run(scene, 1);
    expect(types(events)).toEqual(["triggerEnter"]);
  });

  test.each([
    ["a static shape, while static", {}, addStatic, addStatic, {}, 0],
    ["a static shape, while kinematic", {}, addKinematic, addStatic, {}, 1],
    ["a trigger", {}, addKinematic, addStatic, TRIGGER, 0],
    [
      "a trigger, with triggersMeetTriggers",
      { triggersMeetTriggers: true },
      addKinematic,
      addStatic,
      TRIGGER,
      1,
    ],
  ])("over %s", (_, options, addTrigger, addOther, other, enters) => {
    const scene = makeScene(options);
    addTrigger(scene, cube(1, TRIGGER));
    addOther(scene, sphere(0.5, other));
    const events = recordEvents(scene);
    run(scene, 3);
    expect(events.count("triggerEnter")).toBe(enters);
  });

  test("ignores the shapes of its own collider", () => {
    const scene = makeScene();
    scene.addCollider({ type: "dynamic", shapes: [cube(), sphere(2, TRIGGER)] });
    const events = recordEvents(scene);
    run(scene, 3);
    expect(events.length).toBe(0);
  });

  test("hears a sphere that was destroyed inside it leave, once", () => {
    const scene = makeScene();
    addStatic(scene, cube(2, TRIGGER));
    const ball = addKinematic(scene, sphere(0.5, { userData: "ball" }));
    const { id } = ball.shapes[0];
    const exits = [];
    scene.on("triggerExit", (_, other) => exits.push([other.destroyed, other.id, other.userData]));
    run(scene, 1);
    ball.destroy();
    const successor = addKinematic(scene, sphere(), vec(9));
    run(scene, 3);
    expect(exits).toEqual([[true, id, "ball"]]);
    expect(successor.shapes[0].id).not.toBe(id);
    expect(scene.getShape(id)).toBeUndefined();
  });
});

test("sleep is no exit: triggerStay goes on and contactStay pauses", () => {
  const scene = makeScene();
  addGround(scene);
  addStatic(scene, cube(1, TRIGGER), Y);
  const body = addDynamic(scene, cube(), vec(0, 0.5, 0));
  const events = recordEvents(scene);
  run(scene, 90);
  expect(body.sleeping).toBe(true);
  expect(
    types(events)
      .filter((type) => !type.endsWith("Stay"))
      .sort(),
  ).toEqual(["contactEnter", "triggerEnter"]);
  events.length = 0;
  run(scene, 2);
  expect(types(events)).toEqual(["triggerStay", "triggerStay"]);
  body.wake();
  run(scene, 1);
  expect(types(events).slice(2).sort()).toEqual(["contactStay", "triggerStay"]);
});

describe.each([
  ["awake", 5],
  ["asleep", 90],
])("a pair that is %s gets one exit of each kind", (_, steps) => {
  test.each([
    ["the body is destroyed", ({ body }) => body.destroy()],
    ["its shape is destroyed", ({ body }) => body.shapes[0].destroy()],
    ["the body is disabled", ({ body }) => Object.assign(body, { enabled: false })],
    ["the body changes layer", ({ body }) => Object.assign(body, { layer: 5 })],
    ["the layers stop colliding", ({ scene }) => scene.setLayerCollision(0, 1, false)],
    ["the body is teleported", ({ body }) => body.setTransform(vec(0, 50, 0))],
    ["the body turns static", ({ body }) => Object.assign(body, { type: "static" })],
    ["the floor is destroyed", ({ floor }) => floor.destroy()],
    ["the floor is disabled", ({ floor }) => Object.assign(floor, { enabled: false })],
    ["the floor is teleported", ({ floor }) => floor.setTransform(vec(50))],
  ])("when %s", (_, change) => {
    const scene = makeScene();
    scene.setLayerCollision(0, 5, false);
    const shapes = [box(9, 1, 9), cube(1, { ...TRIGGER, position: Y })];
    const floor = scene.addCollider({ type: "static", position: vec(0, -0.5, 0), shapes });
    const body = addDynamic(scene, cube(), vec(0, 0.5, 0), { layer: 1 });
    const events = recordEvents(scene);
    const heardByLayer = [];
    for (const type of ["contactExit", "triggerExit"])
      scene.on(type, () => heardByLayer.push(type), { layerMask: 2 });
    run(scene, steps);
    events.length = 0;
    change({ scene, body, floor });
    run(scene, 3);
    expect(types(events).sort()).toEqual(["contactExit", "triggerExit"]);
    expect(heardByLayer.sort()).toEqual(["contactExit", "triggerExit"]);
  });
});

describe("a contact", () => {
  /** Copies each event's points, with their normals turned to point at `body`. */
  function recordPoints(scene, type, body) {
    const manifolds = [];
    scene.on(type, (a, _, contact) => {
      const points = Array.from({ length: contact.pointCount }, (_, index) => contact.getPoint(index));
      manifolds.push(
        points.map((point) => ({ ...point, normal: scale(point.normal, a.collider === body ? -1 : 1) })),
      );
    });
    return manifolds;
  }
  const total = (points) => points.reduce((sum, point) => sum + point.impulse, 0);

  test.each([
    ["plane", (scene) => addGround(scene)],
    ["box", (scene) => addStatic(scene, box(9, 2, 9), vec(0, -1, 0))],
    ["grid", (scene) => addGrid(scene).fill(vec(-9, -1, -9), vec(9, 0, 9), 1)],
  ])("of a box on a %s has its four corners, and carries m g dt", (_, addFloor) => {
    const scene = makeScene({ sleep: false });
    addFloor(scene);
    const body = addDynamic(scene, cube(), vec(2, 0.5, 0), { mass: 6 });
    const manifolds = recordPoints(scene, "contactStay", body);
    run(scene, 60);
    const points = manifolds.at(-1);
    expect(points.length).toBe(4);
    expectNear(total(points), 6 * G * DT, 0.01);
    for (const { position, normal, separation } of points) {
      expectNear(vec(Math.abs(position.x - 2), position.y, Math.abs(position.z)), vec(0.5, 0, 0.5), 0.01);
      expectNear(normal, Y, 1e-4);
      expectNear(separation, 0, 0.006);
    }
  });

  test.each([3, 7.3, 40, 300])("at %f m/s that bounces within a step reports (1 + e) m v", (speed) => {
    const scene = makeScene(WEIGHTLESS);
    addGround(scene, { restitution: 0.5 });
    const ball = addDynamic(scene, sphere(0.5, { restitution: 0.5 }), vec(0, 1.234, 0), {
      mass: 2,
      linearVelocity: vec(0, -speed),
    });
    const [enters, stays, exits] = ["Enter", "Stay", "Exit"].map((phase) =>
      recordPoints(scene, `contact${phase}`, ball),
    );
    run(scene, 40);
    expect([enters.length, exits]).toEqual([1, [[]]]);
    expectNear(total([...enters, ...stays].flat()), 1.5 * 2 * speed, 0.02 * 3 * speed);
  });

  test("is not reported for a near miss", () => {
    const scene = makeScene(WEIGHTLESS);
    addStatic(scene, cube());
    addDynamic(scene, capsule(0.25, 1), vec(-2, 0, 0.765), { linearVelocity: vec(3) });
    const events = recordEvents(scene);
    run(scene, 90);
    expect(events.length).toBe(0);
  });

  test("between a kinematic and a static collider is reported, with no impulse, only on request", () => {
    const scene = makeScene();
    addStatic(scene, cube());
    const mover = addKinematic(scene, sphere(), vec(0.9));
    const enters = recordPoints(scene, "contactEnter", mover);
    run(scene, 3);
    expect(enters).toEqual([]);
    mover.reportsAllContacts = true;
    mover.moveTo(vec(0.8));
    run(scene, 3);
    expect([enters.length, total(enters[0])]).toEqual([1, 0]);
    expectNear(enters[0][0].normal, X, 1e-4);
  });

  test("cannot be read once its listener has returned", () => {
    const scene = makeScene();
    addGround(scene);
    addDynamic(scene, sphere(), vec(0, 0.5, 0));
    let kept;
    scene.on("contactEnter", (_a, _b, contact) => {
      kept = contact;
    });
    run(scene, 2);
    expect(() => kept.getPoint(0)).toThrow(/listener/);
  });
});

describe("a listener", () => {
  function threeBalls() {
    const scene = makeScene();
    addGround(scene);
    return {
      scene,
      balls: [1, 2, 3].map((layer) => addDynamic(scene, sphere(), vec(layer * 2, 0.5, 0), { layer })),
    };
  }

  test("with a layerMask hears only pairs with a side in those layers", () => {
    const { scene } = threeBalls();
    const heard = { some: [], all: [] };
    const layers = (a, b) => a.collider.layer + b.collider.layer;
    scene.on("contactEnter", (a, b) => heard.some.push(layers(a, b)), { layerMask: 0b1010 });
    scene.on("contactEnter", (a, b) => heard.all.push(layers(a, b)), { layerMask: 1 });
    run(scene, 2);
    expect([heard.some.sort(), heard.all.sort()]).toEqual([
      [1, 3],
      [1, 2, 3],
    ]);
  });

  test("hears nothing after it unsubscribes, even within a step, and takes no other with it", () => {
    const { scene } = threeBalls();
    const calls = [0, 0];
    const stop = scene.on("contactEnter", () => {
      calls[0]++;
      stop();
      stop();
    });
    scene.on("contactEnter", () => calls[1]++);
    run(scene, 2);
    expect(calls).toEqual([1, 3]);
  });

  test("changes nothing by listening", () => {
    const [silent, heard] = [threeBalls().scene, threeBalls().scene];
    recordEvents(heard);
    for (const scene of [silent, heard]) run(scene, 50);
    expect(heard.stateHash()).toBe(silent.stateHash());
  });

  test("that destroys a ball as it lands on two boxes leaves each delivered enter one exit", () => {
    const scene = makeScene();
    for (const x of [-0.5, 0.5]) addStatic(scene, cube(), vec(x));
    const ball = addDynamic(scene, sphere(), vec(0, 2, 0));
    const events = recordEvents(scene);
    scene.on("contactEnter", () => ball.destroy());
    run(scene, 60);
    expect(types(events)).toEqual(["contactEnter", "contactExit"]);
    expect(events[1][1] === events[0][1] && events[1][2] === events[0][2]).toBe(true);
  });
});

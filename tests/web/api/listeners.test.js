// Listeners that are added late, to one collider, or around steps.
import { describe, expect, test } from "vitest";
import { seededRandom } from "./random.js";
import {
  addDynamic,
  addGround,
  addKinematic,
  addStatic,
  cube,
  DT,
  expectNear,
  G,
  recordEvents,
  run,
  sharedEngine,
  sphere,
  vec,
  WEIGHTLESS,
  X,
  Y,
} from "./support.js";

const makeScene = sharedEngine();
const TRIGGER = { isTrigger: true };
const PHASES = ["Enter", "Stay", "Exit"];

/** A cube that lies on the ground, in a trigger. */
function resting(steps, listenedBefore = false) {
  const scene = makeScene();
  const ground = addGround(scene);
  const trigger = addStatic(scene, cube(1, TRIGGER), Y);
  const body = addDynamic(scene, cube(), vec(0, 0.5, 0), { mass: 6 });
  const earlier = listenedBefore ? recordEvents(scene) : [];
  run(scene, steps);
  earlier.length = 0;
  return { scene, ground, trigger, body, earlier };
}

const phasesOf = (events, kind) =>
  events.filter(([type]) => type.startsWith(kind)).map(([type]) => type.slice(kind.length));

describe.each([
  ["awake", 5, false],
  ["awake", 5, true],
  ["just asleep", 25, false],
  ["asleep", 90, false],
  ["asleep", 90, true],
])("a pair that is %s after %i steps, heard before: %s,", (_, steps, listenedBefore) => {
  describe.each(["scene", "body"])("gives a new listener to the %s", (target) => {
    test("an enter first, and once", () => {
      const world = resting(steps, listenedBefore);
      const events = recordEvents(world[target]);
      let points;
      world[target].on("contactEnter", (_a, _b, contact) => {
        points = contact.pointCount;
      });
      run(world.scene, 1);
      expect([phasesOf(events, "contact"), phasesOf(events, "trigger"), points]).toEqual([
        ["Enter"],
        ["Enter"],
        4,
      ]);
      run(world.scene, 2);
      world.body.setPosition(vec(0, 50, 0));
      run(world.scene, 2);
      for (const kind of ["contact", "trigger"]) {
        expect(phasesOf(events, kind).join(" ")).toMatch(/^Enter( Stay)* Exit$/);
        expect(phasesOf(world.earlier, kind)).not.toContain("Enter");
      }
    });

    test.each([
      ["destroyed", (body) => body.destroy()],
      ["disabled", (body) => Object.assign(body, { enabled: false })],
      ["teleported", (body) => body.setPosition(vec(0, 50, 0))],
    ])("no lone exit if a side is %s before the next step", (_, change) => {
      const world = resting(steps, listenedBefore);
      const events = recordEvents(world[target]);
      change(world.body);
      run(world.scene, 2);
      for (const kind of ["contact", "trigger"]) {
        expect(phasesOf(events, kind).join(" ")).toMatch(/^(Enter Exit)?$/);
        expect(phasesOf(world.earlier, kind)).toEqual(listenedBefore ? ["Exit"] : []);
      }
    });
  });
});

test("a listener for exits alone hears that of a pair that touched before it was added", () => {
  const { scene, body } = resting(5);
  let exits = 0;
  scene.on("triggerExit", () => exits++);
  body.destroy();
  run(scene, 1);
  expect(exits).toBe(1);
});

test("listeners that come and go, also within listeners, each hear enter, stays and exit in turn", () => {
  const random = seededRandom(5);
  const scene = makeScene();
  addGround(scene);
  addStatic(scene, cube(3, TRIGGER));
  const drop = () => addDynamic(scene, sphere(), { ...random.vector(2), y: 0.6 }, { layer: random.below(3) });
  const bodies = Array.from({ length: 8 }, drop);
  const groups = [];
  const faults = [];
  let heard = 0;
  let meddling = true;

  function listen() {
    const target = random.chance(0.5) ? scene : random.pick(bodies);
    const options = { layerMask: random.pick([-1, 2, 4]) };
    const open = new Set();
    const stops = ["trigger", "contact"].flatMap((kind) =>
      PHASES.map((phase) =>
        target.on(
          kind + phase,
          (first, second) => {
            const pair = `${kind} ${first.id} ${second.id}`;
            if (open.has(pair) === (phase === "Enter")) faults.push(`${phase} of ${pair}`);
            open[phase === "Exit" ? "delete" : "add"](pair);
            if (++heard % 37 === 0 && meddling) act();
          },
          options,
        ),
      ),
    );
    groups.push({ open, stops });
  }
  function act() {
    const index = random.below(bodies.length);
    random.pick([
      listen,
      listen,
      () => groups.splice(random.below(groups.length), 1)[0]?.stops.map((stop) => stop()),
      () => groups.splice(random.below(groups.length), 1)[0]?.stops.map((stop) => stop()),
      () => bodies.splice(index, 1, drop())[0].destroy(),
      () => bodies[index].setPosition({ ...random.vector(3), y: 0.5 }),
      () => bodies[index].sleep(),
      () => Object.assign(bodies[index], { layer: random.below(3) }),
    ])();
  }

  run(scene, 3000, () => {
    while (random.chance(0.4)) act();
  });
  meddling = false;
  for (const body of bodies) body.destroy();
  run(scene, 1);
  expect(faults).toEqual([]);
  expect(groups.flatMap(({ open }) => [...open])).toEqual([]);
  expect(heard).toBeGreaterThan(10_000);
});

describe("a listener to one collider", () => {
  test("hears it alone, with its own shape first and the normal pointing away from it", () => {
    const { scene, ground, trigger, body } = resting(0);
    const other = addDynamic(scene, sphere(), vec(5, 0.5, 0));
    const heard = new Map([ground, trigger, body].map((collider) => [collider, []]));
    for (const [collider, list] of heard) {
      collider.on("contactEnter", (own, met, contact) =>
        list.push([own.collider, met.collider, Math.round(contact.getPoint(0).normal.y)]),
      );
      collider.on("triggerEnter", (own, met) => list.push([own.collider, met.collider]));
    }
    run(scene, 3);
    expect(heard.get(body)).toEqual([
      [body, trigger],
      [body, ground, -1],
    ]);
    expect(heard.get(ground)).toEqual([
      [ground, body, 1],
      [ground, other, 1],
    ]);
    expect(heard.get(trigger)).toEqual([[trigger, body]]);
  });

  test("hears the exits of its collider once that is destroyed, and nothing of what takes its place", () => {
    const { scene, body } = resting(0);
    const events = recordEvents(body);
    run(scene, 1);
    body.destroy();
    addDynamic(scene, cube(), vec(0, 0.5, 0));
    run(scene, 3);
    expect(events.map(([type]) => type).sort()).toEqual([
      "contactEnter",
      "contactExit",
      "triggerEnter",
      "triggerExit",
    ]);
  });

  test("changes nothing by listening", () => {
    const [silent, heard] = [resting(0), resting(0)];
    recordEvents(heard.body);
    for (const { scene } of [silent, heard]) run(scene, 50);
    expect(heard.scene.stateHash()).toBe(silent.scene.stateHash());
  });
});

test("a contact's impulse is its total, and minImpulse lets hard knocks and all exits through", () => {
  const scene = makeScene(WEIGHTLESS);
  addGround(scene);
  const balls = [1, 4].map((speed) =>
    addDynamic(scene, cube(), vec(2 * speed, 0.7, 0), { mass: 3, linearVelocity: vec(0, -speed) }),
  );
  const totals = new Map(balls.map((ball) => [ball, 0]));
  const loud = new Set();
  let exits = 0;
  for (const type of ["contactEnter", "contactStay"]) {
    scene.on(type, (_, { collider }, contact) =>
      totals.set(collider, totals.get(collider) + contact.impulse),
    );
    scene.on(type, (_, { collider }) => loud.add(collider), { minImpulse: 5 });
  }
  scene.on("contactExit", () => exits++, { minImpulse: 1e9 });
  run(scene, 20);
  for (const [index, speed] of [1, 4].entries())
    expectNear(totals.get(balls[index]), 3 * (speed + balls[index].getLinearVelocity().y), 0.01);
  expect([...loud]).toEqual([balls[1]]);
  for (const ball of balls) ball.destroy();
  run(scene, 1);
  expect(exits).toBe(2);
});

describe("a step listener", () => {
  test("runs around each step of update and advance, and around that step's events", () => {
    const { scene } = resting(0);
    const heard = [];
    for (const type of ["afterStep", "beforeStep"]) scene.on(type, (dt) => heard.push(`${type} ${dt}`));
    scene.on("contactEnter", () => heard.push("enter"));
    scene.update(0);
    scene.update(0.01);
    scene.advance(0.045, { step: 0.02 });
    const fixedStep = ["beforeStep 0.02", "afterStep 0.02"];
    expect(heard).toEqual(["beforeStep 0.01", "enter", "afterStep 0.01", ...fixedStep, ...fixedStep]);
  });

  test("that applies a force holds a body up at any frame rate", () => {
    const scene = makeScene();
    const body = addDynamic(scene, sphere(), Y, { mass: 2 });
    scene.on("beforeStep", () => body.applyForce(vec(0, 2 * G)));
    for (const elapsed of [0.004, 0.05, 0.011, 0.033, 0.06]) scene.advance(elapsed);
    expectNear(body.getPosition(), Y, 1e-5);
  });

  test("may step another scene by another length", () => {
    const [scene, other] = [makeScene(WEIGHTLESS), makeScene()];
    const mover = addKinematic(scene, sphere(), vec(), { linearVelocity: X });
    scene.on("beforeStep", () => other.update(1));
    scene.update(0.125);
    expectNear(mover.getPosition().x, 0.125, 1e-6);
  });

  describe.each(["beforeStep", "afterStep"])("for %s", (type) => {
    test("that throws reaches the caller once the step and its other listeners are done", () => {
      const scene = makeScene();
      const body = addDynamic(scene, sphere());
      let calls = 0;
      const stop = scene.on(type, () => scene.update(DT));
      scene.on("afterStep", () => calls++);
      expect(() => scene.update(DT)).toThrow("a listener must not step its own scene");
      stop();
      scene.update(DT);
      expect(calls).toBe(2);
      expectNear(body.getLinearVelocity().y, -2 * G * DT, 1e-5);
    });

    test("may destroy its scene, which ends advance", () => {
      const scene = makeScene();
      let calls = 0;
      scene.on(type, () => scene.destroy());
      scene.on("afterStep", () => calls++);
      scene.advance(3 * DT);
      expect([scene.destroyed, calls]).toEqual([true, 0]);
    });
  });
});

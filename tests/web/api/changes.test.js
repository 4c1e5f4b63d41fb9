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

/** A box asleep on a floor whose top is at 0, with a plane 5 m below. */
function sleeper(shape = cube()) {
  const scene = makeScene();
  scene.setLayerCollision(1, 2, false);
  addStatic(scene, { type: "plane" }, vec(0, -5, 0));
  const floor = addStatic(scene, box(8, 1, 8), vec(0, -0.5, 0), { layer: 1 });
  const body = addDynamic(scene, shape, vec(0, 0.5, 0));
  run(scene, 90);
  expect(body.sleeping).toBe(true);
  return { scene, floor, body };
}

describe("a sleeping body comes to rest at the right height", () => {
  const FALLEN = -4.5;
  test.each([
    ["its floor is destroyed", ({ floor }) => floor.destroy(), FALLEN],
    ["its floor's shape is destroyed", ({ floor }) => floor.shapes[0].destroy(), FALLEN],
    ["its floor is disabled", ({ floor }) => Object.assign(floor, { enabled: false }), FALLEN],
    ["its floor turns trigger", ({ floor }) => Object.assign(floor.shapes[0], { isTrigger: true }), FALLEN],
    ["its floor turns dynamic", ({ floor }) => Object.assign(floor, { type: "dynamic" }), -3.5],
    ["its floor turns kinematic", ({ floor }) => Object.assign(floor, { type: "kinematic" }), 0.5],
    ["its floor is teleported down", ({ floor }) => floor.setPosition(vec(0, -2, 0)), -1],
    ["its floor is teleported a little up", ({ floor }) => floor.setPosition(vec(0, -0.47, 0)), 0.53],
    ["its floor gets thinner", ({ floor }) => floor.shapes[0].setSize(vec(8, 0.94, 8)), 0.47],
    ["its floor's shape is moved", ({ floor }) => floor.shapes[0].setPosition(vec(0, -1, 0)), -0.5],
    ["its floor gains a shape", ({ floor }) => floor.addShape(box(8, 1.2, 8)), 0.6],
    ["it changes layer", ({ body }) => Object.assign(body, { layer: 2 }), FALLEN],
    ["the layers stop colliding", ({ scene }) => scene.setLayerCollision(1, 0, false), FALLEN],
    ["it grows", ({ body }) => body.shapes[0].setSize(vec(1, 1.6, 1)), 0.8],
    ["it shrinks", ({ body }) => body.shapes[0].setSize(vec(1, 0.4, 1)), 0.2],
    ["it becomes a ball", ({ body }) => body.shapes[0].setGeometry(sphere(0.3)), 0.3],
    ["its shape is moved", ({ body }) => body.shapes[0].setPosition(Y), -0.5],
    ["its mass changes a hundredfold", ({ body }) => Object.assign(body, { mass: 10 }), 0.5],
  ])("after %s", (_, change, height) => {
    const world = sleeper();
    change(world);
    run(world.scene, 240);
    expectNear(world.body.getPosition().y, height, 0.01);
    expect(world.body.sleeping).toBe(true);
  });

  test("after its radius, height and local rotation change", () => {
    const { scene, body } = sleeper(capsule(0.25, 0.5));
    body.lockRotation = true;
    const [shape] = body.shapes;
    const restHeight = (change) => {
      change();
      run(scene, 120);
      return body.getPosition().y;
    };
    expectNear(
      restHeight(() => Object.assign(shape, { radius: 0.4 })),
      0.65,
      0.01,
    );
    expectNear(
      restHeight(() => Object.assign(shape, { height: 1 })),
      0.9,
      0.01,
    );
    expectNear(
      restHeight(() => shape.setRotation(turn(Z, Math.PI / 2))),
      0.4,
      0.01,
    );
  });

  test("after its grid's voxelSize changes", () => {
    const scene = makeScene();
    const grid = addGrid(scene);
    grid.fill(vec(-4, 0, -4), vec(4, 2, 4), 1);
    const body = addDynamic(scene, cube(), vec(0, 2.5, 0));
    run(scene, 90);
    grid.voxelSize = 0.5;
    run(scene, 120);
    expectNear(body.getPosition().y, 1.5, 0.01);
  });
});

describe("a sleeping body", () => {
  test.each([
    ["gravity changes", ({ scene }) => scene.setGravity(Y)],
    ["sleep is turned off", ({ scene }) => Object.assign(scene, { sleep: false })],
    ["its gravityScale changes", ({ body }) => Object.assign(body, { gravityScale: -1 })],
    ["its sleepSpeed is 0", ({ body }) => Object.assign(body, { sleepSpeed: 0 })],
    ["it is pushed", ({ body }) => body.applyForce(X)],
    ["it is twisted", ({ body }) => body.applyTorque(Y)],
    ["it is given a speed", ({ body }) => body.setLinearVelocity(X)],
    ["it is teleported", ({ body }) => body.setTransform(vec(1, 0.5, 0))],
    [
      "it is hit",
      ({ scene }) => addDynamic(scene, sphere(), vec(0, 1.55, 0), { linearVelocity: vec(0, -5) }),
    ],
    ["its floor's friction changes", ({ floor }) => Object.assign(floor.shapes[0], { friction: 0 })],
  ])("wakes when %s", (_, change) => {
    const world = sleeper();
    change(world);
    run(world.scene, 3);
    expect(world.body.sleeping).toBe(false);
  });

  test("stays in mid-air when it is put to sleep after a teleport", () => {
    const { scene, body } = sleeper();
    body.setTransform(vec(0, 3, 0));
    body.sleep();
    run(scene, 30);
    expect([body.sleeping, body.getPosition()]).toEqual([true, vec(0, 3, 0)]);
    body.wake();
    run(scene, 90);
    expectNear(body.getPosition().y, 0.5, 0.01);
  });

  test("is not counted awake, and leaves the state as it is", () => {
    const { scene } = sleeper();
    const before = scene.stateHash();
    run(scene, 7);
    expect([scene.stats.awake, scene.stateHash()]).toEqual([0, before]);
  });
});

describe("while in contact", () => {
  test("a change of friction shows in the next steps", () => {
    const { scene, floor, body } = sleeper(box(2, 1, 2));
    body.setLinearVelocity(vec(3));
    run(scene, 6);
    const speed = body.getLinearVelocity().x;
    expectNear(speed, 3 - 0.6 * G * 0.1, 0.05);
    for (const shape of [...floor.shapes, ...body.shapes]) shape.friction = 0;
    run(scene, 20);
    expectNear(body.getLinearVelocity().x, speed, 1e-3);
  });

  test("a shape that turns trigger swaps its contact for an overlap", () => {
    const { scene, floor, body } = sleeper();
    const events = recordEvents(scene);
    body.wake();
    run(scene, 1);
    events.length = 0;
    floor.shapes[0].isTrigger = true;
    run(scene, 1);
    expect(events.map(([type]) => type).sort()).toEqual(["contactExit", "triggerEnter"]);
  });

  test("locks stop the motion that they forbid, and free it again", () => {
    const { scene, body } = sleeper(sphere());
    body.setLinearVelocity(vec(1, 0, 1));
    run(scene, 20);
    body.setLockPosition({ x: true });
    const { x } = body.getPosition();
    run(scene, 20);
    expect(body.getPosition().x).toBe(x);
    body.setLockPosition(false);
    body.applyImpulse(vec(body.mass));
    run(scene, 10);
    expect(body.getPosition().x).toBeGreaterThan(x + 0.1);
  });
});

test("a disabled collider is out of steps and queries, and returns with its velocity", () => {
  const scene = makeScene(WEIGHTLESS);
  const ball = addDynamic(scene, sphere(), vec(), { linearVelocity: X });
  ball.enabled = false;
  run(scene, 30);
  expect([ball.getPosition(), scene.raycast(Y, vec(0, -1, 0))]).toEqual([vec(), null]);
  ball.enabled = true;
  run(scene, 30);
  expectNear(ball.getPosition(), vec(0.5), 1e-4);
});

describe("a kinematic collider", () => {
  test("arrives by moveTo over one step, and stops", () => {
    const scene = makeScene();
    const mover = addKinematic(scene, cube());
    mover.moveTo(vec(1, 2, 3), turn(Y, 2));
    mover.applyForce(vec(1e6));
    expect(mover.getPosition()).toEqual(vec());
    for (const steps of [1, 5]) {
      run(scene, steps);
      expectNear(mover.getPosition(), vec(1, 2, 3), 1e-5);
      expectNear(rotate(mover.getRotation(), X), rotate(turn(Y, 2), X), 1e-5);
    }
    expect(mover.getLinearVelocity()).toEqual(vec());
  });

  test("pushes a sleeping box at its own speed", () => {
    const { scene, body } = sleeper();
    const pusher = addKinematic(scene, cube(), vec(-1.5, 0.55, 0));
    for (let step = 1; step <= 90; step++) {
      pusher.moveTo(vec(-1.5 + 2 * step * DT, 0.55, 0));
      scene.update(DT);
    }
    expectNear(body.getPosition(), vec(2.5, 0.5, 0), 0.03);
    expectNear(body.getLinearVelocity(), vec(2), 0.05);
  });

  test("carries cargo round on a turntable without creep", () => {
    const scene = makeScene();
    const table = addKinematic(scene, box(8, 1, 8), vec(0, -0.5, 0));
    const cargo = addDynamic(scene, cube(0.5), vec(2, 0.25, 0), {
      linearVelocity: vec(0, 0, -1),
      angularVelocity: vec(0, 0.5),
    });
    for (let step = 1; step <= 900; step++) {
      table.moveTo(vec(0, -0.5, 0), turn(Y, 0.5 * step * DT));
      scene.update(DT);
    }
    expectNear(cargo.getPosition(), rotate(turn(Y, 7.5), vec(2, 0.25, 0)), 0.05);
  });

  test("flings nothing when it is teleported into a body", () => {
    const scene = makeScene();
    addGround(scene);
    const body = addDynamic(scene, cube(), vec(0, 0.5, 0));
    const mover = addKinematic(scene, cube(), vec(-50, 0.5, 0));
    run(scene, 10);
    mover.setTransform(vec(-0.7, 0.5, 0));
    run(scene, 60, () => expect(length(body.getLinearVelocity())).toBeLessThan(3.1));
    expect(body.getPosition().x).toBeGreaterThan(0.28);
    expect(body.getPosition().x).toBeLessThan(1.2);
  });
});

test("a collider that moveTo carried at 6 m/s keeps that velocity, and its spin, when it turns dynamic", () => {
  const scene = makeScene(WEIGHTLESS);
  const ball = addKinematic(scene, sphere(), vec());
  for (let step = 1; step <= 10; step++) {
    ball.moveTo(vec(6 * step * DT, 0, 0), turn(Y, 2 * step * DT));
    scene.update(DT);
  }
  ball.type = "dynamic";
  run(scene, 60);
  expectNear(ball.getPosition(), vec(7, 0, 0), 1e-3);
  expectNear(ball.getAngularVelocity(), vec(0, 2, 0), 1e-3);
});

import { describe, expect, test } from "vitest";
import {
  add,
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

function poseAt(scene, collider, alpha) {
  const out = new Float32Array(7);
  scene.readPoses([collider], out, alpha);
  return { position: vec(...out), rotation: { ...vec(...out.slice(3)), w: out[6] } };
}

describe("update", () => {
  test("of 0 does nothing", () => {
    const scene = makeScene();
    addDynamic(scene, sphere()).applyForce(X);
    const before = scene.stateHash();
    scene.update(0);
    scene.update(-0);
    expect(scene.stateHash()).toBe(before);
  });

  test.each([1 / 240, 1 / 20, 0.5])("of %f s rests a box on the floor", (dt) => {
    const scene = makeScene();
    addGround(scene);
    const body = addDynamic(scene, cube(), vec(0, 2, 0));
    for (let time = 0; time < 10; time += dt) scene.update(dt);
    expectNear(body.getPosition(), vec(0, 0.5, 0), dt < 0.1 ? 0.01 : 0.3);
  });
});

describe("advance", () => {
  function glider() {
    const scene = makeScene(WEIGHTLESS);
    return { scene, ball: addDynamic(scene, sphere(), vec(), { linearVelocity: X }) };
  }

  test("runs the whole steps that the time covers, and returns the rest as alpha", () => {
    const { scene, ball } = glider();
    expectNear(scene.advance(0.025, { step: 0.1 }), 0.25, 1e-9);
    expect(ball.getPosition().x).toBe(0);
    expectNear(scene.advance(0.225, { step: 0.1 }), 0.5, 1e-9);
    expectNear(ball.getPosition().x, 0.2, 1e-6);
  });

  test("runs one step for each frame of exactly a step", () => {
    const { scene, ball } = glider();
    for (let frame = 1; frame <= 600; frame++) {
      scene.advance(frame / 60 - (frame - 1) / 60);
      expectNear(ball.getPosition().x, frame * DT, 1e-3);
    }
  });

  test("drops the time beyond maxSteps", () => {
    const { scene, ball } = glider();
    expect(scene.advance(1e9)).toBeLessThanOrEqual(1);
    scene.advance(0);
    expectNear(ball.getPosition().x, 4 * DT, 1e-6);
  });

  test("with readPoses gives smooth motion at any frame rate", () => {
    const { scene, ball } = glider();
    scene.advance(DT);
    for (let frame = 1; frame < 100; frame++)
      expectNear(poseAt(scene, ball, scene.advance(1 / 144)).position.x, frame / 144, 1e-5);
  });
});

describe("bulk reads", () => {
  test("take colliders in any order, and refuse a hole or a destroyed one among neighbours", () => {
    const scene = makeScene();
    const balls = [0, 1, 2, 3, 4].map((x) => addDynamic(scene, sphere(), vec(x, 0, 0)));
    const out = new Float32Array(70);
    const order = [0, 1, 2, 4, 4, 3, 1, 2, 3, 4];
    scene.readPoses(
      order.map((x) => balls[x]),
      out,
    );
    expect(order.map((_, index) => out[7 * index])).toEqual(order);
    balls[2].destroy();
    expect(() => scene.readPoses(balls, out)).toThrow("colliders[2] is a destroyed collider");
    expect(() => scene.readPoses([balls[1], undefined], out)).toThrow("colliders[1] must be a collider");
    addDynamic(scene, sphere());
    expect(() => scene.readPoses(balls, out)).toThrow("colliders[2] is a destroyed collider");
  });

  test("blend position and rotation over the last step", () => {
    const scene = makeScene();
    const mover = addKinematic(scene, cube());
    mover.moveTo(vec(4), turn(Y, 0.6));
    run(scene, 1);
    for (const alpha of [0, 0.25, 1]) {
      const { position, rotation } = poseAt(scene, mover, alpha);
      expectNear(position, vec(4 * alpha), 1e-5);
      expectNear(rotate(rotation, X), rotate(turn(Y, 0.6 * alpha), X), 3e-3);
      expectNear(Math.hypot(length(rotation), rotation.w), 1, 1e-6);
    }
    run(scene, 1);
    expectNear(poseAt(scene, mover, 0).position, vec(4), 1e-5);
  });

  test("do not blend a teleport, or a body that sleeps", () => {
    const scene = makeScene();
    const [teleported, stopped] = [0, 5].map((x) =>
      addDynamic(scene, sphere(), vec(x), { linearVelocity: vec(9) }),
    );
    run(scene, 2);
    teleported.setTransform(vec(0, 9, 0));
    expect(poseAt(scene, teleported, 0.3).position).toEqual(vec(0, 9, 0));
    stopped.sleep();
    run(scene, 1);
    expect(poseAt(scene, stopped, 0).position).toEqual(stopped.getPosition());
  });

  test("blend a character's move", () => {
    const scene = makeScene();
    const character = scene.addCharacter({ shape: sphere(), position: vec() });
    run(scene, 1);
    character.move(X);
    run(scene, 1);
    expectNear(poseAt(scene, character.collider, 0.5).position, vec(0.5), 1e-5);
  });

  test("give column-major matrices in the order asked for, and write no further", () => {
    const scene = makeScene();
    const rotation = turn(vec(1, 2, 3), 1);
    const colliders = [
      addStatic(scene, cube()),
      addDynamic(scene, cube(), vec(4, 5, 6), { rotation }),
    ].reverse();
    const out = new Float32Array(33).fill(7);
    scene.readMatrices(colliders, out);
    for (const [column, axis] of [X, Y, Z].entries())
      expectNear(vec(...out.slice(column * 4)), rotate(rotation, axis), 1e-6);
    expect([out[3], out[7], out[11], ...out.slice(12, 16)]).toEqual([0, 0, 0, 4, 5, 6, 1]);
    expect([...out.slice(16)]).toEqual([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 7]);
  });
});

test("forEachMoved visits what the last step moved or put to sleep, and nothing else", () => {
  const scene = makeScene();
  addGround(scene);
  addKinematic(scene, cube(), vec(5, 5, 5));
  const body = addDynamic(scene, cube(), vec(0, 0.6, 0));
  let wasAwake = true;
  run(scene, 120, (step) => {
    const visited = [];
    scene.forEachMoved((collider) => visited.push(collider === body));
    expect(visited, `step ${step}`).toEqual(wasAwake ? [true] : []);
    wasAwake = !body.sleeping;
  });
  expect(wasAwake).toBe(false);
});

test("shiftOrigin takes the offset from every position, and all goes on as it was", () => {
  const offset = vec(1024, -64, 512);
  const [plain, shifted] = [vec(), offset].map((origin) => {
    const scene = makeScene();
    const at = (x, y, z) => add(origin, vec(x, y, z));
    addGrid(scene, {}, { position: origin }).fill(vec(-9, -1, -9), vec(9, 0, 9), 1);
    addStatic(scene, cube(2, { isTrigger: true }), at(0, 0, 0));
    const sleeper = addDynamic(scene, cube(), at(0, 0.5, 0));
    const roller = addDynamic(scene, sphere(), at(-6, 0.5, 3), { linearVelocity: vec(2) });
    const bob = addDynamic(scene, sphere(0.2), at(5, 5, 0));
    const joint = scene.addJoint({ type: "ball", a: bob, anchor: at(4, 5, 0) });
    const mover = addKinematic(scene, cube(), at(0, 9, 0));
    const character = scene.addCharacter({ shape: capsule(), position: at(-4, 1, -4) });
    const events = recordEvents(scene);
    run(scene, 90);
    mover.moveTo(at(1, 9, 0));
    character.move(vec(0, -1, 0));
    events.length = 0;
    scene.shiftOrigin(origin);
    const blended = poseAt(scene, roller, 0.5).position;
    const ground = character.getGround().point;
    const hit = scene.raycast(vec(0, 5, 0), vec(0, -1, 0)).point;
    run(scene, 30);
    const places = [sleeper, roller, bob, mover, character].map((object) => object.getPosition());
    return { points: [...places, blended, ground, hit, joint.getAnchor()], sleeper, events };
  });
  for (const [index, point] of shifted.points.entries())
    expectNear(point, plain.points[index], 0.03, `point ${index}`);
  expect(shifted.sleeper.sleeping).toBe(true);
  expect(shifted.events.filter(([type]) => !type.endsWith("Stay"))).toEqual([]);
});

test("stats count colliders, awake bodies, contacts and joints, and time the phases", () => {
  const scene = makeScene();
  addGround(scene);
  const bodies = [0, 2, 4].map((x) => addDynamic(scene, cube(), vec(x, 0.5, 0)));
  scene.addJoint({ type: "ball", a: bodies[0], anchor: Y });
  run(scene, 2);
  bodies[2].sleep();
  const { colliders, awake, contacts, joints, stepMs, ...phases } = scene.stats;
  expect({ colliders, awake, contacts, joints }).toEqual({ colliders: 4, awake: 2, contacts: 3, joints: 1 });
  expect(stepMs).toBeGreaterThan(0);
  expect(Math.min(...Object.values(phases))).toBeGreaterThanOrEqual(0);
  expect(Object.values(phases).reduce((sum, time) => sum + time)).toBeLessThanOrEqual(stepMs * 1.001);
});

describe("debugLines", () => {
  const ends = (scene) => {
    const { positions, colors } = scene.debugLines();
    expect(colors.length).toBe(positions.length);
    expect(positions.length % 6).toBe(0);
    return Array.from({ length: positions.length / 3 }, (_, index) =>
      vec(...positions.slice(index * 3, index * 3 + 3)),
    );
  };

  test("draws a box as its twelve edges", () => {
    const scene = makeScene();
    expect(ends(scene)).toEqual([]);
    addStatic(scene, box(2, 4, 6), vec(10));
    const corners = ends(scene);
    expect(corners.length).toBe(24);
    for (const { x, y, z } of corners)
      expectNear(vec(Math.abs(x - 10), Math.abs(y), Math.abs(z)), vec(1, 2, 3), 1e-5);
  });

  test.each([
    ["sphere", sphere(2), 0],
    ["capsule", capsule(2, 3), 1.5],
  ])("draws a %s on its surface", (_, shape, halfHeight) => {
    const scene = makeScene();
    addDynamic(scene, shape);
    const points = ends(scene);
    expect(points.length).toBeGreaterThan(24);
    for (const { x, y, z } of points)
      expectNear(Math.hypot(x, Math.max(0, Math.abs(y) - halfHeight), z), 2, 1e-3);
  });
});

describe("stateHash", () => {
  function world() {
    const scene = makeScene();
    const grid = addGrid(scene);
    grid.fill(vec(-4, -1, -4), vec(4, 0, 4), 1);
    const body = addDynamic(scene, cube(), vec(0, 0.5, 0));
    const hinge = scene.addJoint({ type: "hinge", a: body, anchor: Y, axis: Y });
    run(scene, 5);
    return { scene, grid, body, hinge };
  }

  test.each([
    ["a position", ({ body }) => body.setPosition(add(body.getPosition(), vec(1e-6)))],
    ["a velocity", ({ body }) => body.applyImpulse(vec(1e-3))],
    ["a force", ({ body }) => body.applyForce(X)],
    ["sleep", ({ body }) => body.sleep()],
    ["a far cell", ({ grid }) => grid.set(900, 0, 0, 1)],
    ["a cell's type", ({ grid }) => grid.set(3, -1, 3, 2)],
    ["gravity", ({ scene }) => scene.setGravity(vec(0, -G + 1e-3))],
    ["a friction", ({ grid }) => Object.assign(grid, { friction: 0.1 })],
    ["a motor", ({ hinge }) => hinge.setMotor({ velocity: 1, maxTorque: 1 })],
  ])("sees %s", (_, change) => {
    const [plain, changed] = [world(), world()];
    expect(changed.scene.stateHash()).toBe(plain.scene.stateHash());
    change(changed);
    expect(changed.scene.stateHash()).not.toBe(plain.scene.stateHash());
  });
});

test("a ray finds a box that was just added, with no step between", () => {
  const scene = makeScene();
  addStatic(scene, cube(2));
  expect(scene.raycast(vec(0, 5, 0), vec(0, -1, 0)).distance).toBe(4);
});

test("a sphere cast at a slant hits a 500 m box", () => {
  const scene = makeScene();
  addStatic(scene, box(500, 1, 1));
  const hit = scene.shapeCast(sphere(), { position: vec(-300, 51, 0) }, vec(6, -1, 0));
  expectNear(hit.distance, 50 * Math.sqrt(37), 0.01);
  expectNear(hit.normal, Y, 1e-3);
});

test("rays with tiny components hit or miss a voxel floor, and do not hang", () => {
  const scene = makeScene();
  addGrid(scene).fill(vec(-32, -1, -32), vec(32, 0, 32), 1);
  expect(scene.raycast(vec(1e-9, 5, -1e-9), vec(0, -1, 0)).distance).toBe(5);
  expect(scene.raycast(vec(0, 5, 0), vec(1, 0, 1e-30))).toBeNull();
  for (const size of [5e-324, 1e-40, 1e300])
    expect(scene.raycast(vec(0.5, 5, 0.5), vec(0, -size, 0)).distance).toBe(5);
});

// What a character weighs, how hard it pushes, and when it is crushed.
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
  run,
  sharedEngine,
  sphere,
  turn,
  vec,
  X,
  Z,
} from "../api/support.js";
import { addPlayer, feetOf, PLAYERS } from "./support.js";

const makeScene = sharedEngine();
const DOWN = vec(0, -0.1, 0);

function onFloor(options) {
  const scene = makeScene(options);
  addGround(scene);
  return scene;
}

describe.each(Object.keys(PLAYERS))("a %s character", (kind) => {
  test.each([
    [75, 10],
    [75, 500],
    [0, 10],
  ])(
    "of %d kg sinks a sprung platform of %d kg by m g / k, which rises when it leaves",
    (mass, platformMass) => {
      const scene = makeScene();
      const platform = addDynamic(scene, box(2, 0.2, 2), vec(0, -0.1, 0), {
        mass: platformMass,
        gravityScale: 0,
        lockRotation: true,
      });
      const spring = { anchor: vec(0, -0.1, 0), anchorB: vec(0, 5, 0), minDistance: 5.1, maxDistance: 5.1 };
      scene.addJoint({
        type: "spring",
        a: platform,
        ...spring,
        stiffness: 5000,
        damping: 1000 + 3 * platformMass,
      });
      const player = addPlayer(scene, kind, vec(0, 0.01, 0), { mass });
      run(scene, 400, () => player.move(DOWN));
      expectNear(platform.getPosition().y, -0.1 - (mass * G) / 5000, 0.01);
      expect(platform.sleeping).toBe(true);
      player.setPosition(vec(9, 0, 0));
      run(scene, 400);
      expectNear(platform.getPosition().y, -0.1, 0.01);
    },
  );

  test.each([
    [60, 1],
    [90, -1],
  ])("of 75 kg on a seesaw, against a crate of %d kg, tips it by the sign %d", (crateMass, sign) => {
    const scene = makeScene();
    const plank = addDynamic(scene, box(6, 0.1, 1), vec(), { mass: 100 });
    const hinge = scene.addJoint({
      type: "hinge",
      a: plank,
      anchor: vec(),
      axis: Z,
      limits: { min: -0.2, max: 0.2 },
    });
    addDynamic(scene, cube(0.5), vec(2, 0.3, 0), { mass: crateMass });
    const player = addPlayer(scene, kind, vec(-2, 0.06, 0), { mass: 75 });
    run(scene, 300, () => player.move(DOWN));
    expectNear(hinge.angle, 0.2 * sign, 0.01);
  });

  test("adds its weight to that of the crate under it", () => {
    const scene = onFloor({ sleep: false });
    addDynamic(scene, cube(), vec(0, 0.5, 0), { mass: 20 });
    const player = addPlayer(scene, kind, vec(0, 1.01, 0), { mass: 80 });
    let impulse = 0;
    scene.on("contactStay", (_a, _b, contact) => {
      impulse = contact.impulse;
    });
    run(scene, 90, () => player.move(DOWN));
    expectNear(impulse / DT, 100 * G, 5);
  });

  test("does not shoot a light board that it lands on in mid-air", () => {
    const scene = makeScene();
    const board = addDynamic(scene, box(2, 0.1, 2), vec(0, -0.05, 0), { mass: 0.2, gravityScale: 0 });
    const player = addPlayer(scene, kind, vec(0, 0.01, 0), { mass: 75 });
    run(scene, 30, (step) => {
      player.move(vec(0, -1, 0));
      expect(length(board.getLinearVelocity())).toBeLessThan(G * (step + 1) * DT);
    });
    expect(board.getLinearVelocity().y).toBeLessThan(-4);
  });

  test("speeds a body up by its maxPushForce over the mass", () => {
    const scene = makeScene();
    const frictionless = { friction: 0, frictionCombine: "multiply" };
    addGround(scene, frictionless);
    const crate = addDynamic(scene, box(2, 2, 2), vec(1.3, 1, 0), { mass: 500 });
    const player = addPlayer(scene, kind, vec(0, 0.01, 0), { maxPushForce: 400 });
    run(scene, 180, () => player.move(vec(0.1, -0.02, 0)));
    expectNear(crate.getLinearVelocity().x, (3 * 400) / 500, 0.1);
  });

  test.each([
    [100, true],
    [140, false],
    [50_000, false],
  ])("with 700 N moves a crate of %d kg against a friction of 0.6: %s", (mass, moves) => {
    const scene = onFloor();
    const crate = addDynamic(scene, box(4, 1.5, 2), vec(2.4, 0.75, 0), { mass });
    const player = addPlayer(scene, kind, vec(0, 0.01, 0), { maxPushForce: 700 });
    run(scene, 180, () => player.move(vec(0.05, -0.02, 0)));
    if (moves) expect(crate.getPosition().x).toBeGreaterThan(5);
    else expectNear(crate.getPosition().x, 2.4, 0.005);
  });

  test.each([200, 50_000])("does not rock a tall crate of %d kg that it cannot move", (mass) => {
    const scene = onFloor();
    const crate = addDynamic(scene, box(2, 2, 2), vec(1.4, 1, 0), { mass });
    const player = addPlayer(scene, kind, vec(0, 0.01, 0), { maxPushForce: 700 });
    run(scene, 180, () => player.move(vec(0.05, -0.02, 0)));
    expectNear(crate.getPosition().x, 1.4, 0.005);
    expectNear(crate.getLinearVelocity(), vec(), 0.005);
  });

  test("stops a heavy crate that slides into it, and sends it back with only its maxPushForce", () => {
    const scene = makeScene();
    addGround(scene, { friction: 0, frictionCombine: "multiply" });
    const crate = addDynamic(scene, box(2, 2, 2), vec(1.5, 1, 0), { mass: 2000, linearVelocity: vec(-4) });
    const player = addPlayer(scene, kind, vec(0, 0.01, 0), { maxPushForce: 700 });
    run(scene, 62, () => player.move(vec(0.03, -0.02, 0)));
    expectNear(crate.getLinearVelocity().x, 700 / 2000, 0.03);
  });

  test("pushes no harder when a ball bounces on the crate", () => {
    const scene = onFloor();
    const crate = addDynamic(scene, box(2, 2, 2), vec(1.4, 1, 0), { mass: 2000 });
    addDynamic(scene, sphere(0.05, { restitution: 0.8, restitutionCombine: "max" }), vec(1.4, 4, 0), {
      mass: 0.05,
    });
    const player = addPlayer(scene, kind, vec(0, 0.01, 0), { maxPushForce: 700 });
    run(scene, 180, () => player.move(vec(0.05, -0.02, 0)));
    expectNear(crate.getPosition().x, 1.4, 0.005);
  });

  test.each([
    ["a football", sphere(0.11), 0.11],
    ["a rubber ball", sphere(0.11, { friction: 1.5 }), 0.11],
    ["a tennis ball", sphere(0.033), 0.033],
    ["a basketball", sphere(0.16), 0.16],
    ["a log", capsule(0.1, 1, { rotation: turn(X, Math.PI / 2) }), 0.1],
  ])("is not stopped by %s that it meets dead centre", (_, shape, radius) => {
    const scene = onFloor();
    addDynamic(scene, shape, vec(2, radius, 0), { mass: 0.45 });
    const player = addPlayer(scene, kind, vec(0, 0.01, 0));
    run(scene, 240, () => player.move(vec(4 * DT, -0.05, 0)));
    expect(player.getPosition().x).toBeGreaterThan(14);
  });

  test.each([
    ["a thin slab", (scene, options) => addKinematic(scene, box(4, 0.2, 4), vec(0, 2.1, 0), options)],
    ["a thick slab", (scene, options) => addKinematic(scene, box(2, 3, 2), vec(0, 3.5, 0), options)],
    [
      "a slab of voxels",
      (scene, options) => {
        const grid = addGrid(scene, {}, { type: "kinematic", ...options });
        grid.fill(vec(-2, 2, -2), vec(2, 3, 2), 1);
        return grid.collider;
      },
    ],
  ])("stays under %s that comes down on it, and is crushed until that lifts", (_, addSlab) => {
    const scene = onFloor();
    const slab = addSlab(scene, { linearVelocity: vec(0, -1, 0) });
    const player = addPlayer(scene, kind, vec(0, 0.01, 0));
    run(scene, 90, (step) => {
      player.move(DOWN);
      expectNear(player.getPosition(), vec(0, 0.905, 0), 0.006);
      if (Math.abs(step - 11) > 2) expect(player.crushed).toBe(step > 11);
    });
    slab.setLinearVelocity(vec(0, 2, 0));
    run(scene, 60, () => player.move(DOWN));
    expect([player.crushed, player.grounded]).toEqual([false, true]);
  });

  test("slips out from under the edge of a slab", () => {
    const scene = onFloor();
    addKinematic(scene, box(4, 0.5, 4), vec(-1.9, 2.2, 0), { linearVelocity: vec(0, -1, 0) });
    const player = addPlayer(scene, kind, vec(0, 0.01, 0));
    run(scene, 100, () => player.move(DOWN));
    expect(player.crushed).toBe(false);
    expectNear(player.getPosition(), vec(0.41, 0.91, 0), 0.02);
  });

  test("is crushed between a lift and the ceiling, and between two walls", () => {
    const scene = makeScene();
    addKinematic(scene, box(4, 0.2, 4), vec(0, -0.1, 0), { linearVelocity: vec(0, 1, 0) });
    addStatic(scene, box(4, 0.2, 4), vec(0, 2.1, 0));
    addStatic(scene, box(9, 1, 9), vec(20, -0.5, 0));
    for (const side of [-1, 1])
      addKinematic(scene, box(2, 1.5, 4), vec(20 + 1.5 * side, 0.75, 0), {
        linearVelocity: vec(-0.3 * side, 0, 0),
      });
    const players = [0, 20].map((x) => addPlayer(scene, kind, vec(x, 0.01, 0)));
    run(scene, 80, () => players.map((player) => player.move(DOWN)));
    expect(players.map((player) => player.crushed)).toEqual([true, true]);
    expectNear(feetOf(players[0]), 0.2, 0.02);
    expectNear(feetOf(players[1]), 0, 0.02);
  });

  test("that is put down half inside the floor comes up, and two in one place part", () => {
    const scene = makeScene();
    addKinematic(scene, box(9, 2, 9), vec(0, -1, 0));
    const [first, second] = [-0.9, 5].map((y) => addPlayer(scene, kind, vec(0, y, 0)));
    first.move(DOWN);
    second.setPosition(first.getPosition());
    second.move(DOWN);
    expect([first.crushed, second.crushed]).toEqual([false, false]);
    for (const player of [first, second]) expectNear(feetOf(player), 0.01, 0.002);
  });
});

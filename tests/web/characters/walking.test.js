import { describe, expect, test } from "vitest";
import {
  add,
  addGrid,
  addGround,
  addStatic,
  box,
  cube,
  expectNear,
  rotate,
  scale,
  sharedEngine,
  sphere,
  turn,
  vec,
  X,
  Y,
  Z,
} from "../api/support.js";
import {
  ABOVE,
  addFloor,
  addPlayer,
  BELOW,
  feetOf,
  PLAYERS,
  SIDES,
  SKIN,
  walk,
  watchGains,
} from "./support.js";

const makeScene = sharedEngine();
const DEGREE = Math.PI / 180;
const FALL = vec(0, -0.1, 0);
const FORWARD = vec(0.05, -0.02, 0);

/** A floor with a ledge from x = 2 on. */
function withLedge(height, material = "box") {
  const scene = makeScene();
  const grid = addFloor(scene);
  if (material === "box") addStatic(scene, box(30, height, 60), vec(17, height / 2, 0));
  else {
    grid.setBlockType(2, { boxes: [{ min: vec(), max: vec(1, height, 1) }] });
    grid.fill(vec(2, 0, -30), vec(32, 1, 30), 2);
  }
  return scene;
}

/** A slope through the origin that rises towards +x. */
function addSlope(scene, degrees) {
  const rotation = turn(Z, degrees * DEGREE);
  addStatic(scene, box(60, 2, 60), rotate(rotation, vec(0, -1, 0)), { rotation });
}

describe.each(Object.keys(PLAYERS))("a %s character", (kind) => {
  test.each([0, -1000, 4000])("crosses flat voxels at %d at full speed in every direction", (offset) => {
    const scene = makeScene();
    const grid = addGrid(scene);
    grid.setBlockType(2, { boxes: [{ min: vec(0, 0.5, 0), max: vec(1, 1, 1) }] });
    for (let x = -20; x < 20; x++)
      for (let z = -20; z < 20; z++) grid.set(offset + x, -1, offset + z, 1 + ((x ^ z) & 1));
    for (let angle = 0; angle < 360; angle += 15) {
      const player = addPlayer(scene, kind, vec(offset, SKIN, offset), { stepHeight: angle % 2 ? 0 : 0.5 });
      const step = rotate(turn(Y, angle * DEGREE), vec(0.125, 0, 0));
      watchGains(player, add(step, vec(0, -0.02, 0)), 140, (gain, flags) => {
        expectNear(gain, step, offset ? 4e-4 : 1e-5);
        expect([flags, player.grounded]).toEqual([BELOW, true]);
      });
      player.destroy();
    }
  });

  test.each(["voxels", "tiles", "plane"])("slides along a wall of %s without a snag", (material) => {
    for (const push of [0, 1e-4, 0.002, 0.05, 0.4]) {
      const scene = makeScene();
      const grid = addFloor(scene);
      if (material === "voxels") grid.fill(vec(-40, 0, 1), vec(40, 3, 2), 1);
      if (material === "plane") addStatic(scene, { type: "plane" }, Z, { rotation: turn(X, -Math.PI / 2) });
      for (let i = 0; material === "tiles" && i < 120; i++)
        addStatic(scene, cube(), vec((i % 40) - 2, 0.5 + Math.floor(i / 40), 1.5));
      const player = addPlayer(scene, kind, vec(0, SKIN, 0.69));
      watchGains(player, vec(0.05, -0.02, push), 600, (gain) => expectNear(gain, vec(0.05, 0, 0), 2e-4));
      watchGains(player, vec(-0.05, 0.03, push), 30, (gain) => expectNear(gain, vec(-0.05, 0.03, 0), 2e-4));
      watchGains(player, vec(0, -0.03, push), 29, (gain) => expectNear(gain, vec(0, -0.03, 0), 2e-4));
    }
  });

  test("stops at a wall on a chunk border, also from 1 mm inside it", () => {
    const scene = makeScene();
    const grid = addFloor(scene);
    for (const x of [16, -17]) grid.fill(vec(x, 0, -5), vec(x + 1, 3, 5), 1);
    for (const [start, side] of [
      [14, 1],
      [15.701, 1],
      [-14, -1],
      [-15.701, -1],
    ]) {
      const player = addPlayer(scene, kind, vec(start, 0, 0));
      expect(walk(player, vec(0.1 * side, -0.02, 0), 40)).toBe(SIDES | BELOW);
      expectNear(player.getPosition(), vec(15.69 * side, 0.91, 0), 1e-4);
      player.destroy();
    }
  });

  test.each([30, 90, 140])("comes to rest in a corner of %d degrees", (degrees) => {
    const scene = makeScene();
    addGround(scene);
    for (const side of [-1, 1]) {
      const rotation = turn(Y, (side * degrees * DEGREE) / 2);
      addStatic(scene, box(20, 6, 1), add(vec(5, 0, 0), rotate(rotation, vec(0, 0, side / 2))), { rotation });
    }
    const player = addPlayer(scene, kind);
    walk(player, vec(0.1, -0.02, 0.01), 200);
    watchGains(player, vec(0.1, -0.02, 0.01), 50, (gain) => expectNear(gain, vec(), 1e-5));
    watchGains(player, vec(-0.1, -0.02, 0), 5, (gain) => expectNear(gain, vec(-0.1, 0, 0), 1e-5));
  });

  test.each(["box", "voxels"])("climbs a %s ledge of stepHeight and no more", (material) => {
    for (const stepHeight of [0, 0.05, 0.25, 0.5, 0.9]) {
      for (const extra of [0, 0.01]) {
        for (const step of [vec(0.004, -0.1, 0), FORWARD, vec(0.03, -0.003, 0.1), vec(0.7, -0.1, 0)]) {
          if (stepHeight + extra === 0) continue;
          const player = addPlayer(withLedge(stepHeight + extra, material), kind, vec(1.5, 0, -20), {
            stepHeight,
          });
          walk(player, step, Math.ceil(1 / step.x), () => expect(player.grounded).toBe(true));
          const label = JSON.stringify({ stepHeight, extra, step });
          expectNear(feetOf(player), (extra ? 0 : stepHeight) + SKIN, 1e-3, label);
          if (!extra) expectNear(player.getPosition().x, 1.5 + Math.ceil(1 / step.x) * step.x, 0.01, label);
        }
      }
    }
  });

  test("steps only from the ground", () => {
    const player = addPlayer(withLedge(1), kind, vec(1.5, 0.6, 0));
    walk(player, vec(0.05, 0, 0), 20);
    expect([player.grounded, player.getPosition().x < 1.71]).toEqual([false, true]);
  });

  test("goes up and down stairs, grounded all the way", () => {
    const scene = makeScene();
    const grid = addFloor(scene, { voxelSize: 0.5 });
    for (let i = 0; i < 10; i++) grid.fill(vec(2 + i, 0, -4), vec(30, i + 1, 4), 1);
    const player = addPlayer(scene, kind, vec(), { snapDistance: 0.5 });
    for (const [speed, height] of [
      [0.08, 5],
      [-0.08, 0],
    ]) {
      watchGains(player, vec(speed, -0.01, 0), 100, (gain, _, i) => {
        expectNear(gain.x, speed, 1e-3, `move ${i}`);
        expect(player.grounded).toBe(true);
      });
      expectNear(feetOf(player), height + SKIN, 1e-3);
    }
  });

  test("fits a 1 x 2 tunnel, and steps into one", () => {
    for (const floor of [0, 1]) {
      const scene = makeScene();
      const grid = addFloor(scene);
      grid.fill(vec(2, 0, -3), vec(30, 6, 3), 1);
      grid.fill(vec(2, floor, 0), vec(30, floor + 2, 1), 0);
      const player = addPlayer(scene, kind, vec(0, 0, 0.5), { stepHeight: 1.4 });
      watchGains(player, vec(0.1, -0.02, 0), 40, (gain) => expectNear(gain.x, 0.1, 1e-4));
      watchGains(player, vec(0.1, 0.1, 0.05), 100, (gain) => expectNear(gain.x, 0.1, 1e-4));
      expect(player.move(vec(0, 0.1, 0))).toBe(ABOVE);
      expectNear(feetOf(player), floor + 0.2 - SKIN, 1e-3);
    }
  });

  test("moves in a gap with no room for its skin", () => {
    const scene = makeScene();
    addFloor(scene, { voxelSize: 0.6 }).fill(vec(-30, 3, -3), vec(30, 4, 3), 1);
    watchGains(addPlayer(scene, kind), FORWARD, 200, (gain) => expectNear(gain, vec(0.05, 0, 0), 2e-4));
  });

  test.each([10, 30, 45])("stands still on a slope of %d degrees, and walks it at full pace", (degrees) => {
    const scene = makeScene();
    addSlope(scene, degrees);
    const player = addPlayer(scene, kind, vec(0, 1, 0), { snapDistance: 0.2 });
    walk(player, FALL, 15);
    watchGains(player, FALL, 200, (gain) => expectNear(gain, vec(), 1e-6));
    expectNear(player.getGround().normal, rotate(turn(Z, degrees * DEGREE), Y), 1e-5);
    for (const step of [vec(0.1, 0, 0), vec(-0.1, 0, 0), vec(0, 0, 0.1), vec(0.07, 0, -0.07)]) {
      watchGains(player, add(step, vec(0, -0.01, 0)), 50, (gain) => {
        expectNear(gain, vec(step.x, step.x * Math.tan(degrees * DEGREE), step.z), 3e-4);
        expect(player.grounded).toBe(true);
      });
    }
  });

  test("cannot walk up a steep slope, and slides down it unless told to stand", () => {
    const scene = makeScene();
    addGround(scene);
    addSlope(scene, 50);
    const player = addPlayer(scene, kind, vec(-2, 0, 0));
    walk(player, vec(0.1, -0.001, 0.01), 100, () => expectNear(feetOf(player), SKIN, 1e-3));
    expectNear(player.getPosition().z, 1, 1e-3);
    player.setPosition(vec(3, 6, 0));
    player.slideOnSteepSlopes = false;
    expect(walk(player, FALL, 40)).toBe(BELOW);
    expect([player.getPosition().x, player.grounded]).toEqual([3, false]);
    player.slideOnSteepSlopes = true;
    walk(player, FALL, 100);
    expectNear(feetOf(player), SKIN, 1e-3);
    player.maxSlope = 55 * DEGREE;
    walk(player, FORWARD, 60);
    expect(feetOf(player)).toBeGreaterThan(2);
  });

  test("is grounded when wedged between steep slopes", () => {
    const scene = makeScene();
    addSlope(scene, 60);
    addSlope(scene, -70);
    const player = addPlayer(scene, kind, vec(0.5, 3, 0));
    walk(player, FALL, 60);
    watchGains(player, FALL, 20, (gain) => expectNear(gain, vec(), 1e-4));
    expect(player.grounded).toBe(true);
  });

  test("leaves the ground off a ledge, and when it jumps", () => {
    const player = addPlayer(withLedge(1), kind, vec(3, 1, 0), { snapDistance: 0.3 });
    expect([player.move(vec(0, 0.05, 0)), player.grounded, player.getGround()]).toEqual([0, false, null]);
    player.move(FALL);
    walk(player, vec(-0.1, -0.01, 0), 16);
    expect([player.grounded, feetOf(player) > 0.5]).toEqual([false, true]);
  });

  test.each([0, 0.4])("keeps on a ledge turned by %d rad, and slides along its edge", (angle) => {
    const scene = makeScene();
    const rotation = turn(Y, angle);
    const grid = addGrid(scene, {}, { rotation });
    grid.fill(vec(-4, -1, -4), vec(2, 0, 20), 1);
    grid.fill(vec(-20, -3, -20), vec(20, -2, 30), 1);
    const player = addPlayer(scene, kind, vec(), { keepOnLedge: true });
    const local = () => rotate(turn(Y, -angle), player.getPosition());
    walk(player, rotate(rotation, vec(0.1, -0.05, 0.05)), 200, () => expect(player.grounded).toBe(true));
    expectNear(local().z, 10, 0.05);
    expectNear(local().x, 2.2, 0.2);
    walk(player, rotate(rotation, vec(1, -0.05, 2)), 300, () => expect(player.grounded).toBe(true));
    expectNear(local().z, 20.2, 0.2);
    walk(player, rotate(rotation, vec(-0.1, -0.05, -0.1)), 10);
    expect(local().x).toBeLessThan(1.4);
    expectNear(feetOf(player), SKIN, 1e-3);
  });

  test("keeping on ledges, still goes down a step of stepHeight", () => {
    for (const [height, passes] of [
      [0.5, true],
      [0.55, false],
    ]) {
      const player = addPlayer(withLedge(height), kind, vec(3, height, 0), { keepOnLedge: true });
      walk(player, vec(-0.05, -0.05, 0), 60);
      expect(player.getPosition().x < 0.01).toBe(passes);
    }
  });

  test.each([X, vec(0, -1, 0), vec(0.6, 0, -0.8), vec(1 / 3, 2 / 3, 2 / 3)])(
    "walks and steps with up %j",
    (up) => {
      const scene = makeScene();
      const player = scene.addCharacter({ shape: PLAYERS[kind], position: scale(up, 0.91), up });
      const rotation = player.collider.getRotation();
      expectNear(rotate(rotation, Y), up, 1e-6);
      const grid = addGrid(scene, { voxelSize: 0.5 }, { rotation });
      grid.fill(vec(-8, -1, -8), vec(30, 0, 8), 1);
      grid.fill(vec(4, 0, -8), vec(30, 1, 8), 1);
      grid.fill(vec(12, 1, -8), vec(30, 3, 8), 1);
      walk(player, rotate(rotation, vec(0.1, -0.02, 0.01)), 100, () => expect(player.grounded).toBe(true));
      expectNear(player.getPosition(), rotate(rotation, vec(5.69, 1.41, 1)), 2e-3);
    },
  );

  test("never tunnels, however long the move", () => {
    const scene = makeScene();
    addFloor(scene).fill(vec(30, 0, -5), vec(31, 3, 5), 1);
    addStatic(scene, box(0.01, 6, 6), vec(-30, 0, 0));
    for (const side of [-1, 1]) {
      for (const length of [40, 1e4, 1e6]) {
        const player = addPlayer(scene, kind, vec(0, 0.5, 0));
        expect(player.move(vec(side * length, -length, 0))).toBe(SIDES | BELOW);
        expectNear(player.getPosition(), vec(side * 29.69, 0.91, 0), 0.01);
        player.destroy();
      }
    }
  });

  test("meets every one of hundreds of shapes around it", () => {
    const scene = makeScene();
    for (let i = 0; i < 900; i++)
      addStatic(scene, cube(0.05), vec((i % 30) * 0.05, -0.025, Math.floor(i / 30) * 0.05));
    addStatic(scene, cube(0.05), vec(1.225, 1, 0.7));
    const player = addPlayer(scene, kind, vec(0.2, 0, 0.7));
    expect(walk(player, FORWARD, 20)).toBe(SIDES | BELOW);
    expectNear(player.getPosition(), vec(0.89, 0.91, 0.7), 1e-3);
  });
});

test("a sphere character walks, steps and stops", () => {
  const scene = withLedge(0.3);
  addStatic(scene, box(1, 4, 4), vec(5.5, 0, 0));
  const ball = scene.addCharacter({ shape: sphere(0.5), position: vec(0, 0.5, 0) });
  walk(ball, FORWARD, 120, () => expect(ball.grounded).toBe(true));
  expectNear(ball.getPosition(), vec(4.49, 0.81, 0), 1e-3);
});

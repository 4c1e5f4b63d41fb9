import { describe, expect, test } from "vitest";
import { seededRandom } from "../api/random.js";
import {
  add,
  addStatic,
  box,
  dot,
  expectNear,
  rotate,
  sharedEngine,
  turn,
  vec,
  Y,
  Z,
} from "../api/support.js";
import { addPlayer, feetOf, PLAYERS, SIDES, SKIN, walk, watchGains } from "../characters/support.js";
import { cuboid, fieldShape, flatSoup, floor, meshShape, quad } from "./support.js";

const makeScene = sharedEngine();
const STRIDE = vec(0.07, -0.02, 0);

describe.each(["box", "capsule"])("a %s character", (kind) => {
  function start(shape, feet = vec(0, SKIN, 0), settings = {}) {
    const scene = makeScene();
    addStatic(scene, shape);
    return addPlayer(scene, kind, feet, settings);
  }

  test.each([
    ["a soup", () => flatSoup(seededRandom(12), 20)],
    [
      "cubes in one mesh",
      () => Array.from({ length: 22 }, (_, x) => cuboid(vec(x - 2, -1, -2), vec(x - 1, 0, 2))).flat(),
    ],
  ])("walks over %s at its full pace, level and grounded", (_, makeTriangles) => {
    const player = start(meshShape(makeTriangles()));
    watchGains(player, { ...STRIDE, z: 0.004 }, 250, (gain, flags) => {
      expectNear(gain, vec(0.07, 0, 0.004), 3e-4);
      expect([flags & SIDES, player.grounded]).toEqual([0, true]);
    });
    expect(player.getGround().triangle).toBeGreaterThanOrEqual(0);
  });

  test.each([0.07, 0.02])("climbs stairs at %f m a move and comes down them, but not a wall", (pace) => {
    const steps = [0, 1, 2, 3, 4].flatMap((step) =>
      cuboid(vec(1 + 0.3 * step, 0, -2), vec(5, 0.2 * (step + 1), 2)),
    );
    const player = start(
      meshShape([...floor(-3, -2, 1, 2), ...steps, ...cuboid(vec(4, 1, -2), vec(5, 2, 2))]),
    );
    walk(player, { ...STRIDE, x: pace }, 5 / pace);
    expectNear(player.getPosition(), vec(3.7 - SKIN, 1.9 + SKIN, 0), 0.002);
    walk(player, { ...STRIDE, x: -pace }, 5 / pace + 10);
    expectNear(feetOf(player), SKIN, 0.002);
  });

  // The boxes are the oracle: other code sweeps a character against them.
  test.each([0, 0.7])("moves over ledges as over the same boxes, all tilted by %f rad", (tilt) => {
    const random = seededRandom(14);
    const rotation = turn(Z, tilt);
    const [solid, hollow] = [makeScene(), makeScene()];
    const triangles = [];
    for (let x = -6; x < 6; x++) {
      for (let z = -6; z < 6; z++) {
        const isWall = Math.max(Math.abs(x + 0.5), Math.abs(z + 0.5)) > 5;
        const top = isWall ? 3 : random.range(0, 0.5);
        triangles.push(...cuboid(vec(x, -1, z), vec(x + 1, top, z + 1)));
        const center = rotate(rotation, vec(x + 0.5, (top - 1) / 2, z + 0.5));
        addStatic(solid, box(1, top + 1, 1), center, { rotation });
      }
    }
    addStatic(hollow, meshShape(triangles), vec(), { rotation });
    const [up, position] = [rotate(rotation, Y), rotate(rotation, vec(0, 1.5, 0))];
    const [leader, follower] = [solid, hollow].map((scene) =>
      scene.addCharacter({ shape: PLAYERS[kind], position, up, stepHeight: 0.35 }),
    );
    const heights = [];
    let heading = 0;
    for (let i = 0; i < 5000; i++) {
      heading += random.range(-0.3, 0.3);
      const move = rotate(rotation, add(rotate(turn(Y, heading), vec(0.07, 0, 0)), vec(0, -0.04, 0)));
      follower.setPosition(leader.getPosition());
      leader.move(move);
      follower.move(move);
      expectNear(follower.getPosition(), leader.getPosition(), 0.002);
      heights.push(dot(leader.getPosition(), up));
    }
    expect(heights.filter((height, i) => height > heights[i - 1] + 0.01).length).toBeGreaterThan(50);
  });

  test("slides along a wall of many triangles without catching", () => {
    const wall = flatSoup(seededRandom(13), 20, 6).map((corners) =>
      corners.map(({ x, z }) => vec(x, z, 0.3 + SKIN)),
    );
    const player = start(meshShape([...floor(-2, -2, 20, 2), ...wall]));
    watchGains(player, { ...STRIDE, z: 0.05 }, 200, (gain) => expectNear(gain, vec(0.07, 0, 0), 3e-4));
  });

  test("walks up a gentle ramp, and not up a steep one", () => {
    const climb = (rise) => {
      const ramp = quad(vec(1, 0, -2), vec(1, 0, 2), vec(5, rise, 2), vec(5, rise, -2));
      const player = start(meshShape([...floor(-2, -2, 1, 2), ...ramp, ...floor(5, -2, 20, 2, rise)]));
      walk(player, STRIDE, 120);
      return feetOf(player);
    };
    expectNear(climb(2), 2 + SKIN, 0.002);
    expect(climb(8)).toBeLessThan(0.35);
  });

  test("stays on rolling terrain", () => {
    const hills = (column, row) => 0.5 * Math.sin(column / 4) * Math.cos(row / 5);
    const player = start(fieldShape(80, 20, hills, { scale: vec(0.5, 1, 0.5) }), vec(1, 1, 4));
    walk(player, vec(0, -0.1, 0), 15);
    watchGains(player, { ...STRIDE, z: 0.01 }, 400, (gain) => {
      expectNear(gain.x, 0.07, 0.002);
      expect(player.grounded).toBe(true);
    });
  });

  test("comes up from under a height field", () => {
    const player = start(
      fieldShape(9, 9, () => 0),
      vec(4, -5, 4),
    );
    walk(player, vec(0, -0.02, 0), 3);
    expectNear(player.getPosition(), vec(4, 0.9 + SKIN, 4), 0.002);
  });

  test("stands on the floor that is there now, when one mesh takes the place of another", () => {
    const scene = makeScene();
    const player = addPlayer(scene, kind, vec(0, SKIN, 0));
    for (const height of [0, -0.05, -0.1]) {
      const ground = addStatic(scene, meshShape(floor(-2, -2, 2, 2, height)));
      walk(player, vec(0, -0.02, 0), 5);
      expectNear(feetOf(player), height + SKIN, 0.002);
      ground.destroy();
    }
  });

  test("jumps through a one-sided floor, and lands on it", () => {
    const player = start(meshShape(floor(-2, -2, 2, 2, 2), { oneSided: true }));
    walk(player, vec(0, 0.1, 0), 25);
    walk(player, vec(0, -0.1, 0), 40);
    expectNear(feetOf(player), 2 + SKIN, 0.002);
  });
});

import { describe, expect, test } from "vitest";
import {
  addDynamic,
  addKinematic,
  box,
  cube,
  DT,
  length,
  run,
  sharedEngine,
  sphere,
  vec,
} from "../api/support.js";
import { addFloor, addPlayer, PLAYERS } from "./support.js";

const makeScene = sharedEngine();

describe.each(Object.keys(PLAYERS))("a %s character", (kind) => {
  test("pushes a crate up to a wall, where it stays on the floor", () => {
    const scene = makeScene();
    const grid = addFloor(scene);
    grid.fill(vec(3, 0, -1), vec(4, 3, 2), 1);
    for (const z of [-1, 1]) grid.fill(vec(-3, 0, z), vec(3, 3, z + 1), 1);
    const crate = addDynamic(scene, cube(0.9), vec(2, 0.45, 0.5), { mass: 20 });
    const player = addPlayer(scene, kind, vec(0, 0.01, 0.5));
    run(scene, 600, () => {
      player.move(vec(0.08, -0.02, 0));
      expect(crate.getPosition().y).toBeLessThan(0.5);
    });
    expect(crate.getPosition().x).toBeCloseTo(2.55, 1);
    expect(length(crate.getLinearVelocity())).toBeLessThan(0.1);
  });

  test("stops a fast ball, weak as its own push is", () => {
    const scene = makeScene({ gravity: vec() });
    const player = addPlayer(scene, kind);
    const ball = addDynamic(scene, sphere(0.3), vec(3, 0.9, 0), { linearVelocity: vec(-8, 0, 0) });
    player.move(vec(0.01, 0, 0));
    run(scene, 60);
    expect(ball.getPosition().x).toBeGreaterThan(0.58);
  });

  test("pushes the same when each move is taken back and replayed", () => {
    const [plain, replayed] = [false, true].map((replays) => {
      const scene = makeScene();
      addFloor(scene);
      const crate = addDynamic(scene, cube(), vec(2, 0.5, 0), { mass: 20 });
      const player = addPlayer(scene, kind, vec(0, 0.01, 0));
      run(scene, 120, () => {
        const before = player.getPosition();
        player.move(vec(0.05, -0.02, 0));
        if (!replays) return;
        player.setPosition(before);
        player.move(vec(0.05, -0.02, 0));
      });
      return crate.getPosition().x;
    });
    expect(plain).toBeGreaterThan(6);
    expect(replayed).toBeCloseTo(plain, 1);
  });

  test.each([2, -2])("stays grounded as it adds the velocity of a lift that goes at %d m/s", (speed) => {
    const scene = makeScene();
    addKinematic(scene, box(9, 1, 9), vec(0, -0.5, 0), { linearVelocity: vec(0, speed, 0) });
    const player = addPlayer(scene, kind, vec(0, 0.01, 0));
    player.move(vec(0, -0.1, 0));
    run(scene, 120, () => {
      const { shape, point } = player.getGround();
      player.move(vec(0, shape.collider.getPointVelocity(point).y * DT - 0.003, 0));
      expect(player.grounded).toBe(true);
    });
  });
});

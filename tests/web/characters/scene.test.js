import { describe, expect, test } from "vitest";
import { seededRandom } from "../api/random.js";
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
  distance,
  expectNear,
  length,
  recordEvents,
  run,
  scale,
  sharedEngine,
  vec,
  Y,
} from "../api/support.js";
import { addFloor, addPlayer, BELOW, feetOf, PLAYERS, SIDES, SKIN, walk } from "./support.js";

const makeScene = sharedEngine();
const FALL = vec(0, -0.1, 0);
const FORWARD = vec(0.05, -0.02, 0);

describe.each(Object.keys(PLAYERS))("a %s character", (kind) => {
  test("rides a platform up, down and along", () => {
    const scene = makeScene();
    const platform = addKinematic(scene, box(3, 0.5, 3), vec(0, -0.25, 0));
    const player = addPlayer(scene, kind);
    player.move(FALL);
    for (let step = 0; step < 240; step++) {
      platform.moveTo(add(platform.getPosition(), scale(vec(1, step < 120 ? 2 : -2, 0), DT)));
      scene.update(DT);
      const ground = player.getGround();
      const carried = ground.shape.collider.getPointVelocity(ground.point);
      player.move(vec(carried.x * DT, -0.1, 0));
      expect(player.grounded).toBe(true);
      expectNear(player.getPosition(), add(platform.getPosition(), vec(0, 1.15 + SKIN, 0)), 1e-3);
    }
  });

  test("passes a trigger, with one enter and one exit", () => {
    const scene = makeScene();
    addStatic(scene, cube(1, { isTrigger: true }), vec(2, 1, 0));
    const events = recordEvents(scene);
    const player = addPlayer(scene, kind);
    walk(player, vec(0.1, 0, 0), 40, () => scene.update(DT));
    expectNear(player.getPosition().x, 4, 1e-4);
    expect([events.count("triggerEnter"), events.count("triggerExit")]).toEqual([1, 1]);
  });

  test("is stopped by other characters, and only by the layers that block it", () => {
    const scene = makeScene();
    addGround(scene);
    for (const layer of [1, 2]) addStatic(scene, box(0.2, 4, 4), vec(layer, 0, 0), { layer });
    scene.setLayerCollision(0, 1, false);
    const other = addPlayer(scene, kind, vec(4, 0, 0));
    const player = addPlayer(scene, kind, vec(), { blockMask: ~(1 << 2) });
    expect(walk(player, FORWARD, 100)).toBe(SIDES | BELOW);
    expectNear(player.getPosition().x, 3.4 - SKIN, 1e-3);
    expect(player.getHits()[0].shape).toBe(other.collider.shapes[0]);
  });

  test("tells what it hit and what it stands on", () => {
    const scene = makeScene();
    const grid = addFloor(scene);
    grid.set(1, -1, 0, 5);
    grid.fill(vec(2, 0, -2), vec(3, 2, 2), 6);
    const player = addPlayer(scene, kind, vec(1.5, SKIN, 0.5));
    player.move(vec(0.25, -0.1, 0));
    expect(player.getHits().map((hit) => [hit.block, hit.normal])).toEqual([
      [6, vec(-1, 0, 0)],
      [5, Y],
    ]);
    expectNear(player.getHits()[0].distance, 0.19, 1e-4);
    expect(player.getGround()).toMatchObject({ voxel: vec(1, -1, 0), block: 5, normal: Y });
    expectNear(player.getGround().point, vec(1.69, 0, 0.5), 1e-4);
    player.move(vec(-0.1, 0.1, 0));
    expect(player.getHits()).toHaveLength(0);
  });

  test("crouches with its feet in place, and stands up only where there is room", () => {
    const scene = makeScene();
    addFloor(scene).fill(vec(2, 1, -2), vec(4, 2, 2), 1);
    const player = addPlayer(scene, kind, vec(0, SKIN, 0));
    expect(player.setShape(kind === "box" ? box(0.6, 0.9, 0.6) : capsule(0.3, 0.3))).toBe(true);
    expectNear(player.getPosition().y, 0.46, 1e-5);
    walk(player, FORWARD, 60);
    const hash = scene.stateHash();
    expect([player.setShape(PLAYERS[kind]), scene.stateHash()]).toEqual([false, hash]);
    walk(player, FORWARD, 40);
    expect(player.setShape(PLAYERS[kind])).toBe(true);
    expectNear(player.getPosition(), vec(5, 0.91, 0), 1e-3);
  });

  test("frees itself by the shortest way", () => {
    const cases = [
      [(scene) => addStatic(scene, box(9, 9, 9), vec(4, 0, 0)), vec(-0.81, 0.91, 0.5)],
      [(_, grid) => grid.fill(vec(-9, 0, -9), vec(9, 1, 9), 1), vec(0.3, 1.91, 0.5)],
      [(_, grid) => grid.fill(vec(0, 0, 0), vec(1, 2, 1), 1), vec(-0.31, 0.91, 0.5)],
      [(_, grid) => grid.fill(vec(-9, 0, -9), vec(9, 9, 9), 1), vec(0.3, 0.91, 0.5)],
    ];
    for (const [bury, expected] of cases) {
      const scene = makeScene();
      const grid = addFloor(scene);
      const player = addPlayer(scene, kind, vec(0.3, SKIN, 0.5));
      bury(scene, grid);
      player.move(vec());
      expectNear(player.getPosition(), expected, 1e-3);
    }
  });

  test("parts from a character in the same place", () => {
    const scene = makeScene();
    addGround(scene);
    const [first, second] = [addPlayer(scene, kind), addPlayer(scene, kind)];
    second.move(FALL);
    expectNear(distance(first.getPosition(), second.getPosition()), 0.61, 1e-3);
  });

  test("pushes a crate up to its own speed, and never through a wall", () => {
    const scene = makeScene();
    addGround(scene);
    addStatic(scene, box(1, 4, 9), vec(10.5, 0, 0));
    const crate = addDynamic(scene, cube(), vec(2, 0.5, 0), { mass: 20, lockRotation: true });
    const player = addPlayer(scene, kind);
    walk(player, FORWARD, 120, () => scene.update(DT));
    expectNear(crate.getLinearVelocity().x, 3, 0.3);
    walk(player, FORWARD, 200, () => scene.update(DT));
    expectNear(crate.getPosition(), vec(9.5, 0.5, 0), 0.03);
    expectNear(player.getPosition().x, 8.7, 0.04);
  });

  test("leaves a crate alone when told not to push", () => {
    const scene = makeScene();
    addGround(scene);
    const crate = addDynamic(scene, cube(), vec(2, 0.5, 0), { mass: 1 });
    const player = addPlayer(scene, kind, vec(), { pushesBodies: false });
    walk(player, FORWARD, 60, () => scene.update(DT));
    expectNear(crate.getPosition(), vec(2, 0.5, 0), 1e-3);
    expectNear(player.getPosition().x, 1.2 - SKIN, 1e-3);
    player.pushesBodies = true;
    walk(player, FORWARD, 60, () => scene.update(DT));
    expect(crate.getPosition().x).toBeGreaterThan(3);
  });

  test("walks into and pushes what is outside its blockMask", () => {
    const scene = makeScene();
    addGround(scene);
    const crate = addDynamic(scene, cube(), vec(2, 0.5, 0), { layer: 3, lockRotation: true });
    const player = addPlayer(scene, kind, vec(), { blockMask: 1 });
    walk(player, FORWARD, 100, () => scene.update(DT));
    expectNear(player.getPosition().x, 5, 1e-3);
    expectNear(crate.getPosition().x, 5.8, 0.1);
  });

  test("lands and stands on a dynamic crate without pressing it", () => {
    const scene = makeScene();
    addGround(scene);
    const crate = addDynamic(scene, cube(), vec(0, 0.5, 0), { mass: 5 });
    run(scene, 20);
    const player = addPlayer(scene, kind, vec(0.2, 1.5, 0));
    walk(player, FALL, 200, () => {
      scene.update(DT);
      expectNear(crate.getPosition(), vec(0, 0.5, 0), 2e-3);
    });
    expectNear(feetOf(player), 1 + SKIN, 2e-3);
    expect(crate.sleeping).toBe(true);
  });

  test("is lifted by a dynamic platform, and does not brake it", () => {
    const scene = makeScene();
    const raft = addDynamic(scene, box(3, 0.5, 3), vec(0, -0.25, 0), { gravityScale: 0 });
    const player = addPlayer(scene, kind, vec(1, 0, 0));
    player.move(FALL);
    raft.setLinearVelocity(vec(0, 3, 0));
    run(scene, 60, () => player.move(FALL));
    expectNear(raft.getPosition(), vec(0, 2.75, 0), 1e-3);
    expectNear(feetOf(player), 3 + SKIN, 1e-3);
  });

  test("is not pressed into the floor by a crate on its head", () => {
    const scene = makeScene();
    addGround(scene);
    const crate = addDynamic(scene, cube(), vec(0, 4, 0), { lockRotation: true });
    const player = addPlayer(scene, kind);
    walk(player, FALL, 120, () => {
      scene.update(DT);
      expectNear(player.getPosition(), vec(0, 0.91, 0), 1e-3);
    });
    expectNear(crate.getPosition().y, 2.31, 0.01);
  });

  test("replays its moves exactly from any position", () => {
    const random = seededRandom(8);
    const scene = makeScene();
    const grid = addFloor(scene, { voxelSize: 0.5 });
    for (let i = 0; i < 300; i++) grid.set(random.below(30) - 15, random.below(2), random.below(30) - 15, 1);
    const player = addPlayer(scene, kind, vec(0, 1, 0), { snapDistance: 0.3 });
    const moves = Array.from({ length: 500 }, () => add(random.vector(0.3), FALL));
    const play = (move) => [player.move(move), player.getPosition(), player.grounded];
    const results = moves.map(play);
    for (let i = moves.length - 1; i > 0; i--) {
      player.setPosition(results[i - 1][1]);
      expect(play(moves[i])).toEqual(results[i]);
    }
  });

  // Half of 100,000 for each kind.
  test("never enters or crosses a solid cell in 50,000 random moves over terrain that is being edited", () => {
    const random = seededRandom(kind.length);
    const SIZE = 12;
    const scene = makeScene();
    const grid = addGrid(scene);
    const cells = new Uint8Array(SIZE ** 3);
    // Walls one cell thick close it in, and split it into two rooms at x = 6.
    const isWall = (x, y, z) => x === 6 || [x, y, z].some((c) => c <= 0 || c >= SIZE - 1);
    const put = (x, y, z, block) => {
      cells[x + SIZE * (y + SIZE * z)] = isWall(x, y, z) ? 1 : block;
      grid.set(x, y, z, isWall(x, y, z) ? 1 : block);
    };
    for (let i = 0; i < cells.length; i++)
      put(i % SIZE, Math.floor(i / SIZE) % SIZE, Math.floor(i / SIZE ** 2), 0);
    const [half, radius] = kind === "box" ? [vec(0.3, 0.9, 0.3), 0] : [vec(0, 0.6, 0), 0.3];
    const cellsAround = (p, slack) => {
      const found = [];
      for (let x = Math.floor(p.x - 0.3); x <= p.x + 0.3; x++) {
        for (let y = Math.floor(p.y - 0.9); y <= p.y + 0.9; y++) {
          for (let z = Math.floor(p.z - 0.3); z <= p.z + 0.3; z++) {
            const gaps = [
              Math.abs(x + 0.5 - p.x) - half.x,
              Math.abs(y + 0.5 - p.y) - half.y,
              Math.abs(z + 0.5 - p.z) - half.z,
            ].map((gap) => gap - 0.5);
            const gap =
              Math.max(...gaps) < 0 ? Math.max(...gaps) : Math.hypot(...gaps.map((g) => Math.max(g, 0)));
            if (gap - radius < -slack && cells[x + SIZE * (y + SIZE * z)])
              found.push(x + SIZE * (y + SIZE * z));
          }
        }
      }
      return found;
    };
    const player = addPlayer(scene, kind, vec(3, 1, 3));
    const counts = { buried: 0, freed: 0, travel: 0 };
    for (let i = 0; i < 50_000; i++) {
      const start = player.getPosition();
      const near = (c) => Math.min(SIZE - 1, Math.max(0, Math.floor(c + random.range(-2, 2))));
      if (i % 3 === 0) put(near(start.x), near(start.y), near(start.z), random.chance(0.25) ? 1 : 0);
      if (i % 100 === 0)
        Object.assign(player, {
          stepHeight: random.pick([0, 0.5, 1]),
          snapDistance: random.pick([0, 1]),
          keepOnLedge: random.chance(0.2),
        });
      const before = cellsAround(start, 0);
      const move = add(random.vector(random.pick([0.01, 0.2, 0.2, 1, 5])), vec(0, -0.05, 0));
      player.move(move);
      const end = player.getPosition();
      const entered = cellsAround(end, 2e-4).filter((cell) => !before.includes(cell));
      const inRoom = end.x > 1 && end.x < 6 && [end.y, end.z].every((c) => c > 1 && c < SIZE - 1);
      // A short move of a free character is too short to go round a cell, so its middle is free too.
      const middle = scale(add(start, end), 0.5);
      const crossed =
        before.length === 0 &&
        length(move) < 0.4 &&
        cells[Math.floor(middle.x) + SIZE * (Math.floor(middle.y) + SIZE * Math.floor(middle.z))];
      if (entered.length > 0 || !inRoom || crossed)
        expect.fail(JSON.stringify({ i, start, move, end, entered }));
      counts.travel += distance(start, end);
      if (before.length > 0) counts[cellsAround(end, 2e-4).length > 0 ? "buried" : "freed"]++;
    }
    expect(counts.freed).toBeGreaterThan(100);
    expect(counts.travel).toBeGreaterThan(10_000);
  });
});

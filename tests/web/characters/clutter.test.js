import { describe, expect, test } from "vitest";
import { seededRandom } from "../api/random.js";
import {
  add,
  addGrid,
  addGround,
  addStatic,
  box,
  capsule,
  distance,
  length,
  scale,
  sharedEngine,
  sphere,
  vec,
} from "../api/support.js";
import { addFloor, PLAYERS, walk } from "./support.js";

const makeScene = sharedEngine();
const SHAPES = { ...PLAYERS, sphere: sphere(0.4) };

/** Turned shapes of every kind, and a turned grid, half sunk in the ground around `centre`. */
function addClutter(scene, random, centre) {
  addGround(scene);
  for (let i = 0; i < 150; i++) {
    const size = () => random.range(0.1, 2.5);
    const shape = random.pick([
      box(size(), size(), size()),
      box(size(), 0.02, size()),
      sphere(size() / 2),
      capsule(size() / 4, size()),
    ]);
    addStatic(
      scene,
      shape,
      add(centre, vec(random.range(-10, 10), random.range(-0.5, 1.5), random.range(-10, 10))),
      { rotation: random.rotation() },
    );
  }
  const grid = addGrid(scene, { voxelSize: 0.4 }, { position: centre, rotation: random.rotation() });
  for (let i = 0; i < 8; i++) grid.fillSphere(random.vector(12), 4, 1);
}

describe.each(Object.keys(SHAPES))("a %s character", (kind) => {
  test.each([0, 3000])(
    "among turned shapes at %d never sinks in, hangs, leaps, rattles or gets stuck",
    (offset) => {
      const random = seededRandom(offset + kind.length);
      const scene = makeScene();
      const centre = vec(offset, 0, -offset);
      addClutter(scene, random, centre);
      const faults = [];
      let rests = 0;
      for (let round = 0; round < 300; round++) {
        const position = add(centre, vec(random.range(-9, 9), 8, random.range(-9, 9)));
        const player = scene.addCharacter({
          shape: SHAPES[kind],
          position,
          snapDistance: random.pick([0, 0.3]),
          stepHeight: 0.3,
        });
        const ignore = player.collider;
        const fault = (name, size) => faults.push(`${name} ${size} in round ${round}`);
        walk(player, vec(0, -0.2, 0), 60);
        const landed = player.getPosition();
        player.move(vec(0, -0.2, 0));
        if (!player.grounded && distance(player.getPosition(), landed) < 0.002) fault("hung");
        const heading = random.range(0, 2 * Math.PI);
        const step = vec(0.08 * Math.cos(heading), -0.05, 0.08 * Math.sin(heading));
        const trail = [player.getPosition()];
        walk(player, step, 100, () => {
          const now = player.getPosition();
          const gain = add(now, scale(trail.at(-1), -1));
          if (scene.overlap(SHAPES[kind], { position: now }, { ignore }).length > 0) fault("sank");
          if (gain.y > 0.3 + 0.09 || Math.hypot(gain.x, gain.z) > 0.4) fault("leapt", length(gain));
          trail.push(now);
        });
        // Where it gets nowhere, it keeps still.
        const last = trail.slice(-20);
        if (last.every((point) => distance(point, last[0]) < 0.1)) {
          rests++;
          const path = last.slice(1).reduce((sum, point, i) => sum + distance(point, last[i]), 0);
          if (path > 2 * distance(last[0], last.at(-1)) + 0.02) fault("rattled", path);
          // The way that it came is open, so some move must get it out.
          const away = [
            vec(0, 0.1, 0),
            ...Array.from({ length: 16 }, (_, i) =>
              vec(0.1 * Math.cos(i * 0.39), 0, 0.1 * Math.sin(i * 0.39)),
            ),
          ];
          const frees = (move) => {
            player.setPosition(last.at(-1));
            player.move(move);
            return distance(player.getPosition(), last.at(-1)) > 0.02;
          };
          if (!away.some(frees)) fault("stuck");
        }
        player.destroy();
      }
      expect(faults.join("; ")).toBe("");
      expect(rests).toBeGreaterThan(30);
    },
  );
});

test("extreme sizes and settings leave a character finite and above the floor", () => {
  const random = seededRandom(9);
  const scene = makeScene();
  addFloor(scene, {}, 20);
  addStatic(scene, { type: "plane" }, vec(0, -1, 0));
  for (let i = 0; i < 1000; i++) {
    const size = () => random.pick([0, 1e-6, 0.5, 30, 1e6]);
    const shape = random.pick([box(size(), size(), size()), sphere(size()), capsule(size(), size())]);
    const settings = {
      stepHeight: size(),
      snapDistance: size(),
      skinWidth: random.pick([0, 0.01, 5]),
      maxSlope: random.pick([0, 1, Math.PI / 2]),
    };
    const player = scene.addCharacter({
      shape,
      position: vec(0, 2, 0),
      keepOnLedge: random.chance(0.5),
      ...settings,
    });
    for (let move = 0; move < 4; move++) player.move(random.vector(random.pick([1e-30, 1, 100, 1e6])));
    expect(player.getPosition().y, JSON.stringify({ shape, settings })).toBeGreaterThan(-1.01);
    player.destroy();
  }
});

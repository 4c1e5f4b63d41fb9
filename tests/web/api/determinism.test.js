import { createPhysics } from "scree-physics";
import { beforeAll, describe, expect, test } from "vitest";
import { buildAllFeatures, runAllFeatures } from "./all-features.js";
import { pinnedHash } from "./all-features-hash.js";
import { seededRandom } from "./random.js";
import {
  add,
  addDynamic,
  addGround,
  addKinematic,
  addStatic,
  box,
  createUnthreaded,
  cube,
  distance,
  run,
  sphere,
  vec,
} from "./support.js";

async function withEngine(threads, use) {
  const physics = await (threads === "unthreaded" ? createUnthreaded() : createPhysics({ threads }));
  expect(threads === "unthreaded" ? physics.maxThreadCount : physics.threadCount).toBe(Number(threads) || 1);
  try {
    return await use(physics);
  } finally {
    physics.destroy();
  }
}

describe("a pile of 1,000 bodies has one hash after 600 steps", () => {
  /** Runs an equal share of the steps on each of `counts` threads. */
  async function pileHash(physics, counts = [physics.threadCount]) {
    const random = seededRandom(1);
    const scene = physics.createScene({ sleep: false });
    addGround(scene);
    for (const side of [-7, 7]) {
      addStatic(scene, box(1, 40, 15), vec(side, 0, 0));
      addStatic(scene, box(15, 40, 1), vec(0, 0, side));
    }
    for (let index = 0; index < 1000; index++) {
      const [x, z, y] = [index % 10, Math.floor(index / 10) % 10, Math.floor(index / 100)];
      const position = vec(1.2 * x - 5.4, 1.4 * y + 1, 1.2 * z - 5.4);
      addDynamic(scene, random.chance(0.5) ? sphere() : cube(0.8), position, { rotation: random.rotation() });
    }
    for (const count of counts) {
      await physics.setThreadCount(count);
      run(scene, 600 / counts.length);
    }
    expect(scene.stats.contacts).toBeGreaterThan(1500);
    return scene.stateHash();
  }

  let onOneThread;
  beforeAll(async () => {
    onOneThread = await withEngine(1, pileHash);
  });

  test.each([2, 4, "unthreaded"])("on one thread and on %s", async (threads) => {
    expect(await withEngine(threads, pileHash)).toBe(onOneThread);
  });

  test("with the thread count changed on the way", async () => {
    expect(await withEngine(1, (physics) => pileHash(physics, [2, 4, 1, 3, 1, 2]))).toBe(onOneThread);
  });
});

// The larger wall's constraints outgrow the cache, and the solver then fetches them ahead.
test.each([40, 60])(
  "a wall of %i² × 3 boxes rides a lift, and has one hash on 1 and 3 threads",
  async (side) => {
    function ride(physics) {
      const scene = physics.createScene({ sleep: false });
      const lift = addKinematic(scene, box(100, 1, 100), vec(0, -0.5, 0));
      lift.setLinearVelocity(vec(0, 0.5, 0));
      // Each layer is shifted, so that they are one island. They are listed column by column, so that all
      // the solver's groups have a part of the lift.
      const starts = Array.from({ length: 3 * side * side }, (_, index) => {
        const [y, x, z] = [index % 3, Math.floor(index / 3) % side, Math.floor(index / 3 / side)];
        return vec(1.1 * x + 0.3 * (y % 2) - 0.55 * side, y + 0.5, 1.1 * z + 0.3 * (y % 2) - 0.55 * side);
      });
      const boxes = starts.map((start) =>
        addDynamic(scene, cube(), start, { linearVelocity: vec(0, 0.5, 0) }),
      );
      run(scene, 30);
      const slips = boxes.map((each, index) =>
        distance(each.getPosition(), add(starts[index], vec(0, 0.25, 0))),
      );
      expect(Math.max(...slips)).toBeLessThan(0.01);
      return scene.stateHash();
    }
    expect(await withEngine(3, ride)).toBe(await withEngine(1, ride));
  },
);

test("scenes that idled for different times have one hash, and keep it as bodies fall into a heap", async () => {
  await withEngine(1, (physics) => {
    const histories = [5, 6, 7, 9].map((idleSteps) => {
      const scene = physics.createScene();
      addGround(scene);
      run(scene, idleSteps);
      const random = seededRandom(3);
      for (let i = 0; i < 60; i++) {
        const position = vec(random.range(0, 3), 2 + 0.5 * i, random.range(0, 3));
        addDynamic(scene, i % 2 ? sphere(0.5) : cube(), position);
      }
      return Array.from({ length: 20 }, () => {
        run(scene, 10);
        return scene.stateHash();
      });
    });
    for (const history of histories.slice(1)) expect(history).toEqual(histories[0]);
  });
});

describe("the scene with all features", () => {
  test.each([1, 2, 3, 8, "unthreaded"])("has the pinned hash on threads: %s", async (threads) => {
    expect(await withEngine(threads, runAllFeatures)).toBe(pinnedHash);
  });

  test("has contacts of every kind of shape that can move with every kind", async () => {
    await withEngine(1, (physics) => {
      const { scene, frame } = buildAllFeatures(physics);
      const met = new Set();
      scene.on("contactEnter", (a, b) => met.add(`${a.type} ${b.type}`).add(`${b.type} ${a.type}`));
      for (let index = 0; index < 120; index++) frame(index);
      const movers = ["sphere", "box", "capsule", "cylinder", "cone", "hull", "voxels"];
      const pairs = movers.flatMap((a) =>
        [...movers, "plane", "mesh", "heightField"].map((b) => `${a} ${b}`),
      );
      expect(pairs.filter((pair) => !met.has(pair))).toEqual([]);
    });
  });

  test("has enough trigger pairs to share among threads, and triggers that meet", async () => {
    await withEngine(1, (physics) => {
      const { scene, frame } = buildAllFeatures(physics);
      let [awakePairs, meetings, sharedSteps] = [0, 0, 0];
      scene.on("triggerStay", (_trigger, other) => {
        if (other.isTrigger) meetings++;
        else if (other.collider.type === "dynamic" && !other.collider.sleeping) awakePairs++;
      });
      for (let index = 0; index < 120; index++) {
        awakePairs = 0;
        frame(index);
        // The core's threshold, in `updateTriggers`.
        if (awakePairs > 512) sharedSteps++;
      }
      expect(sharedSteps).toBeGreaterThan(60);
      expect(meetings).toBeGreaterThan(0);
    });
  });

  test("is changed by no other scene, query, read or listener", async () => {
    const digestOf = (physics, meddle) => {
      const { scene, frame, digest } = buildAllFeatures(physics);
      const between = meddle?.(scene);
      for (let index = 0; index < 90; index++) {
        between?.(index);
        frame(index);
      }
      return digest();
    };
    const alone = await withEngine(1, digestOf);
    const watched = await withEngine(1, (physics) => {
      const neighbour = buildAllFeatures(physics);
      return digestOf(physics, (scene) => {
        scene.on("contactStay", (a) => a.collider.getInertia());
        return (index) => {
          if (index % 4 === 0) neighbour.frame(index / 4);
          scene.stateHash();
          if (index % 30 === 0) scene.debugLines();
          for (const { collider } of scene.overlap(sphere(3), { position: vec(index / 9) })) {
            collider.getPointVelocity(vec());
            expect(collider.mass + scene.stats.awake).toBeGreaterThan(0);
          }
        };
      });
    });
    expect(watched).toBe(alone);
  });
});

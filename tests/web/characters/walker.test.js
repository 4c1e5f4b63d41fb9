import { createWalker } from "scree-physics/rigs";
import { describe, expect, test } from "vitest";
import {
  addDynamic,
  addGround,
  addKinematic,
  addStatic,
  box,
  DT,
  distance,
  expectNear,
  G,
  rotate,
  run,
  sharedEngine,
  sphere,
  turn,
  vec,
  X,
  Y,
  Z,
} from "../api/support.js";
import { addFloor, feetOf, SKIN } from "./support.js";

const makeScene = sharedEngine();
const STILL = { velocity: vec() };
const JUMP = { velocity: vec(), jump: true };

function localPosition(walker, platform) {
  const [at, origin, { w, ...axis }] = [
    walker.character.getPosition(),
    platform.getPosition(),
    platform.getRotation(),
  ];
  return rotate({ ...axis, w: -w }, vec(at.x - origin.x, at.y - origin.y, at.z - origin.z));
}

describe.each(["after", "before"])("a walker that is updated %s each step", (when) => {
  /** `look` is called when the walker and the platforms are in step. */
  function play(scene, walker, steps, input, look, dt = DT) {
    for (let step = 0; step < steps; step++) {
      if (when === "after") scene.update(dt);
      walker.update(typeof input === "function" ? input(step) : input, dt);
      look?.(step);
      if (when === "before") scene.update(dt);
    }
  }

  test.each([
    [1, vec()],
    [3, vec()],
    [1, vec(2, 0.5, -1)],
  ])("stands 3 m out on a turntable at %d rad/s that moves at %j, for 30 s", (spin, linearVelocity) => {
    const scene = makeScene();
    const table = addKinematic(scene, box(9, 1, 9), vec(0, -0.5, 0), {
      angularVelocity: vec(0, spin, 0),
      linearVelocity,
    });
    const walker = createWalker(scene, { position: vec(3, 0, 0) });
    let first;
    play(scene, walker, 1800, STILL, (step) => {
      if (step < 2) first = localPosition(walker, table);
      expect(distance(localPosition(walker, table), first)).toBeLessThan(0.01);
    });
    expectNear(Math.hypot(first.x, first.z), 3, 0.05);
  });

  test("rides a platform that moveTo swings about", () => {
    const scene = makeScene();
    const platform = addKinematic(scene, box(9, 1, 9), vec(0, -0.5, 0));
    const walker = createWalker(scene, { position: vec(2, 0, 0) });
    let time = 0;
    scene.on("beforeStep", (dt) => {
      time += dt;
      platform.moveTo(vec(3 * Math.sin(time), Math.sin(2 * time) - 0.5, 0), turn(Y, Math.sin(time)));
    });
    play(scene, walker, 600, STILL, () => {
      expect(walker.character.grounded).toBe(true);
      expectNear(localPosition(walker, platform), vec(2, 1.4 + SKIN, 0), 0.01);
    });
  });

  test.each([0, 2, 6, -3])(
    "jumps 1.25 m from a lift that rises at %d m/s, and lands where it stood",
    (speed) => {
      const scene = makeScene();
      const lift = addKinematic(scene, box(9, 1, 9), vec(0, -0.5, 0), { linearVelocity: vec(1, speed, 0) });
      const walker = createWalker(scene, { position: vec() });
      play(scene, walker, 30, STILL);
      const path = [];
      play(
        scene,
        walker,
        90,
        (step) => (step === 1 ? JUMP : STILL),
        () => path.push(localPosition(walker, lift)),
      );
      expectNear(Math.max(...path.map(({ y }) => y)) - path[0].y, 1.25, 0.005);
      expectNear(path.at(-1), path[0], 0.005);
      expect(walker.character.grounded).toBe(true);
    },
  );

  test.each([1 / 240, 1 / 20])("jumps as high at steps of %d s", (dt) => {
    const scene = makeScene({ gravity: vec(0, -20, 0) });
    addGround(scene);
    const walker = createWalker(scene, { position: vec() });
    let highest = 0;
    play(
      scene,
      walker,
      1 / dt,
      JUMP,
      () => {
        highest = Math.max(highest, feetOf(walker.character));
      },
      dt,
    );
    expectNear(highest, 1.25 + SKIN, 0.01);
  });
});

function play(scene, walker, steps, input, afterStep) {
  run(scene, steps, (step) => {
    walker.update(input, DT);
    afterStep?.(step);
  });
}

describe("a walker", () => {
  test("falls by g t² / 2, and ignores the upward part of its input", () => {
    const scene = makeScene();
    const walker = createWalker(scene, { position: vec(0, 50, 0) });
    play(scene, walker, 120, { velocity: vec(1, 9, 0), jump: true });
    expectNear(walker.character.getPosition(), vec(2, 50.9 - 2 * G, 0), 1e-3);
    expectNear(walker.getVelocity(), vec(0, -2 * G, 0), 1e-4);
  });

  test("goes up and down stairs at its pace, and keeps to the ground", () => {
    const scene = makeScene();
    const grid = addFloor(scene, { voxelSize: 0.25 }, 80);
    for (let step = 0; step < 8; step++)
      grid.fill(vec(4 + 2 * step, step, -8), vec(44 - 2 * step, step + 1, 8), 1);
    const walker = createWalker(scene, { position: vec() });
    play(scene, walker, 200, { velocity: vec(4, 0, 0) }, () => expect(walker.character.grounded).toBe(true));
    expectNear(walker.character.getPosition(), vec(800 * DT, 0.9 + SKIN, 0), 0.1);
  });

  test("falls back at once from a ceiling that it jumps into", () => {
    const scene = makeScene();
    addGround(scene);
    addStatic(scene, box(9, 1, 9), vec(0, 2.6, 0));
    const walker = createWalker(scene, { position: vec() });
    play(scene, walker, 1, JUMP);
    play(scene, walker, 21, STILL);
    expect(walker.character.grounded).toBe(true);
  });

  test("is thrown by a launch, and stops where it lands", () => {
    const scene = makeScene();
    addGround(scene);
    const walker = createWalker(scene, { position: vec() });
    walker.launch(vec(3, G, 0));
    play(scene, walker, 200, STILL);
    expectNear(walker.character.getPosition().x, 6, 0.06);
  });

  test("stands against any gravity", () => {
    const scene = makeScene({ gravity: vec(5, 0, 0) });
    addStatic(scene, box(2, 20, 20), vec(1, 0, 0));
    const walker = createWalker(scene, { position: vec(-2, 0, 0) });
    play(scene, walker, 120, { velocity: Z });
    expectNear(walker.character.getPosition(), vec(-0.9 - SKIN, 0, 2), 1e-3);
  });

  test("tips a seesaw as it walks over it, and gets past a football", () => {
    const scene = makeScene();
    addGround(scene);
    const plank = addDynamic(scene, box(6, 0.1, 1), vec(4, 0.5, 0), { mass: 30, rotation: turn(Z, 0.148) });
    scene.addJoint({ type: "hinge", a: plank, anchor: vec(4, 0.5, 0), axis: Z });
    addDynamic(scene, sphere(0.11), vec(9, 0.11, 0), { mass: 0.45 });
    const walker = createWalker(scene, { position: vec() });
    play(scene, walker, 420, { velocity: vec(2, 0, 0) }, (step) => {
      if (step === 200) expect(rotate(plank.getRotation(), X).y).toBeLessThan(-0.1);
    });
    expectNear(walker.character.getPosition().x, 14, 0.5);
  });

  test("goes on bit for bit after a restore in mid-jump, also one that revives it", () => {
    const scene = makeScene();
    addGround(scene);
    addDynamic(scene, box(3, 0.4, 3), vec(3, 0.2, 0), { mass: 20 });
    const walker = createWalker(scene, { position: vec(), maxPushForce: 500 });
    const input = { velocity: vec(2, 0, 0.1), jump: true };
    play(scene, walker, 20, input);
    const snapshot = scene.snapshot();
    const finish = () => {
      play(scene, walker, 90, { ...input, jump: false });
      return [scene.stateHash(), walker.getVelocity(), walker.character.grounded];
    };
    const first = finish();
    walker.destroy();
    expect(() => walker.update(STILL, DT)).toThrow("update: this walker is destroyed");
    scene.restore(snapshot);
    expect(finish()).toEqual(first);
  });

  test("refuses bad arguments by name", () => {
    const scene = makeScene();
    expect(() => createWalker(scene, { position: vec(), height: 0.2 })).toThrow(
      "createWalker: height must be a number from 0.6 to 1000, got 0.2",
    );
    expect(() => createWalker(scene)).toThrow(TypeError);
    expect(scene.stats.colliders).toBe(0);
    const walker = createWalker(scene, { position: vec() });
    expect(() => walker.update({ velocity: vec(Number.NaN) }, DT)).toThrow(
      /^update: input.velocity.x must be/,
    );
    expect(() => walker.update({ ...STILL, jump: 1 }, DT)).toThrow(
      "update: input.jump must be true or false, got 1",
    );
  });
});

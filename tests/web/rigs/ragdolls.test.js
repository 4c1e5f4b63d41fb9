import { createHumanoid, createRagdoll } from "scree-physics/rigs";
import { describe, expect, test, vi } from "vitest";
import { angleBetween, compose, DEGREE, IDENTITY, inverse } from "../api/rotations.js";
import {
  addGround,
  addStatic,
  box,
  DT,
  expectNear,
  rotate,
  run,
  sharedEngine,
  turn,
  vec,
  WEIGHTLESS,
  X,
  Y,
  Z,
} from "../api/support.js";
import { expectFallsToHold, gapOf, KINDS_OF_STAIRS } from "./stairs.js";

const makeScene = sharedEngine();

/** Turns of some bones, by name, as the array that `drive` takes. */
function poseOf(ragdoll, turns) {
  const targets = ragdoll.joints.map(
    ({ a }) => Object.entries(turns).find(([name]) => ragdoll.getCollider(name) === a)?.[1] ?? IDENTITY,
  );
  return { targets, rotations: new Float32Array(targets.flatMap(({ x, y, z, w }) => [x, y, z, w])) };
}

describe("a humanoid", () => {
  test.each([
    [undefined, undefined, 1.8, 75],
    [0.9, 12, 0.9, 12],
  ])("of height %s and mass %s stands on its position, and starts at peace", (height, mass, tall, heavy) => {
    const scene = makeScene(WEIGHTLESS);
    const { colliders, joints } = createHumanoid(scene, { position: vec(3, 1, 2), height, mass });
    expect(joints.map(({ a }) => a)).toEqual(colliders.slice(1));
    expectNear(
      colliders.reduce((sum, { mass }) => sum + mass, 0),
      heavy,
      1e-3,
    );
    expectNear(scene.raycast(vec(3, 9, 2), vec(0, -1, 0)).point.y, 1 + tall, 1e-3);
    expectNear(scene.raycast(vec(3 + tall / 18, 0, 2), Y).point.y, 1, 1e-3);
    const starts = colliders.map((collider) => collider.getPosition());
    run(scene, 30);
    for (const [index, collider] of colliders.entries())
      expectNear(collider.getPosition(), starts[index], 1e-4);
  });

  test.each([
    ["upright", IDENTITY],
    ["face down and turned", compose(turn(Y, 1), turn(X, -1.5))],
  ])("that is held by the pelvis, %s, keeps a pose within 5°, and goes limp", (_, rotation) => {
    const scene = makeScene();
    const ragdoll = createHumanoid(scene, { position: vec(0, 3, 0), rotation });
    ragdoll.colliders[0].type = "kinematic";
    const about = (axis, angle) => turn(rotate(rotation, axis), angle);
    const { targets, rotations } = poseOf(ragdoll, {
      head: about(Y, 0.7),
      chest: about(X, -0.3),
      rightUpperArm: about(Z, 0.8),
      rightForearm: about(Y, 2),
      leftUpperArm: about(vec(0.3, -1, 0), 1),
      leftThigh: about(X, 1.3),
      leftShin: about(X, -0.4),
      rightShin: about(X, -1.9),
    });
    const errors = () =>
      ragdoll.joints.map(({ a, b }, index) => {
        const turned = compose(
          rotation,
          compose(inverse(b.getRotation()), compose(a.getRotation(), inverse(rotation))),
        );
        return angleBetween(turned, targets[index]) / DEGREE;
      });
    run(scene, 120, () => ragdoll.drive(rotations, 1));
    expect(Math.max(...errors())).toBeLessThan(5);
    ragdoll.drive(rotations, 0);
    run(scene, 120);
    expect(Math.max(...errors())).toBeGreaterThan(45);
  });

  test.each(KINDS_OF_STAIRS)(
    "that is thrown down stairs of %s keeps its joints and limits, and sleeps",
    (kind) => {
      const seeds = Array.from({ length: 12 }, (_, index) => index + 1);
      expect(expectFallsToHold(makeScene, kind, seeds)).toBeGreaterThan(0.9);
    },
  );

  test.each([
    ["a plane", { type: "plane" }],
    ["a thin box", box(200, 0.02, 200)],
    [
      "a triangle",
      {
        type: "mesh",
        positions: new Float32Array([-99, 0, -99, 0, 0, 99, 99, 0, -99]),
        indices: new Uint32Array([0, 1, 2]),
      },
    ],
  ])("that hits %s at 20 m/s stays above it, and opens no joint by half a step's way", (_, floor) => {
    for (let fall = 0; fall < 30; fall++) {
      const scene = makeScene();
      addStatic(scene, floor);
      const { colliders, joints } = createHumanoid(scene, {
        position: vec(0, 4 + 0.037 * fall, 0),
        rotation: turn(vec(3, 0, 4), 0.31 * fall),
        linearVelocity: vec(1, -20, 0),
      });
      run(scene, 60, () => expect(Math.max(...joints.map(gapOf))).toBeLessThan(0.5 * 20 * DT));
      for (const bone of colliders) expect(bone.getPosition().y).toBeGreaterThan(-0.02);
      scene.destroy();
    }
  });

  test("stands by itself at full strength, and sleeps", () => {
    const scene = makeScene();
    addGround(scene);
    const ragdoll = createHumanoid(scene, { position: vec() });
    const { rotations } = poseOf(ragdoll, {});
    run(scene, 300, () => ragdoll.drive(rotations, 1));
    expectNear(ragdoll.getCollider("head").getPosition(), vec(0, 1.53, 0), 0.05);
    expect(scene.stats.awake).toBe(0);
  });

  test("goes on alike after a restore, even if it was destroyed meanwhile", () => {
    const scene = makeScene();
    addGround(scene);
    const ragdoll = createHumanoid(scene, { position: vec(0, 0.5, 0), rotation: turn(Z, 0.4) });
    const { rotations } = poseOf(ragdoll, { leftShin: turn(X, -1) });
    const play = () => {
      run(scene, 40, (step) => step > 10 && ragdoll.drive(rotations, 0.3));
      return scene.stateHash();
    };
    play();
    const snapshot = scene.snapshot();
    const hash = play();
    ragdoll.destroy();
    expect([scene.stats.colliders, scene.stats.joints]).toEqual([1, 0]);
    expect(() => ragdoll.drive(rotations, 1)).toThrow(/destroyed/);
    scene.restore(snapshot);
    expect(play()).toBe(hash);
  });

  test("refuses a bad pose whole, and drives what is left of its joints", () => {
    const ragdoll = createHumanoid(makeScene(), { position: vec() });
    const { rotations } = poseOf(ragdoll, {});
    expect(() => ragdoll.drive(rotations.subarray(4), 1)).toThrow(
      /drive: rotations must be a Float32Array of at least 52/,
    );
    expect(() => ragdoll.drive([...rotations], 1)).toThrow(TypeError);
    expect(() => ragdoll.drive(rotations.with(50, Number.NaN), 1)).toThrow(/no rotation at 48/);
    expect(() => ragdoll.drive(rotations, -1)).toThrow(
      /drive: strength must be a number from 0 to 1, got -1/,
    );
    expect(ragdoll.joints[0].getDrive()).toBe(null);
    ragdoll.getCollider("leftFoot").destroy();
    ragdoll.drive(rotations, 1);
    expect(ragdoll.joints[0].getDrive().target).toEqual(IDENTITY);
  });
});

describe("a ragdoll from bones", () => {
  const bones = [
    { position: vec(0, 2, 0), tip: vec(0, 3, 0), rotation: turn(vec(1, 2, 3), 1), radius: 0.2 },
    {
      name: "arm",
      parent: 0,
      position: vec(0, 3, 0),
      tip: vec(1, 3, 0),
      rotation: turn(Y, 2),
      joint: { swing: 0.6 },
    },
    {
      parent: 0,
      position: vec(0, 3, 0),
      tip: vec(1, 3.1, 0),
      joint: { hinge: Z, limits: { min: -0.2, max: 0 } },
    },
  ];

  test("has a capsule from each bone's position to its tip, and stops at its limits", () => {
    const warn = vi.spyOn(console, "warn");
    const scene = makeScene();
    const ragdoll = createRagdoll(scene, { bones, layer: 3 });
    expectNear(scene.raycast(vec(), Y).point, vec(0, 2, 0), 1e-4);
    expectNear(scene.raycast(vec(5, 3, 0), vec(-1)).point, vec(1, 3, 0), 0.02);
    ragdoll.colliders[0].type = "static";
    run(scene, 120);
    // The two overlap from the start, so they pass through each other.
    expectNear(ragdoll.joints[0].swingAngle, 0.6, 0.01);
    expectNear(ragdoll.joints[1].angle, -0.2, 0.01);
    expect(warn).not.toHaveBeenCalled();
    warn.mockRestore();
  });

  test.each([
    [{ parent: 2 }, /createRagdoll: bones\[2\].parent must be the index of an earlier bone, got 2/],
    [{ tip: vec(0, 3, 0) }, /bones\[2\].tip must be away from its position/],
    [{ mass: -1 }, /createRagdoll: bones\[2\]: .*mass must be/],
    [{ joint: { swing: 45 } }, /createRagdoll: bones\[2\]: .*swing must be .*radians, not degrees/],
    [{ joint: { hinge: Z } }, /bones\[2\].joint.limits must be an object/],
  ])("refuses a bone with %j, and leaves nothing behind", (fault, message) => {
    const scene = makeScene();
    expect(() => createRagdoll(scene, { bones: bones.with(2, { ...bones[2], ...fault }) })).toThrow(message);
    expect([scene.stats.colliders, scene.stats.joints]).toEqual([0, 0]);
  });
});

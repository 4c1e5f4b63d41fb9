import { readFileSync } from "node:fs";
import { ScreePhysics } from "scree-physics/galacean";
import { describe, expect, test } from "vitest";
import { createEngine } from "./headless.js";
import { createStage, expectNear, G, positionOf, Stage } from "./support.js";

describe("the backend", () => {
  test("imports only Scree", () => {
    const bundle = readFileSync(new URL("../../../dist/galacean/index.js", import.meta.url), "utf8");
    expect([...bundle.matchAll(/^import .*"(.+)";$/gm)].map((match) => match[1])).toEqual(["../index.js"]);
  });

  test("refuses an unknown mode, and has no Physics before it is initialized", () => {
    expect(() => new ScreePhysics({ mode: "fast" })).toThrow(/mode must be "full" or "lite", not "fast"/);
    expect(() => new ScreePhysics({ friction: 2 })).toThrow(/friction must be "coulomb" or "physx", not 2/);
    expect(() => new ScreePhysics({ engineVersion: 1.3 })).toThrow(/engineVersion must be a string/);
    expect(() => new ScreePhysics().physics).toThrow(/not initialized/);
  });

  test("passes its options on, and a game can change the thread count", async () => {
    const { backend } = await createStage("1.6", { threads: 2 });
    expect(backend.physics.threadCount).toBe(2);
    await backend.physics.setThreadCount(1);
    expect(backend.physics.threadCount).toBe(1);
    backend.destroy();
    await expect(new ScreePhysics({ threads: -1 }).initialize()).rejects.toThrow(/threads/);
  });

  test("initializes once however often it is asked, and again after destroy", async () => {
    const backend = new ScreePhysics({ threads: 1 });
    await Promise.all([backend.initialize(), backend.initialize()]);
    const { physics } = backend;
    await backend.initialize();
    expect(backend.physics).toBe(physics);
    backend.destroy();
    backend.destroy();
    expect(physics.destroyed).toBe(true);
    await backend.initialize();
    expect(backend.physics.destroyed).toBe(false);
    backend.destroy();
  });

  test("rejects if it is destroyed while it loads", async () => {
    const backend = new ScreePhysics({ threads: 1 });
    const loading = backend.initialize();
    backend.destroy();
    await expect(loading).rejects.toThrow(/destroyed/);
  });

  test("can be destroyed before or after its engine", async () => {
    for (const order of [
      ["engine", "backend"],
      ["backend", "engine"],
    ]) {
      const stage = await createStage();
      const { physics } = stage.backend;
      stage.joint("HingeJoint", stage.body(stage.box()));
      stage.controller(stage.capsule(), [5, 0, 0]);
      stage.step(2);
      for (const name of order) stage[name].destroy();
      expect(physics.destroyed).toBe(true);
    }
  });

  test("gives the Scree objects behind the engine's, and refuses anything else", async () => {
    const stage = await createStage();
    const { backend } = stage;
    const body = stage.body(stage.box(), [0, 0, 0], { mass: 2 });
    const controller = stage.controller(stage.capsule(), [5, 0, 0]);
    expect(backend.getScene(stage.scene).stats.colliders).toBe(2);
    expect(backend.getScene(stage.another().scene).stats.colliders).toBe(0);
    backend.getCollider(body).applyImpulse({ x: 6, y: 0, z: 0 });
    expectNear(body.linearVelocity, [3, 0, 0]);
    expectNear(backend.getCharacter(controller).getPosition(), [5, 0, 0]);
    body.enabled = controller.enabled = false;
    expect([backend.getCollider(body), backend.getCharacter(controller)]).toEqual([null, null]);
    expect(() => backend.getScene({})).toThrow(/getScene: the argument must be a Scene/);
    expect(() => backend.getCharacter(body)).toThrow(TypeError);
    expect(() => backend.attachVoxels(undefined)).toThrow(TypeError);
    backend.destroy();
  });

  test("an older engine keeps its own backend and mode, with colliders and layers from the newest", async () => {
    const older = await createStage();
    const { galacean } = older;
    const newest = new ScreePhysics({ threads: 1, mode: "lite" });
    const newer = new Stage(galacean, await createEngine(galacean, newest), newest);
    const later = older.another();
    const bodies = [older, later, newer].map((stage) => {
      stage.floor();
      return stage.body(stage.sphere(), [0, 2, 0]);
    });
    for (const stage of [older, later, newer]) stage.step(90);
    expectNear(
      bodies.map((body) => positionOf(body).y),
      [0.5, 0.5, 2],
      0.01,
    );

    older.physics.setColliderLayerCollision(galacean.Layer.Layer0, galacean.Layer.Layer0, false);
    newest.destroy();
    older.step(60);
    expectNear(bodies[0].linearVelocity.y, -G, 0.2);
    older.backend.destroy();
  });
});

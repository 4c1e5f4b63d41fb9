import { availableParallelism } from "node:os";
import { createPhysics } from "scree-physics";
import { expect, onTestFinished, test } from "vitest";
import { runScript } from "./script.js";

async function start(options) {
  const physics = await createPhysics(options);
  onTestFinished(() => physics.destroy());
  return physics;
}

test("auto resolves on one thread, and the other cores join later", async () => {
  const physics = await start();
  expect(physics.threadCount).toBe(1);
  await expect.poll(() => physics.threadCount, { timeout: 30_000 }).toBe(Math.min(availableParallelism(), 8));
});

test("of several counts asked for at once, the last holds", async () => {
  const physics = await start({ threads: 1 });
  await Promise.all([4, 1, 3].map((count) => physics.setThreadCount(count)));
  expect(physics.threadCount).toBe(3);
});

test("threads for which there is no memory are left out, and the scene steps", async () => {
  const physics = await start({ threads: 1, maxMemoryBytes: 2 << 20 });
  const scene = physics.createScene();
  const ball = scene.addCollider({ type: "dynamic", shapes: [{ type: "sphere", radius: 1 }] });
  scene.update(1 / 60);
  await physics.setThreadCount(9);
  expect(physics.threadCount).toBeLessThan(9);
  expect(physics.threadsUnavailableReason).toMatch(/memory/);
  scene.update(1 / 60);
  expect(ball.getLinearVelocity().y).toBeCloseTo(-9.81 / 30, 4);
});

test.each([
  ["2 threads", "{ threads: 2 }", ""],
  ["2 threads, after destroy", "{ threads: 2 }", "physics.destroy();"],
  ["workers that are still loading", "", ""],
  ["workers that are still loading, after destroy", "", "physics.destroy();"],
])("Node exits with %s", async (_, options, ending) => {
  const script = `const physics = await createPhysics(${options});
    physics.createScene().update(1 / 60);
    ${ending}
    console.log("last line");`;
  expect(await runScript(script)).toBe("last line");
});

test("destroy ends every worker, running or loading, and lets go of the memory", async () => {
  const script = `let alive = 0, made = 0, memory;
    process.on("worker", (worker) => { alive++; made++; worker.on("exit", () => alive--); });
    WebAssembly.Memory = class extends WebAssembly.Memory {
      constructor(descriptor) { super(descriptor); memory = new WeakRef(this); }
    };
    await (async () => {
      const physics = await createPhysics({ threads: 3 });
      await Promise.all([physics.setThreadCount(5), physics.destroy()]);
    })();
    for (let waits = 0; waits < 500 && (alive > 0 || memory.deref()); waits++) {
      await new Promise((resolve) => setTimeout(resolve, 20));
      gc();
    }
    console.log(made, alive, memory.deref() === undefined);`;
  expect(await runScript(script)).toBe("4 0 true");
});

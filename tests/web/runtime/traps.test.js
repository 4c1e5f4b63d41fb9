// Real traps, forced from outside the package. Each runs in a process of its own, which a hang cannot outlast.
import { describe, expect, test } from "vitest";
import { findBun } from "../../../scripts/lib/bun.mjs";
import { runScript } from "./script.js";

const prelude = `import { createPile, raysDown } from "./tests/web/runtime/pile.js";
  const withWorker = (script) => (file) =>
    file.endsWith(".js") ? "tests/web/runtime/" + script : "dist/" + file;
  const errorOf = (call) => { try { call(); return null; } catch (error) { return error.message; } };
  const rays = raysDown(4096), hits = { distances: new Float32Array(4096) };`;

const report = async (code, program) => JSON.parse(await runScript(prelude + code, program));
const workerTrapped = expect.stringMatching(/stopped, because a worker thread trapped \(RuntimeError: .+\)/);

describe.each([
  ["Node", () => process.execPath],
  ["Bun", findBun],
])("in %s, a worker that traps", (_, findProgram) => {
  test.each(["scene.update(1 / 60)", "scene.raycastBatch(rays, hits)"])(
    "in %s makes that call throw within a second, and stops that instance alone",
    async (call) => {
      const script = `const other = await createPhysics({ threads: 2 });
        const physics = await createPhysics({ threads: 2, wasmUrl: withWorker("trapping-worker.js") });
        const scene = createPile(physics, 2000);
        const ball = scene.addCollider({ type: "dynamic", shapes: [{ type: "sphere", radius: 1 }] });
        let first = null, milliseconds;
        // The caller may finish a call alone, before the worker has claimed anything.
        while (!first) {
          ball.setPosition({ x: 15, y: 3, z: 15 });
          const start = performance.now();
          first = errorOf(() => ${call});
          milliseconds = performance.now() - start;
        }
        const later = [
          () => scene.update(1 / 60),
          () => scene.raycast({ x: 0, y: 9, z: 0 }, { x: 0, y: -1, z: 0 }),
          () => scene.addCollider({ type: "static" }),
          () => scene.stateHash(),
          () => ball.applyImpulse({ x: 0, y: 1, z: 0 }),
          () => ball.setPosition({ x: 0, y: 0, z: 0 }),
          () => physics.createScene(),
        ].map(errorOf);
        later.push(await physics.setThreadCount(2).catch((error) => error.message));
        physics.destroy();
        const elsewhere = errorOf(() => createPile(other, 2000).update(1 / 60));
        other.destroy();
        console.log(JSON.stringify({ first, milliseconds, later, destroyed: physics.destroyed, elsewhere }));`;
      const { milliseconds, ...rest } = await report(script, await findProgram());
      expect(rest).toEqual({
        first: workerTrapped,
        later: Array(8).fill(workerTrapped),
        destroyed: true,
        elsewhere: null,
      });
      expect(milliseconds).toBeLessThan(1000);
    },
  );
});

test("a worker that traps as it starts makes createPhysics reject", async () => {
  const script = `const options = { threads: 2, wasmUrl: withWorker("misplaced-worker.js") };
    console.log(JSON.stringify(await createPhysics(options).catch((error) => error.message)));`;
  expect(await report(script)).toEqual(workerTrapped);
});

test("after the caller traps in a shared loop, the next one throws and does not wait for it", async () => {
  // Takes each function out of the caller's table in turn, until it is the one that the loop runs.
  const script = `let table;
    const instantiate = WebAssembly.instantiate;
    WebAssembly.instantiate = async (...args) => {
      const instance = await instantiate(...args);
      table = instance.exports.__indirect_function_table;
      return instance;
    };
    const scene = createPile(await createPhysics({ threads: 2 }), 10);
    const cast = () => scene.raycastBatch(rays.subarray(0, 7 * 1024), hits);
    let next = null;
    for (let turn = 0; !next; turn++) {
      const entry = turn % table.length, removed = table.get(entry);
      table.set(entry, null);
      const trap = errorOf(cast);
      table.set(entry, removed);
      if (trap) next = errorOf(cast);
    }
    console.log(JSON.stringify(next));`;
  expect(await report(script)).toMatch(/stopped, because an earlier call trapped/);
});

// Situations in which other engines have failed their users, played just as those users met them.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { createPhysics } from "scree-physics";
import { describe, expect, onTestFinished, test } from "vitest";
import { root } from "../../../scripts/lib/process.mjs";
import { serve } from "../../browser/support/server.js";
import { addFloor, addPlayer, feetOf, watchGains } from "../characters/support.js";
import {
  addDynamic,
  addGround,
  addKinematic,
  addStatic,
  box,
  DT,
  expectNear,
  G,
  run,
  sharedEngine,
  sphere,
  vec,
} from "./support.js";

const makeScene = sharedEngine();

test("a wasmUrl that leads to an app's HTML page is refused by its address", async () => {
  const intercept = (_, response) =>
    response.writeHead(200, { "Content-Type": "text/html" }).end("<!doctype html><title>Game</title>");
  const server = await serve(import.meta.dirname, { intercept });
  onTestFinished(() => server.close());
  const loading = createPhysics({ wasmUrl: (file) => `${server.url}assets/${file}` });
  await expect(loading).rejects.toThrow(`${server.url}assets/scree-threads.wasm: it holds an HTML page`);
});

test.each([
  ["with", "physics.destroy();"],
  ["without", ""],
])("a Node script on 2 threads exits within 2 s, %s destroy", async (_, ending) => {
  const script = `import { createPhysics } from "scree-physics";
    const physics = await createPhysics({ threads: 2 });
    const { threadCount } = physics;
    physics.createScene().update(1 / 60);
    ${ending}
    console.log(threadCount, Date.now());`;
  const args = ["--input-type=module", "--eval", script];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: root, timeout: 30_000 });
  // Timed from its last line, since a busy machine may be slow to start it.
  const [threadCount, lastLineAt] = stdout.split(" ").map(Number);
  expect(Date.now() - lastLineAt).toBeLessThan(2000);
  expect(threadCount).toBe(2);
});

test("the default options load and step where a shared maximum over 512 MB is refused", async () => {
  const RealMemory = WebAssembly.Memory;
  onTestFinished(() => {
    WebAssembly.Memory = RealMemory;
  });
  let refusals = 0;
  WebAssembly.Memory = class extends RealMemory {
    constructor(descriptor) {
      if (descriptor.shared && descriptor.maximum * 2 ** 16 > 512 * 2 ** 20) {
        refusals++;
        throw new RangeError("could not allocate memory");
      }
      super(descriptor);
    }
  };
  const physics = await createPhysics();
  onTestFinished(() => physics.destroy());
  const scene = physics.createScene();
  const ball = addDynamic(scene, sphere());
  run(scene, 60);
  expectNear(ball.getLinearVelocity().y, -G, 1e-3);
  expect(refusals).toBeGreaterThan(0);
});

test("a player who only moves down stays on a lift that moveTo takes up and down at 2 m/s", () => {
  const scene = makeScene();
  const lift = addKinematic(scene, box(3, 0.5, 3), vec(0, -0.25, 0));
  const player = addPlayer(scene, "box");
  let top = 0;
  for (let step = 0; step < 240; step++) {
    top += (step < 120 ? 2 : -2) * DT;
    lift.moveTo(vec(0, top - 0.25, 0));
    scene.update(DT);
    player.move(vec(0, -0.1, 0));
    expect(player.grounded, `step ${step}`).toBe(true);
    expectNear(feetOf(player), top, 0.03, `step ${step}`);
  }
});

describe.each([
  ["a plane", addGround],
  ["a box", (scene) => addStatic(scene, box(80, 1, 80), vec(0, -0.5, 0))],
  ["voxels", addFloor],
])("a capsule that starts flush on %s gains 5 cm in each of 600 moves", (_, addFooting) => {
  test.each([
    ["in the open", 0],
    ["pressed against a wall", 0.05],
  ])("%s", (_, push) => {
    const scene = makeScene();
    addFooting(scene);
    if (push > 0) addStatic(scene, box(80, 4, 1), vec(0, 2, 0.8));
    const player = addPlayer(scene, "capsule");
    watchGains(player, vec(0.05, -0.02, push), 600, (gain, _flags, move) =>
      expectNear(gain.x, 0.05, 1e-3, `move ${move}`),
    );
    expectNear(player.getPosition(), vec(30, 0.9, 0), 0.03);
  });
});

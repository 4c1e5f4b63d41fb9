// Records what TypeScript asks of the wasm and what it answers, and has main.cpp play it on the native core.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { compile, nativeBuild } from "../../scripts/lib/cmake.mjs";
import { findToolchain } from "../../scripts/lib/toolchain.mjs";
import { At, Call, InEvent, InEventPoint, InHit, Part } from "../../web/bridge/layout.ts";

/** Their results are addresses or sizes, which differ natively. */
const UNRECORDED = ["locateExchange", "liveBytes", "locate"];
const READ_STAGE = [
  "createHull",
  "buildMesh",
  "buildHeightField",
  "setHeights",
  "readPoses",
  "setRegion",
  "getRegion",
  "setBlockType",
  "raycastBatch",
  "announceTouches",
  "setIgnoredBodies",
];

/** Returns the functions of `core` wrapped, and the function that gives the recording so far. */
function record(core, memory) {
  const heap = { i32: new Int32Array(memory.buffer) };
  const grow = memory.grow.bind(memory);
  memory.grow = (pages) => {
    const before = grow(pages);
    heap.i32 = new Int32Array(memory.buffer);
    return before;
  };
  const base = core[Call.locateExchange]() >> 2;
  let words = new Int32Array(1 << 16);
  let length = 0;
  const write = (items) => {
    if (length + items.length > words.length) {
      const larger = new Int32Array(2 * (length + items.length));
      larger.set(words);
      words = larger;
    }
    words.set(items, length);
    length += items.length;
  };
  const digest = (hash, at, count) => {
    let sum = hash;
    for (let index = at; index < at + count; index++)
      sum = Math.imul(sum ^ (index === base + At.list ? 0 : heap.i32[index]), 0x01000193);
    return sum;
  };
  function digestEvents(hash, scene) {
    const read = (part) => heap.i32[core[Call.locate](scene, part, 0) >> 2];
    let sum = hash;
    for (let index = 0, count = read(Part.EventCount); index < count; index++) {
      const at = (read(Part.Events) >> 2) + index * InEvent.words;
      const points = (read(Part.EventPoints) >> 2) + heap.i32[at + InEvent.firstPoint] * InEventPoint.words;
      sum = digest(
        digest(sum, at, InEvent.words),
        points,
        heap.i32[at + InEvent.pointCount] * InEventPoint.words,
      );
    }
    return sum;
  }

  const known = heap.i32.slice(base, base + At.words);
  const stage = { at: 0, words: 0 };
  const wrap =
    (name) =>
    (...values) => {
      const changes = [];
      for (let index = 0; index < At.words; index++)
        if (heap.i32[base + index] !== known[index]) changes.push(index, heap.i32[base + index]);
      const staged = READ_STAGE.includes(name) ? stage.words : 0;
      write([
        Call[name],
        ...[...values, 0, 0, 0, 0, 0, 0].slice(0, 6),
        changes.length / 2,
        ...changes,
        staged,
      ]);
      write(heap.i32.subarray(stage.at, stage.at + staged));
      const result = core[Call[name]](...values);
      if (name === "openStage") Object.assign(stage, { at: result >> 2, words: Math.ceil(values[0] / 4) });
      let outputs = digest(digest(0, base, At.words), stage.at, staged);
      if (name === "listHits") outputs = digest(outputs, heap.i32[base + At.list] >> 2, result * InHit.words);
      if (name === "step") outputs = digestEvents(outputs, values[0]);
      write([result, outputs]);
      known.set(heap.i32.subarray(base, base + At.words));
      return result;
    };
  const wrapped = core.map((own, call) => (UNRECORDED.includes(Call[call]) ? own : wrap(Call[call])));
  return { wrapped, recording: () => words.slice(0, length) };
}

/** An engine whose calls into the wasm are recorded: a copy of the bundle, beside glue that wraps the real glue. */
async function createRecordedPhysics() {
  const dist = new URL("../../dist/", import.meta.url);
  const copy = new URL(`../../build/recorder/${process.pid}/dist/`, import.meta.url);
  mkdirSync(copy, { recursive: true });
  copyFileSync(new URL("index.js", dist), new URL("index.js", copy));
  writeFileSync(
    new URL("scree-threads.js", copy),
    `import glue from "${new URL("scree-threads.js", dist)}";
     export default async (settings) => globalThis.wrapScreeCore(await glue(settings), settings.wasmMemory);`,
  );
  let recorder;
  globalThis.wrapScreeCore = (bindings, memory) => {
    recorder = record(Object.assign([], bindings), memory);
    return Object.assign(bindings, recorder.wrapped);
  };
  try {
    const { createPhysics } = await import(fileURLToPath(new URL("index.js", copy)));
    const physics = await createPhysics({ threads: 1, wasmUrl: (file) => new URL(file, dist) });
    return { physics, recording: recorder.recording };
  } finally {
    delete globalThis.wrapScreeCore;
    rmSync(new URL("..", copy), { recursive: true });
  }
}

/** Runs `play` on a new engine, and returns all its calls into the wasm, up to the engine's end. */
export async function recordCalls(play) {
  const { physics, recording } = await createRecordedPhysics();
  await play(physics);
  physics.destroy();
  return recording();
}

/** Builds the player. Returns the function that plays a recording, throws if it fails, and gives the last hash. */
export async function buildReplay(sanitize) {
  const build = nativeBuild({ sanitize });
  await compile(await findToolchain(), build, () => {}, "replay");
  return (recording, threads) => {
    const folder = mkdtempSync(join(tmpdir(), "scree-replay-"));
    try {
      writeFileSync(join(folder, "calls"), recording);
      const options = { encoding: "utf8", stdio: "pipe" };
      return execFileSync(
        join(build.folder, "replay"),
        [join(folder, "calls"), String(threads)],
        options,
      ).trim();
    } finally {
      rmSync(folder, { recursive: true });
    }
  };
}

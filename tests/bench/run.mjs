import { fork } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { dirname } from "node:path";
import { parseArgs } from "node:util";
import { engines } from "./engines/index.mjs";
import { mean } from "./quality.mjs";
import { isScree, show, speedup } from "./results.mjs";
import { scenes } from "./scenes.mjs";
import { median, medianSteps, percentile } from "./stats.mjs";

const TIMEOUT_MS = 10 * 60 * 1000;
const FIGURES = ["buildMs", "buildMB", "garbageKB", "startupMs", "bytesPerBody"];

const commonEngines = Object.keys(engines);
const allEngines = [
  ...new Set([...commonEngines, ...Object.values(scenes).flatMap((scene) => scene.engines ?? [])]),
];

const USAGE = `npm run bench -- [options]

  --scenes a,b    ${Object.keys(scenes).join(", ")}
  --engines x,y   ${allEngines.join(", ")}
  --seed N        default 1
  --scale K       multiplies the counts and the area; default 1
  --rounds R      default 3
  --terrain KIND  how peers hold voxels: mesh:16, boxes:16 or voxels:32
  --out FILE      also writes the results as JSON, for tests/bench/report.mjs
  --json          prints that JSON in place of the tables

Every run has a process of its own, and the engines take turns. "ms" is the mean step, or the time for
all the rays; "speedup" is over the fastest peer on one thread. Exits with 1 if a run fails, or Scree a gate.`;

function readArguments() {
  const text = (fallback) => ({ type: "string", default: fallback });
  const { values } = parseArgs({
    options: {
      scenes: text(Object.keys(scenes).join()),
      engines: text(allEngines.join()),
      seed: text("1"),
      scale: text("1"),
      rounds: text("3"),
      terrain: { type: "string" },
      out: { type: "string" },
      json: { type: "boolean" },
      help: { type: "boolean" },
    },
  });
  const names = (option, known) =>
    values[option].split(",").map((name) => {
      if (known.includes(name)) return name;
      throw new RangeError(`--${option} has the unknown name "${name}"`);
    });
  function positive(option) {
    if (Number(values[option]) > 0) return Number(values[option]);
    throw new RangeError(`--${option} must be a positive number, not "${values[option]}"`);
  }
  return {
    ...values,
    scenes: names("scenes", Object.keys(scenes)),
    engines: names("engines", allEngines),
    seed: positive("seed"),
    scale: positive("scale"),
    rounds: positive("rounds"),
  };
}

function runChild(job) {
  const child = fork(new URL("measure.mjs", import.meta.url), [JSON.stringify(job)], {
    stdio: ["ignore", "ignore", "pipe", "ipc"],
    serialization: "advanced", // keeps NaN, which must fail a gate
    timeout: TIMEOUT_MS,
  });
  let [result, stderr] = [null, ""];
  child.on("message", (message) => {
    result = message;
  });
  child.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  return new Promise((resolve) =>
    child.on("close", (code, signal) => {
      const reason =
        stderr.match(/^(page\.\w+: )?\w*Error\b.{0,200}/m)?.[0] ?? `ended with ${signal ?? code}`;
      resolve(result ?? { error: reason });
    }),
  );
}

function jobsFor(scene, { engines: chosen, seed, scale, terrain }) {
  return chosen.flatMap((engine) => {
    const { only, batches } = engines[engine] ?? {};
    if (!(scenes[scene].engines ?? commonEngines).includes(engine) || (only && !only.includes(scene)))
      return [];
    const modes = batches && scene.endsWith("rays") ? [false, true] : [false];
    return modes.map((batched) => ({ seed, scale, terrain, scene, engine, batched }));
  });
}

function summarise(job, rounds) {
  const row = {
    scene: job.scene,
    engine: job.engine + (job.batched ? "-batch" : ""),
    seed: job.seed,
    scale: job.scale,
  };
  const failed = rounds.find((round) => round.error);
  if (failed) return { ...row, valid: false, error: failed.error };
  const steps = medianSteps(rounds.map((round) => round.stepMs));
  const middles = (keys, from) =>
    Object.fromEntries(keys.map((key) => [key, median(from.map((one) => one[key] ?? NaN))]));
  const invalid = rounds.find((round) => !scenes[job.scene].valid(round.quality));
  const { phaseMs, stepsPerSecond } = rounds[0];
  return {
    ...row,
    ms: mean(steps),
    p95Ms: percentile(steps, 0.95),
    roundsMs: rounds.map((round) => mean(round.stepMs)),
    ...middles(stepsPerSecond ? [...FIGURES, "stepsPerSecond"] : FIGURES, rounds),
    phaseMs:
      phaseMs &&
      middles(
        Object.keys(phaseMs),
        rounds.map((round) => round.phaseMs),
      ),
    valid: !invalid,
    quality: (invalid ?? rounds[0]).quality,
  };
}

function printTable(rows) {
  const columns = ["ms", "speedup", "p95Ms", ...FIGURES];
  const line = (name, cells, rest) =>
    console.log(
      `${name.padEnd(22)}${cells.map((cell, i) => cell.padStart(Math.max(8, columns[i].length + 2))).join("")}  ${rest}`,
    );
  const list = (figures) =>
    Object.entries(figures)
      .map(([key, value]) => `${key}=${show(value)}`)
      .join(" ");
  console.log();
  line(rows[0].scene, columns, "gate  quality");
  for (const row of rows) {
    if (row.error) {
      line(`  ${row.engine}`, [], row.error);
      continue;
    }
    const figures = { ...row, speedup: isScree(row) ? speedup(row, rows) : NaN };
    line(
      `  ${row.engine}`,
      columns.map((key) => show(figures[key])),
      `${row.valid ? "pass" : "FAIL"}  ${list(row.quality)}`,
    );
    const pace = row.stepsPerSecond ? `, at ${show(row.stepsPerSecond)} steps a second` : "";
    if (row.phaseMs) line("", [], `ms by phase: ${list(row.phaseMs)}${pace}`);
  }
}

async function run(options) {
  const results = [];
  for (const scene of options.scenes) {
    const jobs = jobsFor(scene, options);
    const rounds = jobs.map(() => []);
    for (let round = 0; round < options.rounds; round++) {
      for (const [i, job] of jobs.entries())
        if (!rounds[i].at(-1)?.error) rounds[i].push(await runChild(job));
    }
    const rows = jobs.map((job, i) => summarise(job, rounds[i]));
    if (rows.length && !options.json) printTable(rows);
    results.push(...rows);
  }
  if (!results.length) throw new RangeError("none of those engines runs those scenes");

  const machine = {
    cpu: cpus()[0]?.model ?? "unknown",
    cores: availableParallelism(),
    node: process.version,
  };
  const json = JSON.stringify({ machine, rounds: options.rounds, results }, null, 2);
  if (options.json) console.log(json);
  if (options.out) {
    mkdirSync(dirname(options.out), { recursive: true });
    writeFileSync(options.out, `${json}\n`);
  }
  process.exitCode = results.some((row) => row.error || (isScree(row) && !row.valid)) ? 1 : 0;
}

try {
  const options = readArguments();
  if (options.help) console.log(USAGE);
  else await run(options);
} catch (error) {
  if (!(error instanceof RangeError) && !error.code?.startsWith("ERR_PARSE_ARGS")) throw error;
  console.error(`${error.message}\n\n${USAGE}`);
  process.exitCode = 2;
}

import { mkdirSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { dirname } from "node:path";
import { findBuild } from "./lib/builds.mjs";
import { Child } from "./lib/child.mjs";
import { command, count, flag, known, positive, text, UsageError } from "./lib/command.mjs";
import { printScene } from "./report/console.mjs";
import { fastestPeer, isOwn, isScree } from "./report/results.mjs";
import { scenes } from "./scenes/index.mjs";
import { defaultEngines, engineNames, jobsFor } from "./timing/jobs.mjs";
import { summarise } from "./timing/summary.mjs";

const usage = `npm run bench -- [options]

  --scenes a,b    ${Object.keys(scenes).join(", ")}
  --engines x,y   ${engineNames.join(", ")}.
                  "fastest" is the peer that has been the fastest on each scene
  --against DIR   also runs another build of Scree, a folder with package.json and dist/
  --seed N        default 1
  --scale K       multiplies the counts and the area; default 1. The gates hold at 1 only
  --rounds R      default 3
  --minutes M     goes through all scenes round by round, and starts no further round of a scene after M minutes
  --contenders    after the first round, leaves out the peers that took over 1.5 times as long as the fastest,
                  unless they have been the fastest before
  --terrain KIND  how peers hold voxels: mesh:16, boxes:16 or voxels:32; default, each peer's best
  --out FILE      also writes the results as JSON, for bench/report.mjs
  --json          prints that JSON in place of the tables

Every run has a process of its own, and the engines take turns. "ms" is the mean step, or the time for all
the rays; "p99Ms" is the slowest step in a hundred; "spike" is the 99th percentile of a step's time divided by the median
of its ten neighbours; "speedup" is over the fastest peer on one thread, and "gain" over the other build.
Exits with 1 if a run fails, or if this build fails a gate.`;

const options = {
  scenes: text(Object.keys(scenes).join()),
  engines: text(),
  against: text(),
  seed: text("1"),
  scale: text("1"),
  rounds: text("3"),
  minutes: text(),
  contenders: flag,
  terrain: text(),
  out: text(),
  json: flag,
};

/** One scene: its jobs, and what each has measured so far. */
class Contest {
  constructor(jobs, onlyContenders) {
    this.entries = jobs.map((job) => ({ job, rounds: [] }));
    this.onlyContenders = onlyContenders;
  }

  /** The entries that get another round. */
  get playing() {
    if (!this.onlyContenders || this.entries[0].rounds.length === 0) return this.entries;
    const { rows } = this;
    const isOut = (row) =>
      !isScree(row) &&
      row.ms > 1.5 * fastestPeer(rows)?.ms &&
      !scenes[row.scene].fastest?.includes(row.engine);
    return this.entries.filter((_, index) => !isOut(rows[index]));
  }

  async playRound() {
    for (const { job, rounds } of this.playing) {
      if (rounds.some((round) => round.error || round.lacks)) continue;
      const child = new Child(new URL("timing/measure.mjs", import.meta.url));
      // Every round plays the same scene, and judging can take longer than playing.
      rounds.push(await child.ask({ ...job, judge: rounds.length === 0 }));
      await child.stop();
    }
  }

  get rows() {
    return this.entries.map(({ job, rounds }) => summarise(job, rounds));
  }
}

async function playByScene(contests, rounds, onFinished) {
  for (const contest of contests) {
    for (let round = 0; round < rounds; round++) await contest.playRound();
    onFinished(contest);
  }
}

/** Every scene gets its first round, however long that takes. */
async function playByRound(contests, rounds, minutes, onFinished) {
  const deadline = performance.now() + 60_000 * minutes;
  for (let round = 0; round < rounds && performance.now() < deadline; round++) {
    console.error(`round ${round + 1}`);
    for (const contest of contests)
      if (round === 0 || performance.now() < deadline) await contest.playRound();
  }
  contests.forEach(onFinished);
}

await command({ usage, options }, async (values) => {
  const chosen = values.engines ?? (values.against ? "scree" : defaultEngines.join());
  const settings = {
    engines: chosen.split(",").map((name) => known("engines", name, engineNames)),
    other: values.against && findBuild(values.against),
    seed: count("seed", values.seed),
    scale: positive("scale", values.scale),
    terrain: values.terrain,
  };
  const rounds = count("rounds", values.rounds);
  const contests = values.scenes
    .split(",")
    .map(
      (name) => new Contest(jobsFor(known("scenes", name, Object.keys(scenes)), settings), values.contenders),
    )
    .filter((contest) => contest.entries.length);
  if (!contests.length) throw new UsageError("none of those engines runs those scenes");

  const onFinished = (contest) => values.json || printScene(contest.rows);
  if (values.minutes) await playByRound(contests, rounds, positive("minutes", values.minutes), onFinished);
  else await playByScene(contests, rounds, onFinished);

  const results = contests.flatMap((contest) => contest.rows).filter((row) => !row.lacks);
  const machine = {
    cpu: cpus()[0]?.model ?? "unknown",
    cores: availableParallelism(),
    node: process.version,
  };
  const json = JSON.stringify({ machine, results }, null, 2);
  if (values.json) console.log(json);
  if (values.out) {
    mkdirSync(dirname(values.out), { recursive: true });
    writeFileSync(values.out, `${json}\n`);
  }
  return !results.some((row) => row.error || (isOwn(row) && row.valid === false));
});

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findBuild, hashFolder, ROOT } from "./lib/builds.mjs";
import { Child } from "./lib/child.mjs";
import { command, count, flag, known, positive, text } from "./lib/command.mjs";
import { scenes } from "./scenes/index.mjs";

/** About the least at which the piles have enough bodies to use a second thread. */
const QUICK_SCALE = 0.15;
/** What decides a digest, besides the build. */
const SOURCES = ["digest", "engines/scree", "galacean", "lib", "scenes", "timing"];

const usage = `node bench/digest.mjs [options]

Prints a digest of each scene: of all poses, velocities, events and ray hits, bit for bit, at every step.

  --against DIR   another build, a folder with package.json and dist/. Names the first step that differs
  --build DIR     the build to digest; default this one
  --quick         at scale ${QUICK_SCALE}
  --threads N     default 1. The other build always runs on one, and so do the Galacean scenes
  --scenes a,b    ${Object.keys(scenes).join(", ")}
  --seed N        default 1
  --scale K       multiplies the counts and the area; default 1
  --cache DIR     where the other build's digests are kept; default build/bench/digests

Exits with 1 if a scene differs or cannot be played.`;

const options = {
  against: text(),
  build: text(ROOT),
  cache: text(join(ROOT, "build/bench/digests")),
  quick: flag,
  threads: text("1"),
  scenes: text(Object.keys(scenes).join()),
  seed: text("1"),
  scale: text(),
};

const digestOf = (value) => createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);

/** Its record(job) resolves to { steps }, { lacks } or { error }. */
function recorder(build, threads) {
  const child = new Child(new URL("digest/record.mjs", import.meta.url));
  return { record: (job) => child.ask({ ...job, build, threads }), stop: () => child.stop() };
}

/** The same on one thread, for each job only once. A record holds while the build, the benchmark and Node do. */
function cachedRecorder(build, cache) {
  const { record, stop } = recorder(build, 1);
  const folders = [join(build.folder, "dist"), ...SOURCES.map((name) => join(ROOT, "bench", name))];
  const sources = [...folders.map(hashFolder), process.version];
  mkdirSync(cache, { recursive: true });
  return {
    async record(job) {
      const file = join(cache, `${job.scene}-${digestOf([sources, job])}.json`);
      if (existsSync(file)) return JSON.parse(readFileSync(file, "utf8"));
      const result = await record(job);
      if (result.error) return result;
      writeFileSync(`${file}.${process.pid}`, JSON.stringify(result));
      renameSync(`${file}.${process.pid}`, file); // so that no reader sees half a file
      return result;
    },
    stop,
  };
}

function describe({ error, lacks, steps }) {
  if (error) return error;
  return lacks ? `lacks ${lacks.join(" and ")}` : digestOf(steps);
}

/** How a record differs from the other build's; null if it does not, or if that build has none. */
function difference(ours, theirs) {
  if (theirs.lacks) return null;
  if (!ours.steps || !theirs.steps) return `cannot be compared; the other build: ${describe(theirs)}`;
  for (const [i, step] of ours.steps.entries()) {
    const parts = Object.keys(step).filter((part) => step[part] !== theirs.steps[i][part]);
    if (parts.length) return `differs from step ${i + 1} of ${ours.steps.length}, in its ${parts.join(", ")}`;
  }
  return null;
}

await command({ usage, options }, async (values) => {
  const names = values.scenes.split(",").map((name) => known("scenes", name, Object.keys(scenes)));
  const scale = positive("scale", values.scale ?? (values.quick ? QUICK_SCALE : 1));
  const seed = count("seed", values.seed);
  const own = recorder(findBuild(values.build), count("threads", values.threads));
  const other = values.against && cachedRecorder(findBuild(values.against), values.cache);

  const faults = [];
  let compared = 0;
  for (const scene of names) {
    const ours = await own.record({ scene, seed, scale });
    const theirs = other && (await other.record({ scene, seed, scale }));
    const differs = theirs && difference(ours, theirs);
    let verdict = differs || "";
    if (ours.steps && theirs?.lacks) verdict = `the other build ${describe(theirs)}`;
    if (ours.steps && theirs?.steps) {
      compared++;
      verdict ||= "same";
    }
    console.log(`${scene.padEnd(20)}${describe(ours)}  ${verdict}`.trimEnd());
    if (ours.error || differs) faults.push(`${scene}: ${ours.error ?? differs}`);
  }
  await own.stop();
  if (other) await other.stop();

  if (faults.length)
    console.log(`\n${faults.length} of ${names.length} scenes fail. The first is ${faults[0]}`);
  else if (other) console.log(`\nThe builds agree bit for bit on the ${compared} scenes that both can run.`);
  return faults.length === 0;
});

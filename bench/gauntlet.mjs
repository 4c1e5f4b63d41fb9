import { engines } from "./engines/index.mjs";
import { trials } from "./gauntlet/trials.mjs";
import { findBuild } from "./lib/builds.mjs";
import { Child } from "./lib/child.mjs";
import { command, count, flag, known, text, UsageError } from "./lib/command.mjs";
import { cellsOf, describeTrial } from "./report/gauntlet.mjs";

const ENGINES = Object.keys(engines).filter((name) => !engines[name].only);

const usage = `node bench/gauntlet.mjs [options]

How true the engines' results are, not how fast: small scenes with a known right answer, one figure each.

  --engines x,y   ${ENGINES.join(", ")}; default scree
  --against DIR   also runs another build of Scree, a folder with package.json and dist/
  --trials a,b    every trial whose name starts so: ${Object.keys(trials).join(", ")}
  --seeds N       a trial that uses random numbers gives the median of N seeds; default 5
  --json          prints JSON in place of the table, for bench/report.mjs

Every engine has its default settings, no damping and no sleep. Jolt and Havok then have no gyroscopic torque,
and Havok has no switch for continuous collision. A star marks the figures nearest the ideal, and "fails" a
collapse or a tangle. Exits with 1 if an engine crashes.`;

const options = {
  engines: text("scree"),
  against: text(),
  trials: text(Object.keys(trials).join()),
  seeds: text("5"),
  json: flag,
};

function trialsStarting(word) {
  const names = Object.keys(trials).filter((name) => name.startsWith(word));
  if (!names.length) throw new UsageError(`--trials has the unknown name "${word}"`);
  return names;
}

const printLine = (name, cells, rest) =>
  console.log(`${name.padEnd(16)}${cells.map((cell) => cell.padStart(13)).join("")}  ${rest}`);

function printRow(row) {
  const cells = cellsOf(row).map(({ text, isBest }) => `${text}${isBest ? "*" : " "}`);
  printLine(row.trial, [`${row.ideal} `, ...cells], describeTrial(row));
  for (const [name, { error }] of Object.entries(row.results)) if (error) console.log(`  ${name}: ${error}`);
}

const keepNonFinite = (_, value) =>
  typeof value === "number" && !Number.isFinite(value) ? String(value) : value;

await command({ usage, options }, async (values) => {
  const runners = values.engines
    .split(",")
    .map((name) => ({ name, engine: known("engines", name, ENGINES) }));
  if (values.against)
    runners.push({ name: "scree@other", engine: "scree", build: findBuild(values.against) });
  const names = new Set(values.trials.split(",").flatMap(trialsStarting));
  const seeds = count("seeds", values.seeds);

  if (!values.json) printLine("trial", ["ideal ", ...runners.map(({ name }) => `${name} `)], "");
  const children = runners.map(() => new Child(new URL("gauntlet/measure.mjs", import.meta.url)));
  const rows = [];
  for (const trial of names) {
    const { about, unit, ideal } = trials[trial];
    const results = {};
    for (const [i, { name, engine, build }] of runners.entries()) {
      results[name] = await children[i].ask({ engine, build, trial, seeds });
    }
    rows.push({ trial, about, unit, ideal, results });
    if (!values.json) printRow(rows.at(-1));
  }
  for (const child of children) await child.stop();
  if (values.json) console.log(JSON.stringify(rows, keepNonFinite, 1));
  return !rows.some((row) => Object.values(row.results).some((result) => result.error));
});

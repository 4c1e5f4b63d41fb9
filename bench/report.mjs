import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./lib/builds.mjs";
import { command, flag, text, UsageError } from "./lib/command.mjs";
import { toChart } from "./report/chart.mjs";
import { toGauntletTable } from "./report/gauntlet.mjs";
import { toTables } from "./report/markdown.mjs";
import { withTables } from "./report/page.mjs";
import { byScene } from "./report/results.mjs";

const PAGE = join(ROOT, "docs/performance.md");
const CHART = join(ROOT, "docs/images/performance.svg");

const usage = `node bench/report.mjs RESULTS.json... [options]

Prints what \`npm run bench -- --out RESULTS.json\` measured, as Markdown.
Of several files, each scene is taken whole from the last that has it: only times from one run compare.

  --gauntlet FILE   also prints what \`node bench/gauntlet.mjs --json > FILE\` measured
  --svg FILE        also draws the chart
  --docs            also rewrites, in docs/performance.md, the chart and those tables that the results fill whole.
                    To drop a row or a column, delete it there first`;

function readRun(file) {
  const run = JSON.parse(readFileSync(file, "utf8"));
  if (!run?.results?.length) throw new UsageError(`${file} holds no benchmark results`);
  return run;
}

function rewriteDocs(run, tables) {
  const { page, written, kept } = withTables(readFileSync(PAGE, "utf8"), tables);
  writeFileSync(PAGE, page);
  if (written.includes("speed")) writeFileSync(CHART, toChart(run));
  for (const { name, lost } of kept)
    console.error(`The ${name} table is left as it was: these results lack ${lost.join(", ")}.`);
}

const options = { gauntlet: text(), svg: text(), docs: flag };

await command({ usage, options, allowPositionals: true }, (values, files) => {
  if (!files.length) throw new UsageError("name a file of results");
  const runs = files.map(readRun);
  const latest = new Map(runs.flatMap(({ results }) => byScene(results)));
  const run = { ...runs.at(-1), results: [...latest.values()].flat() };
  const tables = toTables(run);
  if (values.gauntlet)
    tables.push(["gauntlet", toGauntletTable(JSON.parse(readFileSync(values.gauntlet, "utf8")))]);
  console.log(tables.map(([, markdown]) => markdown).join("\n\n"));
  if (values.svg) writeFileSync(values.svg, toChart(run));
  if (values.docs) rewriteDocs(run, tables);
  return true;
});

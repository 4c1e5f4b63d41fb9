import { readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { toChart } from "./report/chart.mjs";
import { toMarkdown } from "./report/markdown.mjs";

const USAGE = `node bench/report.mjs RESULTS.json... [--svg FILE]

Prints what \`npm run bench -- --out RESULTS.json\` measured as Markdown, and draws it as a chart.
Of several files, each scene is taken whole from the last that has it: only times from one run compare.`;

function readRun(file) {
  const run = JSON.parse(readFileSync(file, "utf8"));
  if (!run?.results?.length) throw new RangeError(`${file} holds no benchmark results`);
  return run;
}

try {
  const { values, positionals } = parseArgs({ options: { svg: { type: "string" } }, allowPositionals: true });
  if (!positionals.length) throw new RangeError("name a file of results");
  const runs = positionals.map(readRun);
  const scenes = new Map();
  for (const { results } of runs) {
    for (const { scene } of results)
      scenes.set(
        scene,
        results.filter((row) => row.scene === scene),
      );
  }
  const run = { ...runs.at(-1), results: [...scenes.values()].flat() };
  if (values.svg) writeFileSync(values.svg, toChart(run));
  process.stdout.write(toMarkdown(run));
} catch (error) {
  console.error(`${error.message}\n\n${USAGE}`);
  process.exitCode = 2;
}

// A run's results as Markdown tables.
import { scenes as definitions } from "../scenes/index.mjs";
import { byScene, fastestPeer, isScree, nameOf, show, speedup } from "./results.mjs";

/** Empty without rows. A column of words is aligned left, and one that is empty throughout is left out. */
export function table(heads, rows, wordColumns = []) {
  if (!rows.length) return "";
  const line = (cells) => `| ${cells.filter((_, i) => rows.some((row) => row[i])).join(" | ")} |`;
  const rule = heads.map((_, i) => (i === 0 || wordColumns.includes(i) ? "---" : "--:"));
  return [heads, rule, ...rows].map(line).join("\n");
}

function time(row) {
  if (!row) return "";
  return row.error ? "error" : show(row.ms) + (row.valid === false ? "\\*" : "");
}

const named = (row) => (row ? `${nameOf(row.engine)} ${time(row)}` : "");
const figure = (value) => (Number.isFinite(value) ? show(value) : "");
const times = (ratio) => (Number.isFinite(ratio) ? `${ratio.toFixed(ratio < 10 ? 1 : 0)}×` : "");

function speedTable(scenes, { machine, results }) {
  const rows = scenes
    .filter(({ of, rows }) => of("scree") && fastestPeer(rows))
    .map(({ name, label, of, rows }) => {
      const fastest = fastestPeer(rows);
      const others = rows.filter((row) => !isScree(row) && row !== fastest);
      const own = [time(of("scree")), time(of("scree-mt"))];
      const lead = times(speedup(of("scree"), rows));
      return [label, definitions[name].work, ...own, named(fastest), lead, others.map(named).join("; ")];
    });
  if (!rows.length) return "";
  const rounds = results.filter((row) => row.roundsMs).map((row) => row.roundsMs.length);
  const range = [...new Set([Math.min(...rounds), Math.max(...rounds)])].join(" to ");
  const caption = `Milliseconds a step, or for all the rays, on ${machine.cpu} with ${machine.cores} cores and Node ${machine.node}.
Seed ${results[0].seed}; rounds: ${range}. A time marked \\* fails the scene's quality gate.`;
  const heads = [
    "scene",
    "work",
    "Scree",
    "Scree, 2 threads",
    "fastest peer",
    "lead on one thread",
    "other peers",
  ];
  return `${caption}\n\n${table(heads, rows, [1, 4, 6])}`;
}

function batchTable(scenes) {
  const rows = scenes
    .filter(({ of }) => of("scree-batch"))
    .map(({ label, of, rows }) => {
      const batch = of("scree-batch");
      return [label, time(batch), time(of("scree-mt-batch")), times(speedup(batch, rows))];
    });
  return table(["scene", "`raycastBatch`", "on 2 threads", "lead on one thread"], rows);
}

function phaseTable(scenes) {
  const rows = scenes
    .filter(({ of }) => of("scree")?.phaseMs)
    .map(({ label, of }) => {
      const { phaseMs, ms, p99Ms, spike, bytesPerBody } = of("scree");
      const figures = [phaseMs.broadPhase, phaseMs.narrowPhase, phaseMs.solver, ms, p99Ms];
      return [label, ...figures.map(figure), times(spike), figure(bytesPerBody)];
    });
  const phases = ["broad phase", "narrow phase", "solver"];
  return table(["scene", ...phases, "mean step", "slowest step in 100", "spike", "bytes a body"], rows);
}

function scaleTable(scenes) {
  const perBody = (row) => row.ms / row.bodyCount;
  const rows = scenes
    .filter(({ of }) => of("scree") && of("scree-large"))
    .map(({ label, of }) => {
      const large = of("scree-large");
      const growth = times(perBody(large) / perBody(of("scree")));
      return [label, figure(large.bodyCount), time(large), figure(large.bytesPerBody), growth];
    });
  return table(["scene", "bodies", "mean step", "bytes a body", "time a body, against scale 1"], rows);
}

/** By Amdahl's law, a gain g on two threads means a serial share of 2 / g - 1. */
function threadTable(scenes) {
  const rows = scenes
    .filter(({ of }) => of("scree-chromium") && of("scree-mt-chromium"))
    .map(({ label, of }) => {
      const [one, two] = [of("scree-chromium"), of("scree-mt-chromium")];
      const serial = Math.min(1, Math.max(0, (2 * two.ms) / one.ms - 1));
      const gains = [4, 8].map((cores) => times(1 / (serial + (1 - serial) / cores)));
      return [label, time(one), time(two), times(one.ms / two.ms), `${Math.round(100 * serial)}%`, ...gains];
    });
  return table(["scene", "1 thread", "2 threads", "gain", "serial share", "4 cores", "8 cores"], rows);
}

const isDestruction = (name) =>
  definitions[name].engines && definitions[name].needs?.includes("voxel bodies");

function destructionTable(scenes) {
  const rows = scenes
    .filter(({ name, of }) => isDestruction(name) && of("scree"))
    .map(({ name, label, of }) => {
      const row = of("scree");
      return [label, definitions[name].work, time(row), figure(row.p99Ms), figure(row.quality?.worstMs)];
    });
  return table(["scene", "work", "mean", "slowest in 100", "slowest"], rows, [1]);
}

/** The rows that no other table shows: those of Galacean, and of another build. */
function otherTable(scenes) {
  const rows = scenes.flatMap(({ name, label, rows }) =>
    rows
      .filter((row) => (definitions[name].engines && !isDestruction(name)) || row.engine.endsWith("@other"))
      .map((row) => [label, row.engine, time(row), figure(row.phaseMs?.simulate), figure(row.phaseMs?.sync)]),
  );
  return table(["scene", "engine", "ms", "simulating", "syncing"], rows, [1]);
}

/** The tables for which the run has figures, by the names that mark their places in docs/performance.md. */
export function toTables(run) {
  const scenes = byScene(run.results).map(([name, rows]) => ({
    name,
    label: `\`${name}\``,
    rows,
    of: (engine) => rows.find((row) => row.engine === engine),
  }));
  const makers = {
    speed: speedTable,
    batches: batchTable,
    threads: threadTable,
    phases: phaseTable,
    scale: scaleTable,
    destruction: destructionTable,
    others: otherTable,
  };
  return Object.entries(makers)
    .map(([name, make]) => [name, make(scenes, run)])
    .filter(([, markdown]) => markdown);
}

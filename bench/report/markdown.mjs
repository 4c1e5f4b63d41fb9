// A run's results as Markdown tables.
import { byScene, fastestPeer, isScree, show, speedup } from "./results.mjs";

const NAMES = {
  scree: "Scree",
  "scree-mt": "Scree, 2 threads",
  rapier: "Rapier",
  jolt: "Jolt",
  "jolt-mt": "Jolt, 2 threads",
  "jolt-scalar": "Jolt, no SIMD",
  havok: "Havok",
};
const MAIN_COLUMNS = ["scree", "scree-mt", "rapier", "jolt", "jolt-mt", "havok"];

export const nameOf = (engine) => NAMES[engine] ?? engine;

function table(heads, rows) {
  if (!rows.length) return [];
  const line = (cells) => `| ${cells.join(" | ")} |`;
  return [[line(heads), line(heads.map((_, i) => (i ? "--:" : "---"))), ...rows.map(line)].join("\n")];
}

function time(row) {
  if (!row) return "";
  return row.error ? "error" : show(row.ms) + (row.valid ? "" : "\\*");
}

const times = (ratio) => (Number.isFinite(ratio) ? `${ratio.toFixed(ratio < 10 ? 2 : 0)}×` : "");
const words = (camelCase) => camelCase.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

export function toMarkdown({ machine, rounds, results }) {
  const scenes = byScene(results).map(([scene, rows]) => ({
    label: `\`${scene}\``,
    rows,
    of: (engine) => rows.find((row) => row.engine === engine),
  }));
  const columns = MAIN_COLUMNS.filter((engine) => results.some((row) => row.engine === engine));
  const inChromium = (row) => row.engine.endsWith("-chromium");
  const phases = Object.keys(results.find((row) => row.phaseMs)?.phaseMs ?? {});

  const main = scenes
    .filter(({ of }) => columns.some(of))
    .map(({ label, rows, of }) => [
      label,
      ...columns.map((engine) => time(of(engine))),
      of("scree") ? times(speedup(of("scree"), rows)) : "",
    ]);
  const others = scenes.flatMap(({ label, rows }) =>
    rows
      .filter((row) => !columns.includes(row.engine) && !inChromium(row))
      .map((row) => [
        label,
        row.engine,
        time(row),
        isScree(row) && fastestPeer(rows) ? times(speedup(row, rows)) : "",
      ]),
  );
  const byPhase = scenes
    .filter(({ of }) => of("scree")?.phaseMs)
    .map(({ label, of }) => [
      label,
      ...phases.map((phase) => show(of("scree").phaseMs[phase])),
      show(of("scree").bytesPerBody),
    ]);
  const browser = scenes
    .filter(({ rows }) => rows.some(inChromium))
    .map(({ label, of }) => {
      const [one, two] = [of("scree-chromium"), of("scree-mt-chromium")];
      return [label, time(one), time(two), times(one?.ms / two?.ms), show((one ?? two).stepsPerSecond)];
    });

  const { seed, scale } = results[0];
  return `${[
    `Milliseconds, on ${machine.cpu} with ${machine.cores} cores and Node ${machine.node}; seed ${seed}, scale ${scale}, rounds ${rounds}. A time marked \\* fails the quality gate.`,
    ...table(["scene", ...columns.map(nameOf), "Scree over the fastest peer, one thread each"], main),
    ...table(["scene", "engine", "ms", "over the fastest peer"], others),
    ...table(["Scree, one thread", ...phases.map(words), "bytes a body"], byPhase),
    ...table(["Chromium's main thread", "1 thread", "2 threads", "gain", "steps a second"], browser),
  ].join("\n\n")}\n`;
}

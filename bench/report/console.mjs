// One scene's rows as a table for the terminal.
import { scenes } from "../scenes/index.mjs";
import { isScree, show, speedup } from "./results.mjs";

const COLUMNS = [
  "ms",
  "speedup",
  "aim",
  "gain",
  "p99Ms",
  "spike",
  "bytesPerBody",
  "buildMs",
  "buildMB",
  "garbageKB",
  "startupMs",
];
const GATE = new Map([
  [true, "pass"],
  [false, "FAIL"],
  [null, "none"],
]);

function printLine(name, cells, rest) {
  const padded = cells.map((cell, i) => cell.padStart(Math.max(8, COLUMNS[i].length + 2)));
  console.log(`${name.padEnd(24)}${padded.join("")}  ${rest}`);
}

const list = (figures) =>
  Object.entries(figures)
    .map(([key, value]) => `${key}=${show(value)}`)
    .join(" ");

/** The speedup that a row should reach. On two threads, that is the aim of threads times what one thread did. */
function aimOf({ scene, engine }, rows) {
  const { aim, threadAim = 1 } = scenes[scene];
  const single = rows.find((row) => row.engine === "scree");
  if (engine === "scree-mt" && aim && single) return threadAim * speedup(single, rows);
  return engine === "scree" ? aim : NaN;
}

export function printScene(rows) {
  console.log();
  printLine(rows[0].scene, COLUMNS, "gate  quality");
  for (const row of rows) {
    const name = `  ${row.engine}`;
    if (row.error || row.lacks) {
      printLine(name, [], row.error ?? `lacks ${row.lacks.join(" and ")}`);
      continue;
    }
    const other = rows.find(({ engine }) => engine === `${row.engine}@other`);
    const figures = {
      ...row,
      aim: aimOf(row, rows),
      speedup: isScree(row) ? speedup(row, rows) : NaN,
      gain: other?.ms / row.ms,
    };
    const cells = COLUMNS.map((key) => show(figures[key]));
    printLine(name, cells, `${GATE.get(row.valid)}  ${list(row.quality)}`);
    const pace = row.stepsPerSecond ? `, at ${show(row.stepsPerSecond)} steps a second` : "";
    if (row.phaseMs) printLine("", [], `ms by phase: ${list(row.phaseMs)}${pace}`);
  }
}

// The gauntlet's results, as a Markdown table and for the console.
import { FAILS } from "../gauntlet/stage.mjs";
import { table } from "./markdown.mjs";
import { nameOf } from "./results.mjs";

const round = (n) => (Math.abs(n) >= 100 ? Math.round(n) : Number(Number(n.toFixed(2)).toPrecision(3)));

/** Each engine's figure in one trial as it is shown, and whether none is nearer the ideal. */
export function cellsOf({ ideal, results }) {
  const figures = Object.values(results).map((result) =>
    result.error ? "error" : round(Number(result.figure)),
  );
  const misses = figures.map((figure) => Math.abs(figure - ideal));
  const least = figures.length > 1 ? Math.min(Number.MAX_VALUE, ...misses.filter(Number.isFinite)) : NaN;
  return figures.map((figure, i) => ({
    text: figure === FAILS ? "fails" : `${figure}`,
    isBest: misses[i] === least,
  }));
}

export const describeTrial = ({ about, unit }) => (unit ? `${about} (${unit})` : about);

export function toGauntletTable(trials) {
  const rows = trials.map((row) => {
    const cells = cellsOf(row).map(({ text, isBest }) => (isBest ? `**${text}**` : text));
    return [`\`${row.trial}\``, describeTrial(row), `${row.ideal}`, ...cells];
  });
  return table(["trial", "figure", "ideal", ...Object.keys(trials[0].results).map(nameOf)], rows, [1]);
}

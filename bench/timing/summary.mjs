// Makes one row of results from the rounds of a job.
import { mean } from "../judge/quality.mjs";
import { median, medianSteps, overNeighbours, percentile } from "../lib/stats.mjs";
import { scenes } from "../scenes/index.mjs";

const FIGURES = [
  "buildMs",
  "buildMB",
  "garbageKB",
  "startupMs",
  "bodyCount",
  "bytesPerBody",
  "stepsPerSecond",
];

const medians = (keys, records) =>
  Object.fromEntries(keys.map((key) => [key, median(records.map((record) => record[key] ?? NaN))]));

/** `valid` is whether the result passes the scene's gate, or null at a scale where there is none. */
export function summarise({ scene, name, seed, scale }, rounds) {
  const row = { scene, engine: name, seed, scale };
  const unfinished = rounds.find((round) => round.error || round.lacks);
  if (unfinished) return { ...row, ...unfinished };

  const steps = medianSteps(rounds.map((round) => round.stepMs));
  const [{ quality, phaseMs }] = rounds;
  const phases = rounds.map((round) => round.phaseMs);
  return {
    ...row,
    ms: mean(steps),
    p99Ms: percentile(steps, 0.99),
    spike: percentile(overNeighbours(steps), 0.99),
    roundsMs: rounds.map((round) => mean(round.stepMs)),
    ...medians(FIGURES, rounds),
    phaseMs: phaseMs && medians(Object.keys(phaseMs), phases),
    valid: scale === 1 ? scenes[scene].valid(quality) : null,
    quality,
  };
}

export function percentile(values, fraction) {
  const sorted = [...values].sort((a, b) => a - b);
  const at = fraction * (sorted.length - 1);
  return (sorted[Math.floor(at)] + sorted[Math.ceil(at)]) / 2;
}

export const median = (values) => percentile(values, 0.5);

/** Each step's median over the rounds: noise goes, and a step that is always slow stays slow. */
export const medianSteps = (rounds) =>
  rounds[0].map((_, step) => median(rounds.map((stepMs) => stepMs[step])));

/** Each step's time over the median of the five before it and the five after. */
export const overNeighbours = (steps) =>
  steps.map((ms, i) => ms / median([...steps.slice(Math.max(0, i - 5), i), ...steps.slice(i + 1, i + 6)]));

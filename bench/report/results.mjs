// What the console table, the Markdown and the chart all read from a run's rows.

const NAMES = {
  scree: "Scree",
  "scree-mt": "Scree, 2 threads",
  rapier: "Rapier",
  jolt: "Jolt",
  "jolt-mt": "Jolt, 2 threads",
  "jolt-scalar": "Jolt, no SIMD",
  havok: "Havok",
  physx: "PhysX",
};

export const nameOf = (engine) => NAMES[engine] ?? engine;

export const isScree = (row) => row.engine.startsWith("scree");

/** Whether a row is of this build of Scree, and not of the one that `--against` names. */
export const isOwn = (row) => isScree(row) && !row.engine.endsWith("@other");

/** Three significant digits, and a dash for a figure that was not taken. */
export function show(value) {
  if (!Number.isFinite(value)) return "-";
  return Math.abs(value) >= 100
    ? Math.round(value).toLocaleString("en-US")
    : String(Number(value.toPrecision(3)));
}

/** The rows of each scene, in the run's order. */
export function byScene(rows) {
  const names = [...new Set(rows.map((row) => row.scene))];
  return names.map((scene) => [scene, rows.filter((row) => row.scene === scene)]);
}

/** Of one scene's rows, the quickest peer on one thread. A peer's time counts whether it passes the gate or not. */
export function fastestPeer(rows) {
  const peers = rows.filter((row) => !isScree(row) && !row.engine.endsWith("-mt") && !row.error);
  return peers.sort((a, b) => a.ms - b.ms)[0];
}

/** How many times as fast as that peer a row is; NaN if there is no peer, or Scree failed the gate. */
export function speedup(row, rows) {
  return isScree(row) && row.valid === false ? NaN : fastestPeer(rows)?.ms / row.ms;
}

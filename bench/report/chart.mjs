// A run's results as an SVG bar chart: each engine's speed over the fastest peer's, scene by scene.
import { UsageError } from "../lib/command.mjs";
import { byScene, fastestPeer, isScree, nameOf, show, speedup } from "./results.mjs";

const COLOURS = {
  "scree-mt": "#8f3410",
  scree: "#e0661f",
  havok: "#3d6fa6",
  rapier: "#79a6cf",
  jolt: "#5f8f7b",
  physx: "#8a76b0",
  "fast-voxel-raycast": "#9a9a9a",
};
const [WIDTH, LEFT, RIGHT, TOP, BAR, GAP] = [860, 120, 250, 44, 13, 12];
/** Longer bars are cut here, so that one scene does not flatten the rest. Their labels stay true. */
const LONGEST = 8;

const text = (x, y, content, attributes = "") =>
  `<text x="${x.toFixed(1)}" y="${y}"${attributes}>${content}</text>`;

export function toChart({ results }) {
  const groups = byScene(results)
    .filter(([, rows]) => fastestPeer(rows) && rows.some((row) => row.engine === "scree"))
    .map(([scene, rows]) => ({
      scene,
      bars: Object.keys(COLOURS)
        .flatMap((engine) => rows.filter((row) => row.engine === engine && !row.error))
        .map((row) => ({ row, ratio: speedup(row, rows) || 0 })),
    }));
  if (!groups.length) throw new UsageError("no scene has both scree and a peer");

  const end = Math.min(
    LONGEST,
    Math.ceil(Math.max(...groups.flatMap(({ bars }) => bars.map((bar) => bar.ratio)))),
  );
  const xOf = (ratio) => LEFT + ((WIDTH - LEFT - RIGHT) * Math.min(ratio, end)) / end;
  const marks = [];
  let y = TOP;
  for (const { scene, bars } of groups) {
    marks.push(text(LEFT - 8, y + (bars.length * BAR) / 2 + 4, scene, ' text-anchor="end" font-size="13"'));
    for (const { row, ratio } of bars) {
      const width = (xOf(ratio) - LEFT).toFixed(1);
      const lead = isScree(row) && row.valid !== false ? `${ratio.toFixed(1)}× ` : "";
      const label = `${lead}${nameOf(row.engine)}: ${show(row.ms)} ms${row.valid === false ? ", fails the gate" : ""}`;
      marks.push(
        `<rect x="${LEFT}" y="${y}" width="${width}" height="${BAR - 2}" fill="${COLOURS[row.engine]}"/>`,
      );
      marks.push(text(xOf(ratio) + 5, y + 9, label, isScree(row) ? ' font-weight="bold"' : ""));
      y += BAR;
    }
    y += GAP;
  }
  const ticks = Array.from({ length: end + 1 }, (_, ratio) => [
    `<path d="M${xOf(ratio).toFixed(1)} ${TOP - 4}V${y}" stroke="#e4e4e4"/>`,
    text(xOf(ratio), y + 14, `${ratio}×`, ' text-anchor="middle"'),
  ]).flat();
  const title = "Speed over the fastest peer on one thread (longer is faster)";
  return `${[
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${y + 24}" font-family="sans-serif" font-size="10.5" fill="#222">`,
    `<title>${title}</title>`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    text(LEFT, 24, title, ' font-size="15"'),
    ...ticks,
    ...marks,
    "</svg>",
  ].join("\n")}\n`;
}

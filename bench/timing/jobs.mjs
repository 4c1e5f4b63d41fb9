// Which engines run a scene, and how. A job is what one process measures; its `name` labels its row.
import { engines } from "../engines/index.mjs";
import { scenes } from "../scenes/index.mjs";

const ofScenes = Object.values(scenes).flatMap((scene) => scene.engines ?? []);

export const engineNames = [...new Set([...Object.keys(engines), ...ofScenes, "fastest"])];
export const defaultEngines = engineNames.filter((name) => name !== "fastest" && !engines[name]?.like);

function runs(name, scene) {
  if (scenes[scene].engines) return scenes[scene].engines.includes(name);
  const engine = engines[name];
  return Boolean(engine) && (engine.only?.includes(scene) ?? !engine.lacks?.includes(scene));
}

export function jobsFor(scene, { engines: chosen, other, seed, scale, terrain }) {
  const names = chosen.flatMap((name) => (name === "fastest" ? (scenes[scene].fastest ?? []) : [name]));
  return [...new Set(names)]
    .filter((name) => runs(name, scene))
    .flatMap((name) => {
      const { like = name, scale: factor = 1, inChromium, batches } = engines[name] ?? {};
      const job = { name, scene, engine: like, seed, scale: factor * scale, terrain, inChromium };
      return batches && scene.endsWith("rays")
        ? [job, { ...job, name: `${name}-batch`, batched: true }]
        : [job];
    })
    .flatMap((job) => {
      const hasTwin = other && job.engine.startsWith("scree") && !job.inChromium;
      return hasTwin ? [job, { ...job, name: `${job.name}@other`, build: other }] : [job];
    });
}

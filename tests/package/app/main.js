import { createPhysics } from "scree-physics";
import { probe, probeWorker } from "./probe.js";

globalThis.probe = (options) => probe(createPhysics, options);
globalThis.probeInWorker = (options) =>
  probeWorker(new Worker(new URL("./worker.js", import.meta.url), { type: "module" }), options);

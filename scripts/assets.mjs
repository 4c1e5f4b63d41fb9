// Writes the models that the demo and the examples load. They are committed, so run it only after changing one.
//   node scripts/assets.mjs
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildLevel, toGlb } from "./assets/level.mjs";
import { buildPavilion } from "./assets/pavilion.mjs";
import { root } from "./lib/process.mjs";

writeFileSync(join(root, "examples/glb/level.glb"), await toGlb(buildLevel()));
writeFileSync(join(root, "web/demo/assets/pavilion.vox"), buildPavilion());

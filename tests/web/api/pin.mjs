// Rewrites the pinned hash, after a change that is meant to alter results.
import { writeFileSync } from "node:fs";
import { createPhysics } from "scree-physics";
import { runAllFeatures } from "./all-features.js";

const physics = await createPhysics({ threads: 1 });
const line = `export const pinnedHash = "${runAllFeatures(physics)}";\n`;
physics.destroy();
writeFileSync(new URL("all-features-hash.js", import.meta.url), `// Written by \`npm run pin\`.\n${line}`);
process.stdout.write(line);

// Rewrites docs/api from the types.
import { join } from "node:path";
import { main, root } from "./lib/process.mjs";
import { writeReference } from "./lib/reference.mjs";

await main(() => writeReference(join(root, "docs/api")));

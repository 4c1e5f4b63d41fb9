// Makes a fresh clone ready: installs the toolchain and the npm packages if it must, then builds.
// Needs no package itself.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readText, replaceFile, withLock } from "./lib/files.mjs";
import { main, root, run } from "./lib/process.mjs";
import { runTimed, timed } from "./lib/progress.mjs";
import { findToolchain } from "./lib/toolchain.mjs";

await main(async () => {
  // First, so that a machine that cannot build hears so before anything is downloaded.
  await findToolchain();
  const wanted = createHash("sha256")
    .update(readFileSync(join(root, "package-lock.json")))
    .digest("hex");
  const marker = join(root, "node_modules/.installed");
  await withLock(join(root, "build/npm.lock"), async () => {
    if (readText(marker) === wanted) return;
    const args = ["ci", "--ignore-scripts", "--include=dev", "--no-audit"];
    await runTimed("installing the npm packages", "npm", args);
    replaceFile(marker, wanted);
  });
  await timed("building the package", () => run(process.execPath, ["scripts/build.mjs"]));
});

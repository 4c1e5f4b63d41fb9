// Makes a fresh clone ready: installs the npm packages if it must, then builds. Needs no package itself.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readText, replaceFile, withLock } from "./lib/files.mjs";
import { log, main, root, run } from "./lib/process.mjs";

await main(async () => {
  const wanted = createHash("sha256")
    .update(readFileSync(join(root, "package-lock.json")))
    .digest("hex");
  const marker = join(root, "node_modules/.installed");
  await withLock(join(root, "build/npm.lock"), () => {
    if (readText(marker) === wanted) return;
    log("installing the npm packages");
    run("npm", ["ci", "--ignore-scripts", "--include=dev", "--no-audit"]);
    replaceFile(marker, wanted);
  });
  run(process.execPath, ["scripts/build.mjs"]);
});

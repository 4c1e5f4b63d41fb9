// Runs the linters and the test suites, or with --long the slow tests alone;
// scripts/setup.mjs has built the package.
//   node scripts/test.mjs [--long]
import { findChromium, findFirefox } from "./lib/browsers.mjs";
import { findBun } from "./lib/bun.mjs";
import { log, main, run, runAll, runTool } from "./lib/process.mjs";

const native = (/** @type {string[]} */ ...args) => run(process.execPath, ["scripts/native.mjs", ...args]);
const vitest = (/** @type {string[]} */ ...args) => runTool("vitest", ["run", ...args]);

/** @type {Record<string, () => void>} */
const suites = process.argv.includes("--long")
  ? {
      "native, long": () => native("--long"),
      "native under ASan and UBSan": () => native("--sanitize", "address"),
      "native under TSan": () => native("--sanitize", "thread"),
      "Node, long": () => vitest("--project", "long"),
    }
  : {
      linters: () => run(process.execPath, ["scripts/lint.mjs"]),
      native: () => native(),
      "Node, Bun, browsers and package": () =>
        vitest("--project", "node", "--project", "browser", "--project", "package"),
    };

await main(async () => {
  log(`browsers: ${await findChromium()}, ${await findFirefox()}`);
  log(`Bun: ${await findBun()}`);
  await runAll("test", suites);
});

// Runs the test suites; scripts/setup.mjs has built the package.
//   node scripts/test.mjs [--long]
import { findChromium, findFirefox } from "./lib/browsers.mjs";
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
      native: () => native(),
      "Node, browsers and package": () =>
        vitest("--project", "node", "--project", "browser", "--project", "package"),
    };

await main(async () => {
  log(`browsers: ${await findChromium()}, ${await findFirefox()}`);
  await runAll("test", suites);
});

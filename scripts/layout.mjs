// Writes web/bridge/layout.ts from the C++ definitions, or with --check fails if it is out of date.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { compile, nativeBuild } from "./lib/cmake.mjs";
import { readText, replaceFile } from "./lib/files.mjs";
import { Failure, main, root } from "./lib/process.mjs";
import { findToolchain } from "./lib/toolchain.mjs";

await main(async () => {
  const build = nativeBuild({ folder: join(root, "build/layout") });
  let text = "";
  const print = () => {
    const printed = execFileSync(join(build.folder, "print_layout"), { encoding: "utf8" });
    // C writes 1e+18 and 1e-09, where the formatter wants 1e18 and 1e-9.
    text = printed.replace(/(\d)e\+?(-?)0*(\d)/g, "$1e$2$3");
  };
  await compile(await findToolchain(), build, print, "print_layout");
  const file = join(root, "web/bridge/layout.ts");
  if (!process.argv.includes("--check")) replaceFile(file, text);
  else if (readText(file) !== text)
    throw new Failure("web/bridge/layout.ts is out of date: run `npm run layout`");
});

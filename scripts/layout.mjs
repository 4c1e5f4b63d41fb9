// Writes web/api/layout.ts from the C++ definitions, or with --check fails if it is out of date.

import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { readText, replaceFile } from "./lib/files.mjs";
import { Failure, main, root, run } from "./lib/process.mjs";
import { findToolchain } from "./lib/toolchain.mjs";

await main(async () => {
  const { headers } = await findToolchain();
  const program = join(root, "build/print-layout");
  mkdirSync(join(root, "build"), { recursive: true });
  const flags = ["-std=c++20", "-Wno-invalid-offsetof", "-DSCREE_THREADS=0", "-Isrc", `-I${headers}`];
  run(process.env.CXX ?? "c++", [...flags, "bindings/layout/print.cpp", "-o", program]);
  const text = execFileSync(program, { encoding: "utf8" });
  const file = join(root, "web/api/layout.ts");
  if (!process.argv.includes("--check")) replaceFile(file, text);
  else if (readText(file) !== text)
    throw new Failure("web/api/layout.ts is out of date: run `npm run layout`");
});

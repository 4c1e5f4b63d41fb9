// npm run example -- [file.vox]
import { readFile } from "node:fs/promises";
import { dropOnLevel } from "./level.js";

const path = process.argv[2];
try {
  const passed = await dropOnLevel(path ? await readFile(path) : undefined, console.log);
  process.exitCode = passed ? 0 : 1;
} catch (error) {
  console.error(`${path ?? "example"}: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}

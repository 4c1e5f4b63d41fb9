import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect } from "vitest";
import { root } from "../../../scripts/lib/process.mjs";

/** Runs a script in a Node, or a Bun, of its own. It fails unless that exits by itself, with 0. */
export async function runScript(code, program = process.execPath) {
  const flags = program === process.execPath ? ["--expose-gc", "--input-type=module"] : [];
  // By its path, since Bun would follow tsconfig.json from the package's name to the sources.
  const args = [...flags, "--eval", `import { createPhysics } from "./dist/index.js";${code}`];
  const { stdout, stderr } = await promisify(execFile)(program, args, {
    cwd: root,
    timeout: 30_000,
    killSignal: "SIGKILL",
  });
  expect(stderr).toBe("");
  return stdout.trim();
}

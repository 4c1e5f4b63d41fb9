// Runs a TypeScript program in Node, against the built package.
//   node scripts/example.mjs PROGRAM.ts [ARGUMENT ...]
import { basename, dirname, join, resolve } from "node:path";
import { build } from "esbuild";
import { main, root, run } from "./lib/process.mjs";

const [source = "", ...args] = process.argv.slice(2);

await main(async () => {
  const entry = resolve(source);
  const outfile = join(root, "build/examples", basename(dirname(entry)), `${basename(entry, ".ts")}.js`);
  await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    packages: "external",
    // Without the project's `paths`, "scree-physics" is the built package.
    tsconfigRaw: {},
  });
  // npm runs a script in the project's folder, but paths in the arguments are the caller's.
  run(process.execPath, [outfile, ...args], { cwd: process.env.INIT_CWD ?? process.cwd() });
});

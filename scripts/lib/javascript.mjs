// Turns web/ into the JavaScript and the types of dist/.
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { build, transformSync } from "esbuild";
import { listFiles, readText, replaceFile } from "./files.mjs";
import { internalNames } from "./internal-names.mjs";
import { Failure, root } from "./process.mjs";

/** Each is bundled by itself into one file of dist/, so that a page asks for few files. */
export const bundles = {
  index: {
    source: "web/index.ts",
    output: "index.js",
    external: ["./scree-single.js", "./scree-threads.js"],
  },
  worker: { source: "web/runtime/worker.ts", output: "scree-worker.js", external: [] },
  galacean: { source: "web/galacean/index.ts", output: "galacean/index.js", external: ["../index.js"] },
  rigs: { source: "web/rigs/index.ts", output: "rigs/index.js", external: [] },
  three: { source: "web/three/index.ts", output: "three/index.js", external: [] },
  react: {
    source: "web/react/index.ts",
    output: "react/index.js",
    external: ["../index.js", "../three/index.js"],
  },
  vox: { source: "web/vox/index.ts", output: "vox/index.js", external: [] },
};

/** @satisfies {import("esbuild").BuildOptions} */
const common = { absWorkingDir: root, format: "esm", target: "es2022", minifySyntax: true, write: false };

/**
 * Bundles without checking types. One that fails does not hold back the others.
 * @param {string} destination
 * @returns {Promise<string[]>} the files written
 */
export async function buildBundles(destination) {
  const results = await Promise.allSettled(
    Object.values(bundles).map(async ({ source, output, external }) => {
      const outfile = join(destination, output);
      const {
        outputFiles: [bundled],
      } = await build({
        ...common,
        entryPoints: [join(root, source)],
        outfile,
        tsconfig: "tsconfig.build.json",
        bundle: true,
        sourcemap: "inline",
        packages: "external",
        plugins: [keepImports(external)],
      });
      // In a pass of its own, since esbuild does not inline the members of enums whose names it shortens.
      const { outputFiles } = await build({
        ...common,
        stdin: { contents: bundled.contents, resolveDir: dirname(outfile), sourcefile: basename(outfile) },
        outfile,
        mangleProps:
          source === bundles.index.source ? new RegExp(`^(${internalNames.join("|")})$`) : undefined,
        sourcemap: true,
      });
      for (const file of outputFiles) replaceFile(file.path, file.contents);
      return outputFiles.map((file) => file.path);
    }),
  );
  const failed = Object.keys(bundles).filter((_, index) => results[index]?.status === "rejected");
  if (failed.length > 0) throw new Failure(`could not bundle ${failed.join(", ")}; the rest is built`);
  return results.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
}

/**
 * @param {string | Uint8Array} code
 * @param {Record<string, string>} [define] globals to replace
 */
export function minify(code, define = {}) {
  return transformSync(code, { minify: true, format: "esm", target: "es2022", define }).code;
}

/**
 * Minifies Emscripten's glue, less the code by which it would run as a pthread: workers never load it.
 * @param {string} glue
 */
export function minifyGlue(glue) {
  const code = glue.replace(/var ENVIRONMENT_IS_PTHREAD=[^;]*;/, "").replace(/^var isPthread =.*/ms, "");
  return minify(code, { ENVIRONMENT_IS_PTHREAD: "false" });
}

/**
 * Leaves these imports as they are written, which is where their files lie in dist/.
 * @param {string[]} paths
 * @returns {import("esbuild").Plugin}
 */
function keepImports(paths) {
  return {
    name: "keep-imports",
    setup(bundler) {
      bundler.onResolve({ filter: /^\./ }, ({ path }) =>
        paths.includes(path) ? { path, external: true } : null,
      );
    },
  };
}

/**
 * Checks the types of the package and writes its declarations, unless no source has changed.
 * @param {string} destination
 * @returns {Promise<string[]>} the declaration files
 */
export async function buildTypes(destination) {
  const config = join(root, "tsconfig.build.json");
  const sources = listFiles(join(root, "web")).filter((path) => !relative(root, path).startsWith("web/demo"));
  const hash = createHash("sha256").update(destination);
  for (const path of [config, join(root, "tsconfig.json"), ...sources])
    hash.update(path).update(readFileSync(path));
  const digest = hash.digest("hex");
  const record = join(root, "build/types.txt");
  const [lastDigest, ...lastFiles] = (readText(record) ?? "").split("\n");
  if (lastDigest === digest && lastFiles.every((path) => existsSync(path))) return lastFiles;

  const { default: ts } = await import("typescript");
  const json = ts.readConfigFile(config, ts.sys.readFile).config;
  const parsed = ts.parseJsonConfigFileContent(
    json,
    ts.sys,
    dirname(config),
    { outDir: destination },
    config,
  );
  const program = ts.createProgram(parsed.fileNames, parsed.options);
  /** @type {string[]} */
  const files = [];
  const emitted = program.emit(undefined, (path, text) => {
    replaceFile(path, text);
    files.push(path);
  });
  const errors = [...parsed.errors, ...ts.getPreEmitDiagnostics(program), ...emitted.diagnostics];
  if (errors.length > 0) {
    const host = ts.createCompilerHost(parsed.options);
    throw new Failure(`the package has type errors\n${ts.formatDiagnostics(errors, host)}`);
  }
  replaceFile(record, [digest, ...files].join("\n"));
  return files;
}

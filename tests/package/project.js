// A user's project, with the package installed in it.
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { root } from "../../scripts/lib/process.mjs";

/** The test runner's settings would change what a bundler does. */
const { NODE_ENV: _mode, VITEST: _runner, ...environment } = process.env;

/** Makes an empty project, by default outside the checkout. */
export function createProject(parent = tmpdir()) {
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(join(parent, "scree-project-"));
  const project = {
    folder,
    write(path, text) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    },
    /** Copies a folder of tests/package into it. */
    copy: (fixture) => cpSync(join(import.meta.dirname, fixture), folder, { recursive: true }),
    /** Resolves to the program's output, or rejects with it. */
    async run(program, args, env = {}) {
      const options = { cwd: folder, env: { ...environment, ...env }, maxBuffer: 1 << 26 };
      const { stdout } = await promisify(execFile)(program, args, options).catch((error) => {
        throw new Error(`${error.message}\n${error.stdout}`);
      });
      return stdout;
    },
    /** Runs a program that one of the checkout's dev dependencies provides. */
    runTool: (name, args, env) => project.run(join(root, "node_modules/.bin", name), args, env),
    remove: () => rmSync(folder, { recursive: true, force: true }),
  };
  project.write("package.json", JSON.stringify({ name: "game", private: true, type: "module" }));
  return project;
}

/** Makes a project with the packed tarball installed, whose path is its `tarball`. */
export async function createProjectWithTarball(parent) {
  const project = createProject(parent);
  const name = await project.run("npm", ["pack", root, "--ignore-scripts", "--silent"]);
  const tarball = join(project.folder, name.trim());
  await project.run("npm", ["install", "--offline", "--no-audit", "--no-package-lock", tarball]);
  return { ...project, tarball };
}

/** Makes a project in the checkout a Next.js app. It has no configuration, unless node_modules is a link. */
export function addNextApp(project) {
  project.copy("next");
  // Or it would take the checkout's tsconfig.json, which maps the package to its sources.
  project.write("jsconfig.json", "{}");
  // Turbopack reads nothing outside its root, and a git worktree may borrow another checkout's packages.
  const packages = realpathSync(join(root, "node_modules"));
  const checkout = realpathSync(root);
  let common = checkout;
  while (!packages.startsWith(join(common, "/"))) common = dirname(common);
  if (common === checkout) return;
  project.write("next.config.js", `export default ${JSON.stringify({ turbopack: { root: common } })};`);
}

/** The README's first program, as TypeScript. */
export function firstProgram() {
  const blocks = readFileSync(join(root, "README.md"), "utf8").matchAll(/^```ts\n(.*?)^```/gms);
  return [...blocks].map(([, code]) => code).find((code) => code.includes("createPhysics("));
}

/** Compiles the README's first program strictly, with the package's types checked too, and runs it. */
export async function runFirstProgram(project) {
  project.write("first.ts", firstProgram());
  await project.runTool("tsc", ["first.ts", "--strict", "--module", "nodenext", "--target", "es2022"]);
  return project.run(process.execPath, ["first.js"]);
}

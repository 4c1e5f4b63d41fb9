import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const long = "tests/**/*.long.test.*";

/** A project of the test files under these folders of tests/, less the long ones. */
function project(name: string, folders: string, timeout: number) {
  const include = [`tests/${folders}/**/*.test.{js,mjs,ts}`];
  const exclude = [long, "**/node_modules/**"];
  return {
    extends: true as const,
    test: { name, include, exclude, testTimeout: timeout, hookTimeout: timeout },
  };
}

export default defineConfig({
  test: {
    execArgv: ["--expose-gc"],
    maxWorkers: availableParallelism(),
    // Node loads the built package itself, as it does for a user.
    server: { deps: { external: [/\/dist\/.*\.js$/] } },
    projects: [
      project("node", "!(browser|package)", 120_000),
      project("browser", "browser", 300_000),
      project("package", "package", 300_000),
      {
        extends: true,
        test: { name: "long", include: [long], testTimeout: 3_600_000, hookTimeout: 3_600_000 },
      },
    ],
  },
});

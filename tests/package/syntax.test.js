import { readFileSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { listFiles } from "../../scripts/lib/files.mjs";
import { root } from "../../scripts/lib/process.mjs";

test.each(["Chrome", "Firefox", "Safari"])(
  "the oldest %s that the manual names parses every script",
  (name) => {
    const manual = readFileSync(join(root, "docs/hosting.md"), "utf8");
    const [, version] = manual.match(new RegExp(`${name}\\s([\\d.]*\\d)`));
    const scripts = listFiles(join(root, "dist")).filter((path) => path.endsWith(".js"));
    expect(scripts).not.toEqual([]);
    // esbuild rewrites exactly the syntax that its target lacks.
    const rewritten = scripts.filter((path) => {
      const compile = (target) => transformSync(readFileSync(path), { target }).code;
      return compile(name.toLowerCase() + version) !== compile("esnext");
    });
    expect(rewritten).toEqual([]);
  },
);

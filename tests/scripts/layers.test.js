// Enforces the layers of docs/architecture.md.
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { listFiles } from "../../scripts/lib/files.mjs";
import { root } from "../../scripts/lib/process.mjs";

/** Every match of `pattern` in the sources under a folder, as the file and the match's groups. */
function find(folder, pattern) {
  return listFiles(join(root, folder))
    .filter((path) => /\.[ch]pp$/.test(path))
    .flatMap((path) =>
      [...readFileSync(path, "utf8").matchAll(pattern)].map(({ groups }) => ({
        file: relative(root, path),
        ...groups,
      })),
    );
}

describe("the core", () => {
  const layers = [
    "core",
    "math",
    "tasks",
    "geometry",
    "voxels",
    "broadphase",
    "collision",
    "world",
    "dynamics",
    "solver",
    "query",
    "character",
    "scene",
  ];

  test("has these layers and no other", () => {
    expect(readdirSync(join(root, "src")).sort()).toEqual(layers.toSorted());
  });

  test.each(layers)("%s includes only itself and the layers before it", (layer) => {
    const allowed = layers.slice(0, layers.indexOf(layer) + 1);
    const includes = find(`src/${layer}`, /^\s*#\s*include "(?<header>[^"]+)"/gm);
    expect(includes).not.toEqual([]);
    const isAllowed = ({ header }) => allowed.includes(header.split("/")[0]) && !header.includes("..");
    expect(includes.filter((include) => !isAllowed(include))).toEqual([]);
  });

  test("knows Emscripten in its platform file alone", () => {
    const files = find("src", /#\s*include <emscripten/g).map(({ file }) => file);
    expect([...new Set(files)]).toEqual(["src/tasks/platform.cpp"]);
  });

  test("uses no library that allocates, throws or prints", () => {
    const banned =
      /#\s*include <(?<header>vector|string|deque|list|(unordered_)?(map|set)|[a-z]*stream|cstdio)>/g;
    expect(find("src", banned)).toEqual([]);
  });
});

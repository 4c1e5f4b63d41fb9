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
    "convex",
    "voxels",
    "mesh",
    "shapes",
    "broadphase",
    "collision",
    "world",
    "dynamics",
    "solver",
    "query",
    "character",
    "vehicle",
    "persist",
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

  test("has no cycle of includes", () => {
    const includes = new Map();
    for (const { file, header } of find("src", /^\s*#\s*include "(?<header>[^"]+)"/gm)) {
      includes.set(file, [...(includes.get(file) ?? []), header]);
    }
    const cleared = new Set();
    const walk = (file, trail) => {
      expect(trail, `${file} includes itself`).not.toContain(file);
      if (cleared.has(file)) return;
      for (const header of includes.get(file) ?? []) walk(`src/${header}`, [...trail, file]);
      cleared.add(file);
    };
    for (const file of includes.keys()) walk(file, []);
  });

  describe("kinds of shape", () => {
    const shapeLayer = ["src/convex", "src/shapes", "src/collision"];
    /** Naming a kind or a family, or comparing the kind of a geometry. Saves may carry one as a number. */
    const kindTest =
      /(?<use>\b(ShapeKind::|ShapeFamily\b|traitsOf\b|\w*([gG]eometry|[cC]onvex)(\.|->)kind\s*[=!<>]|switch \([\w.]*([gG]eometry|[cC]onvex)\.kind))/g;

    test.each(["a.kind == ShapeKind::Box", "a.geometry.kind < b", "convex.kind != old.kind"])(
      "%s counts as a test of one",
      (code) => expect(code.match(kindTest)).not.toBeNull(),
    );

    test("are tested only in the shape layer and pair dispatch", () => {
      const knowing = [...shapeLayer, "bindings/layout"];
      const uses = [...find("src", kindTest), ...find("bindings", kindTest)];
      expect(uses.filter(({ file }) => !knowing.some((folder) => file.startsWith(`${folder}/`)))).toEqual([]);
    });

    test("cannot be forgotten behind a default, or told apart by their order", () => {
      const loose = /(?<use>^\s*default:|\bkind\s*[<>]=?\s*(ShapeKind::|\w+\.kind\b))/gm;
      expect(shapeLayer.flatMap((folder) => find(folder, loose))).toEqual([]);
    });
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

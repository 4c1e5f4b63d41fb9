// Enforces the layers of docs/architecture.md.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { listFiles } from "../../scripts/lib/files.mjs";
import { root } from "../../scripts/lib/process.mjs";

/** Every match of `pattern` in the sources under a folder, as the file and the match's groups. */
function find(folder, pattern) {
  return listFiles(join(root, folder))
    .filter((path) => /\.([ch]pp|ts)$/.test(path))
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

describe("the TypeScript", () => {
  /** What each part may import besides itself: for its values, and for its types alone. */
  const parts = {
    "web/runtime": { values: [], types: ["node:"] },
    "web/api": { values: ["web/runtime/index.js"], types: [] },
    // It is bundled apart from the API, so any other value would be copied into it.
    "web/galacean": { values: ["web/index.js"], types: ["web/api/"] },
    "web/vox": { values: [], types: [] },
  };
  const imports =
    /^(?:import|export)(?<typeOnly> type)?\s(?:[^;="]*?\sfrom )?"(?<path>[^"]+)";|\b(?<typeOf>typeof )?import\("(?<lazy>[^"]+)"\)/gm;

  /** Each import under a folder that leaves it, with relative paths resolved. */
  const outwardImports = (folder) =>
    find(folder, imports)
      .map(({ file, typeOnly, typeOf, lazy, path = lazy }) => ({
        file,
        isType: Boolean(typeOnly ?? typeOf),
        target: path.startsWith(".") ? join(dirname(file), path) : path,
      }))
      .filter(({ target }) => !target.startsWith(`${folder}/`));

  test("has these parts and no other", () => {
    const found = readdirSync(join(root, "web")).map((name) => `web/${name}`);
    expect(found.sort()).toEqual([...Object.keys(parts), "web/demo", "web/index.ts"].sort());
  });

  test.each(Object.entries(parts))("%s imports only what lies below it", (folder, { values, types }) => {
    const isAllowed = ({ isType, target }) =>
      [...values, ...(isType ? types : [])].some((start) => target.startsWith(start));
    expect(outwardImports(folder).filter((entry) => !isAllowed(entry))).toEqual([]);
  });

  test.each(["web/demo", "examples"])("%s reaches the engine only as a user does", (folder) => {
    const targets = outwardImports(folder).map(({ target }) => target);
    expect(targets).toContain("scree-physics");
    expect(targets.filter((target) => /^(web\/(?!demo\/)|dist\/)/.test(target))).toEqual([]);
  });
});

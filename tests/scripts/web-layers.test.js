// Enforces the layers of web/ in docs/architecture.md.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { listFiles } from "../../scripts/lib/files.mjs";
import { root } from "../../scripts/lib/process.mjs";

/** Every match of `pattern` in the sources under a folder, as the file and the match's groups. */
function find(folder, pattern) {
  return listFiles(join(root, folder))
    .filter((path) => /\.tsx?$/.test(path))
    .flatMap((path) =>
      [...readFileSync(path, "utf8").matchAll(pattern)].map(({ groups }) => ({
        file: relative(root, path),
        ...groups,
      })),
    );
}

/** The nodes of a cycle in a graph of `[from, to]` edges, if it has one. */
function findCycle(edges) {
  const finished = new Set();
  function visit(node, path) {
    if (path.includes(node)) return path.slice(path.indexOf(node));
    if (finished.has(node)) return undefined;
    for (const [from, to] of edges) {
      const cycle = from === node && visit(to, [...path, node]);
      if (cycle) return cycle;
    }
    finished.add(node);
  }
  return edges.map(([from]) => visit(from, [])).find(Boolean);
}

describe("the TypeScript", () => {
  /** What each part may import besides itself: for its values, and for its types alone. */
  const parts = {
    "web/runtime": { values: [], types: ["node:"] },
    "web/types": { values: [], types: [] },
    "web/bridge": { values: [], types: ["web/runtime/index.js", "web/types/"] },
    "web/api": { values: ["web/runtime/index.js", "web/bridge/"], types: ["web/types/"] },
    // It is bundled apart from the API, so any other value would be copied into it.
    "web/galacean": { values: ["web/index.js"], types: [] },
    "web/rigs": { values: [], types: ["web/index.js"] },
    "web/three": { values: ["three"], types: ["web/index.js"] },
    "web/react": {
      values: ["web/index.js", "web/three/index.js", "react", "@react-three/fiber", "three"],
      types: [],
    },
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

  test("declares no value in web/types", () => {
    expect(find("web/types", /^(export )?(const|let|function|class|enum) /gm)).toEqual([]);
  });

  test("has no cycle of imports, of types either", () => {
    const edges = find("web", imports)
      .map(({ file, lazy, path = lazy }) => ({ file, path }))
      .filter(({ path }) => path.startsWith("."))
      .map(({ file, path }) => [file, join(dirname(file), path)].map((name) => name.replace(/\.\w+$/, "")));
    expect(edges.length).toBeGreaterThan(200);
    expect(findCycle(edges)).toBeUndefined();
    expect(findCycle([...edges, ["web/types/math", "web/types/collider"]])).toContain("web/types/math");
  });

  test.each(["web/demo", "examples"])("%s reaches the engine only as a user does", (folder) => {
    const targets = outwardImports(folder).map(({ target }) => target);
    expect(targets).toContain("scree-physics");
    expect(targets.filter((target) => /^(web\/(?!demo\/)|dist\/)/.test(target))).toEqual([]);
  });
});

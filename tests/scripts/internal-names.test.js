import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listFiles } from "../../scripts/lib/files.mjs";
import { internalNames } from "../../scripts/lib/internal-names.mjs";
import { root } from "../../scripts/lib/process.mjs";

const read = (path) => readFileSync(join(root, path), "utf8");
const readFolder = (folder) =>
  listFiles(join(root, folder))
    .map((path) => readFileSync(path, "utf8"))
    .join("\n");
const shortenedIn = (text, pattern) =>
  [...text.matchAll(pattern)].map((match) => match[1]).filter((name) => internalNames.includes(name));
const MEMBER = /(?:^ +|[{;] )(?:readonly )?(\w+)\??[(:<]/gm;
const withoutParameters = (text) => text.replace(/\([^()]*\)/g, "()");

test("no name that the build shortens crosses to a game, the core, a worker or a save", () => {
  const companion = read("web/api/saves.ts").match(/^interface Companion \{.*?^\}/ms)[0];

  for (const text of [readFolder("web/types"), read("web/runtime/glue.ts"), companion]) {
    expect([...text.matchAll(MEMBER)].length).toBeGreaterThan(5);
    expect(shortenedIn(withoutParameters(text), MEMBER)).toEqual([]);
  }
});

test("no name that the build shortens is read by its text", () => {
  const source = ["web/api", "web/bridge", "web/runtime"].map(readFolder).join("\n");
  expect(shortenedIn(source, /"(\w+)" in /g)).toEqual([]);
  expect(shortenedIn(source, /Reflect\.\w+\(\w+, "(\w+)"/g)).toEqual([]);
});

test("no name that the build shortens is a key that a desc is advised of", () => {
  const calls = readFolder("web/api").match(/knownKeys\([^;]*;|advice: \{.*|ADVICE = [^;]*/g);
  expect(calls.length).toBeGreaterThan(20);
  expect(shortenedIn(calls.join("\n"), /(\w+): "/g)).toEqual([]);
});

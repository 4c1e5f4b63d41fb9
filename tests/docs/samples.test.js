import { execFile } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { transformSync } from "esbuild";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { compile, findBlocks, findSamples, outline, root } from "./samples.js";

// The folders under docs/ hold pictures and the generated reference, whose blocks are signatures.
const pages = ["README.md", ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`)]
  .filter((page) => page.endsWith(".md") && existsSync(join(root, page)))
  .map((page) => ({ page, markdown: readFileSync(join(root, page), "utf8") }));
const samples = pages.flatMap(({ page, markdown }) => findSamples(page, markdown));

const fence = "```";
const [faulty] = findSamples(
  "faulty.md",
  `Text\n\n${fence}ts\nimport { createPhysics } from "scree-physics";\n(await createPhysics()).noSuchCall();\n${fence}\n`,
);

let errors;
let folder;

beforeAll(() => {
  errors = compile([...samples, faulty]);
  // Inside the checkout, "scree-physics" names the built package.
  mkdirSync(join(root, "build"), { recursive: true });
  folder = mkdtempSync(join(root, "build/samples-"));
});

afterAll(() => rmSync(folder, { recursive: true, force: true }));

function run(sample) {
  const path = join(folder, `${sample.page.replace(/\W/g, "-")}-${sample.line}.mjs`);
  const parts = outline(sample);
  const hidden = parts.functions.filter(({ isExported }) => !isExported).map(({ name }) => name);
  const options = { loader: sample.extension, format: "esm", jsx: "automatic" };
  writeFileSync(path, transformSync(`${sample.code}\nexport { ${hidden} };`, options).code);
  // react-three-fiber loads three.js in a way that Node warns of.
  const player = ["--no-deprecation", join(import.meta.dirname, "play-fragment.js")];
  const args = sample.whole ? [path] : [...player, path, JSON.stringify(parts)];
  return promisify(execFile)(process.execPath, args, { cwd: folder, timeout: 60_000 });
}

test("a faulty sample fails to compile and to run", async () => {
  expect(errors.at(-1)).toEqual([expect.stringMatching(/^faulty\.md:5: .*noSuchCall/)]);
  await expect(run(faulty)).rejects.toThrow(/noSuchCall is not a function/);
});

test("so does a fault in a function that only a game would call", async () => {
  const code = "declare const scene: Scene;\nfunction shoot(eye: Vec3) { scene.raycast(eye); }";
  await expect(run({ ...faulty, code, whole: false })).rejects.toThrow(/raycast: direction/);
});

test("the README has a whole program", () => {
  expect(samples.some(({ page, whole }) => page === "README.md" && whole)).toBe(true);
});

describe.for(pages)("$page", ({ page, markdown }) => {
  for (const sample of samples.filter((candidate) => candidate.page === page)) {
    test(`the sample at line ${sample.line} compiles`, () => {
      expect(errors[samples.indexOf(sample)]).toEqual([]);
    });

    if (sample.syntaxOnly) continue;
    test(`the sample at line ${sample.line} runs`, async () => {
      const { stdout, stderr } = await run(sample);
      expect(stderr).toBe("");
      expect(stdout).not.toMatch(/\bNaN\b|\bundefined\b/);
    });
  }

  for (const { line, code } of findBlocks(page, markdown).filter(({ language }) => language === "json")) {
    test(`the JSON at line ${line} parses`, () => expect(() => JSON.parse(code)).not.toThrow());
  }

  test("links lead to files", () => {
    const prose = markdown.replace(/```[\s\S]*?```/g, "");
    const targets = [...prose.matchAll(/\]\((?![a-z]+:|#)([^)#\s]+)/g)].map((match) => match[1]);
    expect(targets.filter((target) => !existsSync(join(root, dirname(page), target)))).toEqual([]);
  });
});

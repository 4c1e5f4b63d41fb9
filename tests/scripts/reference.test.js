import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { listFiles } from "../../scripts/lib/files.mjs";
import { root } from "../../scripts/lib/process.mjs";
import { writeReference } from "../../scripts/lib/reference.mjs";

const pages = (folder) =>
  Object.fromEntries(listFiles(folder).map((path) => [relative(folder, path), readFileSync(path, "utf8")]));

test("every public member has a doc comment, and docs/api is made from them", async () => {
  const folder = mkdtempSync(join(tmpdir(), "scree-reference-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  await writeReference(folder);
  expect(pages(join(root, "docs/api")), 'run "npm run reference"').toEqual(pages(folder));
});

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { transformSync } from "esbuild";
import { expect, test } from "vitest";

test("the guide's first-person controller walks, jumps and crawls to where its comments say", () => {
  const root = new URL("../../../", import.meta.url);
  const [, program] = /```ts\n([^`]|`(?!``))*/
    .exec(readFileSync(new URL("docs/characters.md", root), "utf8"))[0]
    .split("```ts");
  const input = transformSync(program, { loader: "ts" }).code;
  const printed = execFileSync(process.execPath, ["--input-type=module"], {
    cwd: root,
    input,
    encoding: "utf8",
  });
  const promised = [...program.matchAll(/\/\/ (eye at .*)/g)].map((match) => match[1]);
  expect(promised).toHaveLength(4);
  expect(printed.trim().split("\n")).toEqual(promised);
});

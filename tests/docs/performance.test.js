import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withTables } from "../../bench/report/page.mjs";
import { scenes } from "../../bench/scenes/index.mjs";
import { root } from "./samples.js";

const read = (path) => readFileSync(join(root, "docs", path), "utf8");
const contested = Object.keys(scenes).filter((name) => scenes[name].fastest);

test("the table and the chart of speed have every scene that peers run", () => {
  const [table] = read("performance.md").match(/<!-- speed -->.*<!-- \/speed -->/s);
  const chart = read("images/performance.svg");
  expect(contested.length).toBeGreaterThan(20);
  expect(contested.filter((name) => !table.includes(`| \`${name}\` |`))).toEqual([]);
  expect(contested.filter((name) => !chart.includes(`>${name}<`))).toEqual([]);
});

test("a report replaces only the tables that it fills whole", () => {
  const table = (...lines) =>
    [lines[0], "--- | --:", ...lines.slice(1)].map((line) => `| ${line} |`).join("\n");
  const page = (tables) =>
    tables.map(([name, text]) => `<!-- ${name} -->\n${text}\n<!-- /${name} -->`).join("\n");
  const old = table("scene | Jolt", "a | 1", "b | 2");
  const whole = table("scene | Jolt", "a | 3", "b | 4", "c | 5");
  const fresh = [
    ["rows", table("scene | Jolt", "a | 3")],
    ["whole", whole],
    ["columns", table("scene | Havok", "a | 3", "b | 4")],
  ];
  expect(withTables(page(fresh.map(([name]) => [name, old])), fresh)).toEqual({
    page: page([
      ["rows", old],
      ["whole", whole],
      ["columns", old],
    ]),
    written: ["whole"],
    kept: [
      { name: "rows", lost: ["b"] },
      { name: "columns", lost: ["Jolt"] },
    ],
  });
});

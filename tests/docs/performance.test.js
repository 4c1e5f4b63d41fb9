import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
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

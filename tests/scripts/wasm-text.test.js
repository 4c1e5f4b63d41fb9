import binaryen from "binaryen";
import { expect, test } from "vitest";
import {
  withAlignedLocals,
  withLikeShuffles,
  withoutAlignmentHints,
  withPooledConstants,
  withShortVectorLoads,
} from "../../scripts/lib/wasm-text.mjs";

function parse(text) {
  const module = binaryen.parseText(text);
  module.setFeatures(binaryen.Features.SIMD128);
  return module;
}

// f(x) = 3 × 1.5 x + 0.25 + 2 + 7, through a local of each type and an unaligned word of memory.
const TEXT = parse(`(module
  (memory 1)
  (func (export "f") (param $x f32) (result f32)
    (local $at i32) (local $term f32) (local $lanes v128) (local $whole i64) (local $wide f64)
    (local.set $at (i32.const 1))
    (local.set $term (f32.mul (local.get $x) (f32.const 1.5)))
    (local.set $term (f32.add (local.get $term) (f32.mul (local.get $x) (f32.const 1.5))))
    (local.set $term (f32.add (local.get $term) (f32.mul (local.get $x) (f32.const 1.5))))
    (f32.store offset=4 align=1 (local.get $at) (f32.add (local.get $term) (f32.const 0.25)))
    (local.set $lanes (v128.const f32x4 1 2 3 4))
    (local.set $whole (i64.const 7))
    (local.set $wide (f64.convert_i64_s (local.get $whole)))
    (f32.add
      (f32.add (f32.load offset=4 align=1 (local.get $at)) (f32x4.extract_lane 1 (local.get $lanes)))
      (f32.demote_f64 (local.get $wide)))))`).emitText();

test.each([
  ["pooling constants", withPooledConstants],
  ["aligning locals", withAlignedLocals],
  ["dropping hints of alignment", withoutAlignmentHints],
])("%s changes a module's text, and not what it computes", async (_, rewrite) => {
  const text = rewrite(TEXT);
  expect(text).not.toBe(TEXT);
  const { instance } = await WebAssembly.instantiate(parse(text).emitBinary());
  expect(instance.exports.f(2)).toBe(18.25);
});

test("vectors and common floats become globals, and a rare float stays where it is", () => {
  const [globals, code] = withPooledConstants(TEXT).split("\n (func ");
  expect(globals.match(/\(global /g)).toHaveLength(2);
  expect(code.match(/\((v128|f32)\.const [^)]*\)/g)).toEqual(["(f32.const 0.25)"]);
});

test("a local of a type that has no place is refused, and not dropped", () => {
  expect(() => withAlignedLocals(TEXT.replace("$wide f64", "$wide externref"))).toThrow("externref");
});

/** A module whose `f` gives the four lanes of `vector`, with the floats 1 to 8 in memory at $at and 5 to 8 in $other. */
const lanesText = (vector) =>
  parse(`(module
    (memory (export "memory") 1)
    (func (export "f") (param $at i32) (local $other v128)
      (v128.store (local.get $at) (v128.const f32x4 1 2 3 4))
      (v128.store offset=16 (local.get $at) (local.tee $other (v128.const f32x4 5 6 7 8)))
      (v128.store (i32.const 0) ${vector})))`).emitText();

async function lanesOf(text) {
  const { instance } = await WebAssembly.instantiate(parse(text).emitBinary());
  instance.exports.f(2048);
  return [...new Float32Array(instance.exports.memory.buffer, 0, 4)];
}

const third = (base, offset, first = "(v128.load64_zero (local.get $at))") =>
  `(v128.load32_lane 2 (i32.add ${base} (i32.const ${offset})) ${first})`;
const withLast = (vector, value) => `(f32x4.replace_lane 3 ${vector} (f32.const ${value}))`;
const three = withLast(third("(local.get $at)", 8), 0);
const wrapping = "(i32.sub (local.get $at) (i32.const 4096))";

test.each([
  ["three floats", three, [1, 2, 3, 0], []],
  ["two such loads", `(f32x4.add ${three} ${three})`, [2, 4, 6, 0], []],
  ["a fourth that is not zero", withLast(third("(local.get $at)", 8), 9), [1, 2, 3, 9], ["replace_lane"]],
  [
    "a fourth that was not zero before",
    withLast(third("(local.get $at)", 8, "(local.get $other)"), 0),
    [5, 6, 3, 0],
    ["replace_lane"],
  ],
  ["a sum that wraps around", withLast(third(wrapping, 4104), 0), [1, 2, 3, 0], ["i32.add"]],
  ["a constant below zero", withLast(third("(i32.const 2068)", -4), 0), [1, 2, 5, 0], ["i32.add"]],
])("shortening the load of %s keeps its lanes", async (_, vector, lanes, left) => {
  const text = withShortVectorLoads(lanesText(vector));
  expect(await lanesOf(text)).toEqual(lanes);
  expect(text.match(/replace_lane|i32\.add/g) ?? []).toEqual(left);
});

test("only the operand that a shuffle never reads becomes a constant", async () => {
  const shuffle = (lanes, first) =>
    `(i8x16.shuffle ${lanes.flatMap((lane) => [0, 1, 2, 3].map((byte) => 4 * lane + byte)).join(" ")}
      ${first} (local.get $other))`;
  const inner = shuffle([3, 2, 1, 0], "(v128.load (local.get $at))");
  const text = withLikeShuffles(lanesText(shuffle([0, 1, 4, 3], inner)));
  expect(await lanesOf(text)).toEqual([4, 3, 5, 1]);
  expect(text.match(/local\.get \$other/g)).toHaveLength(1);
});

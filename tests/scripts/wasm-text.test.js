import binaryen from "binaryen";
import { expect, test } from "vitest";
import {
  withAlignedLocals,
  withoutAlignmentHints,
  withPooledConstants,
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

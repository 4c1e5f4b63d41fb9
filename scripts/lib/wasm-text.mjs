// Rewrites of a linked module that keep its meaning. Each takes and gives text as wasm-dis writes it.

/** A float that is used less often takes fewer bytes where it stands. */
const leastFloatUses = 3;

/** Where the locals of each type start, if there is room. */
const firstLocals = { i32: 6, f32: 16, v128: 32, i64: 65, f64: 65 };

const zeroVector = "(v128.const i32x4 0x00000000 0x00000000 0x00000000 0x00000000)";

/** Emscripten keeps nothing below this address, so a sum that wraps around by less than this points at nothing. */
const firstUsedAddress = 1024;

/**
 * Replaces each instruction that starts with `name`, a regular expression. An operand starts a line, and is indented
 * by one space more than its instruction; here each comes with that line break and those spaces.
 * @param {string} text
 * @param {string} name
 * @param {(head: string, operands: string[]) => string | undefined} replace gives nothing to leave it as it is
 * @returns {string}
 */
function replaceEach(text, name, replace) {
  const instructions = new RegExp(`(\\n +)\\((${name}.*)((?:\\1 .*)+)\\1\\)`, "g");
  return text.replace(instructions, (_, /** @type {string} */ indent, head, body) => {
    const operands = replaceEach(body, name, replace).split(new RegExp(`(?=${indent} \\()`));
    return replace(head, operands) ?? instruction(head, operands);
  });
}

/**
 * @param {string} head the name and the immediates
 * @param {string[]} operands
 */
function instruction(head, operands) {
  const indent = outdented(operands[0]?.split("(")[0] ?? "");
  return `${indent}(${head}${operands.join("")}${indent})`;
}

const outdented = (/** @type {string} */ operand) => operand.replaceAll("\n ", "\n");

/**
 * LLVM loads three floats as two, then the third at a sum of its own, and then zeroes a last lane that is zero
 * already. This drops the zeroing, and makes the sum's constant the load's offset.
 * @param {string} text
 */
export function withShortVectorLoads(text) {
  const threeFloats = /^(\n +)\(v128\.load32_lane 2\n.*\1 \(v128\.load64_zero\b/s;
  const unzeroed = replaceEach(text, "f32x4\\.replace_lane 3", (_, [vector = "", value = ""]) =>
    threeFloats.test(vector) && value.trim() === "(f32.const 0)" ? outdented(vector) : undefined,
  );
  const sum = /^(\n +)\(i32\.add(\n.*)\1 \(i32\.const (\d+)\)\1\)$/s;
  return replaceEach(unzeroed, "v128\\.load32_lane \\d", (head, [address = "", vector = ""]) => {
    const [, , base, offset] = sum.exec(address) ?? [];
    if (base === undefined || Number(offset) >= firstUsedAddress) return undefined;
    return instruction(head.replace(" ", ` offset=${offset} `), [outdented(base), vector]);
  });
}

/**
 * A shuffle of one vector has a second operand that it never reads, which is some local or other. As a constant it is
 * the same bytes in every shuffle. An optimising compiler drops either.
 * @param {string} text
 */
export function withLikeShuffles(text) {
  return replaceEach(text, "i8x16\\.shuffle", (head, [first = "", second = ""]) => {
    const readsSecond = head.split(" ").some((byte) => Number(byte) >= 16);
    const unread = second.replace(/^(\s+)\(local\.get \S+\)$/, `$1${zeroVector}`);
    return readsSecond ? undefined : instruction(head, [first, unread]);
  });
}

/**
 * Moves vector and float constants into globals. V8 builds a `v128.const` from three or four instructions wherever
 * it is used, while a global is one load, and takes two bytes in place of eighteen.
 * @param {string} text
 */
export function withPooledConstants(text) {
  const firstFunction = text.indexOf("\n (func ");
  const constants = /\((v128|f32)\.const [^)]*\)/g;
  const code = text.slice(firstFunction);
  /** @type {Map<string, number>} */
  const uses = new Map();
  for (const [constant] of code.matchAll(constants)) uses.set(constant, (uses.get(constant) ?? 0) + 1);
  /** @type {Map<string, string>} */
  const names = new Map();
  let globals = "";
  const pooled = code.replace(constants, (constant, type) => {
    if (type === "f32" && (uses.get(constant) ?? 0) < leastFloatUses) return constant;
    if (!names.has(constant)) {
      names.set(constant, `$constant${names.size}`);
      globals += `\n (global ${names.get(constant)} ${type} ${constant})`;
    }
    return `(global.get ${names.get(constant)})`;
  });
  return text.slice(0, firstFunction) + globals + pooled;
}

/**
 * Gives the locals of each type the same numbers in every function, by declaring unused ones between them. Like
 * code is then the same bytes, which gzip finds. An optimising compiler drops the unused locals.
 * @param {string} text
 */
export function withAlignedLocals(text) {
  const functionHeads = /(\n \(func [^\n]*)((?:\n {2}\(local \S+ \w+\))+)/g;
  return text.replace(functionHeads, (_, /** @type {string} */ head, /** @type {string} */ declarations) => {
    const locals = declarations.split(/(?=\n)/);
    let count = head.split("(param ").length - 1;
    let result = head;
    // Binaryen writes the locals of a type together, so a gap takes the type of those before it.
    let gapType = "i32";
    for (const [type, first] of Object.entries(firstLocals)) {
      const group = locals.filter((local) => local.endsWith(` ${type})`));
      if (group.length === 0) continue;
      for (; count < first; count++) result += `\n  (local $unused${count} ${gapType})`;
      result += group.join("");
      count += group.length;
      gapType = type;
    }
    const other = locals.find(
      (local) => !Object.keys(firstLocals).some((type) => local.endsWith(` ${type})`)),
    );
    if (other) throw new Error(`no place is set for the type of ${other.trim()}`);
    return result;
  });
}

/**
 * Drops the hints of alignment, which make like loads and stores differ. On the processors that have SIMD, an engine
 * runs the same instructions whatever they say.
 * @param {string} text
 */
export function withoutAlignmentHints(text) {
  return text.replace(/(\(\w+\.(?:load|store)\w*(?: offset=\d+)?) align=\d+/g, "$1");
}

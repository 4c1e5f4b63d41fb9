// Rewrites of a linked module that keep its meaning. Each takes and gives text as wasm-dis writes it.

/** A float that is used less often takes fewer bytes where it stands. */
const leastFloatUses = 3;

/** Where the locals of each type start, if there is room. */
const firstLocals = { i32: 6, f32: 16, v128: 32, i64: 65, f64: 65 };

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

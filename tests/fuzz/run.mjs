// Runs the fuzzers for longer than `npm test` does: tests/core/fuzz under the sanitizers, then the wasm's.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { compile, nativeBuild } from "../../scripts/lib/cmake.mjs";
import { Failure, log, main, root, runTool } from "../../scripts/lib/process.mjs";
import { findToolchain } from "../../scripts/lib/toolchain.mjs";

const USAGE = `npm run fuzz -- [options]

  --calls N        under each target; default 1000000, and a seed makes 1000
  --seed N         the first; default 0
  --targets a,b    address (ASan and UBSan), thread (TSan), plain, and wasm through the public API;
                   default address,thread,wasm
  --trace          prints each call before it is made`;

const CALLS_PER_SEED = 1000;
const SEEDS_PER_PROCESS = 20;
/** A process that takes this long has hung. */
const TIMEOUT_MS = 5 * 60 * 1000;
const SANITIZERS = { address: "address", thread: "thread", plain: "" };

function readArguments() {
  const text = (fallback) => ({ type: "string", default: fallback });
  const options = {
    calls: text("1000000"),
    seed: text("0"),
    targets: text("address,thread,wasm"),
    trace: { type: "boolean" },
  };
  try {
    const { values } = parseArgs({ options });
    const [calls, first, targets] = [Number(values.calls), Number(values.seed), values.targets.split(",")];
    if (!(calls > 0 && calls <= 1e12))
      throw new Error(`--calls must be a positive number, not "${values.calls}"`);
    if (first !== first >>> 0) throw new Error(`--seed must be a whole number, not "${values.seed}"`);
    const unknown = targets.find((target) => target !== "wasm" && !Object.hasOwn(SANITIZERS, target));
    if (unknown !== undefined) throw new Error(`--targets has the unknown name "${unknown}"`);
    return { first, end: first + Math.ceil(calls / CALLS_PER_SEED), targets, trace: values.trace };
  } catch (error) {
    throw new Failure(`${error.message}\n\n${USAGE}`);
  }
}

function fuzz(program, target, { first, end, trace }) {
  for (let seed = first; seed < end; seed += SEEDS_PER_PROCESS) {
    const count = Math.min(SEEDS_PER_PROCESS, end - seed);
    // Aborting lets doctest name the seed that a sanitizer stopped.
    const onError = "abort_on_error=1:halt_on_error=1:print_stacktrace=1";
    const env = {
      ...process.env,
      ASAN_OPTIONS: "abort_on_error=1",
      UBSAN_OPTIONS: onError,
      TSAN_OPTIONS: onError,
      SCREE_FUZZ_FIRST: String(seed),
      SCREE_FUZZ_COUNT: String(count),
      SCREE_FUZZ_TRACE: trace ? "1" : "0",
    };
    const { status } = spawnSync(program, ["--test-case=fuzz:*", "--minimal"], {
      env,
      stdio: "inherit",
      timeout: TIMEOUT_MS,
    });
    if (status !== 0) {
      const replay = `npm run fuzz -- --targets ${target} --calls ${CALLS_PER_SEED} --trace --seed N`;
      throw new Failure(
        `fuzz: ${target} failed among seeds ${seed} to ${seed + count - 1}. Replay one with: ${replay}`,
      );
    }
    log(`fuzz: ${target}: ${(seed + count - first) * CALLS_PER_SEED} calls are clean`);
  }
}

function fuzzWasm({ first, end }) {
  process.env.FUZZ_SEED = String(first);
  process.env.FUZZ_CALLS = String((end - first) * CALLS_PER_SEED);
  runTool("vitest", ["run", "--project", "long", "tests/web/api/fuzz.long.test.js"]);
}

await main(async () => {
  const options = readArguments();
  const toolchain = await findToolchain();
  const sources = join(root, "tests/core/fuzz");
  const tests = readdirSync(sources)
    .filter((file) => file.endsWith(".cpp"))
    .map((file) => join(sources, file));
  for (const target of options.targets) {
    if (target === "wasm") {
      fuzzWasm(options);
      continue;
    }
    const build = nativeBuild({
      sanitize: SANITIZERS[target],
      folder: join(root, "build", `fuzz-${target}`),
      tests,
    });
    await compile(toolchain, build, () => fuzz(join(build.folder, "scree_tests"), target, options));
  }
});

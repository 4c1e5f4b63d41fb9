// Builds the core natively and runs its doctest suite.
//   node scripts/native.mjs [--sanitize address|thread] [--long] [--folder BUILD] [--sources math,geometry]
//                           [tests/core/a_test.cpp ...] [-- DOCTEST_OPTIONS]
import { join } from "node:path";
import { parseArgs } from "node:util";
import { compile, nativeBuild } from "./lib/cmake.mjs";
import { main, run } from "./lib/process.mjs";
import { findToolchain } from "./lib/toolchain.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    sanitize: { type: "string" },
    long: { type: "boolean" },
    folder: { type: "string" },
    sources: { type: "string" },
  },
});
const tests = positionals.filter((argument) => !argument.startsWith("-"));
const doctestOptions = positionals.filter((argument) => argument.startsWith("-"));
const suite = values.long ? "--test-suite=long" : "--test-suite-exclude=long";

await main(async () => {
  const build = nativeBuild({ ...values, sources: values.sources?.split(","), tests });
  await compile(await findToolchain(), build, () => {
    run(join(build.folder, "scree_tests"), [suite, ...doctestOptions]);
  });
});

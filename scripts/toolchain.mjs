// Finds or installs the toolchain, and says which it took.
import { log, main } from "./lib/process.mjs";
import { findToolchain } from "./lib/toolchain.mjs";

await main(async () => log(`toolchain: ${(await findToolchain()).description}`));

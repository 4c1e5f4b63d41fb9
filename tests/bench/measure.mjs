// Runs one job in this process, or in a Chromium that it starts, and sends run.mjs the result.
import { setTimeout as sleep } from "node:timers/promises";
import v8 from "node:v8";
import vm from "node:vm";
import { engines } from "./engines/index.mjs";
import { measure } from "./play.mjs";

v8.setFlagsFromString("--expose-gc");
const collectGarbage = vm.runInNewContext("gc");

const host = {
  heapBytes: () => v8.getHeapStatistics().used_heap_size,
  async residentBytes() {
    collectGarbage();
    await sleep(150); // also lets the optimising compiler finish, and workers start
    return process.memoryUsage.rss();
  },
};

const job = JSON.parse(process.argv[2]);
const browser = engines[job.engine]?.browser;
const result = browser
  ? await (await import("./browser.mjs")).measureInChromium({ ...job, engine: browser })
  : await measure(job, host);
process.send(result, () => process.exit(0));

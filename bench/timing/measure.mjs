// The child of run.mjs: runs one job in this process, or in a Chromium that it starts.
import { setTimeout as sleep } from "node:timers/promises";
import v8 from "node:v8";
import vm from "node:vm";
import { serve } from "../lib/child.mjs";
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

serve(async (job) =>
  job.inChromium ? (await import("./browser.mjs")).measureInChromium(job) : measure(job, host),
);

// Engines run in child processes, so that none warms up, slows or crashes another.
import { fork } from "node:child_process";
import { once } from "node:events";

const TIMEOUT_MS = 10 * 60 * 1000;

/** A script that calls `serve`. A crash or a hang costs one job: the next starts another process. */
export class Child {
  #script;
  #process = null;
  #answer = null;

  constructor(script) {
    this.#script = script;
  }

  #start() {
    let stderr = "";
    this.#process = fork(this.#script, {
      stdio: ["ignore", "ignore", "pipe", "ipc"],
      serialization: "advanced", // keeps NaN, which must fail a gate
    });
    this.#process.stderr.on("data", (chunk) => {
      stderr += chunk;
    });
    this.#process.on("message", (result) => this.#answer(result));
    this.#process.on("close", (code, signal) => {
      this.#process = null;
      const message = stderr.match(/^(page\.\w+: )?\w*Error\b.{0,200}/m)?.[0];
      this.#answer({ error: message ?? `ended with ${signal ?? code}` });
    });
  }

  /** Resolves to the script's answer, or to { error }. One job at a time. */
  ask(job) {
    if (!this.#process) this.#start();
    const timer = setTimeout(() => this.stop(), TIMEOUT_MS);
    return new Promise((resolve) => {
      this.#answer = resolve;
      this.#process.send(job);
    }).finally(() => clearTimeout(timer));
  }

  async stop() {
    if (!this.#process) return;
    this.#process.kill("SIGKILL");
    await once(this.#process, "close");
  }
}

/** In the child: answers each job with what `handle` resolves to. */
export function serve(handle) {
  process.on("disconnect", () => process.exit(0));
  process.on("message", async (job) => process.send(await handle(job)));
}

// Keeps as many workers in the core's pool as were asked for, or as many as will start.
import type { Pool, Wasm, WorkerSetup } from "./glue.js";
import { messageOf } from "./host.js";
import { type PoolWorker, spawnWorker } from "./spawn.js";
import { createTrapReport, describeTrap, hasTrapped } from "./traps.js";

/** How long a caller waits for workers, in ms. One that is later still joins when it comes. */
const patience = 5000;

export class Threads {
  /** Why there are fewer threads than were last asked for, or null. */
  shortfall: string | null = null;

  private readonly setup: WorkerSetup;
  private readonly spawned: PoolWorker[] = [];
  private wanted = 0;
  /** Workers that are loading, and those that were given a pthread. */
  private loading = 0;
  private started = 0;
  private destroyed = false;

  /** `fail` is told what happened when a thread has trapped, after the workers are ended. It throws. */
  constructor(
    private readonly pool: Pool,
    wasm: Wasm,
    private readonly locateScript: () => URL,
    private readonly fail: (cause: string) => never,
  ) {
    this.setup = { ...wasm, trap: createTrapReport(wasm.memory, pool.failureFlagAddress()) };
    pool.abandonCall = () => this.abandon();
  }

  get count(): number {
    return this.destroyed ? 1 : this.pool.threadCount();
  }

  get maxCount(): number {
    return this.pool.maxThreads();
  }

  /** Asks for `count` threads. Spare workers are parked, where they cost no CPU and can return at once. */
  request(count: number): void {
    if (this.destroyed) return;
    this.wanted = Math.min(count, this.maxCount) - 1;
    this.shortfall = null;
    this.pool.setActiveWorkers(this.wanted);
    for (let missing = this.wanted - this.started - this.loading; missing > 0; missing--) this.addWorker();
  }

  /** Resolves once each worker asked for runs, has failed to load or is late. Rejects if one traps. */
  async settle(): Promise<void> {
    const deadline = performance.now() + patience;
    // A running worker has no event loop to tell from; and this timer keeps Node from exiting.
    while (!this.destroyed && this.pool.readyWorkers() < Math.min(this.wanted, this.started + this.loading)) {
      if (hasTrapped(this.setup.trap)) this.abandon();
      if (performance.now() > deadline) {
        this.shortfall = `a worker has not started within ${patience} ms`;
        return;
      }
      await new Promise((resolve) => setTimeout(resolve, 1));
    }
  }

  destroy(): void {
    if (this.destroyed) return;
    this.destroyed = true;
    // A browser may not end a worker that is blocked in wasm, so have each return first.
    this.pool.stopWorkers();
    for (const worker of this.spawned.splice(0)) worker.terminate();
  }

  private abandon(): never {
    this.destroy();
    return this.fail(describeTrap(this.setup.trap));
  }

  /** The pthread is made only once its worker has loaded, so one that fails leaves no trace in the core. */
  private async addWorker(): Promise<void> {
    this.loading++;
    try {
      const url = this.locateScript();
      const worker = await spawnWorker(url, this.setup, (created) => {
        if (this.destroyed) throw new Error("destroyed");
        this.spawned.push(created);
      }).catch((error: unknown) => {
        throw new Error(`the worker script ${url} did not load: ${messageOf(error)}`);
      });
      if (this.destroyed) return;
      this.pool.runThread = (thread) => worker.postMessage(thread);
      if (!this.pool.startWorker()) {
        worker.terminate();
        throw new Error("there is no memory left for another thread");
      }
      if (++this.started >= this.wanted) this.shortfall = null;
    } catch (error) {
      if (this.started < this.wanted) this.shortfall = messageOf(error);
    } finally {
      this.loading--;
    }
  }
}

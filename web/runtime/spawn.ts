// Starting one worker, in Node or in a browser.
import type { Thread, WorkerSetup } from "./glue.js";
import { nodeModule } from "./host.js";

export interface PoolWorker {
  postMessage(message: WorkerSetup | Thread): void;
  terminate(): unknown;
}

/**
 * Starts a worker and has it instantiate the module. Rejects, leaving no worker, if it cannot.
 * `track` is given each worker as soon as it exists, so that one that is still loading can be ended.
 */
export async function spawnWorker(
  url: URL,
  setup: WorkerSetup,
  track: (worker: PoolWorker) => void,
): Promise<PoolWorker> {
  const start = (script: URL | string) =>
    new Promise<PoolWorker>((resolve, reject) => {
      const fail = (error: unknown) => {
        worker.terminate();
        reject(error);
      };
      const worker = openWorker(script, () => resolve(worker), fail);
      try {
        track(worker);
        worker.postMessage(setup);
      } catch (error) {
        fail(error);
      }
    });

  if (nodeModule("worker_threads")) return start(url);
  if (url.origin === globalThis.origin) {
    try {
      return await start(url);
    } catch {
      // Perhaps the server isolates the page alone, and not the script.
    }
  }
  // A blob has the page's origin and isolation, and may import from wherever CORS allows.
  const source = `import ${JSON.stringify(url)}`;
  const blob = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  return start(blob).finally(() => URL.revokeObjectURL(blob));
}

function openWorker(script: URL | string, loaded: () => void, failed: (error: unknown) => void): PoolWorker {
  const node = nodeModule("worker_threads");
  if (node) {
    // The caller's flags, such as --input-type or a loader, are not for this script.
    const worker = new node.Worker(script, { execArgv: [] }).once("message", loaded).on("error", failed);
    worker.unref();
    return worker;
  }
  const worker = new Worker(script, { type: "module", name: "scree" });
  worker.onmessage = loaded;
  worker.onerror = (event) => {
    event.preventDefault();
    failed(event.message ?? "it is missing, or the content security policy's worker-src forbids it");
  };
  return worker;
}

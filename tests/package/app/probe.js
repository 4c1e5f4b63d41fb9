/**
 * Drops a ball, and a pile large enough to be shared among threads, and tells how it went.
 * Takes `createPhysics` as an argument so that it runs however the package was loaded.
 */
export async function probe(createPhysics, options) {
  const physics = await createPhysics(options);
  const scene = physics.createScene();
  const terrain = scene.addCollider({ type: "static" }).addShape({ type: "voxels" });
  terrain.fill({ x: -32, y: -4, z: -32 }, { x: 32, y: 0, z: 32 }, 1);
  const drop = (x, y, z) =>
    scene.addCollider({ type: "dynamic", position: { x, y, z }, shapes: [{ type: "sphere", radius: 0.5 }] });
  const ball = drop(-20, 2, -20);
  for (let i = 0; i < 900; i++) drop((i % 15) + i / 4096, 0.6 + Math.floor(i / 225), Math.floor(i / 15) % 15);
  for (let step = 0; step < 60; step++) scene.update(1 / 60);

  const report = {
    threadCount: physics.threadCount,
    maxThreadCount: physics.maxThreadCount,
    reason: physics.threadsUnavailableReason,
    height: ball.getPosition().y,
    hash: scene.stateHash(),
  };
  physics.destroy();
  return report;
}

/** The same in a Web Worker that answers a message of options with a report. */
export function probeWorker(worker, options) {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => (data instanceof Error ? reject(data) : resolve(data));
    worker.onerror = (event) => reject(new Error(event.message));
    worker.postMessage(options);
  });
}

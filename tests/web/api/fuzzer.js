// Seeded sequences of calls over the whole API, from an empty scene to an empty scene.
import assert from "node:assert/strict";
import { makePlayer } from "./fuzz-player.js";

/**
 * Makes `calls` random calls, and throws if one of them does, if a number that comes back is not finite, if
 * events do not pair up, or if memory is left over. With `memoryIsShort`, running out of it is no fault.
 * Returns a digest of all that came back, and how many events and shortages of memory there were.
 */
export function fuzz(physics, { seed, calls, extreme = false, memoryIsShort = false }) {
  const bytesBefore = physics.allocatedBytes;
  const scene = physics.createScene();
  let digest = 0;
  const see = (number) => {
    digest = Math.imul(digest ^ (number * 65536), 0x01000193);
  };
  const player = makePlayer(physics, scene, { seed, see, extreme, memoryIsShort });
  try {
    player.play(calls);
    const hash = scene.stateHash();
    player.meddling = false;
    for (const collider of scene.colliders) collider.destroy();
    player.attempt(() => scene.update(1 / 60));
    assert.deepEqual([...player.open], [], "enters without an exit");
    assert.deepEqual(
      [scene.stats.colliders, scene.stats.awake, scene.stats.contacts, scene.stats.joints],
      [0, 0, 0, 0],
    );
    scene.destroy();
    assert.equal(physics.allocatedBytes, bytesBefore, "bytes left over");
    return { digest: `${hash}-${digest >>> 0}`, events: player.events, shortages: player.shortages };
  } catch (error) {
    scene.destroy();
    throw new Error(`seed ${seed}${extreme ? ", extreme" : ""}, call ${player.calls}: ${error.message}`, {
      cause: error,
    });
  }
}

/** The runs of a long session: a million calls from seed 1000, unless FUZZ_CALLS and FUZZ_SEED say otherwise. */
export function longRun() {
  const calls = 5000;
  const first = Number(process.env.FUZZ_SEED ?? 1000);
  const length = Math.ceil(Number(process.env.FUZZ_CALLS ?? 1e6) / calls);
  return Array.from({ length }, (_, index) => ({
    seed: first + index,
    calls,
    extreme: (first + index) % 3 === 0,
  }));
}

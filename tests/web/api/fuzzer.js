// Seeded sequences of calls over the whole API, also from listeners, with checks of what must always hold.
import assert from "node:assert/strict";
import { makeActions } from "./fuzz-actions.js";
import { seededRandom } from "./random.js";

/** Checks that the events of each pair come as enter, stays, exit. Returns the pairs that await their exit. */
function watchPairs(scene, afterEvent) {
  const open = new Set();
  for (const kind of ["trigger", "contact"]) {
    for (const phase of ["Enter", "Stay", "Exit"]) {
      scene.on(kind + phase, (first, second, contact) => {
        const pair = `${kind} ${first.id} ${second.id}`;
        assert.equal(open.has(pair), phase !== "Enter", `${phase} out of turn for ${pair}`);
        assert(
          phase === "Exit" || !(first.destroyed || second.destroyed),
          `${phase} of a destroyed shape: ${pair}`,
        );
        if (phase === "Exit") open.delete(pair);
        else open.add(pair);
        afterEvent([first.id, second.id, contact?.pointCount && contact.getPoint(0)]);
      });
    }
  }
  return open;
}

/**
 * Makes `calls` random calls, and throws if one of them does, if a number that comes back is not finite, if
 * events do not pair up, or if memory is left over. With `memoryIsShort`, running out of it is no fault.
 * Returns a digest of all that came back, and how many events and shortages of memory there were.
 */
export function fuzz(physics, { seed, calls, extreme = false, memoryIsShort = false }) {
  const random = seededRandom(seed);
  const bytesBefore = physics.allocatedBytes;
  const scene = physics.createScene();
  const world = { scene, colliders: [], joints: [], characters: [], vehicles: [] };

  let digest = 0;
  function see(value, key) {
    if (typeof value === "number") {
      assert(
        Number.isFinite(value) || (["maxTorque", "maxForce"].includes(key) && value === Infinity),
        `${key ?? "a result"} is ${value}`,
      );
      digest = Math.imul(digest ^ (value * 65536), 0x01000193);
    } else if (typeof value === "object" && value !== null) {
      if ("destroyed" in value) see(value.id);
      else for (const [name, member] of Object.entries(value)) see(member, name);
    }
  }
  let shortages = 0;
  function attempt(action) {
    try {
      action();
    } catch (error) {
      if (!(memoryIsShort && /out of memory$/.test(error.message))) throw error;
      shortages++;
    }
  }

  const actions = makeActions(random, world, see, extreme);
  const totalWeight = actions.reduce((sum, [weight]) => sum + weight, 0);
  let made = 0;
  function act() {
    let rest = random.range(0, totalWeight);
    made++;
    for (const [weight, action] of actions) {
      rest -= weight;
      if (rest < 0) return attempt(action);
    }
  }

  let events = 0;
  let meddling = true;
  const afterEvent = (details) => {
    events++;
    see(details);
    if (meddling && random.chance(0.02)) act();
  };
  const open = watchPairs(scene, afterEvent);
  scene.on("jointBreak", (joint) => afterEvent(assert(joint.broken)));

  function step() {
    made++;
    const dt =
      extreme && random.chance(0.02)
        ? random.pick([1e-9, 0.5, 10])
        : random.pick([1 / 60, 1 / 60, 1 / 20, 1 / 240]);
    attempt(() => (random.chance(0.1) ? scene.advance(dt) : scene.update(dt)));
    for (const key of ["colliders", "joints", "characters", "vehicles"]) {
      world[key].splice(0, Infinity, ...world[key].filter((object) => !object.destroyed));
    }
    for (const body of world.colliders)
      see([body.getPosition(), body.getRotation(), body.getLinearVelocity(), body.getAngularVelocity()]);
  }

  try {
    while (made < calls) {
      if (!random.chance(0.15)) act();
      // A run of steps lets bodies fall asleep.
      else for (let steps = random.chance(0.02) ? 40 : 1; steps > 0; steps--) step();
    }
    const hash = scene.stateHash();
    meddling = false;
    for (const collider of world.colliders) collider.destroy();
    attempt(() => scene.update(1 / 60));
    assert.deepEqual([...open], [], "enters without an exit");
    assert.deepEqual(
      [scene.stats.colliders, scene.stats.awake, scene.stats.contacts, scene.stats.joints],
      [0, 0, 0, 0],
    );
    scene.destroy();
    assert.equal(physics.allocatedBytes, bytesBefore, "bytes left over");
    return { digest: `${hash}-${digest >>> 0}`, events, shortages };
  } catch (error) {
    scene.destroy();
    throw new Error(`seed ${seed}${extreme ? ", extreme" : ""}, call ${made}: ${error.message}`, {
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

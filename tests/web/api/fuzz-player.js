// Makes seeded calls over the whole API on one scene, also from listeners, and checks what must always hold.
import assert from "node:assert/strict";
import { makeActions } from "./fuzz-actions.js";
import { seededRandom } from "./random.js";

const LISTS = ["colliders", "joints", "characters", "vehicles"];
/** Settings that may be read back as Infinity. */
const MAY_BE_INFINITE = /^max(Torque|Force)$/;

/**
 * `see` is given every number that comes back. A player keeps no state but `open`, the pairs that await their exit,
 * so after `reseed` it makes the same calls on any scene that is in the same state. With `memoryIsShort`, running
 * out of it is no fault.
 */
export function makePlayer(physics, scene, { seed, see: seeNumber, extreme = false, memoryIsShort = false }) {
  const random = seededRandom(seed);
  const player = {
    scene,
    open: new Set(),
    calls: 0,
    events: 0,
    shortages: 0,
    meddling: true,
    reseed: random.reseed,
  };
  const world = { physics, scene, ...Object.fromEntries(LISTS.map((name) => [name, []])) };

  function see(value, key) {
    if (typeof value === "number") {
      assert(
        Number.isFinite(value) || (MAY_BE_INFINITE.test(key) && value === Infinity),
        `${key ?? "a result"} is ${value}`,
      );
      seeNumber(value);
    } else if (typeof value === "boolean") seeNumber(+value);
    else if (typeof value === "object" && value !== null) {
      if ("destroyed" in value) see(value.id);
      else for (const [name, member] of Object.entries(value)) see(member, name);
    }
  }
  player.attempt = (action) => {
    try {
      action();
    } catch (error) {
      // Cells at the limits of a grid are too far apart for a dynamic one.
      if (extreme && /a dynamic grid spans at most/.test(error.message)) return;
      if (!(memoryIsShort && /out of memory$/.test(error.message))) throw error;
      player.shortages++;
    }
  };

  const actions = makeActions(random, world, see, extreme);
  const totalWeight = actions.reduce((sum, [weight]) => sum + weight, 0);
  function act() {
    for (const name of LISTS) world[name].splice(0, Infinity, ...scene[name]);
    let rest = random.range(0, totalWeight);
    player.calls++;
    for (const [weight, action] of actions) {
      rest -= weight;
      if (rest < 0) return player.attempt(action);
    }
  }

  function afterEvent(details) {
    player.events++;
    see(details);
    if (player.meddling && random.chance(0.02)) act();
  }
  for (const kind of ["trigger", "contact"]) {
    for (const phase of ["Enter", "Stay", "Exit"]) {
      scene.on(kind + phase, (first, second, contact) => {
        const pair = `${kind} ${first.id} ${second.id}`;
        assert.equal(player.open.has(pair), phase !== "Enter", `${phase} out of turn for ${pair}`);
        assert(
          phase === "Exit" || !(first.destroyed || second.destroyed),
          `${phase} of a destroyed shape: ${pair}`,
        );
        player.open[phase === "Exit" ? "delete" : "add"](pair);
        const point = contact?.pointCount && contact.getPoint(0);
        afterEvent([kind.length + phase.length, first, second, first.collider, second.collider, point]);
      });
    }
  }
  scene.on("jointBreak", (joint) => afterEvent([assert(joint.broken), joint.a]));
  for (const type of ["beforeStep", "afterStep"])
    scene.on(type, () => player.meddling && random.chance(0.05) && act());

  function step() {
    player.calls++;
    const dt =
      extreme && random.chance(0.02)
        ? random.pick([1e-9, 0.5, 10])
        : random.pick([1 / 60, 1 / 60, 1 / 20, 1 / 240]);
    player.attempt(() => see(random.chance(0.1) ? scene.advance(dt) : scene.update(dt)));
    for (const body of scene.colliders)
      see([
        body,
        body.getPosition(),
        body.getRotation(),
        body.getLinearVelocity(),
        body.getAngularVelocity(),
      ]);
  }

  /** Makes at least `calls` more calls. A step is one. */
  player.play = (calls) => {
    for (const end = player.calls + calls; player.calls < end; ) {
      if (!random.chance(0.15)) act();
      // A run of steps lets bodies fall asleep.
      else for (let steps = random.chance(0.02) ? 40 : 1; steps > 0; steps--) step();
    }
  };
  return player;
}

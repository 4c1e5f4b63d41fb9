// What the trials are built from, and the world in which one plays.

import * as Q from "../judge/quality.mjs";
import * as G from "../lib/geometry.mjs";
import { blank, body, DT, MATERIAL, times, turn } from "../scenes/common.mjs";

export const [X, Y, Z] = G.AXES;
/** The figure of a scene that collapses, or of bodies that stay merged. */
export const FAILS = Infinity;

export const box = (size, material) => ({ type: "box", size, material: { ...MATERIAL, ...material } });
export const cube = (side, material) => box([side, side, side], material);
export const sphere = (radius, material) => ({
  type: "sphere",
  radius,
  material: { ...MATERIAL, ...material },
});
export const ground = (material) => body(box([200, 2, 200], material), [0, -1, 0]);
export const scaled = (vector, factor) => vector.map((c) => c * factor);

/** Laid by hand: up to `slip` off the axis, and turned by up to 0.02 rad. */
export const laid = (random, shape, y, slip) =>
  body(shape, [random.range(-slip, slip), y, random.range(-slip, slip)], {
    rotation: turn(Y, random.range(-0.02, 0.02)),
  });

/** A scene in one engine. It has a floor unless it gives its own `statics`. */
export class Run {
  constructor(createWorld, scene) {
    this.data = { ...blank, statics: [ground()], ...scene };
    this.world = createWorld(this.data);
    this.poses = new Float32Array(7 * this.data.bodies.length);
    this.bodies = this.data.bodies;
  }

  /** Steps on, and returns the bodies where they are then. */
  play(seconds) {
    for (let step = Math.round(seconds / DT); step > 0; step--) this.world.step();
    this.world.readPoses(this.poses);
    this.bodies = Q.posed(this.data.bodies, this.poses);
    return this.bodies;
  }

  /** Steps on, and lists what `look(bodies, bodiesAStepEarlier)` gives after each step. */
  watch(seconds, look) {
    return times(Math.round(seconds / DT), () => {
      const before = this.bodies;
      return look(this.play(DT), before);
    });
  }

  /** Steps once, and lists the speeds that a viewer would see. */
  speeds() {
    const before = this.bodies;
    return this.play(DT).map((b, i) => G.distance(b.position, before[i].position) / DT);
  }

  /** How far the farthest body is from where it started. */
  drift() {
    return Q.max(this.bodies.map((b, i) => G.distance(b.position, this.data.bodies[i].position)));
  }

  /** Whether the bodies are out of each other, give or take what they sink in at rest. */
  parted() {
    return Q.penetrations(this.bodies, this.data).penMeanMm < 50;
  }
}

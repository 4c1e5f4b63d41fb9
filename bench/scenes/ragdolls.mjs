// A joint's `anchor` and `frame` are in the world, as the bodies start. The child may turn about the
// frame's x within `twist`, a [min, max], and tilt that axis by up to `swing`. With no swing it is a hinge.
// Two bones that share a joint do not collide; all others do.

import * as Q from "../judge/quality.mjs";
import * as G from "../lib/geometry.mjs";
import { percentile } from "../lib/stats.mjs";
import { between, blank, body, capsule, ground, speed, times, turn } from "./common.mjs";

const [X, Y, Z] = G.AXES;
const DEGREES = 180 / Math.PI;
const HEAP = 10;

/** Some rotation that takes one axis to another. */
function aim(from, to) {
  const cosine = G.dot(from, to);
  return turn(Math.abs(cosine) === 1 ? Z : G.cross(from, to), Math.acos(cosine));
}

const ball = (parent, anchor, axis, swing, twist) => ({
  parent,
  anchor,
  axis,
  swing,
  twist: [-twist, twist],
});
const hinge = (parent, anchor, axis) => ({ parent, anchor, axis, twist: [-0.05, 2.3] });
const bone = (from, to, radius, joint) => ({
  ...body(capsule(radius, G.distance(from, to)), G.along(from, G.sub(to, from), 0.5)),
  rotation: aim(Y, G.unit(G.sub(to, from))),
  joint,
});

/** An arm and a leg. `s` is -1 or 1, and `first` is the upper arm's index. */
const limbs = (s, first) => [
  bone([0.24 * s, 0.44, 0], [0.44 * s, 0.44, 0], 0.05, ball(1, [0.18 * s, 0.44, 0], [s, 0, 0], 1.2, 0.7)),
  bone([0.55 * s, 0.44, 0], [0.77 * s, 0.44, 0], 0.045, hinge(first, [0.495 * s, 0.44, 0], [0, s, 0])),
  bone([0.1 * s, -0.16, 0], [0.1 * s, -0.41, 0], 0.075, ball(0, [0.1 * s, -0.08, 0], [0, -1, 0], 0.9, 0.4)),
  bone([0.1 * s, -0.55, 0], [0.1 * s, -0.9, 0], 0.06, hinge(first + 2, [0.1 * s, -0.48, 0], [-1, 0, 0])),
];

// Upright with the arms out, facing -z, about the pelvis.
const BONES = [
  bone([-0.08, 0, 0], [0.08, 0, 0], 0.11),
  bone([0, 0.24, 0], [0, 0.38, 0], 0.14, ball(0, [0, 0.11, 0], Y, 0.5, 0.4)),
  bone([0, 0.64, 0], [0, 0.7, 0], 0.1, ball(1, [0, 0.53, 0], Y, 0.6, 0.8)),
  ...limbs(-1, 3),
  ...limbs(1, 7),
];

function addRagdoll({ bodies, joints }, root) {
  const first = bodies.length;
  for (const { shape, position, rotation, joint } of BONES) {
    if (joint) {
      const { parent, anchor, axis, ...limits } = joint;
      const frame = G.compose(root.rotation, aim(X, axis));
      joints.push({
        parent: first + parent,
        child: bodies.length,
        anchor: G.toWorld(root, anchor),
        frame,
        ...limits,
      });
    }
    bodies.push(body(shape, G.toWorld(root, position), { rotation: G.compose(root.rotation, rotation) }));
  }
}

/** A joint's anchor and frame, in the frame of one of its bodies as that starts. */
export const jointIn = (start, { anchor, frame }) => ({
  position: G.toLocal(start, anchor),
  rotation: G.compose(G.inverse(start.rotation), frame),
});

/** How far a joint has come apart, in mm, and how far it is bent and is past its limits, in degrees. */
function strain(joint, starts, bodies) {
  const [parent, child] = [joint.parent, joint.child].map((i) => {
    const { position, rotation } = jointIn(starts[i], joint);
    return { position: G.toWorld(bodies[i], position), rotation: G.compose(bodies[i].rotation, rotation) };
  });
  const [x, y, z, w] = G.compose(G.inverse(parent.rotation), child.rotation);
  const [twist, swing] = [2 * Math.atan(x / w), 2 * Math.atan2(Math.hypot(y, z), Math.hypot(x, w))];
  return {
    gap: 1000 * G.distance(parent.position, child.position),
    bend: DEGREES * (joint.swing ? swing : twist),
    excess: DEGREES * Math.max(0, swing - (joint.swing ?? 0), joint.twist[0] - twist, twist - joint.twist[1]),
  };
}

export const ragdolls = {
  build(random, scale) {
    const heaps = Math.max(1, Math.round(15 * scale));
    const row = Math.ceil(Math.sqrt(heaps));
    const data = {
      ...blank,
      statics: [ground(6 * row + 40)],
      bodies: [],
      joints: [],
      steps: 300,
      sampleEvery: 10,
    };
    times(heaps * HEAP, (i) => {
      const heap = Math.floor(i / HEAP);
      const [x, z] = [heap % row, Math.floor(heap / row)].map(
        (k) => 6 * (k - (row - 1) / 2) + random.range(-0.4, 0.4),
      );
      const lying = turn(X, (random.int(2) - 0.5) * Math.PI + random.range(-0.25, 0.25));
      const rotation = G.compose(turn(Y, random.range(0, 2 * Math.PI)), lying);
      addRagdoll(data, { position: [x, 0.6 + 0.7 * (i % HEAP), z], rotation });
    });
    return data;
  },
  quality(data, run) {
    const strains = (bodies) => data.joints.map((joint) => strain(joint, data.bodies, bodies));
    const [always, last] = [run.samples.flatMap(strains), strains(run.bodies)];
    const parents = new Map(data.joints.map(({ parent, child }) => [child, parent]));
    const of = (list, key) => list.map((entry) => entry[key]);
    return {
      lost: run.bodies.filter(({ position }) => !between(position[1], 0, 3)).length,
      meanHeight: Q.mean(run.bodies.map(({ position }) => position[1])),
      speed: speed(run),
      gapMeanMm: Q.mean(of(always, "gap")),
      gapP99Mm: percentile(of(always, "gap"), 0.99),
      excessMeanDeg: Q.mean(of(always, "excess")),
      excessP99Deg: percentile(of(always, "excess"), 0.99),
      bendDeg: Q.mean(of(last, "bend")), // less if the joints are stiff
      ...Q.penetrations(run.bodies, data, (i, j) => parents.get(i) !== j && parents.get(j) !== i),
    };
  },
  valid: (r) =>
    r.lost === 0 &&
    r.speed <= 0.05 &&
    between(r.meanHeight, 0.18, 0.28) &&
    r.penMeanMm <= 5 &&
    r.penP99Mm <= 30 &&
    r.gapMeanMm <= 4 &&
    r.gapP99Mm <= 35 &&
    r.excessMeanDeg <= 2 &&
    r.excessP99Deg <= 25 &&
    between(r.bendDeg, 24, 42),
};

// Quaternions and the angles of joints, worked out apart from the engine.
import { add, cross, dot, scale, vec } from "./support.js";

export const DEGREE = Math.PI / 180;
export const IDENTITY = { x: 0, y: 0, z: 0, w: 1 };

export const inverse = ({ x, y, z, w }) => ({ x: -x, y: -y, z: -z, w });

/** The rotation `q`, then `p`. */
export const compose = (p, q) => ({
  ...add(add(scale(q, p.w), scale(p, q.w)), cross(p, q)),
  w: p.w * q.w - dot(p, q),
});

/** In radians, from 0 to π. */
export function angleBetween(p, q) {
  const { x, y, z, w } = compose(inverse(p), q);
  return 2 * Math.atan2(Math.hypot(x, y, z), Math.abs(w));
}

/** A joint's frame on `a`, as its frame on `b` sees it. */
export function relativeRotation(joint) {
  const onA = compose(joint.a.getRotation(), joint.getFrameA().rotation);
  const onB = compose(joint.b?.getRotation() ?? IDENTITY, joint.getFrameB().rotation);
  return compose(inverse(onB), onA);
}

/** Splits a rotation into a twist about x, taken within π of `middle`, and then a swing, as a rotation vector. */
export function swingAndTwist(rotation, middle = 0) {
  const size = Math.hypot(rotation.x, rotation.w);
  const twist = { x: rotation.x / size, y: 0, z: 0, w: rotation.w / size };
  const { y, z, w } = compose(rotation, inverse(twist));
  const sine = Math.hypot(y, z);
  const offset = 2 * Math.atan2(twist.x, twist.w) - middle;
  return {
    swing: scale(vec(0, y, z), sine > 0 ? (2 * Math.atan2(sine, w)) / sine : 0),
    twist: middle + Math.atan2(Math.sin(offset), Math.cos(offset)),
  };
}

/** How far a hinge or a ball with both limits is past them, in radians. An oval cone is measured along its radius. */
export function excessOf(joint) {
  const { min, max } = joint.type === "hinge" ? joint.getLimits() : joint.getTwist();
  const { swing, twist } = swingAndTwist(relativeRotation(joint), (min + max) / 2);
  const angle = Math.hypot(swing.y, swing.z);
  const [aboutY, aboutZ = aboutY] = joint.type === "hinge" ? [0] : [joint.getSwing()].flat();
  const allowed = aboutY === aboutZ ? aboutY : angle / (Math.hypot(swing.y / aboutY, swing.z / aboutZ) || 1);
  return Math.max(0, angle - allowed, min - twist, twist - max);
}

// Drives a ragdoll's joints toward a pose, with no garbage.
import type { BallJoint, Collider, HingeJoint, Quat, Vec3 } from "../index.js";
import { checkNumber } from "./checks.js";

/** At full strength, in Hz. A drive is tuned to its two bones alone, and must hold all that hangs on them. */
const FREQUENCY = 60;
const DAMPING_RATIO = 2;

export interface Muscle {
  readonly joint: BallJoint | HingeJoint;
  /** At full strength, in N m. */
  readonly torque: number;
  /** Of a hinge: its axis in the world at creation, and the middle of its range. */
  readonly axis: Vec3;
  readonly middle: number;
}

export function createMuscle(joint: BallJoint | HingeJoint, torque: number): Muscle {
  const limits = "getLimits" in joint ? joint.getLimits() : null;
  return { joint, torque, axis: joint.getAxis(), middle: limits ? (limits.min + limits.max) / 2 : 0 };
}

// The two begin with different keys, so that V8 gives them different layouts and never boxes the hinge's target.
const hingeDrive = { maxForce: 0.5, frequency: 0.5, dampingRatio: DAMPING_RATIO, target: 0.5 };
const target: Quat = { x: 0.5, y: 0.5, z: 0.5, w: 0.5 };
const ballDrive = { frequency: 0.5, maxForce: 0.5, dampingRatio: DAMPING_RATIO, target };

/** Sets `hingeDrive.target` to the part of `target` that is about a hinge's axis, within π of its middle. */
function aimHinge({ axis, middle }: Muscle): void {
  const sine = target.x * axis.x + target.y * axis.y + target.z * axis.z;
  const cosine = Math.abs(target.w);
  // The tangent of a quarter of the angle, then of an eighth, where the series of the arc tangent is quick.
  let tangent = (target.w < 0 ? -sine : sine) / (cosine + Math.sqrt(sine * sine + cosine * cosine) || 1);
  tangent /= 1 + Math.sqrt(1 + tangent * tangent);
  let series = 0;
  for (let power = 15; power > 0; power -= 2) series = 1 / power - tangent * tangent * series;
  const angle = 8 * tangent * series;
  hingeDrive.target = angle + 2 * Math.PI * Math.round((middle - angle) / (2 * Math.PI));
}

function checkRotations(rotations: Float32Array, count: number): void {
  const isTyped = ArrayBuffer.isView(rotations) && rotations[Symbol.toStringTag] === "Float32Array";
  if (!isTyped || rotations.length < 4 * count) {
    const got = isTyped ? `Float32Array(${rotations.length})` : typeof rotations;
    throw new (isTyped ? RangeError : TypeError)(
      `drive: rotations must be a Float32Array of at least ${4 * count} items, got ${got}`,
    );
  }
  for (let at = 0; at < 4 * count; at += 4) {
    let size = 0;
    for (let part = 0; part < 4; part++) size += Math.abs(rotations[at + part]);
    if (!(size > 0 && size < Infinity))
      throw new RangeError(
        `drive: rotations has no rotation at ${at}, got (${rotations.subarray(at, at + 4)})`,
      );
  }
}

const isDestroyed = (collider: Collider): boolean => collider.destroyed;

/** The `strength` of the public `drive`, which as an argument might be boxed. */
export const effort = { strength: 0.5 };

/** The public `drive`. Both the stiffness and the greatest torque follow the square of the strength. */
export function pull(
  colliders: readonly Collider[],
  muscles: readonly Muscle[],
  rotations: Float32Array,
): void {
  if (colliders.every(isDestroyed)) throw new Error("drive: this ragdoll is destroyed");
  const { strength } = effort;
  if (!(typeof strength === "number" && strength >= 0 && strength <= 1))
    checkNumber("drive", "strength", strength, 0, 1);
  // A limp ragdoll has no use for a pose, so one that is still all zeros will do.
  if (strength > 0) checkRotations(rotations, muscles.length);
  hingeDrive.frequency = ballDrive.frequency = FREQUENCY * strength;
  for (let index = 0; index < muscles.length; index++) {
    const muscle = muscles[index];
    const { joint } = muscle;
    if (joint.destroyed) continue;
    if (strength === 0) {
      joint.setDrive(null);
      continue;
    }
    target.x = rotations[4 * index];
    target.y = rotations[4 * index + 1];
    target.z = rotations[4 * index + 2];
    target.w = rotations[4 * index + 3];
    hingeDrive.maxForce = ballDrive.maxForce = muscle.torque * strength * strength;
    if ("getLimits" in joint) {
      aimHinge(muscle);
      joint.setDrive(hingeDrive);
    } else {
      joint.setDrive(ballDrive);
    }
  }
}

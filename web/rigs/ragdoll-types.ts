import type { BallJoint, Collider, HingeJoint, Quat, Range, ShapeDesc, Swing, Vec3 } from "../index.js";

/** A joint that turns every way, such as a shoulder. Its directions are in world space. */
export interface BoneBall {
  /** The cone about the bone's present direction, as a ball joint's. Default 0.5 rad. */
  swing?: Swing | undefined;
  /** About the bone. Default ±0.3 rad. */
  twist?: Range | undefined;
  /** Orients an oval cone. */
  normal?: Vec3 | undefined;
}

/** A joint that bends one way, such as a knee. */
export interface BoneHinge {
  /** What it turns about, in world space. */
  hinge: Vec3;
  /** From the present pose, anticlockwise about `hinge`, in radians. */
  limits: Range;
}

/** One bone, as it stands in the world. */
export interface BoneDesc {
  /** For `getCollider`. */
  name?: string | undefined;
  /** The index of an earlier bone. The first bone is the root, and has none. */
  parent?: number | undefined;
  /** Where it meets its parent. This is also its collider's position, so a skeleton can copy the pose. */
  position: Vec3;
  /** Of its collider. Default: none. */
  rotation?: Quat | undefined;
  /** Its far end. */
  tip: Vec3;
  /** Of the capsule that reaches from `position` to `tip`, in metres. Default: a quarter of that length. */
  radius?: number | undefined;
  /** In place of the capsule, in the collider's frame. */
  shapes?: readonly ShapeDesc[] | undefined;
  /** In kg. Default: from its shapes. */
  mass?: number | undefined;
  /** To its parent. Default: a ball. */
  joint?: BoneBall | BoneHinge | undefined;
  /** Of its collider. */
  userData?: unknown;
}

/** What every ragdoll takes. */
export interface RagdollOptions {
  /** Of every bone. Default 0. */
  layer?: number | undefined;
  /** Of every bone, in m/s. Default: none. */
  linearVelocity?: Vec3 | undefined;
  /** The friction in each joint, as a share of the torque that would hold its limb out level. Default 0.05. */
  jointFriction?: number | undefined;
}

/** A new ragdoll. */
export interface RagdollDesc extends RagdollOptions {
  /** Each after its parent. */
  bones: readonly BoneDesc[];
}

/** A new humanoid. It stands with its arms out, and faces -z. */
export interface HumanoidOptions extends RagdollOptions {
  /** Between the feet, on the ground. */
  position: Vec3;
  /** Default: none. */
  rotation?: Quat | undefined;
  /** In metres, from 0.01 to 1000. Default 1.8. */
  height?: number | undefined;
  /** In kg. Default 75. */
  mass?: number | undefined;
}

/** Bones and the joints between them. It keeps no state of its own, so snapshots hold all of it. */
export interface Ragdoll {
  /** One for each bone, in their order: the root's is first. */
  readonly colliders: readonly Collider[];
  /** One for each bone but the root: `joints[i]` holds `colliders[i + 1]`, its `a`, to that bone's parent. */
  readonly joints: readonly (BallJoint | HingeJoint)[];
  /** The collider of the bone of that name, if there is one. */
  getCollider(name: string): Collider | undefined;
  /**
   * Pulls the joints toward a pose, until the next call. It allocates nothing, and skips destroyed joints.
   * @param rotations x, y, z and w for each joint, as a ball's `target`: the turn of a bone against its parent since
   * creation, in the axes that the world had then. A hinge takes the part that is about its axis.
   * @param strength From 0, which is limp, to 1, which holds the limbs against gravity.
   */
  drive(rotations: Float32Array, strength: number): void;
  /** Destroys its colliders and joints. A second call does nothing. */
  destroy(): void;
}

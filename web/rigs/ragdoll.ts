import type { BallJoint, Collider, ConvexGeometry, HingeJoint, Scene, ShapeDesc } from "../index.js";
import { checkNumber, checkObject, checkRotation, checkVector, refuse, warnOfUnknownKeys } from "./checks.js";
import { createMuscle, effort, type Muscle, pull } from "./muscles.js";
import type * as api from "./ragdoll-types.js";
import {
  along,
  compose,
  distance,
  IDENTITY,
  inverse,
  layAlong,
  length,
  MAX_COORDINATE,
  rotate,
  ZERO,
} from "./rotations.js";

/** What friction and strength are tuned for, whatever the scene's. In m/s². */
const GRAVITY = 9.81;
/** So that a limp body does not roll on and on, in 1/s. */
const ANGULAR_DAMPING = 0.5;
const INERTIA_SCALE = 1.5;
const DEFAULT_TWIST = { min: -0.3, max: 0.3 };

function checkBones(call: string, bones: readonly api.BoneDesc[]): void {
  if (!Array.isArray(bones) || bones.length === 0)
    refuse(call, "bones", "an array of at least one bone", bones, Array.isArray(bones));
  for (const [index, bone] of bones.entries()) {
    const at = `bones[${index}]`;
    checkObject(call, at, bone);
    const {
      parent,
      position,
      tip,
      joint = {},
      name,
      rotation,
      radius,
      shapes,
      mass,
      userData,
      ...rest
    } = bone;
    warnOfUnknownKeys(call, rest);
    if (index === 0 ? parent !== undefined : !(Number.isInteger(parent) && parent >= 0 && parent < index)) {
      const wanted = index === 0 ? "left out, as it is the root" : "the index of an earlier bone";
      refuse(call, `${at}.parent`, wanted, parent, typeof parent === "number");
    }
    checkVector(call, `${at}.position`, position, -MAX_COORDINATE, MAX_COORDINATE);
    checkVector(call, `${at}.tip`, tip, -MAX_COORDINATE, MAX_COORDINATE);
    if (distance(position, tip) === 0) refuse(call, `${at}.tip`, "away from its position", tip, true);
    if (rotation !== undefined) checkRotation(call, `${at}.rotation`, rotation);
    checkObject(call, `${at}.joint`, joint);
    if ("hinge" in joint) checkObject(call, `${at}.joint.limits`, joint.limits);
  }
}

function shapesOf({
  position,
  rotation = IDENTITY,
  tip,
  radius,
  shapes,
}: api.BoneDesc): readonly ShapeDesc[] {
  if (shapes !== undefined) return shapes;
  const bone = rotate(inverse(rotation), along(tip, position, -1));
  const size = radius ?? length(bone) / 4;
  const height = Math.max(0, length(bone) - 2 * size);
  return [
    { type: "capsule", radius: size, height, position: along(ZERO, bone, 0.5), rotation: layAlong(bone) },
  ];
}

/**
 * A thin or a small bone turns so easily that a blow would whip it through its limits within a substep. So each
 * bone gets one moment about every axis: `INERTIA_SCALE` times its greatest, or that of its parent's shape.
 */
function steadyInertias(bones: readonly api.BoneDesc[], colliders: readonly Collider[]): void {
  const momentsPerKg = colliders.map((collider) => {
    const { x, y, z } = collider.getInertia();
    return Math.max(x, y, z) / collider.mass;
  });
  for (const [index, collider] of colliders.entries()) {
    const perKg = Math.max(momentsPerKg[index], momentsPerKg[bones[index].parent ?? index]);
    const moment = INERTIA_SCALE * collider.mass * perKg;
    collider.setInertia({ x: moment, y: moment, z: moment });
  }
}

function addJoint(scene: Scene, bone: api.BoneDesc, a: Collider, b: Collider, friction: number) {
  const { position: anchor, tip, joint = {} } = bone;
  if ("hinge" in joint) {
    const motor = { velocity: 0, maxTorque: friction };
    return scene.addJoint({ type: "hinge", a, b, anchor, axis: joint.hinge, limits: joint.limits, motor });
  }
  const { swing = 0.5, twist = DEFAULT_TWIST, normal } = joint;
  const axis = along(tip, anchor, -1);
  return scene.addJoint({ type: "ball", a, b, anchor, axis, normal, swing, twist, friction });
}

/** Bones that overlap in the first pose would fight their joints for ever. */
function partOverlaps(scene: Scene, bones: readonly api.BoneDesc[], colliders: readonly Collider[]): void {
  for (const [index, collider] of colliders.entries()) {
    const rotation = collider.getRotation();
    for (const shape of shapesOf(bones[index])) {
      if (shape.type === "voxels") continue;
      const pose = {
        position: along(bones[index].position, rotate(rotation, shape.position ?? ZERO)),
        rotation: compose(rotation, shape.rotation ?? IDENTITY),
      };
      // Its geometry alone: V8 boxes the numbers that queries read once they have seen many forms of object.
      const geometry =
        shape.type === "capsule" ? { type: shape.type, radius: shape.radius, height: shape.height } : shape;
      for (const { collider: other } of scene.overlap(geometry as ConvexGeometry, pose)) {
        const otherIndex = colliders.indexOf(other);
        const areJoined = bones[index].parent === otherIndex || bones[otherIndex]?.parent === index;
        if (otherIndex >= 0 && otherIndex !== index && !areJoined)
          scene.setPairCollision(collider, other, false);
      }
    }
  }
}

/** A bone and all that hangs on it, stretched out. */
interface Limb {
  /** In kg, m, and kg m about the bone's joint. */
  mass: number;
  reach: number;
  moment: number;
}

function measureLimbs(bones: readonly api.BoneDesc[], colliders: readonly Collider[]): Limb[] {
  const limbs = bones.map(({ position, tip }, index) => {
    const { mass } = colliders[index];
    return {
      mass,
      reach: distance(position, tip),
      moment: mass * length(colliders[index].getCenterOfMass()),
    };
  });
  for (let index = bones.length - 1; index > 0; index--) {
    const { parent = 0, position } = bones[index];
    const offset = distance(position, bones[parent].position);
    const [limb, whole] = [limbs[index], limbs[parent]];
    whole.mass += limb.mass;
    whole.moment += limb.moment + limb.mass * offset;
    whole.reach = Math.max(whole.reach, limb.reach + offset);
  }
  return limbs;
}

class Ragdoll implements api.Ragdoll {
  readonly #colliders: readonly Collider[];
  readonly #joints: readonly (BallJoint | HingeJoint)[];
  readonly #names: readonly (string | undefined)[];
  readonly #muscles: readonly Muscle[];

  constructor(bones: readonly api.BoneDesc[], colliders: Collider[], muscles: Muscle[]) {
    this.#colliders = Object.freeze(colliders);
    this.#joints = Object.freeze(muscles.map(({ joint }) => joint));
    this.#names = bones.map(({ name }) => name);
    this.#muscles = muscles;
  }

  get [Symbol.toStringTag](): string {
    return "Ragdoll";
  }

  get colliders(): readonly Collider[] {
    return this.#colliders;
  }

  get joints(): readonly (BallJoint | HingeJoint)[] {
    return this.#joints;
  }

  getCollider(name: string): Collider | undefined {
    return typeof name === "string" ? this.#colliders[this.#names.indexOf(name)] : undefined;
  }

  drive(rotations: Float32Array, strength: number): void {
    effort.strength = strength;
    pull(this.#colliders, this.#muscles, rotations);
  }

  destroy(): void {
    for (const collider of this.#colliders) collider.destroy();
  }
}

/** `call` is the name that errors give. */
export function buildRagdoll(call: string, scene: Scene, desc: api.RagdollDesc): api.Ragdoll {
  checkObject(call, "desc", desc);
  const { bones, layer, linearVelocity, jointFriction = 0.05, ...rest } = desc;
  warnOfUnknownKeys(call, rest);
  checkBones(call, bones);
  checkNumber(call, "jointFriction", jointFriction, 0, 1000);
  const colliders: Collider[] = [];
  let index = 0;
  try {
    for (; index < bones.length; index++) {
      const { position, rotation, mass, userData } = bones[index];
      const shapes = shapesOf(bones[index]);
      const common = { type: "dynamic", layer, linearVelocity, angularDamping: ANGULAR_DAMPING } as const;
      colliders.push(scene.addCollider({ ...common, position, rotation, shapes, mass, userData }));
    }
    steadyInertias(bones, colliders);
    const limbs = measureLimbs(bones, colliders);
    const muscles: Muscle[] = [];
    for (index = 1; index < bones.length; index++) {
      const bone = bones[index];
      const friction = jointFriction * limbs[index].moment * GRAVITY;
      const joint = addJoint(scene, bone, colliders[index], colliders[bone.parent ?? 0], friction);
      muscles.push(createMuscle(joint, limbs[0].mass * GRAVITY * limbs[index].reach));
    }
    partOverlaps(scene, bones, colliders);
    return new Ragdoll(bones, colliders, muscles);
  } catch (error) {
    for (const collider of colliders) collider.destroy();
    if (error instanceof Error && index < bones.length)
      error.message = `${call}: bones[${index}]: ${error.message}`;
    throw error;
  }
}

/**
 * Adds one dynamic collider for each bone, and one limited joint for each but the root. Bones that are joined, or
 * that overlap as they are given, do not collide with each other.
 * @throws TypeError or RangeError on a bad bone, and leaves nothing in the scene then.
 */
export function createRagdoll(scene: Scene, desc: api.RagdollDesc): api.Ragdoll {
  return buildRagdoll("createRagdoll", scene, desc);
}

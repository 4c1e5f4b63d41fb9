import type { Scene, ShapeDesc, Vec3 } from "../index.js";
import { checkNumber, checkObject, checkRotation, checkVector } from "./checks.js";
import { buildRagdoll } from "./ragdoll.js";
import type { BoneDesc, HumanoidOptions, Ragdoll } from "./ragdoll-types.js";
import { along, IDENTITY, MAX_COORDINATE, rotate, vec } from "./rotations.js";

/** The table below is for this height, in m. */
const HEIGHT = 1.8;
const X = vec(1, 0, 0);
const SIDEWAYS = { x: 0, y: 0, z: 1, w: 1 };

/**
 * A bone of an upright body that faces -z. Its `mass` is a share of the whole.
 * Feet and forearms have more than their due, since the body lands on them and light ones would be torn away.
 */
type Bone = BoneDesc & { mass: number };

const within = (angle: number) => ({ min: -angle, max: angle });

function limbs(side: "left" | "right", scale: number, first: number): Bone[] {
  const sign = side === "left" ? -1 : 1;
  const at = (x: number, y: number, z = 0): Vec3 => vec(sign * x, y, z);
  const foot: ShapeDesc = {
    type: "box",
    size: vec(0.1 * scale, 0.08 * scale, 0.26 * scale),
    position: vec(0, -0.05 * scale, -0.05 * scale),
  };
  // biome-ignore format: one bone a line
  return [
    { name: `${side}UpperArm`, parent: 2, position: at(0.2, 1.44), tip: at(0.5, 1.44), radius: 0.055, mass: 0.04, joint: { swing: 1.6, twist: within(0.8) } },
    { name: `${side}Forearm`, parent: first, position: at(0.5, 1.44), tip: at(0.88, 1.44), radius: 0.045, mass: 0.03, joint: { hinge: vec(0, sign, 0), limits: { min: -0.05, max: 2.4 } } },
    { name: `${side}Thigh`, parent: 0, position: at(0.1, 0.93), tip: at(0.1, 0.51), radius: 0.08, mass: 0.09, joint: { swing: [1.5, 0.7], normal: X, twist: within(0.5) } },
    { name: `${side}Shin`, parent: first + 2, position: at(0.1, 0.51), tip: at(0.1, 0.09), radius: 0.06, mass: 0.06, joint: { hinge: X, limits: { min: -2.3, max: 0.05 } } },
    { name: `${side}Foot`, parent: first + 3, position: at(0.1, 0.09), tip: at(0.1, 0, -0.18), shapes: [foot], mass: 0.045, joint: { hinge: X, limits: { min: -0.7, max: 0.4 } } },
  ];
}

function skeleton(scale: number): Bone[] {
  const at = (y: number): Vec3 => vec(0, y, 0);
  /** A capsule across the trunk, `rise` above its bone's position. */
  const across = (radius: number, width: number, rise: number): ShapeDesc[] => [
    {
      type: "capsule",
      radius: radius * scale,
      height: (width - 2 * radius) * scale,
      position: at(rise * scale),
      rotation: SIDEWAYS,
    },
  ];
  // biome-ignore format: one bone a line
  return [
    { name: "pelvis", position: at(0.98), tip: at(1.07), shapes: across(0.11, 0.36, 0), mass: 0.14 },
    { name: "belly", parent: 0, position: at(1.07), tip: at(1.25), shapes: across(0.105, 0.32, 0.1), mass: 0.12, joint: { swing: [0.5, 0.3], normal: X, twist: within(0.3) } },
    { name: "chest", parent: 1, position: at(1.25), tip: at(1.52), shapes: across(0.125, 0.38, 0.13), mass: 0.15, joint: { swing: [0.4, 0.3], normal: X, twist: within(0.4) } },
    { name: "head", parent: 2, position: at(1.53), tip: at(HEIGHT), radius: 0.1, mass: 0.06, joint: { swing: [0.7, 0.5], normal: X, twist: within(1) } },
    ...limbs("left", scale, 4),
    ...limbs("right", scale, 9),
  ];
}

/**
 * Adds a ragdoll of 14 bones: `pelvis`, `belly`, `chest` and `head`, then `leftUpperArm`, `leftForearm`,
 * `leftThigh`, `leftShin` and `leftFoot`, then the same on the right. Elbows, knees and ankles are hinges.
 * On level ground it balances until something hits it: start it in the air, or with a velocity, to make it fall.
 */
export function createHumanoid(scene: Scene, options: HumanoidOptions): Ragdoll {
  const call = "createHumanoid";
  checkObject(call, "options", options);
  const { position, rotation = IDENTITY, height = HEIGHT, mass = 75, ...rest } = options;
  checkVector(call, "position", position, -MAX_COORDINATE, MAX_COORDINATE);
  checkRotation(call, "rotation", rotation);
  const scale = checkNumber(call, "height", height, 0.01, 1000) / HEIGHT;
  checkNumber(call, "mass", mass, 1e-6, 1e12);
  const turn = (direction: Vec3): Vec3 => rotate(rotation, direction);
  const place = (point: Vec3): Vec3 => along(position, turn(point), scale);
  const bones = skeleton(scale).map(({ joint = {}, ...bone }) => ({
    ...bone,
    position: place(bone.position),
    tip: place(bone.tip),
    rotation,
    radius: (bone.radius ?? 0) * scale,
    mass: bone.mass * mass,
    joint:
      "hinge" in joint
        ? { ...joint, hinge: turn(joint.hinge) }
        : { ...joint, normal: joint.normal && turn(joint.normal) },
  }));
  return buildRagdoll(call, scene, { ...rest, bones });
}

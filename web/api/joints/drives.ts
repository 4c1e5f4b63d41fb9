// Drives, motors and ranges: the settings that several kinds of joint have.
//
// Games set drives and motors every frame, so their numbers are tested in line, where they need no boxes.
import { checkNumber, enterArgument, leaveArgument, type Slip } from "../../bridge/checks.js";
import { type Exchange, Snap } from "../../bridge/exchange.js";
import { type KnownKeys, knownKeys, spotCheckDesc } from "../../bridge/keys.js";
import { At, InDrive, InJoint } from "../../bridge/layout.js";
import { beginRead, type JointRecord } from "../../bridge/records.js";
import { getFloat, locateSettings } from "../../bridge/settings.js";
import type { Drive, HingeMotor, Range, SliderMotor } from "../../types/joint.js";
import { checkFactor, MAX_FACTOR, putSetting } from "./records.js";

const DRIVE_KEYS = knownKeys("a drive", ["target", "velocity", "frequency", "dampingRatio", "maxForce"], {
  stiffness: "frequency",
  damping: "dampingRatio",
  maxTorque: "maxForce",
});
const RANGE_KEYS = knownKeys("a range", ["min", "max"], { lower: "min", upper: "max" });

/** Where a drive is in a joint's settings. */
const driveAt = (index: number): number => InJoint.drives + index * InDrive.words;

/**
 * Writes all of a drive but its target and velocity, and tells whether there is one. If so the argument `name`
 * stays entered, for the checks of those two.
 */
export function putSpring<Given extends Drive<unknown, unknown>>(
  exchange: Exchange,
  index: number,
  name: string,
  drive: Given | null,
): drive is Given {
  exchange.putInteger(At.joint + driveAt(index) + InDrive.enabled, +(drive !== null));
  if (drive === null) return false;
  enterArgument(name);
  spotCheckDesc(DRIVE_KEYS, "", drive);
  // A game's drives have different sets of keys, and V8 boxes a number that it reads where it has also read none.
  let frequency = 10;
  let dampingRatio = 1;
  let maxForce = Infinity;
  if ("frequency" in drive) ({ frequency = 10 } = drive);
  if ("dampingRatio" in drive) ({ dampingRatio = 1 } = drive);
  if ("maxForce" in drive) ({ maxForce = Infinity } = drive);
  if (!(typeof frequency === "number" && frequency >= 0 && frequency <= MAX_FACTOR))
    checkNumber("frequency", frequency, 0, MAX_FACTOR);
  if (!(typeof dampingRatio === "number" && dampingRatio >= 0 && dampingRatio <= MAX_FACTOR))
    checkNumber("dampingRatio", dampingRatio, 0, MAX_FACTOR);
  if (!(typeof maxForce === "number" && maxForce >= 0)) checkNumber("maxForce", maxForce, 0, Infinity);
  const { f32 } = exchange.heap;
  const at = exchange.base + At.joint + driveAt(index);
  f32[at + InDrive.frequency] = frequency + Snap.by - Snap.by;
  f32[at + InDrive.dampingRatio] = dampingRatio + Snap.by - Snap.by;
  f32[at + InDrive.maxForce] = maxForce + Snap.by - Snap.by;
  return true;
}

/** Writes the drive of one coordinate. */
export function putDrive(exchange: Exchange, index: number, name: string, drive: Drive | null): void {
  if (!putSpring(exchange, index, name, drive)) return;
  const { target } = drive;
  let velocity = 0;
  if ("velocity" in drive) ({ velocity = 0 } = drive);
  if (!(typeof target === "number" && Math.abs(target) <= MAX_FACTOR)) checkFactor("target", target);
  if (!(typeof velocity === "number" && Math.abs(velocity) <= MAX_FACTOR)) checkFactor("velocity", velocity);
  leaveArgument();
  const { f32 } = exchange.heap;
  const at = exchange.base + At.joint + driveAt(index);
  f32[at + InDrive.target] = target + Snap.by - Snap.by;
  f32[at + InDrive.velocity] = velocity + Snap.by - Snap.by;
}

/** A public call that reads a flag of the settings. */
export function getFlag(joint: JointRecord, call: string, offset: number): boolean {
  return beginRead(joint, call).heap.i32[locateSettings(joint) + offset] !== 0;
}

/** A public call that reads the drive of one coordinate. */
export function getDrive(joint: JointRecord, call: string, index: number): Drive | null {
  if (!getFlag(joint, call, driveAt(index) + InDrive.enabled)) return null;
  const read = (offset: number): number => getFloat(joint, call, driveAt(index) + offset);
  return {
    target: read(InDrive.target),
    velocity: read(InDrive.velocity),
    frequency: read(InDrive.frequency),
    dampingRatio: read(InDrive.dampingRatio),
    maxForce: read(InDrive.maxForce),
  };
}

/** Checks a range within ±`most`. Null gives the range with no ends. */
export function checkRange(
  name: string,
  range: Range | null,
  keys = RANGE_KEYS,
  most = MAX_FACTOR,
  slip?: Slip,
): Range {
  if (range === null) return { min: -Infinity, max: Infinity };
  enterArgument(name);
  spotCheckDesc(keys, "", range);
  const min = checkNumber("min", range.min, -most, most, slip);
  const max = checkNumber("max", range.max, min, most, slip);
  leaveArgument();
  return { min, max };
}

/** Writes the limits of a hinge, a slider or a ball's twist. */
export function putRange(exchange: Exchange, { min, max }: Range): void {
  putSetting(exchange, InJoint.lower, min);
  putSetting(exchange, InJoint.upper, max);
}

/** A public call that reads a range, or null for one with no ends. */
export function getRange(
  joint: JointRecord,
  call: string,
  lower: number = InJoint.lower,
  upper: number = InJoint.upper,
): Range | null {
  const min = getFloat(joint, call, lower);
  return min === -Infinity ? null : { min, max: getFloat(joint, call, upper) };
}

/**
 * Writes the speed and the strength of a hinge's motor or a slider's, whose strength has the key `strength`. Tells
 * whether there is a motor.
 */
export function putMotor<Motor extends HingeMotor | SliderMotor>(
  exchange: Exchange,
  keys: KnownKeys,
  strength: "maxTorque" | "maxForce",
  motor: Motor | null,
): motor is Motor {
  const { f32, i32 } = exchange.heap;
  const at = exchange.base + At.joint;
  i32[at + InJoint.hasMotor] = +(motor !== null);
  f32[at + InJoint.motorSpeed] = f32[at + InJoint.maxMotorForce] = 0;
  if (motor === null) return false;
  const { velocity } = spotCheckDesc(keys, "motor", motor);
  const most = strength === "maxTorque" ? (motor as HingeMotor).maxTorque : (motor as SliderMotor).maxForce;
  if (!(typeof velocity === "number" && Math.abs(velocity) <= MAX_FACTOR))
    checkFactor("motor.velocity", velocity);
  if (!(typeof most === "number" && most >= 0)) checkNumber(`motor.${strength}`, most, 0, Infinity);
  f32[at + InJoint.motorSpeed] = velocity + Snap.by - Snap.by;
  f32[at + InJoint.maxMotorForce] = most + Snap.by - Snap.by;
  return true;
}

import { checkFlag, checkNumber, checkObject } from "../../bridge/checks.js";
import { type Exchange, SNAP } from "../../bridge/exchange.js";
import { knownKeys, spotCheckKeys } from "../../bridge/keys.js";
import { At, InJoint } from "../../bridge/layout.js";
import type { JointRecord } from "../../bridge/records.js";
import { beginEdit, commit, getFloat, locateSettings, putFields } from "../../bridge/settings.js";
import type * as api from "../../types/joint.js";
import type { Filled, Vec3 } from "../../types/math.js";
import { Joint, type JointKind } from "./joint.js";
import { bodyOf, getInWorld, MAX_FACTOR, measure, putAxis, putSetting, SOFTNESS_FIELDS } from "./records.js";

const LIMIT_KEYS = knownKeys("a hinge's range", ["min", "max", ...Object.keys(SOFTNESS_FIELDS)]);
const MOTOR_KEYS = knownKeys("a hinge's motor", ["velocity", "maxTorque", "freeSpin", "gearRatio"], {
  speed: "velocity",
  maxForce: "maxTorque",
});
const NO_MOTOR: api.HingeMotor = { velocity: 0, maxTorque: 0 };

const checkFactor = (name: string, value: unknown): number =>
  checkNumber(name, value, -MAX_FACTOR, MAX_FACTOR);

function putLimits(exchange: Exchange, limits: api.HingeLimits | null): void {
  let min = -Infinity;
  let max = Infinity;
  putSetting(exchange, InJoint.stiffness, 0);
  putSetting(exchange, InJoint.damping, 0);
  if (limits !== null) {
    spotCheckKeys(LIMIT_KEYS, checkObject("limits", limits));
    min = checkFactor("limits.min", limits.min);
    max = checkNumber("limits.max", limits.max, min, MAX_FACTOR);
    putFields(exchange, At.joint, SOFTNESS_FIELDS, limits, "limits.");
  }
  putSetting(exchange, InJoint.lower, -max);
  putSetting(exchange, InJoint.upper, -min);
}

/** Games set a motor every frame, so its numbers are tested in line, where they need no boxes. */
function putMotor(exchange: Exchange, motor: api.HingeMotor | null): void {
  const given = motor === null ? NO_MOTOR : checkObject("motor", motor);
  spotCheckKeys(MOTOR_KEYS, given);
  const { velocity, maxTorque, gearRatio = 1, freeSpin = false } = given;
  if (!(typeof velocity === "number" && Math.abs(velocity) <= MAX_FACTOR))
    checkFactor("motor.velocity", velocity);
  if (!(typeof gearRatio === "number" && Math.abs(gearRatio) <= MAX_FACTOR))
    checkFactor("motor.gearRatio", gearRatio);
  if (!(typeof maxTorque === "number" && maxTorque >= 0))
    checkNumber("motor.maxTorque", maxTorque, 0, Infinity);
  exchange.putInteger(At.joint + InJoint.freeSpin, checkFlag("motor.freeSpin", freeSpin));
  const { f32 } = exchange.heap;
  const at = exchange.base + At.joint;
  f32[at + InJoint.motorSpeed] = SNAP - velocity - SNAP;
  f32[at + InJoint.maxMotorTorque] = maxTorque + SNAP - SNAP;
  f32[at + InJoint.gearRatio] = gearRatio + SNAP - SNAP;
}

class HingeJoint extends Joint implements api.HingeJoint {
  readonly #record: JointRecord;

  constructor(record: JointRecord, userData: unknown) {
    super(record, userData);
    this.#record = record;
  }

  get angle(): number {
    return 0 - measure(this.#record, "angle", false);
  }

  get speed(): number {
    return 0 - measure(this.#record, "speed", true);
  }

  getAxis<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    return getInWorld(this.#record, "getAxis", 0, At.vector, out);
  }

  setAxis(axis: Vec3): void {
    const joint = this.#record;
    beginEdit(joint, "setAxis");
    putAxis(joint.scene, bodyOf(joint, 0), bodyOf(joint, 1), axis);
    commit(joint);
  }

  getLimits(): api.HingeLimits | null {
    const read = (offset: number): number => getFloat(this.#record, "getLimits", offset);
    const min = 0 - read(InJoint.upper);
    if (min === -Infinity) return null;
    return {
      min,
      max: 0 - read(InJoint.lower),
      stiffness: read(InJoint.stiffness),
      damping: read(InJoint.damping),
    };
  }

  setLimits(limits: api.HingeLimits | null): void {
    putLimits(beginEdit(this.#record, "setLimits"), limits);
    commit(this.#record);
  }

  getMotor(): api.HingeMotor | null {
    const joint = this.#record;
    const read = (offset: number): number => getFloat(joint, "getMotor", offset);
    const motor = {
      velocity: 0 - read(InJoint.motorSpeed),
      maxTorque: read(InJoint.maxMotorTorque),
      freeSpin: joint.exchange.heap.i32[locateSettings(joint) + InJoint.freeSpin] !== 0,
      gearRatio: read(InJoint.gearRatio),
    };
    return joint.hasMotor ? motor : null;
  }

  setMotor(motor: api.HingeMotor | null): void {
    const joint = this.#record;
    putMotor(beginEdit(joint, "setMotor"), motor);
    commit(joint);
    joint.hasMotor = motor !== null;
  }
}

export const HINGE: JointKind<api.HingeJointDesc> = {
  shell: HingeJoint,
  keys: ["axis", "limits", "motor"],
  put(scene, { axis, limits, motor }, bodyA, bodyB) {
    putAxis(scene, bodyA, bodyB, axis);
    if (limits !== undefined) putLimits(scene.exchange, limits);
    if (motor !== undefined) putMotor(scene.exchange, motor);
  },
};

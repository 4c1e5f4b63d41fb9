import {
  begin,
  beginSettingUp,
  checkNumber,
  DEGREES,
  failure,
  leaveArgument,
  refuse,
} from "../../bridge/checks.js";
import type { Exchange } from "../../bridge/exchange.js";
import { At, Call, InJoint } from "../../bridge/layout.js";
import { callOn, type JointRecord, type SceneRecord } from "../../bridge/records.js";
import {
  AMOUNT,
  beginEdit,
  commit,
  defineFields,
  fields,
  getFloat,
  locateSettings,
  putFields,
} from "../../bridge/settings.js";
import { recordOf } from "../../bridge/shell.js";
import type * as api from "../../types/joint.js";
import type { Filled, Quat, Vec3 } from "../../types/math.js";
import { checkRange, getDrive, getRange, putRange, putSpring } from "./drives.js";
import { Joint, type JointKind } from "./joint.js";
import {
  aimFrames,
  bodyOf,
  Coordinate,
  getInWorld,
  MAX_FACTOR,
  measure,
  Side,
  X_AXIS,
  ZERO,
} from "./records.js";

const FIELDS = fields({ friction: [InJoint.friction, AMOUNT] });
/** Half a turn and a whole one, with room for their rounding to a float. */
const HALF_TURN = Math.fround(Math.PI);
const TURN = 2 * HALF_TURN;

/** Throws unless the normal in the exchange points away from the axis there. */
function checkNormal(exchange: Exchange): void {
  const axis = exchange.result();
  const { x, y, z } = exchange.result(undefined, At.point);
  if (Math.abs(x * axis.x + y * axis.y + z * axis.z) > 1 - 1e-6)
    throw failure(`normal must not lie along the axis, got (${x}, ${y}, ${z})`, RangeError);
}

function putSwing(exchange: Exchange, swing: api.Swing | null): void {
  const isPair = Array.isArray(swing);
  if (isPair && swing.length !== 2) refuse("swing", "a number, or an array of two", swing, true);
  for (const index of [0, 1]) {
    const angle = isPair
      ? checkNumber(`swing[${index}]`, swing[index], 0, HALF_TURN, DEGREES)
      : swing === null
        ? Infinity
        : checkNumber("swing", swing, 0, HALF_TURN, DEGREES);
    exchange.putFloat(At.joint + InJoint.swingLimits + index, angle);
  }
}

function putTwist(exchange: Exchange, twist: api.Range | null): void {
  const range = checkRange("twist", twist, undefined, TURN, DEGREES);
  if (twist !== null) checkNumber("twist.max", range.max, range.min, range.min + TURN);
  putRange(exchange, range);
}

function putDrive(exchange: Exchange, drive: api.Drive<Quat, Vec3> | null): void {
  if (!putSpring(exchange, 0, "drive", drive)) return;
  const { target, velocity = ZERO } = drive;
  exchange.putRotation(At.joint + InJoint.targetRotation, "target", target);
  exchange.putVector(At.joint + InJoint.targetSpin, "velocity", velocity, MAX_FACTOR);
  leaveArgument();
}

/** Aims both frames anew, with the axis or the normal replaced. */
function reaim(joint: JointRecord, call: string, at: At, name: string, direction: Vec3): void {
  const exchange = beginEdit(joint, call);
  // Reading the direction may run the user's getters, so it comes before the exchange is filled.
  exchange.putDirection(at, name, direction);
  const unit = exchange.result(undefined, at);
  callOn(joint, Call.getFrame, bodyOf(joint, Side.A), Side.A);
  exchange.putDirection(at, name, unit);
  if (at === At.point) checkNormal(exchange);
  aimFrames(joint.scene, bodyOf(joint, Side.A), bodyOf(joint, Side.B));
  commit(joint);
}

class BallJoint extends Joint implements api.BallJoint {
  readonly #record: JointRecord = recordOf(this);
  declare friction: number;

  get swingAngle(): number {
    const y = measure(this.#record, "swingAngle", Coordinate.TurnY, false);
    const z = measure(this.#record, "swingAngle", Coordinate.TurnZ, false);
    return Math.sqrt(y * y + z * z);
  }

  get twistAngle(): number {
    return measure(this.#record, "twistAngle", Coordinate.TurnX, false);
  }

  getAxis<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    return getInWorld(this.#record, "getAxis", Side.A, At.vector, out);
  }

  setAxis(axis: Vec3): void {
    reaim(this.#record, "setAxis", At.vector, "axis", axis);
  }

  getNormal<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    return getInWorld(this.#record, "getNormal", Side.A, At.point, out);
  }

  setNormal(normal: Vec3): void {
    reaim(this.#record, "setNormal", At.point, "normal", normal);
  }

  getSwing(): number | [number, number] | null {
    const [y, z] = [0, 1].map((index) => getFloat(this.#record, "getSwing", InJoint.swingLimits + index));
    if (y === Infinity) return null;
    return y === z ? y : [y, z];
  }

  setSwing(swing: api.Swing | null): void {
    putSwing(beginEdit(this.#record, "setSwing"), swing);
    commit(this.#record);
  }

  getTwist(): api.Range | null {
    return getRange(this.#record, "getTwist");
  }

  setTwist(twist: api.Range | null): void {
    putTwist(beginEdit(this.#record, "setTwist"), twist);
    commit(this.#record);
  }

  getDrive(): api.Drive<Quat, Vec3> | null {
    const joint = this.#record;
    const drive = getDrive(joint, "getDrive", 0);
    const at = locateSettings(joint);
    return (
      drive && {
        ...drive,
        target: joint.exchange.rotation(at + InJoint.targetRotation),
        velocity: joint.exchange.setting(at + InJoint.targetSpin),
      }
    );
  }

  setDrive(drive: api.Drive<Quat, Vec3> | null): void {
    putDrive(beginEdit(this.#record, "setDrive"), drive);
    commit(this.#record);
  }
}

defineFields(BallJoint, FIELDS);

/** From the anchor toward `a`'s origin, or x if they coincide. */
function limbAxis({ a, anchor }: api.BallJointDesc): Vec3 {
  const position = a.getPosition();
  const [x, y, z] = [position.x - anchor.x, position.y - anchor.y, position.z - anchor.z];
  return x * x + y * y + z * z > 1e-10 ? { x, y, z } : X_AXIS;
}

function putFrames(scene: SceneRecord, desc: api.BallJointDesc, bodyA: number, bodyB: number): void {
  const { exchange } = scene;
  const isLimited = desc.swing !== undefined || desc.twist !== undefined;
  const { axis = isLimited ? limbAxis(desc) : X_AXIS, normal } = desc;
  // Reading the position was a call of its own, which errors would name.
  begin("addJoint");
  beginSettingUp();
  exchange.putDirection(At.vector, "axis", axis);
  exchange.putPoint(At.point, "normal", ZERO);
  if (normal !== undefined) {
    exchange.putDirection(At.point, "normal", normal);
    checkNormal(exchange);
  }
  aimFrames(scene, bodyA, bodyB);
}

export const BALL: JointKind<api.BallJointDesc> = {
  shell: BallJoint,
  keys: ["axis", "normal", "swing", "twist", "friction", "drive"],
  advice: { limits: "swing and twist", motor: "drive" },
  put(scene, desc, bodyA, bodyB) {
    const { exchange } = scene;
    const { swing = null, twist = null, drive = null } = desc;
    putFrames(scene, desc, bodyA, bodyB);
    putSwing(exchange, swing);
    putTwist(exchange, twist);
    putFields(exchange, At.joint, FIELDS, desc);
    putDrive(exchange, drive);
  },
};

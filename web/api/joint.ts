// The core measures side 1 against side 0, and the API `a` against `b`. With `a` as side 0, as the gear ratio
// needs, every angle, speed and load changes sign on the way.
import {
  checkChoice,
  checkFlag,
  checkMemory,
  checkNumber,
  checkObject,
  checkOut,
  failure,
} from "./checks.js";
import { type ColliderHandle, checkCollider } from "./collider.js";
import { asWritten, type Exchange, SNAP } from "./exchange.js";
import { AMOUNT, defineFields, type Fields, FLAG, Handle, MAXIMUM, putFields, type Rule } from "./handle.js";
import { At, Body, InJoint, InJointState, InTransform, Limit, Part } from "./layout.js";
import type { SceneHandle } from "./scene.js";
import type {
  HingeJoint,
  HingeLimits,
  HingeMotor,
  Joint,
  JointDesc,
  JointType,
  SpringJoint,
} from "./types/joint.js";
import type { Pose, Vec3 } from "./types/math.js";

const TYPES: readonly JointType[] = ["fixed", "ball", "hinge", "spring"];

/** Of a mass scale, a gear ratio, and a hinge's limits in rad. */
const MAX_FACTOR = 1e6;

/** The core holds its inverse. Six digits hide the rounding of the two divisions. */
const SCALE: Rule = {
  write: (io, at, name, value) => io.putFloat(at, 1 / checkNumber(name, value, 1 / MAX_FACTOR, MAX_FACTOR)),
  read: (io, at) => +(1 / io.heap.f32[at]).toPrecision(6),
};

const FIELDS: Fields = [
  ["breakForce", InJoint.breakForce, MAXIMUM],
  ["breakTorque", InJoint.breakTorque, MAXIMUM],
  ["collideConnected", InJoint.collideConnected, FLAG],
  ["massScaleA", InJoint.inverseMassScales, SCALE],
  ["massScaleB", InJoint.inverseMassScales + 1, SCALE],
  ["inertiaScaleA", InJoint.inverseInertiaScales, SCALE],
  ["inertiaScaleB", InJoint.inverseInertiaScales + 1, SCALE],
];

const SOFTNESS: Fields = [
  ["stiffness", InJoint.stiffness, AMOUNT],
  ["damping", InJoint.damping, AMOUNT],
];

const checkFactor = (name: string, value: unknown): number =>
  checkNumber(name, value, -MAX_FACTOR, MAX_FACTOR);

function put(io: Exchange, offset: number, value: number): void {
  io.putFloat(At.joint + offset, value);
}

function putLimits(io: Exchange, limits: HingeLimits | null): void {
  let min = -Infinity;
  let max = Infinity;
  put(io, InJoint.stiffness, 0);
  put(io, InJoint.damping, 0);
  if (limits !== null) {
    min = checkFactor("limits.min", checkObject("limits", limits).min);
    max = checkNumber("limits.max", limits.max, min, MAX_FACTOR);
    putFields(io, At.joint, SOFTNESS, limits, "limits.");
  }
  put(io, InJoint.lower, -max);
  put(io, InJoint.upper, -min);
}

const NO_MOTOR: HingeMotor = { velocity: 0, maxTorque: 0 };

/** Games set a motor every frame, so its numbers are tested in line, where they need no boxes. */
function putMotor(io: Exchange, motor: HingeMotor | null): void {
  const given = motor === null ? NO_MOTOR : checkObject("motor", motor);
  const { velocity, maxTorque, gearRatio = 1, freeSpin = false } = given;
  if (!(typeof velocity === "number" && Math.abs(velocity) <= MAX_FACTOR))
    checkFactor("motor.velocity", velocity);
  if (!(typeof gearRatio === "number" && Math.abs(gearRatio) <= MAX_FACTOR))
    checkFactor("motor.gearRatio", gearRatio);
  if (!(typeof maxTorque === "number" && maxTorque >= 0))
    checkNumber("motor.maxTorque", maxTorque, 0, Infinity);
  io.putInteger(At.joint + InJoint.freeSpin, checkFlag("motor.freeSpin", freeSpin));
  const { f32 } = io.heap;
  const at = io.base + At.joint;
  f32[at + InJoint.motorSpeed] = SNAP - velocity - SNAP;
  f32[at + InJoint.maxMotorTorque] = maxTorque + SNAP - SNAP;
  f32[at + InJoint.gearRatio] = gearRatio + SNAP - SNAP;
}

const checkMinDistance = (value: unknown): number => checkNumber("minDistance", value, 0, Limit.coordinate);

export function addJoint(scene: SceneHandle, desc: JointDesc): JointHandle {
  const { io } = scene;
  const { core } = io;
  core.resetSettings();
  io.putInteger(At.joint + InJoint.type, checkChoice("type", checkObject("desc", desc).type, TYPES));
  const a = checkCollider("a", desc.a, scene);
  const b = desc.b === undefined ? undefined : checkCollider("b", desc.b, scene);
  if (a === b) throw failure("b is the same collider as a: it cannot be joined to itself", RangeError);
  putFields(io, At.joint, FIELDS, desc);

  const bodyB = b ? b.index : Body.world;
  if (desc.type === "hinge") {
    io.putDirection(At.vector, "axis", desc.axis);
    if (desc.limits !== undefined) putLimits(io, desc.limits);
    if (desc.motor !== undefined) putMotor(io, desc.motor);
  } else {
    io.putDirection(At.vector, "axis", { x: 1, y: 0, z: 0 });
  }
  core.aimFrame(scene.index, a.index, 0);
  core.aimFrame(scene.index, bodyB, 1);
  io.putPoint(At.point, "anchor", desc.anchor);
  core.anchorFrame(scene.index, a.index, 0);
  if (desc.type === "spring") {
    const { anchor, anchorB, minDistance, maxDistance } = desc;
    io.putPoint(At.point, "anchorB", anchorB);
    const [x, y, z] = [anchorB.x - anchor.x, anchorB.y - anchor.y, anchorB.z - anchor.z];
    const distance = Math.sqrt(x * x + y * y + z * z);
    const min =
      minDistance !== undefined ? checkMinDistance(minDistance) : maxDistance === undefined ? distance : 0;
    const max = maxDistance === undefined ? Math.max(min, distance) : maxDistance;
    put(io, InJoint.lower, min);
    put(io, InJoint.upper, checkNumber("maxDistance", max, min, Infinity));
    putFields(io, At.joint, SOFTNESS, desc);
  }
  core.anchorFrame(scene.index, bodyB, 1);

  const index = checkMemory(core.addJoint(scene.index, a.index, bodyB));
  if (desc.type === "hinge") return new HingeHandle(desc, a, b, index, !!desc.motor);
  return new (desc.type === "spring" ? SpringHandle : JointHandle)(desc, a, b, index);
}

export class JointHandle extends Handle implements Joint {
  readonly type: JointType;
  readonly a: ColliderHandle;
  readonly b: ColliderHandle | undefined;
  broken = false;
  userData: unknown;
  override index: number;
  override readonly scene: SceneHandle;
  override readonly io: Exchange;

  declare breakForce: number;
  declare breakTorque: number;
  declare collideConnected: boolean;
  declare massScaleA: number;
  declare massScaleB: number;
  declare inertiaScaleA: number;
  declare inertiaScaleB: number;

  static {
    defineFields(JointHandle.prototype, At.joint, FIELDS);
  }

  constructor(desc: JointDesc, a: ColliderHandle, b: ColliderHandle | undefined, index: number) {
    super();
    this.type = desc.type;
    this.a = a;
    this.b = b;
    this.userData = desc.userData;
    this.index = index;
    this.scene = a.scene;
    this.io = a.io;
    this.scene.joints[index] = this;
    this.scene.jointCount++;
    for (const side of b ? [a, b] : [a]) {
      side.joints ??= new Set();
      side.joints.add(this);
    }
  }

  getAnchor(out?: Vec3): Vec3 {
    return this.inWorld("getAnchor", 0, At.point, out);
  }

  setAnchor(anchor: Vec3): void {
    this.edit("setAnchor").putPoint(At.point, "anchor", anchor);
    this.anchor(0);
    if (this.type !== "spring") this.anchor(1);
    this.commit();
  }

  getFrameA(out?: Required<Pose>): Required<Pose> {
    return this.getFrame("getFrameA", 0, out);
  }

  setFrameA(frame: Pose): void {
    this.setFrame("setFrameA", 0, frame);
  }

  getFrameB(out?: Required<Pose>): Required<Pose> {
    return this.getFrame("getFrameB", 1, out);
  }

  setFrameB(frame: Pose): void {
    this.setFrame("setFrameB", 1, frame);
  }

  getForce(out?: Vec3): Vec3 {
    return this.load("getForce", InJointState.force, out);
  }

  getTorque(out?: Vec3): Vec3 {
    return this.load("getTorque", InJointState.torque, out);
  }

  get noun(): string {
    return "joint";
  }

  settings(): number {
    return this.scene.locate(Part.Joint, this.index) + InJointState.settings;
  }

  edit(call: string): Exchange {
    return this.copySettings(this.change(call), At.joint, InJoint.words);
  }

  commit(): void {
    this.io.core.configureJoint(this.scene.index, this.index);
  }

  remove(): void {
    this.io.core.removeJoint(this.scene.index, this.index);
    this.a.joints?.delete(this);
    this.b?.joints?.delete(this);
    this.scene.joints[this.index] = undefined;
    this.scene.jointCount--;
    this.index = -1;
  }

  protected body(side: number): number {
    return (side === 0 ? this.a : this.b)?.index ?? Body.world;
  }

  protected anchor(side: number): void {
    this.io.core.anchorFrame(this.scene.index, this.body(side), side);
  }

  /** A side's anchor, which is `At.point`, or its axis, which is `At.vector`. */
  protected inWorld(call: string, side: number, at: At, out: Vec3 | undefined): Vec3 {
    const io = this.look(call);
    io.core.getFrame(this.scene.index, this.index, this.body(side), side);
    return io.vector(io.base + at, out);
  }

  protected measure(call: string, speed: number): number {
    const io = this.look(call);
    io.core.measureJoint(this.scene.index, this.index, speed);
    return io.heap.f32[io.base + At.number];
  }

  protected number(call: string, offset: number): number {
    return asWritten(this.look(call).heap.f32[this.settings() + offset]);
  }

  private load(call: string, offset: number, out: Vec3 | undefined): Vec3 {
    const io = this.look(call);
    const { f32 } = io.heap;
    const from = this.scene.locate(Part.Joint, this.index) + offset;
    for (let axis = 0; axis < 3; axis++) f32[io.base + At.vector + axis] = 0 - f32[from + axis];
    return io.vector(io.base + At.vector, out);
  }

  private getFrame(call: string, side: number, out: Required<Pose> | undefined): Required<Pose> {
    const io = this.look(call);
    const at = this.settings() + InJoint.frames + side * InTransform.words;
    const position = io.vector(at + InTransform.position, checkOut(out)?.position);
    const rotation = io.rotation(at + InTransform.rotation, out?.rotation);
    if (!out) return { position, rotation };
    out.position = position;
    out.rotation = rotation;
    return out;
  }

  private setFrame(call: string, side: number, frame: Pose): void {
    const io = this.edit(call);
    const at = At.joint + InJoint.frames + side * InTransform.words;
    const { position, rotation = { x: 0, y: 0, z: 0, w: 1 } } = checkObject("frame", frame);
    io.putPoint(at + InTransform.position, "frame.position", position);
    io.putRotation(at + InTransform.rotation, "frame.rotation", rotation);
    this.commit();
  }
}

class HingeHandle extends JointHandle implements HingeJoint {
  /** The core does not tell a motor of no torque from none. */
  private hasMotor: boolean;

  constructor(
    desc: JointDesc,
    a: ColliderHandle,
    b: ColliderHandle | undefined,
    index: number,
    hasMotor: boolean,
  ) {
    super(desc, a, b, index);
    this.hasMotor = hasMotor;
  }

  get angle(): number {
    return 0 - this.measure("angle", 0);
  }

  get speed(): number {
    return 0 - this.measure("speed", 1);
  }

  getAxis(out?: Vec3): Vec3 {
    return this.inWorld("getAxis", 0, At.vector, out);
  }

  setAxis(axis: Vec3): void {
    const io = this.edit("setAxis");
    io.putDirection(At.vector, "axis", axis);
    for (const side of [0, 1]) io.core.aimFrame(this.scene.index, this.body(side), side);
    this.commit();
  }

  getLimits(): HingeLimits | null {
    const read = (offset: number): number => this.number("getLimits", offset);
    const min = 0 - read(InJoint.upper);
    if (min === -Infinity) return null;
    return {
      min,
      max: 0 - read(InJoint.lower),
      stiffness: read(InJoint.stiffness),
      damping: read(InJoint.damping),
    };
  }

  setLimits(limits: HingeLimits | null): void {
    putLimits(this.edit("setLimits"), limits);
    this.commit();
  }

  getMotor(): HingeMotor | null {
    const read = (offset: number): number => this.number("getMotor", offset);
    const motor = {
      velocity: 0 - read(InJoint.motorSpeed),
      maxTorque: read(InJoint.maxMotorTorque),
      freeSpin: this.io.heap.i32[this.settings() + InJoint.freeSpin] !== 0,
      gearRatio: read(InJoint.gearRatio),
    };
    return this.hasMotor ? motor : null;
  }

  setMotor(motor: HingeMotor | null): void {
    putMotor(this.edit("setMotor"), motor);
    this.commit();
    this.hasMotor = motor !== null;
  }
}

class SpringHandle extends JointHandle implements SpringJoint {
  declare stiffness: number;
  declare damping: number;

  static {
    defineFields(SpringHandle.prototype, At.joint, SOFTNESS);
  }

  get distance(): number {
    return this.measure("distance", 0);
  }

  get minDistance(): number {
    return this.number("minDistance", InJoint.lower);
  }

  set minDistance(min: number) {
    const io = this.edit("set minDistance");
    put(io, InJoint.lower, checkMinDistance(min));
    put(io, InJoint.upper, Math.max(min, this.maxDistance));
    this.commit();
  }

  get maxDistance(): number {
    return this.number("maxDistance", InJoint.upper);
  }

  set maxDistance(max: number) {
    const io = this.edit("set maxDistance");
    put(io, InJoint.upper, checkNumber("maxDistance", max, 0, Infinity));
    put(io, InJoint.lower, Math.min(max, this.minDistance));
    this.commit();
  }

  getAnchorB(out?: Vec3): Vec3 {
    return this.inWorld("getAnchorB", 1, At.point, out);
  }

  setAnchorB(anchor: Vec3): void {
    this.edit("setAnchorB").putPoint(At.point, "anchor", anchor);
    this.anchor(1);
    this.commit();
  }
}

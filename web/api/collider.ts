import type { CharacterHandle } from "./character.js";
import {
  begin,
  beginItem,
  checkFlag,
  checkList,
  checkMemory,
  checkObject,
  checkOut,
  checkVectorLike,
  failure,
  refuse,
} from "./checks.js";
import { asWritten, type Exchange } from "./exchange.js";
import { CONVEX_TYPES } from "./geometry.js";
import {
  AMOUNT,
  choice,
  defineFields,
  type Fields,
  FLAG,
  float,
  Handle,
  integer,
  MAXIMUM,
  putFields,
} from "./handle.js";
import type { JointHandle } from "./joint.js";
import {
  At,
  InBody,
  InGeometry,
  InMass,
  InMotion,
  InPose,
  InShape,
  InTransform,
  Limit,
  Part,
  Push,
  ShapeKind,
} from "./layout.js";
import type { SceneHandle } from "./scene.js";
import { putShape, ShapeHandle } from "./shape.js";
import type { Collider, ColliderDesc, ColliderType } from "./types/collider.js";
import type { Axes, Quat, Vec3 } from "./types/math.js";
import type { Shape, ShapeDesc, VoxelShapeDesc } from "./types/shape.js";
import type { VoxelShape } from "./types/voxels.js";
import { VoxelHandle } from "./voxels.js";

const TYPE = choice(["static", "kinematic", "dynamic"]);

export const LAYER_FIELD: Fields = [["layer", InBody.layer, integer(0, Limit.layers - 1)]];

const FIELDS: Fields = [
  ...LAYER_FIELD,
  ["enabled", InBody.enabled, FLAG],
  ["mass", InBody.mass, float(Limit.minMass, Limit.mass)],
  ["linearDamping", InBody.linearDamping, AMOUNT],
  ["angularDamping", InBody.angularDamping, AMOUNT],
  ["gravityScale", InBody.gravityScale, float(-1e6, 1e6)],
  ["continuous", InBody.continuous, FLAG],
  ["reportsAllContacts", InBody.sensesContacts, FLAG],
  ["maxAngularSpeed", InBody.maxAngularSpeed, MAXIMUM],
  ["maxDepenetrationSpeed", InBody.maxDepenetrationSpeed, MAXIMUM],
  ["sleepSpeed", InBody.sleepSpeed, AMOUNT],
];

const ZERO: Vec3 = { x: 0, y: 0, z: 0 };
const DYNAMIC = "a dynamic collider";

/** Where each kind of lock has its three bits. */
const POSITION_LOCKS = 0;
const ROTATION_LOCKS = 3;

function putLocks(io: Exchange, shift: number, name: string, lock: boolean | Axes): void {
  let bits = 0;
  if (typeof lock === "boolean") bits = 7 * +lock;
  else {
    const { x = false, y = false, z = false } = checkVectorLike(name, lock, "true, false or {x, y, z}");
    bits = checkFlag(`${name}.x`, x) + 2 * checkFlag(`${name}.y`, y) + 4 * checkFlag(`${name}.z`, z);
  }
  const locks = io.heap.i32[io.base + At.body + InBody.locks];
  io.putInteger(At.body + InBody.locks, (locks & ~(7 << shift)) | (bits << shift));
}

function putInertia(io: Exchange, inertia: Vec3 | null): void {
  io.putInteger(At.body + InBody.hasInertia, +(inertia !== null));
  io.putVector(At.body + InBody.inertia, "inertia", inertia === null ? ZERO : inertia, Limit.magnitude, 0);
}

function putCenterOfMass(io: Exchange, name: string, center: Vec3 | null): void {
  io.putInteger(At.body + InBody.hasCenterOfMass, +(center !== null));
  io.putVector(At.body + InBody.centerOfMass, name, center === null ? ZERO : center, Limit.size);
}

/** Checks all of `desc` before it adds anything. */
export function addCollider(scene: SceneHandle, desc: ColliderDesc): ColliderHandle {
  const { io } = scene;
  const {
    type,
    shapes = [],
    linearVelocity,
    angularVelocity,
    lockPosition,
    lockRotation,
    inertia,
    centerOfMass,
  } = checkObject("desc", desc);
  const bottom = io.top;
  try {
    const count = checkList("shapes", shapes).length;
    for (let index = 0; index < count; index++) {
      io.core.resetSettings();
      beginItem("shapes", index);
      putShape(io, "", shapes[index], type === "dynamic" ? DYNAMIC : undefined);
      io.save(io.base + At.shape, InShape.words);
    }
    begin("addCollider");
    io.core.resetSettings();
    TYPE.write(io, At.body + InBody.type, "type", type);
    io.putPose(At.pose, "", desc.position, desc.rotation, Limit.coordinate);
    putFields(io, At.body, FIELDS, desc);
    if (lockPosition !== undefined) putLocks(io, POSITION_LOCKS, "lockPosition", lockPosition);
    if (lockRotation !== undefined) putLocks(io, ROTATION_LOCKS, "lockRotation", lockRotation);
    if (inertia !== undefined) putInertia(io, inertia);
    if (centerOfMass !== undefined) putCenterOfMass(io, "centerOfMass", centerOfMass);
    if (linearVelocity !== undefined) io.putQuantity(At.vector, "linearVelocity", linearVelocity);
    if (angularVelocity !== undefined) io.putQuantity(At.vector, "angularVelocity", angularVelocity);

    const collider = new ColliderHandle(scene, desc.userData);
    try {
      for (let index = 0; index < count; index++) {
        io.restore(bottom + index * InShape.words, io.base + At.shape, InShape.words);
        collider.attach(shapes[index].userData);
      }
    } catch (error) {
      collider.remove();
      throw error;
    }
    if (linearVelocity) collider.setLinearVelocity(linearVelocity);
    if (angularVelocity) collider.setAngularVelocity(angularVelocity);
    return collider;
  } finally {
    io.top = bottom;
  }
}

/** A living collider of this scene. */
export function checkCollider(name: string, value: unknown, scene: SceneHandle): ColliderHandle {
  if (!(value instanceof ColliderHandle)) refuse(name, "a collider", value);
  if (value.index < 0) throw failure(`${name} is a destroyed collider`);
  if (value.scene !== scene) throw failure(`${name} is a collider of another scene`, RangeError);
  return value;
}

export class ColliderHandle extends Handle implements Collider {
  override index: number;
  override readonly scene: SceneHandle;
  override readonly io: Exchange;
  userData: unknown;
  /** How many steps the scene had run when it was added. */
  readonly birth: number;
  /** Its shapes. While `lent`, the game may hold the array, so a change copies it first. */
  parts: ShapeHandle[] = [];
  private lent = false;
  joints: Set<JointHandle> | undefined;
  character: CharacterHandle | undefined;

  declare enabled: boolean;
  declare layer: number;
  declare linearDamping: number;
  declare angularDamping: number;
  declare gravityScale: number;
  declare continuous: boolean;
  declare reportsAllContacts: boolean;
  declare maxAngularSpeed: number;
  declare maxDepenetrationSpeed: number;
  declare sleepSpeed: number;

  static {
    defineFields(ColliderHandle.prototype, At.body, FIELDS);
  }

  /** Adds the body that the exchange describes. */
  constructor(scene: SceneHandle, userData: unknown) {
    super();
    if (scene.colliderCount >= Limit.bodies) {
      throw failure(`a scene holds at most ${Limit.bodies} colliders`, RangeError);
    }
    this.index = checkMemory(scene.io.core.addBody(scene.index));
    this.scene = scene;
    this.io = scene.io;
    this.userData = userData;
    this.birth = scene.stepCount;
    scene.colliders[this.index] = this;
    scene.colliderCount++;
  }

  get shapes(): readonly Shape[] {
    this.look("shapes");
    this.lent = true;
    return Object.freeze(this.parts);
  }

  get sleeping(): boolean {
    return this.look("sleeping").core.isSleeping(this.scene.index, this.index) !== 0;
  }

  get type(): ColliderType {
    return TYPE.read(this.look("type"), this.settings() + InBody.type) as ColliderType;
  }

  set type(type: ColliderType) {
    TYPE.write(this.edit("set type"), At.body + InBody.type, "type", type);
    if (this.character && type !== "kinematic") refuse("type", '"kinematic" for a character', type, true);
    if (type === "dynamic" && !this.parts.every((shape) => CONVEX_TYPES.includes(shape.type))) {
      refuse("type", '"static" or "kinematic" with a plane or voxels', type, true);
    }
    this.commit();
  }

  get mass(): number {
    return asWritten(this.look("mass").heap.f32[this.massProperties() + InMass.mass]);
  }

  get lockRotation(): boolean {
    return this.locks("lockRotation") >> ROTATION_LOCKS === 7;
  }

  set lockRotation(lock: boolean) {
    putLocks(this.edit("set lockRotation"), ROTATION_LOCKS, "lockRotation", lock);
    this.commit();
  }

  addShape(desc: VoxelShapeDesc): VoxelShape;
  addShape(desc: ShapeDesc): Shape;
  addShape(desc: ShapeDesc): Shape {
    const holder = this.index >= 0 && this.type === "dynamic" ? DYNAMIC : this.character && "a character";
    const io = this.change("addShape");
    io.core.resetSettings();
    putShape(io, "desc", desc, holder);
    return this.attach(desc.userData);
  }

  getPosition(out?: Vec3): Vec3 {
    return this.look("getPosition").vector(this.pose() + InPose.position, out);
  }

  getRotation(out?: Quat): Quat {
    return this.look("getRotation").rotation(this.pose() + InPose.rotation, out);
  }

  setPosition(position: Vec3): void {
    this.putTarget("setPosition", position, undefined).core.teleport(this.scene.index, this.index);
  }

  setRotation(rotation: Quat): void {
    this.change("setRotation").putRotation(At.pose + InTransform.rotation, "rotation", rotation);
    this.turn();
  }

  setTransform(position: Vec3, rotation?: Quat): void {
    this.putTarget("setTransform", position, rotation).core.teleport(this.scene.index, this.index);
  }

  moveTo(position: Vec3, rotation?: Quat): void {
    if (!this.putTarget("moveTo", position, rotation).core.moveTo(this.scene.index, this.index)) {
      const type = TYPE.read(this.io, this.settings() + InBody.type);
      refuse("the collider's type", '"kinematic"', type);
    }
  }

  getLinearVelocity(out?: Vec3): Vec3 {
    return this.look("getLinearVelocity").vector(this.motion() + InMotion.linearVelocity, out);
  }

  setLinearVelocity(velocity: Vec3): void {
    const io = this.change("setLinearVelocity");
    io.putQuantity(At.vector, "velocity", velocity);
    io.core.setVelocity(this.scene.index, this.index, 0);
  }

  getAngularVelocity(out?: Vec3): Vec3 {
    return this.look("getAngularVelocity").vector(this.motion() + InMotion.angularVelocity, out);
  }

  setAngularVelocity(velocity: Vec3): void {
    const io = this.change("setAngularVelocity");
    io.putQuantity(At.vector, "velocity", velocity);
    io.core.setVelocity(this.scene.index, this.index, 1);
  }

  getPointVelocity(worldPoint: Vec3, out?: Vec3): Vec3 {
    const io = this.look("getPointVelocity");
    io.putPoint(At.point, "worldPoint", worldPoint);
    io.core.getPointVelocity(this.scene.index, this.index);
    return io.vector(io.base + At.vector, out);
  }

  applyForce(force: Vec3, worldPoint?: Vec3): void {
    this.push("applyForce", worldPoint ? Push.ForceAtPoint : Push.Force, "force", force, worldPoint);
  }

  applyImpulse(impulse: Vec3, worldPoint?: Vec3): void {
    this.push(
      "applyImpulse",
      worldPoint ? Push.ImpulseAtPoint : Push.Impulse,
      "impulse",
      impulse,
      worldPoint,
    );
  }

  applyTorque(torque: Vec3): void {
    this.push("applyTorque", Push.Torque, "torque", torque, undefined);
  }

  applyAngularImpulse(impulse: Vec3): void {
    this.push("applyAngularImpulse", Push.AngularImpulse, "impulse", impulse, undefined);
  }

  resetMass(): void {
    this.edit("resetMass").putFloat(At.body + InBody.mass, 0);
    this.commit();
  }

  getInertia(out?: Vec3): Vec3 {
    return this.look("getInertia").vector(this.massProperties() + InMass.inertia, out);
  }

  setInertia(inertia: Vec3 | null): void {
    putInertia(this.edit("setInertia"), inertia);
    this.commit();
  }

  getCenterOfMass(out?: Vec3): Vec3 {
    return this.look("getCenterOfMass").vector(this.massProperties() + InMass.center, out);
  }

  setCenterOfMass(center: Vec3 | null): void {
    putCenterOfMass(this.edit("setCenterOfMass"), "center", center);
    this.commit();
  }

  getLockRotation(out?: Axes): Axes {
    return toAxes(this.locks("getLockRotation") >> ROTATION_LOCKS, out);
  }

  setLockRotation(lock: boolean | Axes): void {
    putLocks(this.edit("setLockRotation"), ROTATION_LOCKS, "lock", lock);
    this.commit();
  }

  getLockPosition(out?: Axes): Axes {
    return toAxes(this.locks("getLockPosition") >> POSITION_LOCKS, out);
  }

  setLockPosition(lock: boolean | Axes): void {
    putLocks(this.edit("setLockPosition"), POSITION_LOCKS, "lock", lock);
    this.commit();
  }

  sleep(): void {
    this.change("sleep").core.setSleeping(this.scene.index, this.index, 1);
  }

  wake(): void {
    this.change("wake").core.setSleeping(this.scene.index, this.index, 0);
  }

  get noun(): string {
    return "collider";
  }

  settings(): number {
    return this.scene.locate(Part.BodySettings, this.index);
  }

  edit(call: string): Exchange {
    return this.copySettings(this.change(call), At.body, InBody.words);
  }

  commit(): void {
    checkMemory(this.io.core.configureBody(this.scene.index, this.index));
  }

  remove(): void {
    const { scene } = this;
    if (this.joints) for (const joint of this.joints) joint.remove();
    this.character?.release();
    this.io.core.removeBody(scene.index, this.index);
    for (const shape of this.parts) scene.forgetShape(shape);
    scene.colliders[this.index] = undefined;
    scene.colliderCount--;
    this.index = -1;
  }

  /** Adds the shape that the exchange describes. */
  attach(userData: unknown): ShapeHandle {
    const { io, scene } = this;
    const kind = io.heap.i32[io.base + At.shape + InShape.geometry + InGeometry.kind];
    const index = checkMemory(io.core.addShape(scene.index, this.index));
    const shape = new (kind === ShapeKind.Voxels ? VoxelHandle : ShapeHandle)(this, index, kind, userData);
    scene.shapes[index] = shape;
    scene.shapesById.set(shape.id, shape);
    // Most colliders have one shape, and `push` would make room for seventeen.
    if (this.ownParts().length === 0) this.parts = [shape];
    else this.parts.push(shape);
    return shape;
  }

  drop(shape: ShapeHandle): void {
    this.ownParts().splice(this.parts.indexOf(shape), 1);
  }

  /** Where its pose is in the heap, until the next collider is added. */
  pose(): number {
    return this.scene.items(Part.Poses) + this.index * InPose.words;
  }

  /** Teleports to the rotation in the exchange. */
  turn(): void {
    const { io } = this;
    const from = this.pose() + InPose.position;
    io.heap.i32.copyWithin(io.base + At.pose + InTransform.position, from, from + 3);
    io.core.teleport(this.scene.index, this.index);
  }

  private ownParts(): ShapeHandle[] {
    if (this.lent) this.parts = [...this.parts];
    this.lent = false;
    return this.parts;
  }

  private motion(): number {
    return this.scene.items(Part.Motions) + this.index * InMotion.words;
  }

  private massProperties(): number {
    return this.scene.locate(Part.Mass, this.index);
  }

  private locks(call: string): number {
    return this.look(call).heap.i32[this.settings() + InBody.locks];
  }

  private putTarget(call: string, position: Vec3, rotation: Quat | undefined): Exchange {
    const io = this.change(call);
    io.putPoint(At.pose + InTransform.position, "position", position);
    if (rotation !== undefined) io.putRotation(At.pose + InTransform.rotation, "rotation", rotation);
    else {
      const { i32 } = io.heap;
      const from = this.pose() + InPose.rotation;
      const to = io.base + At.pose + InTransform.rotation;
      for (let word = 0; word < 4; word++) i32[to + word] = i32[from + word];
    }
    return io;
  }

  private push(call: string, kind: Push, name: string, amount: Vec3, worldPoint: Vec3 | undefined): void {
    const io = this.change(call);
    io.putQuantity(At.vector, name, amount);
    if (worldPoint !== undefined) io.putPoint(At.point, "worldPoint", worldPoint);
    io.core.push(this.scene.index, this.index, kind);
  }
}

function toAxes(bits: number, out: Axes | undefined): Axes {
  const axes = checkOut(out) ?? {};
  axes.x = (bits & 1) !== 0;
  axes.y = (bits & 2) !== 0;
  axes.z = (bits & 4) !== 0;
  return axes;
}

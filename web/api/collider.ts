import { listChain } from "../bridge/chain.js";
import { checkOut, checkOutList, refuse } from "../bridge/checks.js";
import { asWritten, type Exchange } from "../bridge/exchange.js";
import { At, Call, InBody, InMass, InMotion, InPose, InTransform, Part, Push } from "../bridge/layout.js";
import {
  beginRead,
  beginWrite,
  type ColliderRecord,
  callOn,
  locate,
  locateItems,
} from "../bridge/records.js";
import {
  beginEdit,
  commit,
  defineFields,
  getField,
  locateSettings,
  putField,
  setField,
} from "../bridge/settings.js";
import { defineConstant, recordOf, Shell } from "../bridge/shell.js";
import { byCreation } from "../bridge/table.js";
import type * as api from "../types/collider.js";
import type { ColliderType } from "../types/collider-desc.js";
import type { ListenerOptions } from "../types/events.js";
import type { HeightFieldShapeDesc, MeshShapeDesc, ShapeDesc, VoxelShapeDesc } from "../types/geometry.js";
import type { Axes, Filled, Quat, Vec3 } from "../types/math.js";
import {
  BODY_FIELDS,
  Locks,
  locatePose,
  putCenterOfMass,
  putInertia,
  putLocks,
  setVelocity,
  TYPE_FIELD,
  turnInPlace,
} from "./bodies.js";
import { readShapes } from "./hit.js";
import { subscribe } from "./listeners.js";
import { addShape, checkMayBeDynamic, putShape } from "./shapes/records.js";
import { releaseOwned } from "./shapes/resources.js";

export class Collider extends Shell<ColliderRecord> implements api.Collider {
  readonly #record: ColliderRecord = recordOf(this);
  declare readonly id: number;
  declare userData: unknown;
  declare enabled: boolean;
  declare layer: number;
  declare linearDamping: number;
  declare angularDamping: number;
  declare gravityScale: number;
  declare continuous: boolean;
  declare maxAngularSpeed: number;
  declare maxDepenetrationSpeed: number;
  declare sleepSpeed: number;
  declare reportsAllContacts: boolean;

  constructor(record: ColliderRecord, userData: unknown) {
    super(record);
    defineConstant(this, "id", record.id);
    this.userData = userData;
  }

  get shapes(): readonly api.Shape[] {
    const collider = this.#record;
    beginRead(collider, "shapes");
    collider.shapeList ??= listShapes(collider);
    return collider.shapeList;
  }

  get sleeping(): boolean {
    const collider = this.#record;
    return beginRead(collider, "sleeping").core[Call.isSleeping](collider.scene.index, collider.index) !== 0;
  }

  get type(): ColliderType {
    return getField(this.#record, TYPE_FIELD);
  }

  set type(type: ColliderType) {
    const collider = this.#record;
    putField(beginEdit(collider, "set type"), At.body, TYPE_FIELD, type);
    if (collider.character && type !== "kinematic") refuse("type", '"kinematic" for a character', type, true);
    if (type === "dynamic") listChain(collider.firstShape).forEach(checkMayBeDynamic);
    commit(collider);
  }

  get mass(): number {
    const collider = this.#record;
    beginRead(collider, "mass");
    const at = locateMass(collider);
    return asWritten(collider.exchange.heap.f32[at + InMass.mass]);
  }

  set mass(value: number) {
    setField(this.#record, BODY_FIELDS.mass, value);
  }

  get lockRotation(): boolean {
    return getLocks(this.#record, "lockRotation") >> Locks.Rotation === 7;
  }

  set lockRotation(lock: boolean) {
    putLocks(beginEdit(this.#record, "set lockRotation"), Locks.Rotation, "lockRotation", lock);
    commit(this.#record);
  }

  addShape(desc: VoxelShapeDesc): api.VoxelShape;
  addShape(desc: MeshShapeDesc): api.MeshShape;
  addShape(desc: HeightFieldShapeDesc): api.HeightFieldShape;
  addShape(desc: ShapeDesc): api.Shape;
  addShape(desc: ShapeDesc): api.Shape {
    const collider = this.#record;
    const exchange = beginWrite(collider, "addShape");
    const isDynamic = getField(collider, TYPE_FIELD, "addShape") === "dynamic";
    exchange.resetSettings();
    const owned = exchange.owned.length;
    try {
      putShape(
        exchange,
        "desc",
        desc,
        isDynamic ? "a dynamic collider" : collider.character && "a character",
      );
      return addShape(collider, desc.userData).object;
    } finally {
      releaseOwned(exchange, owned);
    }
  }

  getPosition<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    const collider = this.#record;
    return beginRead(collider, "getPosition").vector(locatePose(collider) + InPose.position, out);
  }

  getRotation<Out extends Quat = Quat>(out?: Out): Filled<Out> {
    const collider = this.#record;
    return beginRead(collider, "getRotation").rotation(locatePose(collider) + InPose.rotation, out);
  }

  setPosition(position: Vec3): void {
    const collider = this.#record;
    putTarget(collider, "setPosition", position, undefined).core[Call.teleport](
      collider.scene.index,
      collider.index,
    );
  }

  setRotation(rotation: Quat): void {
    beginWrite(this.#record, "setRotation").putRotation(At.pose + InTransform.rotation, "rotation", rotation);
    turnInPlace(this.#record);
  }

  setTransform(position: Vec3, rotation?: Quat): void {
    const collider = this.#record;
    putTarget(collider, "setTransform", position, rotation).core[Call.teleport](
      collider.scene.index,
      collider.index,
    );
  }

  moveTo(position: Vec3, rotation?: Quat): void {
    const collider = this.#record;
    const exchange = putTarget(collider, "moveTo", position, rotation);
    if (exchange.core[Call.moveTo](collider.scene.index, collider.index)) return;
    refuse("the collider's type", '"kinematic"', getField(collider, TYPE_FIELD, "moveTo"));
  }

  getLinearVelocity<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    const collider = this.#record;
    return beginRead(collider, "getLinearVelocity").vector(
      locateMotion(collider) + InMotion.linearVelocity,
      out,
    );
  }

  setLinearVelocity(velocity: Vec3): void {
    beginWrite(this.#record, "setLinearVelocity");
    setVelocity(this.#record, velocity, 0);
  }

  getAngularVelocity<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    const collider = this.#record;
    return beginRead(collider, "getAngularVelocity").vector(
      locateMotion(collider) + InMotion.angularVelocity,
      out,
    );
  }

  setAngularVelocity(velocity: Vec3): void {
    beginWrite(this.#record, "setAngularVelocity");
    setVelocity(this.#record, velocity, 1);
  }

  getPointVelocity<Out extends Vec3 = Vec3>(worldPoint: Vec3, out?: Out): Filled<Out> {
    const collider = this.#record;
    const exchange = beginRead(collider, "getPointVelocity");
    exchange.putPoint(At.point, "worldPoint", worldPoint);
    callOn(collider, Call.getPointVelocity);
    return exchange.result(out);
  }

  applyForce(force: Vec3, worldPoint?: Vec3): void {
    push(this.#record, "applyForce", worldPoint ? Push.ForceAtPoint : Push.Force, "force", force, worldPoint);
  }

  applyImpulse(impulse: Vec3, worldPoint?: Vec3): void {
    const kind = worldPoint ? Push.ImpulseAtPoint : Push.Impulse;
    push(this.#record, "applyImpulse", kind, "impulse", impulse, worldPoint);
  }

  applyTorque(torque: Vec3): void {
    push(this.#record, "applyTorque", Push.Torque, "torque", torque, undefined);
  }

  applyAngularImpulse(impulse: Vec3): void {
    push(this.#record, "applyAngularImpulse", Push.AngularImpulse, "impulse", impulse, undefined);
  }

  getContacts(out?: api.Shape[]): api.Shape[] {
    const collider = this.#record;
    beginRead(collider, "getContacts");
    const shapes = checkOutList(out);
    return readShapes(collider.scene, callOn(collider, Call.listContacts), shapes);
  }

  on(type: string, listener: (...values: never[]) => void, options?: ListenerOptions): () => void {
    const collider = this.#record;
    beginRead(collider, "on");
    return subscribe(collider.scene, collider, type, listener, options);
  }

  resetMass(): void {
    beginEdit(this.#record, "resetMass").putFloat(At.body + InBody.mass, 0);
    commit(this.#record);
  }

  getInertia<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    return beginRead(this.#record, "getInertia").vector(locateMass(this.#record) + InMass.inertia, out);
  }

  setInertia(inertia: Vec3 | null): void {
    putInertia(beginEdit(this.#record, "setInertia"), inertia);
    commit(this.#record);
  }

  getCenterOfMass<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    return beginRead(this.#record, "getCenterOfMass").vector(locateMass(this.#record) + InMass.center, out);
  }

  setCenterOfMass(center: Vec3 | null): void {
    putCenterOfMass(beginEdit(this.#record, "setCenterOfMass"), "center", center);
    commit(this.#record);
  }

  getLockRotation<Out extends Axes = Axes>(out?: Out): Filled<Out> & Axes {
    return toAxes(getLocks(this.#record, "getLockRotation") >> Locks.Rotation, out);
  }

  setLockRotation(lock: boolean | Axes): void {
    putLocks(beginEdit(this.#record, "setLockRotation"), Locks.Rotation, "lock", lock);
    commit(this.#record);
  }

  getLockPosition<Out extends Axes = Axes>(out?: Out): Filled<Out> & Axes {
    return toAxes(getLocks(this.#record, "getLockPosition") >> Locks.Position, out);
  }

  setLockPosition(lock: boolean | Axes): void {
    putLocks(beginEdit(this.#record, "setLockPosition"), Locks.Position, "lock", lock);
    commit(this.#record);
  }

  sleep(): void {
    const collider = this.#record;
    beginWrite(collider, "sleep");
    callOn(collider, Call.setSleeping, 1);
  }

  wake(): void {
    const collider = this.#record;
    beginWrite(collider, "wake");
    callOn(collider, Call.setSleeping, 0);
  }
}

defineFields(Collider, BODY_FIELDS);

function listShapes(collider: ColliderRecord): readonly api.Shape[] {
  const shapes = listChain(collider.firstShape).sort(byCreation);
  return Object.freeze(shapes.map(({ object }) => object));
}

function locateMotion(collider: ColliderRecord): number {
  return locateItems(collider.scene, Part.Motions) + collider.index * InMotion.words;
}

function locateMass(collider: ColliderRecord): number {
  return locate(collider.scene, Part.Mass, collider.index);
}

function getLocks(collider: ColliderRecord, call: string): number {
  return beginRead(collider, call).heap.i32[locateSettings(collider) + InBody.locks];
}

/** Opens a call that moves a collider, and writes where to. With no `rotation`, it keeps its own. */
function putTarget(
  collider: ColliderRecord,
  call: string,
  position: Vec3,
  rotation: Quat | undefined,
): Exchange {
  const exchange = beginWrite(collider, call);
  exchange.putPoint(At.pose + InTransform.position, "position", position);
  if (rotation !== undefined) exchange.putRotation(At.pose + InTransform.rotation, "rotation", rotation);
  else {
    const { i32 } = exchange.heap;
    const from = locatePose(collider) + InPose.rotation;
    const to = exchange.base + At.pose + InTransform.rotation;
    for (let word = 0; word < 4; word++) i32[to + word] = i32[from + word];
  }
  return exchange;
}

function push(
  collider: ColliderRecord,
  call: string,
  kind: Push,
  name: string,
  amount: Vec3,
  worldPoint: Vec3 | undefined,
): void {
  const exchange = beginWrite(collider, call);
  exchange.putQuantity(At.vector, name, amount);
  if (worldPoint !== undefined) exchange.putPoint(At.point, "worldPoint", worldPoint);
  exchange.core[Call.push](collider.scene.index, collider.index, kind);
}

function toAxes<Out extends Axes>(bits: number, out: Out | undefined): Filled<Out> & Axes {
  const axes = checkOut(out) ?? ({} as Out);
  axes.x = (bits & 1) !== 0;
  axes.y = (bits & 2) !== 0;
  axes.z = (bits & 4) !== 0;
  return axes;
}

// Colliders' settings, and how colliders are added and removed. The core calls a collider a body.
import { detach, listChain, prepend } from "../bridge/chain.js";
import {
  checkFlag,
  checkList,
  checkMemory,
  checkVectorLike,
  enterArgument,
  failure,
  leaveArgument,
  type Slip,
} from "../bridge/checks.js";
import type { Exchange } from "../bridge/exchange.js";
import { checkDesc, knownKeys } from "../bridge/keys.js";
import {
  At,
  AtObject,
  Call,
  InBody,
  InPose,
  InShape,
  InTransform,
  Limit,
  ObjectKind,
  Part,
} from "../bridge/layout.js";
import {
  type Attachment,
  type ColliderRecord,
  callOn,
  describeObject,
  locate,
  locateItems,
  PENDING,
  type SceneRecord,
  type TableKind,
  type TableRecord,
} from "../bridge/records.js";
import {
  AMOUNT,
  choice,
  FLAG,
  fields,
  float,
  integer,
  MAXIMUM,
  putField,
  putFields,
} from "../bridge/settings.js";
import { checkRecord } from "../bridge/shell.js";
import { byCreation, nextSerial } from "../bridge/table.js";
import type { ColliderDesc, ColliderType } from "../types/collider-desc.js";
import type { Axes, Vec3 } from "../types/math.js";
import { addShape, forgetShape, putShape, SHAPE_FIELDS } from "./shapes/records.js";
import { releaseOwned } from "./shapes/resources.js";

const IMMOVABLE: Slip = (mass) =>
  mass === 0 || mass === Infinity ? 'a collider that never moves has type "static" and no mass' : undefined;

export const TYPE_FIELD = fields({
  type: [InBody.type, choice<ColliderType>(["static", "kinematic", "dynamic"])],
}).type;

export const BODY_FIELDS = fields({
  layer: [InBody.layer, integer(0, Limit.layers - 1)],
  enabled: [InBody.enabled, FLAG],
  mass: [InBody.mass, float(Limit.minMass, Limit.mass, IMMOVABLE)],
  linearDamping: [InBody.linearDamping, AMOUNT],
  angularDamping: [InBody.angularDamping, AMOUNT],
  gravityScale: [InBody.gravityScale, float(-1e6, 1e6)],
  continuous: [InBody.continuous, FLAG],
  reportsAllContacts: [InBody.sensesContacts, FLAG],
  maxAngularSpeed: [InBody.maxAngularSpeed, MAXIMUM],
  maxDepenetrationSpeed: [InBody.maxDepenetrationSpeed, MAXIMUM],
  sleepSpeed: [InBody.sleepSpeed, AMOUNT],
});

const KEYS = knownKeys(
  "a collider",
  [
    "type",
    "shapes",
    "position",
    "rotation",
    "linearVelocity",
    "angularVelocity",
    "lockPosition",
    "lockRotation",
    "inertia",
    "centerOfMass",
    "userData",
    ...Object.keys(BODY_FIELDS),
  ],
  {
    ...Object.fromEntries(Object.keys(SHAPE_FIELDS).map((key) => [key, `${key} on each of its shapes`])),
    ccd: "continuous",
    quaternion: "rotation",
    translation: "position",
  },
);

const ZERO: Vec3 = { x: 0, y: 0, z: 0 };

/** Where each kind of lock has its three bits. */
export enum Locks {
  Position = 0,
  Rotation = 3,
}

export function putLocks(exchange: Exchange, shift: number, name: string, lock: boolean | Axes): void {
  let bits = 0;
  if (typeof lock === "boolean") bits = 7 * +lock;
  else {
    const { x = false, y = false, z = false } = checkVectorLike(name, lock, "true, false or {x, y, z}");
    bits = checkFlag(`${name}.x`, x) + 2 * checkFlag(`${name}.y`, y) + 4 * checkFlag(`${name}.z`, z);
  }
  const locks = exchange.heap.i32[exchange.base + At.body + InBody.locks];
  exchange.putInteger(At.body + InBody.locks, (locks & ~(7 << shift)) | (bits << shift));
}

export function putInertia(exchange: Exchange, inertia: Vec3 | null): void {
  exchange.putInteger(At.body + InBody.hasInertia, +(inertia !== null));
  exchange.putVector(
    At.body + InBody.inertia,
    "inertia",
    inertia === null ? ZERO : inertia,
    Limit.magnitude,
    0,
  );
}

export function putCenterOfMass(exchange: Exchange, name: string, center: Vec3 | null): void {
  exchange.putInteger(At.body + InBody.hasCenterOfMass, +(center !== null));
  exchange.putVector(At.body + InBody.centerOfMass, name, center === null ? ZERO : center, Limit.size);
}

export const COLLIDER: TableKind<ColliderRecord> = {
  noun: "collider",
  at: At.body,
  words: InBody.words,
  settings: (collider) => locate(collider.scene, Part.BodySettings, collider.index),
  configure: Call.configureBody,
  remove: removeCollider,
};

/** Checks all of `desc` before it adds anything. */
export function addCollider(scene: SceneRecord, desc: ColliderDesc): ColliderRecord {
  const { exchange } = scene;
  checkDesc(KEYS, "desc", desc);
  const { type, shapes = [], linearVelocity, angularVelocity } = desc;
  const bottom = exchange.top;
  const owned = exchange.owned.length;
  try {
    const count = checkList("shapes", shapes).length;
    for (let index = 0; index < count; index++) {
      exchange.resetSettings();
      enterArgument("shapes", index);
      putShape(exchange, "", shapes[index], type === "dynamic" ? "a dynamic collider" : undefined);
      exchange.save(exchange.base + At.shape, InShape.words);
    }
    leaveArgument();
    putBody(exchange, desc);

    const collider = addBody(scene, desc.userData);
    try {
      for (let index = 0; index < count; index++) {
        exchange.restore(bottom + index * InShape.words, exchange.base + At.shape, InShape.words);
        addShape(collider, shapes[index].userData);
      }
    } catch (error) {
      removeCollider(collider);
      throw error;
    }
    if (linearVelocity) setVelocity(collider, linearVelocity, 0);
    if (angularVelocity) setVelocity(collider, angularVelocity, 1);
    return collider;
  } finally {
    exchange.top = bottom;
    releaseOwned(exchange, owned);
  }
}

/** `angular` is 1 for the angular velocity, and else 0. */
export function setVelocity(collider: ColliderRecord, velocity: Vec3, angular: number): void {
  const { exchange } = collider;
  exchange.putQuantity(At.vector, "velocity", velocity);
  exchange.core[Call.setVelocity](collider.scene.index, collider.index, angular);
}

/** Writes the settings and the pose of `desc`, and checks its velocities. */
function putBody(exchange: Exchange, desc: ColliderDesc): void {
  const { linearVelocity, angularVelocity, lockPosition, lockRotation, inertia, centerOfMass } = desc;
  exchange.resetSettings();
  putField(exchange, At.body, TYPE_FIELD, desc.type);
  exchange.putPose(At.pose, "", desc.position, desc.rotation, Limit.coordinate);
  putFields(exchange, At.body, BODY_FIELDS, desc);
  if (lockPosition !== undefined) putLocks(exchange, Locks.Position, "lockPosition", lockPosition);
  if (lockRotation !== undefined) putLocks(exchange, Locks.Rotation, "lockRotation", lockRotation);
  if (inertia !== undefined) putInertia(exchange, inertia);
  if (centerOfMass !== undefined) putCenterOfMass(exchange, "centerOfMass", centerOfMass);
  if (linearVelocity !== undefined) exchange.putQuantity(At.vector, "linearVelocity", linearVelocity);
  if (angularVelocity !== undefined) exchange.putQuantity(At.vector, "angularVelocity", angularVelocity);
}

/** Adds the body that the exchange describes, with no shapes. */
export function addBody(scene: SceneRecord, userData: unknown): ColliderRecord {
  if (scene.colliders.count >= Limit.bodies) {
    throw failure(`a scene holds at most ${Limit.bodies} colliders`, RangeError);
  }
  return adoptBody(scene, checkMemory(scene.exchange.core[Call.addBody](scene.index)), userData);
}

/** Gives a record and a public object to a body that the core has made. `adoptShape` does so for its shapes. */
export function adoptBody(scene: SceneRecord, index: number, userData: unknown): ColliderRecord {
  const { exchange } = scene;
  describeObject(scene, ObjectKind.Body, index);
  const collider = createBodyRecord(scene, exchange.heap.u32[exchange.base + AtObject.id], userData);
  scene.colliders.add(collider, index);
  return collider;
}

/** With its public object. It counts as destroyed until it is added to the scene's table. */
export function createBodyRecord(scene: SceneRecord, id: number, userData: unknown): ColliderRecord {
  const collider: ColliderRecord = {
    kind: COLLIDER,
    exchange: scene.exchange,
    scene,
    index: -1,
    serial: nextSerial(),
    object: PENDING,
    id,
    firstShape: undefined,
    firstAttachment: undefined,
    shapeList: undefined,
    character: undefined,
    subscriptions: undefined,
  };
  collider.object = scene.shells.collider(collider, userData);
  return collider;
}

/** A save does not tell which of a joint and a vehicle was made first. */
function byKindAndCreation(first: TableRecord, second: TableRecord): number {
  if (first.kind === second.kind) return byCreation(first, second);
  return first.kind.noun < second.kind.noun ? -1 : 1;
}

export function removeCollider(collider: ColliderRecord): void {
  const { scene, character } = collider;
  if (collider.firstAttachment) {
    // The order decides which indices the core gives out next, so it must not depend on past restores or loads.
    const attached = listChain(collider.firstAttachment).map(({ record }) => record);
    for (const record of attached.sort(byKindAndCreation)) record.kind.remove(record);
  }
  if (character) {
    callOn(character, Call.removeCharacter);
    scene.characters.remove(character);
  }
  callOn(collider, Call.removeBody);
  while (collider.firstShape) forgetShape(collider.firstShape);
  scene.colliders.remove(collider);
}

/** A living collider of this scene. */
export function checkCollider(name: string, value: unknown, scene: SceneRecord): ColliderRecord {
  return checkRecord(name, value, COLLIDER, scene);
}

/** The tie by which `record` goes when `collider` does. It holds between `attach` and `unattach`. */
export function createAttachment(record: TableRecord, collider: ColliderRecord): Attachment {
  return { record, collider, previous: undefined, next: undefined };
}

export function attach(attachment: Attachment): void {
  attachment.collider.firstAttachment = prepend(attachment.collider.firstAttachment, attachment);
}

export function unattach(attachment: Attachment): void {
  attachment.collider.firstAttachment = detach(attachment.collider.firstAttachment, attachment);
}

/** Where its pose is in the heap, until the next collider is added. */
export function locatePose(collider: ColliderRecord): number {
  return locateItems(collider.scene, Part.Poses) + collider.index * InPose.words;
}

/** Teleports it to the rotation in the exchange. */
export function turnInPlace(collider: ColliderRecord): void {
  const { exchange } = collider;
  const from = locatePose(collider) + InPose.position;
  exchange.heap.i32.copyWithin(exchange.base + At.pose + InTransform.position, from, from + 3);
  exchange.core[Call.teleport](collider.scene.index, collider.index);
}

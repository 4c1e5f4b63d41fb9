// `save` and `loadScene`. The core writes the scene, and carries along a `Companion` of what only TypeScript knows.
import { begin, checkFunction, checkMemory, failure, isObject, refuse } from "../bridge/checks.js";
import type { Exchange } from "../bridge/exchange.js";
import { checkDesc, knownKeys } from "../bridge/keys.js";
import { At, AtLoad, AtObject, Call, Limit, ObjectKind } from "../bridge/layout.js";
import { type ColliderRecord, describeObject, type SceneRecord } from "../bridge/records.js";
import { lastSerial } from "../bridge/table.js";
import type { ShapeType } from "../types/geometry.js";
import type { SaveOptions } from "../types/snapshot.js";
import { adoptBody, createBodyRecord } from "./bodies.js";
import { adoptCharacter } from "./character.js";
import { adoptJoint } from "./joints/kinds.js";
import { recordedBits } from "./listeners.js";
import { adoptScene } from "./scene-records.js";
import { ALL_KINDS } from "./shapes/kinds.js";
import { adoptShape, createShapeRecord } from "./shapes/records.js";
import { adoptVehicle } from "./vehicles/vehicle.js";

/** A `userData` in JSON. Null is none, and a number that JSON lacks is its text in a list. */
type SavedValue = string | number | null | [string];

/** A part of the save format: see docs/save-format.md. A load takes any member to be missing or of any type. */
interface Companion {
  /** The `userData` of each kind of object, in the order of creation. */
  colliders: SavedValue[];
  shapes: SavedValue[];
  joints: SavedValue[];
  vehicles: SavedValue[];
  /** How many colliders were made after the last step. */
  newColliders: number;
  unsteppedTime: number;
  /** Destroyed shapes whose exits are still to come. */
  departed: [
    id: number,
    type: ShapeType,
    userData: SavedValue,
    colliderId: number,
    colliderData: SavedValue,
  ][];
  droppedEnters: string[];
}

const KEYS = knownKeys("a save", ["userData"]);

function describeCompanion(scene: SceneRecord, map: SaveOptions["userData"]): Companion {
  const encode = ({ userData }: { userData: unknown }): SavedValue => {
    const isPlain = userData === undefined || typeof userData === "string" || typeof userData === "number";
    const value = isPlain ? userData : map?.(userData);
    begin("save");
    if (Object.is(value, -0)) return ["-0"];
    if (typeof value === "number") return Number.isFinite(value) ? value : [String(value)];
    if (value === undefined || typeof value === "string") return value ?? null;
    return refuse("the result of userData", "a string, a number or undefined", value);
  };
  const { timeline } = scene;
  const companion: Companion = {
    colliders: scene.colliders.objects().map(encode),
    shapes: scene.shapes.objects().map(encode),
    joints: scene.joints.objects().map(encode),
    vehicles: scene.vehicles.objects().map(encode),
    newColliders: scene.colliders.items.filter((each) => each && each.serial > timeline.lastStepSerial)
      .length,
    unsteppedTime: timeline.unsteppedTime,
    departed: [],
    droppedEnters: [],
  };
  for (let link = timeline.departed; link; link = link.next) {
    const { id, type, object, collider } = link.shape;
    companion.departed.push([id, type, encode(object), collider.id, encode(collider.object)]);
  }
  for (let link = timeline.droppedEnters; link; link = link.next) {
    if (link.revision === 0) companion.droppedEnters.push(link.key);
  }
  // Oldest first, so that a load builds the same lists.
  companion.departed.reverse();
  companion.droppedEnters.reverse();
  return companion;
}

/** Opens the transfer buffer with these bytes in it. */
function putBytes(exchange: Exchange, bytes: Uint8Array): void {
  const at = exchange.openTransfer(bytes.length);
  if (bytes.length > 0) exchange.heap.u8.set(bytes, 4 * at);
}

export function saveScene(scene: SceneRecord, options: SaveOptions = {}): Uint8Array {
  const { exchange } = scene;
  checkDesc(KEYS, "options", options);
  if (options.userData !== undefined) checkFunction("userData", options.userData);
  // The game's function runs under the rules of a filter.
  scene.filtering++;
  try {
    const companion = new TextEncoder().encode(JSON.stringify(describeCompanion(scene, options.userData)));
    putBytes(exchange, companion);
    const size = checkMemory(exchange.core[Call.saveScene](scene.index, companion.length));
    const start = exchange.heap.u32[exchange.base + At.list];
    return exchange.heap.u8.slice(start, start + size);
  } finally {
    scene.filtering--;
    exchange.closeTransfer();
  }
}

function refuseBytes(cause: string): never {
  throw failure(`cannot open the bytes: ${cause}`, RangeError);
}

/** By tag, since one from another realm is no instance of this one's class. */
function checkBytes(value: Uint8Array | ArrayBuffer): Uint8Array {
  const tag = isObject(value) && value[Symbol.toStringTag];
  if (tag === "ArrayBuffer") return value.byteLength > 0 ? new Uint8Array(value) : new Uint8Array(0);
  return tag === "Uint8Array"
    ? (value as Uint8Array)
    : refuse("bytes", "a Uint8Array or an ArrayBuffer", value);
}

export function loadScene(
  exchange: Exchange,
  siblings: Set<SceneRecord>,
  given: Uint8Array | ArrayBuffer,
): SceneRecord {
  const bytes = checkBytes(given);
  let scene: SceneRecord | undefined;
  try {
    putBytes(exchange, bytes);
    const address = exchange.core[Call.loadScene](bytes.length);
    const { u8, u32 } = exchange.heap;
    const word = (at: AtLoad): number => u32[exchange.base + at];
    // A decoder refuses shared memory, so it gets a copy.
    const text = (start: number, end: number): string => new TextDecoder().decode(u8.slice(start, end));
    if (address === 0) {
      const [fault, place] = [word(AtLoad.fault), word(AtLoad.place)];
      if (fault === 0) checkMemory(-1);
      refuseBytes(text(fault, u8.indexOf(0, fault)) + (place ? ` (section ${text(place, place + 4)})` : ""));
    }
    scene = adoptScene(exchange, siblings, address);
    adoptObjects(scene, parseCompanion(text(word(AtLoad.user), word(AtLoad.user) + word(AtLoad.userBytes))));
    return scene;
  } catch (error) {
    scene?.kind.remove(scene);
    throw error;
  } finally {
    exchange.closeTransfer();
  }
}

function parseCompanion(text: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(text || "{}"));
  } catch {
    return refuseBytes("its user data is not JSON");
  }
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function decode(value: unknown): string | number | undefined {
  if (typeof value === "string" || typeof value === "number") return value;
  const [text] = listOf(value);
  return typeof text === "string" ? Number(text) : undefined;
}

/** The core's objects of one kind, in the order of their creation, each with the colliders that it is on. */
function listObjects(scene: SceneRecord, kind: ObjectKind) {
  const { i32, u32 } = scene.exchange.heap;
  const { base } = scene.exchange;
  const colliderOn = (side: number) => scene.colliders.items[i32[base + AtObject.bodies + side]];
  const objects = [];
  for (let index = 0, isLive = 0; isLive >= 0; index++) {
    isLive = describeObject(scene, kind, index);
    if (isLive <= 0) continue;
    const a = colliderOn(0);
    if (!a && kind !== ObjectKind.Body) refuseBytes("an object is on no collider");
    objects.push({ index, id: u32[base + AtObject.id], a: a as ColliderRecord, b: colliderOn(1) });
  }
  return objects.sort((first, second) => first.id - second.id);
}

function adoptObjects(scene: SceneRecord, companion: Partial<Record<keyof Companion, unknown>>): void {
  const { timeline } = scene;
  const dataOf = (list: unknown, order: number) => decode(listOf(list)[order]);
  const bodies = listObjects(scene, ObjectKind.Body);
  const { newColliders, unsteppedTime } = companion;
  bodies.forEach(({ index }, order) => {
    adoptBody(scene, index, dataOf(companion.colliders, order));
    if (bodies.length - order > (typeof newColliders === "number" ? newColliders : 0))
      timeline.lastStepSerial = lastSerial();
  });
  listObjects(scene, ObjectKind.Shape).forEach(({ index, a }, order) => {
    adoptShape(a, index, dataOf(companion.shapes, order));
  });
  listObjects(scene, ObjectKind.Joint).forEach(({ index, a, b }, order) => {
    adoptJoint(a, b, index, dataOf(companion.joints, order));
  });
  listObjects(scene, ObjectKind.Vehicle).forEach(({ index }, order) => {
    adoptVehicle(scene, index, dataOf(companion.vehicles, order));
  });
  for (const { index, a } of listObjects(scene, ObjectKind.Character)) adoptCharacter(a, index);

  // A destroyed collider is made once, for all its shapes.
  const gone = new Map<unknown, ColliderRecord>();
  for (const entry of listOf(companion.departed)) {
    const [id, type, userData, colliderId, colliderData] = listOf(entry);
    const kind = ALL_KINDS.kinds.find((each) => each.type === type);
    if (!kind || typeof id !== "number" || typeof colliderId !== "number") continue;
    const collider =
      scene.colliders.find(colliderId) ??
      gone.get(colliderId) ??
      createBodyRecord(scene, colliderId, decode(colliderData));
    gone.set(colliderId, collider);
    timeline.departed = {
      shape: createShapeRecord(collider, id, kind.type, decode(userData)),
      next: timeline.departed,
    };
  }
  for (const key of listOf(companion.droppedEnters)) {
    if (typeof key === "string") timeline.droppedEnters = { key, revision: 0, next: timeline.droppedEnters };
  }
  if (typeof unsteppedTime === "number" && unsteppedTime > 0)
    timeline.unsteppedTime = Math.min(unsteppedTime, Limit.magnitude);
  timeline.inheritedBits = recordedBits(scene);
  // The first step must settle the listeners, even if none is added.
  timeline.settledRevision = -1;
}

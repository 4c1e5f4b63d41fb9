import {
  checkList,
  checkMemory,
  checkObject,
  checkOut,
  DEGREES,
  enterArgument,
  failure,
  isObject,
  leaveArgument,
} from "../bridge/checks.js";
import type { Exchange } from "../bridge/exchange.js";
import { checkKeys, knownKeys } from "../bridge/keys.js";
import {
  At,
  BodyType,
  Call,
  InBody,
  InCharacter,
  InCharacterState,
  InHit,
  InPose,
  InShape,
  InTransform,
  Limit,
  Part,
} from "../bridge/layout.js";
import {
  beginRead,
  beginWrite,
  type CharacterRecord,
  type ColliderRecord,
  destroy,
  locateItems,
  PENDING,
  type RecordKind,
  type SceneRecord,
  type ShapeRecord,
} from "../bridge/records.js";
import {
  FLAG,
  fields,
  float,
  getField,
  LENGTH,
  locateSettings,
  MASK,
  MAXIMUM,
  putField,
  putFields,
  setField,
} from "../bridge/settings.js";
import { type Links, nextSerial } from "../bridge/table.js";
import type * as api from "../types/character.js";
import type { Collider } from "../types/collider.js";
import type { CharacterGeometry, ConvexGeometry } from "../types/geometry.js";
import type { Hit } from "../types/hit.js";
import type { Filled, Vec3 } from "../types/math.js";
import { addBody, BODY_FIELDS, locatePose, removeCollider, turnInPlace } from "./bodies.js";
import { isCurrent, readHit } from "./hit.js";
import { CHARACTER_KINDS, putConvex, readConvex } from "./shapes/kinds.js";
import { addShape } from "./shapes/records.js";

const FIELDS = fields({
  stepHeight: [InCharacter.stepHeight, LENGTH],
  snapDistance: [InCharacter.snapDistance, LENGTH],
  skinWidth: [InCharacter.skinWidth, LENGTH],
  maxSlope: [InCharacter.maxSlope, float(0, Math.fround(Math.PI / 2), DEGREES)],
  keepOnLedge: [InCharacter.keepOnLedge, FLAG],
  pushesBodies: [InCharacter.pushesBodies, FLAG],
  slideOnSteepSlopes: [InCharacter.slideOnSteepSlopes, FLAG],
  blockMask: [InCharacter.blockMask, MASK],
  mass: [InCharacter.mass, float(0, Limit.mass)],
  maxPushForce: [InCharacter.maxPushForce, MAXIMUM],
});

const KEYS = knownKeys(
  "a character",
  ["shape", "position", "up", "layer", "userData", ...Object.keys(FIELDS)],
  {
    slopeLimit: "maxSlope",
    stepOffset: "stepHeight",
  },
);

const CHARACTER: RecordKind<CharacterRecord> = {
  noun: "character",
  at: At.character,
  words: InCharacter.words,
  settings: (character) => locateCharacter(character) + InCharacterState.settings,
  commit: (character) =>
    character.exchange.core[Call.configureCharacter](character.scene.index, character.index),
  remove: (character) => removeCollider(character.collider),
};

export const CHARACTER_LINKS: Links<CharacterRecord> = {
  link(character) {
    character.collider.character = character;
  },
  unlink(character) {
    character.collider.character = undefined;
  },
};

/** The record of `value`, if that is a character. */
export let characterRecordOf: (value: unknown) => CharacterRecord | undefined;

export function addCharacter(scene: SceneRecord, desc: api.CharacterDesc): CharacterRecord {
  const { exchange } = scene;
  checkKeys(KEYS, checkObject("desc", desc));
  const { shape, position, up, layer, userData } = desc;
  exchange.resetSettings();
  putConvex(exchange, At.shape + InShape.geometry, "shape", shape, CHARACTER_KINDS);
  exchange.putPoint(At.pose + InTransform.position, "position", position);
  if (up !== undefined) putUp(exchange, up);
  exchange.putInteger(At.body + InBody.type, BodyType.Kinematic);
  if (layer !== undefined) putField(exchange, At.body, BODY_FIELDS.layer, layer);
  putFields(exchange, At.character, FIELDS, desc);

  const collider = addBody(scene, userData);
  try {
    addShape(collider, undefined);
    return adoptCharacter(
      collider,
      checkMemory(exchange.core[Call.addCharacter](scene.index, collider.index)),
    );
  } catch (error) {
    removeCollider(collider);
    throw error;
  }
}

/** Gives a record and a public object to a character that the core has made. */
export function adoptCharacter(collider: ColliderRecord, index: number): CharacterRecord {
  const { exchange, scene } = collider;
  const character: CharacterRecord = {
    kind: CHARACTER,
    exchange,
    scene,
    index,
    serial: nextSerial(),
    object: PENDING,
    collider,
  };
  character.object = new Character(character);
  scene.characters.add(character, index);
  return character;
}

class Character implements api.Character {
  readonly #record: CharacterRecord;
  /** Hits that a shorter `getHits` took off its `out`, for a longer one to put back. */
  readonly #spareHits: Hit[] = [];
  declare readonly collider: Collider;

  static {
    characterRecordOf = (value) => (isObject(value) && #record in value ? value.#record : undefined);
  }

  constructor(record: CharacterRecord) {
    this.#record = record;
    Object.defineProperty(this, "collider", { value: record.collider.object, enumerable: true });
  }

  get [Symbol.toStringTag](): string {
    return "Character";
  }

  get grounded(): boolean {
    const character = this.#record;
    const { heap } = beginRead(character, "grounded");
    return heap.i32[locateCharacter(character) + InCharacterState.ground + InHit.shape] >= 0;
  }

  get crushed(): boolean {
    const character = this.#record;
    return (
      beginRead(character, "crushed").heap.i32[locateCharacter(character) + InCharacterState.crushed] !== 0
    );
  }

  get destroyed(): boolean {
    return this.#record.index < 0;
  }

  get stepHeight(): number {
    return getField(this.#record, FIELDS.stepHeight);
  }

  set stepHeight(value: number) {
    setField(this.#record, FIELDS.stepHeight, value);
  }

  get snapDistance(): number {
    return getField(this.#record, FIELDS.snapDistance);
  }

  set snapDistance(value: number) {
    setField(this.#record, FIELDS.snapDistance, value);
  }

  get keepOnLedge(): boolean {
    return getField(this.#record, FIELDS.keepOnLedge);
  }

  set keepOnLedge(value: boolean) {
    setField(this.#record, FIELDS.keepOnLedge, value);
  }

  get pushesBodies(): boolean {
    return getField(this.#record, FIELDS.pushesBodies);
  }

  set pushesBodies(value: boolean) {
    setField(this.#record, FIELDS.pushesBodies, value);
  }

  get maxSlope(): number {
    return getField(this.#record, FIELDS.maxSlope);
  }

  set maxSlope(value: number) {
    setField(this.#record, FIELDS.maxSlope, value);
  }

  get slideOnSteepSlopes(): boolean {
    return getField(this.#record, FIELDS.slideOnSteepSlopes);
  }

  set slideOnSteepSlopes(value: boolean) {
    setField(this.#record, FIELDS.slideOnSteepSlopes, value);
  }

  get skinWidth(): number {
    return getField(this.#record, FIELDS.skinWidth);
  }

  set skinWidth(value: number) {
    setField(this.#record, FIELDS.skinWidth, value);
  }

  get blockMask(): number {
    return getField(this.#record, FIELDS.blockMask);
  }

  set blockMask(value: number) {
    setField(this.#record, FIELDS.blockMask, value);
  }

  get mass(): number {
    return getField(this.#record, FIELDS.mass);
  }

  set mass(value: number) {
    setField(this.#record, FIELDS.mass, value);
  }

  get maxPushForce(): number {
    return getField(this.#record, FIELDS.maxPushForce);
  }

  set maxPushForce(value: number) {
    setField(this.#record, FIELDS.maxPushForce, value);
  }

  get layer(): number {
    beginRead(this.#record, "layer");
    return this.collider.layer;
  }

  set layer(layer: number) {
    beginRead(this.#record, "set layer");
    this.collider.layer = layer;
  }

  get userData(): unknown {
    return this.collider.userData;
  }

  set userData(userData: unknown) {
    this.collider.userData = userData;
  }

  move(displacement: Vec3): number {
    const character = this.#record;
    const exchange = beginWrite(character, "move");
    exchange.putVector(At.vector, "displacement", displacement, Limit.size, -Limit.size);
    return exchange.core[Call.moveCharacter](character.scene.index, character.index);
  }

  getGround(out?: Hit): Hit | null {
    const character = this.#record;
    beginRead(character, "getGround");
    const at = locateCharacter(character) + InCharacterState.ground;
    checkOut(out);
    return isCurrent(character.scene, at) ? readHit(character.scene, at, out) : null;
  }

  getHits(out?: Hit[]): Hit[] {
    const character = this.#record;
    const spareHits = this.#spareHits;
    const { heap } = beginRead(character, "getHits");
    const state = locateCharacter(character);
    const total = heap.i32[state + InCharacterState.hitCount];
    const hits = out ?? [];
    checkList("out", hits);
    for (let index = 0; index < hits.length; index++) {
      enterArgument("out", index);
      checkOut(hits[index], "");
    }
    leaveArgument();
    let count = 0;
    for (let index = 0; index < total; index++) {
      const at = state + InCharacterState.hits + index * InHit.words;
      if (!isCurrent(character.scene, at)) continue;
      hits[count] = readHit(character.scene, at, count < hits.length ? hits[count] : out && spareHits.pop());
      count++;
    }
    while (hits.length > count) {
      const spare = hits.pop();
      if (spare?.point && spareHits.length < total + 16) spareHits.push(spare);
    }
    return hits;
  }

  getShape(): CharacterGeometry {
    const character = this.#record;
    return readConvex(
      beginRead(character, "getShape"),
      locateSettings(shapeOf(character)) + InShape.geometry,
    ) as CharacterGeometry;
  }

  setShape(shape: ConvexGeometry): boolean {
    const character = this.#record;
    const exchange = beginWrite(character, "setShape");
    const own = shapeOf(character);
    putConvex(exchange, At.shape + InShape.geometry, "shape", shape, CHARACTER_KINDS);
    const fits = exchange.core[Call.resizeCharacter](character.scene.index, character.index) !== 0;
    if (fits) own.type = shape.type;
    return fits;
  }

  getPosition<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    const character = this.#record;
    return beginRead(character, "getPosition").vector(locatePose(character.collider) + InPose.position, out);
  }

  setPosition(position: Vec3): void {
    beginRead(this.#record, "setPosition");
    this.collider.setPosition(position);
  }

  getUp<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    const character = this.#record;
    const exchange = beginRead(character, "getUp");
    exchange.core[Call.getUp](character.scene.index, character.collider.index);
    return exchange.vector(exchange.base + At.vector, out);
  }

  setUp(up: Vec3): void {
    putUp(beginWrite(this.#record, "setUp"), up);
    turnInPlace(this.#record.collider);
  }

  destroy(): void {
    destroy(this.#record);
  }
}

function putUp(exchange: Exchange, up: Vec3): void {
  exchange.putDirection(At.vector, "up", up);
  exchange.core[Call.standUpright]();
}

/** Where its `InCharacterState` is in the heap, until the next character is added. */
function locateCharacter(character: CharacterRecord): number {
  return locateItems(character.scene, Part.Characters) + character.index * InCharacterState.words;
}

/** The oldest shape of its collider. */
function shapeOf(character: CharacterRecord): ShapeRecord {
  let oldest = character.collider.firstShape;
  if (!oldest) throw failure("this character's shape is destroyed");
  for (let shape = oldest.next; shape; shape = shape.next) if (shape.serial < oldest.serial) oldest = shape;
  return oldest;
}

import {
  checkMemory,
  checkOut,
  checkOutList,
  DEGREES,
  enterArgument,
  failure,
  leaveArgument,
} from "../bridge/checks.js";
import type { Exchange } from "../bridge/exchange.js";
import { checkDesc, knownKeys } from "../bridge/keys.js";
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
  callOn,
  locateItems,
  PENDING,
  type SceneRecord,
  type ShapeRecord,
  type TableKind,
} from "../bridge/records.js";
import {
  defineFields,
  FLAG,
  fields,
  float,
  LENGTH,
  locateSettings,
  MASK,
  MAXIMUM,
  putField,
  putFields,
} from "../bridge/settings.js";
import { defineConstant, recordOf, Shell } from "../bridge/shell.js";
import { nextSerial } from "../bridge/table.js";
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

export const CHARACTER: TableKind<CharacterRecord> = {
  noun: "character",
  at: At.character,
  words: InCharacter.words,
  settings: (character) => locateCharacter(character) + InCharacterState.settings,
  configure: Call.configureCharacter,
  remove: (character) => removeCollider(character.collider),
  link(character) {
    character.collider.character = character;
  },
  unlink(character) {
    character.collider.character = undefined;
  },
};

export function addCharacter(scene: SceneRecord, desc: api.CharacterDesc): CharacterRecord {
  const { exchange } = scene;
  checkDesc(KEYS, "desc", desc);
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
    return adoptCharacter(collider, checkMemory(callOn(collider, Call.addCharacter)));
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

class Character extends Shell<CharacterRecord> implements api.Character {
  readonly #record: CharacterRecord = recordOf(this);
  /** Hits that a shorter `getHits` took off its `out`, for a longer one to put back. */
  readonly #spareHits: Hit[] = [];
  declare readonly collider: Collider;
  declare stepHeight: number;
  declare snapDistance: number;
  declare keepOnLedge: boolean;
  declare pushesBodies: boolean;
  declare maxSlope: number;
  declare slideOnSteepSlopes: boolean;
  declare skinWidth: number;
  declare blockMask: number;
  declare mass: number;
  declare maxPushForce: number;

  constructor(record: CharacterRecord) {
    super(record);
    defineConstant(this, "collider", record.collider.object);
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
    const hits = checkOutList(out);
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
    const fits = callOn(character, Call.resizeCharacter) !== 0;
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
    callOn(character.collider, Call.getUp);
    return exchange.result(out);
  }

  setUp(up: Vec3): void {
    putUp(beginWrite(this.#record, "setUp"), up);
    turnInPlace(this.#record.collider);
  }
}

defineFields(Character, FIELDS);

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

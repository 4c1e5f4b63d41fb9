import { begin, beginItem, checkList, checkMemory, checkObject, checkOut, failure } from "./checks.js";
import { ColliderHandle, LAYER_FIELD } from "./collider.js";
import type { Exchange } from "./exchange.js";
import { putGeometry, readGeometry } from "./geometry.js";
import { defineFields, type Fields, FLAG, float, Handle, LENGTH, MASK, putFields } from "./handle.js";
import { readHit } from "./hit.js";
import {
  At,
  BodyType,
  InBody,
  InCharacter,
  InCharacterState,
  InHit,
  InPose,
  InShape,
  InTransform,
  Limit,
} from "./layout.js";
import type { SceneHandle } from "./scene.js";
import type { ShapeHandle } from "./shape.js";
import type { Character, CharacterDesc } from "./types/character.js";
import type { Vec3 } from "./types/math.js";
import type { Hit } from "./types/query.js";
import type { ConvexGeometry } from "./types/shape.js";

const FIELDS: Fields = [
  ["stepHeight", InCharacter.stepHeight, LENGTH],
  ["snapDistance", InCharacter.snapDistance, LENGTH],
  ["skinWidth", InCharacter.skinWidth, LENGTH],
  ["maxSlope", InCharacter.maxSlope, float(0, Math.fround(Math.PI / 2))],
  ["keepOnLedge", InCharacter.keepOnLedge, FLAG],
  ["pushesBodies", InCharacter.pushesBodies, FLAG],
  ["slideOnSteepSlopes", InCharacter.slideOnSteepSlopes, FLAG],
  ["blockMask", InCharacter.blockMask, MASK],
];

function putUp(io: Exchange, up: Vec3): void {
  io.putDirection(At.vector, "up", up);
  io.core.standUpright();
}

export class CharacterHandle extends Handle implements Character {
  readonly collider: ColliderHandle;
  /** The address of the core's character. */
  override index: number;
  override readonly scene: SceneHandle;
  override readonly io: Exchange;
  /** Hits that a shorter `getHits` took off its `out`, for a longer one to put back. */
  private readonly spareHits: Hit[] = [];

  declare stepHeight: number;
  declare snapDistance: number;
  declare skinWidth: number;
  declare maxSlope: number;
  declare keepOnLedge: boolean;
  declare pushesBodies: boolean;
  declare slideOnSteepSlopes: boolean;
  declare blockMask: number;

  static {
    defineFields(CharacterHandle.prototype, At.character, FIELDS);
  }

  constructor(scene: SceneHandle, desc: CharacterDesc) {
    super();
    const { io } = scene;
    const { shape, position, up, userData } = checkObject("desc", desc);
    io.core.resetSettings();
    putGeometry(io, At.shape + InShape.geometry, "shape", shape);
    io.putPoint(At.pose + InTransform.position, "position", position);
    if (up !== undefined) putUp(io, up);
    io.putInteger(At.body + InBody.type, BodyType.Kinematic);
    putFields(io, At.body, LAYER_FIELD, desc);
    putFields(io, At.character, FIELDS, desc);

    this.scene = scene;
    this.io = io;
    this.collider = new ColliderHandle(scene, userData);
    try {
      this.collider.attach(undefined);
      this.index = checkMemory(io.core.createCharacter() || -1);
    } catch (error) {
      this.collider.remove();
      throw error;
    }
    this.collider.character = this;
    this.commit();
  }

  get grounded(): boolean {
    return this.look("grounded").heap.i32[this.state() + InCharacterState.ground + InHit.shape] >= 0;
  }

  get layer(): number {
    this.look("layer");
    return this.collider.layer;
  }

  set layer(layer: number) {
    this.look("set layer");
    this.collider.layer = layer;
  }

  get userData(): unknown {
    return this.collider.userData;
  }

  set userData(userData: unknown) {
    this.collider.userData = userData;
  }

  move(displacement: Vec3): number {
    const io = this.change("move");
    io.putVector(At.vector, "displacement", displacement, Limit.size, -Limit.size);
    return io.core.moveCharacter(this.scene.index, this.index);
  }

  getGround(out?: Hit): Hit | null {
    this.look("getGround");
    const at = this.state() + InCharacterState.ground;
    checkOut(out);
    return this.isCurrent(at) ? readHit(this.scene, at, out) : null;
  }

  getHits(out?: Hit[]): Hit[] {
    const total = this.look("getHits").heap.i32[this.state() + InCharacterState.hitCount];
    const hits = out ?? [];
    checkList("out", hits);
    for (let index = 0; index < hits.length; index++) {
      beginItem("out", index);
      checkOut(hits[index], "");
    }
    begin("getHits");
    let count = 0;
    for (let index = 0; index < total; index++) {
      const at = this.state() + InCharacterState.hits + index * InHit.words;
      if (!this.isCurrent(at)) continue;
      hits[count] = readHit(this.scene, at, count < hits.length ? hits[count] : out && this.spareHits.pop());
      count++;
    }
    while (hits.length > count) {
      const spare = hits.pop();
      if (spare?.point && this.spareHits.length < total + 16) this.spareHits.push(spare);
    }
    return hits;
  }

  getShape(): ConvexGeometry {
    return readGeometry(this.look("getShape"), this.body().settings() + InShape.geometry);
  }

  setShape(shape: ConvexGeometry): boolean {
    const io = this.change("setShape");
    const body = this.body();
    putGeometry(io, At.shape + InShape.geometry, "shape", shape);
    const fits = io.core.resizeCharacter(this.scene.index, this.index) !== 0;
    if (fits) body.type = shape.type;
    return fits;
  }

  getPosition(out?: Vec3): Vec3 {
    return this.look("getPosition").vector(this.collider.pose() + InPose.position, out);
  }

  setPosition(position: Vec3): void {
    this.look("setPosition");
    this.collider.setPosition(position);
  }

  getUp(out?: Vec3): Vec3 {
    const io = this.look("getUp");
    io.core.getUp(this.scene.index, this.collider.index);
    return io.vector(io.base + At.vector, out);
  }

  setUp(up: Vec3): void {
    putUp(this.change("setUp"), up);
    this.collider.turn();
  }

  get noun(): string {
    return "character";
  }

  settings(): number {
    return this.state() + InCharacterState.settings;
  }

  edit(call: string): Exchange {
    return this.copySettings(this.change(call), At.character, InCharacter.words);
  }

  commit(): void {
    this.io.core.configureCharacter(this.index, this.collider.index);
  }

  remove(): void {
    this.collider.remove();
  }

  /** Its collider is going. */
  release(): void {
    this.io.core.destroyCharacter(this.index);
    this.index = -1;
  }

  private state(): number {
    return this.index >> 2;
  }

  private body(): ShapeHandle {
    const shape = this.collider.parts[0];
    if (!shape) throw failure("this character's shape is destroyed");
    return shape;
  }

  /** Whether there is a hit at `at`, on a shape that is still there. */
  private isCurrent(at: number): boolean {
    const { i32, u32 } = this.io.heap;
    const index = i32[at + InHit.shape];
    return index >= 0 && this.scene.shapes[index]?.id === u32[at + InHit.id];
  }
}

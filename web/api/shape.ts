import { checkOut, failure, refuse } from "./checks.js";
import type { ColliderHandle } from "./collider.js";
import { asWritten, type Exchange } from "./exchange.js";
import {
  CONVEX_TYPES,
  checkLength,
  geometryOf,
  putGeometry,
  readGeometry,
  SHAPE_TYPES,
  writeBox,
} from "./geometry.js";
import {
  AMOUNT,
  choice,
  defineFields,
  type Fields,
  FLAG,
  float,
  Handle,
  putFields,
  type Rule,
} from "./handle.js";
import { At, InGeometry, InPlacement, InShape, InTransform, Limit, Part, type ShapeKind } from "./layout.js";
import type { SceneHandle } from "./scene.js";
import type { Quat, Vec3 } from "./types/math.js";
import type { CombineMode, ConvexGeometry, Shape, ShapeDesc, ShapeType } from "./types/shape.js";

export const FRICTION: Rule = float(0, 1e6);
/** Above 1 a bounce gains speed, as off a bumper. */
export const RESTITUTION: Rule = float(0, 100);
const COMBINE = choice(["average", "min", "multiply", "max"]);

const FIELDS: Fields = [
  ["density", InShape.density, AMOUNT],
  ["friction", InShape.friction, FRICTION],
  ["staticFriction", InShape.staticFriction, FRICTION],
  ["restitution", InShape.restitution, RESTITUTION],
  ["frictionCombine", InShape.frictionCombine, COMBINE],
  ["restitutionCombine", InShape.restitutionCombine, COMBINE],
  ["isTrigger", InShape.isTrigger, FLAG],
];

const HALF = InShape.geometry + InGeometry.half;
export const RADIUS = InShape.geometry + InGeometry.radius;

/** Writes a shape's desc over the defaults in the exchange. `holder` names a collider that takes convex shapes only. */
export function putShape(io: Exchange, name: string, desc: ShapeDesc, holder: string | undefined): void {
  putGeometry(io, At.shape + InShape.geometry, name, geometryOf(desc), SHAPE_TYPES);
  if (holder && !CONVEX_TYPES.includes(desc.type)) refuse("type", `convex on ${holder}`, desc.type, true);
  io.putPose(At.shape + InShape.local, "", desc.position, desc.rotation, Limit.size);
  putFields(io, At.shape, FIELDS, desc);
}

export class ShapeHandle extends Handle implements Shape {
  readonly id: number;
  type: ShapeType;
  userData: unknown;
  readonly collider: ColliderHandle;
  override index: number;
  override readonly scene: SceneHandle;
  override readonly io: Exchange;

  declare isTrigger: boolean;
  declare density: number;
  declare friction: number;
  declare restitution: number;
  declare frictionCombine: CombineMode;
  declare restitutionCombine: CombineMode;

  static {
    defineFields(ShapeHandle.prototype, At.shape, FIELDS);
  }

  constructor(collider: ColliderHandle, index: number, kind: ShapeKind, userData: unknown) {
    super();
    const { scene, io } = collider;
    this.id = io.heap.u32[scene.locate(Part.Placement, index) + InPlacement.id];
    this.type = SHAPE_TYPES[kind];
    this.userData = userData;
    this.collider = collider;
    this.index = index;
    this.scene = scene;
    this.io = io;
  }

  get staticFriction(): number {
    const own = this.number("staticFriction", InShape.staticFriction);
    return own < 0 ? this.friction : own;
  }

  get radius(): number {
    const radius = this.number("radius", RADIUS);
    return this.type === "voxels" ? 0 : radius;
  }

  set radius(radius: number) {
    const io = this.edit("set radius");
    this.require(this.type === "sphere" || this.type === "capsule");
    io.putFloat(At.shape + RADIUS, checkLength("radius", radius));
    this.commit();
  }

  get height(): number {
    const height = this.number("height", HALF + 1, 2);
    return this.type === "capsule" ? height : 0;
  }

  set height(height: number) {
    const io = this.edit("set height");
    this.require(this.type === "capsule");
    io.putFloat(At.shape + HALF + 1, checkLength("height", height) / 2);
    this.commit();
  }

  getSize(out?: Vec3): Vec3 {
    const io = this.look("getSize");
    this.require(this.type === "box");
    return io.setting(this.settings() + HALF, out, 2);
  }

  setSize(size: Vec3): void {
    const io = this.edit("setSize");
    this.require(this.type === "box");
    writeBox(io, io.base + At.shape + InShape.geometry, { size });
    this.commit();
  }

  getGeometry(): ConvexGeometry {
    const io = this.look("getGeometry");
    this.require(CONVEX_TYPES.includes(this.type));
    return readGeometry(io, this.settings() + InShape.geometry);
  }

  setGeometry(geometry: ConvexGeometry): void {
    const io = this.edit("setGeometry");
    this.require(CONVEX_TYPES.includes(this.type));
    putGeometry(io, At.shape + InShape.geometry, "geometry", geometry);
    this.commit();
    this.type = geometry.type;
  }

  getPosition(out?: Vec3): Vec3 {
    return this.look("getPosition").vector(this.settings() + InShape.local + InTransform.position, out);
  }

  setPosition(position: Vec3): void {
    const at = At.shape + InShape.local + InTransform.position;
    this.edit("setPosition").putVector(at, "position", position, Limit.size);
    this.commit();
  }

  getRotation(out?: Quat): Quat {
    return this.look("getRotation").rotation(this.settings() + InShape.local + InTransform.rotation, out);
  }

  setRotation(rotation: Quat): void {
    this.edit("setRotation").putRotation(
      At.shape + InShape.local + InTransform.rotation,
      "rotation",
      rotation,
    );
    this.commit();
  }

  getClosestPoint(worldPoint: Vec3, out?: Vec3): Vec3 | null {
    const io = this.look("getClosestPoint");
    io.putPoint(At.point, "worldPoint", worldPoint);
    checkOut(out);
    return io.core.closestPoint(this.scene.index, this.index) ? io.vector(io.base + At.vector, out) : null;
  }

  get noun(): string {
    return "shape";
  }

  settings(): number {
    return this.scene.locate(Part.ShapeSettings, this.index);
  }

  edit(call: string): Exchange {
    return this.copySettings(this.change(call), At.shape, InShape.words);
  }

  commit(): void {
    this.io.core.configureShape(this.scene.index, this.index);
  }

  remove(): void {
    this.io.core.removeShape(this.scene.index, this.index);
    this.collider.drop(this);
    this.scene.forgetShape(this);
  }

  number(name: string, offset: number, factor = 1): number {
    return asWritten(this.look(name).heap.f32[this.settings() + offset] * factor);
  }

  private require(isOfRightKind: boolean): void {
    if (!isOfRightKind) throw failure(`not for a shape of type "${this.type}"`, TypeError);
  }
}

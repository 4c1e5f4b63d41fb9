import { checkObject, checkOut, checkOutList, failure } from "../../bridge/checks.js";
import { At, Call, InGeometry, InShape, InTransform, Limit } from "../../bridge/layout.js";
import { beginRead, destroy, type ShapeRecord } from "../../bridge/records.js";
import { beginEdit, commit, getField, getFloat, locateSettings, setField } from "../../bridge/settings.js";
import type * as api from "../../types/collider.js";
import type { FilledFluid, Fluid } from "../../types/fluid.js";
import type { CombineMode, ConvexGeometry, ShapeGeometry, ShapeType } from "../../types/geometry.js";
import type { Filled, Quat, Vec3 } from "../../types/math.js";
import { readShapes } from "../hit.js";
import { checkHoldsFluid, putFluid, readFluid } from "./fluid.js";
import { checkLength } from "./geometry.js";
import { CHARACTER_KINDS, putConvex, readConvex } from "./kinds.js";
import { BOX } from "./primitives.js";
import { kindOf, putSurfaceVelocity, SHAPE_FIELDS } from "./records.js";
import { checkScaledSize, putScale, releaseOwned } from "./resources.js";

const HALF = InShape.geometry + InGeometry.half;
const RADIUS_WORDS = [InGeometry.radius];

/** Refuses a call that needs a geometry with this key, or with none a convex one. */
function requireKind(shape: ShapeRecord, key?: string): void {
  const { type, keys, isConvex } = kindOf(shape);
  if (!(key ? keys.includes(key) : isConvex)) throw failure(`not for a shape of type "${type}"`, TypeError);
}

function radiusWordsOf(shape: ShapeRecord): readonly number[] {
  return kindOf(shape).radiusWords ?? RADIUS_WORDS;
}

/** One length of its geometry, or 0 if its kind has no such key. */
function getLength(shape: ShapeRecord, key: string, offset: number, factor: number): number {
  const length = getFloat(shape, key, offset, factor);
  return kindOf(shape).keys.includes(key) ? length : 0;
}

export class Shape implements api.ShapeBase {
  readonly #record: ShapeRecord;
  declare readonly id: number;
  declare userData: unknown;

  constructor(record: ShapeRecord, userData: unknown) {
    this.#record = record;
    Object.defineProperty(this, "id", { value: record.id, enumerable: true });
    this.userData = userData;
  }

  get [Symbol.toStringTag](): string {
    return "Shape";
  }

  get type(): ShapeType {
    const shape = this.#record;
    if (shape.index >= 0) shape.type = kindOf(shape).type;
    return shape.type;
  }

  get collider(): api.Collider {
    return this.#record.collider.object;
  }

  get destroyed(): boolean {
    return this.#record.index < 0;
  }

  get isTrigger(): boolean {
    return getField(this.#record, SHAPE_FIELDS.isTrigger);
  }

  set isTrigger(value: boolean) {
    setField(this.#record, SHAPE_FIELDS.isTrigger, value);
  }

  get density(): number {
    return getField(this.#record, SHAPE_FIELDS.density);
  }

  set density(value: number) {
    setField(this.#record, SHAPE_FIELDS.density, value);
  }

  get friction(): number {
    return getField(this.#record, SHAPE_FIELDS.friction);
  }

  set friction(value: number) {
    setField(this.#record, SHAPE_FIELDS.friction, value);
  }

  get staticFriction(): number {
    const own = getField(this.#record, SHAPE_FIELDS.staticFriction);
    return own < 0 ? this.friction : own;
  }

  set staticFriction(value: number) {
    setField(this.#record, SHAPE_FIELDS.staticFriction, value);
  }

  get restitution(): number {
    return getField(this.#record, SHAPE_FIELDS.restitution);
  }

  set restitution(value: number) {
    setField(this.#record, SHAPE_FIELDS.restitution, value);
  }

  get rollingResistance(): number {
    return getField(this.#record, SHAPE_FIELDS.rollingResistance);
  }

  set rollingResistance(value: number) {
    setField(this.#record, SHAPE_FIELDS.rollingResistance, value);
  }

  get frictionCombine(): CombineMode {
    return getField(this.#record, SHAPE_FIELDS.frictionCombine);
  }

  set frictionCombine(value: CombineMode) {
    setField(this.#record, SHAPE_FIELDS.frictionCombine, value);
  }

  get restitutionCombine(): CombineMode {
    return getField(this.#record, SHAPE_FIELDS.restitutionCombine);
  }

  set restitutionCombine(value: CombineMode) {
    setField(this.#record, SHAPE_FIELDS.restitutionCombine, value);
  }

  get radius(): number {
    const shape = this.#record;
    beginRead(shape, "radius");
    return getLength(shape, "radius", InShape.geometry + radiusWordsOf(shape)[0], 1);
  }

  set radius(radius: number) {
    const shape = this.#record;
    const exchange = beginEdit(shape, "set radius");
    requireKind(shape, "radius");
    checkLength("radius", radius);
    const words = radiusWordsOf(shape);
    for (let index = 0; index < words.length; index++)
      exchange.putFloat(At.shape + InShape.geometry + words[index], radius);
    commit(shape);
  }

  get height(): number {
    return getLength(this.#record, "height", HALF + 1, 2);
  }

  set height(height: number) {
    const shape = this.#record;
    const exchange = beginEdit(shape, "set height");
    requireKind(shape, "height");
    exchange.putFloat(At.shape + HALF + 1, checkLength("height", height) / 2);
    commit(shape);
  }

  getSize<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    const shape = this.#record;
    const exchange = beginRead(shape, "getSize");
    requireKind(shape, "size");
    return exchange.setting(locateSettings(shape) + HALF, out, 2);
  }

  setSize(size: Vec3): void {
    const shape = this.#record;
    const exchange = beginEdit(shape, "setSize");
    requireKind(shape, "size");
    BOX.write(exchange, exchange.base + At.shape + InShape.geometry, { type: "box", size });
    commit(shape);
  }

  getScale<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    const shape = this.#record;
    const exchange = beginRead(shape, "getScale");
    requireKind(shape, "scale");
    return exchange.setting(locateSettings(shape) + HALF, out);
  }

  setScale(scale: Vec3): void {
    const shape = this.#record;
    const exchange = beginEdit(shape, "setScale");
    requireKind(shape, "scale");
    const at = exchange.base + At.shape + InShape.geometry;
    putScale(exchange, at, checkObject("scale", scale));
    checkScaledSize(exchange, at);
    commit(shape);
  }

  getSurfaceVelocity<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    const shape = this.#record;
    return beginRead(shape, "getSurfaceVelocity").setting(
      locateSettings(shape) + InShape.surfaceVelocity,
      out,
    );
  }

  setSurfaceVelocity(velocity: Vec3): void {
    const shape = this.#record;
    putSurfaceVelocity(beginEdit(shape, "setSurfaceVelocity"), "velocity", velocity);
    commit(shape);
  }

  getGeometry(): ShapeGeometry {
    const shape = this.#record;
    const exchange = beginRead(shape, "getGeometry");
    requireKind(shape);
    return readConvex(exchange, locateSettings(shape) + InShape.geometry);
  }

  setGeometry(geometry: ConvexGeometry): void {
    const shape = this.#record;
    const exchange = beginEdit(shape, "setGeometry");
    requireKind(shape);
    const owned = exchange.owned.length;
    try {
      putConvex(
        exchange,
        At.shape + InShape.geometry,
        "geometry",
        geometry,
        shape.collider.character ? CHARACTER_KINDS : undefined,
      );
      commit(shape);
    } finally {
      releaseOwned(exchange, owned);
    }
    shape.type = geometry.type;
  }

  getPosition<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    const shape = this.#record;
    return beginRead(shape, "getPosition").vector(
      locateSettings(shape) + InShape.local + InTransform.position,
      out,
    );
  }

  setPosition(position: Vec3): void {
    const at = At.shape + InShape.local + InTransform.position;
    beginEdit(this.#record, "setPosition").putVector(at, "position", position, Limit.size);
    commit(this.#record);
  }

  getRotation<Out extends Quat = Quat>(out?: Out): Filled<Out> {
    const shape = this.#record;
    return beginRead(shape, "getRotation").rotation(
      locateSettings(shape) + InShape.local + InTransform.rotation,
      out,
    );
  }

  setRotation(rotation: Quat): void {
    const at = At.shape + InShape.local + InTransform.rotation;
    beginEdit(this.#record, "setRotation").putRotation(at, "rotation", rotation);
    commit(this.#record);
  }

  getFluid(): FilledFluid | null {
    const shape = this.#record;
    return readFluid(beginRead(shape, "getFluid"), locateSettings(shape) + InShape.fluid);
  }

  setFluid(fluid: Fluid | null): void {
    const shape = this.#record;
    const exchange = beginEdit(shape, "setFluid");
    putFluid(exchange, At.shape + InShape.fluid, fluid);
    const isTrigger = exchange.heap.i32[exchange.base + At.shape + InShape.isTrigger] !== 0;
    if (fluid) checkHoldsFluid(kindOf(shape).type, isTrigger);
    commit(shape);
  }

  getClosestPoint<Out extends Vec3 = Vec3>(worldPoint: Vec3, out?: Out): Filled<Out> | null {
    const shape = this.#record;
    const exchange = beginRead(shape, "getClosestPoint");
    exchange.putPoint(At.point, "worldPoint", worldPoint);
    checkOut(out);
    const isFound = exchange.core[Call.closestPoint](shape.scene.index, shape.index);
    return isFound ? exchange.vector(exchange.base + At.vector, out) : null;
  }

  getOverlaps(out?: api.Shape[]): api.Shape[] {
    const shape = this.#record;
    const { core } = beginRead(shape, "getOverlaps");
    const shapes = checkOutList(out);
    return readShapes(shape.scene, core[Call.listOverlaps](shape.scene.index, shape.index), shapes);
  }

  destroy(): void {
    destroy(this.#record);
  }
}

import { checkObject, checkOut, checkOutList, failure } from "../../bridge/checks.js";
import { At, Call, InGeometry, InShape, InTransform, Limit } from "../../bridge/layout.js";
import { beginRead, callOn, type ShapeRecord } from "../../bridge/records.js";
import {
  beginEdit,
  commit,
  defineFields,
  getField,
  getFloat,
  locateSettings,
  setField,
} from "../../bridge/settings.js";
import { defineConstant, recordOf, Shell } from "../../bridge/shell.js";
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

/** Refuses a call that needs a geometry with this key, or with none a convex one. */
function requireKind(shape: ShapeRecord, key?: string): void {
  const { type, keys, isConvex } = kindOf(shape);
  if (!(key ? keys.includes(key) : isConvex)) throw failure(`not for a shape of type "${type}"`, TypeError);
}

export class Shape extends Shell<ShapeRecord> implements api.ShapeBase {
  readonly #record: ShapeRecord = recordOf(this);
  declare readonly id: number;
  declare userData: unknown;
  declare isTrigger: boolean;
  declare density: number;
  declare friction: number;
  declare restitution: number;
  declare rollingResistance: number;
  declare frictionCombine: CombineMode;
  declare restitutionCombine: CombineMode;

  constructor(record: ShapeRecord, userData: unknown) {
    super(record);
    defineConstant(this, "id", record.id);
    this.userData = userData;
  }

  get type(): ShapeType {
    const shape = this.#record;
    if (shape.index >= 0) shape.type = kindOf(shape).type;
    return shape.type;
  }

  get collider(): api.Collider {
    return this.#record.collider.object;
  }

  get staticFriction(): number {
    const own = getField(this.#record, SHAPE_FIELDS.staticFriction);
    return own < 0 ? this.friction : own;
  }

  set staticFriction(value: number) {
    setField(this.#record, SHAPE_FIELDS.staticFriction, value);
  }

  get radius(): number {
    const shape = this.#record;
    beginRead(shape, "radius");
    const words = kindOf(shape).radiusWords;
    return words ? getFloat(shape, "radius", InShape.geometry + words[0]) : 0;
  }

  set radius(radius: number) {
    const shape = this.#record;
    const exchange = beginEdit(shape, "set radius");
    requireKind(shape, "radius");
    for (const word of kindOf(shape).radiusWords ?? [])
      exchange.putFloat(At.shape + InShape.geometry + word, checkLength("radius", radius));
    commit(shape);
  }

  get height(): number {
    const height = getFloat(this.#record, "height", HALF + 1, 2);
    return kindOf(this.#record).keys.includes("height") ? height : 0;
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
    const isFound = callOn(shape, Call.closestPoint);
    return isFound ? exchange.result(out) : null;
  }

  getOverlaps(out?: api.Shape[]): api.Shape[] {
    const shape = this.#record;
    beginRead(shape, "getOverlaps");
    const shapes = checkOutList(out);
    return readShapes(shape.scene, callOn(shape, Call.listOverlaps), shapes);
  }
}

defineFields(Shape, SHAPE_FIELDS);

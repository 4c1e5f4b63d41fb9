// Shapes' settings, and how shapes are added and removed.
import { detach, prepend } from "../../bridge/chain.js";
import { checkMemory, checkObject, refuse } from "../../bridge/checks.js";
import type { Exchange } from "../../bridge/exchange.js";
import { checkDesc, knownKeys } from "../../bridge/keys.js";
import { At, Call, InPlacement, InShape, Limit, Part } from "../../bridge/layout.js";
import {
  type ColliderRecord,
  callOn,
  locate,
  PENDING,
  type ShapeRecord,
  type TableKind,
} from "../../bridge/records.js";
import { AMOUNT, choice, FLAG, fields, float, locateSettings, putFields } from "../../bridge/settings.js";
import { nextSerial } from "../../bridge/table.js";
import type { CombineMode, ShapeDesc, ShapeType } from "../../types/geometry.js";
import type { Vec3 } from "../../types/math.js";
import { checkHoldsFluid, putFluid } from "./fluid.js";
import { ALL_KINDS, type AnyKind, CHARACTER_KINDS, checkKind, kindAt, putGeometry } from "./kinds.js";
import { refuseSpan } from "./voxel-geometry.js";

export const FRICTION = float(0, 1e6);
/** Above 1 a bounce gains speed, as off a bumper. */
export const RESTITUTION = float(0, 100);
const COMBINE = choice<CombineMode>(["average", "min", "multiply", "max"]);

export const SHAPE_FIELDS = fields({
  density: [InShape.density, AMOUNT],
  friction: [InShape.friction, FRICTION],
  staticFriction: [InShape.staticFriction, FRICTION],
  restitution: [InShape.restitution, RESTITUTION],
  rollingResistance: [InShape.rollingResistance, FRICTION],
  frictionCombine: [InShape.frictionCombine, COMBINE],
  restitutionCombine: [InShape.restitutionCombine, COMBINE],
  isTrigger: [InShape.isTrigger, FLAG],
});

const COMMON_KEYS = [
  "type",
  "position",
  "rotation",
  "surfaceVelocity",
  "userData",
  "fluid",
  ...Object.keys(SHAPE_FIELDS),
];
const ADVICE = {
  mass: "density, or mass on its collider",
  layer: "layer on its collider",
  halfExtents: "size, which is the full extents",
  halfHeight: "height, which is twice as much",
  sensor: "isTrigger",
  offset: "position",
  bounciness: "restitution",
};
const KEYS = Object.fromEntries(
  ALL_KINDS.kinds.map((kind) => [
    kind.type,
    knownKeys(`a ${kind.type} shape`, [...kind.keys, ...COMMON_KEYS], ADVICE),
  ]),
);

const SHAPE: TableKind<ShapeRecord> = {
  noun: "shape",
  at: At.shape,
  words: InShape.words,
  settings: (shape) => locate(shape.scene, Part.ShapeSettings, shape.index),
  configure: Call.configureShape,
  remove(shape) {
    callOn(shape, Call.removeShape);
    forgetShape(shape);
  },
  link(shape) {
    const { collider } = shape;
    collider.firstShape = prepend(collider.firstShape, shape);
    collider.shapeList = undefined;
  },
  unlink(shape) {
    const { collider } = shape;
    collider.firstShape = detach(collider.firstShape, shape);
    collider.shapeList = undefined;
  },
};

/** Of a living shape. */
export function kindOf(shape: ShapeRecord): AnyKind {
  return kindAt(shape.exchange, locateSettings(shape) + InShape.geometry);
}

export function checkMayBeDynamic(shape: ShapeRecord): void {
  const { type, mayBeDynamic } = kindOf(shape);
  if (!mayBeDynamic) refuse("type", `"static" or "kinematic" with a ${type}`, "dynamic", true);
  if (type === "voxels" && !callOn(shape, Call.findCellBounds)) refuseSpan();
}

/** A collider that does not take every kind of shape. */
export type Holder = "a dynamic collider" | "a character";

/** Checks a shape's desc, and writes it over the defaults in the exchange. */
export function putShape(
  exchange: Exchange,
  name: string,
  desc: ShapeDesc,
  holder: Holder | undefined,
): void {
  const kind = checkKind(checkObject(name, desc).type, ALL_KINDS);
  checkDesc(KEYS[kind.type], name, desc);
  if (holder === "a character" && kind.isConvex) checkKind(kind.type, CHARACTER_KINDS);
  if (holder && !(holder === "a character" ? kind.isConvex : kind.mayBeDynamic)) {
    refuse("type", `convex on ${holder}, such as a hull or several`, kind.type, true);
  }
  putGeometry(exchange, At.shape + InShape.geometry, kind, desc);
  exchange.putPose(At.shape + InShape.local, "", desc.position, desc.rotation, Limit.size);
  putFields(exchange, At.shape, SHAPE_FIELDS, desc);
  if (desc.surfaceVelocity !== undefined)
    putSurfaceVelocity(exchange, "surfaceVelocity", desc.surfaceVelocity);
  if (desc.fluid === undefined) return;
  putFluid(exchange, At.shape + InShape.fluid, desc.fluid);
  if (desc.fluid) checkHoldsFluid(kind.type, desc.isTrigger);
}

export function putSurfaceVelocity(exchange: Exchange, name: string, velocity: Vec3): void {
  exchange.putVector(At.shape + InShape.surfaceVelocity, name, velocity, Limit.speed);
}

/** Adds the shape that the exchange describes. */
export function addShape(collider: ColliderRecord, userData: unknown): ShapeRecord {
  const index = checkMemory(callOn(collider, Call.addShape));
  return adoptShape(collider, index, userData);
}

/** Gives a record and a public object to a shape that the core has made. */
export function adoptShape(collider: ColliderRecord, index: number, userData: unknown): ShapeRecord {
  const { exchange, scene } = collider;
  const id = exchange.heap.u32[locate(scene, Part.Placement, index) + InPlacement.id];
  const { type } = kindAt(exchange, locate(scene, Part.ShapeSettings, index) + InShape.geometry);
  const shape = createShapeRecord(collider, id, type, userData);
  scene.shapes.add(shape, index);
  return shape;
}

/** With its public object. It counts as destroyed until it is added to the scene's table. */
export function createShapeRecord(
  collider: ColliderRecord,
  id: number,
  type: ShapeType,
  userData: unknown,
): ShapeRecord {
  const { exchange, scene } = collider;
  const shape: ShapeRecord = {
    kind: SHAPE,
    exchange,
    scene,
    index: -1,
    serial: nextSerial(),
    object: PENDING,
    id,
    collider,
    type,
    previous: undefined,
    next: undefined,
  };
  shape.object = scene.shells.shape(shape, userData);
  return shape;
}

/** The core has removed it. */
export function forgetShape(shape: ShapeRecord): void {
  shape.scene.events.keepForExits(shape);
  shape.scene.shapes.remove(shape);
}

// The table of the kinds of shape, and geometries between the API's form and the core's.
import { checkChoice, checkObject, enterArgument, isSettingUp, leaveArgument } from "../../bridge/checks.js";
import type { Exchange } from "../../bridge/exchange.js";
import { InGeometry } from "../../bridge/layout.js";
import type { ConvexGeometry, ShapeDesc, ShapeGeometry, ShapeType } from "../../types/geometry.js";
import type { GeometryKind } from "./geometry.js";
import { HULL } from "./hulls.js";
import { BOX, CAPSULE, CONE, CYLINDER, PLANE, SPHERE } from "./primitives.js";
import { HEIGHT_FIELD, MESH } from "./surface-geometry.js";
import { VOXELS } from "./voxel-geometry.js";

export type AnyKind = GeometryKind<ShapeDesc>;

export const KINDS: Readonly<Record<ShapeType, AnyKind>> = {
  sphere: SPHERE,
  capsule: CAPSULE,
  box: BOX,
  cylinder: CYLINDER,
  cone: CONE,
  hull: HULL,
  plane: PLANE,
  voxels: VOXELS,
  mesh: MESH,
  heightField: HEIGHT_FIELD,
};

/** The kinds that a call takes, and the `type` of each. */
export interface KindChoice {
  readonly kinds: readonly AnyKind[];
  readonly types: readonly ShapeType[];
}

export function choiceOf(kinds: readonly AnyKind[]): KindChoice {
  return { kinds, types: kinds.map(({ type }) => type) };
}

export const ALL_KINDS = choiceOf(Object.values(KINDS));
const CONVEX_KINDS = choiceOf(ALL_KINDS.kinds.filter(({ isConvex }) => isConvex));
export const CHARACTER_KINDS = choiceOf([SPHERE, CAPSULE, BOX]);
/** By `ShapeKind`. */
const CORE_KINDS = [...ALL_KINDS.kinds].sort((first, second) => first.kind - second.kind);

export function checkKind(type: unknown, { kinds, types }: KindChoice): AnyKind {
  return kinds[checkChoice("type", type, types)];
}

/** Of the geometry at `at` in the heap. */
export function kindAt(exchange: Exchange, at: number): AnyKind {
  return CORE_KINDS[exchange.heap.i32[at + InGeometry.kind] & 0xff];
}

/** Writes a geometry of this kind to `at` in the exchange. */
export function putGeometry(exchange: Exchange, at: number, kind: AnyKind, geometry: ShapeDesc): void {
  for (let word = 0; word < InGeometry.words; word++) exchange.putInteger(at + word, 0);
  exchange.putInteger(at + InGeometry.kind, kind.kind);
  kind.write(exchange, exchange.base + at, (isSettingUp && kind.extract?.(geometry)) || geometry);
}

/** Checks the argument `name`, and writes it to `at` in the exchange. */
export function putConvex(
  exchange: Exchange,
  at: number,
  name: string,
  geometry: ConvexGeometry,
  choice = CONVEX_KINDS,
): void {
  enterArgument(name);
  putGeometry(exchange, at, checkKind(checkObject("", geometry).type, choice), geometry);
  leaveArgument();
}

/** Of the convex geometry at `at` in the heap. */
export function readConvex(exchange: Exchange, at: number): ShapeGeometry {
  return kindAt(exchange, at).read?.(exchange, at) as ShapeGeometry;
}

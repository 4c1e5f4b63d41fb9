// What the API has to know of a kind of shape. `kinds.ts` lists them.
import { checkNumber } from "../../bridge/checks.js";
import type { Exchange } from "../../bridge/exchange.js";
import { Limit, type ShapeKind } from "../../bridge/layout.js";

export interface GeometryKind<Geometry extends { type: string }> {
  readonly type: Geometry["type"];
  readonly kind: ShapeKind;
  /** Whether it can be cast, and be given to `setGeometry`. */
  readonly isConvex: boolean;
  readonly mayBeDynamic: boolean;
  /** The keys that its desc has beside `type` and those of every shape. */
  readonly keys: readonly string[];
  /** Where it keeps its `radius`, if it has one. */
  readonly radiusWords?: readonly number[];
  /**
   * Checks a geometry and writes it to `at` in the heap, which has its kind and else zeros.
   *
   * Casts call this every frame, so it tests its numbers in line: one that is passed on may be boxed. For the same
   * reason it must see one form of object only, so a shape's desc, which has many, goes through `extract`.
   */
  write(exchange: Exchange, at: number, geometry: Geometry): void;
  /** A copy of the geometry at `at` in the heap. Every convex kind has it. */
  read?(exchange: Exchange, at: number): Geometry;
  /** Cuts a desc down to its geometry. Only a kind whose `write` reads a number from the desc itself needs it. */
  extract?(desc: Geometry): Geometry;
}

export function checkLength(name: string, length: unknown): number {
  return checkNumber(name, length, 0, Limit.size);
}

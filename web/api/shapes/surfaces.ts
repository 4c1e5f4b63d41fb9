// The members that mesh and height field shapes have beside those of every shape.

import { checkFlag, checkInteger, checkMemory } from "../../bridge/checks.js";
import type { Exchange } from "../../bridge/exchange.js";
import { At, Call, InGeometry, InShape, Limit, ShapeKind } from "../../bridge/layout.js";
import { beginRead, beginWrite, callOn, type ShapeRecord } from "../../bridge/records.js";
import {
  beginEdit,
  commit,
  defineFields,
  FLAG,
  fields,
  LENGTH,
  locateSettings,
} from "../../bridge/settings.js";
import { recordOf } from "../../bridge/shell.js";
import type * as api from "../../types/surfaces.js";
import { checkHandle, checkScaledSize, putResource, retainAt } from "./resources.js";
import { Shape } from "./shape.js";
import { MESH_HANDLE, Mesh, putHeights } from "./surface-geometry.js";

const SCALE = InShape.geometry + InGeometry.half;
/** Within the exchange. */
const GEOMETRY = At.shape + InShape.geometry;

export class MeshShape extends Shape implements api.MeshSurface {
  readonly #record: ShapeRecord = recordOf(this);
  declare oneSided: boolean;

  getMesh(): api.Mesh {
    const shape = this.#record;
    return new Mesh(
      retainAt(beginRead(shape, "getMesh"), locateSettings(shape) + InShape.geometry, MESH_HANDLE),
    );
  }

  setMesh(mesh: api.Mesh): void {
    const exchange = beginEdit(this.#record, "setMesh");
    exchange.putInteger(GEOMETRY + InGeometry.kind, ShapeKind.Mesh);
    putResource(exchange, exchange.base + GEOMETRY, checkHandle(exchange, MESH_HANDLE, mesh));
    checkScaledSize(exchange, exchange.base + GEOMETRY);
    commit(this.#record);
  }
}

defineFields(MeshShape, fields({ oneSided: [InShape.geometry + InGeometry.radius, FLAG] }));

/** Along x for side 0, and along z for side 1. */
function countSamples(shape: ShapeRecord, side: number): number {
  return callOn(shape, Call.countSamples, side);
}

/** Writes a column and a row that are at least `spare` short of the last. */
function putSample(exchange: Exchange, shape: ShapeRecord, column: number, row: number, spare: number): void {
  exchange.putInteger(At.minCell, checkInteger("column", column, 0, countSamples(shape, 0) - 1 - spare));
  exchange.putInteger(At.minCell + 2, checkInteger("row", row, 0, countSamples(shape, 1) - 1 - spare));
}

export class HeightFieldShape extends Shape implements api.HeightGrid {
  readonly #record: ShapeRecord = recordOf(this);
  declare thickness: number;

  get columns(): number {
    beginRead(this.#record, "columns");
    return countSamples(this.#record, 0);
  }

  get rows(): number {
    beginRead(this.#record, "rows");
    return countSamples(this.#record, 1);
  }

  getHeight(column: number, row: number): number {
    const shape = this.#record;
    const exchange = beginRead(shape, "getHeight");
    putSample(exchange, shape, column, row, 0);
    callOn(shape, Call.getHeight);
    return exchange.number();
  }

  setHeights(column: number, row: number, columns: number, rows: number, heights: ArrayLike<number>): void {
    const shape = this.#record;
    const exchange = beginWrite(shape, "setHeights");
    putSample(exchange, shape, column, row, 0);
    const count =
      checkInteger("columns", columns, 0, countSamples(shape, 0) - column) *
      checkInteger("rows", rows, 0, countSamples(shape, 1) - row);
    const stretch = Math.max(1, Math.abs(exchange.heap.f32[locateSettings(shape) + SCALE + 1]));
    try {
      putHeights(exchange, heights, count, Math.floor(Limit.coordinate / stretch));
      if (count > 0) checkMemory(callOn(shape, Call.setHeights, columns, rows));
    } finally {
      exchange.closeTransfer();
    }
  }

  isHole(column: number, row: number): boolean {
    const shape = this.#record;
    const exchange = beginRead(shape, "isHole");
    putSample(exchange, shape, column, row, 1);
    return callOn(shape, Call.isHole) !== 0;
  }

  setHole(column: number, row: number, hole: boolean): void {
    const shape = this.#record;
    const exchange = beginWrite(shape, "setHole");
    putSample(exchange, shape, column, row, 1);
    checkMemory(callOn(shape, Call.setHole, checkFlag("hole", hole)));
  }
}

defineFields(HeightFieldShape, fields({ thickness: [InShape.geometry + InGeometry.radius, LENGTH] }));

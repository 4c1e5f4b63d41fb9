// Meshes and height fields, from the user's arrays to the core's store.

import { checkFlag, checkInteger, checkMemory, failure, place, refuse } from "../../bridge/checks.js";
import type { Exchange } from "../../bridge/exchange.js";
import { checkDesc, knownKeys } from "../../bridge/keys.js";
import { Call, InGeometry, Limit, ShapeKind } from "../../bridge/layout.js";
import { beginRead } from "../../bridge/records.js";
import { recordOf, Shell } from "../../bridge/shell.js";
import type * as api from "../../types/surfaces.js";
import { checkLength, type GeometryKind } from "./geometry.js";
import {
  checkGroups,
  checkHandle,
  checkScaledSize,
  HandleRecord,
  handleKind,
  putFloats,
  putOwnResource,
  putResource,
  putScale,
} from "./resources.js";

/** In m. */
const DEFAULT_THICKNESS = 1000;

const DATA_KEYS = knownKeys("a mesh", ["positions", "indices"], { vertices: "positions" });

export const MESH_HANDLE = handleKind("mesh");

export class Mesh extends Shell<HandleRecord> implements api.Mesh {
  readonly #record: HandleRecord = recordOf(this);

  get triangleCount(): number {
    return beginRead(this.#record, "triangleCount").core[Call.countTriangles](this.#record.resource);
  }
}

function putIndices(
  exchange: Exchange,
  to: number,
  indices: ArrayLike<number>,
  count: number,
  last: number,
): void {
  const { i32 } = exchange.heap;
  for (let item = 0; item < count; item++) {
    const index = indices[item];
    if (!(typeof index === "number" && (index | 0) === index && index >= 0 && index <= last))
      checkInteger(`indices[${item}]`, index, 0, last);
    i32[to + item] = index;
  }
}

/** Returns a new resource, with one count. */
function buildMesh(exchange: Exchange, { positions, indices }: api.MeshData): number {
  const isIndexed = indices !== undefined;
  const vertices = isIndexed
    ? checkGroups("positions", positions, 3, 1, 3 * Limit.triangles)
    : 3 * checkGroups("positions", positions, 9, 1, Limit.triangles);
  const triangles = isIndexed ? checkGroups("indices", indices, 3, 1, Limit.triangles) : vertices / 3;
  const buffer = exchange.openTransfer(12 * (isIndexed ? vertices + triangles : vertices));
  try {
    putFloats(exchange, buffer, "positions", positions, 3 * vertices, Limit.coordinate);
    if (isIndexed) putIndices(exchange, buffer + 3 * vertices, indices, 3 * triangles, vertices - 1);
    const resource = checkMemory(exchange.core[Call.buildMesh](vertices, triangles, +isIndexed));
    if (resource === 0) throw failure(`${place("positions")} give no triangle with an area`, RangeError);
    return resource;
  } finally {
    exchange.closeTransfer();
  }
}

export function createMesh(exchange: Exchange, data: api.MeshData): api.Mesh {
  checkDesc(DATA_KEYS, "data", data);
  return new Mesh(new HandleRecord(MESH_HANDLE, exchange, buildMesh(exchange, data)));
}

/** Copies `count` heights, each within `max` of zero, to the transfer buffer, which the caller then closes. */
export function putHeights(exchange: Exchange, heights: ArrayLike<number>, count: number, max: number): void {
  const length = checkGroups("heights", heights, 1, 0, 2 ** 30 - 1);
  if (length !== count) refuse("heights.length", `columns * rows, which is ${count}`, length, true);
  putFloats(exchange, exchange.openTransfer(4 * count), "heights", heights, count, max);
}

export const MESH: GeometryKind<api.MeshGeometry> = {
  type: "mesh",
  kind: ShapeKind.Mesh,
  isConvex: false,
  mayBeDynamic: false,
  keys: ["mesh", "positions", "indices", "scale", "oneSided"],
  write(exchange, at, geometry) {
    const {
      scale,
      oneSided = false,
      mesh,
      positions,
    } = geometry as Partial<typeof geometry & api.MeshData & { mesh: unknown }>;
    putScale(exchange, at, scale);
    exchange.heap.i32[at + InGeometry.radius] = checkFlag("oneSided", oneSided);
    if (positions === undefined) putResource(exchange, at, checkHandle(exchange, MESH_HANDLE, mesh));
    else if (mesh === undefined) putOwnResource(exchange, at, buildMesh(exchange, geometry as api.MeshData));
    else refuse("positions", "left out when there is a mesh", positions);
    checkScaledSize(exchange, at);
  },
};

export const HEIGHT_FIELD: GeometryKind<api.HeightFieldGeometry> = {
  type: "heightField",
  kind: ShapeKind.HeightField,
  isConvex: false,
  mayBeDynamic: false,
  keys: ["columns", "rows", "heights", "scale", "thickness"],
  write(exchange, at, { columns, rows, heights, scale, thickness = DEFAULT_THICKNESS }) {
    const count =
      checkInteger("columns", columns, 2, Limit.fieldSamples) *
      checkInteger("rows", rows, 2, Limit.fieldSamples);
    putScale(exchange, at, scale);
    exchange.putFloat(at - exchange.base + InGeometry.radius, checkLength("thickness", thickness));
    try {
      putHeights(exchange, heights, count, Limit.coordinate);
      putOwnResource(exchange, at, checkMemory(exchange.core[Call.buildHeightField](columns, rows)));
    } finally {
      exchange.closeTransfer();
    }
    checkScaledSize(exchange, at);
  },
};

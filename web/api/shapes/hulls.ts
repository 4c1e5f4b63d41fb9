// Convex hulls: the public handle, and the kind of shape.

import { checkInteger, checkMemory, failure, place } from "../../bridge/checks.js";
import type { Exchange } from "../../bridge/exchange.js";
import { checkDesc, knownKeys } from "../../bridge/keys.js";
import { Call, InGeometry, Limit, ShapeKind } from "../../bridge/layout.js";
import { beginRead } from "../../bridge/records.js";
import { recordOf, Shell } from "../../bridge/shell.js";
import type * as api from "../../types/hull.js";
import type { GeometryKind } from "./geometry.js";
import {
  checkGroups,
  checkHandle,
  checkScaledSize,
  HandleRecord,
  handleKind,
  putFloats,
  putOwnResource,
  putScale,
  retainAt,
} from "./resources.js";

const KEYS = knownKeys("a hull", ["maxVertices"], { maxPoints: "maxVertices" });
const DEFAULT_VERTICES = 64;
/** A count, up to two triangles for each vertex, and the vertices. */
const SURFACE_BYTES = 4 * (1 + 9 * Limit.hullVertices);

const HANDLE = handleKind("hull");

class Hull extends Shell<HandleRecord> implements api.Hull {
  readonly #record: HandleRecord = recordOf(this);

  get volume(): number {
    const exchange = beginRead(this.#record, "volume");
    exchange.core[Call.measureHull](this.#record.resource);
    return exchange.number();
  }

  getTriangles(): api.HullTriangles {
    const exchange = beginRead(this.#record, "getTriangles");
    const buffer = exchange.openTransfer(SURFACE_BYTES);
    const vertexCount = exchange.core[Call.listHull](this.#record.resource);
    const { f32, u32 } = exchange.heap;
    const vertices = buffer + 1 + u32[buffer];
    return {
      positions: f32.slice(vertices, vertices + 3 * vertexCount),
      indices: u32.slice(buffer + 1, vertices),
    };
  }
}

/** Returns its resource, with one count. */
function buildHull(exchange: Exchange, points: ArrayLike<number>, maxVertices: number): number {
  const count = checkGroups("points", points, 3, 1, Limit.hullPoints);
  const buffer = exchange.openTransfer(12 * count);
  try {
    putFloats(exchange, buffer, "points", points, 3 * count, Limit.size);
    return checkMemory(exchange.core[Call.createHull](count, maxVertices));
  } finally {
    exchange.closeTransfer();
  }
}

export function createHull(
  exchange: Exchange,
  points: ArrayLike<number>,
  options: api.HullOptions = {},
): api.Hull {
  const { maxVertices = DEFAULT_VERTICES } = checkDesc(KEYS, "options", options);
  checkInteger("maxVertices", maxVertices, 4, Limit.hullVertices);
  return new Hull(new HandleRecord(HANDLE, exchange, buildHull(exchange, points, maxVertices)));
}

export const HULL: GeometryKind<api.HullGeometry | api.HullPointsGeometry> = {
  type: "hull",
  kind: ShapeKind.Hull,
  isConvex: true,
  mayBeDynamic: true,
  keys: ["hull", "points", "scale"],
  write(exchange, at, geometry) {
    const { hull, points, scale } = geometry as Partial<api.HullGeometry & api.HullPointsGeometry>;
    if ((hull === undefined) === (points === undefined))
      throw failure(`a hull needs either ${place("hull")} or ${place("points")}`, TypeError);
    putScale(exchange, at, scale);
    if (points === undefined) {
      // The call holds a count of its own, since a query's filter may destroy the handle.
      const resource = checkHandle(exchange, HANDLE, hull);
      exchange.core[Call.retainGeometry](resource);
      putOwnResource(exchange, at, resource);
    } else {
      putOwnResource(exchange, at, buildHull(exchange, points, DEFAULT_VERTICES));
    }
    checkScaledSize(exchange, at);
  },
  read: (exchange, at) => ({
    type: "hull",
    hull: new Hull(retainAt(exchange, at, HANDLE)),
    scale: exchange.setting(at + InGeometry.half, undefined),
  }),
};

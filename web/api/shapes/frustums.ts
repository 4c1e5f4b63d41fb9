// Cylinders and cones. The core holds each as the half extents of the box around it.
import { asWritten, SNAP } from "../../bridge/exchange.js";
import { InGeometry, Limit, ShapeKind } from "../../bridge/layout.js";
import type { ConeGeometry, CylinderGeometry } from "../../types/geometry.js";
import { checkLength, type GeometryKind } from "./geometry.js";

type Frustum = CylinderGeometry | ConeGeometry;

function frustumKind(type: Frustum["type"], kind: ShapeKind): GeometryKind<Frustum> {
  return {
    type,
    kind,
    isConvex: true,
    mayBeDynamic: true,
    keys: ["radius", "height"],
    radiusWords: [InGeometry.half, InGeometry.half + 2],
    write(exchange, at, { radius, height }) {
      if (!(typeof radius === "number" && radius >= 0 && radius <= Limit.size)) checkLength("radius", radius);
      if (!(typeof height === "number" && height >= 0 && height <= Limit.size)) checkLength("height", height);
      const { f32 } = exchange.heap;
      f32[at + InGeometry.half] = radius + SNAP - SNAP;
      f32[at + InGeometry.half + 1] = (height + SNAP - SNAP) / 2;
      f32[at + InGeometry.half + 2] = radius + SNAP - SNAP;
    },
    read: ({ heap }, at) => ({
      type,
      radius: asWritten(heap.f32[at + InGeometry.half]),
      height: asWritten(2 * heap.f32[at + InGeometry.half + 1]),
    }),
    extract: ({ radius, height }) => ({ type, radius, height }),
  };
}

export const CYLINDER = frustumKind("cylinder", ShapeKind.Cylinder);
export const CONE = frustumKind("cone", ShapeKind.Cone);

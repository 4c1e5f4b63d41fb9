// Spheres, capsules, cylinders, cones, boxes and planes. The core holds each as the half extents of a box, which for
// the first two is rounded by a radius.
import { asWritten, Snap } from "../../bridge/exchange.js";
import { InGeometry, Limit, ShapeKind } from "../../bridge/layout.js";
import type {
  BoxGeometry,
  CapsuleGeometry,
  ConeGeometry,
  CylinderGeometry,
  PlaneGeometry,
  SphereGeometry,
} from "../../types/geometry.js";
import { checkLength, type GeometryKind } from "./geometry.js";

export const SPHERE: GeometryKind<SphereGeometry> = {
  type: "sphere",
  kind: ShapeKind.Sphere,
  isConvex: true,
  mayBeDynamic: true,
  keys: ["radius"],
  radiusWords: [InGeometry.radius],
  write({ heap: { f32 } }, at, { radius }) {
    if (!(typeof radius === "number" && radius >= 0 && radius <= Limit.size)) checkLength("radius", radius);
    f32[at + InGeometry.radius] = radius + Snap.by - Snap.by;
  },
  read: ({ heap: { f32 } }, at) => ({ type: "sphere", radius: asWritten(f32[at + InGeometry.radius]) }),
  extract: ({ type, radius }) => ({ type, radius }),
};

type Upright = CapsuleGeometry | CylinderGeometry | ConeGeometry;

/** A kind with a height along y, and a radius that it keeps in each of `radiusWords`. */
function uprightKind(
  type: Upright["type"],
  kind: ShapeKind,
  radiusWords: readonly number[],
): GeometryKind<Upright> {
  return {
    type,
    kind,
    isConvex: true,
    mayBeDynamic: true,
    keys: ["radius", "height"],
    radiusWords,
    write({ heap: { f32 } }, at, { radius, height }) {
      if (!(typeof radius === "number" && radius >= 0 && radius <= Limit.size)) checkLength("radius", radius);
      if (!(typeof height === "number" && height >= 0 && height <= Limit.size)) checkLength("height", height);
      for (let index = 0; index < radiusWords.length; index++)
        f32[at + radiusWords[index]] = radius + Snap.by - Snap.by;
      f32[at + InGeometry.half + 1] = (height + Snap.by - Snap.by) / 2;
    },
    read: ({ heap: { f32 } }, at) => ({
      type,
      radius: asWritten(f32[at + radiusWords[0]]),
      height: asWritten(2 * f32[at + InGeometry.half + 1]),
    }),
    extract: ({ radius, height }) => ({ type, radius, height }),
  };
}

export const CAPSULE = uprightKind("capsule", ShapeKind.Capsule, [InGeometry.radius]);
export const CYLINDER = uprightKind("cylinder", ShapeKind.Cylinder, [InGeometry.half, InGeometry.half + 2]);
export const CONE = uprightKind("cone", ShapeKind.Cone, [InGeometry.half, InGeometry.half + 2]);

export const BOX: GeometryKind<BoxGeometry> = {
  type: "box",
  kind: ShapeKind.Box,
  isConvex: true,
  mayBeDynamic: true,
  keys: ["size"],
  write(exchange, at, { size }) {
    const half = at + InGeometry.half;
    exchange.putVector(half - exchange.base, "size", size, Limit.size, 0);
    for (let axis = 0; axis < 3; axis++) exchange.heap.f32[half + axis] /= 2;
  },
  read: (exchange, at) => ({ type: "box", size: exchange.setting(at + InGeometry.half, undefined, 2) }),
};

export const PLANE: GeometryKind<PlaneGeometry> = {
  type: "plane",
  kind: ShapeKind.Plane,
  isConvex: false,
  mayBeDynamic: false,
  keys: [],
  write() {},
};

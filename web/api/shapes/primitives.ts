// Spheres, capsules, cylinders, cones, boxes and planes. The core holds each as the half extents of a box, which for
// the first two is rounded by a radius.
import { asWritten, SNAP } from "../../bridge/exchange.js";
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

type Round = SphereGeometry | CapsuleGeometry | CylinderGeometry | ConeGeometry;

/** A kind with a radius, which it keeps in each of `radiusWords`, and but for the sphere a height. */
function roundKind(
  type: Round["type"],
  kind: ShapeKind,
  radiusWords: readonly [number, number],
): GeometryKind<Round> {
  const extract = ({ radius, height }: { radius: number; height?: number }) =>
    (kind === ShapeKind.Sphere ? { type, radius } : { type, radius, height }) as Round;
  return {
    type,
    kind,
    isConvex: true,
    mayBeDynamic: true,
    keys: kind === ShapeKind.Sphere ? ["radius"] : ["radius", "height"],
    radiusWords,
    write({ heap: { f32 } }, at, geometry) {
      const { radius } = geometry;
      if (!(typeof radius === "number" && radius >= 0 && radius <= Limit.size)) checkLength("radius", radius);
      f32[at + radiusWords[0]] = f32[at + radiusWords[1]] = radius + SNAP - SNAP;
      if (geometry.type === "sphere") return;
      const { height } = geometry;
      if (!(typeof height === "number" && height >= 0 && height <= Limit.size)) checkLength("height", height);
      f32[at + InGeometry.half + 1] = (height + SNAP - SNAP) / 2;
    },
    read: ({ heap: { f32 } }, at) =>
      extract({
        radius: asWritten(f32[at + radiusWords[0]]),
        height: asWritten(2 * f32[at + InGeometry.half + 1]),
      }),
    extract,
  };
}

export const SPHERE = roundKind("sphere", ShapeKind.Sphere, [InGeometry.radius, InGeometry.radius]);
export const CAPSULE = roundKind("capsule", ShapeKind.Capsule, [InGeometry.radius, InGeometry.radius]);
export const CYLINDER = roundKind("cylinder", ShapeKind.Cylinder, [InGeometry.half, InGeometry.half + 2]);
export const CONE = roundKind("cone", ShapeKind.Cone, [InGeometry.half, InGeometry.half + 2]);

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

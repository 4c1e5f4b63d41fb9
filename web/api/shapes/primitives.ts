// Spheres, capsules, boxes and planes. The core holds each as a box of half extents, rounded by a radius.
import { asWritten, SNAP } from "../../bridge/exchange.js";
import { InGeometry, Limit, ShapeKind } from "../../bridge/layout.js";
import type { BoxGeometry, CapsuleGeometry, PlaneGeometry, SphereGeometry } from "../../types/geometry.js";
import { checkLength, type GeometryKind } from "./geometry.js";

export const SPHERE: GeometryKind<SphereGeometry> = {
  type: "sphere",
  kind: ShapeKind.Sphere,
  isConvex: true,
  mayBeDynamic: true,
  keys: ["radius"],
  write(exchange, at, { radius }) {
    if (!(typeof radius === "number" && radius >= 0 && radius <= Limit.size)) checkLength("radius", radius);
    exchange.heap.f32[at + InGeometry.radius] = radius + SNAP - SNAP;
  },
  read: ({ heap }, at) => ({ type: "sphere", radius: asWritten(heap.f32[at + InGeometry.radius]) }),
  extract: ({ type, radius }) => ({ type, radius }),
};

export const CAPSULE: GeometryKind<CapsuleGeometry> = {
  type: "capsule",
  kind: ShapeKind.Capsule,
  isConvex: true,
  mayBeDynamic: true,
  keys: ["radius", "height"],
  write(exchange, at, { radius, height }) {
    if (!(typeof radius === "number" && radius >= 0 && radius <= Limit.size)) checkLength("radius", radius);
    if (!(typeof height === "number" && height >= 0 && height <= Limit.size)) checkLength("height", height);
    exchange.heap.f32[at + InGeometry.radius] = radius + SNAP - SNAP;
    exchange.heap.f32[at + InGeometry.half + 1] = (height + SNAP - SNAP) / 2;
  },
  read: ({ heap }, at) => ({
    type: "capsule",
    radius: asWritten(heap.f32[at + InGeometry.radius]),
    height: asWritten(2 * heap.f32[at + InGeometry.half + 1]),
  }),
  extract: ({ type, radius, height }) => ({ type, radius, height }),
};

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

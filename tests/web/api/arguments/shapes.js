import { capsule, cube } from "../support.js";
import {
  amount,
  anyOf,
  choice,
  extents,
  flag,
  getters,
  kept,
  nullable,
  optional,
  options,
  out,
  positive,
  properties,
  record,
  rotation,
  vector,
} from "./values.js";

const geometries = [
  { type: choice("sphere"), radius: amount },
  { type: choice("box"), size: extents },
  { type: choice("capsule"), radius: amount, height: amount },
];
const frustums = ["cylinder", "cone"].map((type) => ({ type: choice(type), radius: amount, height: amount }));
const notConvex = { bad: ["plane", "voxels"].map((type) => [{ type }, "type", `, got "${type}"`]) };
export const notDynamic = { bad: notConvex.bad.slice(0, 1) };
export const characterShape = anyOf([...geometries.map(record), notConvex]);
export const convex = anyOf([characterShape, ...frustums.map(record)]);

const SHAPE_SETTINGS = {
  isTrigger: flag,
  density: amount,
  friction: amount,
  staticFriction: amount,
  restitution: amount,
  rollingResistance: amount,
  frictionCombine: choice("min"),
  restitutionCombine: choice("max"),
};

export const fluid = nullable(record(options({ density: amount, drag: amount, flow: vector })));

const shapeOptions = options({ ...SHAPE_SETTINGS, position: vector, rotation, surfaceVelocity: vector });
export const shapeDesc = anyOf([
  record({ ...geometries[0], ...shapeOptions }),
  ...geometries.slice(1).map(record),
]);
const gridDesc = record({ type: choice("voxels"), voxelSize: optional(positive) });
/** What a collider that is not dynamic takes. */
export const anyShapeDesc = anyOf([shapeDesc, gridDesc]);

export const members = {
  ShapeBase: [
    "shape",
    {
      ...kept("id", "type", "collider", "userData"),
      ...properties(SHAPE_SETTINGS),
      ...getters("getSize", "getSurfaceVelocity", "getPosition", "getRotation"),
      radius: { set: amount, on: "capsule" },
      height: { set: amount, on: "capsule" },
      setSize: { size: extents },
      getFluid: {},
      setFluid: { fluid, on: "pool" },
      getGeometry: {},
      setGeometry: { geometry: convex },
      setSurfaceVelocity: { velocity: vector },
      setPosition: { position: vector },
      setRotation: { rotation },
      getClosestPoint: { worldPoint: vector, out },
    },
  ],
};

export const addObjects = ({ collider }) => ({
  shape: collider.shapes[0],
  capsule: collider.addShape(capsule(0.1, 0.1)),
  pool: collider.addShape(cube(0.1, { isTrigger: true })),
});

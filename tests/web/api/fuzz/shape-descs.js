import { makeSurfaceDescs } from "./surfaces.js";

const COMBINES = ["average", "min", "multiply", "max"];

/** Whether a dynamic collider may have this shape. */
export const mayBeDynamic = ({ type }) => !["plane", "mesh", "heightField"].includes(type);

/** The settings of a shape, and the maker of a desc for a collider of some type. */
export function makeShapeDescs(tools) {
  const { chance, pick, edge, signed, amount, rotation, convex, some } = tools;
  const shapeSettings = {
    isTrigger: () => chance(0.6),
    density: () => amount(3000, 1e18),
    friction: () => amount(1.5, 1e6),
    staticFriction: () => amount(1.5, 1e6),
    restitution: () => amount(1, 100),
    rollingResistance: () => amount(0.5, 1e6),
    surfaceVelocity: () => signed(3, 400),
    frictionCombine: () => pick(COMBINES),
    restitutionCombine: () => pick(COMBINES),
    position: () => signed(1, 1e6),
    rotation,
  };
  const { surface } = makeSurfaceDescs(tools);
  function shapeDesc(type) {
    const voxelSize = edge(pick([1, 1, 0.5, 2]), 1e-3, 1e3);
    const vast =
      type !== "dynamic" &&
      chance(0.4) &&
      pick([{ type: "plane" }, { type: "voxels", voxelSize }, { type: "voxels" }, surface(), surface()]);
    if (type === "dynamic" && chance(0.2)) return { type: "voxels", voxelSize, ...some(shapeSettings) };
    return { ...(vast || convex()), ...some(shapeSettings) };
  }
  return { shapeSettings, shapeDesc };
}

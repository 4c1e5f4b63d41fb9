import { IDENTITY } from "../../lib/geometry.mjs";
import { MATERIAL } from "../../scenes/common.mjs";
import { materialOf, quat, transposed, vec } from "../shared.mjs";

const halves = (size) => size.map((s) => s / 2);

export const withMaterial = (desc, { friction, restitution, density } = MATERIAL) =>
  desc.setFriction(friction).setRestitution(restitution).setDensity(density);

/** x, y and z of each solid cell of a grid that starts at cell `min`. */
export function voxelKeys({ size: [width, height, depth], cells }, [x0, y0, z0] = [0, 0, 0]) {
  const keys = new Int32Array(3 * cells.length);
  let count = 0;
  for (let z = 0, i = 0; z < depth; z++)
    for (let y = 0; y < height; y++)
      for (let x = 0; x < width; x++) {
        if (!cells[i++]) continue;
        keys[count++] = x0 + x;
        keys[count++] = y0 + y;
        keys[count++] = z0 + z;
      }
  return keys.subarray(0, count);
}

function geometryOf(R, { type, radius, height, size, points, cell, min, grid, boxes }, pieces) {
  if (type === "sphere") return R.ColliderDesc.ball(radius);
  if (type === "box") return R.ColliderDesc.cuboid(...halves(size));
  if (type === "capsule") return R.ColliderDesc.capsule(height / 2, radius);
  if (type === "cylinder") return R.ColliderDesc.cylinder(height / 2, radius);
  if (type === "hull") return R.ColliderDesc.convexHull(Float32Array.from(points.flat()));
  if (pieces === "voxels") return R.ColliderDesc.voxels(voxelKeys(grid, min), vec([cell, cell, cell]));
  const parts = boxes.map((box) => new R.Cuboid(...halves(box.size)));
  return R.ColliderDesc.compound(
    parts,
    boxes.map((box) => vec(box.center)),
    boxes.map(() => quat(IDENTITY)),
  );
}

/** `pieces` says how a voxel body is held: as "voxels", or as a compound of "boxes". */
export const describe = (R, shape, pieces) => withMaterial(geometryOf(R, shape, pieces), materialOf(shape));

/** Only bodies and characters need a `seamless` mesh, and it takes longer to build. */
export const describeMesh = (R, { positions, indices }, seamless) =>
  withMaterial(R.ColliderDesc.trimesh(positions, indices, seamless ? R.TriMeshFlags.FIX_INTERNAL_EDGES : 0));

export function describeField(R, { samples, cell, heights }) {
  const cells = samples - 1;
  const scale = vec([cells * cell, 1, cells * cell]);
  return withMaterial(
    R.ColliderDesc.heightfield(
      cells,
      cells,
      transposed(heights, samples),
      scale,
      R.HeightFieldFlags.FIX_INTERNAL_EDGES,
    ),
  );
}

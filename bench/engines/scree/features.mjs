// What a scene may need that an older build of Scree lacks, and how to tell.
import { vec } from "../shared.mjs";

const TETRAHEDRON = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1];

function isRefused(call) {
  try {
    call();
    return false;
  } catch (error) {
    if (error instanceof TypeError || error instanceof RangeError) return true;
    throw error;
  }
}

/** Whether a collider of this type may have this shape. */
const takes = (type, shape) => (scene) => !isRefused(() => scene.addCollider({ type, shapes: [shape] }));

const PROBES = {
  hulls: takes("dynamic", { type: "hull", points: TETRAHEDRON }),
  cylinders: takes("dynamic", { type: "cylinder", radius: 1, height: 1 }),
  meshes: takes("static", { type: "mesh", positions: TETRAHEDRON.slice(3) }),
  "height fields": takes("static", { type: "heightField", columns: 2, rows: 2, heights: [0, 0, 0, 0] }),
  "voxel bodies": takes("dynamic", { type: "voxels" }),
  "ball joints with limits"(scene) {
    const a = scene.addCollider({ type: "dynamic", shapes: [{ type: "sphere", radius: 1 }] });
    // A build without them ignores `swing`, even a wrong one.
    return isRefused(() =>
      scene.addJoint({ type: "ball", a, anchor: vec([0, 0, 0]), axis: vec([1, 0, 0]), swing: -1 }),
    );
  },
  vehicles: (scene) => "addVehicle" in scene,
  snapshots: (scene) => "snapshot" in scene,
};

/** Those of `needs` that this build lacks. */
export function missingFeatures(physics, needs) {
  const scene = physics.createScene();
  const missing = needs.filter((feature) => !PROBES[feature](scene));
  scene.destroy();
  return missing;
}

import { IDENTITY } from "../../lib/geometry.mjs";
import { MATERIAL } from "../../scenes/common.mjs";
import { materialOf, memoize, transposed } from "../shared.mjs";

const ORIGIN = [0, 0, 0];
const X_TO_Y = [0, 0, Math.SQRT1_2, Math.SQRT1_2]; // PhysX's capsules and cylinders lie along x
const HEIGHT_STEP = 0.001; // m; a height field holds 16-bit integers

/** Gives a function that writes a position and a rotation into one reused PxTransform. */
export function poser(P) {
  const pose = new P.PxTransform(P.PxIDENTITYEnum.PxIdentity);
  const { p, q } = pose;
  return (position, rotation = IDENTITY) => {
    [p.x, p.y, p.z] = position;
    [q.x, q.y, q.z, q.w] = rotation;
    return pose;
  };
}

/** Copies a typed array into the heap and points `target` at it. Returns the address, to be freed. */
function bind(P, target, array, stride) {
  const address = P._webidl_malloc(array.byteLength);
  P.HEAPU8.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), address);
  Object.assign(target, { data: address, stride, count: array.byteLength / stride });
  return address;
}

/** Every maker gives the list of PxShapes that make up one actor. */
export function shapeMakers(P, physics) {
  const [top, pose] = [P.PxTopLevelFunctions.prototype, poser(P)];
  const cooking = new P.PxCookingParams(physics.getTolerancesScale());
  // The meshes are clean already, and PhysX's guide advises skipping that pass for speed.
  cooking.meshPreprocessParams.raise(P.PxMeshPreprocessingFlagEnum.eDISABLE_CLEAN_MESH);
  cooking.suppressTriangleMeshRemapTable = true;
  const materials = memoize(({ friction, restitution }) =>
    physics.createMaterial(friction, friction, restitution),
  );

  function create(geometry, material = MATERIAL, position = ORIGIN, rotation = IDENTITY) {
    const shape = physics.createShape(geometry, materials(material), false);
    shape.setLocalPose(pose(position, rotation));
    P.destroy(geometry);
    return shape;
  }

  function hull(points) {
    const desc = new P.PxConvexMeshDesc();
    const address = bind(P, desc.points, Float32Array.from(points.flat()), 12);
    desc.flags.raise(P.PxConvexFlagEnum.eCOMPUTE_CONVEX);
    const cooked = top.CreateConvexMesh(cooking, desc);
    P._webidl_free(address);
    return new P.PxConvexMeshGeometry(cooked);
  }

  const boxGeometry = (size) => new P.PxBoxGeometry(...size.map((s) => s / 2));
  const ofBoxes = (boxes) => boxes.map(({ center, size }) => create(boxGeometry(size), MATERIAL, center));

  function ofDesc(desc) {
    const [{ type, radius, height, size, points, boxes }, material] = [desc, materialOf(desc)];
    if (boxes) return ofBoxes(boxes);
    if (type === "sphere") return [create(new P.PxSphereGeometry(radius), material)];
    if (type === "box") return [create(boxGeometry(size), material)];
    if (type === "hull") return [create(hull(points), material)];
    const geometry =
      type === "capsule"
        ? new P.PxCapsuleGeometry(radius, height / 2)
        : P.PxConvexCoreGeometryFactory.prototype.createFromCylinder(
            new P.PxConvexCoreCylinder(height, radius),
            0,
          );
    return [create(geometry, material, ORIGIN, X_TO_Y)];
  }

  function ofMesh({ vertices, indices }) {
    const desc = new P.PxTriangleMeshDesc();
    const addresses = [bind(P, desc.points, vertices, 12), bind(P, desc.triangles, indices, 12)];
    const cooked = top.CreateTriangleMesh(cooking, desc);
    for (const address of addresses) P._webidl_free(address);
    P.destroy(desc);
    const shape = create(new P.PxTriangleMeshGeometry(cooked));
    cooked.release();
    return [shape];
  }

  function ofField({ samples, cell, heights }) {
    const desc = Object.assign(new P.PxHeightFieldDesc(), { nbRows: samples, nbColumns: samples });
    // A sample is its height in the low half of a word, and its materials and cut in the high half.
    const words = Uint32Array.from(
      transposed(heights, samples),
      (height) => Math.round(height / HEIGHT_STEP) & 0xffff,
    );
    const address = bind(P, desc.samples, words, 4);
    const geometry = new P.PxHeightFieldGeometry(
      top.CreateHeightField(desc),
      new P.PxMeshGeometryFlags(0),
      HEIGHT_STEP,
      cell,
      cell,
    );
    P._webidl_free(address);
    const corner = (-(samples - 1) * cell) / 2;
    return [create(geometry, MATERIAL, [corner, 0, corner])];
  }

  return { ofDesc, ofBoxes, ofMesh, ofField };
}

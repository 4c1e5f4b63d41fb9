// Turns three.js meshes into shapes.
import { Box3, type BufferGeometry, type Matrix4, type Mesh, Quaternion, Vector3 } from "three";
import type { Collider, HullGeometry, Scene, Shape, ShapeDesc, Mesh as SharedMesh } from "../index.js";
import { isSheared } from "./matrices.js";
import { hasArea, isDeformed, readTriangles, versionOf } from "./triangles.js";
import type { ObjectShape, ObjectShapeOptions } from "./types.js";

/** The shapes that were made of a geometry as it is now. Any that lives can lend its hull or mesh to another. */
interface Lenders {
  version: unknown[];
  hull: WeakRef<Shape>[];
  mesh: WeakRef<Shape>[];
}

/** It holds no wasm memory: that goes with the last shape that uses it. */
const lendersByScene = new WeakMap<Scene, WeakMap<BufferGeometry, Lenders>>();

function lendersOf(scene: Scene, geometry: BufferGeometry): Lenders {
  const byGeometry = lendersByScene.get(scene) ?? new WeakMap<BufferGeometry, Lenders>();
  lendersByScene.set(scene, byGeometry);
  const version = versionOf(geometry);
  const known = byGeometry.get(geometry);
  if (known?.version.every((part, index) => part === version[index])) return known;
  const lenders = { version, hull: [], mesh: [] };
  byGeometry.set(geometry, lenders);
  return lenders;
}

/** Holds a new handle, which the caller must destroy. */
type Loan = { type: "mesh"; mesh: SharedMesh } | HullGeometry;

function borrow(lenders: WeakRef<Shape>[]): Loan | undefined {
  for (; lenders.length > 0; lenders.pop()) {
    const shape = lenders[lenders.length - 1].deref();
    if (!shape || shape.destroyed) continue;
    if (shape.type === "mesh") return { type: "mesh", mesh: shape.getMesh() };
    if (shape.type === "hull") return shape.getGeometry() as HullGeometry;
  }
  return undefined;
}

/** Fits a simple shape to some points, which are first scaled. `center` gets the middle of their bounds. */
function fitShape(
  kind: Exclude<ObjectShape, "mesh" | "hull">,
  positions: Float32Array,
  scale: Vector3,
  center: Vector3,
): ShapeDesc {
  const bounds = new Box3().setFromArray(positions);
  bounds.getCenter(center).multiply(scale);
  const point = new Vector3();
  const [x, y, z] = bounds.getSize(point).multiply(scale).toArray().map(Math.abs);
  if (kind === "box") return { type: kind, size: { x, y, z } };
  let radius = 0;
  for (let start = 0; start < positions.length; start += 3) {
    point.fromArray(positions, start).multiply(scale).sub(center);
    if (kind !== "sphere") point.y = 0;
    radius = Math.max(radius, point.length());
  }
  if (kind === "sphere") return { type: kind, radius };
  return { type: kind, radius, height: kind === "capsule" ? Math.max(y - 2 * radius, 0) : y };
}

/**
 * Adds the shape of a mesh that `placement` takes into a collider's frame.
 * @returns nothing for a mesh that draws nothing.
 */
export function addMeshShape(
  scene: Scene,
  collider: Collider,
  mesh: Mesh,
  placement: Matrix4,
  kind: ObjectShape,
  material: ObjectShapeOptions["material"],
): Shape | undefined {
  const position = new Vector3();
  const rotation = new Quaternion();
  const scale = new Vector3(1, 1, 1);
  // A shape has no shear, nor a scale of 0, so those go into the vertices.
  const isBaked = isSheared(placement) || placement.determinant() === 0;
  if (!isBaked) placement.decompose(position, rotation, scale);
  const options = { userData: mesh, ...material, position, rotation };

  const canShare = (kind === "hull" || kind === "mesh") && !isBaked && !isDeformed(mesh);
  const lenders = canShare ? lendersOf(scene, mesh.geometry)[kind] : [];
  const loan = borrow(lenders);
  let geometry: ShapeDesc | undefined = loan;
  if (!geometry) {
    const triangles = readTriangles(mesh, isBaked ? placement : undefined);
    if (!hasArea(triangles)) return undefined;
    if (kind !== "mesh" && kind !== "hull") {
      const center = new Vector3();
      const fitted = fitShape(kind, triangles.positions, scale, center);
      position.add(center.applyQuaternion(rotation));
      return collider.addShape({ ...fitted, ...options });
    }
    geometry = kind === "mesh" ? { type: kind, ...triangles } : { type: kind, points: triangles.positions };
  }
  try {
    const shape = collider.addShape({ ...geometry, scale, ...options } as ShapeDesc);
    lenders.push(new WeakRef(shape));
    return shape;
  } finally {
    if (loan) (loan.type === "mesh" ? loan.mesh : loan.hull).destroy();
  }
}

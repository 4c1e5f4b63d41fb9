import {
  type BatchedMesh,
  type InstancedMesh,
  Matrix4,
  type Mesh,
  type Object3D,
  Quaternion,
  Vector3,
} from "three";
import type { Collider, Scene, Shape } from "../index.js";
import { checkObject, checkScene, describe } from "./checks.js";
import { splitPose } from "./matrices.js";
import { addMeshShape } from "./shapes.js";
import { Binding, bind, bindingOf } from "./sync.js";
import type { ObjectDesc, ObjectShapeOptions } from "./types.js";

const KINDS = ["mesh", "hull", "box", "sphere", "cylinder", "capsule", "none"];

function checkArguments(call: string, scene: Scene, object: Object3D, desc: ObjectDesc): void {
  checkScene(call, scene);
  checkObject(call, object);
  if (Object(desc) !== desc) {
    throw new TypeError(`${call}: desc must be an object such as { type: "static" }, not ${describe(desc)}`);
  }
}

/** The world matrix of an object, or of one of its instances. */
function worldMatrixOf(object: Object3D, instance: number): Matrix4 {
  const matrix = new Matrix4();
  if (instance >= 0) (object as InstancedMesh).getMatrixAt(instance, matrix);
  return matrix.premultiply(object.matrixWorld);
}

/** Brings world matrices up to date. Only `updateMatrixWorld` also does what a `SkinnedMesh` needs. */
function updateMatrices(object: Object3D): void {
  object.updateWorldMatrix(true, false);
  object.updateMatrixWorld(true);
}

/** Each mesh that a binding covers, with the number of its instance or -1. */
function listMeshes({ object, instance }: Binding): [Mesh, number][] {
  if (instance >= 0) return [[object as Mesh, instance]];
  const meshes: [Mesh, number][] = [];
  object.traverse((node) => {
    const mesh = node as InstancedMesh;
    if (mesh.isInstancedMesh) for (let index = 0; index < mesh.count; index++) meshes.push([mesh, index]);
    else if (mesh.isMesh) meshes.push([mesh, -1]);
  });
  return meshes;
}

/** Gives a collider the shapes of its object as that is now, in place of those that it got before; or throws. */
function makeShapes(call: string, binding: Binding, options: ObjectShapeOptions): void {
  const { collider, object, instance, scene } = binding;
  const { shape: kind = collider.type === "dynamic" ? "hull" : "mesh", material, filter } = options;
  if (!KINDS.includes(kind)) {
    throw new RangeError(
      `${call}: shape must be one of ${KINDS.map(describe).join(", ")}, not ${describe(kind)}`,
    );
  }
  const [position, rotation] = [new Vector3(), new Quaternion()];
  const stretch = splitPose(worldMatrixOf(object, instance), position, rotation);
  const toCollider = new Matrix4().makeRotationFromQuaternion(rotation).setPosition(position).invert();
  const shapes: Shape[] = [];
  let current: Object3D = object;
  try {
    for (const [mesh, index] of listMeshes(binding)) {
      if (kind === "none" || (filter && !filter(mesh))) continue;
      current = mesh;
      if ((mesh as BatchedMesh).isBatchedMesh) throw new TypeError("add the meshes that it was batched from");
      const placement = worldMatrixOf(mesh, index).premultiply(toCollider);
      const shape = addMeshShape(scene, collider, mesh, placement, kind, material);
      if (shape) shapes.push(shape);
    }
  } catch (error) {
    for (const shape of shapes) shape.destroy();
    if (!(error instanceof TypeError || error instanceof RangeError)) throw error;
    const Refusal = error instanceof TypeError ? TypeError : RangeError;
    throw new Refusal(`${call}: ${describe(current)} cannot be made solid: ${error.message}`, {
      cause: error,
    });
  }
  for (const shape of binding.shapes) shape.destroy();
  binding.shapes = shapes;
  binding.setStretch(stretch);
}

function add(call: string, scene: Scene, object: Object3D, instance: number, desc: ObjectDesc): Collider {
  const { shape, material, filter, sync, ...settings } = desc;
  const [position, rotation] = [new Vector3(), new Quaternion()];
  splitPose(worldMatrixOf(object, instance), position, rotation);
  const collider = scene.addCollider({ userData: object, ...settings, position, rotation });
  const binding = new Binding(scene, collider, object, instance, sync);
  try {
    makeShapes(call, binding, { shape, material, filter });
    if (binding.shapes.length === 0 && shape !== "none") {
      throw new RangeError(`${call}: ${describe(object)} has no mesh with a triangle of any area`);
    }
  } catch (error) {
    collider.destroy();
    throw error;
  }
  bind(binding);
  return collider;
}

/**
 * Adds a collider for an object and its descendants, as they stand in the world, with a shape for each mesh and
 * each instance. Meshes that share a geometry share its hull or triangles here too, also across calls.
 * @throws RangeError if it draws no triangle, or names the mesh that has a bad vertex or index. Nothing is added then.
 */
export function addObject(scene: Scene, object: Object3D, desc: ObjectDesc): Collider {
  checkArguments("addObject", scene, object, desc);
  updateMatrices(object);
  return add("addObject", scene, object, -1, desc);
}

/** As `addObject`, for one instance of a mesh. `syncObjects` moves that instance. */
export function addInstance(scene: Scene, mesh: InstancedMesh, index: number, desc: ObjectDesc): Collider {
  checkArguments("addInstance", scene, mesh, desc);
  if (!mesh.isInstancedMesh) {
    throw new TypeError(`addInstance: mesh must be an InstancedMesh, not ${describe(mesh)}`);
  }
  if (!Number.isInteger(index) || index < 0 || index >= mesh.count) {
    throw new RangeError(
      `addInstance: index must be a whole number below mesh.count, ${mesh.count}, not ${index}`,
    );
  }
  updateMatrices(mesh);
  return add("addInstance", scene, mesh, index, desc);
}

/**
 * Makes the shapes of a collider from `addObject` or `addInstance` anew, after its object's meshes or scale have
 * changed. The collider keeps its pose, its motion and the shapes that were added by hand. On an error it keeps all.
 */
export function refreshObject(collider: Collider, options: ObjectShapeOptions = {}): void {
  const binding = bindingOf(collider);
  if (!binding) {
    throw new TypeError(
      `refreshObject: collider must come from addObject or addInstance, not be ${describe(collider)}`,
    );
  }
  updateMatrices(binding.object);
  makeShapes("refreshObject", binding, options);
}

// Objects for what was not made of one: characters, vehicles and ragdolls.
import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  CapsuleGeometry,
  ConeGeometry,
  CylinderGeometry,
  Group,
  type Material,
  Mesh,
  MeshStandardMaterial,
  type Object3D,
  SphereGeometry,
} from "three";
import type { Collider, HullGeometry, Scene, Shape, Vehicle, Wheel } from "../index.js";
import { checkObject, checkScene, describe } from "./checks.js";
import { attach, Binding } from "./sync.js";

const vehicleOf = (scene: Scene, target: Collider | Wheel): Vehicle | undefined =>
  scene.vehicles.find(({ wheels }) => wheels.includes(target as Wheel));

/** The collider that a target is, or that it is a wheel of. */
function colliderOf(call: string, scene: Scene, target: Collider | Wheel): Collider {
  checkScene(call, scene);
  const collider = target as Collider;
  if (Number.isInteger(collider?.id) && scene.getCollider(collider.id) === collider) return collider;
  const vehicle = vehicleOf(scene, target);
  if (vehicle) return vehicle.chassis;
  throw new TypeError(
    `${call}: target must be a live collider or wheel of this scene, such as character.collider, vehicle.chassis or vehicle.wheels[0], not ${describe(target)}`,
  );
}

/**
 * Makes `syncObjects` move an object with a collider of any type, or with a wheel. The object's present position,
 * rotation and scale become its offset in the target's frame. It adds no shape.
 * @returns the function that lets the object go, and gives it that transform back.
 */
export function attachObject(scene: Scene, object: Object3D, target: Collider | Wheel): () => void {
  const collider = colliderOf("attachObject", scene, target);
  checkObject("attachObject", object);
  const { matrixAutoUpdate } = object;
  if (matrixAutoUpdate) object.updateMatrix();
  const offset = object.matrix.clone();
  const binding = new Binding(scene, collider, object, -1, true);
  binding.setStretch(offset);
  binding.vehicle = vehicleOf(scene, target);
  if (binding.vehicle) binding.wheel = target as Wheel;
  const detach = attach(binding);
  return () => {
    if (!detach()) return;
    object.matrix.copy(offset).decompose(object.position, object.quaternion, object.scale);
    Object.assign(object, { matrixAutoUpdate, matrixWorldNeedsUpdate: true });
  };
}

/** With flat faces. */
function hullMesh({ hull, scale }: HullGeometry, material: Material): Mesh {
  const { positions, indices } = hull.getTriangles();
  hull.destroy();
  const geometry = new BufferGeometry()
    .setAttribute("position", new BufferAttribute(positions, 3))
    .setIndex(new BufferAttribute(indices, 1))
    .toNonIndexed();
  geometry.computeVertexNormals();
  const mesh = new Mesh(geometry, material);
  if (scale) mesh.scale.copy(scale);
  return mesh;
}

const CONVEX: readonly string[] = ["sphere", "box", "capsule", "cylinder", "cone", "hull"];

function shapeMesh(shape: Shape, material: Material): Mesh {
  const form = shape.getGeometry();
  switch (form.type) {
    case "hull":
      return hullMesh(form, material);
    case "box":
      return new Mesh(new BoxGeometry(form.size.x, form.size.y, form.size.z), material);
    case "sphere":
      return new Mesh(new SphereGeometry(form.radius), material);
    case "capsule":
      return new Mesh(new CapsuleGeometry(form.radius, form.height, 8, 32), material);
    case "cylinder":
      return new Mesh(new CylinderGeometry(form.radius, form.radius, form.height), material);
    case "cone":
      return new Mesh(new ConeGeometry(form.radius, form.height), material);
  }
}

/**
 * Makes a group that shows a wheel, or the convex shapes that a collider has now, and attaches it as `attachObject`
 * does. Its meshes cast and take shadows. Add it to the three.js scene; its geometries are yours to dispose of.
 */
export function createObject(
  scene: Scene,
  target: Collider | Wheel,
  material: Material = new MeshStandardMaterial(),
): Group {
  const collider = colliderOf("createObject", scene, target);
  if (!material?.isMaterial) {
    throw new TypeError(`createObject: material must be a Material, not ${describe(material)}`);
  }
  const group = new Group();
  if (target === collider) {
    for (const shape of collider.shapes.filter(({ type }) => CONVEX.includes(type))) {
      const mesh = shapeMesh(shape, material);
      shape.getPosition(mesh.position);
      shape.getRotation(mesh.quaternion);
      group.add(mesh);
    }
  } else {
    const { radius, width } = target as Wheel;
    group.add(new Mesh(new CylinderGeometry(radius, radius, width).rotateZ(Math.PI / 2), material));
  }
  for (const mesh of group.children) mesh.castShadow = mesh.receiveShadow = true;
  attachObject(scene, group, target);
  return group;
}

import { useThree } from "@react-three/fiber";
import { createElement, type ReactNode, type Ref, useEffect, useState } from "react";
import { type InstancedMesh, Object3D, Quaternion, Vector3 } from "three";
import type { Collider, Scene } from "../index.js";
import { addInstance } from "../three/index.js";
import { attachRef, useOwned, useWorld } from "./context.js";
import { createGroup, MountedCollider, ownMeshes } from "./mounted.js";
import type { ColliderProps, PoseProps } from "./types.js";
import { Changes, setPosition, setRotation, setScale } from "./values.js";

/** Where an instance starts, in its mesh's space, and any settings in which it differs from the others. */
export interface InstancePose extends PoseProps, ColliderProps {}

/** The props of an `<Instances>`. The settings are those of every instance. */
export interface InstancesProps extends ColliderProps {
  /** One for each instance. An entry that changes teleports its body, and the others go on as they were. */
  poses: readonly InstancePose[];
  /** Gets the colliders, in the order of `poses`. */
  ref?: Ref<readonly Collider[]> | undefined;
  /** One `<instancedMesh>`, with room for at least as many instances as there are poses. */
  children?: ReactNode;
}

const placer = new Object3D();

/** The colliders of one instanced mesh. */
class Crowd {
  private readonly members: { mounted: MountedCollider; changes: Changes }[] = [];
  private mesh: InstancedMesh | undefined;

  constructor(private readonly scene: Scene) {}

  /** @returns the colliders. */
  apply(mesh: InstancedMesh, poses: readonly InstancePose[], shared: ColliderProps): Collider[] {
    const { members } = this;
    if (mesh !== this.mesh) this.destroy();
    this.mesh = mesh;
    if (poses.length > mesh.instanceMatrix.count) {
      throw new RangeError(
        `<Instances> has ${poses.length} poses, but its <instancedMesh> has room for ${mesh.instanceMatrix.count}`,
      );
    }
    for (const { mounted } of members.splice(poses.length)) mounted.destroy();
    mesh.count = poses.length;
    mesh.updateWorldMatrix(true, false);
    for (const [index, pose] of poses.entries()) {
      this.place(mesh, index, pose);
      members[index].mounted.apply({ ...shared, ...pose }, [mesh], [mesh.geometry, pose.scale]);
    }
    return members.map(({ mounted }) => mounted.collider);
  }

  destroy(): void {
    for (const { mounted } of this.members.splice(0)) mounted.destroy();
  }

  /** Makes or teleports an instance's collider, if its pose is new. */
  private place(mesh: InstancedMesh, index: number, pose: PoseProps): void {
    const { members } = this;
    const changes = members[index]?.changes ?? new Changes();
    if (!changes.has("pose", [pose.position, pose.rotation, pose.quaternion, pose.scale])) return;
    setPosition(placer, pose);
    setRotation(placer, pose);
    setScale(placer, pose);
    placer.updateMatrix();
    mesh.setMatrixAt(index, placer.matrix);
    mesh.instanceMatrix.needsUpdate = true;
    mesh.boundingSphere = null;
    if (!members[index]) {
      const collider = addInstance(this.scene, mesh, index, { type: "static", shape: "none", sync: true });
      members[index] = { mounted: new MountedCollider(collider, mesh), changes };
      return;
    }
    const { collider } = members[index].mounted;
    const [position, rotation] = [new Vector3(), new Quaternion()];
    placer.matrix.premultiply(mesh.matrixWorld).decompose(position, rotation, new Vector3());
    if (!collider.destroyed) collider.setTransform(position, rotation);
  }
}

/** A collider for each instance of the `<instancedMesh>` inside it: thousands of bodies in one draw call. */
export function Instances({ poses, ref, children, ...shared }: InstancesProps): ReactNode {
  const world = useWorld("<Instances>");
  const invalidate = useThree((state) => state.invalidate);
  const [group] = useState(createGroup);
  const crowd = useOwned(world, () => new Crowd(world.scene));

  useEffect(() => {
    if (!crowd.current || world.scene.destroyed) return;
    const mesh = ownMeshes(group).find((found): found is InstancedMesh => "isInstancedMesh" in found);
    if (!mesh) throw new TypeError("<Instances> must have an <instancedMesh> inside it");
    const colliders = crowd.current.apply(mesh, poses, shared);
    world.hasNewBodies = true;
    invalidate();
    return attachRef(ref, colliders);
  });

  return createElement("primitive", { object: group }, children);
}

import { type ThreeElements, useThree } from "@react-three/fiber";
import {
  createElement,
  type ReactNode,
  type Ref,
  useEffect,
  useLayoutEffect,
  useReducer,
  useState,
} from "react";
import { type Mesh, type Object3D, Quaternion, Vector3 } from "three";
import type { Collider } from "../index.js";
import { addObject } from "../three/index.js";
import { attachRef, useOwned, useWorld } from "./context.js";
import { COLLIDER_PROPS, createGroup, MountedCollider, ownMeshes } from "./mounted.js";
import type { ColliderProps, PoseProps } from "./types.js";
import { Changes, setPosition, setRotation, setScale } from "./values.js";

/** The props of a `<Body>`. Any other, such as `onClick`, `name` or `visible`, goes to its `<group>`. */
export interface BodyProps extends ColliderProps, PoseProps {
  /** Gets the collider, before the effects of the component that renders the body. */
  ref?: Ref<Collider> | undefined;
  /** The meshes, at any depth, but for those in another body. */
  children?: ReactNode;
}

/** All that the shapes of a body's meshes depend on. */
function formOf(group: Object3D, meshes: readonly Mesh[]): unknown[] {
  return meshes.map((mesh) => {
    const path: unknown[] = [mesh.geometry];
    for (let node: Object3D | null = mesh; node && node !== group; node = node.parent) {
      path.push(node, node.position, node.quaternion, node.scale);
    }
    return path;
  });
}

/** Moves the group, and the collider if there is one yet, by those of the props that have changed. */
function applyPose(
  group: Object3D,
  props: PoseProps,
  changes: Changes,
  collider: Collider | undefined,
): void {
  const moves = changes.has("position", props.position);
  const turns = changes.has("rotation", [props.rotation, props.quaternion]);
  const scales = changes.has("scale", props.scale);
  if (moves) setPosition(group, props);
  if (turns) setRotation(group, props);
  if (scales) setScale(group, props);
  if (!moves && !turns && !scales) return;
  group.updateMatrix();
  if (!collider || collider.destroyed) return;
  if (moves) collider.setPosition(group.getWorldPosition(new Vector3()));
  if (turns) collider.setRotation(group.getWorldQuaternion(new Quaternion()));
}

/** A collider with the shapes of the meshes inside it, which move with it. Changed props apply in place. */
export function Body(props: BodyProps & Omit<ThreeElements["group"], keyof BodyProps>): ReactNode {
  const { ref, position, rotation, quaternion, scale, ...rest } = props;
  const world = useWorld("<Body>");
  const invalidate = useThree((state) => state.invalidate);
  const [group] = useState(createGroup);
  const [poseChanges] = useState(() => new Changes());
  const [, renderAgain] = useReducer((count: number) => count + 1, 0);
  const mounted = useOwned(world, () => {
    if (world.scene.destroyed) return null;
    world.hasNewBodies = true;
    return new MountedCollider(
      addObject(world.scene, group, { type: "static", shape: "none", sync: true }),
      group,
    );
  });

  useLayoutEffect(() => applyPose(group, props, poseChanges, mounted.current?.collider));

  // A model that loads under a <Suspense> of its own comes with no render of the body.
  useEffect(() => {
    group.addEventListener("childadded", renderAgain);
    group.addEventListener("childremoved", renderAgain);
    return () => {
      group.removeEventListener("childadded", renderAgain);
      group.removeEventListener("childremoved", renderAgain);
    };
  }, [group]);

  useEffect(() => {
    const meshes = ownMeshes(group);
    mounted.current?.apply(props, meshes, [scale, formOf(group, meshes)]);
    invalidate();
  });

  useEffect(() => (mounted.current ? attachRef(ref, mounted.current.collider) : undefined), [ref, mounted]);

  const groupProps = Object.entries(rest).filter(([name]) => !COLLIDER_PROPS.includes(name));
  return createElement("primitive", { ...Object.fromEntries(groupProps), object: group });
}

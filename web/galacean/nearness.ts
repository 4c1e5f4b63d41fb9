// PhysX counts two shapes as in contact while they are within the sum of their contact offsets.
import type { ConvexGeometry, Scene, Shape } from "../index.js";
import { Rotation, Vector } from "./math.js";
import { type NativeShape, nativeShapeOf } from "./shape.js";

const pose = { position: new Vector(), rotation: new Rotation() };
const localPosition = new Vector();
const localRotation = new Rotation();
const found: Shape[] = [];
let wanted: Shape | null = null;

const OTHER_SHAPE = { filter: (shape: Shape): boolean => shape === wanted };
const ANY_BODY = { filter: (shape: Shape): boolean => shape.collider.type === "dynamic" };

/** The geometry of a box, sphere or capsule, grown by two contact offsets. Leaves its world pose in `pose`. */
function placeGrown(shape: NativeShape, live: Shape, other: NativeShape): ConvexGeometry {
  live.collider.getPosition(pose.position);
  live.collider.getRotation(pose.rotation);
  live.getPosition(localPosition);
  live.getRotation(localRotation);
  pose.position.add(localPosition.rotate(pose.rotation), 1);
  pose.rotation.multiply(localRotation);
  const margin = shape.contactOffset + other.contactOffset;
  const geometry = shape.geometry();
  if (geometry.type === "box") {
    geometry.size.x += 2 * margin;
    geometry.size.y += 2 * margin;
    geometry.size.z += 2 * margin;
  } else {
    geometry.radius += margin;
  }
  return geometry;
}

/** Whether two solid shapes of a scene are within their contact offsets. False if neither is a primitive. */
export function areNear(scene: Scene, first: Shape, second: Shape): boolean {
  const a = nativeShapeOf(first);
  const b = nativeShapeOf(second);
  if (!a || !b || first.destroyed || second.destroyed || first.isTrigger || second.isTrigger) return false;
  if (!a.isPrimitive()) return b.isPrimitive() && areNear(scene, second, first);
  if (!first.collider.enabled || !scene.getLayerCollision(first.collider.layer, second.collider.layer))
    return false;
  wanted = second;
  const isNear = scene.overlap(placeGrown(a, first, b), pose, OTHER_SHAPE, found).length > 0;
  wanted = null;
  return isNear;
}

/** Whether a dynamic body is within twice a shape's contact offset of it. True where that cannot be told. */
export function mayTouchBody(scene: Scene, shape: NativeShape): boolean {
  if (!shape.live || shape.isTrigger) return false;
  if (!shape.isPrimitive()) return true;
  return scene.overlap(placeGrown(shape, shape.live, shape), pose, ANY_BODY, found).length > 0;
}

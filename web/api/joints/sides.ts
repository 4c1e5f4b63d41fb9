import { AtObject, ObjectKind } from "../../bridge/layout.js";
import { describeObject, type SceneRecord } from "../../bridge/records.js";
import { attach, unattach } from "../bodies.js";

/** Moves every joint's sides to the colliders that the core has for them, after a split or a restore across one. */
export function followBodies(scene: SceneRecord): void {
  const { exchange, joints, colliders } = scene;
  for (let index = 0; index < joints.items.length; index++) {
    const sides = joints.items[index]?.sides;
    if (!sides) continue;
    describeObject(scene, ObjectKind.Joint, index);
    for (let side = 0; side < sides.length; side++) {
      const collider = colliders.items[exchange.heap.i32[exchange.base + AtObject.bodies + side]];
      if (!collider || collider === sides[side].collider) continue;
      unattach(sides[side]);
      sides[side].collider = collider;
      attach(sides[side]);
      scene.hasMovedJoints = true;
    }
  }
}

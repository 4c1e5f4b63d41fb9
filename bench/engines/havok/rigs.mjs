import { AXES, rotate } from "../../lib/geometry.mjs";
import { jointIn } from "../../scenes/ragdolls.mjs";

/** Havok's JavaScript API has no cone limit; the nearest is a limit on each angular axis. */
export function addJoint(H, joint, bodies, starts) {
  const { parent, child, twist, swing } = joint;
  const [, created] = H.HP_Constraint_Create();
  const frame = (i) => {
    const { position, rotation } = jointIn(starts[i], joint);
    return [position, rotate(rotation, AXES[0]), rotate(rotation, AXES[1])];
  };
  H.HP_Constraint_SetParentBody(created, bodies[parent]);
  H.HP_Constraint_SetChildBody(created, bodies[child]);
  H.HP_Constraint_SetAnchorInParent(created, ...frame(parent));
  H.HP_Constraint_SetAnchorInChild(created, ...frame(child));
  const tilt = swing && [-swing, swing];
  const ranges = {
    LINEAR_X: null,
    LINEAR_Y: null,
    LINEAR_Z: null,
    ANGULAR_X: twist,
    ANGULAR_Y: tilt,
    ANGULAR_Z: tilt,
  };
  for (const [name, range] of Object.entries(ranges)) {
    const axis = H.ConstraintAxis[name];
    H.HP_Constraint_SetAxisMode(created, axis, H.ConstraintAxisLimitMode[range ? "LIMITED" : "LOCKED"]);
    if (!range) continue;
    H.HP_Constraint_SetAxisMinLimit(created, axis, range[0]);
    H.HP_Constraint_SetAxisMaxLimit(created, axis, range[1]);
  }
  H.HP_Constraint_SetCollisionsEnabled(created, 0);
  H.HP_Constraint_SetEnabled(created, 1);
}

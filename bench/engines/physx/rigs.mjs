import { jointIn } from "../../scenes/ragdolls.mjs";

/** A joint as in ragdolls.mjs. With no `twist` the hinge is free, and a `parent` of -1 is the world. */
export function addJoint(P, physics, poses, joint, actors, starts) {
  const { parent, child, twist, swing } = joint;
  const sides = [parent, child].flatMap((i, side) => {
    const { position, rotation } =
      i < 0 ? { position: joint.anchor, rotation: joint.frame } : jointIn(starts[i], joint);
    return [actors[i] ?? null, poses[side](position, rotation)];
  });
  const top = P.PxTopLevelFunctions.prototype;
  const created = swing ? top.D6JointCreate(physics, ...sides) : top.RevoluteJointCreate(physics, ...sides);
  if (swing) {
    for (const axis of ["eTWIST", "eSWING1", "eSWING2"])
      created.setMotion(P.PxD6AxisEnum[axis], P.PxD6MotionEnum.eLIMITED);
    created.setTwistLimit(new P.PxJointAngularLimitPair(...twist));
    created.setSwingLimit(new P.PxJointLimitCone(swing, swing));
  } else if (twist) {
    created.setLimit(new P.PxJointAngularLimitPair(...twist));
    created.setRevoluteJointFlag(P.PxRevoluteJointFlagEnum.eLIMIT_ENABLED, true);
  }
  return created;
}

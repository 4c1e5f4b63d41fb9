/**
 * Components and hooks for react-three-fiber. It needs `react` 19, `@react-three/fiber` 9 and `three`.
 *
 * @module scree-physics/react
 */
"use client";

export type { BodyProps } from "./body.js";
export { Body } from "./body.js";
export { usePhysics, useStep } from "./context.js";
export type { InstancePose, InstancesProps } from "./instances.js";
export { Instances } from "./instances.js";
export type { ColliderRef, JointProps } from "./joint.js";
export { useJoint } from "./joint.js";
export type { PhysicsProps } from "./physics.js";
export { Physics } from "./physics.js";
export type { ColliderProps, PoseProps, Vector } from "./types.js";

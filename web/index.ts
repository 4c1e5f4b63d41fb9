export { createPhysics } from "./api/physics.js";
export type { Character, CharacterDesc } from "./api/types/character.js";
export type { Collider, ColliderDesc, ColliderType } from "./api/types/collider.js";
export type {
  Contact,
  ContactEventType,
  ContactListener,
  ContactPoint,
  ListenerOptions,
  TriggerEventType,
  TriggerListener,
} from "./api/types/events.js";
export type {
  BallJointDesc,
  FixedJointDesc,
  HingeJoint,
  HingeJointDesc,
  HingeLimits,
  HingeMotor,
  Joint,
  JointDesc,
  JointOptions,
  JointType,
  SpringJoint,
  SpringJointDesc,
} from "./api/types/joint.js";
export type { Axes, Pose, Quat, Vec3 } from "./api/types/math.js";
export type { Physics, PhysicsOptions } from "./api/types/physics.js";
export type { CastOptions, Hit, QueryOptions, RayBatchResults } from "./api/types/query.js";
export type { AdvanceOptions, DebugLines, Scene, SceneOptions, SceneStats } from "./api/types/scene.js";
export type {
  BoxGeometry,
  CapsuleGeometry,
  CombineMode,
  ConvexGeometry,
  PlaneGeometry,
  Shape,
  ShapeDesc,
  ShapeOptions,
  ShapeType,
  SphereGeometry,
  VoxelGeometry,
  VoxelShapeDesc,
} from "./api/types/shape.js";
export type {
  BlockBox,
  BlockType,
  FillSphereOptions,
  SetRegionOptions,
  VoxelShape,
} from "./api/types/voxels.js";

export { createPhysics } from "./api/physics.js";
export type { Character, CharacterDesc } from "./types/character.js";
export type {
  Collider,
  HeightFieldShape,
  MeshShape,
  PlainShape,
  Shape,
  ShapeBase,
  SplitResult,
  VoxelShape,
} from "./types/collider.js";
export type { ColliderDesc, ColliderType } from "./types/collider-desc.js";
export type {
  Contact,
  ContactEventType,
  ContactPoint,
  ListenerOptions,
  StepEventType,
  TriggerEventType,
} from "./types/events.js";
export type { FilledFluid, Fluid } from "./types/fluid.js";
export type {
  BoxGeometry,
  CapsuleGeometry,
  CharacterGeometry,
  CombineMode,
  ConeGeometry,
  ConvexGeometry,
  CylinderGeometry,
  HeightFieldShapeDesc,
  MeshShapeDesc,
  PlaneGeometry,
  ShapeDesc,
  ShapeGeometry,
  ShapeOptions,
  ShapeType,
  SphereGeometry,
  VoxelGeometry,
  VoxelShapeDesc,
} from "./types/geometry.js";
export type { Hit, HitOut } from "./types/hit.js";
export type { Hull, HullGeometry, HullOptions, HullPointsGeometry, HullTriangles } from "./types/hull.js";
export type {
  AxisMotion,
  BallJoint,
  BallJointDesc,
  Drive,
  FixedJointDesc,
  GenericJoint,
  GenericJointDesc,
  GrabJoint,
  GrabJointDesc,
  HingeJoint,
  HingeJointDesc,
  HingeLimits,
  HingeMotor,
  Joint,
  JointAxes,
  JointAxis,
  JointDesc,
  JointDrives,
  JointOptions,
  JointType,
  Range,
  SliderJoint,
  SliderJointDesc,
  SliderMotor,
  SpringJoint,
  SpringJointDesc,
  Swing,
} from "./types/joint.js";
export type { Axes, Filled, Pose, Quat, Vec3 } from "./types/math.js";
export type { Physics, PhysicsOptions } from "./types/physics.js";
export type { CastOptions, QueryOptions, RayBatchResults } from "./types/query.js";
export type {
  AdvanceOptions,
  ContactListener,
  DebugLines,
  ExplodeOptions,
  Scene,
  SceneOptions,
  SceneStats,
  TriggerListener,
} from "./types/scene.js";
export type { SaveOptions, Snapshot, StateOptions } from "./types/snapshot.js";
export type { HeightFieldGeometry, Mesh, MeshData, MeshGeometry, MeshOptions } from "./types/surfaces.js";
export type { Vehicle, VehicleDesc, Wheel, WheelDesc } from "./types/vehicle.js";
export type {
  BlockBox,
  BlockType,
  CellBounds,
  FillSphereOptions,
  SetRegionOptions,
  SplitOptions,
} from "./types/voxels.js";

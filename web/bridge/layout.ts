// Written by `npm run layout` from bindings/. Offsets are in words of 4 bytes: `At` within the
// exchange, and each `In...` within its struct.
// biome-ignore-all lint/suspicious/noDuplicateEnumValues: a struct begins where its first member does

export enum At {
  scene = 0,
  body = 12,
  shape = 33,
  joint = 61,
  character = 156,
  wheel = 166,
  controls = 175,
  query = 178,
  origin = 178,
  direction = 181,
  maxDistance = 184,
  geometry = 185,
  rotation = 190,
  layerMask = 194,
  includeTriggers = 195,
  ignoredBody = 196,
  ignoresList = 197,
  hasBlocks = 198,
  blocks = 199,
  hit = 207,
  pose = 221,
  vector = 228,
  point = 231,
  number = 234,
  minCell = 235,
  maxCell = 238,
  ball = 242,
  hasOnly = 250,
  only = 251,
  block = 259,
  blast = 267,
  list = 274,
  hash = 275,
  words = 284,
}

export enum AtLoad {
  fault = 280,
  place = 281,
  user = 282,
  userBytes = 283,
  words = 284,
}

export enum AtObject {
  id = 277,
  bodies = 278,
  words = 284,
}

export enum InQuery {
  hit = 29,
  words = 43,
}

export enum InRay {
  origin = 0,
  direction = 3,
  maxDistance = 6,
  words = 7,
}

export enum InTransform {
  position = 0,
  rotation = 3,
  words = 7,
}

export enum InGeometry {
  kind = 0,
  half = 1,
  radius = 4,
  words = 5,
}

export enum InBlockSet {
  bits = 0,
  words = 8,
}

export enum InBlock {
  friction = 0,
  restitution = 1,
  density = 2,
  fluid = 3,
  words = 8,
}

export enum InFluid {
  density = 0,
  drag = 1,
  flow = 2,
  words = 5,
}

export enum InBlast {
  center = 0,
  radius = 3,
  impulse = 4,
  layerMask = 5,
  occlude = 6,
  words = 7,
}

export enum InSplitPiece {
  body = 0,
  shape = 1,
  words = 2,
}

export enum InCrumb {
  cell = 0,
  block = 3,
  words = 4,
}

export enum InBox {
  min = 0,
  max = 3,
  words = 6,
}

export enum InScene {
  gravity = 0,
  substeps = 3,
  bounceThreshold = 4,
  sleep = 5,
  triggersMeetTriggers = 6,
  triggerLayers = 7,
  triggerStayLayers = 8,
  contactLayers = 9,
  contactStayLayers = 10,
  bodyListeners = 11,
  words = 12,
}

export enum InStats {
  colliders = 0,
  awake = 1,
  contacts = 2,
  broadPhase = 3,
  narrowPhase = 4,
  solver = 5,
  finish = 6,
  total = 7,
  words = 8,
}

export enum InBody {
  type = 0,
  enabled = 1,
  layer = 2,
  mass = 3,
  hasInertia = 4,
  inertia = 5,
  hasCenterOfMass = 8,
  centerOfMass = 9,
  linearDamping = 12,
  angularDamping = 13,
  gravityScale = 14,
  locks = 15,
  continuous = 16,
  sensesContacts = 17,
  maxAngularSpeed = 18,
  maxDepenetrationSpeed = 19,
  sleepSpeed = 20,
  words = 21,
}

export enum InPose {
  position = 0,
  rotation = 4,
  words = 8,
}

export enum InMotion {
  linearVelocity = 0,
  angularVelocity = 4,
  words = 16,
}

export enum InMass {
  center = 12,
  inertia = 20,
  mass = 23,
  words = 28,
}

export enum InShape {
  geometry = 0,
  local = 5,
  friction = 12,
  staticFriction = 13,
  restitution = 14,
  frictionCombine = 15,
  restitutionCombine = 16,
  density = 17,
  isTrigger = 18,
  fluid = 19,
  rollingResistance = 24,
  surfaceVelocity = 25,
  words = 28,
}

export enum InPlacement {
  id = 13,
  words = 16,
}

export enum InJoint {
  type = 0,
  frames = 1,
  breakForce = 15,
  breakTorque = 16,
  collideConnected = 17,
  inverseMassScales = 18,
  inverseInertiaScales = 20,
  lower = 22,
  upper = 23,
  stiffness = 24,
  damping = 25,
  motorSpeed = 26,
  maxMotorForce = 27,
  gearRatio = 28,
  freeSpin = 29,
  hasMotor = 30,
  drives = 31,
  lowerLimits = 67,
  upperLimits = 73,
  swingLimits = 79,
  friction = 81,
  targetRotation = 86,
  targetSpin = 90,
  holdsRotation = 93,
  words = 95,
}

export enum InDrive {
  enabled = 0,
  frequency = 1,
  dampingRatio = 2,
  maxForce = 3,
  target = 4,
  velocity = 5,
  words = 6,
}

export enum InJointState {
  id = 0,
  bodies = 1,
  broken = 3,
  settings = 25,
  force = 5,
  torque = 9,
  words = 120,
}

export enum InCharacter {
  stepHeight = 0,
  snapDistance = 1,
  skinWidth = 2,
  maxSlope = 3,
  keepOnLedge = 4,
  slideOnSteepSlopes = 5,
  pushesBodies = 6,
  blockMask = 7,
  mass = 8,
  maxPushForce = 9,
  words = 10,
}

export enum InCharacterState {
  settings = 0,
  body = 10,
  crushed = 26,
  ground = 27,
  hitCount = 41,
  hits = 42,
  words = 266,
}

export enum InVehicle {
  chassis = 0,
  firstWheel = 1,
  id = 3,
  words = 4,
}

export enum InWheel {
  position = 0,
  radius = 3,
  width = 4,
  travel = 5,
  frequency = 6,
  dampingRatio = 7,
  grip = 8,
  words = 9,
}

export enum InControls {
  steer = 0,
  torque = 1,
  brake = 2,
  words = 3,
}

export enum InWheelState {
  settings = 0,
  controls = 9,
  next = 13,
  grounded = 15,
  spin = 17,
  load = 19,
  slip = 20,
  ground = 38,
  words = 52,
}

export enum InHit {
  shape = 0,
  id = 1,
  distance = 2,
  point = 3,
  normal = 6,
  voxel = 9,
  block = 12,
  triangle = 13,
  words = 14,
}

export enum InEvent {
  type = 0,
  shapes = 1,
  ids = 3,
  layers = 5,
  firstPoint = 6,
  pointCount = 7,
  words = 8,
}

export enum InEventPoint {
  position = 0,
  normal = 3,
  impulse = 6,
  separation = 7,
  cells = 8,
  words = 16,
}

export enum InEventCell {
  voxel = 0,
  block = 3,
  words = 4,
}

export enum InDebugLine {
  from = 0,
  to = 3,
  colour = 6,
  words = 7,
}

export enum Limit {
  bodies = 4194304,
  substeps = 64,
  layers = 32,
  coordinate = 10000000,
  size = 1000000,
  hullPoints = 4194304,
  hullVertices = 256,
  minMass = 1e-9,
  mass = 1e18,
  magnitude = 1e18,
  step = 10,
  minStep = 1e-6,
  cell = 1048576,
  editCells = 134217728,
  dynamicSpan = 1024,
  speed = 400,
  blockBoxes = 64,
  wheels = 32,
  minWheelRadius = 0.001,
  wheelSetting = 1000,
  triangles = 8388608,
  fieldSamples = 8193,
  stageBytes = 65536,
}

export enum EditResult {
  tooLarge = -2,
}

export enum PoseRun {
  bodies = 64,
  words = 1024,
}

export enum Body {
  world = 0,
}

export enum BatchPart {
  normals = 1,
  ids = 2,
  voxels = 4,
}

export enum Part {
  Poses = 0,
  Motions = 1,
  Characters = 2,
  Vehicles = 3,
  Wheels = 4,
  Moved = 5,
  Events = 6,
  EventPoints = 7,
  EventCount = 8,
  SceneSettings = 9,
  Stats = 10,
  BodySettings = 11,
  Mass = 12,
  ShapeSettings = 13,
  Placement = 14,
  Joint = 15,
}

export enum Push {
  Force = 0,
  ForceAtPoint = 1,
  Torque = 2,
  Impulse = 3,
  ImpulseAtPoint = 4,
  AngularImpulse = 5,
}

export enum ObjectKind {
  Body = 0,
  Shape = 1,
  Joint = 2,
  Character = 3,
  Vehicle = 4,
}

export enum Search {
  Ray = 0,
  Sweep = 1,
  Overlap = 2,
}

export enum BodyType {
  Static = 0,
  Kinematic = 1,
  Dynamic = 2,
}

export enum ShapeKind {
  Sphere = 0,
  Capsule = 1,
  Box = 2,
  Plane = 3,
  Voxels = 4,
  Cylinder = 5,
  Cone = 6,
  Hull = 7,
  Mesh = 8,
  HeightField = 9,
}

export enum EventType {
  TriggerEnter = 0,
  TriggerStay = 1,
  TriggerExit = 2,
  ContactEnter = 3,
  ContactStay = 4,
  ContactExit = 5,
  JointBreak = 6,
  TriggerPresent = 7,
  ContactPresent = 8,
}

export enum ListenerBit {
  triggers = 1,
  triggerStays = 2,
  contacts = 4,
  contactStays = 8,
}

/** The functions of bindings/calls.hpp, in the order of its list. */
export enum Call {
  locateExchange,
  liveBytes,
  openStage,
  closeStage,
  locate,
  createScene,
  configureScene,
  destroyScene,
  getLayerMask,
  setLayerCollision,
  step,
  shiftOrigin,
  readPoses,
  hashState,
  listDebugLines,
  createSnapshot,
  destroySnapshot,
  takeSnapshot,
  restoreSnapshot,
  saveScene,
  loadScene,
  describeObject,
  addBody,
  configureBody,
  removeBody,
  moveTo,
  teleport,
  setVelocity,
  getPointVelocity,
  push,
  isSleeping,
  setSleeping,
  retainGeometry,
  releaseGeometry,
  createHull,
  measureHull,
  listHull,
  isValidGeometry,
  addShape,
  configureShape,
  removeShape,
  closestPoint,
  getBlock,
  setBlock,
  fillCells,
  fillBall,
  setRegion,
  getRegion,
  setBlockType,
  countCells,
  findCellBounds,
  splitGrid,
  listCrumbs,
  closeSplit,
  explode,
  buildMesh,
  countTriangles,
  buildHeightField,
  countSamples,
  getHeight,
  setHeights,
  isHole,
  setHole,
  addJoint,
  configureJoint,
  removeJoint,
  anchorFrame,
  findFrame,
  aimFrames,
  tuneGrab,
  setHingeAngle,
  getFrame,
  measureJoint,
  setBodyListeners,
  announceTouches,
  listContacts,
  listOverlaps,
  getPairCollision,
  setPairCollision,
  setIgnoredBodies,
  toCells,
  raycast,
  shapeCast,
  listHits,
  raycastBatch,
  addVehicle,
  addWheel,
  removeVehicle,
  configureWheel,
  controlWheel,
  measureSpeed,
  getWheelPose,
  addCharacter,
  configureCharacter,
  removeCharacter,
  standUpright,
  getUp,
  moveCharacter,
  resizeCharacter,
}

/** Each returns 0 if it has no result. */
export interface Core {
  [Call.locateExchange](): number;
  [Call.liveBytes](): number;
  [Call.openStage](a: number): number;
  [Call.closeStage](): number;
  [Call.locate](a: number, b: number, c: number): number;
  [Call.createScene](): number;
  [Call.configureScene](a: number): number;
  [Call.destroyScene](a: number): number;
  [Call.getLayerMask](a: number, b: number): number;
  [Call.setLayerCollision](a: number, b: number, c: number, d: number): number;
  [Call.step](a: number): number;
  [Call.shiftOrigin](a: number): number;
  [Call.readPoses](a: number, b: number, c: number, d: number): number;
  [Call.hashState](a: number): number;
  [Call.listDebugLines](a: number): number;
  [Call.createSnapshot](): number;
  [Call.destroySnapshot](a: number): number;
  [Call.takeSnapshot](a: number, b: number): number;
  [Call.restoreSnapshot](a: number, b: number): number;
  [Call.saveScene](a: number, b: number): number;
  [Call.loadScene](a: number): number;
  [Call.describeObject](a: number, b: number, c: number): number;
  [Call.addBody](a: number): number;
  [Call.configureBody](a: number, b: number): number;
  [Call.removeBody](a: number, b: number): number;
  [Call.moveTo](a: number, b: number): number;
  [Call.teleport](a: number, b: number): number;
  [Call.setVelocity](a: number, b: number, c: number): number;
  [Call.getPointVelocity](a: number, b: number): number;
  [Call.push](a: number, b: number, c: number): number;
  [Call.isSleeping](a: number, b: number): number;
  [Call.setSleeping](a: number, b: number, c: number): number;
  [Call.retainGeometry](a: number): number;
  [Call.releaseGeometry](a: number): number;
  [Call.createHull](a: number, b: number): number;
  [Call.measureHull](a: number): number;
  [Call.listHull](a: number): number;
  [Call.isValidGeometry](a: number): number;
  [Call.addShape](a: number, b: number): number;
  [Call.configureShape](a: number, b: number): number;
  [Call.removeShape](a: number, b: number): number;
  [Call.closestPoint](a: number, b: number): number;
  [Call.getBlock](a: number, b: number): number;
  [Call.setBlock](a: number, b: number, c: number): number;
  [Call.fillCells](a: number, b: number, c: number, d: number): number;
  [Call.fillBall](a: number, b: number, c: number): number;
  [Call.setRegion](a: number, b: number, c: number): number;
  [Call.getRegion](a: number, b: number): number;
  [Call.setBlockType](a: number, b: number, c: number, d: number, e: number, f: number): number;
  [Call.countCells](a: number, b: number): number;
  [Call.findCellBounds](a: number, b: number): number;
  [Call.splitGrid](a: number, b: number, c: number, d: number): number;
  [Call.listCrumbs](): number;
  [Call.closeSplit](): number;
  [Call.explode](a: number): number;
  [Call.buildMesh](a: number, b: number, c: number): number;
  [Call.countTriangles](a: number): number;
  [Call.buildHeightField](a: number, b: number): number;
  [Call.countSamples](a: number, b: number, c: number): number;
  [Call.getHeight](a: number, b: number): number;
  [Call.setHeights](a: number, b: number, c: number, d: number): number;
  [Call.isHole](a: number, b: number): number;
  [Call.setHole](a: number, b: number, c: number): number;
  [Call.addJoint](a: number, b: number, c: number): number;
  [Call.configureJoint](a: number, b: number): number;
  [Call.removeJoint](a: number, b: number): number;
  [Call.anchorFrame](a: number, b: number, c: number): number;
  [Call.findFrame](): number;
  [Call.aimFrames](a: number, b: number, c: number): number;
  [Call.tuneGrab](a: number, b: number): number;
  [Call.setHingeAngle](a: number, b: number): number;
  [Call.getFrame](a: number, b: number, c: number, d: number): number;
  [Call.measureJoint](a: number, b: number, c: number, d: number): number;
  [Call.setBodyListeners](a: number, b: number, c: number, d: number): number;
  [Call.announceTouches](a: number, b: number, c: number): number;
  [Call.listContacts](a: number, b: number): number;
  [Call.listOverlaps](a: number, b: number): number;
  [Call.getPairCollision](a: number, b: number, c: number): number;
  [Call.setPairCollision](a: number, b: number, c: number, d: number): number;
  [Call.setIgnoredBodies](a: number, b: number): number;
  [Call.toCells](a: number, b: number): number;
  [Call.raycast](a: number): number;
  [Call.shapeCast](a: number): number;
  [Call.listHits](a: number, b: number): number;
  [Call.raycastBatch](a: number, b: number, c: number): number;
  [Call.addVehicle](a: number, b: number, c: number): number;
  [Call.addWheel](a: number, b: number): number;
  [Call.removeVehicle](a: number, b: number): number;
  [Call.configureWheel](a: number, b: number): number;
  [Call.controlWheel](a: number, b: number): number;
  [Call.measureSpeed](a: number, b: number): number;
  [Call.getWheelPose](a: number, b: number, c: number): number;
  [Call.addCharacter](a: number, b: number): number;
  [Call.configureCharacter](a: number, b: number): number;
  [Call.removeCharacter](a: number, b: number): number;
  [Call.standUpright](): number;
  [Call.getUp](a: number, b: number): number;
  [Call.moveCharacter](a: number, b: number): number;
  [Call.resizeCharacter](a: number, b: number): number;
}

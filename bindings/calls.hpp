#pragma once

#include "exchange.hpp"

// Every function that TypeScript calls. Each takes and returns whole numbers and handles only, and finds the
// rest in `exchange`. Arguments are checked already. One that can run out of memory returns kNone or null if
// it does, and has then changed nothing.
namespace scree::bindings {

/// What `locate` can find. Those up to `EventCount` stay where they are for the scene's life.
enum class Part : uint32_t {
  /// Each an `Array`: the address of its items, then their count.
  Poses,
  Motions,
  Characters,
  Vehicles,
  Wheels,
  Moved,
  Events,
  EventPoints,
  EventCount,
  SceneSettings,
  Stats,
  BodySettings,
  Mass,
  ShapeSettings,
  Placement,
  Joint,
};

enum class Push : uint32_t { Force, ForceAtPoint, Torque, Impulse, ImpulseAtPoint, AngularImpulse };
enum class ObjectKind : uint32_t { Body, Shape, Joint, Character, Vehicle };
enum class Search : uint32_t { Ray, Sweep, Overlap };
/// The results of a batch of rays beside its distances, a bit each.
enum BatchPart : uint32_t { kBatchNormals = 1, kBatchIds = 2, kBatchVoxels = 4 };

/// What an edit returns that would take a dynamic grid past its limit.
inline constexpr uint32_t kTooLarge = kNone - 1;

// Memory.

uint32_t locateExchange();
uint32_t liveBytes();
/// Returns the address of room for bulk data. Above `kStageBytes`, it must be closed.
uint32_t openStage(uint32_t bytes);
/// Also frees the debug lines and the last save.
void closeStage();
uint32_t locate(Scene& scene, Part part, uint32_t index);

// Scenes.

Scene* createScene();
void configureScene(Scene& scene);
void destroyScene(Scene& scene);
uint32_t getLayerMask(Scene& scene, uint32_t layer);
void setLayerCollision(Scene& scene, uint32_t layerA, uint32_t layerB, bool collide);
/// Of `number` seconds.
uint32_t step(Scene& scene);
/// To `point`.
void shiftOrigin(Scene& scene);
/// Of `count` bodies from `first`, at alpha `number`. The stage lists the bodies after its `kPoseRunWords`.
void readPoses(Scene& scene, uint32_t first, uint32_t count, bool asMatrices);
void hashState(Scene& scene);
uint32_t listDebugLines(Scene& scene);

// Snapshots and saves.

Snapshot* createSnapshot();
void destroySnapshot(Snapshot& snapshot);
/// Returns its size in bytes.
uint32_t takeSnapshot(Scene& scene, Snapshot& snapshot);
uint32_t restoreSnapshot(Scene& scene, Snapshot& snapshot);
/// With the caller's own bytes from the stage. Lists the save's bytes, which last until `closeStage`.
uint32_t saveScene(Scene& scene, uint32_t userBytes);
/// From `size` bytes on the stage. `load` tells why it failed, or where the caller's own bytes are.
Scene* loadScene(uint32_t size);
/// 1, and `object` filled, if there is one of the user's at `index`. Else 0, or kNone if there is none
/// further on.
uint32_t describeObject(Scene& scene, ObjectKind kind, uint32_t index);

// Bodies.

/// At `pose`.
uint32_t addBody(Scene& scene);
uint32_t configureBody(Scene& scene, uint32_t body);
void removeBody(Scene& scene, uint32_t body);
/// To `pose`. False, and no change, unless the body is kinematic.
bool moveTo(Scene& scene, uint32_t body);
/// To `pose`.
void teleport(Scene& scene, uint32_t body);
/// To `vector`.
void setVelocity(Scene& scene, uint32_t body, bool angular);
/// At `point`, into `vector`.
void getPointVelocity(Scene& scene, uint32_t body);
/// With `vector`, at `point`.
void push(Scene& scene, uint32_t body, Push kind);
bool isSleeping(Scene& scene, uint32_t body);
void setSleeping(Scene& scene, uint32_t body, bool sleeping);

// Shapes and their grids.

/// Each changes the count of a hull, a mesh or a height field in the store.
void retainGeometry(uint32_t resource);
void releaseGeometry(uint32_t resource);
uint32_t addShape(Scene& scene, uint32_t body);
void configureShape(Scene& scene, uint32_t shape);
void removeShape(Scene& scene, uint32_t shape);
/// To `point`, into `vector`.
bool closestPoint(Scene& scene, uint32_t shape);
/// Of `point`, into `vector`.
void toCells(Scene& scene, uint32_t shape);
/// The cell is `cells.min`, here and in `setBlock`. Edits return how many cells changed, up to 2^31 - 1,
/// or `kTooLarge`.
uint32_t getBlock(Scene& scene, uint32_t shape);
uint32_t setBlock(Scene& scene, uint32_t shape, uint32_t block);
uint32_t fillCells(Scene& scene, uint32_t shape, uint32_t block, bool wake);
uint32_t fillBall(Scene& scene, uint32_t shape, uint32_t block);
/// The blocks of `cells` are on the stage.
uint32_t setRegion(Scene& scene, uint32_t shape, bool skipEmpty);
void getRegion(Scene& scene, uint32_t shape);
/// With `block`. The stage holds its boxes.
uint32_t setBlockType(Scene& scene, uint32_t shape, uint32_t block, bool solid, bool anchor,
                      uint32_t boxCount);
/// The solid ones, into `ball.radius`, which is a double.
void countCells(Scene& scene, uint32_t shape);
/// Into `cells`. Returns whether they fit a dynamic grid.
bool findCellBounds(Scene& scene, uint32_t shape);
/// Lists the pieces. They and the crumbs last until `closeSplit`.
uint32_t splitGrid(Scene& scene, uint32_t shape, uint32_t minCells, uint32_t maxCells);
uint32_t listCrumbs();
void closeSplit();
/// With `blast`.
uint32_t explode(Scene& scene);

// Hulls.

/// Of the points on the stage. Returns its resource, with one count.
uint32_t createHull(uint32_t pointCount, uint32_t maxVertices);
/// Its volume, into `number`.
void measureHull(uint32_t resource);
/// Fills the stage with the count of its triangles' corners, those corners, and its vertices, whose count it
/// returns.
uint32_t listHull(uint32_t resource);
/// Of the geometry that is this many words into `exchange`.
bool isValidGeometry(uint32_t word);

// Meshes and height fields. A sample's column and row are x and z of `cells.min`.

/// The stage holds the positions, and then the indices if there are any. Returns a resource with one count,
/// or zero if no triangle has an area.
uint32_t buildMesh(uint32_t vertexCount, uint32_t triangleCount, bool indexed);
uint32_t countTriangles(uint32_t resource);
/// The heights are on the stage, here and in `setHeights`. Returns a resource with one count.
uint32_t buildHeightField(uint32_t columns, uint32_t rows);
/// Columns for side 0, and rows for side 1.
uint32_t countSamples(Scene& scene, uint32_t shape, uint32_t side);
/// Into `number`.
void getHeight(Scene& scene, uint32_t shape);
uint32_t setHeights(Scene& scene, uint32_t shape, uint32_t columns, uint32_t rows);
bool isHole(Scene& scene, uint32_t shape);
uint32_t setHole(Scene& scene, uint32_t shape, bool hole);

// Joints. A side is 0 or 1.

uint32_t addJoint(Scene& scene, uint32_t body0, uint32_t body1);
void configureJoint(Scene& scene, uint32_t joint);
void removeJoint(Scene& scene, uint32_t joint);
/// Puts that side's frame in `exchange.joint` at `point`, in world space.
void anchorFrame(Scene& scene, uint32_t body, uint32_t side);
/// Into `pose.rotation`: a frame whose x axis is `vector`, and whose y axis is nearest to `point`.
void findFrame();
/// Gives both frames in `exchange.joint` the rotation of `pose`, in world space.
void aimFrames(Scene& scene, uint32_t body0, uint32_t body1);
/// Gives `exchange.joint` the defaults of a grab of that body.
void tuneGrab(Scene& scene, uint32_t body);
/// Has the present pose count as `number`.
void setHingeAngle(Scene& scene, uint32_t joint);
/// That side's frame into `pose`, its x axis into `vector` and its y axis into `point`, in world space.
void getFrame(Scene& scene, uint32_t joint, uint32_t body, uint32_t side);
/// One of its coordinates, or how fast that changes, into `number`.
void measureJoint(Scene& scene, uint32_t joint, uint32_t axis, bool speed);

// Listeners, and what touches what.

/// Sets a body's `ListenerBit`s, or with `add` adds to them.
void setBodyListeners(Scene& scene, uint32_t body, uint32_t listeners, bool add);
/// For the `count` bodies on the stage, or with kNone for all.
uint32_t announceTouches(Scene& scene, uint32_t count, bool repeat);
/// Each lists hits.
uint32_t listContacts(Scene& scene, uint32_t body);
uint32_t listOverlaps(Scene& scene, uint32_t shape);
bool getPairCollision(Scene& scene, uint32_t bodyA, uint32_t bodyB);
uint32_t setPairCollision(Scene& scene, uint32_t bodyA, uint32_t bodyB, bool collide);

// Queries.

/// The `count` bodies on the stage.
uint32_t setIgnoredBodies(Scene& scene, uint32_t count);
/// Each puts the nearest hit in `query.hit`, and returns its shape or kNone.
uint32_t raycast(Scene& scene);
uint32_t shapeCast(Scene& scene);
uint32_t listHits(Scene& scene, Search search);
/// The stage holds `count` rays, then room for their distances, normals, ids and cells. `parts` has
/// `BatchPart`s.
void raycastBatch(Scene& scene, uint32_t count, uint32_t parts);

// Characters.

uint32_t addCharacter(Scene& scene, uint32_t body);
void configureCharacter(Scene& scene, uint32_t character);
void removeCharacter(Scene& scene, uint32_t character);
/// Turns `pose.rotation` so that its y axis is `vector`.
void standUpright();
/// Its y axis, into `vector`.
void getUp(Scene& scene, uint32_t body);
/// By `vector`.
uint32_t moveCharacter(Scene& scene, uint32_t character);
/// To the geometry in `exchange.shape`.
bool resizeCharacter(Scene& scene, uint32_t character);

// Vehicles.

/// With room for `wheelCount` calls of `addWheel`.
uint32_t addVehicle(Scene& scene, uint32_t chassis, uint32_t wheelCount);
void addWheel(Scene& scene, uint32_t vehicle);
void removeVehicle(Scene& scene, uint32_t vehicle);
void configureWheel(Scene& scene, uint32_t wheel);
/// Takes on `controls`.
void controlWheel(Scene& scene, uint32_t wheel);
/// Into `number`.
void measureSpeed(Scene& scene, uint32_t vehicle);
/// Into `pose`, in the world or in the chassis's frame.
void getWheelPose(Scene& scene, uint32_t wheel, bool inWorld);

}  // namespace scree::bindings

/// Applies `CALL` to the name of each function above.
// clang-format off
#define SCREE_CALLS(CALL) \
  CALL(locateExchange) CALL(liveBytes) CALL(openStage) CALL(closeStage) CALL(locate) \
  CALL(createScene) CALL(configureScene) CALL(destroyScene) CALL(getLayerMask) CALL(setLayerCollision) CALL(step) \
  CALL(shiftOrigin) CALL(readPoses) CALL(hashState) CALL(listDebugLines) \
  CALL(createSnapshot) CALL(destroySnapshot) CALL(takeSnapshot) CALL(restoreSnapshot) CALL(saveScene) CALL(loadScene) \
  CALL(describeObject) \
  CALL(addBody) CALL(configureBody) CALL(removeBody) CALL(moveTo) CALL(teleport) CALL(setVelocity) \
  CALL(getPointVelocity) CALL(push) CALL(isSleeping) CALL(setSleeping) \
  CALL(retainGeometry) CALL(releaseGeometry) \
  CALL(createHull) CALL(measureHull) CALL(listHull) CALL(isValidGeometry) \
  CALL(addShape) CALL(configureShape) CALL(removeShape) CALL(closestPoint) CALL(getBlock) CALL(setBlock) \
  CALL(fillCells) CALL(fillBall) CALL(setRegion) CALL(getRegion) CALL(setBlockType) \
  CALL(countCells) CALL(findCellBounds) CALL(splitGrid) CALL(listCrumbs) CALL(closeSplit) CALL(explode) \
  CALL(buildMesh) CALL(countTriangles) CALL(buildHeightField) CALL(countSamples) CALL(getHeight) \
  CALL(setHeights) CALL(isHole) CALL(setHole) \
  CALL(addJoint) CALL(configureJoint) CALL(removeJoint) CALL(anchorFrame) CALL(findFrame) CALL(aimFrames) \
  CALL(tuneGrab) CALL(setHingeAngle) CALL(getFrame) CALL(measureJoint) \
  CALL(setBodyListeners) CALL(announceTouches) CALL(listContacts) CALL(listOverlaps) CALL(getPairCollision) \
  CALL(setPairCollision) CALL(setIgnoredBodies) CALL(toCells) \
  CALL(raycast) CALL(shapeCast) CALL(listHits) CALL(raycastBatch) \
  CALL(addVehicle) CALL(addWheel) CALL(removeVehicle) CALL(configureWheel) CALL(controlWheel) CALL(measureSpeed) \
  CALL(getWheelPose) \
  CALL(addCharacter) CALL(configureCharacter) CALL(removeCharacter) CALL(standUpright) CALL(getUp) \
  CALL(moveCharacter) CALL(resizeCharacter)
// clang-format on

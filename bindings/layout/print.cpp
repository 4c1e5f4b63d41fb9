// Prints web/bridge/layout.ts: the offsets, constants and functions that TypeScript shares with C++.
// It runs natively, so every struct here must be free of pointers.
#include <cstddef>
#include <cstdio>
#include <initializer_list>

#include "../calls.hpp"
#include "../numbers.hpp"
#include "convex/hull_builder.hpp"
#include "dynamics/splitting.hpp"
#include "mesh/surface.hpp"
#include "voxels/grid_body.hpp"

namespace {

using namespace scree;
using namespace scree::bindings;

struct Member {
  const char* name;
  double value;
};

void printEnum(const char* name, std::initializer_list<Member> members) {
  std::printf("\nexport enum %s {\n", name);
  for (const Member& member : members) std::printf("  %s = %.10g,\n", member.name, member.value);
  std::printf("}\n");
}

/// A float's shortest decimal, which is the value that the source gives.
double asWritten(float value) {
  char text[32];
  double written = 0.0;
  std::snprintf(text, sizeof text, "%.6g", value);
  return std::sscanf(text, "%lf", &written) == 1 ? written : value;
}

constexpr double inWords(size_t bytes) { return static_cast<double>(bytes) / 4; }

#define AT(name, member) \
  Member { #name, inWords(offsetof(Struct, member)) }
#define OWN(member) AT(member, member)
#define LAYOUT(name, Type, ...)                                          \
  {                                                                      \
    using Struct = Type;                                                 \
    printEnum(#name, {__VA_ARGS__, {"words", inWords(sizeof(Struct))}}); \
  }
#define VALUE(name, value) \
  Member { #name, static_cast<double>(value) }
#define CASE(name) VALUE(name, Enum::name)
#define CASES(Type, ...)             \
  {                                  \
    using Enum = Type;               \
    printEnum(#Type, {__VA_ARGS__}); \
  }

void printLayouts() {
  LAYOUT(At, Exchange, OWN(scene), OWN(body), OWN(shape), OWN(joint), OWN(character), OWN(wheel),
         OWN(controls), OWN(query), AT(origin, query.sweep.ray.origin),
         AT(direction, query.sweep.ray.direction), AT(maxDistance, query.sweep.ray.maxDistance),
         AT(geometry, query.sweep.geometry), AT(rotation, query.sweep.rotation),
         AT(layerMask, query.filter.layerMask), AT(includeTriggers, query.filter.includeTriggers),
         AT(ignoredBody, query.filter.ignoredBody), AT(ignoresList, query.filter.ignoresList),
         AT(hasBlocks, query.filter.hasBlocks), AT(blocks, query.filter.blocks), AT(hit, query.hit),
         OWN(pose), OWN(vector), OWN(point), OWN(number), AT(minCell, cells.min), AT(maxCell, cells.max),
         OWN(ball), OWN(hasOnly), OWN(only), OWN(block), OWN(blast), OWN(list), OWN(hash))
  LAYOUT(AtLoad, Exchange, AT(fault, load.fault), AT(place, load.place), AT(user, load.user),
         AT(userBytes, load.userBytes))
  LAYOUT(AtObject, Exchange, AT(id, object.id), AT(bodies, object.bodies))
  LAYOUT(InQuery, Query, OWN(hit))
  LAYOUT(InRay, Ray, OWN(origin), OWN(direction), OWN(maxDistance))
  LAYOUT(InTransform, Transform, OWN(position), OWN(rotation))
  // The kind is the low byte of the first word, and the index of the resource is the rest of it.
  LAYOUT(InGeometry, Geometry, VALUE(kind, 0), OWN(half), OWN(radius))
  LAYOUT(InBlockSet, BlockSet, OWN(bits))
  LAYOUT(InBlock, BlockProperties, AT(friction, material.friction), AT(restitution, material.restitution),
         OWN(density), OWN(fluid))
  LAYOUT(InFluid, Fluid, OWN(density), OWN(drag), OWN(flow))
  LAYOUT(InBlast, Blast, OWN(center), OWN(radius), OWN(impulse), OWN(layerMask), OWN(occlude))
  LAYOUT(InSplitPiece, SplitPiece, OWN(body), OWN(shape))
  LAYOUT(InCrumb, Crumb, OWN(cell), OWN(block))
  LAYOUT(InBox, PackedAabb, OWN(min), OWN(max))
  LAYOUT(InScene, SceneSettings, OWN(gravity), OWN(substeps), OWN(bounceThreshold), OWN(sleep),
         OWN(triggersMeetTriggers), OWN(triggerLayers), OWN(triggerStayLayers), OWN(contactLayers),
         OWN(contactStayLayers), OWN(bodyListeners))
  LAYOUT(InStats, SceneStats, OWN(colliders), OWN(awake), OWN(contacts), OWN(broadPhase), OWN(narrowPhase),
         OWN(solver), OWN(finish), OWN(total))
  LAYOUT(InBody, BodySettings, OWN(type), OWN(enabled), OWN(layer), OWN(mass), OWN(hasInertia), OWN(inertia),
         OWN(hasCenterOfMass), OWN(centerOfMass), OWN(linearDamping), OWN(angularDamping), OWN(gravityScale),
         OWN(locks), OWN(continuous), OWN(sensesContacts), OWN(maxAngularSpeed), OWN(maxDepenetrationSpeed),
         OWN(sleepSpeed))
  LAYOUT(InPose, BodyPose, OWN(position), OWN(rotation))
  LAYOUT(InMotion, BodyMotion, OWN(linearVelocity), OWN(angularVelocity))
  LAYOUT(InMass, BodyMass, OWN(center), OWN(inertia), OWN(mass))
  LAYOUT(InShape, ShapeSettings, OWN(geometry), OWN(local), AT(friction, material.friction),
         AT(staticFriction, material.staticFriction), AT(restitution, material.restitution),
         AT(frictionCombine, material.frictionCombine), AT(restitutionCombine, material.restitutionCombine),
         OWN(density), OWN(isTrigger), OWN(fluid), OWN(rollingResistance), OWN(surfaceVelocity))
  LAYOUT(InPlacement, Placement, OWN(id))
  LAYOUT(InJoint, JointSettings, OWN(type), OWN(frames), OWN(breakForce), OWN(breakTorque),
         OWN(collideConnected), OWN(inverseMassScales), OWN(inverseInertiaScales), OWN(lower), OWN(upper),
         OWN(stiffness), OWN(damping), OWN(motorSpeed), OWN(maxMotorForce), OWN(gearRatio), OWN(freeSpin),
         OWN(hasMotor), OWN(drives), OWN(lowerLimits), OWN(upperLimits), OWN(swingLimits), OWN(friction),
         OWN(targetRotation), OWN(targetSpin), OWN(holdsRotation))
  LAYOUT(InDrive, JointDrive, OWN(enabled), OWN(frequency), OWN(dampingRatio), OWN(maxForce), OWN(target),
         OWN(velocity))
  LAYOUT(InJointState, Joint, OWN(id), OWN(bodies), OWN(broken), OWN(settings), OWN(force), OWN(torque))
  LAYOUT(InCharacter, CharacterSettings, OWN(stepHeight), OWN(snapDistance), OWN(skinWidth), OWN(maxSlope),
         OWN(keepOnLedge), OWN(slideOnSteepSlopes), OWN(pushesBodies), OWN(blockMask), OWN(mass),
         OWN(maxPushForce))
  LAYOUT(InCharacterState, Character, OWN(settings), OWN(body), OWN(crushed), OWN(ground), OWN(hitCount),
         OWN(hits))
  LAYOUT(InVehicle, Vehicle, OWN(chassis), OWN(firstWheel), OWN(id))
  LAYOUT(InWheel, WheelSettings, OWN(position), OWN(radius), OWN(width), OWN(travel), OWN(frequency),
         OWN(dampingRatio), OWN(grip))
  LAYOUT(InControls, WheelControls, OWN(steer), OWN(torque), OWN(brake))
  LAYOUT(InWheelState, Wheel, OWN(settings), OWN(controls), OWN(next), OWN(grounded), OWN(spin), OWN(load),
         OWN(slip), OWN(ground))
  LAYOUT(InHit, Hit, OWN(shape), OWN(id), OWN(distance), OWN(point), OWN(normal), OWN(voxel), OWN(block),
         OWN(triangle))
  LAYOUT(InEvent, Event, OWN(type), OWN(shapes), OWN(ids), OWN(layers), OWN(firstPoint), OWN(pointCount))
  LAYOUT(InEventPoint, EventPoint, OWN(position), OWN(normal), OWN(impulse), OWN(separation), OWN(cells))
  LAYOUT(InEventCell, EventCell, OWN(voxel), OWN(block))
  LAYOUT(InDebugLine, DebugLine, OWN(from), OWN(to), OWN(colour))
}

void printConstants() {
  printEnum("Limit", {VALUE(bodies, kMaxBodies),
                      VALUE(substeps, kMaxSubsteps),
                      VALUE(layers, kLayerCount),
                      VALUE(coordinate, asWritten(kMaxCoordinate)),
                      VALUE(size, asWritten(kMaxSize)),
                      VALUE(hullPoints, kMaxHullPoints),
                      VALUE(hullVertices, kMaxHullVertices),
                      VALUE(minMass, asWritten(kMinMass)),
                      VALUE(mass, asWritten(kMaxMass)),
                      VALUE(magnitude, asWritten(kMaxMagnitude)),
                      VALUE(step, asWritten(kMaxStep)),
                      VALUE(minStep, asWritten(kMinStep)),
                      VALUE(cell, kMaxCell),
                      VALUE(editCells, kMaxEditCells),
                      VALUE(dynamicSpan, kMaxDynamicSpan),
                      VALUE(speed, kMaxSpeed),
                      VALUE(blockBoxes, kMaxBlockBoxes),
                      VALUE(wheels, kMaxWheels),
                      VALUE(minWheelRadius, asWritten(kMinWheelRadius)),
                      VALUE(wheelSetting, asWritten(kMaxWheelSetting)),
                      VALUE(triangles, kMaxTriangles),
                      VALUE(fieldSamples, kMaxFieldSamples),
                      VALUE(stageBytes, kStageBytes)});
  printEnum("EditResult", {VALUE(tooLarge, static_cast<int32_t>(kTooLarge))});
  printEnum("PoseRun", {VALUE(bodies, kPoseRun), VALUE(words, kPoseRunWords)});
  printEnum("Body", {VALUE(world, kWorldBody)});
  printEnum("BatchPart", {VALUE(normals, kBatchNormals), VALUE(ids, kBatchIds), VALUE(voxels, kBatchVoxels)});
  CASES(Part, CASE(Poses), CASE(Motions), CASE(Characters), CASE(Vehicles), CASE(Wheels), CASE(Moved),
        CASE(Events), CASE(EventPoints), CASE(EventCount), CASE(SceneSettings), CASE(Stats),
        CASE(BodySettings), CASE(Mass), CASE(ShapeSettings), CASE(Placement), CASE(Joint))
  CASES(Push, CASE(Force), CASE(ForceAtPoint), CASE(Torque), CASE(Impulse), CASE(ImpulseAtPoint),
        CASE(AngularImpulse))
  CASES(ObjectKind, CASE(Body), CASE(Shape), CASE(Joint), CASE(Character), CASE(Vehicle))
  CASES(Search, CASE(Ray), CASE(Sweep), CASE(Overlap))
  CASES(BodyType, CASE(Static), CASE(Kinematic), CASE(Dynamic))
  CASES(ShapeKind, CASE(Sphere), CASE(Capsule), CASE(Box), CASE(Plane), CASE(Voxels), CASE(Cylinder),
        CASE(Cone), CASE(Hull), CASE(Mesh), CASE(HeightField))
  CASES(EventType, CASE(TriggerEnter), CASE(TriggerStay), CASE(TriggerExit), CASE(ContactEnter),
        CASE(ContactStay), CASE(ContactExit), CASE(JointBreak), CASE(TriggerPresent), CASE(ContactPresent))
  printEnum("ListenerBit", {VALUE(triggers, kHearsTriggers), VALUE(triggerStays, kHearsTriggerStays),
                            VALUE(contacts, kHearsContacts), VALUE(contactStays, kHearsContactStays)});
}

void printSignature(const char* name, int arity) {
  std::printf("  [Call.%s](", name);
  for (int index = 0; index < arity; ++index) std::printf("%s%c: number", index > 0 ? ", " : "", 'a' + index);
  std::printf("): number;\n");
}

}  // namespace

int main() {
  std::printf(
      "// Written by `npm run layout` from bindings/. Offsets are in words of 4 bytes: `At` within the\n");
  std::printf("// exchange, and each `In...` within its struct.\n");
  std::printf(
      "// biome-ignore-all lint/suspicious/noDuplicateEnumValues: a struct begins where its first member "
      "does\n");
  printLayouts();
  printConstants();
  std::printf(
      "\n/** The functions of bindings/calls.hpp, in the order of its list. */\nexport enum Call {\n");
#define PRINT_NAME(name) std::printf("  %s,\n", #name);
  SCREE_CALLS(PRINT_NAME)
  std::printf("}\n\n/** Each returns 0 if it has no result. */\nexport interface Core {\n");
#define PRINT_SIGNATURE(name) printSignature(#name, WithNumbers<void, &bindings::name>::kArity);
  SCREE_CALLS(PRINT_SIGNATURE)
  std::printf("}\n");
}

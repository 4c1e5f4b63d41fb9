#pragma once

#include "world/world.hpp"

// Making, changing and ending bodies. What returns kNone or false ran out of memory and changed nothing.
namespace scree {

/// Makes sure that `count` calls of `addBody` succeed.
[[nodiscard]] bool reserveBodies(World& world, uint32_t count);
[[nodiscard]] uint32_t addBody(World& world, const BodySettings& settings, const Transform& pose);
/// Takes on whatever differs from `World::bodySettings`. A dynamic body has only convex shapes, and grids
/// that fit one.
[[nodiscard]] bool configureBody(World& world, uint32_t body, const BodySettings& settings);
/// Removes its shapes too. Its joints stop acting, and stay until `removeJoint`.
void removeBody(World& world, uint32_t body);

void teleport(World& world, uint32_t body, const Transform& pose);
/// Kinematic: arrives over the next step.
void moveTo(World& world, uint32_t body, const Transform& pose);
/// Kinematic, for characters: is there at once, and in the next step pushes as if it had come from where it
/// was at the step before, unless a teleport took it further than it walked. Bulk reads blend the move.
/// `ignoredShapeId` is for `Body::ignoredShapeId`.
void walkTo(World& world, uint32_t body, Vec3 position, uint32_t ignoredShapeId = 0);

/// These do nothing to a static body. Locked axes are dropped, and the speed is capped.
void setLinearVelocity(World& world, uint32_t body, Vec3 velocity);
void setAngularVelocity(World& world, uint32_t body, Vec3 velocity);
[[nodiscard]] Vec3 pointVelocity(World& world, uint32_t body, Vec3 point);

/// Both do nothing unless the body is dynamic. `point` is in world space; null is the centre of mass.
void applyForce(World& world, uint32_t body, Vec3 force, const Vec3* point, Vec3 torque);
void applyImpulse(World& world, uint32_t body, Vec3 impulse, const Vec3* point, Vec3 angularImpulse);

/// At the start of a step: turns a kinematic body's target or walk into a velocity, or ends the last one.
void steerKinematic(World& world, uint32_t body, float dt);

}  // namespace scree

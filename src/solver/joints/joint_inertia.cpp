#include "solver/joints/joint_inertia.hpp"

namespace scree {

namespace {

void addJointLoad(const World& world, const Constraint& constraint, JointLoad* loads) {
  const Joint& joint = *static_cast<const Joint*>(constraint.record);
  const float force = minOf(length(joint.force), 1e15f);
  for (int side = 0; side < 2; ++side) {
    if ((constraint.flags & Constraint::kFirstFixed << side) != 0) continue;
    const BodyMass& mass = world.masses[joint.bodies[side]];
    const float arm = length(joint.settings.frames[side].position - mass.center);
    JointLoad& load = loads[side == 0 ? constraint.first : constraint.second];
    load.force += force;
    load.moment += force * arm;
    load.inertia += mass.mass * arm * arm;
  }
}

}  // namespace

void addJointLoads(const World& world, const Array<Constraint>& constraints, JointLoad* loads) {
  // This is a step's first look at the joints.
  for (const Constraint& constraint : constraints) {
    const Joint& joint =
        isJointKernel(constraint.kernel) ? *static_cast<const Joint*>(constraint.record) : world.joints[0];
    prefetch(&joint.force);
    prefetch(&joint.settings.frames[0]);
    prefetch(&joint.settings.frames[1]);
  }
  for (const Constraint& constraint : constraints) {
    if (isJointKernel(constraint.kernel)) addJointLoad(world, constraint, loads);
  }
}

}  // namespace scree

#include "solver/joints/joint_inertia.hpp"

namespace scree {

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

}  // namespace scree

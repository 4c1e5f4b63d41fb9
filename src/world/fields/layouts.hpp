#pragma once

#include "world/fields/field.hpp"

// Each is defined in the file of its subject.
namespace scree {

extern const Layout kPoseLayout;
extern const Layout kPreviousPoseLayout;
extern const Layout kMotionLayout;
extern const Layout kStrainLayout;
extern const Layout kHeaderLayout;
extern const Layout kBodyLayout;
extern const Layout kBodySettingsLayout;
extern const Layout kExclusionLayout;
/// Of a list of bodies, some of which may be gone.
extern const Layout kBodyIndexLayout;

extern const Layout kPlacementLayout;
extern const Layout kShapeLayout;
extern const Layout kProxyLayout;
extern const Layout kShapeIndexLayout;

extern const Layout kPairLayout;
extern const Layout kManifoldLayout;
extern const Layout kShortManifoldLayout;
extern const Layout kEventLayout;

extern const Layout kJointLayout;
extern const Layout kCharacterLayout;

extern const Layout kVehicleLayout;
extern const Layout kWheelLayout;

}  // namespace scree

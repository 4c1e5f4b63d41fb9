#pragma once

#include <cstdint>

namespace scree {

/// The index of nothing: the end of a list, a body that is not awake.
inline constexpr uint32_t kNone = 0xFFFFFFFFu;

inline constexpr float kPi = 3.14159265358979f;
inline constexpr float kHuge = 1e30f;

// Limits. The TypeScript layer refuses input beyond them, so that no product of them overflows a float.

inline constexpr uint32_t kMaxBodies = 1u << 22;
inline constexpr uint32_t kMaxSubsteps = 64;
/// A strained island takes up to this many times the scene's substeps.
inline constexpr uint32_t kMaxRefinement = 32;
inline constexpr uint32_t kLayerCount = 32;
/// Of a position on each axis, in m. A falling body stops here.
inline constexpr float kMaxCoordinate = 1e7f;
/// Of a size, a radius or a shape's offset, in m.
inline constexpr float kMaxSize = 1e6f;
/// In kg. A mass from densities is clamped to this range.
inline constexpr float kMinMass = 1e-9f;
inline constexpr float kMaxMass = 1e18f;
/// Of a force, torque, impulse, stiffness, density, inertia or velocity as given, in SI units.
inline constexpr float kMaxMagnitude = 1e18f;
/// Of gravity in m/s², and of a pure number such as a friction coefficient or a gear ratio.
inline constexpr float kMaxFactor = 1e6f;
/// Of one step, in s. A step shorter than `kMinStep` is lengthened to it.
inline constexpr float kMaxStep = 10.0f;
inline constexpr float kMinStep = 1e-6f;
/// In m/s.
inline constexpr float kMaxSpeed = 400.0f;
/// The most that a body turns in a step, in rad, and the same for a ball, whose turning moves no contact.
inline constexpr float kMaxTurn = 3.0f;
inline constexpr float kMaxBallTurn = 200.0f;

// Tolerances.

/// The overlap or gap that counts as just touching, in m.
inline constexpr float kSlop = 0.005f;
/// Contact points are made up to this far apart, in m. More would give ghost hits.
inline constexpr float kContactMargin = 0.02f;
/// The fastest that overlapping bodies part, in m/s.
inline constexpr float kMaxPushSpeed = 3.0f;
/// Dynamic bodies that are placed deeper in each other than this are a crowd, in m.
inline constexpr float kCrowdDepth = 0.025f;
/// Static friction holds below this sliding speed, in m/s.
inline constexpr float kSlipSpeed = 0.03f;
/// An island sleeps once all of it has been slow for this long, in s.
inline constexpr float kTimeToSleep = 0.4f;

}  // namespace scree

#pragma once

#include "world/hit.hpp"

// A vehicle is a dynamic body, its chassis, with wheels. A wheel is no body: it is cast along its strut once
// a step, and what it lands on becomes a pair of kind `Wheel`. In the chassis's frame y is up and -z is
// ahead.
namespace scree {

inline constexpr uint32_t kMaxWheels = 32;
/// In m.
inline constexpr float kMinWheelRadius = 1e-3f;
/// Of a wheel's lengths, frequency, damping ratio and grip.
inline constexpr float kMaxWheelSetting = 1e3f;

/// What a game sets on every frame.
struct WheelControls {
  /// About the strut, to the left, in rad.
  float steer = 0.0f;
  /// In N m. The first drives forward.
  float torque = 0.0f;
  float brake = 0.0f;
};

struct WheelSettings {
  /// The top of the strut, in the chassis's frame.
  Float3 position = kZero;
  /// In m, as are the next two.
  float radius = 0.3f;
  float width = 0.2f;
  /// The length of the strut with no load.
  float travel = 0.3f;
  /// Of the strut, under an equal share of the chassis's mass, in Hz.
  float frequency = 1.5f;
  float dampingRatio = 0.5f;
  /// The greatest tyre force over the load, on good ground.
  float grip = 1.2f;
};

/// What the cast leaves for the solver, in world axes.
struct WheelContact {
  /// From the chassis's centre of mass to where the tyre's forces act.
  Float3 arm = kZero;
  Float3 normal = kUp;
  /// The way that the wheel rolls, along the ground.
  Float3 forward = kZero;
  /// Of the ground's surface against its body, as on a conveyor belt.
  Float3 surfaceVelocity = kZero;
  /// Of the angle between the strut and the normal. Positive.
  float cosine = 1.0f;
  /// The wheel's grip on this ground.
  float friction = 0.0f;
};

struct Wheel {
  WheelSettings settings;
  WheelControls controls;
  /// kNone in a free slot.
  uint32_t vehicle = kNone;
  /// The vehicle's next wheel.
  uint32_t next = kNone;
  /// With the ground, or kNone.
  uint32_t pair = kNone;
  /// Whether it ended the last step on `ground`, and not just near it.
  uint32_t grounded = 0;
  /// From the top of the strut to the hub, in m. Negative past the bump stop.
  float length = 0.0f;
  /// Forward, in rad/s and in rad from -pi to pi.
  float spin = 0.0f;
  float angle = 0.0f;
  /// The mean force along the normal over the last step, in N.
  float load = 0.0f;
  /// The speed of the tread over the ground, in m/s.
  float slip = 0.0f;
  /// Along the normal, forward and sideways, over the last substep, for warm starting.
  float impulses[3] = {};
  WheelContact contact;
  /// Its shape may be gone since: compare `Hit::id`.
  Hit ground;
};

struct Vehicle {
  /// kNone in a free slot.
  uint32_t chassis = kNone;
  uint32_t firstWheel = kNone;
  uint32_t wheelCount = 0;
  /// Counts up from 1, in the order of creation.
  uint32_t id = 0;
};

/// A wheel's moment of inertia over its radius squared, as a share of the mass that its strut bears: that of
/// a disc of 12 kg under a quarter of 1,200 kg.
inline constexpr float kWheelMassShare = 0.02f;

/// An angle from -pi to pi.
SCREE_INLINE float wrappedAngle(float angle) {
  return angle - 2.0f * kPi * floorOf(angle * (0.5f / kPi) + 0.5f);
}

}  // namespace scree

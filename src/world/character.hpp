#pragma once

#include "world/hit.hpp"

// A character is a kinematic body with one convex shape, moved by hand. Its up is the body's y axis.
namespace scree {

struct CharacterSettings {
  /// In m, as are the next two.
  float stepHeight = 0.5f;
  float snapDistance = 0.0f;
  /// The gap that it keeps. One too small for the floats at its position is widened.
  float skinWidth = 0.01f;
  /// From 0 to pi / 2, in rad.
  float maxSlope = 0.25f * kPi;
  uint32_t keepOnLedge = 0;
  /// Whether a downward move slides down what is steeper than `maxSlope`, or stands on it.
  uint32_t slideOnSteepSlopes = 1;
  /// Without it, it keeps its skin from dynamic bodies too, and its moves give it no speed to hit them with.
  uint32_t pushesBodies = 1;
  /// Of the layers that it collides with, those that stop it.
  uint32_t blockMask = 0xFFFFFFFFu;
  /// What it weighs on a dynamic body that it stands on, in kg.
  float mass = 0.0f;
  /// In N. May be infinite.
  float maxPushForce = __builtin_inff();
};

/// How a character's weight lay on a dynamic body in the last step.
struct CharacterLoad {
  /// kNone without one. It may be gone since: compare `Body::id`.
  uint32_t body = kNone;
  uint32_t bodyId = 0;
  /// In N.
  float force = 0.0f;
  /// From the body's centre of mass to the character's feet, when they last woke it.
  Float3 settledArm = kZero;
  /// The body's, as that step began.
  Float3 linearVelocity = kZero;
  Float3 angularVelocity = kZero;
};

inline constexpr uint32_t kMaxMoveHits = 16;

/// No move reads what an earlier one wrote here.
struct Character {
  CharacterSettings settings;
  /// kNone in a free slot.
  uint32_t body = kNone;
  CharacterLoad load;
  /// The part of its moves since the last step that bodies which it strains against kept it from.
  Float3 blockedMove = kZero;
  /// Whether the last move found no way out of what it overlaps, and so stayed.
  uint32_t crushed = 0;
  /// What the last move left it standing on. It is grounded unless `ground.shape` is kNone.
  Hit ground;
  /// What the last move met, in order, each with the distance moved until then. A shape may be gone since:
  /// compare `Hit::id`.
  uint32_t hitCount = 0;
  Hit hits[kMaxMoveHits];
};

}  // namespace scree

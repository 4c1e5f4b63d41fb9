#pragma once

#include "character/character.hpp"
#include "persist/snapshot.hpp"
#include "scene/blast.hpp"
#include "scene/spare_memory.hpp"
#include "voxels/edits.hpp"

// The memory through which TypeScript passes all that is not a whole number, both ways.
// `npm run layout` writes its offsets to web/bridge/layout.ts.
namespace scree::bindings {

/// All of a query, so that TypeScript can put it aside while a user's filter runs others.
struct Query {
  Sweep sweep;
  QueryFilter filter;
  Hit hit;
};

/// Addresses. After a load that failed, `fault` is a C string, or null if memory ran out.
struct LoadResult {
  uint32_t fault = 0;
  /// Null, or the four letters of the section at fault.
  uint32_t place = 0;
  /// The caller's own bytes, which are on the stage.
  uint32_t user = 0, userBytes = 0;
};

/// Of a body, a shape, a joint, a character or a vehicle.
struct ObjectInfo {
  /// Greater for one that was made later.
  uint32_t id = 0;
  /// Those that it is on: for a joint, `a` and then `b`.
  uint32_t bodies[2] = {kNone, kNone};
};

struct Exchange {
  SceneSettings scene;
  BodySettings body;
  ShapeSettings shape;
  JointSettings joint;
  CharacterSettings character;
  WheelSettings wheel;
  WheelControls controls;
  Query query;

  Transform pose;
  Float3 vector = kZero;
  Float3 point = kZero;
  float number = 0.0f;

  PackedRange cells;
  CellBall ball;
  /// Without it, `fillSphere` replaces every type.
  uint32_t hasOnly = 0;
  BlockSet only;
  BlockProperties block;
  Blast blast;

  /// Where the items are that the last call counted.
  uint32_t list = 0;
  uint32_t hash[2] = {};
  ObjectInfo object;
  LoadResult load;
};

/// TypeScript keeps a copy of how it starts, for the defaults of every kind of settings.
extern Exchange exchange;

/// Bulk data up to this size needs no allocation.
inline constexpr uint32_t kStageBytes = 1u << 16;
/// Poses are read this many at a time, into the start of the stage, which has room for their matrices.
inline constexpr uint32_t kPoseRun = 64;
inline constexpr uint32_t kPoseRunWords = 16 * kPoseRun;
/// The bulk data of the call under way. See `openStage`.
extern void* stage;

/// Results of no fixed length. They last until the next call that gives some.
extern Array<Hit> foundHits;
extern Array<DebugLine> foundLines;
extern Array<uint8_t> savedBytes;

/// Natively, where no TypeScript reads them, addresses lose their high half.
inline uint32_t addressOf(const void* pointer) {
  return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(pointer));
}

template <class T>
uint32_t publish(const Array<T>& items) {
  exchange.list = addressOf(items.data());
  return items.size();
}

}  // namespace scree::bindings

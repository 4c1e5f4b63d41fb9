#pragma once

#include "convex/hull.hpp"
#include "core/bytes.hpp"

namespace scree {

/// Of the points that a hull is built from.
inline constexpr uint32_t kMaxHullPoints = 1u << 22;

/// Builds the hull of one or more points, each within `kMaxSize`, and returns its index in the store of
/// shared geometry, with one count. It fails, with `kNoResource`, only if memory runs out. A flat hull is
/// given a little thickness. Past `maxVertices`, which is from 4 to `kMaxHullVertices`, the points that
/// matter least are left out.
[[nodiscard]] uint32_t createHull(const Float3* points, uint32_t count, uint32_t maxVertices);

/// Writes the centroid and the vertices, from which `readHull` makes the same hull to the bit.
void writeHull(const Hull& hull, ByteWriter& writer);
/// Returns an index with one count, or `kNoResource` with the cause in `reader`.
[[nodiscard]] uint32_t readHull(ByteReader& reader);

}  // namespace scree

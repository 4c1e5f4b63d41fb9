#pragma once

#include "convex/geometry.hpp"
#include "core/bytes.hpp"
#include "core/hash.hpp"

// How the resource of each kind of shape joins hashes and saves. See docs/save-format.md.
namespace scree {

/// Adds the contents of the geometry's resource, if it has one.
void hashResource(const Geometry& geometry, Hasher& hasher);

/// Of a geometry that has one.
void writeResource(const Geometry& geometry, ByteWriter& out);
/// Returns a new resource with one count, or `kNoResource` after a fault.
[[nodiscard]] uint32_t readResource(ShapeKind kind, ByteReader& in);

/// Whether the API could have made it. Its kind is one of `ShapeKind`, and its resource none or one of that
/// kind.
[[nodiscard]] bool isValid(const Geometry& geometry);
[[nodiscard]] bool mayBeDynamic(const Geometry& geometry);

}  // namespace scree

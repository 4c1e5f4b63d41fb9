#pragma once

#include "query/query.hpp"

namespace scree {

/// Casts a shape, whose ray starts at its centre and has a unit direction, against one shape of the world.
[[nodiscard]] bool sweepShape(const World& world, uint32_t shape, const Sweep& sweep, const BlockSet* blocks,
                              Hit& hit);

/// The nearest hit of `ray`, or of `sweep` moving along it, in `hit`. With `all`, every hit is added to that,
/// in no order, and false means out of memory. The broad phase must be fresh; then any thread may call it
/// without `all`.
[[nodiscard]] bool castThrough(const World& world, const Ray& ray, const Sweep* sweep,
                               const QueryFilter& filter, Hit& hit, Array<Hit>* all);

}  // namespace scree

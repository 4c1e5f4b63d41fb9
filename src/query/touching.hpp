#pragma once

#include "query/query.hpp"

// What the last step left touching. Each replaces the contents of `hits` with one hit a shape, in order of
// id, and sets only `Hit::shape` and `Hit::id`. False when out of memory.
namespace scree {

/// The solid shapes of other bodies that touch those of `body`.
[[nodiscard]] bool listContacts(const World& world, uint32_t body, Array<Hit>& hits);
/// The shapes that are in a trigger. Any other shape has none.
[[nodiscard]] bool listOverlaps(const World& world, uint32_t shape, Array<Hit>& hits);

}  // namespace scree

#pragma once

#include "solver/batch.hpp"

// Gathers by byte offset. New code uses the typed ones of math/gather.hpp.
namespace scree {

template <class Item>
SCREE_INLINE Vec4x4 gatherAt(Item* const (&items)[4], size_t offset) {
  return gatherFrom(items, [&](const Item& item) { return reinterpret_cast<const char*>(&item) + offset; });
}
template <class Item>
SCREE_INLINE void scatterAt(Item* const (&items)[4], size_t offset, const Vec4x4& lanes) {
  scatterTo(items, [&](Item& item) { return reinterpret_cast<char*>(&item) + offset; }, lanes);
}
[[gnu::noinline]] inline void gatherRows(const void* const* items, size_t offset, Vec4x4& lanes) {
  lanes = gatherAt(*reinterpret_cast<const char* const(*)[4]>(items), offset);
}
[[gnu::noinline]] inline void scatterRows(void* const* items, size_t offset, const Float4* lanes) {
  scatterAt(*reinterpret_cast<char* const(*)[4]>(items), offset, {lanes[0], lanes[1], lanes[2], lanes[3]});
}

}  // namespace scree

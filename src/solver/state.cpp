#include "solver/state.hpp"

namespace scree {

void gatherRows(const void* const* items, size_t offset, Vec4x4& lanes) {
  const void* const four[4] = {items[0], items[1], items[2], items[3]};
  lanes = gatherAt(four, offset);
}

void scatterRows(void* const* items, size_t offset, const Float4* lanes) {
  void* const four[4] = {items[0], items[1], items[2], items[3]};
  scatterAt(four, offset, {lanes[0], lanes[1], lanes[2], lanes[3]});
}

}  // namespace scree

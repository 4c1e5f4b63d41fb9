#include "core/memory.hpp"

#include <cstdlib>

namespace scree {
namespace {

size_t liveBytes = 0;
[[maybe_unused]] int64_t allocationsLeft = -1;

}  // namespace

void* allocate(size_t bytes) {
#ifndef __EMSCRIPTEN__
  if (allocationsLeft == 0) return nullptr;
  if (allocationsLeft > 0) --allocationsLeft;
#endif
  const size_t alignment = bytes >= 4096 ? 64 : 16;
  void* block = std::aligned_alloc(alignment, (bytes + alignment - 1) & ~(alignment - 1));
  if (block != nullptr) liveBytes += bytes;
  return block;
}

void release(void* block, size_t bytes) {
  if (block == nullptr) return;
  liveBytes -= bytes;
  std::free(block);
}

size_t allocatedBytes() { return liveBytes; }

#ifndef __EMSCRIPTEN__
void failAllocationsAfter(int64_t count) { allocationsLeft = count; }
#endif

}  // namespace scree

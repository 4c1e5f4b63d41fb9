#include "core/array.hpp"

#include <cstring>

namespace scree {

namespace {

constexpr uint64_t kMaxBytes = 1u << 30;

}  // namespace

bool ArrayStorage::reallocate(uint32_t wanted, uint32_t itemBytes) {
  if (uint64_t{wanted} * itemBytes > kMaxBytes) return false;
  void* block = nullptr;
  if (wanted > 0) {
    block = allocate(size_t{wanted} * itemBytes);
    if (block == nullptr) return false;
    if (count > 0) std::memcpy(block, items, size_t{count} * itemBytes);
  }
  release(items, size_t{capacity} * itemBytes);
  items = block;
  capacity = wanted;
  return true;
}

bool ArrayStorage::grow(uint32_t wanted, uint32_t itemBytes) {
  const uint64_t roomy = uint64_t{wanted} + wanted / 4 + 1;
  return reallocate(roomy * itemBytes <= kMaxBytes ? static_cast<uint32_t>(roomy) : wanted, itemBytes);
}

void ArrayStorage::shrink(uint32_t wanted, uint32_t itemBytes) {
  if (wanted < count) wanted = count;
  if (wanted < capacity) static_cast<void>(reallocate(wanted, itemBytes));
}

void Slots::dropFreeTail() {
  while (!live.empty() && !live.back()) live.pop();
  uint32_t kept = 0;
  for (const uint32_t index : freed) {
    if (index < bound()) freed[kept++] = index;
  }
  freed.setSize(kept);
}

}  // namespace scree

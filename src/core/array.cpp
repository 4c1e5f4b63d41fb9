#include "core/array.hpp"

#include <cstring>

namespace scree {

bool ArrayStorage::grow(uint32_t wanted, uint32_t itemBytes) {
  constexpr uint64_t kMaxBytes = 1u << 30;
  const uint64_t roomy = uint64_t{wanted} + wanted / 2;
  const uint64_t next = roomy * itemBytes <= kMaxBytes ? roomy : wanted;
  if (next * itemBytes > kMaxBytes) return false;
  void* block = allocate(static_cast<size_t>(next * itemBytes));
  if (block == nullptr) return false;
  if (count > 0) std::memcpy(block, items, size_t{count} * itemBytes);
  release(items, size_t{capacity} * itemBytes);
  items = block;
  capacity = static_cast<uint32_t>(next);
  return true;
}

}  // namespace scree

#include "core/array.hpp"

#include <cstring>
#include <utility>

namespace scree {

void ArrayStorage::reset() {
  release(items, bytes);
  *this = {};
}

void ArrayStorage::swap(ArrayStorage& other) noexcept { std::swap(*this, other); }

bool ArrayStorage::reallocate(uint32_t wanted, uint32_t itemBytes) {
  if (uint64_t{wanted} * itemBytes > kMaxArrayBytes) return false;
  void* block = nullptr;
  if (wanted > 0) {
    block = allocate(size_t{wanted} * itemBytes);
    if (block == nullptr) return false;
    if (count > 0) std::memcpy(block, items, size_t{count} * itemBytes);
  }
  release(items, bytes);
  *this = {block, count, wanted, wanted * itemBytes};
  return true;
}

bool ArrayStorage::grow(uint32_t wanted, uint32_t itemBytes) {
  const uint64_t roomy = uint64_t{wanted} + wanted / 8 + 1;
  return reallocate(roomy * itemBytes <= kMaxArrayBytes ? static_cast<uint32_t>(roomy) : wanted, itemBytes);
}

void ArrayStorage::shrink(uint32_t wanted, uint32_t itemBytes) {
  if (wanted < count) wanted = count;
  if (wanted < capacity) static_cast<void>(reallocate(wanted, itemBytes));
}

bool Slots::reserveIn(uint32_t extra, ArrayStorage& array, uint32_t itemBytes) {
  if (extra <= freed.size()) return true;
  const uint32_t wanted = saturatingSum(bound(), extra - freed.size());
  return freed.reserve(wanted) && live.reserve(wanted) &&
         (wanted <= array.capacity || array.grow(wanted, itemBytes));
}

uint32_t Slots::take() {
  if (freed.empty()) {
    live.push(true);
    return bound() - 1;
  }
  live[freed.back()] = true;
  return freed.pop();
}

void Slots::give(uint32_t index) {
  live[index] = false;
  freed.push(index);
}

void Slots::keepFree(uint32_t count) {
  const uint32_t old = freed.size();
  if (count <= old) return;
  freed.setSize(count);
  std::memmove(freed.data() + (count - old), freed.data(), old * sizeof(uint32_t));
  for (uint32_t place = count - old; place-- > 0;) {
    freed[place] = bound();
    live.push(false);
  }
}

bool Slots::isLive(uint32_t index) const { return index < bound() && live[index]; }

void Slots::dropFreeTail() {
  while (!live.empty() && !live.back()) live.pop();
  dropClaimed(freed.size());
}

void Slots::dropClaimed(uint32_t count) {
  uint32_t kept = count < freed.size() ? freed.size() - count : 0;
  for (uint32_t place = kept; place < freed.size(); ++place) {
    const uint32_t index = freed[place];
    if (index < bound() && !live[index]) freed[kept++] = index;
  }
  freed.setSize(kept);
}

}  // namespace scree

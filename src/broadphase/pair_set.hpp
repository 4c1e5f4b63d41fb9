#pragma once

#include "core/array.hpp"

namespace scree {

/// A set of unordered pairs of different shapes, by open addressing. The bodies' own lists could tell the
/// same, but in a time that is quadratic for a shape with hundreds of pairs.
class PairSet {
 public:
  [[nodiscard]] bool reserveMore(uint32_t extra);
  /// Gives back what memory it can.
  void shrink();
  /// Into reserved room. The pair must be absent.
  void insert(uint32_t a, uint32_t b);
  /// The pair must be present.
  void remove(uint32_t a, uint32_t b);
  [[nodiscard]] bool contains(uint32_t a, uint32_t b) const {
    return count > 0 && keys[find(keyOf(a, b))] != 0;
  }
  [[nodiscard]] uint32_t size() const { return count; }
  void visitStorage(const StorageVisitor& visit) {
    visit.array(keys);
    visit.value(count);
  }

 private:
  [[nodiscard]] bool rehash(uint32_t places);
  /// Never zero, which marks an empty place.
  static uint64_t keyOf(uint32_t a, uint32_t b) {
    return a < b ? uint64_t{a} << 32 | b : uint64_t{b} << 32 | a;
  }
  [[nodiscard]] uint32_t homeOf(uint64_t key) const {
    return static_cast<uint32_t>(((key * 0x9E3779B97F4A7C15u >> 32) * keys.size()) >> 32);
  }
  [[nodiscard]] uint32_t after(uint32_t index) const { return index + 1 == keys.size() ? 0 : index + 1; }
  /// The place that holds `key`, or the empty one where it would go.
  [[nodiscard]] uint32_t find(uint64_t key) const {
    uint32_t index = homeOf(key);
    while (keys[index] != 0 && keys[index] != key) index = after(index);
    return index;
  }

  Array<uint64_t> keys;
  uint32_t count = 0;
};

}  // namespace scree

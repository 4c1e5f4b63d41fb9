#pragma once

#include "math/vector.hpp"

namespace scree {

/// Lists vertices, and finds most of those that it has listed already. Neighbours come soon after each other,
/// so a table that fits the cache serves.
class Welder {
 public:
  /// Returns the index of `position` among `count` vertices, to which it may add it. There must be room for
  /// two more.
  SCREE_INLINE uint32_t add(Float4 position, Float3* vertices, uint32_t& count) {
    const Word4 mixed = __builtin_bit_cast(Word4, position) * Word4{0x9E3779B1u, 0x85EBCA77u, 0xC2B2AE3Du, 0};
    uint32_t& last = lastSeen[(mixed[0] + mixed[1] + mixed[2]) >> (32 - kTableBits)];
    // With no branch, which would be mispredicted at every other corner.
    store4(vertices + count, position);
    const uint32_t known = last < count ? last : count;
    const bool same = (laneBits(bitsOf(load4(vertices + known)) == bitsOf(position)) & 7) == 7;
    last = same ? known : count;
    count += last == count ? 1 : 0;
    return last;
  }

 private:
  static constexpr uint32_t kTableBits = 12;

  /// By the hash of a position: the last vertex that had that hash.
  uint32_t lastSeen[1u << kTableBits] = {};
};

}  // namespace scree

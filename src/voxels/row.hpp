#pragma once

#include "math/float4.hpp"
#include "voxels/chunk.hpp"

// Between a row of cells and its lanes: 16 bits, with bit x for cell x.
namespace scree {

SCREE_INLINE Row splatRow(uint8_t block) { return Row{} + block; }

/// The type of the first of some cells.
SCREE_SHARED uint8_t firstOf(Row row, uint32_t lanes) { return row[__builtin_ctz(lanes)]; }

/// The cells of one type.
SCREE_INLINE uint32_t lanesOf(Row row, uint8_t block) { return filledLanes(row ^ splatRow(block)) ^ 0xFFFF; }

/// 255 in the cells of `lanes`, and 0 in the others.
SCREE_SHARED Row laneMask(uint32_t lanes) {
  using Halves = uint64_t __attribute__((vector_size(16)));
  constexpr uint64_t kEachByte = 0x0101010101010101u;
  const Halves picked = Halves{(lanes & 255) * kEachByte, (lanes >> 8) * kEachByte} & 0x8040201008040201u;
  return __builtin_bit_cast(Row, __builtin_bit_cast(Row, picked) != 0);
}

/// Whether all the cells that are not empty are of `type`. If that is 0, the first such cell sets it.
SCREE_SHARED bool isAllOf(Row row, uint8_t& type) {
  const uint32_t filled = filledLanes(row);
  if (type == 0 && filled != 0) type = firstOf(row, filled);
  return (filled & filledLanes(row ^ splatRow(type))) == 0;
}

}  // namespace scree

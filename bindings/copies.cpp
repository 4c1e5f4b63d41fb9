// The compiler copies and clears records by calling these. Wasm has instructions for that, but V8 leaves
// wasm to run one, which takes several times as long as a small record needs. So this file alone is built
// with them; see scripts/cmake/wasm.cmake.
#include "math/lanes.hpp"

namespace {

using scree::Float4;

SCREE_INLINE bool isSmallRecord(size_t bytes) { return bytes >= sizeof(Float4) && bytes <= 512; }

/// Calls `visit(offset)` for each 16 bytes of a small record. The last may overlap those before.
template <class Visit>
SCREE_INLINE void forEachVector(size_t bytes, const Visit& visit) {
  const size_t last = bytes - sizeof(Float4);
  for (size_t offset = 0; offset < last; offset += sizeof(Float4)) visit(offset);
  visit(last);
}

using Bytes = char __attribute__((vector_size(16), aligned(1)));

}  // namespace

extern "C" [[clang::no_builtin]] void* memcpy(void* to, const void* from, size_t bytes) {
  if (!isSmallRecord(bytes)) return __builtin_memcpy(to, from, bytes);
  forEachVector(bytes, [=](size_t offset) {
    *reinterpret_cast<Bytes*>(static_cast<char*>(to) + offset) =
        *reinterpret_cast<const Bytes*>(static_cast<const char*>(from) + offset);
  });
  return to;
}

extern "C" [[clang::no_builtin]] void* memset(void* to, int value, size_t bytes) {
  if (!isSmallRecord(bytes)) return __builtin_memset(to, value, bytes);
  const Bytes values = Bytes{} + static_cast<char>(value);
  forEachVector(bytes,
                [=](size_t offset) { *reinterpret_cast<Bytes*>(static_cast<char*>(to) + offset) = values; });
  return to;
}

#pragma once

#include <cstdint>

#include "core/callback.hpp"

// One Shell sort for every type: a few hundred bytes of code where each `std::sort` takes thousands, and
// quick on short runs.
namespace scree {

void sortWords(uint32_t* words, uint32_t count, uint32_t wordsPerItem,
               const Callback<bool(const void*, const void*)>& less);

template <class T, class Less>
void sort(T* items, uint32_t count, const Less& less) {
  constexpr uint32_t kBytes = sizeof(T);  // NOLINT(bugprone-sizeof-expression): items may be pointers
  static_assert(kBytes % sizeof(uint32_t) == 0);
  sortWords(reinterpret_cast<uint32_t*>(items), count, kBytes / sizeof(uint32_t),
            [&](const void* a, const void* b) {
              return less(*static_cast<const T*>(a), *static_cast<const T*>(b));
            });
}

/// In rising order.
void sort(uint32_t* numbers, uint32_t count);

}  // namespace scree

#pragma once

#include <cstdint>

namespace scree {

/// Shell sort: a few hundred bytes of code where `std::sort` takes thousands, and quick on short runs.
template <class T, class Less>
void sort(T* items, uint32_t count, const Less& less) {
  uint32_t gap = 1;
  while (gap < count / 9) gap = 3 * gap + 1;
  for (; gap > 0; gap /= 3) {
    for (uint32_t i = gap; i < count; ++i) {
      const T item = items[i];
      uint32_t hole = i;
      for (; hole >= gap && less(item, items[hole - gap]); hole -= gap) items[hole] = items[hole - gap];
      items[hole] = item;
    }
  }
}

}  // namespace scree

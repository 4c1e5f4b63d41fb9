#include "core/sort.hpp"

#include <cstddef>
#include <utility>

namespace scree {

void sortWords(uint32_t* words, uint32_t count, uint32_t wordsPerItem,
               const Callback<bool(const void*, const void*)>& less) {
  uint32_t gap = 1;
  while (gap < count / 9) gap = 3 * gap + 1;
  for (; gap > 0; gap /= 3) {
    for (uint32_t next = gap; next < count; ++next) {
      for (uint32_t place = next; place >= gap; place -= gap) {
        uint32_t* item = words + size_t{place} * wordsPerItem;
        uint32_t* before = item - size_t{gap} * wordsPerItem;
        if (!less(item, before)) break;
        for (uint32_t word = 0; word < wordsPerItem; ++word) std::swap(item[word], before[word]);
      }
    }
  }
}

void sort(uint32_t* numbers, uint32_t count) {
  sort(numbers, count, [](uint32_t a, uint32_t b) { return a < b; });
}

}  // namespace scree

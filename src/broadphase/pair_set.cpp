#include "broadphase/pair_set.hpp"

namespace scree {

bool PairSet::reserveMore(uint32_t extra) {
  // At most three places in four are taken.
  const uint32_t total = saturatingSum(count, extra), wanted = saturatingSum(total, total / 3 + 1);
  return wanted <= keys.size() || rehash(wanted);
}

void PairSet::shrink() {
  if (count < keys.size() / 4) static_cast<void>(rehash(2 * count));
}

bool PairSet::rehash(uint32_t places) {
  Array<uint64_t> old;
  if (!old.reserve(places)) return false;
  old.setSize(old.capacity());
  for (uint64_t& key : old) key = 0;
  keys.swap(old);
  for (const uint64_t key : old) {
    if (key != 0) keys[find(key)] = key;
  }
  return true;
}

void PairSet::insert(uint32_t a, uint32_t b) {
  keys[find(keyOf(a, b))] = keyOf(a, b);
  ++count;
}

void PairSet::remove(uint32_t a, uint32_t b) {
  uint32_t hole = find(keyOf(a, b));
  // Each later key of the run moves into the hole, unless that would put it before its home.
  for (uint32_t index = after(hole); keys[index] != 0; index = after(index)) {
    if (index - homeOf(keys[index]) < index - hole) continue;
    keys[hole] = keys[index];
    hole = index;
  }
  keys[hole] = 0;
  --count;
}

}  // namespace scree

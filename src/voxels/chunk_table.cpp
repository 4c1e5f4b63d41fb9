#include "voxels/chunk_table.hpp"

#include <cstring>
#include <utility>

#include "core/memory.hpp"

namespace scree {
namespace {

/// The most slots that a table has: 1 GB of them.
constexpr uint32_t kMaxCapacity = 1u << 26;

/// The load stays under 3/5. That is no power of two, so a game's window of chunks will not sit on a
/// threshold.
uint64_t capacityFor(uint64_t count) {
  if (count == 0) return 0;
  uint64_t capacity = 2;
  while (capacity * 3 < count * 5) capacity *= 2;
  return capacity;
}

size_t pageBytes(uint32_t slots) { return slots * sizeof(Chunk) + sizeof(uint32_t); }

uint32_t& referencesOf(Chunk* page, uint32_t slots) { return *reinterpret_cast<uint32_t*>(page + slots); }

void* allocateZeros(size_t bytes) {
  void* block = allocate(bytes);
  return block != nullptr ? std::memset(block, 0, bytes) : nullptr;
}

Chunk* createPage(uint32_t slots) {
  auto* page = static_cast<Chunk*>(allocateZeros(pageBytes(slots)));
  if (page != nullptr) referencesOf(page, slots) = 1;
  return page;
}

}  // namespace

uint32_t ChunkTable::indexOf(uint64_t key) const {
  uint32_t index = home(key);
  while (slot(index).key != key && slot(index).key != 0) index = (index + 1) & mask();
  return index;
}

const Chunk* ChunkTable::chunkAt(Cell4 cell) const {
  return count > 0 ? find(chunkKey(cell[0], cell[1], cell[2])) : nullptr;
}

bool ChunkTable::ownPage(uint32_t index) {
  Chunk*& page = pages[index / kPageSlots];
  const uint32_t slots = slotsPerPage();
  if (referencesOf(page, slots) == 1) return true;
  Chunk* copy = createPage(slots);
  if (copy == nullptr) return false;
  for (uint32_t i = 0; i < slots; ++i) copy[i] = shareChunk(page[i]);
  --referencesOf(page, slots);
  page = copy;
  return true;
}

Chunk* ChunkTable::prepare(Cell4 cell) {
  const bool isNew = chunkAt(cell) == nullptr;
  if (isNew && capacityFor(count + 1) > capacity() && !fit(count + 1)) return nullptr;
  const uint64_t key = chunkKey(cell);
  const uint32_t first = indexOf(key);
  // A removal moves later chunks of the run. Those added after this one own their pages too.
  for (uint32_t index = first; index == first || slot(index).key != 0; index = (index + 1) & mask()) {
    if (!ownPage(index)) return nullptr;
  }
  count += isNew ? 1 : 0;
  slot(first).key = key;
  return &slot(first);
}

void ChunkTable::swap(ChunkTable& other) noexcept {
  std::swap(pages, other.pages);
  std::swap(count, other.count);
  std::swap(homeShift, other.homeShift);
}

void ChunkTable::removeIfEmpty(Chunk& chunk) {
  if (!isEmpty(chunk)) return;
  uint32_t hole = indexOf(chunk.key);
  // Later chunks of the run move back into the hole, unless that is before their home.
  for (uint32_t index = (hole + 1) & mask(); slot(index).key != 0; index = (index + 1) & mask()) {
    if (((index - home(slot(index).key)) & mask()) < ((index - hole) & mask())) continue;
    slot(hole) = slot(index);
    hole = index;
  }
  slot(hole) = {};
  --count;
}

void ChunkTable::clear() {
  const uint32_t slots = slotsPerPage();
  for (uint32_t i = 0; i < pageCount(); ++i) {
    Chunk* page = pages[i];
    if (page == nullptr || --referencesOf(page, slots) > 0) continue;
    for (uint32_t j = 0; j < slots; ++j) releaseBits(page[j]);
    release(page, pageBytes(slots));
  }
  release(static_cast<void*>(pages), pageCount() * sizeof(Chunk*));
  pages = nullptr;
  count = 0;
}

bool ChunkTable::fit(uint32_t room) {
  const uint64_t wanted = capacityFor(room);
  if (wanted == capacity()) return true;
  if (wanted > kMaxCapacity) return false;
  ChunkTable fresh;
  if (wanted > 0) {
    fresh.homeShift = 64 - __builtin_ctzll(wanted);
    fresh.pages = static_cast<Chunk**>(allocateZeros((fresh.mask() / kPageSlots + 1) * sizeof(Chunk*)));
    if (fresh.pages == nullptr) return false;
  }
  for (uint32_t i = 0; i < fresh.pageCount(); ++i) {
    fresh.pages[i] = createPage(fresh.slotsPerPage());
    if (fresh.pages[i] == nullptr) return false;
  }
  for (uint32_t index = 0; index < capacity() && wanted > 0; ++index) {
    if (slot(index).key != 0) fresh.slot(fresh.indexOf(slot(index).key)) = shareChunk(slot(index));
  }
  fresh.count = count;
  swap(fresh);
  return true;
}

void ChunkTable::shrink(uint32_t room) {
  if (capacityFor(room) < capacity()) fit(room);
}

bool ChunkTable::share(const ChunkTable& other) {
  if (other.pages == nullptr) return true;
  pages = static_cast<Chunk**>(allocate(other.pageCount() * sizeof(Chunk*)));
  if (pages == nullptr) return false;
  count = other.count;
  homeShift = other.homeShift;
  for (uint32_t i = 0; i < pageCount(); ++i) {
    pages[i] = other.pages[i];
    ++referencesOf(pages[i], slotsPerPage());
  }
  return true;
}

// Homes are the top bits of hashes, so the runs of slots are in the order of their hashes whatever the
// capacity. Only the order within a run depends on how the table came about.
const Chunk* ChunkTable::after(uint64_t hash) const {
  if (count == 0) return nullptr;
  const Chunk* least = nullptr;
  // The index counts on past the end, where the last run wraps around.
  for (auto index = static_cast<uint32_t>(hash >> homeShift);; ++index) {
    const Chunk& chunk = slot(index & mask());
    if (chunk.key == 0) {
      if (least != nullptr || index >= mask()) return least;
    } else if (hashOf(chunk.key) > hash && home(chunk.key) <= index &&
               (least == nullptr || hashOf(chunk.key) < hashOf(least->key))) {
      least = &chunk;
    }
  }
}

bool ChunkTable::forEach(const Callback<bool(const Chunk&)>& visit) const {
  uint64_t hash = 0;
  while (const Chunk* chunk = after(hash)) {
    hash = hashOf(chunk->key);
    if (!visit(*chunk)) return false;
  }
  return true;
}

bool ChunkTable::forEachPlace(const CellRange& range, bool presentOnly,
                              const Callback<bool(Cell4)>& visit) const {
  if (range.empty()) return true;
  const Cell4 first = range.min & ~15;
  const Float4 places = Cell4((range.max - first + 15).lanes >> 4).floats();
  if (presentOnly && places[0] * places[1] * places[2] > static_cast<float>(count)) {
    return forEach([&](const Chunk& chunk) {
      const Cell4 corner = chunkCorner(chunk.key);
      return clipped(range, chunkRange(corner)).empty() || visit(corner);
    });
  }
  for (int z = first[2]; z < range.max[2]; z += kChunkSide) {
    for (int y = first[1]; y < range.max[1]; y += kChunkSide) {
      for (int x = first[0]; x < range.max[0]; x += kChunkSide) {
        if (!visit({x, y, z})) return false;
      }
    }
  }
  return true;
}

}  // namespace scree

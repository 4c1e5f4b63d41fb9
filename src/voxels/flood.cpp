#include "voxels/flood.hpp"

// A flood fill that moves a word of 64 cells at a time, and goes from chunk to chunk breadth first. A search
// stops as soon as its component is known to stay, and so does any later search that meets its cells.
// A chunk whose cells were once found to be all joined is from then on taken whole.
namespace scree {
namespace {

/// The cells of a word whose x is 0, and those whose x is 15.
constexpr uint64_t kFirstLanes = 0x0001000100010001u, kLastLanes = kFirstLanes << 15;

/// The cells of one word that share a face with any of `cells`.
SCREE_INLINE uint64_t besideAt(const CellBits& cells, int index) {
  const uint64_t* word = cells.words + index;
  uint64_t beside = (*word << 1 & ~kFirstLanes) | (*word >> 1 & ~kLastLanes) | *word << 16 | *word >> 16;
  if (index % 4 > 0) beside |= word[-1] >> 48;
  if (index % 4 < 3) beside |= word[1] << 48;
  if (index >= 4) beside |= word[-4];
  if (index < 60) beside |= word[4];
  return beside;
}

/// The cells beside `cells` in the chunk that `placeBeside` gives for `face`.
void spread(const CellBits& cells, int face, CellBits& beside) {
  /// The words that lie against a face, where their twins are, how far those turn, and what is kept of them.
  struct Crossing {
    uint8_t first, step, end, twin, turn;
    uint64_t kept;
  };
  static constexpr Crossing kCrossings[6] = {
      {0, 1, 64, 0, 15, kLastLanes}, {0, 1, 64, 0, 49, kFirstLanes}, {3, 4, 64, 3, 48, kAllBits << 48},
      {0, 4, 64, 3, 16, 0xFFFF},     {60, 1, 64, 60, 0, kAllBits},   {0, 1, 4, 60, 0, kAllBits}};
  if (face == 6) {
    for (int index = 0; index < 64; ++index) beside.words[index] = besideAt(cells, index);
    return;
  }
  beside = {};
  const auto [first, step, end, twin, turn, kept] = kCrossings[face];
  for (int index = first; index < end; index += step) {
    const uint64_t word = cells.words[index ^ twin];
    beside.words[index] = (word << turn | word >> (-turn & 63)) & kept;
  }
}

/// The first word with a cell that is in `a` and `b` but not in `except`, or 64.
int firstShared(const CellBits& a, const CellBits& b, const CellBits& except = kNoCells) {
  int index = 0;
  while (index < 64 && (a.words[index] & b.words[index] & ~except.words[index]) == 0) ++index;
  return index;
}

SCREE_INLINE uint64_t lowestOf(uint64_t bits) { return bits & (0 - bits); }

/// Adds the cells of `solid` that are joined to `cells`, and returns how many. Sweeps run up and down the
/// words in turn, until one adds nothing.
uint32_t grow(CellBits& cells, const CellBits& solid) {
  uint32_t count = 0;
  for (uint32_t flip = 0, before = ~0u; count != before; flip ^= 63) {
    before = count;
    for (uint32_t step = 0; step < 64;) {
      const auto index = static_cast<int>(step ^ flip);
      uint64_t more = solid.words[index] & ~cells.words[index];
      if (more != 0) more &= besideAt(cells, index);
      cells.words[index] |= more;
      count += __builtin_popcountll(more);
      if (more == 0) ++step;
    }
  }
  return count;
}

class Search {
 public:
  Search(const Grid& grid, uint32_t maxCells, uint32_t& overflows, const Callback<bool(Component&)>& visit)
      : grid(grid), maxCells(maxCells), overflows(overflows), visit(visit) {}

  /// Searches each component that has one of these cells of the chunk at `corner`, unless that was done.
  bool searchFrom(Cell4 corner, const CellBits& seeds) {
    const Chunk* chunk = grid.chunks.chunkAt(corner);
    if (chunk == nullptr) return true;
    CellBits room;
    const CellBits& solid = cellsOf(*chunk, grid.solid, room);
    for (;;) {
      const CellBits& known = filledCells(settled.chunkAt(corner));
      const int index = firstShared(seeds, solid, known);
      if (index == 64) return true;
      CellBits arriving{};
      arriving.words[index] = lowestOf(seeds.words[index] & solid.words[index] & ~known.words[index]);

      Component component;
      stays = false;
      reached.clear();
      if (!flood(component, *chunk, arriving)) return false;
      for (uint32_t next = 0; next < 6 * reached.size() && !stays; ++next) {
        const int face = static_cast<int>(next % 6);
        const Cell4 from = reached[next / 6], to = placeBeside(from, face);
        const Chunk *beyond = grid.chunks.chunkAt(to), *held = component.cells.chunkAt(to);
        if (beyond == nullptr || (held != nullptr && held->bits == beyond->bits)) continue;
        spread(filledCells(component.cells.chunkAt(from)), face, arriving);
        if (!flood(component, *beyond, arriving)) return false;
      }
      if (!addCells(settled, component.cells) || (!stays && !visit(component))) return false;
    }
  }

 private:
  /// Adds all that is joined to some cells within their chunk.
  bool flood(Component& component, const Chunk& chunk, const CellBits& arriving) {
    const Cell4 corner = chunkCorner(chunk.key);
    CellBits room;
    const CellBits &solid = cellsOf(chunk, grid.solid, room), &filled = filledCells(&chunk);
    if (firstShared(arriving, solid, filledCells(component.cells.chunkAt(corner))) == 64) return true;
    Chunk* own = component.cells.prepare(corner);
    if (own == nullptr || !reached.reserveMore()) return false;
    reached.push(corner);

    const bool mayBeWhole = &solid == &filled && isEmpty(*own);
    if (mayBeWhole && (chunk.bits == nullptr || chunk.bits->joined != 0)) {
      *own = shareChunk(chunk);
      component.count += chunk.bits != nullptr ? chunk.bits->joined : kChunkCells;
    } else {
      CellBits* cells = editCells(own);
      if (cells == nullptr) return false;
      // From one cell at a time, which tells whether they are all joined.
      for (bool first = mayBeWhole;; first = false) {
        const int index = firstShared(arriving, solid, *cells);
        if (index == 64) break;
        cells->words[index] |= lowestOf(arriving.words[index] & solid.words[index] & ~cells->words[index]);
        const uint32_t count = 1 + grow(*cells, solid);
        component.count += count;
        if (first && firstShared(filled, filled, *cells) == 64) chunk.bits->joined = count;
      }
    }
    const CellBits& cells = filledCells(own);
    const Chunk* known = settled.chunkAt(corner);
    stays = (known != nullptr && firstShared(cells, filledCells(known)) < 64) ||
            (grid.body == nullptr && grid.types != nullptr &&
             firstShared(cells, cellsOf(chunk, grid.types->anchors, room)) < 64);
    if (!stays && component.count > maxCells) {
      stays = true;
      ++overflows;
    }
    return true;
  }

  const Grid& grid;
  uint32_t maxCells;
  uint32_t& overflows;
  const Callback<bool(Component&)>& visit;
  /// The cells of the earlier searches.
  ChunkTable settled;

  // Of the search under way.
  /// The corner of a chunk for each time that it gained cells.
  Array<Cell4> reached;
  bool stays = false;
};

}  // namespace

bool addCells(ChunkTable& set, const ChunkTable& more) {
  return more.forEach([&](const Chunk& chunk) {
    Chunk* held = set.prepare(chunkCorner(chunk.key));
    if (held != nullptr && isEmpty(*held)) {
      *held = shareChunk(chunk);
      return true;
    }
    CellBits* cells = editCells(held);
    if (cells == nullptr) return false;
    const CellBits& added = filledCells(&chunk);
    for (int index = 0; index < 64; ++index) cells->words[index] |= added.words[index];
    return true;
  });
}

bool forEachComponent(const Grid& grid, uint32_t maxCells, uint32_t& overflows,
                      const Callback<bool(Component&)>& visit) {
  Search search(grid, maxCells, overflows, visit);
  return grid.emptied.forEach([&](const Chunk& marks) {
    for (int face = 0; face < 7; ++face) {
      CellBits seeds;
      spread(filledCells(&marks), face, seeds);
      if (!search.searchFrom(placeBeside(chunkCorner(marks.key), face), seeds)) return false;
    }
    return true;
  });
}

}  // namespace scree

#include "voxels/components.hpp"

#include "core/sort.hpp"
#include "voxels/grid_body.hpp"

// A flood fill that moves 64 cells at a time. Within a brick it shifts the bits; bricks that are wholly solid
// are flooded in the same way, as the 64 bits of their chunk. A search stops as soon as its component is
// known to stay, and so does any later search that meets its cells.
namespace scree {
namespace {

/// Faces are numbered -x, +x, -y, +y, -z, +z. Gives the bits that lie against one.
SCREE_INLINE uint64_t faceOf(int face) { return kLowFace[face / 2] << (face % 2 * 3 << (face & 6)); }

/// Moves bits one step towards a face. Those that would leave are lost.
SCREE_INLINE uint64_t stepWithin(uint64_t bits, int face) {
  const int stride = 1 << (face & 6);
  bits &= ~faceOf(face);
  return face % 2 != 0 ? bits << stride : bits >> stride;
}

/// Where those that leave arrive in the neighbour.
SCREE_INLINE uint64_t stepAcross(uint64_t bits, int face) {
  const int span = 3 << (face & 6);
  bits &= faceOf(face);
  return face % 2 != 0 ? bits >> span : bits << span;
}

SCREE_INLINE uint64_t neighboursOf(uint64_t bits) {
  return stepWithin(bits, 0) | stepWithin(bits, 1) | stepWithin(bits, 2) | stepWithin(bits, 3) | bits >> 16 |
         bits << 16;
}

uint64_t flood(uint64_t bits, uint64_t within) {
  for (uint64_t before = 0; bits != before && bits != within;) {
    before = bits;
    bits |= neighboursOf(bits) & within;
  }
  return bits;
}

Cell stepped(Cell cell, int face, int distance) {
  at(cell, face / 2) += face % 2 != 0 ? distance : -distance;
  return cell;
}

/// A chunk that the searches have come to. Masks have a bit for each brick.
struct Node {
  const Chunk* chunk = nullptr;
  Cell corner{0, 0, 0};
  /// The next of its hash bucket, of the search's queue, and of the chunks that the search has reached.
  Node *nextInBucket = nullptr, *nextInQueue = nullptr, *nextReached = nullptr;
  /// The bricks that are wholly solid, and those that are partly.
  uint64_t full = 0, partial = 0;
  /// The bricks that this search has reached, and those whose neighbours it has yet to look at.
  uint64_t reached = 0, pending = 0;
  const uint64_t* solid = nullptr;
  /// The cells of this search, in bricks that are partly solid; and the cells of earlier ones.
  uint64_t own[64] = {}, settled[64] = {};
  /// The bricks with any such cell.
  uint64_t settledBricks = 0;
  uint64_t solidRoom[64];  // NOLINT(*-member-init): `bricksOf` fills it if it is needed

  [[nodiscard]] uint64_t cellsOf(int brick) const {
    return ((full >> brick) & 1) != 0 ? kAllBits : own[brick];
  }
};

class Search {
 public:
  Search(const Grid& grid, uint64_t maxCells, LooseCells& loose)
      : grid(grid), maxCells(maxCells), loose(loose) {}
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;
  ~Search() {
    for (Node* node : buckets) {
      while (node != nullptr) {
        Node* next = node->nextInBucket;
        destroy(node);
        node = next;
      }
    }
  }

  bool run() {
    return grid.emptied.forEach([&](const Chunk& marks) {
      for (int brick = 0; brick < 64 && !outOfMemory; ++brick) {
        const uint64_t cells = marks.bits != nullptr ? marks.bits->bricks[brick] : kAllBits;
        if (cells == 0) continue;
        const Cell corner = chunkCorner(marks.key) + 4 * offsetOfBit(brick);
        searchFrom(corner, neighboursOf(cells));
        for (int face = 0; face < 6; ++face) searchFrom(stepped(corner, face, 4), stepAcross(cells, face));
      }
      return !outOfMemory;
    });
  }

  /// How many searches gave up at `maxCells`.
  uint32_t overflows = 0;

 private:
  static constexpr uint32_t kBucketBits = 11;

  /// Of the chunk that holds a cell. Null where there is none.
  Node* nodeAt(const Cell& cell) {
    const uint64_t key = chunkKey(cell.x, cell.y, cell.z);
    Node*& bucket = buckets[key * 0x9E3779B97F4A7C15u >> (64 - kBucketBits)];
    for (Node* node = bucket; node != nullptr; node = node->nextInBucket) {
      if (node->chunk->key == key) return node;
    }
    const Chunk* chunk = grid.chunks.chunkAt(cell);
    if (chunk == nullptr) return nullptr;
    auto* node = create<Node>();
    outOfMemory = outOfMemory || node == nullptr;
    if (node == nullptr) return nullptr;
    node->chunk = chunk;
    node->corner = chunkCorner(key);
    node->solid = bricksOf(*chunk, grid.solid, node->solidRoom);
    for (int brick = 0; brick < 64; ++brick) {
      node->full |= uint64_t{node->solid[brick] == kAllBits} << brick;
      node->partial |= uint64_t{node->solid[brick] != 0} << brick;
    }
    node->partial &= ~node->full;
    node->nextInBucket = bucket;
    return bucket = node;
  }

  /// Searches each component that has one of these cells of the brick at `corner`, unless that was done.
  void searchFrom(const Cell& corner, uint64_t cells) {
    Node* node = cells != 0 ? nodeAt(corner) : nullptr;
    const int brick = brickIndex(corner.x, corner.y, corner.z);
    while (node != nullptr && !outOfMemory) {
      const uint64_t left = cells & node->solid[brick] & ~node->settled[brick];
      if (left == 0) return;
      cellCount = 0;
      stays = false;
      firstReached = queueFront = nullptr;
      enter(*node, uint64_t{1} << brick, left & (0 - left));
      // Breadth first, so that the cells around an edit are settled by the first search.
      for (; queueFront != nullptr && !stays; queueFront = queueFront->nextInQueue) visit(*queueFront);
      settle();
    }
  }

  /// Reaches the solid ones of `cells`, in each of some bricks.
  void enter(Node& node, uint64_t bricks, uint64_t cells) {
    uint64_t fresh = bricks & node.full & ~node.reached;
    for (uint64_t left = bricks & node.partial; left != 0; left &= left - 1) {
      const int brick = __builtin_ctzll(left);
      const uint64_t more = cells & node.solid[brick] & ~node.own[brick];
      node.own[brick] |= more;
      cellCount += __builtin_popcountll(more);
      fresh |= uint64_t{more != 0} << brick;
    }
    if (fresh == 0) return;
    cellCount += 64 * __builtin_popcountll(fresh & node.full);
    if (node.reached == 0) {
      node.nextReached = firstReached;
      firstReached = &node;
    }
    if (node.pending == 0 && &node != queueFront) {
      node.nextInQueue = nullptr;
      (queueFront != nullptr ? queueBack->nextInQueue : queueFront) = &node;
      queueBack = &node;
    }
    node.reached |= fresh;
    node.pending |= fresh;
  }

  /// Floods a chunk until nothing is pending in it, and goes on to its neighbours.
  void visit(Node& node) {
    Node* beside[6] = {};
    uint32_t known = 0;
    while (node.pending != 0) {
      uint64_t bricks = node.pending & node.full, cells = kAllBits;
      if (bricks != 0) {
        const uint64_t more = flood(bricks, bricks | (node.full & ~node.reached)) & ~bricks;
        cellCount += 64 * __builtin_popcountll(more);
        node.reached |= more;
        bricks |= more;
        stays = stays || (bricks & node.settledBricks) != 0;
      } else {
        const int brick = __builtin_ctzll(node.pending);
        bricks = uint64_t{1} << brick;
        cells = flood(node.own[brick], node.solid[brick]);
        cellCount += __builtin_popcountll(cells & ~node.own[brick]);
        node.own[brick] = cells;
        stays = stays || (cells & node.settled[brick]) != 0;
      }
      node.pending &= ~bricks;
      for (int face = 0; face < 6; ++face) {
        const uint64_t arriving = stepAcross(cells, face), outside = stepAcross(bricks, face);
        if (arriving == 0) continue;
        enter(node, stepWithin(bricks, face), arriving);
        if (outside == 0) continue;
        if (((known >> face) & 1) == 0) beside[face] = nodeAt(stepped(node.corner, face, kChunkSide));
        known |= 1u << face;
        if (beside[face] != nullptr) enter(*beside[face], outside, arriving);
      }
    }
    stays = stays || outOfMemory || holdsAnchor(node);
    if (!stays && cellCount > maxCells) ++overflows;
    stays = stays || cellCount > maxCells;
  }

  [[nodiscard]] bool holdsAnchor(const Node& node) const {
    if (grid.body != nullptr || grid.types == nullptr || !grid.types->anchors.meets(typesOf(*node.chunk)))
      return false;
    uint64_t room[64];
    const uint64_t* anchors = bricksOf(*node.chunk, grid.types->anchors, room);
    for (uint64_t left = node.reached; left != 0; left &= left - 1) {
      if ((node.cellsOf(__builtin_ctzll(left)) & anchors[__builtin_ctzll(left)]) != 0) return true;
    }
    return false;
  }

  /// Ends a search, and lists its component unless that stays.
  void settle() {
    Component component{kAllBits, cellCount, {}, loose.bricks.size(), 0};
    for (Node* node = firstReached; node != nullptr; node = node->nextReached) {
      for (uint64_t left = node->reached; left != 0; left &= left - 1) {
        const int brick = __builtin_ctzll(left);
        if (!stays) list({node->cellsOf(brick), node->corner + 4 * offsetOfBit(brick)}, component);
        node->settled[brick] |= node->cellsOf(brick);
        node->own[brick] = 0;
      }
      node->settledBricks |= node->reached;
      node->reached = node->pending = 0;
    }
    if (stays || !fitsDynamicGrid(component.bounds)) return loose.bricks.setSize(component.firstBrick);
    outOfMemory = outOfMemory || !loose.components.reserveMore();
    if (!outOfMemory) loose.components.push(component);
  }

  void list(const BrickCells& brick, Component& component) {
    outOfMemory = outOfMemory || !loose.bricks.reserveMore();
    if (outOfMemory) return;
    loose.bricks.push(brick);
    ++component.brickCount;
    const CellRange range = rangeOfBits(brick.corner, brick.cells);
    include(component.bounds, range);
    const uint64_t bottom = brick.cells & kLowFace[1] << 4 * (range.min.y & 3);
    const Cell cell = brick.corner + offsetOfBit(__builtin_ctzll(bottom)) + kMaxCell;
    constexpr uint64_t kSide = 2 * kMaxCell + 1;
    const uint64_t order = (cell.y * kSide + cell.z) * kSide + cell.x;
    if (order < component.lowest) component.lowest = order;
  }

  const Grid& grid;
  uint64_t maxCells;
  LooseCells& loose;
  Node* buckets[1 << kBucketBits] = {};
  bool outOfMemory = false;

  // Of the search under way.
  Node *queueFront = nullptr, *queueBack = nullptr, *firstReached = nullptr;
  uint64_t cellCount = 0;
  bool stays = false;
};

}  // namespace

bool findLooseCells(const Grid& grid, uint64_t maxCells, LooseCells& loose) {
  Search search(grid, maxCells, loose);
  if (!search.run()) return false;
  Array<Component>& components = loose.components;
  if (grid.body != nullptr && search.overflows > 1) {
    // Only a full count tells which of them is the largest.
    components.clear();
    loose.bricks.clear();
    return findLooseCells(grid, kAllBits, loose);
  }
  sort(components.data(), components.size(),
       [](const Component& a, const Component& b) { return a.lowest < b.lowest; });
  if (grid.body == nullptr || search.overflows == 1 || components.empty()) return true;
  uint32_t largest = 0;
  for (uint32_t i = 1; i < components.size(); ++i) {
    if (components[i].cellCount > components[largest].cellCount) largest = i;
  }
  for (uint32_t i = largest + 1; i < components.size(); ++i) components[i - 1] = components[i];
  components.pop();
  return true;
}

}  // namespace scree

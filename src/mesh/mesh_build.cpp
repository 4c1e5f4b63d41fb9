#include "core/hash.hpp"
#include "mesh/mesh.hpp"

// A linear bounding volume hierarchy: triangles are sorted by the Morton codes of their centres, and a range
// is split where the highest bit that differs in it changes. Vertices are welded as the leaves are written.
namespace scree {
namespace {

using Word4 = uint32_t __attribute__((vector_size(16)));

/// From this depth on, ranges are split by count, which bounds the depth whatever the layout.
constexpr uint32_t kLopsidedDepth = kMaxTreeDepth - 12;
/// A range of up to this many is split by count too, into four leaves of one batch each.
constexpr uint32_t kBottomSize = 16;
/// Neighbours come soon after each other, so a table that fits the cache finds most vertices that they share.
constexpr uint32_t kWeldTableBits = 12;
constexpr uint32_t kSpareTriangles = 3;

struct Item {
  uint32_t code, triangle;
};

struct Bounds {
  Float4 min = splat(kHuge), max = splat(-kHuge);

  SCREE_INLINE void add(Float4 low, Float4 high) {
    min = minOf(min, low);
    max = maxOf(max, high);
  }
};

/// A radix sort by code, a byte at a time, through as many items at `spare`.
void sortItems(Item* items, Item* spare, uint32_t count) {
  for (uint32_t shift = 0; shift < 32; shift += 8) {
    uint32_t starts[257] = {};
    for (uint32_t i = 0; i < count; ++i) ++starts[1 + ((items[i].code >> shift) & 255)];
    for (uint32_t digit = 1; digit < 256; ++digit) starts[digit] += starts[digit - 1];
    for (uint32_t i = 0; i < count; ++i) spare[starts[(items[i].code >> shift) & 255]++] = items[i];
    Item* const sorted = spare;
    spare = items;
    items = sorted;
  }
}

class Builder {
 public:
  Builder(const MeshData& data, Mesh& mesh) : data(data), mesh(mesh) {}

  [[nodiscard]] bool build(bool& anyHasArea) {
    if (!items.reserve(2 * data.triangleCount)) return false;
    for (uint32_t i = 0; i < data.triangleCount; ++i) {
      if (hasArea(i)) items.push({0, i});
    }
    const uint32_t count = items.size();
    anyHasArea = count > 0;
    if (count == 0) return false;
    mesh.sourceCount = items.back().triangle + 1;
    Bounds bounds;
    if (!mesh.triangles.resize(count + kSpareTriangles) || !mesh.vertices.reserve(count / 2) ||
        !mesh.nodes.reserve(count / 8) || !addNode(0, count, 0, bounds))
      return false;
    mesh.triangles.shrink();
    mesh.triangles.setSize(count);
    std::memset(mesh.triangles.end(), 0, sizeof(MeshTriangle) * kSpareTriangles);
    mesh.bounds = {toVec3(bounds.min), toVec3(bounds.max)};
    items.reset();
    mesh.nodes.shrink();
    mesh.vertices.shrink(mesh.vertices.size() + 1);
    Hasher hasher;
    hasher.add(mesh.vertices.data(), sizeof(Float3) * mesh.vertices.size());
    hasher.add(mesh.triangles.data(), sizeof(MeshTriangle) * count);
    mesh.hash = hasher.state;
    return true;
  }

 private:
  [[nodiscard]] SCREE_INLINE Vec3 corner(uint32_t triangle, uint32_t k) const {
    return data.positions[data.indices != nullptr ? data.indices[3 * triangle + k] : 3 * triangle + k];
  }

  /// In doubles, which tell the thinnest sliver from a line. A ray could slip through a sliver that was left
  /// out.
  [[nodiscard]] bool hasArea(uint32_t triangle) const {
    const Vec3 a = corner(triangle, 0), b = corner(triangle, 1), c = corner(triangle, 2);
    for (int i = 0, j = 2; i < 3; j = i++) {
      if ((double{b[i]} - a[i]) * (double{c[j]} - a[j]) != (double{b[j]} - a[j]) * (double{c[i]} - a[i]))
        return true;
    }
    return false;
  }

  /// The centre of a triangle's bounds, with their longest side in the last lane. Both are doubled.
  [[nodiscard, gnu::noinline]] Float4 measure(uint32_t triangle) const {
    const Float4 a = toFloat4(corner(triangle, 0)), b = toFloat4(corner(triangle, 1)),
                 c = toFloat4(corner(triangle, 2));
    const Float4 low = minOf(minOf(a, b), c), high = maxOf(maxOf(a, b), c);
    Float4 measures = low + high;
    measures[3] = 2.0f * largest(high - low);
    return measures;
  }

  /// Sorts a range on a grid of 1024³ cubes over its own centres. Two more bits of the code, at the top and
  /// after three levels, set large triangles apart, which would swell every node above them.
  void order(Item* range, uint32_t count) {
    Bounds centers;
    for (uint32_t i = 0; i < count; ++i) {
      const Float4 center = measure(range[i].triangle);
      centers.add(center, center);
    }
    const float span = maxOf(largest(toVec3(centers.max - centers.min)), 1e-30f), toGrid = 1023.0f / span;
    for (uint32_t i = 0; i < count; ++i) {
      const Float4 measures = measure(range[i].triangle);
      // Adding 2²³ leaves a whole number in the low bits, which are then spread to every third.
      Word4 bits = __builtin_bit_cast(Word4, (measures - centers.min) * toGrid + 8388608.0f) & 1023u;
      bits = (bits | bits << 16) & 0x030000FFu;
      bits = (bits | bits << 8) & 0x0300F00Fu;
      bits = (bits | bits << 4) & 0x030C30C3u;
      bits = (bits | bits << 2) & 0x09249249u;
      // Height comes last on each level, since most levels are wider than they are high.
      const uint32_t morton = bits[0] << 2 | bits[2] << 1 | bits[1];
      range[i].code = uint32_t{measures[3] > span / 4.0f} << 31 | (morton >> 21) << 22 |
                      uint32_t{measures[3] > span / 32.0f} << 21 | (morton & 0x1FFFFFu);
    }
    sortItems(range, items.end(), count);
  }

  /// The size of the first of two parts of a range.
  [[nodiscard]] uint32_t split(Item* range, uint32_t count) {
    // At the root, and wherever the grid is too coarse to tell triangles apart.
    if (range[0].code == range[count - 1].code) order(range, count);
    const uint32_t differing = range[0].code ^ range[count - 1].code;
    if (differing == 0) return count / 2;
    const uint32_t bit = 0x80000000u >> __builtin_clz(differing);
    uint32_t lastClear = 0;
    for (uint32_t left = count; left > 1; left -= left / 2)
      lastClear += (range[lastClear + left / 2].code & bit) == 0 ? left / 2 : 0;
    return lastClear + 1;
  }

  void addLeaf(uint32_t first, uint32_t count, Bounds& bounds) {
    Float3* const written = mesh.vertices.data();
    uint32_t end = mesh.vertices.size();
    for (uint32_t i = first; i < first + count; ++i) {
      MeshTriangle& triangle = mesh.triangles[i];
      const uint32_t source = triangle.source = items[i].triangle;
      for (uint32_t k = 0; k < 3; ++k) {
        const Float4 position = toFloat4(corner(source, k));
        bounds.add(position, position);
        const Word4 mixed =
            __builtin_bit_cast(Word4, position) * Word4{0x9E3779B1u, 0x85EBCA77u, 0xC2B2AE3Du, 0};
        uint32_t& last = lastSeen[(mixed[0] + mixed[1] + mixed[2]) >> (32 - kWeldTableBits)];
        // With no branch, which would be mispredicted at every other corner.
        store4(written + end, position);
        const bool same = (laneBits(bitsOf(load4(written + last)) == bitsOf(position)) & 7) == 7;
        triangle.corners[k] = last = same ? last : end;
        end += last == end ? 1 : 0;
      }
    }
    mesh.vertices.setSize(end);
  }

  /// Adds the node for a range of items, and then all below it.
  [[nodiscard]] bool addNode(uint32_t first, uint32_t count, uint32_t depth, Bounds& bounds) {
    const uint32_t index = mesh.nodes.size();
    if (!mesh.nodes.resize(index + 1)) return false;

    // Part i is from starts[i] to starts[i + 1]. The fullest is split until there are four.
    uint32_t starts[5] = {first, first + count};
    for (uint32_t parts = 1; parts < 4; ++parts) {
      uint32_t fullest = 0;
      for (uint32_t part = 1; part < parts; ++part) {
        if (starts[part + 1] - starts[part] > starts[fullest + 1] - starts[fullest]) fullest = part;
      }
      for (uint32_t part = parts; part > fullest; --part) starts[part + 1] = starts[part];
      const uint32_t start = starts[fullest], size = starts[fullest + 1] - start;
      const bool byCount = count <= kBottomSize || depth >= kLopsidedDepth;
      starts[fullest + 1] = start + (byCount ? size / 2 : split(&items[start], size));
    }

    for (uint32_t lane = 0; lane < 4; ++lane) {
      const uint32_t start = starts[lane], size = starts[lane + 1] - start;
      uint32_t child = mesh.nodes.size();
      Bounds part;
      if (size > kMeshLeafSize) {
        if (!addNode(start, size, depth + 1, part)) return false;
      } else {
        if (!mesh.vertices.reserveMore(3 * size + 1)) return false;
        child = BoxNode::kLeaf + start * kMeshLeafSize + size - 1;
        addLeaf(start, size, part);
      }
      bounds.add(part.min, part.max);
      BoxNode& node = mesh.nodes[index];
      node.children[lane] = child;
      float* column = reinterpret_cast<float*>(&node) + lane;
      for (int axis = 0; axis < 3; ++axis) {
        column[4 * axis] = part.min[axis];
        column[4 * axis + 12] = part.max[axis];
      }
    }
    return true;
  }

  const MeshData data;
  Mesh& mesh;
  /// Its spare capacity is the second buffer of the sort.
  Array<Item> items;
  /// By the hash of a position: the last vertex that had that hash.
  uint32_t lastSeen[1u << kWeldTableBits] = {};
};

void dispose(Resource* resource) { destroy(static_cast<Mesh*>(resource)); }

}  // namespace

uint32_t createMesh(const MeshData& data, bool& hasArea) {
  Mesh* mesh = create<Mesh>();
  if (mesh == nullptr) return kNoResource;
  mesh->dispose = dispose;
  if (Builder(data, *mesh).build(hasArea)) return addResource(mesh);
  dispose(mesh);
  return kNoResource;
}

}  // namespace scree

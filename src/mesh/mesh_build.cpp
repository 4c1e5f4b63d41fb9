#include "core/hash.hpp"
#include "mesh/mesh.hpp"
#include "mesh/welder.hpp"

// A linear bounding volume hierarchy: triangles are sorted by the Morton codes of their centres, and a range
// is split where the highest bit that differs in it changes. Vertices are welded as the leaves are written.
namespace scree {
namespace {

/// From this depth on, ranges are split by count, which bounds the depth whatever the layout.
constexpr uint32_t kLopsidedDepth = kMaxTreeDepth - 12;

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
    mesh.triangleCount = count;
    if (!mesh.meshlets.reserve(count + count / 2) || !mesh.nodes.reserve(count / 32) ||
        !addNode(0, count, 0, bounds))
      return false;
    mesh.bounds = {toVec3(bounds.min), toVec3(bounds.max)};
    items.reset();
    mesh.nodes.shrink();
    mesh.meshlets.shrink();
    Hasher hasher;
    hasher.add(mesh.meshlets.data(), sizeof(Float4) * mesh.meshlets.size());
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

  /// Returns the leaf, or kNone if memory ran out.
  [[nodiscard]] uint32_t addMeshlet(uint32_t first, uint32_t count, Bounds& bounds) {
    constexpr uint32_t kMostBytes =
        sizeof(Meshlet) + Meshlet::kMaxTriangles * (3 * sizeof(Float3) + sizeof(uint32_t));
    if (!mesh.meshlets.reserveMore(kMostBytes / sizeof(Float4))) return kNone;
    auto& meshlet = *reinterpret_cast<Meshlet*>(std::memset(mesh.meshlets.end(), 0, kMostBytes));
    std::memset(meshlet.corners, Meshlet::kNoCorner, sizeof meshlet.corners);
    auto* const vertices = const_cast<Float3*>(meshlet.vertices());
    uint32_t vertexCount = 0;
    for (uint32_t i = 0; i < count; ++i) {
      for (uint32_t k = 0; k < 3; ++k) {
        const Float4 position = toFloat4(corner(items[first + i].triangle, k));
        bounds.add(position, position);
        reinterpret_cast<uint8_t*>(meshlet.corners + k)[i] = 4 * welder.add(position, vertices, vertexCount);
      }
    }
    store4(vertices + vertexCount, Float4{});
    const uint32_t groups = (vertexCount + 3) / 4, start = mesh.meshlets.size();
    auto* const sources = const_cast<uint32_t*>(meshlet.sources(groups));
    for (uint32_t i = 0; i < count; ++i) sources[i] = items[first + i].triangle;
    mesh.meshlets.setSize(start + 3 + 3 * groups + (count + 3) / 4);
    return BoxNode::kLeaf + start * sizeof(Float4) + groups;
  }

  /// Adds the node for a range of items, and then all below it.
  [[nodiscard]] bool addNode(uint32_t first, uint32_t count, uint32_t depth, Bounds& bounds) {
    const uint32_t index = mesh.nodes.size();
    if (!mesh.nodes.resize(index + 1)) return false;

    // Part i is from starts[i] to starts[i + 1]. The fullest is split until there are four, or each is a
    // leaf.
    uint32_t starts[5] = {first, first + count}, parts = 1;
    for (; parts < 4; ++parts) {
      uint32_t fullest = 0;
      for (uint32_t part = 1; part < parts; ++part) {
        if (starts[part + 1] - starts[part] > starts[fullest + 1] - starts[fullest]) fullest = part;
      }
      const uint32_t start = starts[fullest], size = starts[fullest + 1] - start;
      if (size <= Meshlet::kMaxTriangles) break;
      for (uint32_t part = parts; part > fullest; --part) starts[part + 1] = starts[part];
      starts[fullest + 1] = start + (depth >= kLopsidedDepth ? size / 2 : split(&items[start], size));
    }

    for (uint32_t lane = 0; lane < 4; ++lane) {
      const uint32_t start = starts[lane], size = starts[lane + 1] - start;
      uint32_t child = mesh.nodes.size();
      Bounds part;
      if (lane >= parts) {
        child = kNone;
      } else if (size > Meshlet::kMaxTriangles) {
        if (!addNode(start, size, depth + 1, part)) return false;
      } else if (child = addMeshlet(start, size, part); child == kNone) {
        return false;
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
  Welder welder;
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

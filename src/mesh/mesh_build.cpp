#include "core/array.hpp"
#include "core/hash.hpp"
#include "core/sort.hpp"
#include "mesh/mesh.hpp"
#include "mesh/walk.hpp"

// A linear bounding volume hierarchy: triangles are sorted by the Morton codes of their centres, and a range
// is split where the highest bit that differs in it changes. Vertices are welded as the leaves are written.
namespace scree {
namespace {

using Word4 = uint32_t __attribute__((vector_size(16)));

/// From this depth on, ranges are split by count, which bounds the depth whatever the layout.
constexpr uint32_t kLopsidedDepth = kMaxTreeDepth - 12;
/// A range of up to this many is split by count too, into four leaves of one batch each.
constexpr uint32_t kBottomSize = 16;
/// A leaf can share this many of the last vertices, and still name all its own in a byte.
constexpr uint32_t kWeldWindow = 256 - 3 * MeshNode::kLeafSize;
constexpr uint32_t kWeldTableBits = 11;
constexpr uint32_t kDigitBits = 11, kDigitCount = 1u << kDigitBits;
/// Fewer items than this are sorted by comparison, sooner than the radix sort clears its counts.
constexpr uint32_t kLeastRadixCount = 128;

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

/// In doubles, where the products are exact enough to tell the thinnest sliver from a line. A ray could slip
/// through a sliver that was left out.
SCREE_INLINE bool hasArea(const Vec3& a, const Vec3& b, const Vec3& c) {
  const double ux = double{b.x} - a.x, uy = double{b.y} - a.y, uz = double{b.z} - a.z;
  const double vx = double{c.x} - a.x, vy = double{c.y} - a.y, vz = double{c.z} - a.z;
  return uz * vx != ux * vz || uy * vz != uz * vy || ux * vy != uy * vx;
}

/// Sorts by code, and keeps the order of equals. `spare` has room for as many.
void sortItems(Item* items, Item* spare, uint32_t count) {
  if (count < kLeastRadixCount) {
    sort(items, count, [](const Item& a, const Item& b) {
      return a.code != b.code ? a.code < b.code : a.triangle < b.triangle;
    });
    return;
  }
  uint32_t starts[3][kDigitCount] = {};
  for (uint32_t i = 0; i < count; ++i) {
    const Item item = spare[i] = items[i];
    ++starts[0][item.code % kDigitCount];
    ++starts[1][(item.code >> kDigitBits) % kDigitCount];
    ++starts[2][item.code >> (2 * kDigitBits)];
  }
  for (uint32_t pass = 0; pass < 3; ++pass) {
    uint32_t sum = 0;
    for (uint32_t& start : starts[pass]) {
      sum += start;
      start = sum - start;
    }
    const Item* from = pass == 1 ? items : spare;
    Item* to = pass == 1 ? spare : items;
    for (uint32_t i = 0; i < count; ++i)
      to[starts[pass][(from[i].code >> (pass * kDigitBits)) % kDigitCount]++] = from[i];
  }
}

class Builder {
 public:
  explicit Builder(const MeshData& data) : data(data) {}

  /// Lists the triangles that have an area.
  [[nodiscard]] bool collect(bool& anyHasArea) {
    if (!items.reserve(2 * data.triangleCount)) return false;
    for (uint32_t i = 0; i < data.triangleCount; ++i) {
      if (hasArea(corner(i, 0), corner(i, 1), corner(i, 2))) items.push({0, i});
    }
    anyHasArea = !items.empty();
    return anyHasArea;
  }

  [[nodiscard]] bool build(Mesh& mesh) {
    const uint32_t count = items.size();
    mesh.sourceCount = items.back().triangle + 1;
    if (!corners.resize(3 * count) || !nodes.reserve(count / 10) || !vertices.reserve(count / 2))
      return false;
    Bounds bounds;
    if (!addNode(0, count, 0, bounds)) return false;
    mesh.bounds = {toVec3(bounds.min), toVec3(bounds.max)};
    mesh.nodeCount = nodes.size();
    mesh.vertexCount = vertices.size();
    mesh.triangleCount = count;
    return pack(mesh);
  }

 private:
  [[nodiscard]] SCREE_INLINE const Vec3& corner(uint32_t triangle, uint32_t k) const {
    return data.positions[data.indices != nullptr ? data.indices[3 * triangle + k] : 3 * triangle + k];
  }

  [[nodiscard]] SCREE_INLINE Bounds boundsOf(uint32_t triangle) const {
    const Float4 a = toFloat4(corner(triangle, 0)), b = toFloat4(corner(triangle, 1)),
                 c = toFloat4(corner(triangle, 2));
    return {minOf(minOf(a, b), c), maxOf(maxOf(a, b), c)};
  }

  /// Sorts a range on a grid of 1024³ cubes over its own centres. Two more bits of the code, at the top and
  /// after three levels, set large triangles apart, which would swell every node above them.
  [[gnu::noinline]] void order(Item* range, uint32_t count) {
    // Centres are doubled throughout.
    Bounds centers;
    for (uint32_t i = 0; i < count; ++i) {
      const Bounds bounds = boundsOf(range[i].triangle);
      centers.add(bounds.min + bounds.max, bounds.min + bounds.max);
    }
    const float span = maxOf(largest(centers.max - centers.min), 1e-30f), toGrid = 1023.99f / span;
    for (uint32_t i = 0; i < count; ++i) {
      const Bounds bounds = boundsOf(range[i].triangle);
      // Adding 2²³ leaves a whole number in the low bits.
      const Float4 place = maxOf((bounds.min + bounds.max - centers.min) * toGrid - 0.5f, Float4{});
      Word4 bits = __builtin_bit_cast(Word4, place + 8388608.0f) & 1023u;
      bits = (bits | bits << 16) & 0x030000FFu;
      bits = (bits | bits << 8) & 0x0300F00Fu;
      bits = (bits | bits << 4) & 0x030C30C3u;
      bits = (bits | bits << 2) & 0x09249249u;
      // Height comes last on each level, since most levels are wider than they are high.
      const uint32_t morton = bits[0] << 2 | bits[2] << 1 | bits[1];
      const float size = 2.0f * largest(bounds.max - bounds.min);
      range[i].code = uint32_t{size > span / 4.0f} << 31 | (morton >> 21) << 22 |
                      uint32_t{size > span / 32.0f} << 21 | (morton & 0x1FFFFFu);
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

  /// Returns the vertex from which the leaf's corners count.
  uint32_t addLeaf(uint32_t first, uint32_t count, Bounds& bounds) {
    Vec3* const written = vertices.data();
    uint32_t end = vertices.size();
    const uint32_t firstVertex = end > kWeldWindow ? end - kWeldWindow : 0;
    uint8_t* to = &corners[3 * first];
    Bounds own;
    for (uint32_t i = first; i < first + count; ++i) {
      for (uint32_t k = 0; k < 3; ++k) {
        const Float4 position = toFloat4(corner(items[i].triangle, k));
        own.add(position, position);
        const Word4 mixed =
            __builtin_bit_cast(Word4, position) * Word4{0x9E3779B1u, 0x85EBCA77u, 0xC2B2AE3Du, 0};
        uint32_t& last = lastSeen[(mixed[0] + mixed[1] + mixed[2]) >> (32 - kWeldTableBits)];
        // With no branch, which would be mispredicted at every other corner.
        store4(written + end, position);
        const uint32_t known = last >= firstVertex ? last : end;
        const bool same = (laneBits(bitsOf(load4(written + known)) == bitsOf(position)) & 7) == 7;
        last = same ? known : end;
        *to++ = static_cast<uint8_t>(last - firstVertex);
        end += last == end ? 1 : 0;
      }
    }
    vertices.setSize(end);
    bounds = own;
    return firstVertex;
  }

  /// Adds the node for a range of items, and then all below it.
  [[nodiscard]] bool addNode(uint32_t first, uint32_t count, uint32_t depth, Bounds& bounds) {
    if (!nodes.reserveMore()) return false;
    const uint32_t index = nodes.size();
    nodes.setSize(index + 1);

    // Part i is from starts[i] to starts[i + 1]. The fullest is split until there are four.
    uint32_t starts[5] = {first, first + count};
    if (count <= kBottomSize || depth >= kLopsidedDepth) {
      for (uint32_t part = 1; part <= 4; ++part) starts[part] = first + count * part / 4;
    } else {
      for (uint32_t parts = 1; parts < 4; ++parts) {
        uint32_t fullest = 0;
        for (uint32_t part = 1; part < parts; ++part) {
          if (starts[part + 1] - starts[part] > starts[fullest + 1] - starts[fullest]) fullest = part;
        }
        for (uint32_t part = parts; part > fullest; --part) starts[part + 1] = starts[part];
        starts[fullest + 1] =
            starts[fullest] + split(&items[starts[fullest]], starts[fullest + 1] - starts[fullest]);
      }
    }

    MeshNode node{};
    Bounds parts[4];
    for (uint32_t lane = 0; lane < 4; ++lane) {
      const uint32_t start = starts[lane], size = starts[lane + 1] - start;
      if (size > MeshNode::kLeafSize) {
        node.children[lane] = nodes.size();
        if (!addNode(start, size, depth + 1, parts[lane])) return false;
      } else if (size > 0) {
        if (!vertices.reserveMore(3 * size + 1)) return false;
        node.children[lane] = MeshNode::kLeaf + start * MeshNode::kLeafSize + size - 1;
        node.firstVertices[lane] = addLeaf(start, size, parts[lane]);
      }
      bounds.add(parts[lane].min, parts[lane].max);
    }
    node.bounds = {transpose(parts[0].min, parts[1].min, parts[2].min, parts[3].min).xyz(),
                   transpose(parts[0].max, parts[1].max, parts[2].max, parts[3].max).xyz()};
    nodes[index] = node;
    return true;
  }

  /// Copies the arrays into one allocation of just their size.
  [[nodiscard]] bool pack(Mesh& mesh) const {
    const uint32_t nodeBytes = sizeof(MeshNode) * nodes.size(), vertexBytes = sizeof(Vec3) * vertices.size();
    mesh.byteCount = nodeBytes + vertexBytes + sizeof(uint32_t) * items.size() + corners.size();
    mesh.nodes = static_cast<MeshNode*>(allocate(mesh.byteCount));
    if (mesh.nodes == nullptr) return false;
    mesh.vertices = reinterpret_cast<Vec3*>(mesh.nodes + nodes.size());
    mesh.sourceIndices = reinterpret_cast<uint32_t*>(mesh.vertices + vertices.size());
    mesh.corners = reinterpret_cast<uint8_t*>(mesh.sourceIndices + items.size());
    std::memcpy(mesh.nodes, nodes.data(), nodeBytes);
    std::memcpy(mesh.vertices, vertices.data(), vertexBytes);
    std::memcpy(mesh.corners, corners.data(), corners.size());
    for (uint32_t i = 0; i < items.size(); ++i) mesh.sourceIndices[i] = items[i].triangle;
    Hasher hasher;
    hasher.add(mesh.vertices, (mesh.byteCount - nodeBytes) & ~3u);
    mesh.hash = hasher.state;
    return true;
  }

  const MeshData data;
  /// Its spare capacity is the second buffer of the sort.
  Array<Item> items;
  Array<MeshNode> nodes;
  Array<Vec3> vertices;
  Array<uint8_t> corners;
  /// By the hash of a position: the last vertex that had that hash.
  uint32_t lastSeen[1u << kWeldTableBits] = {};
};

void dispose(Resource* resource) {
  auto* mesh = static_cast<Mesh*>(resource);
  release(mesh->nodes, mesh->byteCount);
  destroy(mesh);
}

}  // namespace

uint32_t createMesh(const MeshData& data, bool& hasArea) {
  Builder builder(data);
  Mesh* mesh = builder.collect(hasArea) ? create<Mesh>() : nullptr;
  if (mesh == nullptr) return kNoResource;
  mesh->dispose = dispose;
  if (builder.build(*mesh)) return addResource(mesh);
  dispose(mesh);
  return kNoResource;
}

}  // namespace scree

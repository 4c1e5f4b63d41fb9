#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "dice.hpp"
#include "mesh/surface.hpp"
#include "mesh/surface_bytes.hpp"
#include "mesh/triangle_memo.hpp"

using namespace scree;

namespace {

struct Soup {
  std::vector<Float3> positions;
  std::vector<uint32_t> indices;

  [[nodiscard]] uint32_t count() const { return indices.size() / 3; }
  [[nodiscard]] Vec3 corner(uint32_t triangle, uint32_t k) const {
    return positions[indices[3 * triangle + k]];
  }
  [[nodiscard]] uint32_t build(bool& hasArea) const {
    return createMesh({positions.data(), indices.data(), count()}, hasArea);
  }
};

/// Layouts that trees find hard: all in one place, on a lattice, in a line, and at every scale at once.
Soup randomSoup(Dice& dice, int most) {
  Soup soup;
  const int layout = dice.between(0, 6), vertices = dice.between(1, most);
  const float size = std::ldexp(1.0f, dice.between(-30, 20));
  for (int i = 0; i < vertices; ++i) {
    Vec3 point = dice.vector(-size, size);
    if (layout == 0) point = Vec3(dice.cellIn({Cell(0), Cell(2)}));
    if (layout == 1) point = Vec3(dice.cellIn({Cell(-8), Cell(8)})) * size;
    if (layout == 2) point = dice.vector(-1.0f, 1.0f) * std::ldexp(1.0f, 23 - i / 3 % 150);
    if (layout == 3) point = Vec3(kMaxCoordinate) - Vec3(dice.cellIn({Cell(0), Cell(9)}));
    if (layout == 4) point = {static_cast<float>(i), dice.oneIn(9) ? 1e-20f : 0.0f, 0.0f};
    soup.positions.push_back(point);
  }
  const int reach = dice.oneIn(2) ? 4 : vertices;
  for (int triangles = dice.between(1, 2 * most); triangles > 0; --triangles) {
    const int first = dice.between(0, vertices);
    for (int k = 0; k < 3; ++k) soup.indices.push_back((first + dice.between(0, reach)) % vertices);
  }
  return soup;
}

bool hasArea(const Soup& soup, uint32_t triangle) {
  using Exact = Vector3<double>;
  const Exact first(soup.corner(triangle, 0));
  const Exact u = Exact(soup.corner(triangle, 1)) - first, v = Exact(soup.corner(triangle, 2)) - first;
  return u.y * v.z != u.z * v.y || u.z * v.x != u.x * v.z || u.x * v.y != u.y * v.x;
}

uint32_t depthOf(const Mesh& mesh, uint32_t node) {
  uint32_t depth = 0;
  for (const uint32_t child : mesh.nodes[node].children) {
    if (child < BoxNode::kLeaf) depth = std::max(depth, depthOf(mesh, child));
  }
  return depth + 1;
}

/// Each triangle with an area that meets `box` is visited once, with its exact corners, by either kind of
/// search.
void checkSearches(const Mesh& mesh, const Soup& soup, const Aabb& box) {
  std::vector<int> visits(soup.count());
  bool exact = true;
  const auto count = [&](const TriangleBatch& batch) {
    for (uint32_t lanes = batch.lanes; lanes != 0; lanes &= lanes - 1) {
      const uint32_t lane = __builtin_ctz(lanes), triangle = batch.indices[lane];
      ++visits[triangle];
      for (int k = 0; k < 3; ++k)
        exact = exact && Vec3(batch.corners[k].x[lane], batch.corners[k].y[lane], batch.corners[k].z[lane]) ==
                             soup.corner(triangle, k);
    }
    return kHuge;
  };
  walk({&mesh}, {centerOf(box), halfOf(box), kZero, 0.0f}, count);
  walk({&mesh}, {centerOf(box) - kUp, halfOf(box), kUp, 2.0f}, count);
  for (uint32_t i = 0; i < soup.count(); ++i) {
    const Vec3 a = soup.corner(i, 0), b = soup.corner(i, 1), c = soup.corner(i, 2);
    const bool met = overlaps(box, {minOf(minOf(a, b), c), maxOf(maxOf(a, b), c)});
    exact = exact && (hasArea(soup, i) ? visits[i] == 2 || (!met && visits[i] < 2) : visits[i] == 0);
  }
  REQUIRE(exact);
}

/// A box that grazes a vertex with its own corner, on a way in any direction, visits each triangle that has
/// the vertex.
void checkGraze(const Mesh& mesh, const Soup& soup, Vec3 vertex, Vec3 direction, Dice& dice) {
  const Vec3 offset = dice.vector(-0.5f, 0.5f) * (dice.oneIn(2) ? largest(halfOf(mesh.bounds)) : 0.0f);
  std::vector<bool> visited(soup.count());
  walk({&mesh}, {vertex + offset - direction, absOf(offset), direction, kHuge},
       [&](const TriangleBatch& batch) {
         for (uint32_t lanes = batch.lanes; lanes != 0; lanes &= lanes - 1)
           visited[batch.indices[__builtin_ctz(lanes)]] = true;
         return kHuge;
       });
  uint32_t missed = 0;
  for (uint32_t i = 0; i < 3 * soup.count(); ++i)
    missed += soup.corner(i / 3, i % 3) == vertex && hasArea(soup, i / 3) && !visited[i / 3] ? 1 : 0;
  REQUIRE(missed == 0);
}

void fuzzBuilder(uint32_t seeds, int most) {
  const size_t before = allocatedBytes();
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    const Soup soup = randomSoup(dice, seed % 4 == 0 ? most : 40);
    bool anyHasArea = true;
    const uint32_t index = soup.build(anyHasArea);
    REQUIRE(anyHasArea == (index != kNoResource));
    if (!anyHasArea) {
      for (uint32_t i = 0; i < soup.count(); ++i) REQUIRE(!hasArea(soup, i));
      continue;
    }
    const Mesh& mesh = resourceAt<Mesh>(index);
    REQUIRE(depthOf(mesh, 0) <= kMaxTreeDepth);
    checkSearches(mesh, soup, around(kZero, Vec3(kMaxCoordinate)));
    for (int search = 0; search < 4; ++search) {
      const Vec3 corner = soup.corner(dice.between(0, static_cast<int>(soup.count())), 0);
      checkSearches(mesh, soup, {corner, corner});
      SurfaceHit hit;
      const Vec3 direction = unitOr(dice.vector(-1.0f, 1.0f), kUp);
      checkGraze(mesh, soup, corner, direction, dice);
      if (castRay({&mesh}, {corner - direction, kZero, direction, kHuge}, 0.0f, hit))
        REQUIRE((std::isfinite(hit.distance) &&
                 std::abs(length(normalOf(hit.corners[0], hit.corners[1], hit.corners[2])) - 1.0f) < 1e-3f));
    }

    ByteWriter writer;
    writeMesh(mesh, writer);
    ByteReader reader{writer.bytes.begin(), writer.bytes.end()};
    const uint32_t copy = readMesh(reader);
    REQUIRE(resourceAt<Mesh>(copy).hash == mesh.hash);
    REQUIRE(std::memcmp(resourceAt<Mesh>(copy).nodes.data(), mesh.nodes.data(),
                        sizeof(BoxNode) * mesh.nodes.size()) == 0);
    releaseResource(copy);
    releaseResource(index);
  }
  CHECK(allocatedBytes() == before);
}

}  // namespace

TEST_CASE("a mesh of any layout holds just its triangles, and comes back from its bytes the same") {
  fuzzBuilder(60, 1500);
}

TEST_CASE("the mesh builder survives thousands of hard layouts" * doctest::test_suite("long")) {
  fuzzBuilder(2000, 6000);
}

TEST_CASE("a memo gives every triangle that a box meets, in an order that no earlier search changes") {
  Dice dice(7);
  Soup soups[2];
  uint32_t meshes[2];
  for (int i = 0; i < 2; ++i) {
    // Crowded towards the origin, so that some boxes meet more than a memo holds.
    for (uint32_t corner = 0; corner < 1800; corner += 3) {
      const Vec3 place = dice.vector(-6.0f, 6.0f) * dice.real(0.0f, 1.0f);
      for (uint32_t k = 0; k < 3; ++k) {
        soups[i].positions.emplace_back(place + dice.vector(-0.3f, 0.3f));
        soups[i].indices.push_back(corner + k);
      }
    }
    bool anyHasArea = true;
    meshes[i] = soups[i].build(anyHasArea);
  }
  TriangleMemo kept{};
  SurfaceSearch search{kZero, Vec3(0.4f)};
  Vec3 scale(1.0f);
  int which = 0, few = 0, many = 0;
  for (int move = 0; move < 4000; ++move) {
    CAPTURE(move);
    search.center = dice.oneIn(30) ? dice.vector(-3.0f, 3.0f) : search.center + dice.vector(-0.1f, 0.1f);
    if (dice.oneIn(10)) search.half = dice.vector(0.05f, 0.8f);
    if (dice.oneIn(10)) scale = dice.vector(0.7f, 1.4f) * (dice.oneIn(2) ? 1.0f : -1.0f);
    if (dice.oneIn(10)) which = 1 - which;
    const auto listWith = [&](TriangleMemo& memo) {
      std::vector<uint32_t> list;
      memo.walk({&resourceAt<Mesh>(meshes[which]), nullptr, scale}, search, [&](const TriangleBatch& batch) {
        for (uint32_t lanes = batch.lanes; lanes != 0; lanes &= lanes - 1)
          list.push_back(batch.indices[__builtin_ctz(lanes)]);
        return 0.0f;
      });
      return list;
    };
    TriangleMemo fresh{};
    const std::vector<uint32_t> list = listWith(kept);
    REQUIRE(list == listWith(fresh));
    const Soup& soup = soups[which];
    int met = 0, found = 0;
    for (uint32_t i = 0; i < soup.count(); ++i) {
      const Vec3 a = soup.corner(i, 0) * scale, b = soup.corner(i, 1) * scale, c = soup.corner(i, 2) * scale;
      if (!overlaps(around(search.center, search.half), {minOf(minOf(a, b), c), maxOf(maxOf(a, b), c)}))
        continue;
      ++met;
      found += std::count(list.begin(), list.end(), i) == 1 ? 1 : 0;
    }
    REQUIRE(found == met);
    few += met > 0 && met < 4 ? 1 : 0;
    many += met > 24 ? 1 : 0;
  }
  CHECK(few > 100);
  CHECK(many > 100);
  for (const uint32_t mesh : meshes) releaseResource(mesh);
}

TEST_CASE("a mesh that runs out of memory at any point leaves nothing behind") {
  Dice dice(5);
  Soup soup;
  for (uint32_t i = 0; i < 900; ++i) {
    soup.positions.push_back(dice.vector(-1.0f, 1.0f));
    soup.indices.push_back(i);
  }
  const size_t before = allocatedBytes();
  uint32_t index = kNoResource;
  for (int64_t allowed = 0; index == kNoResource; ++allowed) {
    REQUIRE(allocatedBytes() <= before + 64);
    bool anyHasArea = true;
    failAllocationsAfter(allowed);
    index = soup.build(anyHasArea);
    failAllocationsAfter(-1);
    REQUIRE(anyHasArea);
  }
  releaseResource(index);
}

TEST_CASE("an edit of a shared height field copies only its tiles, and leaves the other version as it was") {
  const std::vector<float> heights(257 * 257, 1.0f);
  const size_t before = allocatedBytes();
  const uint32_t old = createHeightField(257, 257, heights.data());
  const size_t whole = allocatedBytes() - before;
  const uint64_t hash = resourceAt(old).hash;
  retainResource(old);
  const float raised = 5.0f;
  uint32_t edited = kNoResource;
  for (int64_t allowed = 0; edited == kNoResource; ++allowed) {
    REQUIRE(allocatedBytes() - before <= whole + 64);
    failAllocationsAfter(allowed);
    edited = setHeights(old, {64, 96, 1, 1}, &raised);
    failAllocationsAfter(-1);
  }
  // Four of the 64 tiles hold that sample.
  CHECK(allocatedBytes() - before - whole < 5 * sizeof(HeightTile));
  CHECK(heightOf(resourceAt<HeightField>(old), 64, 96) == 1.0f);
  CHECK(heightOf(resourceAt<HeightField>(edited), 64, 96) == 5.0f);
  CHECK(resourceAt(edited).hash != hash);
  CHECK(setHeights(edited, {64, 96, 1, 1}, heights.data()) == edited);
  CHECK(resourceAt(edited).hash == hash);
  for (const uint32_t index : {old, old, edited}) releaseResource(index);
  CHECK(allocatedBytes() == before);
}

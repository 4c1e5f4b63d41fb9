#include <doctest/doctest.h>

#include <cmath>
#include <vector>

#include "convex/general.hpp"
#include "dice.hpp"
#include "mesh/walk.hpp"

using namespace scree;

namespace {

/// Wider than a tile, and no multiple of four cells.
constexpr uint32_t kSamples = 39, kCells = kSamples - 1;

/// Rough ground with holes, as a height field and as a mesh of the same triangles.
struct Ground {
  std::vector<Float3> corners;
  uint32_t field, mesh;

  explicit Ground(Dice& dice) {
    std::vector<float> heights(size_t{kSamples} * kSamples);
    for (float& height : heights) height = dice.real(-0.4f, 0.4f);
    std::vector<uint32_t> holes(size_t{2} * kCells), indices;
    for (uint32_t row = 0; row < kCells; ++row) {
      for (uint32_t column = 0; column < kCells; ++column) {
        if (dice.oneIn(12)) {
          holes[2 * row + column / 32] |= 1u << column % 32;
          continue;
        }
        for (const uint32_t corner : {0, 2, 1, 3, 1, 2}) {
          const uint32_t x = column + corner % 2, z = row + corner / 2;
          indices.push_back(corners.size());
          corners.emplace_back(static_cast<float>(x), heights[z * kSamples + x], static_cast<float>(z));
        }
      }
    }
    bool hasArea = true;
    field = createHeightField(kSamples, kSamples, heights.data(), holes.data());
    mesh = createMesh({corners.data(), indices.data(), static_cast<uint32_t>(indices.size() / 3)}, hasArea);
  }
};

/// Names a triangle of the ground, whatever the order of its corners.
uint32_t placeOf(Vec3 sumOfCorners) {
  const auto x = static_cast<uint32_t>(std::lround(sumOfCorners.x)),
             z = static_cast<uint32_t>(std::lround(sumOfCorners.z));
  return 2 * (z / 3 * kCells + x / 3) + x % 3 - 1;
}

/// How often a search visits each place.
std::vector<int> visitsOf(const Surface& surface, const SurfaceSearch& search) {
  std::vector<int> visits(size_t{2} * kCells * kCells);
  walk(surface, search, [&](const TriangleBatch& batch) {
    const Vec3x4 sums = batch.corners[0] + batch.corners[1] + batch.corners[2];
    for (uint32_t lanes = batch.lanes; lanes != 0; lanes &= lanes - 1)
      ++visits.at(placeOf(laneOf(sums, __builtin_ctz(lanes)) / surface.scale));
    return 0.0f;
  });
  return visits;
}

}  // namespace

TEST_CASE("a search that is cut down to a box or a capsule visits every triangle near that, once") {
  Dice dice(11);
  const Ground ground(dice);
  int near = 0, visited = 0, visitedUncut = 0;
  for (int trial = 0; trial < 300; ++trial) {
    CAPTURE(trial);
    const Vec3 signs(dice.cellIn({Cell(0), Cell(2)}) * 2 - 1), scale = dice.vector(0.3f, 1.5f) * signs;
    // One in five covers too many cells for the short way to them.
    const float most = dice.oneIn(5) ? 8.0f : 1.5f, reach = dice.real(0.0f, 0.2f);
    const Geometry shape = dice.oneIn(2) ? makeBox(dice.vector(0.05f, most))
                                         : makeCapsule(dice.real(0.05f, 0.6f), dice.real(0.1f, most));
    const Vec3 axis = dice.vector(-1.0f, 1.0f);
    const Transform pose{
        Vec3(dice.real(-1.0f, 39.0f), dice.real(-1.0f, 1.0f), dice.real(-1.0f, 39.0f)) * scale,
        normalized({dice.real(-1.0f, 1.0f), axis.x, axis.y, axis.z})};
    const SurfaceSearch uncut{pose.position, extentsOf(shape, pose.rotation) + reach};
    SurfaceSearch search = uncut;
    search.radius = shape.radius + reach;
    search.fitCore(toMatrix(pose.rotation), shape.half);

    const Surface surfaces[] = {{nullptr, &resourceAt<HeightField>(ground.field), scale},
                                {&resourceAt<Mesh>(ground.mesh), nullptr, scale}};
    for (const Surface& surface : surfaces) {
      std::vector<int> visits = visitsOf(surface, search);
      for (const int count : visitsOf(surface, uncut)) visitedUncut += count;
      int wrong = 0;
      for (size_t first = 0; first < ground.corners.size(); first += 3) {
        const Vec3 a = ground.corners[first], b = ground.corners[first + 1], c = ground.corners[first + 2];
        const Triangle triangle{{a * scale, b * scale, c * scale}, normalOf(a * scale, b * scale, c * scale)};
        int& count = visits[placeOf(a + b + c)];
        const bool isNear = length(triangle.corners[0] - pose.position) < outerRadius(shape) + 3.0f &&
                            proximityOf(shape, pose, triangle, kUp, kHuge).separation.gap < reach - 1e-4f;
        wrong += count > 1 || (isNear && count == 0) ? 1 : 0;
        near += isNear ? 1 : 0;
        visited += count;
        count = 0;
      }
      // What is left was in a hole.
      for (const int count : visits) wrong += count;
      REQUIRE(wrong == 0);
    }
  }
  CHECK(near > 5000);
  CHECK(visited < 0.8 * visitedUncut);
  releaseResource(ground.field);
  releaseResource(ground.mesh);
}

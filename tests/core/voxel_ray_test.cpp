#include <algorithm>
#include <cmath>

#include "voxel_support.hpp"
#include "voxels/ray.hpp"

namespace scree::voxel_test {
namespace {

constexpr float kNoLimit = __builtin_inff();

/// When a ray enters `box` grown by `margin`; infinite if it never does.
double entry(const Vec3& start, const Vec3& direction, const Aabb& box, double margin) {
  double enter = 0.0, leave = INFINITY;
  for (int axis = 0; axis < 3; ++axis) {
    const double a = (box.min[axis] - margin - start[axis]) / direction[axis];
    const double b = (box.max[axis] + margin - start[axis]) / direction[axis];
    enter = std::max(enter, std::min(a, b));
    leave = std::min(leave, std::max(a, b));
  }
  return enter <= leave ? enter : INFINITY;
}

struct Cast {
  Cast(const Grid& grid, const Vec3& start, const Vec3& direction, float reach = kNoLimit)
      : found(castGridRay(grid, Cell(0), start.lanes(), toFloat4(unitOr(direction, kUp)), reach, nullptr,
                          hit)) {}
  [[nodiscard]] bool hits(float distance, const Vec3& normal) const {
    return found && !hit.inside && std::abs(hit.distance - distance) <= 1e-6f * distance &&
           toVec3(hit.normal) == normal;
  }

  GridHit hit;
  bool found;
};

}  // namespace

TEST_CASE("voxels: rays match a test of every block") {
  Dice dice(8);
  BlockSet wet;
  wet.add(0);
  wet.add(kWater);
  wet.add(kStair);
  int hits = 0, insides = 0, misses = 0;
  for (int run = 0; run < 6; ++run) {
    const Cell center = kCenters[run % 3];
    const bool filtered = run >= 4;
    PlainGrid plain = scatter(dice, center, run == 0 ? kStone : kPost);
    Grid grid;
    load(grid, plain);
    defineBlockTypes(grid);
    std::vector<Aabb> solid;
    forEachCell(plain.range, [&](const Cell& cell) {
      const uint8_t block = plain[cell];
      if (block == 0 || (filtered ? !wet.has(block) : block == kWater)) return;
      const Vec3 corner(cell - center);
      for (const Aabb& part : partsOf(block)) solid.push_back({corner + part.min, corner + part.max});
    });

    for (int round = 0; round < 900; ++round) {
      CAPTURE(run);
      CAPTURE(round);
      // Half of the rays start on borders and pass through edges and corners.
      const bool aligned = dice.oneIn(2);
      Vec3 direction = aligned ? Vec3(dice.cellIn({Cell(-2), Cell(3)})) : dice.vector(-1, 1);
      if (dice.oneIn(5))
        direction[dice.between(0, 3)] =
            std::ldexp(dice.real(-1, 1), -dice.between(10, dice.oneIn(2) ? 30 : 145));
      direction = unitOr(direction, kUp);
      Vec3 start = aligned ? 0.5f * Vec3(dice.cellIn({Cell(-56), Cell(56)})) : dice.vector(-28, 28);
      if (dice.oneIn(4)) start -= direction * dice.real(0, 1e5f);
      const float reach = dice.oneIn(3) ? dice.real(0, 30) : kNoLimit;

      // The hit lies between those on blocks a little larger and a little smaller.
      double earliest = INFINITY, latest = INFINITY;
      for (const Aabb& box : solid) {
        const double grown = entry(start, direction, box, 3e-4);
        if (grown >= latest) continue;
        earliest = std::min(earliest, grown);
        latest = std::min(latest, entry(start, direction, box, -3e-4));
      }
      GridHit hit;
      if (!castGridRay(grid, center, start.lanes(), toFloat4(direction), reach, filtered ? &wet : nullptr,
                       hit)) {
        REQUIRE(latest >= reach);
        ++misses;
        continue;
      }
      REQUIRE(hit.distance >= earliest * (1 - 1e-6));
      REQUIRE(hit.distance <= std::min<double>(reach, latest * (1 + 1e-6)));
      REQUIRE(hit.block == plain.get(hit.cell));
      const Vec3 point = start + direction * hit.distance, corner(hit.cell - Cell4(center));
      REQUIRE(overlaps(widened({corner, corner + 1.0f}, 3e-4f + 1e-6f * hit.distance), {point, point}));
      if (hit.inside) {
        REQUIRE((hit.distance == 0.0f && toVec3(hit.normal) == -direction));
        ++insides;
        continue;
      }
      ++hits;
      REQUIRE((lengthSquared(toVec3(hit.normal)) == 1.0f && dot(toVec3(hit.normal), direction) < 0.0f));
      if (aligned || filtered || hit.distance > 100.0f) continue;
      REQUIRE(isSolidAt(grid, center, point - 1e-4f * toVec3(hit.normal)));
      REQUIRE_FALSE(isSolidAt(grid, center, point + 1e-4f * toVec3(hit.normal)));
    }
  }
  CHECK(hits > 500);
  CHECK(insides > 100);
  CHECK(misses > 500);
}

TEST_CASE("voxels: a ray that starts on a face misses it going along or away, and hits it going in") {
  for (const uint8_t block : {kStone, kSlab}) {
    Grid grid;
    defineBlockTypes(grid);
    const float top = block == kSlab ? 0.5f : 1.0f;
    fill(grid, {{-16, 0, -16}, {16, 1, 16}}, block);
    for (const float side : {1.0f, -1.0f}) {
      const Vec3 start(0.0f, side > 0.0f ? top : 0.0f, 3.0f), out(0.0f, side, 0.0f);
      CHECK_FALSE(Cast(grid, start, out).found);
      CHECK_FALSE(Cast(grid, start, {1, 0, 0}).found);
      CHECK_FALSE(Cast(grid, start, {-1, 0, -1}).found);
      CHECK_FALSE(Cast(grid, start - 1e-6f * out, {1, side, 0}).found);
      CHECK(Cast(grid, start, -out, 0.0f).hits(0.0f, out));
      CHECK(Cast(grid, start, {-1, -side, 1}).hits(0.0f, out));
      CHECK(Cast(grid, start - 0.01f * out, out).hit.inside);
    }
  }
}

TEST_CASE("voxels: rays along borders and through edges find no crack") {
  Grid grid;
  fill(grid, {{-40, -4, -40}, {40, 0, 40}}, kStone);
  for (const float x : {0.0f, 16.0f, -16.0f, 1.0f}) CHECK(Cast(grid, {x, 5, -x}, -kUp).hits(5.0f, kUp));
  CHECK(Cast(grid, {0, 5, 0}, {1, -1, 1}).hits(5.0f * std::sqrt(3.0f), kUp));
  CHECK(Cast(grid, {-50, -2, 0}, {1, 0, 0}).hits(10.0f, {-1, 0, 0}));
  CHECK(Cell(Cast(grid, {1e-9f, 5, -1e-9f}, -kUp).hit.cell) == Cell(0, -1, -1));
  CHECK_FALSE(Cast(grid, {0, 5, 0}, {1, 0, 1e-30f}).found);

  for (int i = 0; i < 8; ++i) fill(grid, {{i, 0, 7 - i}, {i + 1, 1, 8 - i}}, kStone);
  CHECK(Cast(grid, {0, 0.5f, 0}, {1, 0, 1}).hit.distance == doctest::Approx(4.0f * std::sqrt(2.0f)));
  CHECK(Cast(grid, {8, 0.5f, 8}, {-1, 0, -1}).hit.distance == doctest::Approx(4.0f * std::sqrt(2.0f)));
}

TEST_CASE("voxels: a ray that is almost parallel to a border crosses it where it should") {
  Dice dice(9);
  Grid grid;
  // The first only widens the bounds, so that the ray walks the whole way.
  fill(grid, {{-4000, 40, -40}, {-3999, 41, 40}}, kStone);
  fill(grid, {{4000, -2000, -40}, {4001, 2000, 40}}, kStone);
  for (int round = 0; round < 2000; ++round) {
    const float drift = std::ldexp(dice.real(-1, 1), -dice.between(10, 40));
    const Vec3 start(-3990.5f, 0.5f, -drift * dice.real(0, 7000));
    const Vec3 direction = unitOr({1.0f, dice.real(-0.2f, 0.2f), drift}, kUp);
    const Cast cast(grid, start, direction);
    const double distance = (4000.0 - start.x) / direction.x;
    REQUIRE(cast.hits(static_cast<float>(distance), {-1, 0, 0}));
    REQUIRE(cast.hit.cell[2] == std::floor(start.z + direction.z * distance));
    REQUIRE(std::abs(cast.hit.cell[1] + 0.5 - (start.y + direction.y * distance)) < 0.501);
  }
}

TEST_CASE("voxels: a ray reaches just as far as its limit, from any distance") {
  Grid grid;
  fill(grid, {{3, -1, 3}, {4, 0, 4}}, kStone);
  fill(grid, {Cell(-kMaxCell), Cell(1 - kMaxCell)}, kStone);
  for (const float height : {0.25f, 5.0f, 3e4f, 1e7f, 1e13f}) {
    const Cast cast(grid, {3.5f, height, 3.5f}, -kUp, height);
    CHECK(cast.hits(height, kUp));
    CHECK(Cell(cast.hit.cell) == Cell(3, -1, 3));
    CHECK_FALSE(Cast(grid, {3.5f, height, 3.5f}, -kUp, 0.9999f * height).found);
  }
  CHECK(Cast(grid, {-3e6f, -0.5f, 3.5f}, {1, 0, 0}).hits(3e6f + 3.0f, {-1, 0, 0}));
  CHECK_FALSE(Cast(grid, {-1e30f, 1e30f, 0}, {1, -1, 0.5f}).found);
}

}  // namespace scree::voxel_test

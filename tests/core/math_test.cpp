#include <doctest/doctest.h>

#include <cmath>

#include "dice.hpp"
#include "math/functions.hpp"
#include "solver/bodies/rotation.hpp"

namespace scree {
namespace {

TEST_CASE("the core's own functions agree with libm") {
  Dice dice(1);
  for (int round = 0; round < 20'000; ++round) {
    const float x = dice.real(-12.0f, 12.0f), y = dice.real(-12.0f, 12.0f);
    REQUIRE(std::abs(arcTangent(y, x) - std::atan2(y, x)) < 1e-6f);
    REQUIRE(std::abs(cosine(x) - std::cos(x)) < 1e-6f);
    REQUIRE(std::abs(sine(x) - std::sin(x)) < 2e-6f);
    REQUIRE(std::abs(decay(std::abs(x)) / std::exp(-std::abs(x)) - 1.0f) < 1e-6f);
  }
  CHECK(arcTangent(0.0f, 0.0f) == 0.0f);
  CHECK(decay(0.0f) == 1.0f);
  CHECK(decay(1e18f) == 0.0f);
}

TEST_CASE("the lesser and the greater of a number and NaN is the first of them") {
  const float nan = std::nanf("");
  CHECK(minOf(1.0f, nan) == 1.0f);
  CHECK(maxOf(1.0f, nan) == 1.0f);
  CHECK(std::isnan(minOf(nan, 1.0f)));
  CHECK(std::isnan(maxOf(nan, 1.0f)));
}

TEST_CASE("a rotation vector turns a quaternion by its length") {
  for (const float angle : {1e-4f, 0.1f, 0.8f, 2.0f, 2.7f, 3.0f, kPi}) {
    const Float4 q = turned(kIdentity.lanes(), Float4{0.0f, angle, 0.0f, 0.0f});
    CHECK(2.0f * std::atan2(q[1], q[3]) == doctest::Approx(angle).epsilon(2e-6));
    CHECK(std::hypot(q[1], q[3]) == doctest::Approx(1.0f).epsilon(1e-6));
  }
}

TEST_CASE("a quaternion keeps its unit length through a hundred thousand turns") {
  for (const float angle : {1e-9f, 1e-3f, 0.7f, 2.7f}) {
    Float4 q = kIdentity.lanes();
    float worst = 0.0f;
    for (int i = 0; i < 100'000; ++i) {
      q = turned(q, Float4{0.48f, -0.6f, 0.64f, 0.0f} * angle);
      worst = maxOf(worst, absOf(sqrtOf(dot(Quat::of(q), Quat::of(q))) - 1.0f));
    }
    CHECK(worst < 1e-6f);
  }
}

}  // namespace
}  // namespace scree

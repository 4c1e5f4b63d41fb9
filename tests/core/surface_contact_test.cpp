#include "collision/surface_contact.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <vector>

#include "convex/distance.hpp"
#include "convex/hull_builder.hpp"
#include "dice.hpp"
#include "mesh/mesh.hpp"
#include "triangles.hpp"

using namespace scree;

namespace {

/// Four closed cubes around the origin, with their tops at y = 0.
Geometry makeCubes() {
  std::vector<Float3> positions;
  for (int cube = 0; cube < 4; ++cube) {
    for (const char* face : {"046062", "137175", "015054", "267273", "023031", "457476"}) {
      for (int k = 0; k < 6; ++k) {
        const int bits = face[k] - '0';
        positions.emplace_back(
            Vec3(Cell((bits & 1) - cube % 2, (bits >> 1 & 1) - 1, (bits >> 2) - cube / 2)));
      }
    }
  }
  bool hasArea = true;
  return {ShapeKind::Mesh, Vec3(1.0f), 0.0f, createMesh({positions.data(), nullptr, 48}, hasArea)};
}

/// Within 2⁻ⁿ of zero, for some n in a range.
Vec3 nearZero(Dice& dice, int low, int high) {
  const float size = std::ldexp(1.0f, -dice.between(low, high));
  return dice.vector(-size, size);
}

/// Cells of 0.3 m over 4.8 m, with corners up to `roughness` above or below zero.
std::vector<Triangle> makeHills(Dice& dice, float roughness) {
  constexpr int kCells = 16;
  Vec3 corners[kCells + 1][kCells + 1];
  std::vector<Triangle> triangles;
  for (int x = 0; x <= kCells; ++x) {
    for (int z = 0; z <= kCells; ++z) {
      corners[x][z] =
          0.3f * (Vec3(Cell(x, 0, z)) - Vec3(8.0f, 0.0f, 8.0f)) + kUp * dice.real(-roughness, roughness);
      if (x == 0 || z == 0) continue;
      triangles.push_back(triangleOf(corners[x - 1][z - 1], corners[x - 1][z], corners[x][z - 1]));
      triangles.push_back(triangleOf(corners[x][z], corners[x][z - 1], corners[x - 1][z]));
    }
  }
  return triangles;
}

Geometry makeMesh(const std::vector<Triangle>& triangles) {
  std::vector<Float3> positions;
  for (const Triangle& triangle : triangles)
    positions.insert(positions.end(), triangle.corners, triangle.corners + 3);
  bool hasArea = true;
  return {ShapeKind::Mesh, Vec3(1.0f), 0.0f,
          createMesh({positions.data(), nullptr, static_cast<uint32_t>(triangles.size())}, hasArea)};
}

float gapTo(const std::vector<Triangle>& triangles, const Geometry& shape, const Transform& pose) {
  float gap = kHuge;
  for (const Triangle& triangle : triangles) gap = minOf(gap, separationOf(shape, pose, triangle).gap);
  return gap;
}

/// A box, or a hull of 5 to 30 points on an ellipsoid. The caller releases a hull's resource.
Geometry makePolyhedron(Dice& dice) {
  const Vec3 half = dice.vector(0.1f, 0.45f);
  if (dice.oneIn(3)) return makeBox(half);
  std::vector<Float3> points(dice.between(5, 31));
  for (Float3& point : points) point = unitOr(dice.vector(-1.0f, 1.0f), kUp);
  return makeHull(createHull(points.data(), points.size(), kMaxHullVertices), half);
}

/// Any rotation, or one that has a face within a few degrees of level.
Quat restingRotation(Dice& dice, const Geometry& shape) {
  const Vec3 any = dice.vector(-1.0f, 1.0f);
  if (dice.oneIn(3)) return normalized(Quat(dice.real(-1.0f, 1.0f), any.x, any.y, any.z));
  Face face;
  visitConvex(shape, [&](auto kind) { kind.supportFace({unitOr(any, kUp), kZero, 1.0f}, face); });
  const Vec3 axis = cross(face.normal, -kUp), tilt = nearZero(dice, 4, 16);
  return normalized(Quat(1.0f, tilt.x, dice.real(-1.0f, 1.0f), tilt.z) *
                    Quat(1.0001f - face.normal.y, axis.x + 1e-6f, axis.y, axis.z));
}

/// Lowers a shape until it is `wanted` from the triangles, and returns the gap that it then has.
float lower(const std::vector<Triangle>& triangles, const Geometry& shape, float wanted, Transform& pose) {
  pose.position.y = 1.0f;
  for (;;) {
    const float gap = gapTo(triangles, shape, pose);
    if (gap < wanted + 1e-4f) return gap;
    pose.position.y -= gap - wanted;
  }
}

const Patch& deepestPatch(const PatchSet& contact) {
  const Patch* deepest = contact.patches;
  for (uint32_t i = 1; i < contact.count; ++i)
    deepest = deepestOf(contact.patches[i]) < deepestOf(*deepest) ? contact.patches + i : deepest;
  return *deepest;
}

/// Two triangles.
void addQuad(std::vector<Triangle>& triangles, const Vec3& corner, const Vec3& side, const Vec3& other) {
  triangles.push_back(triangleOf(corner, corner + side, corner + other));
  triangles.push_back(triangleOf(corner + side + other, corner + other, corner + side));
}

/// Whether a point that touches has this normal, within 2°, at `x` along the world's axis, within 2 cm.
bool bearsAt(const PatchSet& contact, const Vec3& normal, float x) {
  bool found = false;
  for (uint32_t i = 0; i < contact.count; ++i) {
    const Patch& patch = contact.patches[i];
    for (uint32_t k = 0; k < patch.count && dot(patch.normal, normal) > 0.9994f; ++k)
      found =
          found || (std::abs(patch.points[k].position.x - x) < 0.02f && patch.points[k].separation < kSlop);
  }
  return found;
}

}  // namespace

TEST_CASE("a shape that rests anywhere over buried walls is pushed as by a plane") {
  const Geometry cubes = makeCubes();
  const Geometry shapes[] = {makeSphere(0.25f), makeCapsule(0.2f, 0.2f), makeBox({0.3f, 0.25f, 0.2f}),
                             makeCylinder(0.2f, 0.3f), makeCone(0.3f, 0.25f)};
  Dice dice(1);
  for (int trial = 0; trial < 40000; ++trial) {
    const Geometry& shape = shapes[trial % 5];
    // Upright or lying, with a trace of tilt, and with its middle or its rim very near a seam.
    const float yaw = dice.oneIn(2) ? 0.0f : dice.real(-1.0f, 1.0f);
    const Vec3 tilt = nearZero(dice, 10, 24);
    const Quat rotation =
        normalized(Quat(1.0f, tilt.x, yaw, tilt.z) * Quat(1.0f, dice.oneIn(2) ? 1.0f : 0.0f, 0.0f, 0.0f));
    const float height = -std::ldexp(1.0f, -dice.between(10, 18));
    Vec3 position = 0.4f * nearZero(dice, 0, 20);
    if (dice.oneIn(2)) position.z = dice.real(-0.5f, 0.5f);
    if (dice.oneIn(2)) position.x = 0.1f * position.x - reachAlong(shape, rotation, {1.0f, 0.0f, 0.0f});
    position.y = reachAlong(shape, rotation, -kUp) + height;

    PatchSet contact;
    collideSurface({cubes, {}, nullptr}, shape, {position, rotation}, kContactMargin, 0.0f, contact);
    const Patch& patch = contact.patches[0];
    CAPTURE(trial);
    CHECK(contact.count == 1);
    CHECK(length(patch.normal - kUp) < 2e-3f);
    CHECK(std::abs(deepestOf(patch) - height) < kSeamWidth);
  }
  releaseResource(cubes.resource);
}

TEST_CASE("a ball or a capsule on hills has its true depth, and a gap that is no more than the true one") {
  Dice dice(2);
  int touching = 0;
  for (const float roughness : {0.002f, 0.02f, 0.1f}) {
    const std::vector<Triangle> hills = makeHills(dice, roughness);
    const Geometry mesh = makeMesh(hills);
    for (int trial = 0; trial < 400; ++trial) {
      const float radius = dice.real(0.05f, 0.4f);
      const Geometry shape = dice.oneIn(3) ? makeSphere(radius) : makeCapsule(radius, dice.real(0.01f, 0.8f));
      // Lying nearly level, and lowered until it is near.
      Transform pose{dice.vector(-0.8f, 0.8f), normalized(Quat(1.0f, 0.0f, dice.real(-1.0f, 1.0f), 0.0f) *
                                                          Quat(1.0f, dice.real(0.95f, 1.05f), 0.0f, 0.0f))};
      pose.position.y = 1.0f;
      const float wanted = dice.oneIn(4) ? dice.real(0.0f, 0.3f) : dice.real(-0.01f, 0.015f);
      for (int round = 0; round < 3; ++round) pose.position.y -= gapTo(hills, shape, pose) - wanted;
      const float truth = gapTo(hills, shape, pose);

      PatchSet contact;
      const float gap = collideSurface({mesh, {}, nullptr}, shape, pose, kContactMargin, 0.2f, contact);
      CAPTURE(roughness);
      CAPTURE(trial);
      if (contact.count == 0) CHECK(gap < truth + 1e-5f);
      if (truth > kSlop) continue;
      ++touching;
      float deepest = kHuge;
      for (uint32_t i = 0; i < contact.count; ++i) deepest = minOf(deepest, deepestOf(contact.patches[i]));
      CHECK(std::abs(deepest - truth) < kSeamWidth);
    }
    releaseResource(mesh.resource);
  }
  CHECK(touching > 400);
}

TEST_CASE("a box or a hull on hills has its true depth and normal") {
  Dice dice(5);
  int untrue = 0;
  for (const float roughness : {0.0f, 0.002f, 0.008f, 0.02f}) {
    const std::vector<Triangle> hills = makeHills(dice, roughness);
    const Geometry mesh = makeMesh(hills);
    for (int trial = 0; trial < 250; ++trial) {
      const Geometry shape = makePolyhedron(dice);
      Transform pose{dice.vector(-0.8f, 0.8f), restingRotation(dice, shape)};
      const float truth = lower(hills, shape, dice.real(-0.002f, 0.004f), pose);
      PatchSet contact;
      collideSurface({mesh, {}, nullptr}, shape, pose, kContactMargin, 0.0f, contact);
      CAPTURE(roughness);
      CAPTURE(trial);
      REQUIRE(contact.count > 0);
      const Patch& patch = deepestPatch(contact);
      CHECK(std::abs(deepestOf(patch) - truth) < kSeamWidth);
      // Some triangle that is as near has that normal, within a degree. A near tie can make it a neighbour's.
      float alike = 0.0f;
      for (const Triangle& triangle : hills) {
        const Separation separation = separationOf(shape, pose, triangle);
        if (separation.gap < truth + kSeamWidth) alike = maxOf(alike, dot(separation.normal, patch.normal));
      }
      untrue += alike > 0.99985f ? 0 : 1;
      if (roughness == 0.0f) CHECK((contact.count == 1 && length(patch.normal - kUp) < 1e-5f));
      if (shape.kind == ShapeKind::Hull) releaseResource(shape.resource);
    }
    releaseResource(mesh.resource);
  }
  CHECK(untrue < 20);
}

TEST_CASE("a box or a hull in the air over hills has a gap that is no more than the true one") {
  Dice dice(6);
  const std::vector<Triangle> hills = makeHills(dice, 0.05f);
  const Geometry mesh = makeMesh(hills);
  for (int trial = 0; trial < 400; ++trial) {
    const Geometry shape = makePolyhedron(dice);
    Transform pose{dice.vector(-0.8f, 0.8f), restingRotation(dice, shape)};
    const float truth = lower(hills, shape, dice.real(0.0f, 0.15f), pose);
    PatchSet contact;
    CAPTURE(trial);
    CHECK(collideSurface({mesh, {}, nullptr}, shape, pose, kContactMargin, 0.4f, contact) < truth + 1e-4f);
    if (truth < kSlop) CHECK(contact.count > 0);
    if (shape.kind == ShapeKind::Hull) releaseResource(shape.resource);
  }
  releaseResource(mesh.resource);
}

TEST_CASE("a long box that lies level over hills is known to clear their tops") {
  constexpr float kRoughness = 0.03f, kClearance = 0.3f;
  Dice dice(7);
  const Geometry mesh = makeMesh(makeHills(dice, kRoughness)), chassis = makeBox({0.9f, 0.3f, 2.0f});
  for (int trial = 0; trial < 20; ++trial) {
    const Transform pose{kUp * (kRoughness + kClearance + chassis.half.y),
                         normalized(Quat(1.0f, 0.0f, dice.real(-1.0f, 1.0f), 0.0f))};
    PatchSet contact;
    CHECK(collideSurface({mesh, {}, nullptr}, chassis, pose, kContactMargin, 0.4f, contact) >
          kClearance - 1e-4f);
  }
  releaseResource(mesh.resource);
}

TEST_CASE("a box whose edges run along seams bears on its four corners") {
  Dice dice(6);
  const Geometry floor = makeMesh(makeHills(dice, 0.0f));
  for (int trial = 0; trial < 2000; ++trial) {
    const Vec3 half = 0.15f * Vec3(dice.cellIn({Cell4(1), Cell4(4)})), turn = nearZero(dice, 16, 30);
    const Vec3 corner = 0.3f * Vec3(Cell(dice.between(-4, 2), 0, dice.between(-4, 2)));
    PatchSet contact;
    collideSurface({floor, {}, nullptr}, makeBox(half),
                   {corner + half + nearZero(dice, 16, 30), normalized(Quat(1.0f, turn.x, turn.y, turn.z))},
                   kContactMargin, 0.0f, contact);
    CAPTURE(trial);
    REQUIRE(contact.count == 1);
    REQUIRE(contact.patches[0].count == 4);
    Vec3 sum = kZero;
    // A patch keeps a point until another is better by 5%.
    const float slack = 0.1f * length(half);
    for (const ContactPoint& point : contact.patches[0].points) {
      CHECK(length(absOf(point.position) - half) < slack);
      sum += point.position;
    }
    CHECK(length(sum + kUp * (4.0f * half.y)) < slack);
  }
  releaseResource(floor.resource);
}

TEST_CASE("a box or a hull meets the open edge of a sheet, alone or over a floor") {
  Dice dice(7);
  for (const bool hasFloor : {false, true}) {
    std::vector<Triangle> sheets;
    addQuad(sheets, {-2.0f, 0.0f, -2.0f}, {0.0f, 0.0f, 4.0f}, {2.0f, 0.0f, 0.0f});
    if (hasFloor) addQuad(sheets, {-2.0f, -0.03f, -2.0f}, {0.0f, 0.0f, 4.0f}, {4.0f, 0.0f, 0.0f});
    const Geometry mesh = makeMesh(sheets);
    for (int trial = 0; trial < 1000; ++trial) {
      const Geometry shape = makePolyhedron(dice);
      Transform pose{{dice.real(-0.2f, 0.9f * innerRadius(shape)), 0.0f, 0.0f}, restingRotation(dice, shape)};
      const float truth = lower(sheets, shape, 0.001f, pose);
      PatchSet contact;
      collideSurface({mesh, {}, nullptr}, shape, pose, kContactMargin, 0.0f, contact);
      CAPTURE(hasFloor);
      CAPTURE(trial);
      REQUIRE(contact.count > 0);
      CHECK(std::abs(deepestOf(deepestPatch(contact)) - truth) < kSeamWidth);
      if (shape.kind == ShapeKind::Hull) releaseResource(shape.resource);
    }
    releaseResource(mesh.resource);
  }
}

TEST_CASE("a box or a hull on a floor meets a tilted sheet that reaches in under its side") {
  constexpr float kDepth = 0.03f;
  Dice dice(8);
  int met = 0;
  for (int trial = 0; trial < 600; ++trial) {
    std::vector<Triangle> triangles;
    addQuad(triangles, {-4.0f, 0.0f, -4.0f}, {0.0f, 0.0f, 8.0f}, {8.0f, 0.0f, 0.0f});
    const Geometry shape = makePolyhedron(dice);
    Transform pose{kZero, restingRotation(dice, shape)};
    lower(triangles, shape, dice.real(0.0f, 0.01f), pose);
    // Its tip comes along -x until it is `kDepth` deep, if it is low enough for that.
    const Vec3 tip(1.0f, dice.real(0.05f, 0.2f), dice.real(-0.1f, 0.1f));
    const float rise = dice.real(-0.04f, 0.4f), roll = dice.real(-0.1f, 0.1f);
    Triangle sheet =
        triangleOf(tip, tip + Vec3(1.0f, rise + roll, -0.5f), tip + Vec3(1.0f, rise - roll, 0.5f));
    const auto gapToSheet = [&] { return separationOf(shape, pose, sheet).gap; };
    while (gapToSheet() > -kDepth && sheet.corners[0].x > 0.0f)
      sheet = sheet.relativeTo({0.002f, 0.0f, 0.0f});
    if (gapToSheet() <= -kDepth) {
      triangles.push_back(sheet);
      const Geometry mesh = makeMesh(triangles);
      PatchSet contact;
      collideSurface({mesh, {}, nullptr}, shape, pose, kContactMargin, 0.0f, contact);
      CAPTURE(trial);
      REQUIRE(contact.count > 0);
      CHECK(deepestOf(deepestPatch(contact)) < kSlop - kDepth);
      ++met;
      releaseResource(mesh.resource);
    }
    if (shape.kind == ShapeKind::Hull) releaseResource(shape.resource);
  }
  CHECK(met > 300);
}

TEST_CASE("a tilted box meets the rim of a bent sheet with its steep side") {
  const Vec3 ridge(0.001f, 0.015f, 0.0f), along(2.0f, 0.0f, 0.0f);
  const std::vector<Triangle> roof{triangleOf(ridge, ridge + along, ridge + Vec3(0.0f, -0.026f, -1.0f)),
                                   triangleOf(ridge, ridge + Vec3(0.0f, -0.026f, 1.0f), ridge + along)};
  const Geometry mesh = makeMesh(roof), cube = makeBox(Vec3(0.5f));
  // Turned by 30° about z, with its lowest edge through the origin.
  const Quat rotation(0.9659258f, 0.0f, 0.0f, -0.2588190f);
  const Transform pose{rotate(rotation, Vec3(-0.5f, 0.5f, 0.0f)), rotation};
  const float truth = gapTo(roof, cube, pose);
  REQUIRE(truth < -kSlop);
  PatchSet contact;
  collideSurface({mesh, {}, nullptr}, cube, pose, kContactMargin, 0.0f, contact);
  REQUIRE(contact.count > 0);
  CHECK(std::abs(deepestOf(deepestPatch(contact)) - truth) < kSeamWidth);
  releaseResource(mesh.resource);
}

TEST_CASE("a lying capsule bears on each thing that holds it") {
  const Geometry capsule = makeCapsule(0.2f, 1.0f);
  const Transform pose{{0.0f, 0.1999f, 0.0f}, normalized(Quat(1.0f, 0.0f, 0.0f, 1.0f))};
  const Vec3 across(0.0f, 0.0f, 4.0f);
  std::vector<Triangle> triangles;
  PatchSet contact;
  const auto collide = [&] {
    const Geometry mesh = makeMesh(triangles);
    collideSurface({mesh, {}, nullptr}, capsule, pose, kContactMargin, 0.0f, contact);
    releaseResource(mesh.resource);
  };
  SUBCASE("a table that it overhangs") {
    addQuad(triangles, {-3.0f, 0.0f, -2.0f}, {3.4f, 0.0f, 0.0f}, across);
    collide();
    CHECK(bearsAt(contact, kUp, -1.0f));
    CHECK(bearsAt(contact, kUp, 0.4f));
    CHECK_FALSE(bearsAt(contact, kUp, 1.0f));
  }
  SUBCASE("a table whose edge is just short of its end") {
    addQuad(triangles, {-3.0f, 0.0f, -2.0f}, {3.92f, 0.0f, 0.0f}, across);
    collide();
    CHECK(contact.count == 1);
    CHECK(bearsAt(contact, kUp, 0.92f));
  }
  SUBCASE("a ledge, beside a wall of many quads") {
    addQuad(triangles, {-3.0f, 0.0f, -2.0f}, {3.67f, 0.0f, 0.0f}, across);
    for (int quad = -12; quad < 12; ++quad)
      addQuad(triangles, {0.125f * static_cast<float>(quad), 0.0f, 0.2f}, {0.125f, 0.0f, 0.0f}, kUp);
    collide();
    CHECK(bearsAt(contact, kUp, -1.0f));
    CHECK(bearsAt(contact, kUp, 0.67f));
  }
  SUBCASE("two low ridges") {
    for (const float x : {-0.6f, 0.3f}) {
      for (const float side : {-0.45f, 0.45f})
        addQuad(triangles, {x, 0.0f, -2.0f}, {side, -0.04f, 0.0f}, across);
    }
    collide();
    CHECK(bearsAt(contact, kUp, -0.6f));
    CHECK(bearsAt(contact, kUp, 0.3f));
  }
  SUBCASE("a floor, and the end of a wall at its side") {
    addQuad(triangles, {-3.0f, 0.0f, -2.0f}, {6.0f, 0.0f, 0.0f}, across);
    addQuad(triangles, {0.3f, 0.0f, 0.202f}, {2.0f, 0.0f, 0.2f}, kUp);
    collide();
    CHECK(bearsAt(contact, kUp, -1.0f));
    CHECK(bearsAt(contact, kUp, 1.0f));
    CHECK(bearsAt(contact, {0.0f, 0.0f, -1.0f}, 0.3f));
  }
}

TEST_CASE("a rod that leans on a ledge bears on its edge, however little it is rolled") {
  const auto about = [](int axis, float angle) {
    const Vec3 part = alongAxis(axis, std::sin(0.5f * angle));
    return Quat(std::cos(0.5f * angle), part.x, part.y, part.z);
  };
  Dice dice(5);
  const Geometry rod = makeBox({1.0f, 0.03f, 0.03f});
  for (int trial = 0; trial < 500; ++trial) {
    const Quat pitch = about(2, dice.real(-0.6f, -0.2f));
    const Quat rotation = pitch * about(1, dice.real(-0.5f, 0.5f)) * about(0, nearZero(dice, 4, 12).x);
    const Vec3 normal = rotate(pitch, kUp);
    std::vector<Triangle> triangles;
    addQuad(triangles, {0.0f, 0.0f, -0.5f}, {-1.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 1.0f});
    addQuad(triangles, {0.0f, 0.0f, -0.5f}, {0.0f, 0.0f, 1.0f}, {0.0f, -2.0f, 0.0f});
    Transform pose{rotate(rotation, Vec3(dice.real(0.2f, 0.7f), 0.035f, 0.0f)), rotation};
    pose.position = pose.position - normal * (gapTo(triangles, rod, pose) + 1e-4f);
    // The floor, under its foot.
    const float low = pose.position.y - extentsOf(rod, rotation).y + 1e-4f;
    addQuad(triangles, {0.0f, low, -3.0f}, {0.0f, 0.0f, 6.0f}, {4.0f, 0.0f, 0.0f});
    const Geometry mesh = makeMesh(triangles);
    PatchSet contact;
    collideSurface({mesh, {}, nullptr}, rod, pose, kContactMargin, 0.0f, contact);
    bool bears = false;
    for (uint32_t i = 0; i < contact.count; ++i) {
      const Patch& patch = contact.patches[i];
      bears = bears || (dot(patch.normal, normal) > 0.995f && std::abs(deepestOf(patch)) < 6e-4f);
    }
    REQUIRE(bears);
    releaseResource(mesh.resource);
  }
}

TEST_CASE("a ball or a capsule feels one plane on a slope of small triangles and slivers") {
  Dice dice(3);
  const Quat tilt = normalized(Quat(1.0f, 0.1f, 0.3f, 0.07f));
  const Vec3 normal = rotate(tilt, kUp);
  for (const float cell : {0.07f, 0.125f, 2.0f}) {
    std::vector<Triangle> triangles;
    const int cells = static_cast<int>(2.0f / cell);
    for (int x = -cells; x < cells; ++x) {
      for (int z = -cells; z < cells; ++z)
        addQuad(triangles, Vec3(Cell(x, 0, z)) * cell, {cell, 0.0f, 0.0f}, {0.0f, 0.0f, cell});
    }
    // As fills a T-junction: its corners are in line but for rounding.
    if (cells == 1)
      triangles.push_back(triangleOf({0.0f, 0.0f, -2.0f}, {0.0f, 0.0f, 0.3f}, {0.0f, 0.0f, 2.0f}));
    for (Triangle& triangle : triangles) triangle.turn(tilt);
    const Geometry mesh = makeMesh(triangles);
    for (int trial = 0; trial < 300; ++trial) {
      const float radius = dice.real(0.2f, 0.7f);
      const Geometry shape = dice.oneIn(2) ? makeSphere(radius) : makeCapsule(0.5f * radius, 0.1f);
      Vec3 place = dice.vector(-0.3f, 0.3f);
      place.y = shape.half.y + shape.radius - 1e-3f;
      PatchSet contact;
      collideSurface({mesh, {}, nullptr}, shape, {rotate(tilt, place), tilt}, kContactMargin, 0.4f, contact);
      CAPTURE(cell);
      CAPTURE(trial);
      CHECK(contact.count == 1);
      CHECK(length(contact.patches[0].normal - normal) < 2e-3f);
      CHECK(std::abs(deepestOf(contact.patches[0]) + 1e-3f) < 1e-4f);
    }
    releaseResource(mesh.resource);
  }
}

#include "collision/box.hpp"
#include "collision/general.hpp"
#include "collision/surface_test.hpp"
#include "convex/distance.hpp"

// Most contacts are of a shape's lowest point well within a triangle, and those are taken at once. The shape
// meets the other near triangles as it would any convex shape, the deepest first. A triangle whose contact is
// on a seam counts with its face alone.
namespace scree {
namespace {

using xyz::dot;

constexpr uint32_t kMaxCandidates = 96;
/// Of 0.8°. A round rim is clipped as a polygon, which is exact only on the plane that it rests on.
constexpr float kRimCosine = 0.9999f;
/// Of the angle between two faces that make a corner.
constexpr float kCornerCosine = 0.9f;

/// In the order in which candidates take their turns.
enum class Stage : uint32_t { Unmeasured, Measured, OnSeam, Done };

struct Candidate {
  /// Its unit normal, on the side of the shape's centre.
  Float4 face;
  /// With a corner in each lane, and the first again in the last.
  Vec3x4 corners;
  /// The unit normals of its edges, within its plane, and their distances from the origin.
  Vec4x4 sides;
  Triangle triangle;
  Stage stage;
  /// Of the shape's lowest point, over the triangle's plane.
  float height;
  /// Its contact as a convex shape. Until that is measured, they are the best guess and its gap.
  float gap;
  Patch patch;
  /// Once measured: whether the contact's normal is the face's.
  bool isFlat;

  [[nodiscard]] Float4 heightsAlong(Float4 direction) const { return dot(corners, splat(toVec3(direction))); }
  /// A face wins a near tie, since its normal is exact.
  [[nodiscard]] float rank() const { return isFlat ? gap - 0.1f * kSeamWidth : gap; }
  [[nodiscard]] bool precedes(const Candidate& other) const {
    return stage != other.stage ? stage < other.stage : rank() < other.rank();
  }
  [[nodiscard]] Float4 side(uint32_t index) const { return laneOf(sides.xyz(), index).lanes(); }
};

class Collector {
 public:
  // NOLINTNEXTLINE(*-member-init): candidates are filled as they come
  explicit Collector(SurfaceTest& test)
      : test(test),
        convex(test.convex),
        core(convex.geometry, kZero, convex.axes),
        margin(test.margin),
        gap(margin),
        contact(test.contact) {}

  void collect() {
    forEachTriangle(test.surface,
                    {test.center, test.extents + margin, kZero, 0.0f, core.outerRadius + margin},
                    [this](const Triangle& triangle, uint32_t /*index*/) {
                      consider(triangle);
                      return 0.0f;
                    });
    collideCandidates();
    test.gap = gap;
  }

 private:
  [[nodiscard]] Float4 lowestAlong(Float4 normal) const {
    return (isIsotropic(convex.geometry) ? Float4{} : core.support(-normal)) - normal * core.radius;
  }
  void add(const Patch& patch) { addPatch(contact, patch, convex.geometry); }

  /// False if a unit normal shows that the shape is clear of the triangle. It is kept if it is the best
  /// guess.
  [[gnu::noinline]] bool isNear(Candidate& candidate, Float4 normal) const {
    const float apart = dot(lowestAlong(normal), normal) - largest(candidate.heightsAlong(normal));
    if (apart > candidate.gap) {
      candidate.gap = apart;
      candidate.patch.normal = toVec3(normal);
    }
    return apart <= margin;
  }

  /// Whether the way from the centre to a point behind the triangle's plane passes through the triangle. A
  /// long shape can also reach round its edge.
  [[gnu::noinline]] static bool pierces(const Candidate& candidate, Float4 point) {
    const Float4 crossing = point * (1.0f - candidate.height / dot(point, candidate.face));
    return largest(dot(candidate.sides.xyz(), splat(toVec3(crossing))) - candidate.sides.w) < 0.0f;
  }

  void consider(const Triangle& triangle) {
    const Float4 normal = triangle.normal.lanes();
    const bool isBehind = dot(normal, triangle.corners[0].lanes()) > 0.0f;
    if (isBehind && test.surface.oneSided) return;
    const Float4 face = isBehind ? -normal : normal, lowest = lowestAlong(face);
    const float height = dot(lowest - triangle.corners[0].lanes(), face);
    if (height > margin) return;
    if (candidateCount == kMaxCandidates) collideCandidates();
    Candidate& candidate = candidates[candidateCount];
    const Vec3x4 from = candidate.corners =
        transpose(triangle.corners[0].lanes(), triangle.corners[1].lanes(), triangle.corners[2].lanes(),
                  triangle.corners[0].lanes())
            .xyz();
    const auto following = [](Float4 lanes) { return shuffle<1, 2, 0, 1>(lanes, lanes); };
    Vec3x4 sides =
        cross(Vec3x4{following(from.x), following(from.y), following(from.z)} - from, splat(toVec3(normal)));
    sides = sides * (1.0f / sqrtOf(dot(sides, sides) + 1e-36f));
    candidate.sides = {sides.x, sides.y, sides.z, dot(sides, from)};
    // How far the lowest point is beyond each edge.
    const Float4 beyonds = dot(sides, splat(toVec3(lowest))) - candidate.sides.w;
    const float beyond = largest(beyonds);
    candidate.face = face;
    candidate.triangle = triangle;
    candidate.stage = Stage::Unmeasured;
    candidate.gap = candidate.height = height;
    candidate.patch.normal = toVec3(face);
    if (beyond < minOf(height, -kSlop) && (height > -kSlop || pierces(candidate, lowest)) &&
        addFace(candidate, face, -kHuge, height + kSeamWidth))
      return;
    const Float4 outward = candidate.side(__builtin_ctz(laneBits(beyonds == beyond) | 4));
    if (!isNear(candidate, face * kTiltCosine + outward * kTiltSine)) return;
    // A wall under the floor is parted from the shape by the normal of its top edge.
    if (candidate.gap < -kSlop && !isNear(candidate, outward)) return;
    if (dot(face, candidates[0].face) < kCornerCosine) hasCorner = true;
    ++candidateCount;
  }

  [[gnu::noinline]] void collideCandidates() {
    Candidate* waiting[kMaxCandidates];
    uint32_t count = 0;
    for (uint32_t first = 0; first < candidateCount || count > 0;) {
      // All are measured first, in any order. The deepest of the earliest stage comes next.
      uint32_t next = count;
      if (first < candidateCount) {
        waiting[count++] = &candidates[first++];
      } else {
        next = 0;
        for (uint32_t i = 1; i < count; ++i) next = waiting[i]->precedes(*waiting[next]) ? i : next;
      }
      Candidate& candidate = *waiting[next];
      candidate.stage = joinsEarlier(candidate) ? Stage::Done : takeTurn(candidate);
      if (candidate.stage == Stage::Done) waiting[next] = waiting[--count];
    }
    candidateCount = 0;
  }

  /// Returns its next stage.
  Stage takeTurn(Candidate& candidate) {
    Patch& patch = candidate.patch;
    if (candidate.stage == Stage::Unmeasured) {
      if (isIsotropic(convex.geometry)) {
        const Separation separation = separationOf(convex.geometry, {}, candidate.triangle);
        setSinglePoint(patch, separation.normal, separation.normal * -core.radius, separation.gap);
        candidate.gap = separation.gap;
      } else {
        candidate.gap =
            collideGeneral(Core(candidate.triangle), core, Vec3(patch.normal), false, margin, patch);
      }
      gap = minOf(gap, candidate.gap);
      candidate.isFlat = dot(patch.normal.lanes(), candidate.face) > 0.9999995f;
      return candidate.gap <= margin && patch.count > 0 ? Stage::Measured : Stage::Done;
    }
    if (candidate.stage == Stage::Measured) {
      // Seams come last, since a legal contact may yet hide them.
      if ((hasCorner || !candidate.isFlat) && isSeam(candidate)) return Stage::OnSeam;
      add(patch);
      return Stage::Done;
    }
    // Over a crack, or sunk deep into a seam, the shape has no other contact that is nearly as close.
    bool needed = true;
    for (uint32_t i = 0; i < contact.count; ++i) {
      if (deepestOf(contact.patches[i]) <= maxOf(candidate.gap, 0.5f * candidate.gap) + kSlop) needed = false;
    }
    // A face that is far deeper than any true overlap is a side that the shape only leans past.
    const float least = needed && candidate.gap < 0.0f ? -kHuge : 2.0f * minOf(gap, 0.0f) - kSlop;
    if (!addFace(candidate, candidate.face, least, margin) && needed) add(patch);
    return Stage::Done;
  }

  /// Adds the points on the triangle's face, with `normal`, if their least separation is from `least` to
  /// `most`.
  [[gnu::noinline]] bool addFace(const Candidate& candidate, Float4 normal, float least, float most) {
    Face faces[2];
    uint32_t count = 1;
    faces[0].points[0] = Float4{};
    if (!isIsotropic(convex.geometry)) {
      core.supportFace(toVec3(-candidate.face), core, faces[0]);
      count = faces[0].count;
    }
    for (uint32_t i = 0; i < 3; ++i) {
      count =
          clip(faces[i % 2].points, count, candidate.side(i), candidate.sides.w[i], faces[1 - i % 2].points);
      if (count == 0) return false;
    }
    ContactPoint points[kMaxClipped];
    uint32_t kept = 0;
    float deepest = kHuge;
    for (uint32_t i = 0; i < count; ++i) {
      const Float4 point = faces[1].points[i];
      const float separation =
          dot(point - candidate.triangle.corners[0].lanes(), candidate.face) - core.radius;
      points[kept] = {toVec3(point - normal * core.radius), separation};
      kept += separation <= margin ? 1 : 0;
      deepest = minOf(deepest, separation);
    }
    if (deepest < least || deepest > minOf(most, margin)) return false;
    gap = minOf(gap, maxOf(deepest, candidate.gap));
    Patch patch;
    patch.normal = toVec3(normal);
    keepBestPoints(points, kept, patch);
    add(patch);
    return true;
  }

  /// Rule 1. Returns whether the triangle is done with, as it lies behind an earlier contact or continues its
  /// plane.
  bool joinsEarlier(Candidate& candidate) {
    for (uint32_t i = 0; i < contact.count; ++i) {
      const Patch& earlier = contact.patches[i];
      const Float4 normal = earlier.normal.lanes();
      const float plane = dot(deepestOnSurface(earlier), normal);
      const Float4 heights = candidate.heightsAlong(normal) - plane;
      const bool isBehind = largest(heights) <= kSeamWidth;
      // A face that is turned little carries on the surface if it starts from the plane or is under the
      // shape. One that falls away must be turned still less, or its far points would crowd out those on the
      // ridge.
      const float least = isFrustum(convex.geometry) ? kRimCosine : (isBehind ? kSameNormal : kTiltCosine);
      // A ramp whose plane cuts deep into the shape may end in an open edge under its side.
      const bool startsFromPlane =
          smallest(heights) <= kSeamWidth && (isBehind || candidate.height > -kContactMargin);
      const bool continues =
          dot(candidate.face, normal) >= least && (startsFromPlane || candidate.height > -kSeamWidth);
      if (!continues && !isBehind) continue;
      if (isBehind && isIsotropic(convex.geometry)) return true;
      if (continues) {
        addFace(candidate, isBehind ? normal : candidate.face, -kHuge, margin);
      } else if (candidate.stage == Stage::Unmeasured) {
        return false;
      } else if (dot(candidate.patch.normal.lanes(), normal) >= kSameNormal) {
        candidate.patch.normal = earlier.normal;
        add(candidate.patch);
      }
      return true;
    }
    return false;
  }

  /// Rule 2, at the patch's deepest point. The shape's centre must rise out of the plane, too.
  [[nodiscard]] bool isSeam(const Candidate& candidate) const {
    const Float4 normal = candidate.patch.normal.lanes();
    Float4 offset = deepestOnSurface(candidate.patch);
    // The shortest way out for a tip that has pierced a triangle can be through it.
    if (dot(offset, normal) > 0.0f) return true;
    float width = kSeamWidth;
    if (hasCorner) {
      // The floor over a buried wall is as far above the point as the shape has sunk.
      width += clampOf(-candidate.gap, 0.0f, kSlop);
      // Clipping may leave a point some way beyond a sharp tip of the triangle.
      offset += normal * kSeamWidth;
      const Separation away = separationOf(makeSphere(0.0f), {toVec3(offset), kIdentity}, candidate.triangle);
      offset -= away.normal.lanes() * away.gap;
    }
    // A normal that was taken from a face of the shape is not quite square to the edge that this lies on. The
    // edge itself would seem to rise, so the test takes the normal that is.
    const Float4 heights = candidate.heightsAlong(normal);
    const uint32_t highest = __builtin_ctz(laneBits(heights == largest(heights)) | 4);
    const Float4 edge = candidate.triangle.corners[highest].lanes() - offset;
    const float rise = dot(edge, normal), squared = dot(edge, edge) + kSlop * kSlop;
    return test.isSeam(offset, rise > 0.0f && rise < kSeamWidth ? normal - edge * (rise / squared) : normal,
                       width);
  }

  SurfaceTest& test;
  const Convex& convex;
  const Core core;
  const float margin;
  /// The least of any triangle that was measured.
  float gap;
  PatchSet& contact;
  /// Whether candidates meet at a sharp angle. Then even a face may be on a seam, as a buried wall's is.
  bool hasCorner = false;
  uint32_t candidateCount = 0;
  Candidate candidates[kMaxCandidates];
};

}  // namespace

void collideTriangles(SurfaceTest& test) { Collector(test).collect(); }

}  // namespace scree

#include "convex/pen.hpp"

#include "math/functions.hpp"

namespace scree {

void Pen::box(Vec3 center, Vec3 half) const {
  for (int edge = 0; edge < 12; ++edge) {
    const int axis = edge / 4;
    Vec3 corner = half;
    if ((edge & 1) != 0) at(corner, (axis + 1) % 3) *= -1.0f;
    if ((edge & 2) != 0) at(corner, (axis + 2) % 3) *= -1.0f;
    line(center + corner, center + corner - alongAxis(axis, 2.0f * at(half, axis)));
  }
}

void Pen::arc(Vec3 center, Vec3 start, Vec3 middle) const {
  constexpr int kSegments = 8;
  Vec3 last = center + start;
  for (int i = 1; i <= kSegments; ++i) {
    const float angle = kPi * static_cast<float>(i) / kSegments;
    const Vec3 next = center + start * cosine(angle) + middle * sine(angle);
    line(last, next);
    last = next;
  }
}

}  // namespace scree

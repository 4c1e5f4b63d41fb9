#pragma once

#include <cassert>
#include <cstddef>
#include <type_traits>

#include "math/float4.hpp"

// Moves fields between four records and the four lanes of vectors. Records keep fields that are read together
// side by side, so that each record costs one 16-byte load or store:
//
//   const Vec4x4 rotation = gather<&BodyPose::rotation>(poses);
//   const auto [inertiaScale, reach] = gather<&BodyMass::inertiaScale, &BodyMass::reach>(masses);
//   scatter<&BodyMotion::linearVelocity, &BodyMotion::restTime>(motions, velocity, restTime);
namespace scree {

// For the loop that follows. Unrolling most would only add to the download; small matrices need it.
#ifdef __clang__
#define SCREE_KEEP_LOOP _Pragma("nounroll")
#define SCREE_UNROLL _Pragma("unroll")
#else
#define SCREE_KEEP_LOOP
#define SCREE_UNROLL
#endif

/// A `Float3` and the number that follows it in its record, of four records.
struct VectorAndScalar {
  Vec3x4 vector;
  Float4 scalar;
};

/// The 16 bytes that begin at `addressOf(item)`, of four items. For elements of arrays and nested fields.
template <class Item, class AddressOf>
SCREE_INLINE Vec4x4 gatherFrom(Item* const (&items)[4], const AddressOf& addressOf) {
  return transpose(load4(addressOf(*items[0])), load4(addressOf(*items[1])), load4(addressOf(*items[2])),
                   load4(addressOf(*items[3])));
}

template <class Item, class AddressOf>
SCREE_INLINE void scatterTo(Item* const (&items)[4], const AddressOf& addressOf, const Vec4x4& lanes) {
  const Vec4x4 records = transpose(lanes.x, lanes.y, lanes.z, lanes.w);
  store4(addressOf(*items[0]), records.x);
  store4(addressOf(*items[1]), records.y);
  store4(addressOf(*items[2]), records.z);
  store4(addressOf(*items[3]), records.w);
}

/// Whether the fields follow each other in `item` with no gap, and fill 16 bytes.
template <auto First, auto... Rest, class Item>
[[nodiscard]] bool arePacked(const Item& item) {
  static_assert((sizeof(item.*First) + ... + sizeof(item.*Rest)) == sizeof(Float4));
  const char* next = reinterpret_cast<const char*>(&(item.*First)) + sizeof(item.*First);
  const auto follows = [&](const auto& field) {
    const bool adjacent = reinterpret_cast<const char*>(&field) == next;
    next += sizeof field;
    return adjacent;
  };
  return (follows(item.*Rest) && ...);
}

/// One field: a `Float4` for a float, a `Mask4` for an integer or enum, a `Vec3x4` for a `Float3` (which must
/// not be the record's last field), and a `Vec4x4` for a field of 16 bytes.
template <auto Field, class Item>
SCREE_INLINE auto gather(Item* const (&items)[4]) {
  using Type = std::remove_cvref_t<decltype(items[0]->*Field)>;
  if constexpr (std::is_same_v<Type, float>) {
    return Float4{items[0]->*Field, items[1]->*Field, items[2]->*Field, items[3]->*Field};
  } else if constexpr (sizeof(Type) <= sizeof(int32_t)) {
    return Mask4{static_cast<int32_t>(items[0]->*Field), static_cast<int32_t>(items[1]->*Field),
                 static_cast<int32_t>(items[2]->*Field), static_cast<int32_t>(items[3]->*Field)};
  } else if constexpr (std::is_same_v<Type, Float3>) {
    return gatherFrom(items, [](const Item& item) { return &(item.*Field); }).xyz();
  } else {
    static_assert(sizeof(Type) == sizeof(Float4));
    return gatherFrom(items, [](const Item& item) { return &(item.*Field); });
  }
}

/// A `Float3` and the float after it.
template <auto Vector, auto Scalar, class Item>
SCREE_INLINE VectorAndScalar gather(Item* const (&items)[4]) {
  static_assert(sizeof(items[0]->*Vector) == sizeof(Float3));
  assert((arePacked<Vector, Scalar>(*items[0])));
  const Vec4x4 lanes = gatherFrom(items, [](const Item& item) { return &(item.*Vector); });
  return {lanes.xyz(), lanes.w};
}

/// Four fields of four bytes in a row. `bitsOf` recovers one that is not a float.
template <auto X, auto Y, auto Z, auto W, class Item>
SCREE_INLINE Vec4x4 gather(Item* const (&items)[4]) {
  assert((arePacked<X, Y, Z, W>(*items[0])));
  return gatherFrom(items, [](const Item& item) { return &(item.*X); });
}

/// Writes a float field.
template <auto Field, class Item>
SCREE_INLINE void scatter(Item* const (&items)[4], Float4 lanes) {
  for (int lane = 0; lane < 4; ++lane) items[lane]->*Field = lanes[lane];
}

/// Writes x, y and z of a `Float4` field, and leaves its fourth number meaningless.
template <auto Field, class Item>
SCREE_INLINE void scatter(Item* const (&items)[4], const Vec3x4& v) {
  const Float4 low = shuffle<0, 4, 1, 5>(v.x, v.y), high = shuffle<2, 6, 3, 7>(v.x, v.y);
  items[0]->*Field = shuffle<0, 1, 4, 5>(low, v.z);
  items[1]->*Field = shuffle<2, 3, 6, 7>(low, shuffle<0, 0, 1, 1>(v.z, v.z));
  items[2]->*Field = shuffle<0, 1, 6, 7>(high, v.z);
  items[3]->*Field = shuffle<2, 3, 6, 7>(high, shuffle<2, 2, 3, 3>(v.z, v.z));
}

/// Writes a field of 16 bytes.
template <auto Field, class Item>
SCREE_INLINE void scatter(Item* const (&items)[4], const Vec4x4& lanes) {
  static_assert(sizeof(items[0]->*Field) == sizeof(Float4));
  scatterTo(items, [](Item& item) { return &(item.*Field); }, lanes);
}

/// Writes a `Float3` and the float after it.
template <auto Vector, auto Scalar, class Item>
SCREE_INLINE void scatter(Item* const (&items)[4], const Vec3x4& vector, Float4 scalar) {
  static_assert(sizeof(items[0]->*Vector) == sizeof(Float3));
  assert((arePacked<Vector, Scalar>(*items[0])));
  scatterTo(items, [](Item& item) { return &(item.*Vector); }, {vector.x, vector.y, vector.z, scalar});
}

/// Zero where the magnitude is `least` or less. Wasm cannot flush denormals, which are very slow, so a number
/// that decays is cut off before it becomes one.
SCREE_INLINE Float4 snapped(Float4 x, float least) { return keep(absOf(x) > least, x); }
SCREE_INLINE Vec3x4 snapped(const Vec3x4& v, float least) {
  return {snapped(v.x, least), snapped(v.y, least), snapped(v.z, least)};
}

}  // namespace scree

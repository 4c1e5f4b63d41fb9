#pragma once

#include <type_traits>

#include "math/lanes.hpp"

// Vectors, quaternions and matrices, with their operators. As with a float, one that is not given a value has
// none. The order of the operations here is part of what makes results the same on every machine.
namespace scree {

// Wasm passes and returns a struct in a register only if it has a single member. So there, the names of the
// lanes are Clang's properties, which have no address, and not a second member of a union.
#define SCREE_LANE(Type, name, index)                                       \
  [[nodiscard]] SCREE_INLINE Type get_##name() const { return all[index]; } \
  SCREE_INLINE Type set_##name(Type value) { return all[index] = value; }   \
  __declspec(property(get = get_##name, put = set_##name)) Type name

template <class V>
struct Packed;

/// Its operators work on each component. It fills a SIMD register, whose last lane holds anything.
template <class T>
struct Vector3 {
  using V = Vector3;
  using Lanes [[gnu::vector_size(4 * sizeof(T))]] = T;

#ifdef __wasm__
  Lanes all;
  SCREE_LANE(T, x, 0);
  SCREE_LANE(T, y, 1);
  SCREE_LANE(T, z, 2);
#else
  union {
    Lanes all;
    struct {
      T x, y, z;
    };
  };
#endif

  Vector3() = default;
  SCREE_INLINE constexpr Vector3(T x, T y, T z) : all{x, y, z, 0} {}
  SCREE_INLINE constexpr explicit Vector3(T each) : all{each, each, each, each} {}
  template <class U>
  SCREE_INLINE constexpr explicit Vector3(const Vector3<U>& v) : all(__builtin_convertvector(v.all, Lanes)) {}
  template <class U>
  SCREE_INLINE explicit Vector3(const Packed<Vector3<U>>& v) : Vector3(Vector3<U>::of(v.lanes())) {}

  /// A component by its address, and so with no branch.
  SCREE_INLINE T& operator[](int axis) { return reinterpret_cast<T*>(this)[axis]; }
  // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.UndefReturn): the analyser does not follow lanes
  SCREE_INLINE T operator[](int axis) const { return reinterpret_cast<const T*>(this)[axis]; }

  [[nodiscard]] SCREE_INLINE Lanes lanes() const { return all; }
  [[nodiscard]] SCREE_INLINE Lanes lanes(T last) const {
    Lanes copy = all;
    copy[3] = last;
    return copy;
  }
  SCREE_INLINE static V of(Lanes lanes) {
    V v;
    v.all = lanes;
    return v;
  }

  SCREE_INLINE friend V operator+(const V& a, const V& b) { return of(a.lanes() + b.lanes()); }
  SCREE_INLINE friend V operator-(const V& a, const V& b) { return of(a.lanes() - b.lanes()); }
  SCREE_INLINE friend V operator*(const V& a, const V& b) { return of(a.lanes() * b.lanes()); }
  SCREE_INLINE friend V operator/(const V& a, const V& b) { return of(a.lanes() / b.lanes(1)); }
  SCREE_INLINE friend V operator+(const V& a, T b) { return of(a.lanes() + b); }
  SCREE_INLINE friend V operator-(const V& a, T b) { return of(a.lanes() - b); }
  SCREE_INLINE friend V operator*(const V& a, T b) { return of(a.lanes() * b); }
  SCREE_INLINE friend V operator/(const V& a, T b) { return of(a.lanes() / b); }
  SCREE_INLINE friend V operator+(T a, const V& b) { return of(a + b.lanes()); }
  SCREE_INLINE friend V operator-(T a, const V& b) { return of(a - b.lanes()); }
  SCREE_INLINE friend V operator*(T a, const V& b) { return of(a * b.lanes()); }
  SCREE_INLINE friend V operator/(T a, const V& b) { return of(a / b.lanes(1)); }
  /// Subtracts from zero, so that no component becomes -0.
  SCREE_INLINE friend V operator-(const V& a) { return T{0} - a; }
  SCREE_INLINE friend bool operator==(const V& a, const V& b) {
    const auto differs = a.lanes() != b.lanes();
    if constexpr (sizeof(T) == 4)
      return (laneBits(differs) & 7) == 0;
    else
      return (differs[0] | differs[1] | differs[2]) == 0;
  }

  SCREE_INLINE V& operator+=(const V& b) { return *this = *this + b; }
  SCREE_INLINE V& operator-=(const V& b) { return *this = *this - b; }
  SCREE_INLINE V& operator*=(const V& b) { return *this = *this * b; }
  SCREE_INLINE V& operator/=(const V& b) { return *this = *this / b; }
  SCREE_INLINE V& operator+=(T b) { return *this = *this + b; }
  SCREE_INLINE V& operator-=(T b) { return *this = *this - b; }
  SCREE_INLINE V& operator*=(T b) { return *this = *this * b; }
  SCREE_INLINE V& operator/=(T b) { return *this = *this / b; }
};

/// A vector with no fourth number, for records, saves and what TypeScript reads. It converts to and from
/// `Vector3`, whose operators serve it too.
template <class T>
struct Packed<Vector3<T>> {
  using V = Vector3<T>;
  T x, y, z;

  Packed() = default;
  SCREE_INLINE constexpr Packed(T x, T y, T z) : x(x), y(y), z(z) {}
  SCREE_INLINE constexpr Packed(const V& v) {
    if (std::is_constant_evaluated()) {
      x = v.all[0], y = v.all[1], z = v.all[2];
    } else {
      __builtin_memcpy(this, &v, sizeof(Packed));
    }
  }
  SCREE_INLINE operator V() const { return V::of(lanes()); }

  SCREE_INLINE T& operator[](int axis) { return reinterpret_cast<T*>(this)[axis]; }
  SCREE_INLINE T operator[](int axis) const { return reinterpret_cast<const T*>(this)[axis]; }
  [[nodiscard]] SCREE_INLINE V::Lanes lanes(T last = 0) const {
    typename V::Lanes all{0, 0, 0, last};
    __builtin_memcpy(&all, this, sizeof(Packed));
    return all;
  }

  SCREE_INLINE Packed& operator+=(const V& b) { return *this = *this + b; }
  SCREE_INLINE Packed& operator-=(const V& b) { return *this = *this - b; }
  SCREE_INLINE Packed& operator*=(T b) { return *this = *this * b; }
};

using Vec3 = Vector3<float>;
using Float3 = Packed<Vec3>;
using Cell = Vector3<int>;
using PackedCell = Packed<Cell>;

template <class T>
SCREE_INLINE T& at(Vector3<T>& v, int axis) {
  return v[axis];
}
template <class T>
SCREE_INLINE T at(const Vector3<T>& v, int axis) {
  return v[axis];
}
SCREE_INLINE float& at(Float3& v, int axis) { return v[axis]; }
SCREE_INLINE float at(const Float3& v, int axis) { return v[axis]; }
SCREE_INLINE Cell operator&(Cell cell, int mask) { return Cell::of(cell.lanes() & mask); }

/// Stored x, y, z, w, but constructed from w, x, y, z.
struct Quat {
#ifdef __wasm__
  using Lanes [[gnu::vector_size(16), gnu::aligned(4)]] = float;
  Lanes all;
  SCREE_LANE(float, x, 0);
  SCREE_LANE(float, y, 1);
  SCREE_LANE(float, z, 2);
  SCREE_LANE(float, w, 3);
  SCREE_INLINE constexpr Quat(float w, float x, float y, float z) : all{x, y, z, w} {}
#else
  float x, y, z, w;
  SCREE_INLINE constexpr Quat(float w, float x, float y, float z) : x(x), y(y), z(z), w(w) {}
#endif
  Quat() = default;

  [[nodiscard]] SCREE_INLINE Float4 lanes() const { return load4(this); }
  SCREE_INLINE static Quat of(Float4 lanes) { return __builtin_bit_cast(Quat, lanes); }

  /// The rotation `q`, then `p`.
  SCREE_INLINE friend Quat operator*(Quat p, Quat q) { return of(product(p.lanes(), q.lanes())); }
  SCREE_INLINE friend Quat operator*(Quat q, float s) { return of(q.lanes() * s); }
  SCREE_INLINE friend Quat operator+(Quat p, Quat q) { return of(p.lanes() + q.lanes()); }
  SCREE_INLINE friend Quat operator-(Quat q) { return of(-q.lanes()); }
  SCREE_INLINE friend bool operator==(Quat p, Quat q) { return laneBits(p.lanes() != q.lanes()) == 0; }

 private:
  /// (u, a) (v, b) = (a v + b u + u × v, a b - u · v)
  SCREE_SHARED static Float4 product(Float4 p, Float4 q) {
    const Float4 signs{1.0f, 1.0f, 1.0f, -1.0f};
    return splatLane<3>(p) * q + signs * (shuffle<0, 1, 2, 0>(p, p) * shuffle<3, 3, 3, 0>(q, q)) +
           signs * (shuffle<1, 2, 0, 1>(p, p) * shuffle<2, 0, 1, 1>(q, q)) -
           shuffle<2, 0, 1, 2>(p, p) * shuffle<1, 2, 0, 2>(q, q);
  }
};

static_assert(alignof(Quat) == alignof(float), "Records hold one at any offset");

/// Column-major: `m[i]` is the image of axis i.
struct Mat3 {
  Vec3 columns[3];

  Mat3() = default;
  SCREE_INLINE constexpr Mat3(Vec3 x, Vec3 y, Vec3 z) : columns{x, y, z} {}
  SCREE_INLINE constexpr explicit Mat3(float diagonal)
      : columns{{diagonal, 0.0f, 0.0f}, {0.0f, diagonal, 0.0f}, {0.0f, 0.0f, diagonal}} {}

  SCREE_INLINE constexpr Vec3& operator[](int axis) { return columns[axis]; }
  SCREE_INLINE constexpr const Vec3& operator[](int axis) const { return columns[axis]; }
};

}  // namespace scree

#pragma once

#include <cassert>
#include <cstdint>
#include <new>
#include <type_traits>

#include "core/callback.hpp"
#include "core/memory.hpp"

namespace scree {

inline constexpr uint64_t kMaxArrayBytes = 1u << 30;

/// For counts to reserve: a sum that would wrap around is more than any array can hold.
constexpr uint32_t saturatingSum(uint32_t a, uint32_t b) { return a + b < a ? UINT32_MAX : a + b; }

/// The untyped part of `Array`, so that its growth and its end are compiled once.
struct ArrayStorage {
  void* items = nullptr;
  uint32_t count = 0;
  uint32_t capacity = 0;
  /// Of the block at `items`.
  uint32_t bytes = 0;

  /// Frees the block, and leaves no item.
  void reset();
  void swap(ArrayStorage& other) noexcept;
  [[nodiscard]] bool grow(uint32_t wanted, uint32_t itemBytes);
  /// Moves the items to a block with room for exactly `wanted`, which is at least `count`.
  [[nodiscard]] bool reallocate(uint32_t wanted, uint32_t itemBytes);
  /// Gives back all but the room for `wanted` items, at least `count`, if that can be done.
  void shrink(uint32_t wanted, uint32_t itemBytes);
};

/// A growable array whose growth can fail. Reserve first, then change state with calls that cannot fail.
/// Items are moved by copying their bytes. Only the end of the array runs their destructors.
template <class T>
class Array {
 public:
  Array() = default;
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array() {
    if constexpr (!std::is_trivially_destructible_v<T>) {
      for (T& item : *this) item.~T();
    }
    storage.reset();
  }

  [[nodiscard]] bool reserve(uint32_t capacity) {
    return capacity <= storage.capacity || storage.grow(capacity, sizeof(T));
  }
  [[nodiscard]] bool reserveMore(uint32_t extra = 1) { return reserve(saturatingSum(storage.count, extra)); }
  /// Empties the array, and gives it room for exactly `capacity` items. On failure it has none.
  [[nodiscard]] bool resetTo(uint32_t capacity) {
    storage.reset();
    return storage.reallocate(capacity, sizeof(T));
  }
  /// Into reserved room.
  T& push(const T& item) {
    assert(storage.count < storage.capacity);
    return *new (static_cast<void*>(data() + storage.count++)) T(item);
  }
  /// Within the capacity. New items hold whatever was there.
  void setSize(uint32_t size) {
    assert(size <= storage.capacity);
    storage.count = size;
  }
  /// New items hold whatever was there.
  [[nodiscard]] bool resize(uint32_t size) {
    if (!reserve(size)) return false;
    storage.count = size;
    return true;
  }
  /// Adds default items until there are at least `size`.
  [[nodiscard]] bool extend(uint32_t size) {
    if (!reserve(size)) return false;
    while (storage.count < size) new (static_cast<void*>(data() + storage.count++)) T();
    return true;
  }
  /// Of items that own nothing.
  [[nodiscard]] bool assign(const Array& other) {
    if (!resize(other.size())) return false;
    if (!empty()) __builtin_memcpy(storage.items, other.storage.items, size() * sizeof(T));
    return true;
  }
  T pop() { return data()[--storage.count]; }
  void clear() { storage.count = 0; }
  /// Empties the array and gives its memory back.
  void reset() { storage.reset(); }
  /// Keeps room for `capacity` items, and for those that it holds.
  void shrink(uint32_t capacity = 0) { storage.shrink(capacity, sizeof(T)); }
  void swap(Array& other) noexcept { storage.swap(other.storage); }

  [[nodiscard]] uint32_t size() const { return storage.count; }
  [[nodiscard]] uint32_t capacity() const { return storage.capacity; }
  [[nodiscard]] bool empty() const { return storage.count == 0; }
  [[nodiscard]] bool full() const { return storage.count == storage.capacity; }
  [[nodiscard]] T* data() { return static_cast<T*>(storage.items); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(storage.items); }
  T& operator[](uint32_t index) {
    assert(index < storage.count);
    return data()[index];
  }
  const T& operator[](uint32_t index) const {
    assert(index < storage.count);
    return data()[index];
  }
  T& back() { return (*this)[storage.count - 1]; }
  T* begin() { return data(); }
  T* end() { return data() + storage.count; }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] const T* end() const { return data() + storage.count; }

 private:
  friend struct StorageVisitor;
  friend class Slots;
  ArrayStorage storage;
};

/// Is shown the memory that an object owns, piece by piece, as bytes that may be copied out and back.
struct StorageVisitor {
  Callback<void(ArrayStorage& storage, uint32_t itemBytes)> onArray;
  Callback<void(void* value, uint32_t bytes)> onValue;

  template <class T>
  void array(Array<T>& items) const {
    static_assert(std::is_trivially_copyable_v<T>);
    onArray(items.storage, sizeof(T));
  }
  template <class T>
  void value(T& item) const {
    static_assert(std::is_trivially_copyable_v<T>);
    onValue(&item, sizeof(T));
  }
};

/// Hands out indices into parallel arrays, freed ones first. Giving one back never allocates.
class Slots {
 public:
  /// Makes sure that `extra` calls of `take` succeed, with room for them in each of `arrays`.
  template <class... T>
  [[nodiscard]] bool reserve(uint32_t extra, Array<T>&... arrays) {
    return (reserveIn(extra, arrays.storage, sizeof(T)) && ...);
  }
  [[nodiscard]] bool reserve(uint32_t extra) { return reserve(extra, live); }
  /// The item at the index is for the caller to fill.
  template <class... T>
  uint32_t take(Array<T>&... arrays) {
    const uint32_t index = take();
    (arrays.setSize(bound()), ...);
    return index;
  }
  uint32_t take();
  void give(uint32_t index);
  /// Takes the index at a place in `freeList`, and leaves that list as it is. So threads may claim different
  /// places at once. `dropClaimed` must follow before any other change.
  uint32_t claim(uint32_t place) {
    live[freed[place]] = true;
    return freed[place];
  }
  /// Of the last `count` places.
  void dropClaimed(uint32_t count);
  /// Raises the bound until this many indices are free, in reserved room. They are taken in the order that
  /// they would be without this, so the oldest items stay low and do not hold the bound up.
  void keepFree(uint32_t count);
  /// One more than the highest index that is taken or freed.
  [[nodiscard]] uint32_t bound() const { return live.size(); }
  [[nodiscard]] uint32_t liveCount() const { return bound() - freed.size(); }
  [[nodiscard]] bool isLive(uint32_t index) const;
  /// The last is taken first.
  [[nodiscard]] const Array<uint32_t>& freeList() const { return freed; }
  /// Forgets the free indices above the highest that is taken.
  void dropFreeTail();
  /// Keeps room for `capacity` indices, and for those below the bound.
  void shrink(uint32_t capacity) {
    freed.shrink(capacity > bound() ? capacity : bound());
    live.shrink(capacity);
  }
  void visitStorage(const StorageVisitor& visit) {
    visit.array(freed);
    visit.array(live);
  }

 private:
  [[nodiscard]] bool reserveIn(uint32_t extra, ArrayStorage& array, uint32_t itemBytes);

  Array<uint32_t> freed;
  Array<bool> live;
};

/// A default-constructed `T` on the heap, or null.
template <class T>
[[nodiscard]] T* create() {
  void* block = allocate(sizeof(T));
  return block != nullptr ? new (block) T() : nullptr;
}

template <class T>
void destroy(T* object) {
  if (object == nullptr) return;
  object->~T();
  release(object, sizeof(T));
}

}  // namespace scree

#pragma once

#include <cstring>

#include "core/array.hpp"

// The two ends of a save. Numbers are copied as they lie in memory, which is little-endian in wasm.
namespace scree {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

/// Appends to a buffer. Once memory has run out it does nothing, so the caller need look only at the end.
struct ByteWriter {
  Array<uint8_t> bytes;
  bool outOfMemory = false;

  /// `data` holds no padding and no pointer.
  void write(const void* data, uint32_t size);
  void writeWord(uint32_t word) { write(&word, sizeof word); }
};

/// Reads bytes that anyone may have written. After the first fault it gives only zeros.
struct ByteReader {
  const uint8_t* next = nullptr;
  const uint8_t* end = nullptr;
  /// Why the bytes are refused, as a clause such as "a hull has no vertex". Null while all is well.
  const char* fault = nullptr;
  bool outOfMemory = false;
  /// Null, or the tag of the section that holds the fault.
  const char* place = nullptr;

  [[nodiscard]] uint32_t left() const { return static_cast<uint32_t>(end - next); }
  /// Keeps the first cause. Returns false.
  bool refuse(const char* cause);
  /// Notes that an allocation failed. Returns false.
  bool runOutOfMemory();
  /// Whether `count` items of `size` bytes are left, with a fault if not. Ask before allocating room for
  /// them.
  [[nodiscard]] bool holds(uint32_t count, uint32_t size);
  bool read(void* data, uint32_t size);
  [[nodiscard]] uint32_t readWord();
};

}  // namespace scree

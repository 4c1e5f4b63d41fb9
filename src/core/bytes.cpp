#include "core/bytes.hpp"

namespace scree {

void ByteWriter::write(const void* data, uint32_t size) {
  const uint32_t start = bytes.size();
  outOfMemory = outOfMemory || !bytes.resize(saturatingSum(start, size));
  if (!outOfMemory && size > 0) std::memcpy(bytes.data() + start, data, size);
}

bool ByteReader::refuse(const char* cause) {
  if (fault == nullptr) fault = cause;
  next = end;
  return false;
}

bool ByteReader::runOutOfMemory() {
  if (fault == nullptr) outOfMemory = true;
  return refuse("memory ran out");
}

bool ByteReader::holds(uint32_t count, uint32_t size) {
  if (uint64_t{count} * size > left()) refuse("a count is larger than its section");
  return fault == nullptr;
}

bool ByteReader::read(void* data, uint32_t size) {
  if (size == 0) return fault == nullptr;
  if (!holds(1, size)) {
    std::memset(data, 0, size);
    return false;
  }
  std::memcpy(data, next, size);
  next += size;
  return true;
}

uint32_t ByteReader::readWord() {
  uint32_t word = 0;
  read(&word, sizeof word);
  return word;
}

}  // namespace scree

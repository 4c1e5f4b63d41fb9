#include "persist/rebuild.hpp"
#include "persist/save.hpp"
#include "persist/section_reader.hpp"
#include "persist/validate.hpp"

namespace scree {
namespace {

bool readHeader(ByteReader& in) {
  const uint32_t size = in.left();
  SaveHeader header{};
  const uint32_t magicBytes = size < sizeof header.magic ? size : sizeof header.magic;
  if (size == 0 || std::memcmp(in.next, kSaveMagic, magicBytes) != 0)
    return in.refuse("it is not a Scree save");
  if (size < sizeof header) return in.refuse("it is cut short");
  in.read(&header, sizeof header);
  if (header.format > kSaveFormat)
    return in.refuse("it is in a later format, and needs a later release of Scree");
  if (size < header.length) return in.refuse("it is cut short");
  if (size > header.length) return in.refuse("it is damaged: more bytes follow its end");
  if (header.format == 0 || checksumOf(in.next, size - sizeof header) != header.checksum)
    return in.refuse("it is damaged: its checksum does not match");
  return true;
}

}  // namespace

bool loadWorld(World& world, ByteReader& in, UserBytes& user) {
  if (!readHeader(in)) return false;
  SectionReader reader(world, in);
  if (const uint8_t* outerEnd = reader.enter(kGeometrySection)) {
    reader.readGeometry();
    reader.leave(outerEnd);
  }
  reader.readPart(Roles::Description);
  if (const uint8_t* outerEnd = reader.enter(kUserSection)) {
    user = {in.next, in.left()};
    in.next = in.end;
    reader.leave(outerEnd);
  }
  if (in.fault != nullptr) return false;
  in.place = nullptr;
  if (!rebuildObjects(world, in)) return false;

  bool hasCaches = false;
  if (const uint8_t* outerEnd = reader.enter(kCacheSection)) {
    hasCaches = in.readWord() == cacheSignature();
    if (hasCaches) {
      reader.readPart(Roles::Caches);
    } else {
      in.next = in.end;
    }
    reader.leave(outerEnd);
  }
  if (in.fault != nullptr) return false;
  in.place = nullptr;
  if (in.left() > 0) return in.refuse(kFromLaterRelease);
  if (!(hasCaches ? adoptCaches(world, in) : startWithoutCaches(world, in))) return false;
  finishRebuild(world);
  const char* fault = validate(world);
  return fault == nullptr || in.refuse(fault);
}

}  // namespace scree

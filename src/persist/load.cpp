#include "persist/rebuild.hpp"
#include "persist/save.hpp"
#include "persist/section_reader.hpp"
#include "persist/validate.hpp"

namespace scree {
namespace {

bool readHeader(ByteReader& in) {
  const auto size = static_cast<uint32_t>(in.end - in.next);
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
  reader.readSection(in, kGeometrySection, [&](ByteReader& data) { reader.readGeometry(data); });
  reader.readPart(in, SavePart::Description);
  reader.readSection(in, kUserSection, [&](ByteReader& data) {
    user = {data.next, static_cast<uint32_t>(data.end - data.next)};
    data.next = data.end;
  });
  if (in.fault != nullptr || !rebuildObjects(world, in)) return false;

  bool hasCaches = false;
  reader.readSection(in, kCacheSection, [&](ByteReader& data) {
    hasCaches = data.readWord() == cacheSignature();
    if (!hasCaches) {
      data.next = data.end;
      return;
    }
    reader.readPart(data, SavePart::Caches);
  });
  if (in.next != in.end) in.refuse(kFromLaterRelease);
  if (in.fault != nullptr || !(hasCaches ? adoptCaches(world, in) : startWithoutCaches(world, in)))
    return false;
  finishRebuild(world);
  const char* fault = validate(world);
  return fault == nullptr || in.refuse(fault);
}

}  // namespace scree

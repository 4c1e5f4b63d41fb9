#pragma once

#include "core/bytes.hpp"
#include "world/world.hpp"

// A scene as bytes that outlive the program. See docs/save-format.md.
namespace scree {

/// Bytes of the caller's own, which a save carries along.
struct UserBytes {
  const uint8_t* data = nullptr;
  uint32_t size = 0;
};

/// Into an empty `out`. False when memory ran out.
[[nodiscard]] bool saveWorld(World& world, const UserBytes& user, ByteWriter& out);

/// Fills a world that is just constructed, and points `user` into the bytes. It trusts none of them. After
/// false, `in` tells why, and the world is fit only to be destroyed.
[[nodiscard]] bool loadWorld(World& world, ByteReader& in, UserBytes& user);

}  // namespace scree

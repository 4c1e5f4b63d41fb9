#pragma once

#include "core/bytes.hpp"
#include "voxels/grid.hpp"

namespace scree {

/// Equal grids give equal bytes.
void writeGrid(const Grid& grid, ByteWriter& writer);
/// The index of a new resource, or `kNoResource` with the cause in the reader. It has no `GridBody` yet.
[[nodiscard]] uint32_t readGrid(ByteReader& reader);

}  // namespace scree

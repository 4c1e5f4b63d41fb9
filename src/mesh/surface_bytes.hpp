#pragma once

#include "core/bytes.hpp"
#include "mesh/height_field.hpp"
#include "mesh/mesh.hpp"

// Meshes and height fields in a save. It holds what describes them, and their trees are built again on
// reading. A reader returns a new resource, or `kNoResource` after it has told `reader` why.
namespace scree {

/// The counts of vertices and of triangles; x, y and z of each vertex; three indices for each triangle.
void writeMesh(const Mesh& mesh, ByteWriter& writer);
[[nodiscard]] uint32_t readMesh(ByteReader& reader);

/// The counts of columns and of rows; the heights by rows; then for each row of cells, a bit for each that is
/// a hole, in words of 32.
void writeHeightField(const HeightField& field, ByteWriter& writer);
[[nodiscard]] uint32_t readHeightField(ByteReader& reader);

}  // namespace scree

#include "mesh/surface_bytes.hpp"

#include "mesh/walk.hpp"
#include "mesh/welder.hpp"

namespace scree {
namespace {

/// Reads `count` words into an array, which the bytes of a save are not aligned to be.
template <class Word>
bool readWords(ByteReader& reader, uint32_t count, Array<Word>& words) {
  return reader.holds(count, sizeof(Word)) && (words.resize(count) || reader.runOutOfMemory()) &&
         reader.read(words.data(), count * sizeof(Word));
}

bool readCoordinates(ByteReader& reader, uint32_t count, Array<float>& numbers) {
  if (!readWords(reader, count, numbers)) return false;
  for (const float number : numbers) {
    if (!(absOf(number) <= kMaxCoordinate)) return reader.refuse("a vertex or a height is out of range");
  }
  return true;
}

}  // namespace

void writeMesh(const Mesh& mesh, ByteWriter& writer) {
  // In their first order. Those that were skipped come back with no area.
  Array<uint32_t> indices;
  Array<Float3> vertices;
  if (!indices.extend(3 * mesh.sourceCount) || !vertices.reserve(3 * mesh.triangleCount + 2)) {
    writer.outOfMemory = true;
    return;
  }
  Welder welder;
  uint32_t vertexCount = 0;
  walk({&mesh}, {kZero, Vec3(kMaxCoordinate)}, [&](const TriangleBatch& batch) {
    for (uint32_t lane = 0; (batch.lanes >> lane) != 0; ++lane) {
      for (uint32_t k = 0; k < 3; ++k)
        indices[3 * batch.indices[lane] + k] =
            welder.add(laneAt(batch.corners[k], lane).lanes(), vertices.data(), vertexCount);
    }
    return 0.0f;
  });
  writer.writeWord(vertexCount);
  writer.writeWord(mesh.sourceCount);
  writer.write(vertices.data(), sizeof(Float3) * vertexCount);
  writer.write(indices.data(), sizeof(uint32_t) * indices.size());
}

uint32_t readMesh(ByteReader& reader) {
  const uint32_t vertexCount = reader.readWord(), triangleCount = reader.readWord();
  Array<float> positions;
  Array<uint32_t> indices;
  if (vertexCount - 1 >= kMaxMeshVertices || triangleCount - 1 >= kMaxTriangles) {
    reader.refuse("the size of a mesh is out of range");
    return kNoResource;
  }
  if (!readCoordinates(reader, 3 * vertexCount, positions) || !readWords(reader, 3 * triangleCount, indices))
    return kNoResource;
  for (const uint32_t index : indices) {
    if (index < vertexCount) continue;
    reader.refuse("an index of a mesh is out of range");
    return kNoResource;
  }
  bool hasArea = true;
  const uint32_t mesh =
      createMesh({reinterpret_cast<const Float3*>(positions.data()), indices.data(), triangleCount}, hasArea);
  if (!hasArea) {
    reader.refuse("a mesh has no triangle with an area");
  } else if (mesh == kNoResource) {
    reader.runOutOfMemory();
  }
  return mesh;
}

void writeHeightField(const HeightField& field, ByteWriter& writer) {
  writer.writeWord(field.columns);
  writer.writeWord(field.rows);
  for (uint32_t row = 0; row < field.rows; ++row) {
    for (uint32_t column = 0; column < field.columns; ++column)
      writer.writeWord(__builtin_bit_cast(uint32_t, heightOf(field, column, row)));
  }
  for (uint32_t row = 0; row < field.rows - 1; ++row) {
    for (uint32_t column = 0; column < field.columns - 1; column += HeightTile::kCells)
      writer.writeWord(~field.tileAt(column, row)->solid[row % HeightTile::kCells]);
  }
}

uint32_t readHeightField(ByteReader& reader) {
  const uint32_t columns = reader.readWord(), rows = reader.readWord();
  Array<float> heights;
  Array<uint32_t> holes;
  if (columns - 2 > kMaxFieldSamples - 2 || rows - 2 > kMaxFieldSamples - 2) {
    reader.refuse("the size of a height field is out of range");
    return kNoResource;
  }
  if (!readCoordinates(reader, columns * rows, heights) ||
      !readWords(reader, ((columns - 2) / HeightTile::kCells + 1) * (rows - 1), holes)) {
    return kNoResource;
  }
  const uint32_t field = createHeightField(columns, rows, heights.data(), holes.data());
  if (field == kNoResource) reader.runOutOfMemory();
  return field;
}

}  // namespace scree

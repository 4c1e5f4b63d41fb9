// Reads what a three.js mesh draws.
import { type BufferGeometry, type Matrix4, type Mesh, type SkinnedMesh, Vector3 } from "three";

export interface Triangles {
  /** Of the vertices that are drawn, and no others. */
  positions: Float32Array;
  indices: Uint32Array;
}

const vertex = new Vector3();
const firstEdge = new Vector3();
const secondEdge = new Vector3();

/** Whether bones or morph targets move its vertices, so that it is not its geometry's shape. */
export function isDeformed(mesh: Mesh): boolean {
  return (mesh as SkinnedMesh).isSkinnedMesh === true || Boolean(mesh.morphTargetInfluences?.some(Boolean));
}

/** Differs once anything that `readTriangles` reads of a geometry was marked as changed. */
export function versionOf({ attributes: { position }, index, drawRange }: BufferGeometry): unknown[] {
  const { version } = position && "data" in position ? position.data : (position ?? {});
  return [position, version, index, index?.version, drawRange.start, drawRange.count];
}

/** The triangles of a mesh's draw range, in their order, through `transform` if there is one. */
export function readTriangles(mesh: Mesh, transform?: Matrix4): Triangles {
  const { index, drawRange, attributes } = mesh.geometry;
  const vertexCount = attributes.position?.count ?? 0;
  const start = Math.max(drawRange.start, 0);
  const end = Math.min(index?.count ?? vertexCount, drawRange.start + drawRange.count);
  const indices = new Uint32Array(3 * Math.max(Math.floor((end - start) / 3), 0));
  const positions = new Float32Array(3 * Math.min(vertexCount, indices.length));
  const places = new Int32Array(vertexCount).fill(-1);
  let used = 0;
  for (let corner = 0; corner < indices.length; corner++) {
    const source = index ? index.getX(start + corner) : start + corner;
    if (!(source < vertexCount)) {
      throw new RangeError(`its index ${start + corner} is ${source}, but it has ${vertexCount} vertices`);
    }
    if (places[source] < 0) {
      // This undoes interleaving and normalising, and applies bones and morph targets.
      mesh.getVertexPosition(source, vertex);
      if (transform) vertex.applyMatrix4(transform);
      if (!Number.isFinite(vertex.x + vertex.y + vertex.z)) {
        throw new RangeError(`its vertex ${source} is (${vertex.toArray().join(", ")})`);
      }
      vertex.toArray(positions, 3 * used);
      places[source] = used++;
    }
    indices[corner] = places[source];
  }
  return { positions: positions.subarray(0, 3 * used), indices };
}

export function hasArea({ positions, indices }: Triangles): boolean {
  for (let corner = 0; corner < indices.length; corner += 3) {
    vertex.fromArray(positions, 3 * indices[corner]);
    firstEdge.fromArray(positions, 3 * indices[corner + 1]).sub(vertex);
    secondEdge.fromArray(positions, 3 * indices[corner + 2]).sub(vertex);
    if (firstEdge.cross(secondEdge).lengthSq() > 0) return true;
  }
  return false;
}

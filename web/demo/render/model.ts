// Draws a model that three.js has read, with the demo's own light.
import { CullMode, type Entity, Material, Texture2D, VertexElementFormat } from "@galacean/engine";
import {
  Color,
  type InstancedMesh,
  Matrix3,
  Matrix4,
  type Mesh,
  type MeshStandardMaterial,
  type Object3D,
  Vector2,
  Vector3,
} from "three";
import { Drawing } from "./mesh.js";
import { modelShader } from "./shaders.js";

const VERTEX_FLOATS = 11;

function convertMaterial(parent: Entity, { map, flatShading }: MeshStandardMaterial): Material {
  const material = new Material(parent.engine, modelShader);
  for (const state of material.renderStates) state.rasterState.cullMode = CullMode.Off;
  const image = map?.image as ImageBitmap | undefined;
  const texture = new Texture2D(parent.engine, image?.width ?? 1, image?.height ?? 1);
  if (image) texture.setImageSource(image);
  else texture.setPixelBuffer(new Uint8Array(4).fill(255));
  texture.generateMipmaps();
  material.shaderData.setTexture("material_Texture", texture);
  material.shaderData.setFloat("material_IsFlat", Number(flatShading));
  return material;
}

/** Appends a mesh's vertices, in world space, and its triangles. */
function append(mesh: Mesh, world: Matrix4, vertices: number[], indices: number[]): void {
  const { geometry } = mesh;
  const { color: tint, map } = mesh.material as MeshStandardMaterial;
  if (!geometry.attributes.normal) geometry.computeVertexNormals();
  const { position, normal, color, uv } = geometry.attributes;
  const turn = new Matrix3().getNormalMatrix(world);
  const [vector, shade, spot] = [new Vector3(), new Color(), new Vector2()];
  const first = vertices.length / VERTEX_FLOATS;
  map?.updateMatrix();
  for (let vertex = 0; vertex < position.count; vertex++) {
    mesh.getVertexPosition(vertex, vector).applyMatrix4(world).toArray(vertices, vertices.length);
    vector.fromBufferAttribute(normal, vertex).applyNormalMatrix(turn).toArray(vertices, vertices.length);
    (color ? shade.fromBufferAttribute(color, vertex).multiply(tint) : tint).toArray(
      vertices,
      vertices.length,
    );
    if (uv && map) spot.set(uv.getX(vertex), uv.getY(vertex)).applyMatrix3(map.matrix);
    spot.toArray(vertices, vertices.length);
  }
  const count = geometry.index?.count ?? position.count;
  for (let corner = 0; corner < count; corner++)
    indices.push(first + (geometry.index?.getX(corner) ?? corner));
}

/** One draw call for each material. The model's world matrices must be up to date. */
export function drawModel(parent: Entity, model: Object3D): void {
  const batches = new Map<MeshStandardMaterial, { vertices: number[]; indices: number[] }>();
  model.traverseVisible((node) => {
    const mesh = node as InstancedMesh;
    if (!mesh.isMesh || !mesh.geometry.attributes.position) return;
    const material = mesh.material as MeshStandardMaterial;
    const batch = batches.get(material) ?? { vertices: [], indices: [] };
    batches.set(material, batch);
    for (let instance = 0; instance < (mesh.isInstancedMesh ? mesh.count : 1); instance++) {
      const world = new Matrix4();
      if (mesh.isInstancedMesh) mesh.getMatrixAt(instance, world);
      append(mesh, world.premultiply(mesh.matrixWorld), batch.vertices, batch.indices);
    }
  });
  for (const [material, { vertices, indices }] of batches) {
    const drawing = new Drawing(parent, convertMaterial(parent, material), [
      ["POSITION", 0, VertexElementFormat.Vector3, 0],
      ["FACING", 12, VertexElementFormat.Vector3, 0],
      ["TINT", 24, VertexElementFormat.Vector3, 0],
      ["SPOT", 36, VertexElementFormat.Vector2, 0],
    ]);
    drawing.upload(0, 4 * VERTEX_FLOATS, new Float32Array(vertices));
    drawing.setTriangles(indices);
  }
}

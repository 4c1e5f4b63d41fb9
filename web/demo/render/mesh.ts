import {
  Buffer,
  BufferBindFlag,
  BufferMesh,
  BufferUsage,
  type Entity,
  IndexFormat,
  type Material,
  MeshRenderer,
  VertexElement,
} from "@galacean/engine";

/** Galacean sets a mesh's vertex layout by these: name, byte offset, format, buffer, and 1 if per instance. */
export type Attribute = ConstructorParameters<typeof VertexElement>;

/** A mesh in world space on an entity of its own, which is never culled until it is given bounds. */
export class Drawing {
  readonly entity: Entity;
  readonly mesh: BufferMesh;
  readonly renderer: MeshRenderer;

  constructor(parent: Entity, material: Material, attributes: Attribute[]) {
    this.entity = parent.createChild();
    this.mesh = new BufferMesh(parent.engine);
    this.mesh.setVertexElements(attributes.map((attribute) => new VertexElement(...attribute)));
    this.mesh.bounds.min.set(-1e4, -1e4, -1e4);
    this.mesh.bounds.max.set(1e4, 1e4, 1e4);
    this.renderer = this.entity.addComponent(MeshRenderer);
    this.renderer.mesh = this.mesh;
    this.renderer.setMaterial(material);
  }

  /** Fills vertex buffer `slot` with `count` records of `stride` bytes, and grows it if it must. */
  upload(slot: number, stride: number, data: Float32Array, count = data.byteLength / stride): void {
    let buffer = this.mesh.vertexBufferBindings[slot]?.buffer;
    if (!buffer || buffer.byteLength < count * stride) {
      const outgrown = buffer;
      buffer = new Buffer(
        this.mesh.engine,
        BufferBindFlag.VertexBuffer,
        data.byteLength,
        BufferUsage.Dynamic,
      );
      this.mesh.setVertexBufferBinding(buffer, stride, slot);
      outgrown?.destroy();
    }
    buffer.setData(data, 0, 0, (count * stride) / 4);
  }

  setTriangles(indices: number[]): void {
    const data = new Uint32Array(indices);
    const buffer = new Buffer(this.mesh.engine, BufferBindFlag.IndexBuffer, data, BufferUsage.Static);
    this.mesh.setIndexBufferBinding(buffer, IndexFormat.UInt32);
    this.mesh.addSubMesh(0, indices.length);
  }

  /** Frees its buffers now, without waiting for the engine to collect them. */
  destroy(): void {
    const { mesh } = this;
    const buffers = [...mesh.vertexBufferBindings, mesh.indexBufferBinding].map((binding) => binding?.buffer);
    this.entity.destroy();
    mesh.destroy();
    for (const buffer of buffers) buffer?.destroy();
  }
}

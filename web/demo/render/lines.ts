import {
  CompareFunction,
  type Entity,
  Material,
  MeshTopology,
  RenderQueueType,
  type SubMesh,
  VertexElementFormat,
} from "@galacean/engine";
import { Drawing } from "./mesh.js";
import { lineShader } from "./shaders.js";

/** Line segments, in the layout of `Scene.debugLines`. */
export class Lines {
  private readonly drawing: Drawing;
  private readonly range: SubMesh;

  constructor(parent: Entity, { throughWalls = false } = {}) {
    const material = new Material(parent.engine, lineShader);
    if (throughWalls) {
      material.renderState.depthState.compareFunction = CompareFunction.Always;
      material.renderState.renderQueueType = RenderQueueType.Transparent;
    }
    this.drawing = new Drawing(parent, material, [
      ["POSITION", 0, VertexElementFormat.Vector3, 0],
      ["TINT", 0, VertexElementFormat.Vector3, 1],
    ]);
    this.drawing.renderer.castShadows = false;
    // After the sea, which is also blended.
    this.drawing.renderer.priority = Number(throughWalls);
    this.range = this.drawing.mesh.addSubMesh(0, 0, MeshTopology.Lines);
    this.hide();
  }

  set(positions: Float32Array, colors: Float32Array): void {
    this.drawing.renderer.enabled = positions.length > 0;
    if (positions.length === 0) return;
    this.drawing.upload(0, 12, positions);
    this.drawing.upload(1, 12, colors);
    this.range.count = positions.length / 3;
  }

  hide(): void {
    this.drawing.renderer.enabled = false;
  }
}

import { type Entity, Material, VertexElementFormat } from "@galacean/engine";
import type { ConvexGeometry, Quat, Vec3 } from "scree-physics";
import type { Look } from "./look.js";
import { Drawing } from "./mesh.js";
import type { SolidMesh } from "./meshes.js";
import { solidShader } from "./shaders.js";

/** The shapes that can be drawn. */
export type Solid = Extract<ConvexGeometry, { type: "sphere" | "box" | "capsule" | "cylinder" }>;

/** A solid, or a squashed sphere for ornament. */
export type Form = Solid | { type: "ellipsoid"; radii: Vec3 };

const POSE_FLOATS = 7;
const LOOK_FLOATS = 19;
const GLOW_OFFSET = 11;
const LOCAL_POSE_OFFSET = 12;

/** Many solids in one draw call. */
export class Instances {
  count = 0;
  /** In the layout of `Scene.readPoses`, which writes straight into it. */
  poses: Float32Array = new Float32Array(64 * POSE_FLOATS);

  private looks: Float32Array = new Float32Array(64 * LOOK_FLOATS);
  private looksChanged = false;
  private readonly drawing: Drawing;

  constructor(parent: Entity, { vertices, indices }: SolidMesh) {
    const { Vector3, Vector4 } = VertexElementFormat;
    this.drawing = new Drawing(parent, new Material(parent.engine, solidShader), [
      ["CORNER", 0, Vector3, 0],
      ["DIRECTION", 12, Vector3, 0],
      ["CENTER", 0, Vector3, 1, 1],
      ["ROTATION", 12, Vector4, 1, 1],
      ["CORE_METAL", 0, Vector4, 2, 1],
      ["RADII_STRIPE", 16, Vector4, 2, 1],
      ["COLOR_GLOW", 32, Vector4, 2, 1],
      ["LOCAL_CENTER", 48, Vector3, 2, 1],
      ["LOCAL_ROTATION", 60, Vector4, 2, 1],
    ]);
    this.drawing.upload(0, 24, new Float32Array(vertices));
    this.drawing.setTriangles(indices);
    this.drawing.renderer.enabled = false;
  }

  /** @returns its index. */
  add(form: Form, look: Look, position: Vec3 = { x: 0, y: 0, z: 0 }): number {
    if (this.count * POSE_FLOATS === this.poses.length) {
      this.poses = doubled(this.poses);
      this.looks = doubled(this.looks);
    }
    this.poses.set([position.x, position.y, position.z, 0, 0, 0, 1], this.count * POSE_FLOATS);
    this.restyle(this.count, form, look);
    this.looks.set([0, 0, 0, 0, 0, 0, 1], this.count * LOOK_FLOATS + LOCAL_POSE_OFFSET);
    return this.count++;
  }

  /** Removes one, and moves the last into its place. */
  remove(index: number): void {
    const last = --this.count;
    this.poses.copyWithin(index * POSE_FLOATS, last * POSE_FLOATS, (last + 1) * POSE_FLOATS);
    this.looks.copyWithin(index * LOOK_FLOATS, last * LOOK_FLOATS, (last + 1) * LOOK_FLOATS);
    this.looksChanged = true;
  }

  restyle(index: number, form: Form, { color, glow = 0, finish, stripe = false }: Look): void {
    const { core, radii } = measure(form);
    const channels = [16, 8, 0].map((shift) => ((color >> shift) & 255) / 255);
    this.looks.set(
      [
        ...core,
        finish === "cloth" ? -1 : Number(finish === "metal"),
        ...radii,
        Number(stripe),
        ...channels,
        glow,
      ],
      index * LOOK_FLOATS,
    );
    this.looksChanged = true;
  }

  /** Places it within its pose, as a shape is placed on its collider. */
  setOffset(index: number, position: Vec3, { x, y, z, w }: Quat): void {
    this.looks.set([position.x, position.y, position.z, x, y, z, w], index * LOOK_FLOATS + LOCAL_POSE_OFFSET);
    this.looksChanged = true;
  }

  setGlow(index: number, glow: number): void {
    this.looks[index * LOOK_FLOATS + GLOW_OFFSET] = glow;
    this.looksChanged = true;
  }

  draw(): void {
    const { drawing, count } = this;
    drawing.renderer.enabled = count > 0;
    if (count === 0) return;
    drawing.upload(1, 4 * POSE_FLOATS, this.poses, count);
    if (this.looksChanged) drawing.upload(2, 4 * LOOK_FLOATS, this.looks, count);
    this.looksChanged = false;
    drawing.mesh.instanceCount = count;
  }
}

function doubled(array: Float32Array): Float32Array {
  const grown = new Float32Array(2 * array.length);
  grown.set(array);
  return grown;
}

/** A form as the half extents of a box, and the radii of the ellipsoid that is swept over it. */
function measure(form: Form): { core: number[]; radii: number[] } {
  if (form.type === "ellipsoid")
    return { core: [0, 0, 0], radii: [form.radii.x, form.radii.y, form.radii.z] };
  if (form.type === "box") {
    const sizes = [form.size.x, form.size.y, form.size.z];
    const bevel = Math.min(0.06, 0.12 * Math.min(...sizes));
    return { core: sizes.map((size) => size / 2 - bevel), radii: [bevel, bevel, bevel] };
  }
  const { radius } = form;
  if (form.type === "cylinder") {
    const bevel = Math.min(0.05, 0.12 * Math.min(2 * radius, form.height));
    return { core: [radius - bevel, form.height / 2 - bevel, radius - bevel], radii: [bevel, bevel, bevel] };
  }
  return { core: [0, form.type === "capsule" ? form.height / 2 : 0, 0], radii: [radius, radius, radius] };
}

import { type Entity, Material, VertexElementFormat } from "@galacean/engine";
import type { CharacterGeometry, Vec3 } from "scree-physics";
import { Drawing } from "./mesh.js";
import { solidShader } from "./shaders.js";

/** How a solid looks. */
export interface Look {
  /** As 0xRRGGBB. */
  color: number;
  /** The light of its own, as a multiple of its colour. */
  glow?: number;
  metal?: boolean;
  /** A white band, which shows that a ball rolls. */
  stripe?: boolean;
}

/** What can be drawn: what can collide, and a squashed sphere for ornament. */
export type Form = CharacterGeometry | { type: "ellipsoid"; radii: Vec3 };

const POSE_FLOATS = 7;
const LOOK_FLOATS = 12;
const GLOW_OFFSET = 11;

/** Many solids in one draw call. */
export class Instances {
  count = 0;
  /** In the layout of `Scene.readPoses`, which writes straight into it. */
  poses: Float32Array = new Float32Array(64 * POSE_FLOATS);

  private looks: Float32Array = new Float32Array(64 * LOOK_FLOATS);
  private looksChanged = false;
  private readonly drawing: Drawing;

  /** `segments` cut each eighth of a turn. Without `hasCore` the mesh draws only spheres, in fewer triangles. */
  constructor(parent: Entity, segments: number, hasCore: boolean) {
    const { Vector3, Vector4 } = VertexElementFormat;
    this.drawing = new Drawing(parent, new Material(parent.engine, solidShader), [
      ["CORNER", 0, Vector3, 0],
      ["DIRECTION", 12, Vector3, 0],
      ["CENTER", 0, Vector3, 1, 1],
      ["ROTATION", 12, Vector4, 1, 1],
      ["CORE_METAL", 0, Vector4, 2, 1],
      ["RADII_STRIPE", 16, Vector4, 2, 1],
      ["COLOR_GLOW", 32, Vector4, 2, 1],
    ]);
    const { vertices, indices } = roundedBox(segments, hasCore);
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
    return this.count++;
  }

  /** Removes one, and moves the last into its place. */
  remove(index: number): void {
    const last = --this.count;
    this.poses.copyWithin(index * POSE_FLOATS, last * POSE_FLOATS, (last + 1) * POSE_FLOATS);
    this.looks.copyWithin(index * LOOK_FLOATS, last * LOOK_FLOATS, (last + 1) * LOOK_FLOATS);
    this.looksChanged = true;
  }

  restyle(index: number, form: Form, { color, glow = 0, metal = false, stripe = false }: Look): void {
    const { core, radii } = measure(form);
    const channels = [16, 8, 0].map((shift) => ((color >> shift) & 255) / 255);
    this.looks.set(
      [...core, Number(metal), ...radii, Number(stripe), ...channels, glow],
      index * LOOK_FLOATS,
    );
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
    const bevel = Math.min(0.06, 0.2 * Math.min(...sizes));
    return { core: sizes.map((size) => size / 2 - bevel), radii: [bevel, bevel, bevel] };
  }
  const { radius } = form;
  return { core: [0, form.type === "capsule" ? form.height / 2 : 0, 0], radii: [radius, radius, radius] };
}

/** A cube's faces blown up to a sphere, and cut into eighths. A vertex is its eighth's corner, then its direction. */
function roundedBox(segments: number, hasCore: boolean): { vertices: number[]; indices: number[] } {
  const half = Array.from({ length: segments + 1 }, (_, index) =>
    Math.tan((index / segments) * (Math.PI / 4)),
  );
  const cuts = [
    ...half.toReversed().map((slope) => ({ side: -1, slope: -slope })),
    ...half.map((slope) => ({ side: 1, slope })),
  ];
  const vertices: number[] = [];
  const indices: number[] = [];
  for (let face = 0; face < 6; face++) {
    const [axis, sign] = [face >> 1, face & 1 ? 1 : -1];
    const toAxes = (values: number[]) => values.map((_, index) => values[(index + 3 - axis) % 3]);
    for (const [row, v] of cuts.entries()) {
      for (const [column, u] of cuts.entries()) {
        const length = Math.hypot(1, u.slope, v.slope);
        const here = vertices.length / 6;
        vertices.push(...toAxes([sign, sign * u.side, v.side]));
        vertices.push(...toAxes([sign / length, (sign * u.slope) / length, v.slope / length]));
        const joinsEighths = row === half.length || column === half.length;
        if (row === 0 || column === 0 || (joinsEighths && !hasCore)) continue;
        const below = here - cuts.length;
        indices.push(below - 1, below, here, below - 1, here, here - 1);
      }
    }
  }
  return { vertices, indices };
}

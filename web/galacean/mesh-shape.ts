import type { Shape, ShapeDesc, Vec3 } from "../index.js";
import type { Backend } from "./backend.js";
import type { IMeshColliderShape, MeshArguments } from "./interfaces.js";
import type { NativeMaterial } from "./material.js";
import { Vector } from "./math.js";
import { NativeShape } from "./shape.js";

/** A mesh cannot shrink to nothing with its entity, as a box can. */
const SMALLEST_SCALE = 1e-6;

const scale = new Vector();

const notZero = (factor: number): number => (Math.abs(factor) < SMALLEST_SCALE ? SMALLEST_SCALE : factor);

interface Surface {
  positions: Float32Array;
  indices: Uint32Array | undefined;
  isConvex: boolean;
}

/** Early alphas of engine 2 send floats and their count, and later ones vectors. */
function copySurface(data: MeshArguments): Surface {
  const [indices, isConvex] = typeof data[1] === "number" ? data.slice(2) : data.slice(1);
  const positions =
    typeof data[1] === "number"
      ? (data[0] as Float32Array).slice(0, 3 * data[1])
      : Float32Array.from((data[0] as readonly Vec3[]).flatMap(({ x, y, z }) => [x, y, z]));
  return {
    positions,
    indices: indices ? Uint32Array.from(indices as ArrayLike<number>) : undefined,
    isConvex: Boolean(isConvex),
  };
}

/** Engine 2's triangle mesh or convex hull. It keeps a copy of the data, and has wasm memory only in a scene. */
export class NativeMeshShape extends NativeShape implements IMeshColliderShape {
  private surface: Surface = { positions: new Float32Array(), indices: undefined, isConvex: false };
  private isDoubleSided = true;

  constructor(backend: Backend, id: number, material: NativeMaterial) {
    super(backend, id, "mesh", material);
  }

  /** Data that gives no shape is warned of, and changes nothing. */
  setMeshData(...data: MeshArguments): boolean {
    const surface = copySurface(data);
    const { physics } = this.backend;
    const { positions, indices, isConvex } = surface;
    try {
      (isConvex ? physics.createHull(positions) : physics.createMesh({ positions, indices })).destroy();
    } catch (error) {
      if (!(error instanceof RangeError || error instanceof TypeError)) throw error;
      console.warn(`ScreePhysics: a mesh collider could not be built: ${error.message}`);
      return false;
    }
    this.surface = surface;
    if (!this.grid) this.release()?.destroy();
    this.changed();
    return true;
  }

  setDoubleSided(isDoubleSided: boolean): void {
    this.isDoubleSided = Boolean(isDoubleSided);
    this.changed();
  }

  /** Scree's bounds are always tight. */
  setTightBounds(): void {}

  override canBeDynamic(): boolean {
    return this.surface.isConvex;
  }

  override isWeighty(): boolean {
    return this.surface.isConvex && !this.isTrigger;
  }

  protected override describe(): ShapeDesc {
    const { positions, indices, isConvex } = this.surface;
    return isConvex
      ? { type: "hull", points: positions, scale: this.signedScale() }
      : { type: "mesh", positions, indices, scale: this.signedScale(), oneSided: !this.isDoubleSided };
  }

  protected override resize(live: Shape): void {
    live.setScale(this.signedScale());
    if (live.type === "mesh") live.oneSided = !this.isDoubleSided;
  }

  private signedScale(): Vec3 {
    return scale.set(notZero(this.scale.x), notZero(this.scale.y), notZero(this.scale.z));
  }
}

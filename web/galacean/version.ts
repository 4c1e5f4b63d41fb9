// Tells engine 1.1 from 1.2 and 1.3, which make the very same calls.
import type { Quat, Vec3 } from "../index.js";
import type { Backend } from "./backend.js";
import { Rotation } from "./math.js";

interface EngineVector extends Vec3 {
  clone?(): EngineVector;
}

interface EngineRotation extends Quat {
  clone?(): EngineRotation;
  copyFrom?(source: Quat): EngineRotation;
  toYawPitchRoll?(out: Vec3): Vec3;
}

/** In radians. */
const YAW = 1;
const STRAIGHT_UP = new Rotation().setYawPitchRoll(YAW, Math.PI / 2, 0);

/**
 * Without `engineVersion`, the only sign is in the engine's own math classes, of which `position` and `rotation`
 * are: 1.1 reads the wrong yaw from a rotation that is pitched straight up, and 1.2 mended that.
 */
export function isEngine11(backend: Backend, position: EngineVector, rotation: EngineRotation): boolean {
  if (backend.engineVersion !== undefined) return backend.engineVersion.startsWith("1.1.");
  const out = backend.isLegacy && position.clone?.();
  const angles = out && rotation.clone?.().copyFrom?.(STRAIGHT_UP).toYawPitchRoll?.(out);
  return angles ? Math.abs(angles.x - YAW) > 0.01 : false;
}

import { checkFlag, checkMask, checkMemory, checkNumber } from "../bridge/checks.js";
import { checkOptions, knownKeys } from "../bridge/keys.js";
import { At, Call, InBlast, Limit } from "../bridge/layout.js";
import { beginWrite, type SceneRecord } from "../bridge/records.js";
import type { Vec3 } from "../types/math.js";
import type { ExplodeOptions } from "../types/scene.js";

const KEYS = knownKeys("a blast", ["layerMask", "occlude"]);

export function explode(
  scene: SceneRecord,
  center: Vec3,
  radius: number,
  impulse: number,
  options: ExplodeOptions | undefined,
): void {
  const exchange = beginWrite(scene, "explode");
  const { layerMask = -1, occlude = false } = checkOptions(KEYS, options);
  exchange.putPoint(At.blast + InBlast.center, "center", center);
  exchange.putFloat(At.blast + InBlast.radius, checkNumber("radius", radius, 0, Limit.size));
  exchange.putFloat(
    At.blast + InBlast.impulse,
    checkNumber("impulse", impulse, -Limit.magnitude, Limit.magnitude),
  );
  exchange.putInteger(At.blast + InBlast.layerMask, checkMask("layerMask", layerMask));
  exchange.putInteger(At.blast + InBlast.occlude, checkFlag("occlude", occlude));
  checkMemory(exchange.core[Call.explode](scene.index));
}

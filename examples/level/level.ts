// Drops 2,000 spheres and boxes on a voxel level, and checks where they end up. The same in Node and in a browser.
import { type Collider, createPhysics, type Quat, type Vec3, type VoxelShape } from "scree-physics";
import { parseVox } from "scree-physics/vox";

const BODY_COUNT = 2000;
/** A sphere's radius, and half of a box's edge, in metres. A cell is one metre. */
const HALF = 0.4;
const MAX_STEPS = 3600;
/** Contacts are soft, so a resting body sinks a little. Deeper than this, in metres, it counts as inside. */
const TOLERANCE = 0.05;

interface Model {
  min: Vec3;
  size: Vec3;
  blocks: Uint8Array;
}

/**
 * Runs on a MagicaVoxel file, or with none on hills of its own.
 * @returns whether every body stayed out of the solid cells and above the floor.
 */
export async function dropOnLevel(
  vox: Uint8Array | undefined,
  print: (line: string) => void,
): Promise<boolean> {
  const models = vox ? parseVox(vox).models : [makeHills()];
  if (models.length === 0) throw new Error("The file has no visible model.");
  const [x, y, z] = (["x", "y", "z"] as const).map((axis) => ({
    min: Math.min(...models.map(({ min }) => min[axis])),
    max: Math.max(...models.map(({ min, size }) => min[axis] + size[axis])),
  }));

  const physics = await createPhysics();
  const scene = physics.createScene();
  const level = scene.addCollider({ type: "static" }).addShape({ type: "voxels" });
  for (const { min, size, blocks } of models) level.setRegion(min, size, blocks, { skipEmpty: true });
  scene.addCollider({ type: "static", position: { x: 0, y: y.min, z: 0 }, shapes: [{ type: "plane" }] });

  // Layers of up to 25 x 25 over the level, each one shifted so that bodies do not land in towers.
  const [columns, rows] = [x, z].map(({ min, max }) =>
    Math.min(Math.max(Math.floor((max - min) / 1.5), 8), 25),
  );
  const spread = ({ min, max }: typeof x, place: number, count: number) =>
    (min + max) / 2 + (place - count / 2) * Math.max((max - min) / count, 1.5);
  const bodies = Array.from({ length: BODY_COUNT }, (_, index) => {
    const layer = Math.floor(index / (columns * rows));
    return scene.addCollider({
      type: "dynamic",
      position: {
        x: spread(x, (index % columns) + ((0.37 * layer) % 1), columns),
        y: y.max + 2 + 1.5 * layer,
        z: spread(z, (Math.floor(index / columns) % rows) + ((0.61 * layer) % 1), rows),
      },
      rotation: { x: index % 3, y: index % 5, z: index % 7, w: 4 },
      // Without it a sphere would roll along the floor for long.
      angularDamping: 1.5,
      shapes: [
        // Damping alone would let a sphere that is wedged between two walls roll down them for minutes.
        index % 2
          ? { type: "sphere", radius: HALF, rollingResistance: 0.03 }
          : { type: "box", size: { x: 2 * HALF, y: 2 * HALF, z: 2 * HALF } },
      ],
    });
  });

  let [steps, totalMs, worstMs] = [0, 0, 0];
  do {
    scene.update(1 / 60);
    totalMs += scene.stats.stepMs;
    worstMs = Math.max(worstMs, scene.stats.stepMs);
    // Workers join, and a page paints, only while the event loop turns.
    if (steps % 20 === 0) await new Promise((resolve) => setTimeout(resolve));
  } while (++steps < MAX_STEPS && scene.stats.awake > 0);

  const inCells = bodies.filter((body) => isInSolidCell(body, level)).length;
  const underFloor = bodies.filter((body) => probes(body).some((point) => point.y < y.min)).length;
  print(`level: ${x.max - x.min} x ${y.max - y.min} x ${z.max - z.min} cells`);
  print(`threads: ${physics.threadCount} of ${physics.maxThreadCount}`);
  print(
    `step: ${(totalMs / steps).toFixed(2)} ms on average, ${worstMs.toFixed(2)} at worst, over ${steps} steps`,
  );
  print(`at rest: ${bodies.filter((body) => body.sleeping).length} of ${BODY_COUNT}`);
  print(`in a solid cell: ${inCells}`);
  print(`under the floor: ${underFloor}`);
  print(`hash: ${scene.stateHash()}`);
  physics.destroy();
  return inCells === 0 && underFloor === 0;
}

function isInSolidCell(body: Collider, level: VoxelShape): boolean {
  return probes(body).some(({ x, y, z }) => level.get(Math.floor(x), Math.floor(y), Math.floor(z)) !== 0);
}

/** A body's centre, and 26 points just under its surface, toward the corners, edges and faces of a cube. */
function probes(body: Collider): Vec3[] {
  const isBox = body.shapes[0].type === "box";
  const center = body.getPosition();
  return Array.from({ length: 27 }, (_, index) => {
    const [x, y, z] = [1, 3, 9].map((stride) => (Math.floor(index / stride) % 3) - 1);
    const reach = (HALF - TOLERANCE) / (isBox ? 1 : Math.max(1, Math.hypot(x, y, z)));
    const arm = isBox ? rotate({ x, y, z }, body.getRotation()) : { x, y, z };
    return { x: center.x + reach * arm.x, y: center.y + reach * arm.y, z: center.z + reach * arm.z };
  });
}

function rotate(v: Vec3, q: Quat): Vec3 {
  const cross = (b: Vec3) => ({
    x: q.y * b.z - q.z * b.y,
    y: q.z * b.x - q.x * b.z,
    z: q.x * b.y - q.y * b.x,
  });
  const once = cross(v);
  const twice = cross(once);
  const part = (axis: keyof Vec3) => v[axis] + 2 * (q.w * once[axis] + twice[axis]);
  return { x: part("x"), y: part("y"), z: part("z") };
}

/** Terraced hills, from whole numbers alone, so that every JavaScript engine makes the same ones. */
function makeHills(): Model {
  const size = { x: 64, y: 16, z: 64 };
  const wave = (at: number, period: number) => Math.abs((at % period) - period / 2);
  const blocks = new Uint8Array(size.x * size.y * size.z);
  for (let z = 0; z < size.z; z++) {
    for (let x = 0; x < size.x; x++) {
      const height = 1 + ((wave(x, 26) + wave(z, 18) + wave(x + z, 14)) >> 1);
      for (let y = 0; y < height; y++) blocks[x + size.x * (y + size.y * z)] = 1;
    }
  }
  return { min: { x: -32, y: 0, z: -32 }, size, blocks };
}

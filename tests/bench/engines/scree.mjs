// Through the public API, with default settings throughout.
import { DT, MATERIAL } from "../scenes.mjs";
import { quat, vec } from "./shared.mjs";

const BODY_LAYER = 1;
const WALKER_LAYER = 2;
const PHASES = ["broadPhase", "narrowPhase", "solver", "finish"];

export async function load({ threads }) {
  const { createPhysics } = await import("scree-physics");
  const physics = await createPhysics({ threads });
  if (physics.threadCount !== threads)
    throw new Error(`asked for ${threads} threads, got ${physics.threadCount}`);

  return function createWorld(data) {
    const emptyBytes = physics.allocatedBytes;
    const scene = physics.createScene({ gravity: vec([0, data.gravity, 0]), sleep: data.sleep });
    scene.setLayerCollision(BODY_LAYER, BODY_LAYER, data.bodiesCollide);
    const add = ({ shape, position, rotation, trigger = false }, desc) => {
      const geometry = shape.type === "box" ? { type: "box", size: vec(shape.size) } : shape;
      const shapes = [{ ...geometry, ...MATERIAL, isTrigger: trigger }];
      return scene.addCollider({ position: vec(position), rotation: quat(rotation), shapes, ...desc });
    };

    for (const body of data.statics) add(body, { type: "static" });
    const colliders = data.bodies.map((body) =>
      add(body, {
        type: "dynamic",
        layer: BODY_LAYER,
        linearVelocity: vec(body.velocity ?? [0, 0, 0]),
        angularVelocity: vec(body.spin ?? [0, 0, 0]),
        lockRotation: body.lockRotation ?? false,
      }),
    );
    for (const { a, b, anchor } of data.hinges) {
      const sides = a < 0 ? { a: colliders[b] } : { a: colliders[a], b: colliders[b] };
      scene.addJoint({ type: "hinge", ...sides, anchor: vec(anchor), axis: vec([0, 0, 1]) });
    }
    const voxels =
      data.terrain && scene.addCollider({ type: "static" }).addShape({ type: "voxels", ...MATERIAL });
    for (let tile = 0; voxels && tile < data.terrainTiles ** 2; tile++) {
      const { size, cells } = data.terrain;
      const [x, z] = [tile % data.terrainTiles, Math.floor(tile / data.terrainTiles)].map(
        (k) => k - (data.terrainTiles >> 1),
      );
      voxels.setRegion(vec([x * size[0], 0, z * size[2]]), vec(size), cells);
    }
    scene.setLayerCollision(WALKER_LAYER, WALKER_LAYER, false);
    const characters = data.walkers.map(({ shape, position }) =>
      scene.addCharacter({
        shape,
        position: vec(position),
        stepHeight: data.stepHeight,
        layer: WALKER_LAYER,
      }),
    );
    const at = vec([0.5, 0.5, 0.5]);

    const events = { enters: 0, exits: 0 };
    if (data.statics.some((body) => body.trigger)) {
      scene.on("triggerEnter", () => events.enters++);
      scene.on("triggerExit", () => events.exits++);
    }

    return {
      events,
      step: () => scene.update(DT),
      readPoses: (out) => scene.readPoses(colliders, out),
      dig: ({ center, radius }) => voxels.fillSphere(vec(center), radius, 0),
      castRays(rays, out) {
        const [origin, direction, options] = [vec([0, 0, 0]), vec([0, 0, 0]), { maxDistance: 0 }];
        let reused; // the first hit, as the `out` of all later casts
        for (let i = 0, r = 0; i < out.length; i++, r += 7) {
          origin.x = rays[r];
          origin.y = rays[r + 1];
          origin.z = rays[r + 2];
          direction.x = rays[r + 3];
          direction.y = rays[r + 4];
          direction.z = rays[r + 5];
          options.maxDistance = rays[r + 6];
          const hit = scene.raycast(origin, direction, options, reused);
          out[i] = hit ? hit.distance : -1;
          if (hit) reused = hit;
        }
      },
      castRayBatch: (rays, distances) => scene.raycastBatch(rays, { distances }),
      moveWalker(index, displacement, out) {
        const character = characters[index];
        character.move(displacement);
        character.getPosition(at);
        out[7 * index] = at.x;
        out[7 * index + 1] = at.y;
        out[7 * index + 2] = at.z;
        return character.grounded;
      },
      readPhases: () => Object.fromEntries(PHASES.map((phase) => [phase, scene.stats[`${phase}Ms`]])),
      allocatedBytes: () => physics.allocatedBytes - emptyBytes,
      destroy: () => scene.destroy(),
    };
  };
}

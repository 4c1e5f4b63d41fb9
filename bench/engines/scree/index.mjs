// Through the public API, with default settings throughout.
import { DT, MATERIAL } from "../../scenes/common.mjs";
import { materialOf, memoize, quat, triple, vec } from "../shared.mjs";
import { missingFeatures } from "./features.mjs";
import { addCar, addJoint } from "./rigs.mjs";

const BODY_LAYER = 1;
const WALKER_LAYER = 2;
const PHASES = ["broadPhase", "narrowPhase", "solver", "finish"];

function geometryOf({ type, radius, height, size, points, cell }, createHull) {
  if (type === "sphere") return { type, radius };
  if (type === "box") return { type, size: vec(size) };
  if (type === "hull") return { type, hull: createHull(points.flat()) };
  if (type === "voxels") return { type, voxelSize: cell };
  return { type, radius, height };
}

function addField(scene, { samples, cell, heights }) {
  const corner = (-(samples - 1) * cell) / 2;
  const shape = {
    type: "heightField",
    columns: samples,
    rows: samples,
    heights,
    scale: vec([cell, 1, cell]),
  };
  scene.addCollider({
    type: "static",
    position: vec([corner, 0, corner]),
    shapes: [{ ...shape, ...MATERIAL }],
  });
}

function addTerrain(scene, { terrain: { size, cells }, terrainTiles }) {
  const voxels = scene.addCollider({ type: "static" }).addShape({ type: "voxels", ...MATERIAL });
  for (let tile = 0; tile < terrainTiles ** 2; tile++) {
    const [x, z] = [tile % terrainTiles, Math.floor(tile / terrainTiles)].map((k) => k - (terrainTiles >> 1));
    voxels.setRegion(vec([x * size[0], 0, z * size[2]]), vec(size), cells);
  }
  return voxels;
}

function castRays(scene, rays, out) {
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
}

function createWorld(physics, data) {
  const emptyBytes = physics.allocatedBytes;
  const scene = physics.createScene({ gravity: vec([0, data.gravity, 0]), sleep: data.sleep });
  scene.setLayerCollision(BODY_LAYER, BODY_LAYER, data.bodiesCollide);
  scene.setLayerCollision(WALKER_LAYER, WALKER_LAYER, false);

  const [hulls, snapshots] = [[], []];
  function createHull(points) {
    hulls.push(physics.createHull(points));
    return hulls.at(-1);
  }
  const geometries = memoize((shape) => geometryOf(shape, createHull));
  function add({ shape, position, rotation, trigger = false }, desc) {
    const shapes = [{ ...geometries(shape), ...materialOf(shape), isTrigger: trigger }];
    const collider = scene.addCollider({
      position: vec(position),
      rotation: quat(rotation),
      shapes,
      ...desc,
    });
    if (shape.grid) collider.shapes[0].setRegion(vec(shape.min), vec(shape.grid.size), shape.grid.cells);
    return collider;
  }
  const addMesh = (mesh) =>
    scene.addCollider({ type: "static", shapes: [{ type: "mesh", ...mesh, ...MATERIAL }] });

  if (data.mesh) addMesh(data.mesh);
  if (data.field) addField(scene, data.field);
  const statics = data.statics.map((body) => add(body, { type: "static" }));
  const colliders = data.bodies.map((body) =>
    add(body, {
      type: "dynamic",
      layer: BODY_LAYER,
      linearVelocity: vec(body.velocity ?? [0, 0, 0]),
      angularVelocity: vec(body.spin ?? [0, 0, 0]),
      lockRotation: body.lockRotation ?? false,
      continuous: body.continuous,
    }),
  );
  for (const { a, b, anchor } of data.hinges) {
    const sides = a < 0 ? { a: colliders[b] } : { a: colliders[a], b: colliders[b] };
    scene.addJoint({ type: "hinge", ...sides, anchor: vec(anchor), axis: vec([0, 0, 1]) });
  }
  for (const joint of data.joints) addJoint(scene, joint, colliders);
  const drivers = data.cars.map((car) => addCar(scene, car, colliders[car.body]));
  const voxels = data.terrain && addTerrain(scene, data);
  const characters = data.walkers.map(({ shape, position }) =>
    scene.addCharacter({ shape, position: vec(position), stepHeight: data.stepHeight, layer: WALKER_LAYER }),
  );
  const at = vec([0.5, 0.5, 0.5]);

  const events = { enters: 0, exits: 0 };
  if (data.statics.some((body) => body.trigger)) {
    scene.on("triggerEnter", () => events.enters++);
    scene.on("triggerExit", () => events.exits++);
  }

  return {
    objects: { scene, statics, colliders, characters },
    events,
    step() {
      for (let i = 0; i < drivers.length; i++) drivers[i]();
      scene.update(DT);
    },
    readPoses: (out) => scene.readPoses(colliders, out),
    readSpin: (index) => triple(colliders[index].getAngularVelocity()),
    dig: ({ center, radius }) => voxels.fillSphere(vec(center), radius, 0),
    castRays: (rays, out) => castRays(scene, rays, out),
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
    addMesh,
    snapshot(slot) {
      snapshots[slot] = scene.snapshot(snapshots[slot]);
    },
    restore: (slot) => scene.restore(snapshots[slot]),
    readPhases: () => Object.fromEntries(PHASES.map((phase) => [phase, scene.stats[`${phase}Ms`]])),
    allocatedBytes: () => physics.allocatedBytes - emptyBytes,
    destroy() {
      for (const each of [...snapshots, scene, ...hulls]) each.destroy();
    },
  };
}

/** `build` is another build's entry points, as `findBuild` gives them. */
export async function load({ threads, build }) {
  const { createPhysics } = await import(build?.main ?? "scree-physics");
  const physics = await createPhysics({ threads });
  if (physics.threadCount !== threads)
    throw new Error(`asked for ${threads} threads, got ${physics.threadCount}`);
  return Object.assign((data) => createWorld(physics, data), {
    lacks: (needs) => missingFeatures(physics, needs),
  });
}

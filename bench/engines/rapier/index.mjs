import { sub } from "../../lib/geometry.mjs";
import { Chunks } from "../../scenes/chunks.mjs";
import { DT } from "../../scenes/common.mjs";
import { hasVoxelBodies, parseTerrain, quat, triple, vec } from "../shared.mjs";
import { addCar, addJoint } from "./rigs.mjs";
import { describe, describeField, describeMesh, voxelKeys, withMaterial } from "./shapes.mjs";

const BODIES_IGNORE_BODIES = 0x0002_0001; // member of group 1, meets group 0

/** One voxels collider for the whole terrain. Returns the function that removes cells. */
function addVoxels(R, world, terrain) {
  const collider = world.createCollider(
    withMaterial(R.ColliderDesc.voxels(voxelKeys(terrain), vec([1, 1, 1]))),
  );
  collider.clearShapeCache(); // drops the JS copy of the keys
  return (removed) => {
    for (const [x, y, z] of removed) collider.setVoxel(x, y, z, false);
  };
}

/** A triangle mesh for each chunk. Returns the function that removes cells. */
function addMeshes(R, world, terrain, size) {
  const chunks = new Chunks(terrain, size);
  const colliders = [];
  const rebuild = (id) => {
    if (colliders[id]) world.removeCollider(colliders[id], false);
    const mesh = chunks.mesh(id);
    const desc = mesh && R.ColliderDesc.trimesh(mesh.vertices, mesh.indices);
    colliders[id] = desc && world.createCollider(withMaterial(desc).setTranslation(...chunks.origin(id)));
  };
  for (let id = 0; id < chunks.count; id++) rebuild(id);
  return (removed) => chunks.touchedBy(removed, 1).forEach(rebuild);
}

export async function load(options) {
  const R = await import("@dimforge/rapier3d-simd-compat");
  await R.init();
  const pieces = options.pieces ?? "boxes";

  return function createWorld(data) {
    let world = new R.World(vec([0, data.gravity, 0]));
    world.timestep = DT;

    for (const { shape, position, rotation, trigger } of data.statics) {
      const desc = describe(R, shape)
        .setTranslation(...position)
        .setRotation(quat(rotation));
      world.createCollider(
        trigger ? desc.setSensor(true).setActiveEvents(R.ActiveEvents.COLLISION_EVENTS) : desc,
      );
    }
    if (data.mesh)
      world.createCollider(describeMesh(R, data.mesh, data.bodies.length + data.walkers.length > 0));
    if (data.field) world.createCollider(describeField(R, data.field));
    let bodies = data.bodies.map(
      ({ shape, position, rotation, velocity, spin, lockRotation, continuous }) => {
        const desc = R.RigidBodyDesc.dynamic()
          .setTranslation(...position)
          .setRotation(quat(rotation))
          .setCanSleep(data.sleep);
        if (velocity) desc.setLinvel(...velocity);
        if (spin) desc.setAngvel(vec(spin));
        if (lockRotation) desc.lockRotations();
        if (continuous) desc.setCcdEnabled(true);
        const body = world.createRigidBody(desc);
        const collider = describe(R, shape, pieces);
        world.createCollider(
          data.bodiesCollide ? collider : collider.setCollisionGroups(BODIES_IGNORE_BODIES),
          body,
        );
        return body;
      },
    );
    const fixed = data.hinges.length && world.createRigidBody(R.RigidBodyDesc.fixed());
    for (const { a, b, anchor } of data.hinges) {
      const local = (i) => vec(i < 0 ? anchor : sub(anchor, data.bodies[i].position));
      const joint = R.JointData.revolute(local(a), local(b), vec([0, 0, 1]));
      world.createImpulseJoint(joint, bodies[a] ?? fixed, bodies[b], true).setContactsEnabled(false);
    }
    for (const joint of data.joints) addJoint(R, world, joint, bodies, data.bodies);
    const drivers = data.cars.map((car) => addCar(world, car, bodies[car.body]));
    // Compounds run about twice as fast on meshes as on voxels. Voxel bodies fall through meshes.
    const compounds = pieces === "boxes" && hasVoxelBodies(data);
    const { kind, size } = parseTerrain(options.terrain ?? (compounds ? "mesh:16" : "voxels"));
    const removeCells =
      data.terrain && (kind === "voxels" ? addVoxels : addMeshes)(R, world, data.terrain, size);

    // Colliders with no body, which is the cheapest way to move one by hand.
    const walkers = data.walkers.map(({ shape, position }) =>
      world.createCollider(
        describe(R, shape)
          .setTranslation(...position)
          .setCollisionGroups(BODIES_IGNORE_BODIES),
      ),
    );
    const controller = world.createCharacterController(0.01);
    controller.enableAutostep(data.stepHeight, 0.05, false);
    const moved = vec([0.5, 0.5, 0.5]);

    const events = { enters: 0, exits: 0 };
    const queue = data.statics.some((body) => body.trigger) ? new R.EventQueue(true) : undefined;
    const onEvent = (_a, _b, started) => (started ? events.enters++ : events.exits++);
    const [p, q] = [vec([0.5, 0.5, 0.5]), quat([0.5, 0.5, 0.5, 0.5])];
    const snapshots = [];

    return {
      events,
      step() {
        for (let i = 0; i < drivers.length; i++) drivers[i]();
        // world.step() is this call, then a JS sweep over every object that only soft bodies need.
        const w = world;
        w.physicsPipeline.step(
          w.gravity,
          w.integrationParameters,
          w.islands,
          w.broadPhase,
          w.narrowPhase,
          w.bodies,
          w.colliders,
          w.softBodies,
          w.impulseJoints,
          w.multibodyJoints,
          w.ccdSolver,
          queue,
        );
        queue?.drainCollisionEvents(onEvent);
      },
      readPoses(out) {
        for (let i = 0, o = 0; i < bodies.length; i++, o += 7) {
          bodies[i].translation(p);
          bodies[i].rotation(q);
          out[o] = p.x;
          out[o + 1] = p.y;
          out[o + 2] = p.z;
          out[o + 3] = q.x;
          out[o + 4] = q.y;
          out[o + 5] = q.z;
          out[o + 6] = q.w;
        }
      },
      readSpin: (index) => triple(bodies[index].angvel()),
      dig: (_crater, removed) => removeCells(removed),
      castRays(rays, out) {
        const ray = new R.Ray(vec([0, 0, 0]), vec([0, 0, 0]));
        const { origin, dir } = ray;
        for (let i = 0, r = 0; i < out.length; i++, r += 7) {
          origin.x = rays[r];
          origin.y = rays[r + 1];
          origin.z = rays[r + 2];
          dir.x = rays[r + 3];
          dir.y = rays[r + 4];
          dir.z = rays[r + 5];
          out[i] = world.castRay(ray, rays[r + 6], true)?.timeOfImpact ?? -1;
        }
      },
      moveWalker(index, displacement, out) {
        const collider = walkers[index];
        controller.computeColliderMovement(collider, displacement, undefined, BODIES_IGNORE_BODIES);
        controller.computedMovement(moved);
        collider.translation(p);
        p.x += moved.x;
        p.y += moved.y;
        p.z += moved.z;
        collider.setTranslation(p);
        out[7 * index] = p.x;
        out[7 * index + 1] = p.y;
        out[7 * index + 2] = p.z;
        return controller.computedGrounded();
      },
      addMesh: (mesh) => world.createCollider(describeMesh(R, mesh, false)),
      snapshot(slot) {
        snapshots[slot] = world.takeSnapshot();
      },
      restore(slot) {
        // Rapier restores into a new world, with new objects.
        world.free();
        world = R.World.restoreSnapshot(snapshots[slot]);
        bodies = bodies.map(({ handle }) => world.getRigidBody(handle));
      },
      destroy() {
        queue?.free();
        world.free();
      },
    };
  };
}

import { Chunks } from "../../scenes/chunks.mjs";
import { DT } from "../../scenes/common.mjs";
import { materialOf, memoize, parseTerrain, triple } from "../shared.mjs";
import { loadPhysX } from "./load.mjs";
import { addJoint } from "./rigs.mjs";
import { poser, shapeMakers } from "./shapes.mjs";

const ORIGIN = [0, 0, 0];
const X_TO_Z = [0, -Math.SQRT1_2, 0, Math.SQRT1_2];
const [STATIC, MOVING] = [1, 2]; // filter groups; two shapes meet if either's mask holds the other's group
const TOUCH_LIMIT_WORD = 16; // of a PxRaycastBuffer10

/** A buffer that keeps the closest hit alone, which the bindings lack: one whose room for touches is none. */
function closestHitBuffer(P) {
  const buffer = new P.PxRaycastBuffer10();
  P.HEAPU32[P.getPointer(buffer) / 4 + TOUCH_LIMIT_WORD] = 0;
  if (buffer.getMaxNbTouches() !== 0) throw new Error("PxRaycastBuffer layout changed");
  return buffer;
}

function countTriggers(P, events) {
  const [callback, arrays, entered] = [
    new P.PxSimulationEventCallbackImpl(),
    P.NativeArrayHelpers.prototype,
    P.PxPairFlagEnum.eNOTIFY_TOUCH_FOUND,
  ];
  callback.onTrigger = (pairs, count) => {
    for (let i = 0; i < count; i++) {
      if (arrays.getTriggerPairAt(pairs, i).status === entered) events.enters++;
      else events.exits++;
    }
  };
  return callback;
}

export async function load(options) {
  const P = await loadPhysX();
  const top = P.PxTopLevelFunctions.prototype;
  const foundation = top.CreateFoundation(
    top.PHYSICS_VERSION,
    new P.PxDefaultAllocator(),
    new P.PxDefaultErrorCallback(),
  );
  const physics = top.CreatePhysics(top.PHYSICS_VERSION, foundation, new P.PxTolerancesScale());
  const [make, pose, otherPose] = [shapeMakers(P, physics), poser(P), poser(P)];
  const vector = (values) => pose(values).p;
  let floats = new Float32Array(P.HEAPU8.buffer);
  function heap() {
    if (!floats.length) floats = new Float32Array(P.HEAPU8.buffer); // a view is emptied when memory grows
    return floats;
  }

  return function createWorld(data) {
    const events = { enters: 0, exits: 0 };
    const desc = new P.PxSceneDesc(physics.getTolerancesScale());
    desc.gravity = vector([0, data.gravity, 0]);
    desc.cpuDispatcher = top.DefaultCpuDispatcherCreate(0);
    desc.filterShader = top.DefaultFilterShader();
    if (data.statics.some((body) => body.trigger)) desc.simulationEventCallback = countTriggers(P, events);
    const scene = physics.createScene(desc);

    const filters = {
      [STATIC]: new P.PxFilterData(STATIC, MOVING, 0, 0),
      [MOVING]: new P.PxFilterData(MOVING, data.bodiesCollide ? MOVING : 0, 0, 0),
    };
    function prepare(shapes, group) {
      for (const shape of shapes) shape.setSimulationFilterData(filters[group]);
      return shapes;
    }
    const triggerFlags = new P.PxShapeFlags(P.PxShapeFlagEnum.eTRIGGER_SHAPE);
    const triggerShapes = memoize((desc) => {
      const shapes = prepare(make.ofDesc(desc), STATIC);
      for (const shape of shapes) shape.setFlags(triggerFlags);
      return shapes;
    });
    const [staticShapes, movingShapes] = [STATIC, MOVING].map((group) =>
      memoize((shape) => prepare(make.ofDesc(shape), group)),
    );
    const statics = new Set();

    function addStatic(shapes, position, rotation) {
      const actor = physics.createRigidStatic(pose(position, rotation));
      for (const shape of shapes) actor.attachShape(shape);
      scene.addActor(actor);
      statics.add(actor);
      return actor;
    }
    /** The actor becomes the shapes' only owner. */
    function addOwned(shapes, position = ORIGIN) {
      const actor = addStatic(prepare(shapes, STATIC), position);
      for (const shape of shapes) shape.release();
      return actor;
    }
    const addMesh = ({ positions, indices }) => addOwned(make.ofMesh({ vertices: positions, indices }));

    if (data.mesh) addMesh(data.mesh);
    if (data.field) addOwned(make.ofField(data.field));
    for (const { shape, position, rotation, trigger } of data.statics)
      addStatic((trigger ? triggerShapes : staticShapes)(shape), position, rotation);
    const bodies = data.bodies.map(
      ({ shape, position, rotation, velocity, spin, lockRotation, continuous }) => {
        const body = physics.createRigidDynamic(pose(position, rotation));
        for (const each of movingShapes(shape)) body.attachShape(each);
        P.PxRigidBodyExt.prototype.updateMassAndInertia(body, materialOf(shape).density);
        body.setAngularDamping(0);
        if (!data.sleep) body.setSleepThreshold(0);
        if (velocity) body.setLinearVelocity(vector(velocity));
        if (spin) body.setAngularVelocity(vector(spin));
        if (lockRotation) body.setMassSpaceInertiaTensor(vector(ORIGIN)); // zero stands for infinite
        if (continuous) body.setRigidBodyFlag(P.PxRigidBodyFlagEnum.eENABLE_SPECULATIVE_CCD, true);
        scene.addActor(body);
        return body;
      },
    );
    const hinges = data.hinges.map(({ a, b, anchor }) => ({ parent: a, child: b, anchor, frame: X_TO_Z }));
    const joints = [...hinges, ...data.joints].map((joint) =>
      addJoint(P, physics, [pose, otherPose], joint, bodies, data.bodies),
    );

    const { kind, size } = parseTerrain(options.terrain ?? "mesh:16");
    const chunks = data.terrain && new Chunks(data.terrain, size);
    const chunkActors = [];
    function rebuild(id) {
      const parts = kind === "mesh" ? chunks.mesh(id) : chunks.boxes(id);
      if (statics.delete(chunkActors[id])) chunkActors[id].release();
      chunkActors[id] =
        parts && addOwned(kind === "mesh" ? make.ofMesh(parts) : make.ofBoxes(parts), chunks.origin(id));
    }
    for (let id = 0; id < (chunks?.count ?? 0); id++) rebuild(id);

    return {
      events,
      step() {
        scene.simulate(DT);
        scene.fetchResults(true);
      },
      readPoses(out) {
        const floats = heap();
        for (let i = 0, o = 0; i < bodies.length; i++, o += 7) {
          const t = P.getPointer(bodies[i].getGlobalPose()) / 4; // the rotation, then the position
          out[o] = floats[t + 4];
          out[o + 1] = floats[t + 5];
          out[o + 2] = floats[t + 6];
          out[o + 3] = floats[t];
          out[o + 4] = floats[t + 1];
          out[o + 5] = floats[t + 2];
          out[o + 6] = floats[t + 3];
        }
      },
      readSpin: (index) => triple(bodies[index].getAngularVelocity()),
      dig: (_crater, removed) => chunks.touchedBy(removed, kind === "mesh" ? 1 : 0).forEach(rebuild),
      castRays(rays, out) {
        const [origin, direction, buffer, distanceOnly] = [
          new P.PxVec3(),
          new P.PxVec3(),
          closestHitBuffer(P),
          new P.PxHitFlags(0),
        ];
        const [o, d, hit] = [P.getPointer(origin) / 4, P.getPointer(direction) / 4, buffer.block];
        for (let i = 0, r = 0; i < out.length; i++, r += 7) {
          const floats = heap();
          for (let k = 0; k < 3; k++) {
            floats[o + k] = rays[r + k];
            floats[d + k] = rays[r + 3 + k];
          }
          out[i] = scene.raycast(origin, direction, rays[r + 6], buffer, distanceOnly) ? hit.distance : -1;
        }
      },
      addMesh,
      destroy() {
        for (const each of [...joints, ...bodies, ...statics, scene]) each.release();
      },
    };
  };
}

import { IDENTITY } from "../../lib/geometry.mjs";
import { Chunks } from "../../scenes/chunks.mjs";
import { DT } from "../../scenes/common.mjs";
import { hasVoxelBodies, materialOf, memoize, parseTerrain } from "../shared.mjs";
import { addCharacters } from "./characters.mjs";
import { glueUrl } from "./glue.mjs";
import attachListener from "./listener.mjs";
import { addCars, addJoints } from "./rigs.mjs";
import { createField, createMesh, set, shapeMakers } from "./shapes.mjs";

const [STATIC, MOVING] = [0, 1]; // both object and broad-phase layers
const AT_ORIGIN = { position: [0, 0, 0], rotation: IDENTITY };

function createInterface(J, data, threads) {
  const pairs = new J.ObjectLayerPairFilterTable(2);
  pairs.EnableCollision(STATIC, MOVING);
  if (data.bodiesCollide) pairs.EnableCollision(MOVING, MOVING);
  const layers = new J.BroadPhaseLayerInterfaceTable(2, 2);
  for (const layer of [STATIC, MOVING])
    layers.MapObjectToBroadPhaseLayer(layer, new J.BroadPhaseLayer(layer));

  const settings = new J.JoltSettings();
  settings.mMaxWorkerThreads = threads - 1;
  settings.mMaxBodies =
    data.bodies.length + data.statics.length + 1024 + (data.terrain?.cells.length ?? 0) / 512;
  // Too few of either drops contacts silently; too many overflows the fixed 10 MB of scratch memory.
  settings.mMaxBodyPairs = 1024 + 12 * data.bodies.length;
  const contactsEach = data.sleep ? 1.5 : hasVoxelBodies(data) ? 50 : data.surface ? 8 : 5;
  settings.mMaxContactConstraints = Math.min(17_000, 1024 + contactsEach * data.bodies.length);
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new J.ObjectVsBroadPhaseLayerFilterTable(layers, 2, pairs, 2);
  return new J.JoltInterface(settings);
}

/** Moves poses from the centre of mass to the origin. `centers` has 4 floats a body: its index, and the centre. */
function moveToOrigins(centers, out) {
  for (let i = 0; i < centers.length; i += 4) {
    const o = 7 * centers[i],
      x = centers[i + 1],
      y = centers[i + 2],
      z = centers[i + 3];
    const qx = out[o + 3],
      qy = out[o + 4],
      qz = out[o + 5],
      qw = out[o + 6];
    const tx = 2 * (qy * z - qz * y),
      ty = 2 * (qz * x - qx * z),
      tz = 2 * (qx * y - qy * x);
    out[o] -= x + qw * tx + qy * tz - qz * ty;
    out[o + 1] -= y + qw * ty + qz * tx - qx * tz;
    out[o + 2] -= z + qw * tz + qx * ty - qy * tx;
  }
}

export { prepare } from "./glue.mjs";

export async function load({ simd, threads, terrain, wheels = "ray" }) {
  const { default: init } = await import(simd ? glueUrl(threads) : "jolt-physics/wasm");
  const J = await init();
  const [vector, point, rotation] = [new J.Vec3(), new J.RVec3(), new J.Quat()];
  const triple = (v) => [v.GetX(), v.GetY(), v.GetZ()];

  const listener = new J.ContactListenerJS();
  const shared = { listenerPointer: J.getPointer(listener), countsPointer: J._webidl_malloc(8) };
  const counts = J.HEAP32.subarray(shared.countsPointer / 4, shared.countsPointer / 4 + 2);
  await attachListener(J, shared);
  if (threads > 1) J.configureWorkerScripts(new URL("listener.mjs", import.meta.url).href, shared);

  return function createWorld(data) {
    const jolt = createInterface(J, data, threads);
    const system = jolt.GetPhysicsSystem();
    const api = system.GetBodyInterfaceNoLock();
    system.SetGravity(set(vector, [0, data.gravity, 0]));
    const { shapeOf, createCompound } = shapeMakers(J);

    function add(shape, layer, body) {
      const motion = layer === STATIC ? J.EMotionType_Static : J.EMotionType_Dynamic;
      const settings = new J.BodyCreationSettings(
        shape,
        set(point, body.position),
        set(rotation, body.rotation),
        motion,
        layer,
      );
      settings.mFriction = materialOf(body.shape).friction;
      settings.mRestitution = materialOf(body.shape).restitution;
      settings.mLinearDamping = settings.mAngularDamping = 0;
      settings.mAllowSleeping = data.sleep;
      settings.mIsSensor = body.trigger ?? false;
      settings.mEnhancedInternalEdgeRemoval = Boolean(data.surface);
      if (body.velocity) settings.mLinearVelocity = set(vector, body.velocity);
      if (body.spin) settings.mAngularVelocity = set(vector, body.spin);
      if (body.continuous) settings.mMotionQuality = J.EMotionQuality_LinearCast;
      if (body.lockRotation) {
        settings.mAllowedDOFs =
          J.EAllowedDOFs_TranslationX | J.EAllowedDOFs_TranslationY | J.EAllowedDOFs_TranslationZ;
      }
      const created = api.CreateBody(settings);
      J.destroy(settings);
      api.AddBody(created.GetID(), layer === STATIC ? J.EActivation_DontActivate : J.EActivation_Activate);
      return created;
    }

    function addStatic(shape, pose) {
      add(shape, STATIC, pose);
      shape.Release();
    }
    const addMesh = ({ positions, indices }, favor) =>
      addStatic(
        createMesh(J, { vertices: positions, indices }, J[`MeshShapeSettings_EBuildQuality_Favor${favor}`]),
        AT_ORIGIN,
      );

    if (data.mesh) addMesh(data.mesh, "RuntimePerformance");
    if (data.field) addStatic(...createField(J, data.field));
    for (const body of data.statics) add(shapeOf(body.shape), STATIC, body);
    const bodies = data.bodies.map((body) => add(shapeOf(body.shape), MOVING, body));

    const filter = data.hinges.length && new J.GroupFilterTable(bodies.length);
    for (const { a, b, anchor } of data.hinges) {
      const group = bodies[b].GetCollisionGroup();
      group.SetGroupFilter(filter);
      group.SetGroupID(0);
      group.SetSubGroupID(b);
      if (a >= 0) filter.DisableCollision(a, b);
      const settings = new J.HingeConstraintSettings();
      settings.mPoint1 = settings.mPoint2 = set(point, anchor);
      settings.mHingeAxis1 = settings.mHingeAxis2 = set(vector, [0, 0, 1]);
      system.AddConstraint(settings.Create(bodies[a] ?? jolt.sGetFixedToWorldBody(), bodies[b]));
      J.destroy(settings);
    }

    addJoints(J, system, data.joints, bodies);
    const drivers = addCars(J, system, data.cars, bodies, { layer: MOVING, wheels });

    // Bodies run faster on boxes. Characters sink 3 cm into those, and pass the gate only on a mesh.
    const { kind, size } = parseTerrain(terrain ?? (data.walkers.length ? "mesh:16" : "boxes:16"));
    const chunks = data.terrain && new Chunks(data.terrain, size);
    const chunkBodies = [];
    const buildQuality =
      J[`MeshShapeSettings_EBuildQuality_Favor${data.craters ? "BuildSpeed" : "RuntimePerformance"}`];
    function rebuild(id) {
      const parts = kind === "mesh" ? chunks.mesh(id) : chunks.boxes(id);
      const shape = parts && (kind === "mesh" ? createMesh(J, parts, buildQuality) : createCompound(parts));
      const old = chunkBodies[id]?.GetID();
      if (old && shape) api.SetShape(old, shape, false, J.EActivation_DontActivate);
      else if (shape)
        chunkBodies[id] = add(shape, STATIC, { position: chunks.origin(id), rotation: IDENTITY });
      else if (old) {
        api.RemoveBody(old);
        api.DestroyBody(old);
        chunkBodies[id] = null;
      }
      shape?.Release();
    }
    for (let id = 0; id < (chunks?.count ?? 0); id++) rebuild(id);
    system.OptimizeBroadPhase();

    const moveWalker = data.walkers.length ? addCharacters(J, jolt, data, { shapeOf, layer: MOVING }) : null;

    counts.fill(0);
    if (data.statics.some((body) => body.trigger)) system.SetContactListener(listener);

    // A Body starts with its centre of mass and its rotation, which the heap gives without a call.
    const addresses = Int32Array.from(bodies, (body) => J.getPointer(body) / 4);
    if (bodies.length && J.HEAPF32[addresses[0] + 1] !== bodies[0].GetCenterOfMassPosition().GetY()) {
      throw new Error("Body layout changed");
    }
    const centers = Float32Array.from(
      bodies
        .map((body, i) => [i, ...triple(body.GetShape().GetCenterOfMass())])
        .filter(([, x, y, z]) => x || y || z)
        .flat(),
    );
    const recorderOf = memoize(() => new J.StateRecorderImpl());

    return {
      get events() {
        return { enters: counts[0], exits: counts[1] };
      },
      step() {
        for (let i = 0; i < drivers.length; i++) drivers[i]();
        jolt.Step(DT, 1);
      },
      readPoses(out) {
        const heap = J.HEAPF32;
        for (let i = 0, o = 0; i < addresses.length; i++, o += 7) {
          const b = addresses[i];
          out[o] = heap[b];
          out[o + 1] = heap[b + 1];
          out[o + 2] = heap[b + 2];
          out[o + 3] = heap[b + 4];
          out[o + 4] = heap[b + 5];
          out[o + 5] = heap[b + 6];
          out[o + 6] = heap[b + 7];
        }
        moveToOrigins(centers, out);
      },
      readSpin: (index) => triple(bodies[index].GetAngularVelocity()),
      dig: (_crater, removed) => chunks.touchedBy(removed, kind === "mesh" ? 1 : 0).forEach(rebuild),
      castRays(rays, out) {
        const query = system.GetNarrowPhaseQueryNoLock();
        const [ray, settings, collector] = [
          new J.RRayCast(),
          new J.RayCastSettings(),
          new J.CastRayClosestHitCollisionCollector(),
        ];
        const [broad, layers, body, shape] = [
          new J.BroadPhaseLayerFilter(),
          new J.ObjectLayerFilter(),
          new J.BodyFilter(),
          new J.ShapeFilter(),
        ];
        const [origin, direction, hit] = [ray.mOrigin, ray.mDirection, collector.mHit];
        for (let i = 0, r = 0; i < out.length; i++, r += 7) {
          const reach = rays[r + 6];
          origin.Set(rays[r], rays[r + 1], rays[r + 2]);
          direction.Set(rays[r + 3] * reach, rays[r + 4] * reach, rays[r + 5] * reach);
          collector.Reset();
          query.CastRay(ray, settings, collector, broad, layers, body, shape);
          out[i] = collector.HadHit() ? hit.mFraction * reach : -1;
        }
      },
      moveWalker,
      addMesh: (mesh) => addMesh(mesh, "BuildSpeed"),
      snapshot(slot) {
        recorderOf(slot).Clear();
        system.SaveState(recorderOf(slot));
      },
      restore(slot) {
        recorderOf(slot).Rewind();
        if (!system.RestoreState(recorderOf(slot))) throw new Error("RestoreState failed");
      },
      destroy: () => J.destroy(jolt),
    };
  };
}

import { IDENTITY } from "../geometry.mjs";
import { DT, MATERIAL } from "../scenes.mjs";
import { Chunks } from "./chunks.mjs";
import attachListener from "./jolt-listener.mjs";
import { memoize, parseTerrain } from "./shared.mjs";

const [STATIC, MOVING] = [0, 1]; // both object and broad-phase layers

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
  settings.mMaxContactConstraints = Math.min(17_000, 1024 + (data.sleep ? 1.5 : 5) * data.bodies.length);
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new J.ObjectVsBroadPhaseLayerFilterTable(layers, 2, pairs, 2);
  return new J.JoltInterface(settings);
}

/** Creates the shape, holding one reference, and frees the settings. */
function finish(J, settings) {
  const result = settings.Create();
  if (result.HasError()) throw new Error(result.GetError().c_str());
  const shape = result.Get();
  shape.AddRef();
  result.Clear();
  J.destroy(settings);
  return shape;
}

function createShape(J, { type, radius, height, size }) {
  const shape =
    type === "sphere"
      ? new J.SphereShape(radius)
      : type === "box"
        ? new J.BoxShape(new J.Vec3(...size.map((s) => s / 2)))
        : new J.CapsuleShape(height / 2, radius);
  shape.SetDensity(MATERIAL.density);
  shape.AddRef();
  return shape;
}

/** Fills Jolt's arrays through the heap; push_back would cost a call an element. */
function createMesh(J, { vertices, indices }, buildQuality) {
  const settings = new J.MeshShapeSettings();
  const [vertexList, triangleList] = [settings.mTriangleVertices, settings.mIndexedTriangles];
  vertexList.resize(vertices.length / 3);
  triangleList.resize(indices.length / 3);
  J.HEAPF32.set(vertices, J.getPointer(vertexList.at(0)) / 4);
  const heap = J.HEAPU32;
  for (let i = 0, at = J.getPointer(triangleList.at(0)) / 4; i < indices.length; i += 3, at += 5) {
    heap[at] = indices[i];
    heap[at + 1] = indices[i + 1];
    heap[at + 2] = indices[i + 2];
    heap[at + 3] = heap[at + 4] = 0; // material, user data
  }
  settings.mBuildQuality = buildQuality;
  return finish(J, settings);
}

export async function load({ simd, threads, terrain }) {
  const { default: init } = await import(simd ? "jolt-physics/wasm-multithread" : "jolt-physics/wasm");
  const J = await init();
  const [vector, point, rotation] = [new J.Vec3(), new J.RVec3(), new J.Quat()];
  function set(target, values) {
    target.Set(...values);
    return target;
  }

  const listener = new J.ContactListenerJS();
  const shared = { listenerPointer: J.getPointer(listener), countsPointer: J._webidl_malloc(8) };
  const counts = J.HEAP32.subarray(shared.countsPointer / 4, shared.countsPointer / 4 + 2);
  await attachListener(J, shared);
  if (threads > 1) J.configureWorkerScripts(new URL("jolt-listener.mjs", import.meta.url).href, shared);

  return function createWorld(data) {
    const jolt = createInterface(J, data, threads);
    const system = jolt.GetPhysicsSystem();
    const api = system.GetBodyInterfaceNoLock();
    system.SetGravity(set(vector, [0, data.gravity, 0]));
    const shapeOf = memoize((shape) => createShape(J, shape));

    function add(shape, layer, body) {
      const motion = layer === STATIC ? J.EMotionType_Static : J.EMotionType_Dynamic;
      const settings = new J.BodyCreationSettings(
        shape,
        set(point, body.position),
        set(rotation, body.rotation),
        motion,
        layer,
      );
      settings.mFriction = MATERIAL.friction;
      settings.mRestitution = MATERIAL.restitution;
      settings.mLinearDamping = settings.mAngularDamping = 0;
      settings.mAllowSleeping = data.sleep;
      settings.mIsSensor = body.trigger ?? false;
      if (body.velocity) settings.mLinearVelocity = set(vector, body.velocity);
      if (body.spin) settings.mAngularVelocity = set(vector, body.spin);
      if (body.lockRotation) {
        settings.mAllowedDOFs =
          J.EAllowedDOFs_TranslationX | J.EAllowedDOFs_TranslationY | J.EAllowedDOFs_TranslationZ;
      }
      const created = api.CreateBody(settings);
      J.destroy(settings);
      api.AddBody(created.GetID(), layer === STATIC ? J.EActivation_DontActivate : J.EActivation_Activate);
      return created;
    }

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

    const { kind, size } = parseTerrain(terrain ?? "mesh:16");
    const chunks = data.terrain && new Chunks(data.terrain, size);
    const chunkBodies = [];
    const boxOf = memoize((extents) => createShape(J, { type: "box", size: extents }), String);
    const buildQuality =
      J[`MeshShapeSettings_EBuildQuality_Favor${data.craters ? "BuildSpeed" : "RuntimePerformance"}`];
    function createCompound(boxes) {
      const settings = new J.StaticCompoundShapeSettings();
      set(rotation, IDENTITY);
      for (const box of boxes) settings.AddShapeShape(set(vector, box.center), rotation, boxOf(box.size), 0);
      return finish(J, settings);
    }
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

    counts.fill(0);
    if (data.statics.some((body) => body.trigger)) system.SetContactListener(listener);

    // A Body starts with its centre of mass and its rotation, which the heap gives without a call.
    const addresses = Int32Array.from(bodies, (body) => J.getPointer(body) / 4);
    if (bodies.length && J.HEAPF32[addresses[0] + 1] !== bodies[0].GetPosition().GetY())
      throw new Error("Body layout changed");

    return {
      get events() {
        return { enters: counts[0], exits: counts[1] };
      },
      step: () => jolt.Step(DT, 1),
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
      },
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
      destroy: () => J.destroy(jolt),
    };
  };
}

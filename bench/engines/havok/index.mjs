import { readFile } from "node:fs/promises";
import { IDENTITY, sub } from "../../lib/geometry.mjs";
import { Chunks } from "../../scenes/chunks.mjs";
import { DT } from "../../scenes/common.mjs";
import { memoize, parseTerrain } from "../shared.mjs";
import { addJoint } from "./rigs.mjs";
import { createField, createMesh, shapeMakers } from "./shapes.mjs";

const ORIGIN = [0, 0, 0];
const TRIGGER_ENTERED = 8; // an event's first word; the EventType enum lacks the trigger values
const BODIES_IGNORE_BODIES = [2, 1]; // membership, mask

/** Writes the rotation of the column-major 4x4 matrix at m[i] as a quaternion. */
function writeRotation(m, i, out, o) {
  const xx = m[i],
    yx = m[i + 1],
    zx = m[i + 2];
  const xy = m[i + 4],
    yy = m[i + 5],
    zy = m[i + 6];
  const xz = m[i + 8],
    yz = m[i + 9],
    zz = m[i + 10];
  let x, y, z, w;
  if (zz < 0 && xx > yy) {
    x = 1 + xx - yy - zz;
    y = yx + xy;
    z = xz + zx;
    w = zy - yz;
  } else if (zz < 0) {
    x = yx + xy;
    y = 1 - xx + yy - zz;
    z = zy + yz;
    w = xz - zx;
  } else if (xx < -yy) {
    x = xz + zx;
    y = zy + yz;
    z = 1 - xx - yy + zz;
    w = yx - xy;
  } else {
    x = zy - yz;
    y = xz - zx;
    z = yx - xy;
    w = 1 + xx + yy + zz;
  }
  const scale = 1 / Math.sqrt(x * x + y * y + z * z + w * w);
  out[o] = x * scale;
  out[o + 1] = y * scale;
  out[o + 2] = z * scale;
  out[o + 3] = w * scale;
}

export async function load(options) {
  const { default: init } = await import("@babylonjs/havok");
  const H = await init({
    wasmBinary: await readFile(new URL(import.meta.resolve("@babylonjs/havok/lib/esm/HavokPhysics.wasm"))),
  });

  return function createWorld(data) {
    const [, world] = H.HP_World_Create();
    const address = Number(world[0]);
    H.HP_World_SetGravity(world, [0, data.gravity, 0]);
    const { shapeOf, createCompound } = shapeMakers(H);
    const massOf = memoize((shape) => H.HP_Shape_BuildMassProperties(shapeOf(shape))[1]);

    function add(shape, motion, position, rotation, configure) {
      const [, body] = H.HP_Body_Create();
      if (shape) H.HP_Body_SetShape(body, shape);
      H.HP_Body_SetMotionType(body, motion);
      H.HP_Body_SetQTransform(body, [position, rotation]);
      configure?.(body);
      H.HP_World_AddBody(world, body, false);
      return body;
    }

    const addStatic = (shape) => add(shape, H.MotionType.STATIC, ORIGIN, IDENTITY);
    const addMesh = ({ positions, indices }) => addStatic(createMesh(H, { vertices: positions, indices }));

    if (data.mesh) addMesh(data.mesh);
    if (data.field) addStatic(createField(H, data.field));
    for (const { shape, position, rotation, trigger } of data.statics) {
      if (trigger) H.HP_Shape_SetTrigger(shapeOf(shape), true);
      add(shapeOf(shape), H.MotionType.STATIC, position, rotation);
    }
    const bodies = data.bodies.map(({ shape, position, rotation, velocity, spin, lockRotation }) => {
      if (!data.bodiesCollide) H.HP_Shape_SetFilterInfo(shapeOf(shape), BODIES_IGNORE_BODIES);
      const body = add(shapeOf(shape), H.MotionType.DYNAMIC, position, rotation, (body) => {
        const [center, mass, inertia, frame] = massOf(shape);
        H.HP_Body_SetMassProperties(body, [center, mass, lockRotation ? ORIGIN : inertia, frame]);
        H.HP_Body_SetLinearDamping(body, 0);
        H.HP_Body_SetAngularDamping(body, 0);
        if (velocity) H.HP_Body_SetLinearVelocity(body, velocity);
        if (spin) H.HP_Body_SetAngularVelocity(body, spin);
      });
      if (!data.sleep) H.HP_Body_SetActivationControl(body, H.ActivationControl.ALWAYS_ACTIVE);
      return body;
    });
    const offsets = Int32Array.from(bodies, (body) => H.HP_Body_GetWorldTransformOffset(body)[1] / 4);

    const fixed = data.hinges.length && addStatic(null);
    for (const { a, b, anchor } of data.hinges) {
      const frame = (i) => [i < 0 ? anchor : sub(anchor, data.bodies[i].position), [0, 0, 1], [1, 0, 0]];
      const [, joint] = H.HP_Constraint_Create();
      H.HP_Constraint_SetParentBody(joint, bodies[a] ?? fixed);
      H.HP_Constraint_SetChildBody(joint, bodies[b]);
      H.HP_Constraint_SetAnchorInParent(joint, ...frame(a));
      H.HP_Constraint_SetAnchorInChild(joint, ...frame(b));
      for (const axis of ["LINEAR_X", "LINEAR_Y", "LINEAR_Z", "ANGULAR_Y", "ANGULAR_Z"]) {
        H.HP_Constraint_SetAxisMode(joint, H.ConstraintAxis[axis], H.ConstraintAxisLimitMode.LOCKED);
      }
      H.HP_Constraint_SetCollisionsEnabled(joint, 0);
      H.HP_Constraint_SetEnabled(joint, 1);
    }
    for (const joint of data.joints) addJoint(H, joint, bodies, data.bodies);

    // Compounds run faster on a terrain of boxes.
    const { kind, size } = parseTerrain(options.terrain ?? "boxes:16");
    const chunks = data.terrain && new Chunks(data.terrain, size);
    const chunkBodies = [];
    function rebuild(id) {
      const parts = kind === "mesh" ? chunks.mesh(id) : chunks.boxes(id);
      const shape = parts && (kind === "mesh" ? createMesh(H, parts) : createCompound(parts));
      const old = chunkBodies[id];
      if (old) {
        H.HP_World_RemoveBody(world, old.body);
        H.HP_Body_Release(old.body);
        H.HP_Shape_Release(old.shape);
      }
      chunkBodies[id] = shape && {
        shape,
        body: add(shape, H.MotionType.STATIC, chunks.origin(id), IDENTITY),
      };
    }
    for (let id = 0; id < (chunks?.count ?? 0); id++) rebuild(id);

    const events = { enters: 0, exits: 0 };
    const hasTriggers = data.statics.some((body) => body.trigger);

    return {
      events,
      step() {
        H.HP_World_Step(world, DT);
        if (!hasTriggers) return;
        for (
          let e = H.HP_World_GetTriggerEvents(world)[1];
          e;
          e = H.HP_World_GetNextTriggerEvent(address, e)
        ) {
          if (H.HEAPU32[e / 4] === TRIGGER_ENTERED) events.enters++;
          else events.exits++;
        }
      },
      readPoses(out) {
        const [heap, base] = [H.HEAPF32, H.HP_World_GetBodyBuffer(world)[1] / 4];
        for (let i = 0, o = 0; i < offsets.length; i++, o += 7) {
          const m = base + offsets[i];
          out[o] = heap[m + 12];
          out[o + 1] = heap[m + 13];
          out[o + 2] = heap[m + 14];
          writeRotation(heap, m, out, o + 3);
        }
      },
      readSpin: (index) => H.HP_Body_GetAngularVelocity(bodies[index])[1],
      dig: (_crater, removed) => chunks.touchedBy(removed, kind === "mesh" ? 1 : 0).forEach(rebuild),
      // HP_World_CastRay takes structs in the heap, and is many times faster than the collector calls.
      castRays(rays, out) {
        const [query, result] = [H._malloc(64), H._malloc(128)];
        const q = query / 4;
        H.HEAP32.fill(0, q, q + 16).fill(-1, q + 6, q + 8); // from, to, membership, mask, the rest 0
        for (let i = 0, r = 0; i < out.length; i++, r += 7) {
          const heap = H.HEAPF32;
          for (let k = 0; k < 3; k++) {
            heap[q + k] = rays[r + k];
            heap[q + 3 + k] = rays[r + k] + rays[r + 3 + k] * rays[r + 6];
          }
          out[i] = H.HP_World_CastRay(address, query, result, 1) ? H.HEAPF32[result / 4] * rays[r + 6] : -1;
        }
        H._free(query);
        H._free(result);
      },
      addMesh,
      destroy: () => H.HP_World_Release(world),
    };
  };
}

// The child of digest.mjs: plays scenes on one build, and digests all that a program can see of each step.
// It never reads `stateHash`, which may change with the layout of the state while the results do not.
import { createHash } from "node:crypto";
import { engines } from "../engines/index.mjs";
import { triple, vec } from "../engines/shared.mjs";
import { serve } from "../lib/child.mjs";
import { createRandom } from "../lib/random.mjs";
import { scenes } from "../scenes/index.mjs";
import { playScene } from "../timing/play.mjs";

const TRIGGER_EVENTS = ["triggerEnter", "triggerStay", "triggerExit"];
const CONTACT_EVENTS = ["contactEnter", "contactStay", "contactExit"];

/** Collects numbers, and digests their bits. */
class Channel {
  #values = new Float64Array(1024);
  #count = 0;

  add(value) {
    if (this.#count === this.#values.length) {
      const larger = new Float64Array(2 * this.#count);
      larger.set(this.#values);
      this.#values = larger;
    }
    this.#values[this.#count++] = value;
  }

  addAll(values) {
    for (const value of values) this.add(value);
  }

  addVector({ x, y, z }) {
    this.add(x);
    this.add(y);
    this.add(z);
  }

  /** The digest of what was added since the last call. */
  take() {
    const values = this.#values.subarray(0, this.#count);
    this.#count = 0;
    return createHash("sha256").update(values).digest("hex").slice(0, 16);
  }
}

function listen(scene, events, indexOf) {
  let point;
  for (const [kind, type] of [...TRIGGER_EVENTS, ...CONTACT_EVENTS].entries()) {
    const isContact = CONTACT_EVENTS.includes(type);
    scene.on(type, (a, b, contact) => {
      events.add(kind);
      events.add(indexOf(a));
      events.add(indexOf(b));
      for (let i = 0; isContact && i < contact.pointCount; i++) {
        point = contact.getPoint(i, point);
        events.addVector(point.position);
        events.addVector(point.normal);
        events.add(point.impulse);
        events.add(point.separation);
      }
    });
  }
}

/** Casts the rays one by one and then as a batch, and digests every field of every hit. */
function digestRays(scene, rays, indexOf) {
  const [hits, batch] = [new Channel(), new Channel()];
  const count = rays.length / 7;
  for (let i = 0; i < count; i++) {
    const ray = rays.subarray(7 * i, 7 * i + 7);
    const hit = scene.raycast(vec(ray), vec(ray.subarray(3)), { maxDistance: ray[6] });
    hits.add(hit ? hit.distance : -1);
    if (!hit) continue;
    hits.addAll([indexOf(hit.shape), hit.block, ...triple(hit.point), ...triple(hit.normal)]);
    if (hit.voxel) hits.addVector(hit.voxel);
  }
  const [distances, normals] = [new Float32Array(count), new Float32Array(3 * count)];
  const [shapeIds, voxels] = [new Uint32Array(count), new Int32Array(3 * count)];
  scene.raycastBatch(rays, { distances, normals, shapeIds, voxels });
  const shapes = Array.from(shapeIds, (id) => (id ? indexOf(scene.getShape(id)) : -2));
  for (const values of [distances, normals, shapes, voxels]) batch.addAll(values);
  return { hits: hits.take(), "batched hits": batch.take() };
}

/** The same world, which also adds an entry to `steps` for each step and each cast of the rays. */
function recorded(world, steps) {
  const { scene, statics, colliders, characters } = world.objects;
  // A shape is named by its place in the scene's data, and the ground is -1.
  const all = [...statics, ...colliders, ...characters.map((character) => character.collider)];
  const indices = new Map(all.map((collider, i) => [collider.shapes[0], i]));
  const indexOf = (shape) => indices.get(shape) ?? -1;
  const [poses, velocities, events] = [new Channel(), new Channel(), new Channel()];
  const [floats, vector] = [new Float32Array(7 * colliders.length), vec([0.5, 0.5, 0.5])];
  listen(scene, events, indexOf);

  return {
    ...world,
    step() {
      world.step();
      world.readPoses(floats);
      poses.addAll(floats);
      for (const collider of colliders) {
        velocities.addVector(collider.getLinearVelocity(vector));
        velocities.addVector(collider.getAngularVelocity(vector));
      }
      for (const character of characters) {
        poses.addVector(character.getPosition(vector));
        poses.add(character.grounded ? 1 : 0);
      }
      steps.push({ poses: poses.take(), velocities: velocities.take(), events: events.take() });
    },
    castRays: (rays) => steps.push(digestRays(scene, rays, indexOf)),
  };
}

/** A Galacean scene shows its entities' poses, and its scripts' counts of events. */
async function recordGalacean(scene, job) {
  const [steps, poses] = [[], new Channel()];
  await scene.measure({ ...job, engine: scene.engines.at(-1) }, (root, figures) => {
    for (const { transform } of root.children) {
      poses.addVector(transform.worldPosition);
      poses.addVector(transform.worldRotationQuaternion);
      poses.add(transform.worldRotationQuaternion.w);
    }
    steps.push({ poses: poses.take(), events: String(figures.enters) });
  });
  return { steps };
}

let loading;

serve(async (job) => {
  const scene = scenes[job.scene];
  if (scene.measure) return recordGalacean(scene, job);
  loading ??= engines.scree.load(job);
  const createWorld = await loading;
  const lacks = createWorld.lacks(scene.needs ?? []);
  if (lacks.length) return { lacks };

  const steps = [];
  const createRecorded = (data) => recorded(createWorld(data), steps);
  const data = scene.build(createRandom(job.seed), job.scale);
  const world = createRecorded(data);
  if (data.rays) {
    data.steps = 1; // every cast of the rays is alike
    world.step();
  }
  await playScene(scene, data, { world, createWorld: createRecorded, heapBytes: () => NaN });
  world.destroy();
  return { steps };
});

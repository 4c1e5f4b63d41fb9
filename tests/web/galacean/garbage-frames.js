// Prints what 1,000 frames of the backend allocate. It makes the calls that the engine makes, with the engine's
// vectors, but not through the engine, which has garbage of its own: closures for each event and each query.
import { GCProfiler } from "node:v8";
import { ScreePhysics } from "scree-physics/galacean";
import { ENGINE_PACKAGES, loadGalacean } from "./headless.js";

const FRAMES = 1000;
const WARM_UP_FRAMES = 12000;
const COUNT = 8;

const { Vector3, Quaternion, Ray } = loadGalacean(ENGINE_PACKAGES[1.6]);
const backend = new ScreePhysics({ threads: 1 });
await backend.initialize();

const counts = { contactPoints: 0, triggers: 0, hits: 0, grounded: 0 };
const outPosition = new Vector3(0.5, 0.5, 0.5);
const outRotation = new Quaternion(0.5, 0.5, 0.5, 0.5);
const onContact = (collision) => {
  const points = collision.getContacts();
  for (let index = 0; index < points.size(); index++) {
    outPosition.copyFrom(points.get(index).impulse);
    counts.contactPoints++;
  }
};
const onTrigger = () => counts.triggers++;
const seesAll = () => true;
const scene = backend.createPhysicsScene(
  backend.createPhysicsManager(),
  ...Array(3).fill(onContact),
  ...Array(3).fill(onTrigger),
);

const identity = new Quaternion();
const one = new Vector3(1, 1, 1);
const material = backend.createPhysicsMaterial(0.6, 0.6, 0, 0, 0);
let nextId = 0;
function addBox(create, x, y, z, size = one) {
  const collider = backend[create](new Vector3(x, y, z), identity);
  const shape = backend.createBoxColliderShape(nextId++, size, material);
  collider.addShape(shape);
  scene.addCollider(collider);
  return { collider, shape, x, y, z };
}
const addRow = (z, y, prepare) =>
  Array.from({ length: COUNT }, (_, index) => {
    const box = addBox("createDynamicCollider", 4 * index, y, z);
    box.collider.setSleepThreshold(0);
    prepare?.(box);
    return box;
  });

addBox("createStaticCollider", 0, -0.5, 0, new Vector3(200, 1, 200));
const bodies = addRow(0, 0.5);
const triggers = addRow(0, 0.5, ({ collider, shape }) => {
  collider.setIsKinematic(true);
  shape.setIsTrigger(true);
});
const platforms = addRow(5, 3, ({ collider }) => collider.setIsKinematic(true));
const hinges = addRow(10, 3).map(({ collider, x, y, z }) => {
  const hinge = backend.createHingeJoint(collider);
  hinge.setConnectedAnchor(new Vector3(x, y, z));
  hinge.setHingeJointFlag(2, true);
  return hinge;
});
const walkers = Array.from({ length: COUNT }, (_, index) => {
  const walker = backend.createCharacterController();
  walker.addShape(backend.createCapsuleColliderShape(nextId++, 0.5, 1, material));
  walker.setWorldPosition(new Vector3(4 * index, 1.1, 15));
  scene.addCharacterController(walker);
  return walker;
});

const vector = new Vector3(0.5, 0.5, 0.5);
const down = new Vector3(0, -1, 0);
const ray = new Ray(new Vector3(0.1, 9, 0.1), down);

// The game's vectors are made beforehand, for each frame of a cycle, so that the frames do no arithmetic to box.
const cycle = Array.from({ length: 100 }, (_, frame) => {
  const swing = 2 * Math.sin((frame * Math.PI) / 50);
  return Array.from({ length: COUNT }, (_, index) => ({
    push: new Vector3(swing, 0.25, 0.25),
    triggerAt: new Vector3(4 * index + swing, 0.25, 0.25),
    platformAt: new Vector3(4 * index + swing, 3, 5),
    stride: new Vector3(0.01 * swing, -0.1, 0),
  }));
});

// A game may also use Scree directly, with plain objects, and that must not cost the backend anything.
for (let count = 0; count < 1000; count++) scene.live.raycast(ray.origin, down);

function play(frame) {
  for (let index = 0; index < COUNT; index++) {
    const { push, triggerAt, platformAt, stride } = cycle[frame % cycle.length][index];
    const { collider, shape } = triggers[index];
    const body = bodies[index].collider;
    collider.setWorldTransform(triggerAt, identity);
    shape.setWorldScale(one);
    platforms[index].collider.move(platformAt, identity);
    body.addForce(push);
    body.addTorque(push);
    body.setAngularVelocity(body.getAngularVelocity(vector));
    body.setLinearVelocity(body.getLinearVelocity(vector));
    hinges[index].setDriveVelocity(frame % 3);
    if (walkers[index].move(stride, 0, 1) & 4) counts.grounded++;
    walkers[index].getWorldPosition(vector);
    walkers[index].setWorldPosition(vector);
    // With no callback: the engine's takes the distance as an argument, which V8 has to box.
    if (scene.raycast(ray, Number.MAX_VALUE, seesAll)) counts.hits++;
    if (scene.boxCast(ray.origin, identity, one, down, 20, seesAll)) counts.hits++;
    counts.hits += scene.overlapSphereAll(push, 1, seesAll).length;
    shape.pointDistance(push);
  }
  scene.update(1 / 60);
  for (let index = 0; index < COUNT; index++) {
    bodies[index].collider.getWorldTransform(outPosition, outRotation);
    triggers[index].collider.getWorldTransform(outPosition, outRotation);
    platforms[index].collider.getWorldTransform(outPosition, outRotation);
  }
}

/** The bytes that `work` allocates in the JavaScript heap, also those that are collected meanwhile. */
function allocatedBy(work) {
  const profiler = new GCProfiler();
  profiler.start();
  const before = process.memoryUsage().heapUsed;
  work();
  const grown = process.memoryUsage().heapUsed - before;
  const used = (state) => state.heapStatistics.usedHeapSize;
  return profiler.stop().statistics.reduce((sum, run) => sum + used(run.beforeGC) - used(run.afterGC), grown);
}

function playFrames() {
  for (let frame = 0; frame < FRAMES; frame++) play(frame);
}

for (let frames = 0; frames < WARM_UP_FRAMES; frames += FRAMES) allocatedBy(playFrames);
const wasmBefore = backend.physics.allocatedBytes;
// The compiler's own allocations come in bursts. Garbage of each frame would be in every round.
const heapBytes = Math.min(...[1, 2, 3].map(() => allocatedBy(playFrames)));
const wasmBytes = backend.physics.allocatedBytes - wasmBefore;
console.log(JSON.stringify({ heapBytesPerFrame: heapBytes / FRAMES, wasmBytes, counts }));
backend.destroy();

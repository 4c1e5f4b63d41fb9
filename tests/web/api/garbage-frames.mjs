// Runs frames of each kind of call, and prints as JSON how many bytes 1,000 of them allocate once the code is warm.
// It has a process of its own, since a test runner allocates, and since one bad argument anywhere slows V8's code.
import { getHeapSpaceStatistics } from "node:v8";
import { createPhysics } from "scree-physics";

const vec = (x = 0, y = 0, z = 0) => ({ x, y, z });
const physics = await createPhysics({ threads: Number(process.argv[2]) });
const scene = physics.createScene({ sleep: false });
const grid = scene.addCollider({ type: "static" }).addShape({ type: "voxels" });
grid.fill(vec(-16, -4, -16), vec(16, 0, 16), 1);
grid.set(15, -4, 15, 2);
const ballShape = { type: "sphere", radius: 0.5 };
const boxShape = { type: "box", size: vec(0.9, 0.9, 0.9) };
const castShapes = [ballShape, boxShape, { type: "capsule", radius: 0.25, height: 0.5 }];
const bodies = Array.from({ length: 12 }, (_, index) =>
  scene.addCollider({
    type: "dynamic",
    position: vec(2 * index - 11.5, 0.5, 0.5),
    shapes: [index % 2 ? ballShape : boxShape],
  }),
);
scene.addCollider({ type: "static", shapes: [{ type: "box", size: vec(8, 8, 8), isTrigger: true }] });
const mover = scene.addCollider({ type: "kinematic", shapes: [ballShape] });
const wheel = scene.addCollider({ type: "dynamic", position: vec(0, 9, 9), shapes: [ballShape] });
const hinge = scene.addJoint({ type: "hinge", a: wheel, anchor: vec(0, 9, 9), axis: vec(1) });
const character = scene.addCharacter({ shape: boxShape, position: vec(0, 0.5, -8) });

// What results are written to, so that they are used and yet never boxed.
const sink = new Float64Array(1);
const [point, vector, down] = [vec(0.5, 0.5, 0.5), vec(0.5, 0.5, 0.5), vec(0.01, -1, 0)];
const rotation = { x: 0, y: 0.5, z: 0, w: 0.5 };
const pose = { position: point, rotation };
const contactPoint = { position: vec(0.5), normal: vec(0.5), impulse: 0.5, separation: 0.5 };
const hit = scene.raycast(vec(0.5, 5, 5.5), down);
const [hits, shapes] = [[], []];
const motor = { velocity: 0.5, maxTorque: 100.5 };
const [cellMin, cellMax, cellSize, blocks] = [
  vec(8, -3, 8),
  vec(10, -1, 10),
  vec(2, 2, 2),
  new Uint8Array(8),
];
const castOptions = { maxDistance: 20.5, layerMask: 1, ignore: mover, blocks: [1, 2] };
const filtered = { filter: (shape) => shape === grid };
const drawn = Array.from({ length: 150 }, (_, index) => bodies[index % 12]);
const [poses, matrices] = [7, 16].map((floats) => new Float32Array(floats * drawn.length));
const rays = Float32Array.from({ length: 70 }, (_, index) => [index / 7, 5, 0.5, 0, -1, 0, 9][index % 7]);
const rayResults = {
  distances: new Float32Array(10),
  normals: new Float32Array(30),
  shapeIds: new Uint32Array(10),
};
const count = () => void sink[0]++;

for (const type of ["triggerEnter", "triggerStay", "triggerExit", "contactEnter", "contactExit"])
  scene.on(type, count);
scene.on("contactStay", (_a, _b, contact) => {
  for (let index = 0; index < contact.pointCount; index++)
    sink[0] += contact.getPoint(index, contactPoint).impulse;
});

function aim(frame) {
  point.x = (frame % 16) - 7.45;
  point.y = 3.5;
  point.z = 0.5;
}

const FRAMES = {
  "stepping and events"(frame) {
    aim(frame);
    mover.moveTo(point, rotation);
    scene.update(1 / 60);
  },
  advance() {
    scene.readPoses(drawn, poses, scene.advance(1 / 50));
  },
  getters(frame) {
    const body = bodies[frame % 12];
    sink[0] += body.getPosition(vector).x + body.getRotation(rotation).w + +body.sleeping + body.layer;
    sink[0] +=
      body.getLinearVelocity(vector).x + body.getAngularVelocity(vector).y + body.getInertia(vector).x;
    sink[0] += body.getPointVelocity(point, vector).z + body.shapes[0].getClosestPoint(point, vector).x;
    sink[0] += hinge.getForce(vector).y + hinge.getAnchor(vector).y + scene.getGravity(vector).y;
  },
  setters(frame) {
    aim(frame);
    mover.setTransform(point, rotation);
    wheel.applyForce(down, point);
    wheel.applyImpulse(down);
    wheel.setAngularVelocity(down);
    motor.velocity = point.x;
    hinge.setMotor(motor);
  },
  "bulk reads"() {
    scene.readPoses(drawn, poses);
    scene.readMatrices(drawn, matrices, 0.5);
    scene.forEachMoved(count);
  },
  casts(frame) {
    aim(frame);
    castOptions.maxDistance = 20 + point.x;
    sink[0] += scene.raycast(point, down, castOptions, hit).distance;
    sink[0] += scene.raycast(point, down, filtered, hit).point.y;
    sink[0] += scene.shapeCast(castShapes[frame % 3], pose, down, castOptions, hit).normal.y;
    point.y = 0.6;
    sink[0] += scene.overlap(ballShape, pose, undefined, shapes).length;
    scene.raycastBatch(rays, rayResults);
  },
  move(frame) {
    vector.x = frame % 2 ? 0.1 : -0.1;
    vector.y = frame % 8 ? -0.3 : 0.1;
    vector.z = 0;
    sink[0] += character.move(vector) + +character.grounded + character.getPosition(vector).y;
    sink[0] += character.getHits(hits).length + +(character.getGround(hit) === null);
  },
  edits(frame) {
    const block = frame % 2;
    grid.set(9, -4, 9, block);
    grid.fill(cellMin, cellMax, block);
    point.x = 5.5;
    point.y = -2.5;
    point.z = 5.25;
    sink[0] += grid.fillSphere(point, 1.5, block) + grid.get(9, -4, 9);
    grid.setRegion(cellMin, cellSize, grid.getRegion(cellMin, cellSize, blocks));
  },
  // The check can fail.
  "getters without out"() {
    hits[0] = wheel.getPosition();
  },
};

const youngBytes = () =>
  getHeapSpaceStatistics().find((space) => space.space_name === "new_space").space_used_size;

function measure(frame, frames) {
  globalThis.gc();
  const wasm = physics.allocatedBytes;
  const heap = youngBytes();
  for (let index = 0; index < frames; index++) frame(index);
  return { heap: youngBytes() - heap, wasm: physics.allocatedBytes - wasm };
}

// A game also calls without `out`, and that must not make the calls with it allocate.
for (const extra of ["friction", "density", "restitution", "staticFriction", "userData"]) {
  mover.addShape({ ...ballShape, [extra]: 0.5 }).destroy();
}
const stopReading = scene.on("contactStay", (_a, _b, contact) => contact.getPoint(0));
for (let frame = 0; frame < 2000; frame++) {
  scene.update(1 / 60);
  wheel.getPosition();
  wheel.getRotation();
  scene.raycast(vec(frame % 8, 5, 0.5), down);
}
stopReading();

const results = {};
for (const [name, frame] of Object.entries(FRAMES)) {
  for (let round = 0; round < 20; round++) measure(frame, 1008);
  // The difference leaves out what the measuring itself allocates.
  const [few, many] = [measure(frame, 48), measure(frame, 1056)];
  results[name] = { heap: many.heap - few.heap, wasm: many.wasm };
}
physics.destroy();
console.log(JSON.stringify(results));

// One scene with every feature. It imports no package and uses exact arithmetic only, so that any browser can run
// it and must get the hash in all-features-hash.js. `npm run pin` rewrites that file.

import { addCharacters } from "./all-features/characters.js";
import { addDestruction } from "./all-features/destruction.js";
import { addGallery } from "./all-features/gallery.js";
import { addJoints } from "./all-features/joints.js";
import { addPaddle } from "./all-features/paddle.js";
import { SHAPES, vec } from "./all-features/shapes.js";
import { addTriggers } from "./all-features/triggers.js";
import { addVehicles } from "./all-features/vehicles.js";

/** Each adds its objects to the scene, and may return the function that does its work in a frame. */
const SUBJECTS = [addJoints, addTriggers, addPaddle, addCharacters, addVehicles, addDestruction, addGallery];

const STEPS = 240;

function buildTerrain(scene) {
  const grid = scene.addCollider({ type: "static" }).addShape({ type: "voxels", friction: 0.8 });
  grid.setBlockType(2, { friction: 0.05, restitution: 0.3 });
  grid.setBlockType(3, { boxes: [{ min: vec(), max: vec(1, 0.5, 1) }] });
  grid.setBlockType(4, { solid: false });
  const blocks = Uint8Array.from({ length: 40 * 4 * 40 }, (_, index) => {
    const [x, y, z] = [index % 40, Math.floor(index / 40) % 4, Math.floor(index / 160)];
    const height = 2 + (((x >> 2) + (z >> 3)) % 2);
    return y < height ? 1 + ((x ^ z) & 1) : y === height && x % 7 === 0 ? 3 + (z & 1) : 0;
  });
  grid.setRegion(vec(-20, -3, -20), vec(40, 4, 40), blocks);
  scene.addCollider({ type: "static", position: vec(0, -6, 0), shapes: [{ type: "plane" }] });
  return grid;
}

/** Enough bodies that a step is shared among threads. */
function buildPile(scene) {
  return Array.from({ length: 800 }, (_, index) =>
    scene.addCollider({
      type: "dynamic",
      position: vec(
        (index % 10) * 1.1 - 5 + index / 4096,
        2 + Math.floor(index / 100) * 1.1,
        (Math.floor(index / 10) % 10) * 1.1 - 5,
      ),
      rotation: index % 20 === 1 ? undefined : { x: (index % 3) / 4, y: (index % 5) / 4, z: 0, w: 1 },
      shapes: SHAPES[index % 4],
      lockRotation: index % 20 === 1 || { x: index % 50 === 2 },
      lockPosition: { z: index % 100 === 7 },
      linearDamping: (index % 3) / 8,
      angularDamping: 0.5,
      layer: index % 3,
    }),
  );
}

/** Builds the scene. `frame(index)` does one step's work, and `digest()` sums up all that a game saw. */
export function buildAllFeatures(physics) {
  const scene = physics.createScene({ triggersMeetTriggers: true });
  scene.setLayerCollision(1, 2, false);
  const grid = buildTerrain(scene);
  const pile = buildPile(scene);

  const bits = new DataView(new ArrayBuffer(8));
  let seen = 0x811c9dc5;
  const see = (...numbers) => {
    for (const number of numbers) {
      bits.setFloat64(0, number);
      seen = Math.imul(Math.imul(seen ^ bits.getInt32(0), 0x01000193) ^ bits.getInt32(4), 0x01000193);
      seen ^= seen >>> 15;
    }
  };
  const seeHit = (hit) => hit && see(hit.shape.id, hit.distance, hit.point.x, hit.normal.y, hit.block);
  for (const type of ["triggerEnter", "triggerStay", "triggerExit"])
    scene.on(type, (a, b) => see(type.length, a.id, b.id));
  scene.on("triggerEnter", (_trigger, other) => see(other.id), { layerMask: 1 << 2 });
  const seeContact = (a, b, contact) => see(a.id, b.id, contact.pointCount && contact.getPoint(0).impulse);
  scene.on("contactEnter", seeContact);
  scene.on("contactStay", seeContact, { layerMask: 1 << 1 });
  scene.on("contactExit", seeContact);
  scene.on("jointBreak", (joint) => see(joint.a.shapes[0].id));

  const subjectFrames = SUBJECTS.map((add) => add({ physics, scene, grid, see, seeHit }));

  const rays = new Float32Array(7 * 256);
  for (let ray = 0; ray < 256; ray++)
    rays.set([(ray % 16) - 8, 12, (ray >> 4) - 8, 0.25, -1, 0.125, 100], 7 * ray);
  const distances = new Float32Array(256);
  const poses = new Float32Array(7 * pile.length);

  function look(index) {
    const position = vec(index / 20 - 6, 9, 1);
    seeHit(scene.raycast(position, vec(0.25, -1, 0), { blocks: [1, 2, 3, 4] }));
    seeHit(
      scene.shapeCast(SHAPES[index % 3][0], { position }, vec(0, -1, 0.5), {
        filter: (shape) => shape.id % 3 > 0,
      }),
    );
    for (const hit of scene.raycastAll(position, vec(0, -1, 0))) seeHit(hit);
    for (const shape of scene.overlap({ type: "sphere", radius: 2 }, { position: vec() })) see(shape.id);
    if (index % 30 !== 0) return;
    scene.raycastBatch(rays, { distances });
    scene.readPoses(pile, poses, 0.5);
    see(...distances, ...poses.subarray(0, 70));
    scene.forEachMoved((collider) => see(collider.shapes[0].id));
  }

  function frame(index) {
    for (const subjectFrame of subjectFrames) subjectFrame?.(index);
    if (index % 16 === 8) see(grid.fillSphere(vec(index / 16 - 7, 0, 2), 1.5, 0));
    if (index % 20 === 10) {
      pile.pop().destroy();
      const shapes = [{ type: "sphere", radius: 0.05 }];
      scene.addCollider({
        type: "dynamic",
        position: vec(15, 8, 0),
        linearVelocity: vec(-250, -125, 1),
        continuous: true,
        shapes,
      });
      pile[index].applyImpulse(vec(0, 2000, 0), vec());
      pile[index + 1].enabled = false;
      pile[index + 2].shapes[0].setGeometry(SHAPES[1][0]);
    }
    if (index === 200) scene.shiftOrigin(vec(0.5, 0, -0.25));
    if (index === 150) grid.unload(vec(2, -3, -6), vec(6, 1, -2));
    // These frames run no step, one or two.
    if (index % 8 === 3) see(scene.advance((index % 5) / 128));
    else scene.update(index % 50 === 49 ? 1 / 30 : 1 / 60);
    look(index);
  }

  return { scene, frame, digest: () => `${scene.stateHash()}-${(seen >>> 0).toString(16).padStart(8, "0")}` };
}

/** Runs the scene, and returns a hash of its last state and of every event and query result on the way. */
export function runAllFeatures(physics) {
  const { scene, frame, digest } = buildAllFeatures(physics);
  for (let index = 0; index < STEPS; index++) frame(index);
  const hash = digest();
  scene.destroy();
  return hash;
}

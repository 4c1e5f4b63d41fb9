// npx vite examples/three
// 400 boxes in one InstancedMesh: `readMatrices` writes straight into the array that three.js uploads.
import { createPhysics } from "scree-physics";
import * as THREE from "three";

const COUNT = 400;

const physics = await createPhysics();
const scene = physics.createScene();
scene.addCollider({ type: "static", shapes: [{ type: "plane" }] });

// three.js's vectors and quaternions pass as they are.
const size = new THREE.Vector3(1, 1, 1);
const colliders = Array.from({ length: COUNT }, (_, index) =>
  scene.addCollider({
    type: "dynamic",
    position: new THREE.Vector3(
      2 * (index % 10) - 9,
      2 + 2 * Math.floor(index / 100),
      2 * (Math.floor(index / 10) % 10) - 9,
    ),
    rotation: new THREE.Quaternion().setFromEuler(new THREE.Euler(index, 2 * index, 0)),
    shapes: [{ type: "box", size }],
  }),
);

const boxes = new THREE.InstancedMesh(new THREE.BoxGeometry(), new THREE.MeshLambertMaterial(), COUNT);
boxes.instanceMatrix.setUsage(THREE.DynamicDrawUsage);
// three.js works out the bounds once, and would not see the instances move.
boxes.frustumCulled = false;
for (let index = 0; index < COUNT; index++) {
  boxes.setColorAt(index, new THREE.Color().setHSL(index / COUNT, 0.8, 0.55));
}

const floor = new THREE.Mesh(
  new THREE.CircleGeometry(20, 48).rotateX(-Math.PI / 2),
  new THREE.MeshLambertMaterial({ color: 0x39415a }),
);
const sun = new THREE.DirectionalLight(0xffffff, 2);
sun.position.set(1, 3, 2);
const world = new THREE.Scene().add(boxes, floor, sun, new THREE.AmbientLight(0xffffff, 1));

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const output = document.querySelector("output") as HTMLOutputElement;
const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
const camera = new THREE.PerspectiveCamera(45, canvas.width / canvas.height);
camera.position.set(0, 18, 32);
camera.lookAt(0, 0, 0);

let lastTime: number | undefined;
renderer.setAnimationLoop((time) => {
  const alpha = scene.advance((time - (lastTime ?? time)) / 1000);
  lastTime = time;
  scene.readMatrices(colliders, boxes.instanceMatrix.array as Float32Array, alpha);
  boxes.instanceMatrix.needsUpdate = true;
  renderer.render(world, camera);
  output.value = `${scene.stats.awake} of ${COUNT} awake`;
});

// For the browser's console.
Object.assign(globalThis, { scene, colliders, boxes });

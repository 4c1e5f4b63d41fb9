// npx vite examples/game
// A whole game: a .glb level, a walker, a car, and a ragdoll to run over.
import { type Collider, createPhysics, type Wheel } from "scree-physics";
import { createCar, createHumanoid, createWalker } from "scree-physics/rigs";
import { addObject, createObject, syncObjects } from "scree-physics/three";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const scene = (await createPhysics()).createScene();
const world = new THREE.Scene();

const { scene: level } = await new GLTFLoader().loadAsync(new URL("../glb/level.glb", import.meta.url).href);
addObject(scene, level, { type: "static" });
world.add(level);

const walker = createWalker(scene, { position: { x: 1, y: 0, z: 8 } });
const car = createCar(scene, { position: { x: 4.8, y: 1, z: 5 } });
const doll = createHumanoid(scene, { position: { x: 4.8, y: 0, z: -4 } });
// Asleep, it stands until something hits it.
for (const bone of doll.colliders) bone.sleep();

function show(part: Collider | Wheel, color: string): THREE.Object3D {
  const object = createObject(scene, part, new THREE.MeshStandardMaterial({ color }));
  world.add(object);
  return object;
}
const hero = show(walker.character.collider, "gold");
const chassis = show(car.vehicle.chassis, "tomato");
for (const wheel of car.vehicle.wheels) show(wheel, "#223");
for (const bone of doll.colliders) show(bone, "royalblue");

const keys = new Set<string>();
let drives = false;
addEventListener("keyup", ({ code }) => keys.delete(code));
addEventListener("keydown", ({ code, repeat }) => {
  keys.add(code);
  if (code === "KeyE" && !repeat) drives = !drives;
});

const velocity = new THREE.Vector3();
scene.on("beforeStep", (dt) => {
  const right = +keys.has("KeyD") - +keys.has("KeyA");
  const ahead = +keys.has("KeyW") - +keys.has("KeyS");
  velocity.set(right, 0, -ahead).setLength(drives ? 0 : 5);
  walker.update({ velocity, jump: !drives && keys.has("Space") }, dt);
  car.update(drives ? { throttle: ahead, steer: -right, brake: +keys.has("Space") } : { brake: 1 }, dt);
});

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
const camera = new THREE.PerspectiveCamera(55, canvas.width / canvas.height);
const sun = new THREE.DirectionalLight(0xffffff, 2);
sun.position.set(-1, 3, 2);
world.add(sun, new THREE.HemisphereLight(0xffffff, 0x667799, 1.2));
world.background = new THREE.Color("skyblue");

let lastTime: number | undefined;
renderer.setAnimationLoop((time) => {
  syncObjects(scene, scene.advance((time - (lastTime ?? time)) / 1000));
  lastTime = time;
  const { position } = drives ? chassis : hero;
  camera.position.set(0, 4, 9).add(position);
  camera.lookAt(position);
  renderer.render(world, camera);
});

// For the browser's console.
Object.assign(globalThis, { scene, hero, chassis, doll });

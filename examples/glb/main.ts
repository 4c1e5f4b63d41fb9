// npx vite examples/glb
// A character walks a level from GLTFLoader, among rolling barrels.
import { type Collider, createPhysics } from "scree-physics";
import { createWalker } from "scree-physics/rigs";
import { addObject, createObject, syncObjects } from "scree-physics/three";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const physics = await createPhysics();
const scene = physics.createScene();
const world = new THREE.Scene();
let level: { model: THREE.Object3D; collider: Collider } | undefined;

/** All that it takes to make a level solid is `addObject`. */
async function loadLevel(bytes: ArrayBuffer): Promise<void> {
  const { scene: model } = await new GLTFLoader().parseAsync(bytes, "");
  const collider = addObject(scene, model, { type: "static" });
  level?.collider.destroy();
  level?.model.removeFromParent();
  level = { model, collider };
  world.add(model);
  respawn(new THREE.Box3().setFromObject(model));
}

const walker = createWalker(scene, { position: { x: 0, y: 0, z: 0 } });
const hero = createObject(scene, walker.character.collider, new THREE.MeshLambertMaterial({ color: "gold" }));
const barrel = new THREE.Mesh(
  new THREE.CylinderGeometry(0.4, 0.4, 1.1),
  new THREE.MeshLambertMaterial({ color: "tomato" }),
);
const barrels = Array.from({ length: 8 }, () => {
  const object = barrel.clone();
  world.add(object);
  return addObject(scene, object, {
    type: "dynamic",
    shape: "cylinder",
    mass: 20,
    material: { rollingResistance: 0.02 },
  });
});

/** Sets the walker on the level, and the barrels on their sides on its ramp. */
function respawn(bounds: THREE.Box3): void {
  const above = (x: number, z: number) => {
    const top = bounds
      .getCenter(new THREE.Vector3())
      .add({ x, y: 0, z })
      .setY(bounds.max.y + 1);
    const hit = scene.raycast(
      top,
      { x: 0, y: -1, z: 0 },
      { filter: ({ collider }) => collider === level?.collider },
    );
    return top.setY((hit?.point.y ?? top.y) + 1);
  };
  walker.character.setPosition(above(-1.5, 5));
  for (const [index, collider] of barrels.entries()) {
    collider.setTransform(above(-7.5 + 2 * (index % 2), -5 + 1.5 * (index >> 1)), { x: 0, y: 0, z: 1, w: 1 });
    collider.setLinearVelocity({ x: 0, y: 0, z: 0 });
  }
}

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const output = document.querySelector("output") as HTMLOutputElement;
const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
const camera = new THREE.PerspectiveCamera(55, canvas.width / canvas.height);
const sun = new THREE.DirectionalLight(0xffffff, 2);
sun.position.set(-1, 3, 2);
world.add(hero, sun, new THREE.HemisphereLight(0xffffff, 0x667799, 1.2));
world.background = new THREE.Color("skyblue");

const keys = new Set<string>();
addEventListener("keydown", ({ code }) => keys.add(code));
addEventListener("keyup", ({ code }) => keys.delete(code));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", async (event) => {
  event.preventDefault();
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  try {
    await loadLevel(await file.arrayBuffer());
    output.value = `${file.name} is solid`;
  } catch (error) {
    output.value = `${file.name} could not be read: ${error}`;
  }
});

const velocity = new THREE.Vector3();
scene.on("beforeStep", (dt) => {
  velocity.set(+keys.has("KeyD") - +keys.has("KeyA"), 0, +keys.has("KeyS") - +keys.has("KeyW")).setLength(5);
  walker.update({ velocity, jump: keys.has("Space") }, dt);
});

await loadLevel(await (await fetch(new URL("./level.glb", import.meta.url))).arrayBuffer());
output.value = "level.glb is solid";

let lastTime: number | undefined;
renderer.setAnimationLoop((time) => {
  syncObjects(scene, scene.advance((time - (lastTime ?? time)) / 1000));
  lastTime = time;
  camera.position.set(0, 4, 9).add(hero.position);
  camera.lookAt(hero.position);
  renderer.render(world, camera);
});

// For the browser's console.
Object.assign(globalThis, { scene, walker, barrels });

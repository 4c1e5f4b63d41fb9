// Ragdolls to grab and throw: a body for each bone, and joints with the limits of a person's.
import type { Scene, Vec3 } from "scree-physics";
import { createHumanoid } from "scree-physics/rigs";
import { packLook } from "../render/look.js";
import { Orbit } from "../render/orbit.js";
import { SceneView } from "../render/scene-view.js";
import { addDay } from "../render/scenery.js";
import type { Demo, Stage } from "../stage.js";
import { SEA_LEVEL, SEABED } from "../world/blocks.js";
import { addBody, box } from "../world/bodies.js";
import { hash } from "../world/random.js";
import { yawed, ZERO } from "../world/vectors.js";

const SHIRTS = [0xff6b5e, 0xffc857, 0x4fd1b8, 0x4aa8ff, 0xa78bfa, 0xff8fc0];
const SKINS = [0xf2c9a0, 0xd39a6a, 0x8d5a3b];
const [TROUSERS, SHOES] = [0x3b5a8f, 0xf8f8f8];
const MAX_DOLLS = 60;
/** In metres. */
const [DECK, RISE, RUN] = [1.2, 0.34, 0.42];
const STAIRS = 12;

function addDoll(scene: Scene, index: number, position: Vec3, velocity: Vec3): void {
  const { colliders } = createHumanoid(scene, { position, rotation: yawed(6 * hash(index, 0)) });
  const [skin, shirt] = [SKINS[index % SKINS.length], SHIRTS[index % SHIRTS.length]];
  // The pelvis, belly, chest and head, and then for each side the upper arm, forearm, thigh, shin and foot.
  const side = [shirt, skin, TROUSERS, TROUSERS, SHOES];
  const colors = [TROUSERS, shirt, shirt, skin, ...side, ...side];
  for (const [bone, limb] of colliders.entries()) {
    const [color, height] = [colors[bone], limb.getPosition().y - position.y];
    for (const shape of limb.shapes) shape.userData = packLook({ color });
    limb.setLinearVelocity({ ...velocity, z: velocity.z * (0.4 + 0.6 * height) });
  }
}

function build(scene: Scene): Scene {
  const sea = {
    type: "plane",
    position: { ...ZERO, y: SEA_LEVEL },
    isTrigger: true,
    fluid: { density: 1400 },
  } as const;
  scene.addCollider({ type: "static", shapes: [{ type: "plane", position: { ...ZERO, y: SEABED } }, sea] });
  addBody(scene, {
    type: "static",
    position: { x: 0, y: DECK - 2, z: -1 },
    shape: box(13, 4, 13),
    color: 0xd9c39a,
  });
  for (let stair = 0; stair < STAIRS; stair++) {
    const depth = 1.2 + RUN * (STAIRS - stair);
    const position = { x: 0, y: DECK + RISE * (stair + 0.5), z: -7 + depth / 2 };
    const shape = { ...box(8, RISE, depth), friction: 0.15 };
    addBody(scene, { type: "static", position, shape, color: stair % 2 ? 0xe6e2da : 0xc5d0de });
  }
  // A bar that turns, and sweeps the foot of the stairs.
  const bar = { position: { x: 0, y: DECK + 0.22, z: 2.6 }, angularVelocity: { ...ZERO, y: 0.8 } };
  addBody(scene, { ...bar, type: "kinematic", shape: box(5, 0.4, 0.2), color: 0xff9d4d });
  for (let index = 0; index < 12; index++) {
    const stair = STAIRS - 4 * Math.floor(index / 4);
    const position = {
      x: 1.9 * (index % 4) - 2.85,
      y: DECK + RISE * stair + 0.3,
      z: -5.6 + RUN * (STAIRS - stair),
    };
    addDoll(scene, index, position, { x: 0, y: 1, z: 1.5 + 2 * hash(index, 1) });
  }
  return scene;
}

export function ragdolls({ physics, saved, keep, root, camera, hud, input }: Stage): Demo {
  const scene = saved ?? build(physics.createScene());
  const state = keep({ dolls: 12 });

  addDay(camera, 40, SEA_LEVEL);
  const target = { x: 0.2, y: 3.1, z: -1.4 };
  const orbit = new Orbit(camera, { target, yaw: 0.5, pitch: 0.36, halfWidth: 5.8, halfHeight: 4.9 }).steerBy(
    input,
  );
  input.onTap = (x, y) => {
    const { origin, direction } = orbit.ray(x, y);
    const hit = scene.raycast(origin, direction, { maxDistance: 100, includeTriggers: true });
    if (hit && state.dolls < MAX_DOLLS)
      addDoll(scene, state.dolls++, { ...hit.point, y: hit.point.y + 2 }, ZERO);
  };
  const [showDolls, showJoints] = [hud.readout("Ragdolls"), hud.readout("Joints")];
  hud.hint(
    "Drag a ragdoll, and let go to throw it · click to drop in another",
    "Drag a ragdoll to throw it · tap for another",
  );

  return {
    scene,
    view: new SceneView(root, scene, { segments: 3 }),
    step: (dt) => scene.update(dt),
    draw() {
      orbit.update();
      showDolls(state.dolls);
      showJoints(scene.joints.length);
    },
  };
}

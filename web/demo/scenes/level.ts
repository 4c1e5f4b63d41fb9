// A glTF level to walk and drive in. `addObject` makes it solid as it was exported, with no seam felt.
import type { Physics, Scene, Vec3 } from "scree-physics";
import { createCar, createWalker } from "scree-physics/rigs";
import { addObject } from "scree-physics/three";
import { Box3, type Object3D, Vector3 } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import levelUrl from "../../../examples/glb/level.glb?url";
import { packLook } from "../render/look.js";
import { drawModel } from "../render/model.js";
import { Orbit } from "../render/orbit.js";
import { SceneView } from "../render/scene-view.js";
import { addDay } from "../render/scenery.js";
import { Wheels } from "../render/wheels.js";
import type { Demo, LevelFile, Stage, Start } from "../stage.js";
import { addBody, box } from "../world/bodies.js";
import { along, yawed, yawOf, ZERO } from "../world/vectors.js";

/** In m/s. */
const WALK_SPEED = 5;

/** The top of the level at a place that is counted from its middle. */
function groundAt(scene: Scene, bounds: Box3, x: number, z: number, lift: number): Vec3 {
  const above = bounds
    .getCenter(new Vector3())
    .add({ x, y: 0, z })
    .setY(bounds.max.y + 1);
  const ground = scene.raycast(above, { x: 0, y: -1, z: 0 })?.point ?? above;
  return { ...ground, y: ground.y + lift };
}

function build(scene: Scene, model: Object3D, bounds: Box3): Scene {
  addObject(scene, model, { type: "static" });
  scene.addCollider({
    type: "static",
    position: { ...ZERO, y: bounds.min.y - 0.1 },
    shapes: [{ type: "plane" }],
  });
  const foot = groundAt(scene, bounds, 4.8, -9, 0.56);
  const shape = { type: "cylinder", radius: 0.4, height: 1.1, density: 40, rollingResistance: 0.02 } as const;
  for (let row = 0; row < 4; row++) {
    for (let place = row - 3; place <= 3 - row; place += 2) {
      const position = { ...foot, x: foot.x + 0.43 * place, y: foot.y + 1.1 * row };
      addBody(scene, { position, shape, color: row % 2 ? 0x4aa8ff : 0xff6b5e, stripe: true });
    }
  }
  return scene;
}

/** A save holds a rig's bodies but not the rig, so an opened scene gets new ones where the old stood. */
function addRigs(scene: Scene, bounds: Box3) {
  const [oldCar, oldWalker] = [scene.vehicles[0]?.chassis, scene.characters[0]?.collider];
  const feet = oldWalker
    ? along(oldWalker.getPosition(), { ...ZERO, y: -1 }, 0.9)
    : groundAt(scene, bounds, 1, 8, 0);
  const pose = {
    position: oldCar?.getPosition() ?? groundAt(scene, bounds, 4.8, 5, 1),
    rotation: oldCar?.getRotation(),
  };
  const velocity = oldCar?.getLinearVelocity() ?? ZERO;
  oldCar?.destroy();
  oldWalker?.destroy();
  const [walker, car] = [createWalker(scene, { position: feet }), createCar(scene, pose)];
  const { chassis } = car.vehicle;
  chassis.setLinearVelocity(velocity);
  walker.character.collider.shapes[0].userData = packLook({ color: 0xffc857, stripe: true });
  for (const shape of chassis.shapes) shape.userData = packLook({ color: 0xff5a4d });
  chassis.addShape({
    ...box(1.45, 0.5, 1.8),
    position: { x: 0, y: 0.5, z: 0.25 },
    density: 1,
    userData: packLook({ color: 0x27415e }),
  });
  return { walker, car };
}

function level(stage: Stage, model: Object3D, name: string | undefined): Demo {
  const { physics, saved, root, camera, hud, input } = stage;
  const bounds = new Box3().setFromObject(model);
  const scene = saved ?? build(physics.createScene(), model, bounds);
  const { walker, car } = addRigs(scene, bounds);
  const { chassis } = car.vehicle;
  const wheels = new Wheels(root, scene, car.vehicle);
  drawModel(root, model);
  addDay(camera, 60, bounds.min.y - 0.02);
  const chase = { target: ZERO, yaw: 0, pitch: 0.24, halfWidth: 3.6, halfHeight: 4.6, shadowReach: 55 };
  const orbit = new Orbit(camera, chase).steerBy(input);
  const pose = new Float32Array(7);

  const toolbar = hud.toolbar(["Walk", "Drive"]);
  const showSpeed = hud.readout("Speed, km/h");
  const size = bounds.getSize(new Vector3());
  hud.fileDrop(
    "Drop in a .glb level",
    ".glb",
    name && `${name}: ${size.toArray().map(Math.round).join(" × ")} m`,
    stage.openLevel,
  );
  hud.button("Set the car upright", "KeyR", () => {
    chassis.setTransform(
      along(chassis.getPosition(), { ...ZERO, y: 1 }, 1),
      yawed(yawOf(chassis.getRotation())),
    );
    chassis.setAngularVelocity(ZERO);
  });
  hud.stick();
  const labelPad = hud.pad("Jump", "Space", "right");
  hud.hint(
    "WASD walks or drives · Space jumps or brakes · drag to look, or drag a barrel",
    "Stick to move · drag to look",
  );
  let wantsJump = false;
  input.onKey("Space", () => {
    wantsJump = true;
  });

  return {
    scene,
    view: new SceneView(root, scene),
    step(dt) {
      const drives = toolbar.chosen === "Drive";
      const { right, ahead } = input.steering();
      const [sine, cosine] = [Math.sin(chase.yaw), Math.cos(chase.yaw)];
      const heading = { x: right * cosine - ahead * sine, y: 0, z: -right * sine - ahead * cosine };
      const speed = drives ? 0 : WALK_SPEED / Math.max(1, Math.hypot(right, ahead));
      walker.update({ velocity: along(ZERO, heading, speed), jump: wantsJump && !drives }, dt);
      const brake = Number(!drives || input.isHeld("Space"));
      car.update({ throttle: drives ? ahead : 0, steer: drives ? -right : 0, brake }, dt);
      wantsJump = false;
      scene.update(dt);
      // The camera swings in behind a car that moves.
      const behind = Math.sin(yawOf(chassis.getRotation()) - chase.yaw);
      if (drives) chase.yaw += behind * Math.min(0.4 * Math.abs(car.vehicle.speed), 3) * dt;
    },
    draw(alpha) {
      const drives = toolbar.chosen === "Drive";
      scene.readPoses([drives ? chassis : walker.character.collider], pose, alpha);
      chase.target = { x: pose[0], y: pose[1] + 0.5, z: pose[2] };
      orbit.update();
      wheels.draw(alpha);
      showSpeed(Math.round(3.6 * Math.abs(car.vehicle.speed)));
      labelPad(drives ? "Brake" : "Jump");
    },
  };
}

export async function loadLevel(file: LevelFile | undefined, physics: Physics): Promise<Start> {
  const bytes = file?.bytes ?? (await (await fetch(levelUrl)).arrayBuffer());
  if (new TextDecoder().decode(bytes.slice(0, 4)) !== "glTF") throw new Error("it is not a .glb file");
  const { scene: model } = await new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).parseAsync(bytes, "");
  // A model that cannot be made solid is refused here, while the last level still plays.
  const trial = physics.createScene();
  try {
    addObject(trial, model, { type: "static" });
  } finally {
    trial.destroy();
  }
  return (stage) => level(stage, model, file?.name);
}

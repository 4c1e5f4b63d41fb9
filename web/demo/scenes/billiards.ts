// Pool on a table of real size. Slow balls bounce because of `bounceThreshold`, and stop by `rollingResistance`.
import type { Scene } from "scree-physics";
import { Orbit } from "../render/orbit.js";
import { SceneView } from "../render/scene-view.js";
import { addRoom } from "../render/scenery.js";
import type { Demo, Stage } from "../stage.js";
import { addBody, bodiesOf, named } from "../world/bodies.js";
import { buildPoolTable, drawPockets, HALF_LENGTH } from "../world/pool-table.js";
import { along, ZERO } from "../world/vectors.js";

/** In metres. */
const RADIUS = 0.0286;
const CUE_SPOT = { x: 0, y: RADIUS, z: HALF_LENGTH / 2 };
const COLORS = [0xffc928, 0x2b5fd9, 0xe5352b, 0x7a3fb5, 0xff7f1f, 0x1f9d55, 0x8f2430, 0x17171c];
/** The balls' numbers, row by row from the apex. */
const RACK = [1, 9, 2, 10, 8, 3, 11, 7, 14, 4, 5, 13, 15, 6, 12];

function build(scene: Scene): Scene {
  buildPoolTable(scene);
  const ball = { mass: 0.17, continuous: true, sleepSpeed: 0.01, angularDamping: 0.2 };
  const shape = { type: "sphere", radius: RADIUS, friction: 0.05, restitution: 0.95 } as const;
  addBody(scene, { ...ball, shape, position: CUE_SPOT, color: 0xfffdf2, userData: "cue ball" });
  for (let row = 0, index = 0; row < 5; row++) {
    for (let place = -row; place <= row; place += 2, index++) {
      const position = { x: 1.002 * RADIUS * place, y: RADIUS, z: -HALF_LENGTH / 2 - 1.736 * RADIUS * row };
      // On its side, so that a stripe shows from above.
      const rotation = { x: Math.cos(index), y: Math.sin(index), z: -Math.sin(index), w: Math.cos(index) };
      addBody(scene, {
        ...ball,
        shape,
        position,
        rotation,
        color: COLORS[(RACK[index] - 1) % 8],
        stripe: RACK[index] > 8,
      });
    }
  }
  return scene;
}

export function billiards({ physics, saved, keep, root, camera, hud, input }: Stage): Demo {
  const scene = saved ?? build(physics.createScene({ bounceThreshold: 0.01 }));
  const cueBall = named(scene, "cue ball");
  const state = keep({ shots: 0 });
  let speed = 6;

  // One trigger lies under the pockets, and one on the floor.
  scene.on("triggerEnter", (_, { collider }) => {
    if (collider !== cueBall) return collider.destroy();
    cueBall.setPosition(CUE_SPOT);
    cueBall.setLinearVelocity(ZERO);
    cueBall.setAngularVelocity(ZERO);
  });

  addRoom(camera, 8);
  drawPockets(root);
  // The table lies along the longer side of the screen.
  const isWide = camera.aspectRatio > 1;
  const frame = isWide
    ? { yaw: Math.PI / 2, halfWidth: 1.7, halfHeight: 1.02 }
    : { yaw: 0, halfWidth: 0.82, halfHeight: 1.55 };
  const orbit = new Orbit(camera, { ...frame, target: { ...ZERO }, pitch: isWide ? 1 : 1.15 }).steerBy(input);
  input.onTap = (x, y) => {
    const { origin, direction } = orbit.ray(x, y);
    const aim = along(along(origin, direction, (RADIUS - origin.y) / direction.y), cueBall.getPosition(), -1);
    const distance = Math.hypot(aim.x, aim.z);
    if (direction.y >= 0 || distance < RADIUS) return;
    cueBall.setLinearVelocity(along(ZERO, { ...aim, y: 0 }, speed / distance));
    state.shots++;
  };

  hud.slider("Cue, m/s", { min: 0.5, max: 8, step: 0.5, value: speed }, (value) => {
    speed = value;
  });
  const [showShots, showPotted] = [hud.readout("Shots"), hud.readout("Potted")];
  hud.hint(
    "Click where the cue ball should go · drag a ball, or drag to turn",
    "Tap where the cue ball should go",
  );

  return {
    scene,
    view: new SceneView(root, scene, { segments: 6 }),
    step: (dt) => scene.update(dt),
    draw() {
      orbit.update();
      showShots(state.shots);
      showPotted(RACK.length + 1 - bodiesOf(scene).length);
    },
  };
}

// Jenga at its real size: 54 blocks of 75 × 25 × 15 mm, with the default settings.
import type { Scene } from "scree-physics";
import { Orbit } from "../render/orbit.js";
import { SceneView } from "../render/scene-view.js";
import { addRoom } from "../render/scenery.js";
import type { Demo, Stage } from "../stage.js";
import { addBody, bodiesOf, box } from "../world/bodies.js";
import { hash } from "../world/random.js";
import { along, yawed, ZERO } from "../world/vectors.js";

/** In metres. */
const [LENGTH, WIDTH, HEIGHT] = [0.075, 0.0245, 0.015];
const STOREYS = 18;
const WOODS = [0xeccb95, 0xe2b97c, 0xd8a866, 0xf1d7aa];
/** How fast a finger pushes a block, in m/s. */
const PUSH_SPEED = 0.12;

function build(scene: Scene): Scene {
  const table = { type: "cylinder", radius: 0.42, height: 0.03 } as const;
  addBody(scene, { type: "static", position: { ...ZERO, y: -0.015 }, shape: table, color: 0x3d7f86 });
  scene.addCollider({ type: "static", position: { ...ZERO, y: -0.75 }, shapes: [{ type: "plane" }] });
  for (let storey = 0; storey < STOREYS; storey++) {
    for (const place of [-1, 0, 1]) {
      const across = (place * LENGTH) / 3;
      // The game is in the blocks that are a hair thinner, and so carry nothing.
      const height = place === 0 && storey % 3 < 2 ? HEIGHT - 0.0005 : HEIGHT;
      addBody(scene, {
        position: { x: storey % 2 ? across : 0, y: storey * HEIGHT + height / 2, z: storey % 2 ? 0 : across },
        rotation: yawed(((storey % 2) * Math.PI) / 2),
        shape: { ...box(LENGTH, height, WIDTH), density: 600, friction: 0.3 },
        color: WOODS[Math.floor(WOODS.length * hash(storey, place))],
      });
    }
  }
  return scene;
}

export function jenga({ physics, saved, keep, root, camera, hud, input }: Stage): Demo {
  const scene = saved ?? build(physics.createScene());
  const blocks = bodiesOf(scene);
  // The block that a finger is pushing, which way, and for how many more seconds.
  const push = keep({ block: 0, x: 0, z: 0, left: 0 });

  addRoom(camera, 2);
  const target = { x: 0, y: 0.135, z: 0 };
  const orbit = new Orbit(camera, {
    target,
    yaw: 0.7,
    pitch: 0.3,
    halfWidth: 0.12,
    halfHeight: 0.21,
  }).steerBy(input);
  input.onTap = (x, y) => {
    const { origin, direction } = orbit.ray(x, y);
    const hit = scene.raycast(origin, direction);
    const block = hit ? blocks.indexOf(hit.shape.collider) : -1;
    if (hit && block >= 0) Object.assign(push, { block, x: -hit.normal.x, z: -hit.normal.z, left: 1 });
  };
  const showHeight = hud.readout("Height, mm");
  hud.note("Middle blocks are often loose.");
  hud.hint(
    "Click a block's end to push it through · drag a block, or drag to turn",
    "Tap a block's end to push it · drag to pull it",
  );

  return {
    scene,
    view: new SceneView(root, scene, { segments: 8 }),
    step(dt) {
      if (push.left > 0) {
        blocks[push.block].setLinearVelocity(along(ZERO, { x: push.x, y: 0, z: push.z }, PUSH_SPEED));
        push.left -= dt;
      }
      scene.update(dt);
    },
    draw() {
      orbit.update();
      showHeight(Math.round(1000 * (Math.max(...blocks.map((block) => block.getPosition().y)) + HEIGHT / 2)));
    },
  };
}

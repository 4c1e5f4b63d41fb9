// A voxel town to bring down. What a bomb cuts off falls as a body, which can break again, and floats if it is wood.
import { Fireballs } from "../render/markers.js";
import { Orbit } from "../render/orbit.js";
import { SceneView } from "../render/scene-view.js";
import { addDay } from "../render/scenery.js";
import type { Demo, Stage } from "../stage.js";
import { PALETTE, SEA_LEVEL } from "../world/blocks.js";
import { bodiesOf } from "../world/bodies.js";
import { Demolition, RUBBLE_LAYER } from "../world/demolition.js";
import { buildTown } from "../world/town-plan.js";

export function town({ physics, saved, keep, root, camera, hud, input }: Stage): Demo {
  const scene = saved ?? buildTown(physics.createScene());
  const view = new SceneView(root, scene, { palette: PALETTE });
  const demolition = new Demolition(scene, view);
  const fire = new Fireballs(root);
  const state = keep({ blown: 0 });
  let radius = 4;

  addDay(camera, 150, SEA_LEVEL);
  const target = { x: 0, y: 9.5, z: 0 };
  const orbit = new Orbit(camera, { target, yaw: 0.45, pitch: 0.36, halfWidth: 25, halfHeight: 25 }).steerBy(
    input,
  );
  input.onTap = (x, y) => {
    const { origin, direction } = orbit.ray(x, y);
    const hit = scene.raycast(origin, direction, { maxDistance: 500, layerMask: ~(1 << RUBBLE_LAYER) });
    if (!hit) return;
    state.blown += demolition.bomb(hit.point, radius);
    fire.add(hit.point, radius);
  };

  hud.slider("Blast, m", { min: 1, max: 6, step: 0.5, value: radius }, (value) => {
    radius = value;
  });
  const [showBlown, showPieces] = [hud.readout("Blocks blown"), hud.readout("Loose pieces")];
  hud.hint(
    "Click to bomb: try the foot of the tower · drag a piece, or drag to turn",
    "Tap to bomb: try the foot of the tower",
  );

  return {
    scene,
    view,
    step(dt) {
      scene.update(dt);
      fire.step(dt);
    },
    draw() {
      orbit.update();
      fire.draw();
      showBlown(state.blown);
      showPieces(bodiesOf(scene).filter(({ shapes }) => shapes[0].type === "voxels").length);
    },
    rewound: () => fire.clear(),
  };
}

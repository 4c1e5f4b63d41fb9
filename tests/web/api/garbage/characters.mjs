import { createWalker } from "scree-physics/rigs";
import { vec } from "./world.mjs";

export function frames({ scene, boxShape, sink, vector, hit }) {
  const character = scene.addCharacter({ shape: boxShape, position: vec(0, 0.5, -8) });

  const hits = [];

  const walker = createWalker(scene, { position: vec(4, 0, -8) });
  // V8 gives literals that begin with the same key one layout, and a motor's `velocity` would then be boxed here.
  const input = { jump: false, velocity: vec(0.5, 0.5, 0.5) };

  return {
    walker(frame) {
      input.velocity.x = frame % 2 ? 1.5 : -1.5;
      input.velocity.z = 0;
      input.jump = frame % 96 === 0;
      sink[0] += walker.update(input, 1 / 60) + +walker.character.crushed + walker.getVelocity(vector).y;
    },
    move(frame) {
      vector.x = frame % 2 ? 0.1 : -0.1;
      vector.y = frame % 8 ? -0.3 : 0.1;
      vector.z = 0;
      sink[0] += character.move(vector) + +character.grounded + character.getPosition(vector).y;
      sink[0] += character.getHits(hits).length + +(character.getGround(hit) === null);
    },
  };
}

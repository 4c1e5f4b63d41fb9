import { vec } from "./world.mjs";

export function frames({ scene, boxShape, sink, vector, hit }) {
  const character = scene.addCharacter({ shape: boxShape, position: vec(0, 0.5, -8) });

  const hits = [];

  return {
    move(frame) {
      vector.x = frame % 2 ? 0.1 : -0.1;
      vector.y = frame % 8 ? -0.3 : 0.1;
      vector.z = 0;
      sink[0] += character.move(vector) + +character.grounded + character.getPosition(vector).y;
      sink[0] += character.getHits(hits).length + +(character.getGround(hit) === null);
    },
  };
}

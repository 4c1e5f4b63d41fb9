// A red ball falls on a voxel floor, stepped by the engine's own loop. The view is 10 m square, about the origin.
import {
  BoxColliderShape,
  Camera,
  DynamicCollider,
  MeshRenderer,
  PrimitiveMesh,
  Script,
  SphereColliderShape,
  StaticCollider,
  UnlitMaterial,
  WebGLEngine,
} from "@galacean/engine";
import { ScreePhysics } from "scree-physics/galacean";

const VIEW = 10;
const canvas = document.querySelector("canvas");

/** The height of the red pixels' centre in the frame just drawn, in metres. */
function drawnHeight() {
  const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  context.drawImage(canvas, 0, 0);
  const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
  let [count, rows] = [0, 0];
  for (let at = 0; at < data.length; at += 4) {
    if (data[at] < 200 || data[at + 1] > 50) continue;
    count++;
    rows += Math.floor(at / 4 / canvas.width) + 0.5;
  }
  return VIEW * (0.5 - rows / count / canvas.height);
}

async function run() {
  const backend = new ScreePhysics({ threads: 2 });
  const engine = await WebGLEngine.create({ canvas, physics: backend });
  const root = engine.sceneManager.activeScene.createRootEntity();

  const eye = root.createChild();
  eye.transform.setPosition(0, 0, 20);
  Object.assign(eye.addComponent(Camera), { isOrthographic: true, orthographicSize: VIEW / 2 });

  const terrain = new BoxColliderShape();
  root.createChild("terrain").addComponent(StaticCollider).addShape(terrain);
  backend.attachVoxels(terrain).fill({ x: -4, y: -4, z: -4 }, { x: 4, y: -3, z: 4 }, 1);

  const ball = root.createChild();
  ball.transform.setPosition(0, 3, 0);
  const body = ball.addComponent(DynamicCollider);
  body.addShape(new SphereColliderShape());
  const renderer = ball.addComponent(MeshRenderer);
  renderer.mesh = PrimitiveMesh.createSphere(engine, 1);
  const red = new UnlitMaterial(engine);
  red.baseColor.set(1, 0, 0, 1);
  renderer.setMaterial(red);

  const landedOn = [];
  const heights = [];
  await new Promise((resolve) => {
    ball.addComponent(
      class extends Script {
        onCollisionEnter({ shape }) {
          landedOn.push(shape.collider.entity.name);
        }
      },
    );
    eye.addComponent(
      class extends Script {
        onEndRender() {
          heights.push({ drawn: drawnHeight(), entity: ball.transform.worldPosition.y });
          if (body.isSleeping()) resolve();
        }
      },
    );
    engine.run();
  });
  engine.pause();
  return { landedOn, heights, threadCount: backend.physics.threadCount };
}

// The picture is what is tested, so no frame may be skipped.
window.draws = true;
window.result = run();

// npx vite examples/galacean
// Galacean's own colliders and scripts, with Scree as the backend. Crates fall on a floor.
import {
  BlinnPhongMaterial,
  BoxColliderShape,
  Camera,
  Color,
  DirectLight,
  DynamicCollider,
  type Entity,
  MeshRenderer,
  PrimitiveMesh,
  Script,
  StaticCollider,
  Vector3,
  WebGLEngine,
} from "@galacean/engine";
import { ScreePhysics } from "scree-physics/galacean";

const engine = await WebGLEngine.create({ canvas: "view", physics: new ScreePhysics() });
const root = engine.sceneManager.scenes[0].createRootEntity();

const eye = root.createChild("camera");
eye.addComponent(Camera);
eye.transform.setPosition(0, 6, 13);
eye.transform.lookAt(new Vector3(0, 1, 0));
const sun = root.createChild("sun");
sun.addComponent(DirectLight);
sun.transform.setRotation(-55, 30, 0);

function addBox(size: Vector3, color: Color, kind: typeof StaticCollider | typeof DynamicCollider): Entity {
  const entity = root.createChild();
  const material = new BlinnPhongMaterial(engine);
  material.baseColor = color;
  const renderer = entity.addComponent(MeshRenderer);
  renderer.mesh = PrimitiveMesh.createCuboid(engine, size.x, size.y, size.z);
  renderer.setMaterial(material);
  const shape = new BoxColliderShape();
  shape.size = size;
  entity.addComponent(kind).addShape(shape);
  return entity;
}

const floor = addBox(new Vector3(16, 1, 12), new Color(0.2, 0.25, 0.35), StaticCollider);
floor.transform.setPosition(0, -0.5, 0);

const crates = Array.from({ length: 12 }, (_, index) => {
  const crate = addBox(new Vector3(1, 1, 1), new Color(0.9, 0.15 + index / 20, 0.1), DynamicCollider);
  crate.transform.setPosition(2.6 * (index % 4) - 3.9, 2 + index / 4, 2.6 * Math.floor(index / 4) - 2.6);
  crate.transform.setRotation(20 * index, 0, 10 * index);
  return crate;
});

const output = document.querySelector("output") as HTMLOutputElement;

/** Counts the crates that touch the floor. */
class Tally extends Script {
  private touching = 0;

  override onCollisionEnter(): void {
    this.touching++;
  }

  override onCollisionExit(): void {
    this.touching--;
  }

  override onUpdate(): void {
    const asleep = crates.filter((crate) => crate.getComponent(DynamicCollider)?.isSleeping()).length;
    output.value = `${this.touching} on the floor, ${asleep} asleep`;
  }
}
floor.addComponent(Tally);
engine.run();

// For the browser's console.
Object.assign(globalThis, { crates });

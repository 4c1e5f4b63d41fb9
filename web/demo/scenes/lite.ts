// Triggers and rays through Galacean's own components. Scree appears once, in main.ts:
//   WebGLEngine.create({ canvas, physics: new ScreePhysics({ mode: "lite" }) })
import {
  BlinnPhongMaterial,
  BoxColliderShape,
  type ColliderShape,
  Color,
  DynamicCollider,
  type Entity,
  HitResult,
  Layer,
  MeshRenderer,
  type ModelMesh,
  PrimitiveMesh,
  Ray,
  Script,
  SphereColliderShape,
  StaticCollider,
  Vector3,
} from "@galacean/engine";
import { Lines } from "../render/lines.js";
import { Orbit } from "../render/orbit.js";
import { addNight, rgb } from "../render/scenery.js";
import type { Demo, Stage } from "../stage.js";

const [TILES, MOVERS] = [Layer.Layer1, Layer.Layer2];
const [RAY_COUNT, RAY_LENGTH] = [90, 11];

const materialOf = (entity: Entity) => entity.getComponent(MeshRenderer)?.getMaterial() as BlinnPhongMaterial;

/** Takes the colour of whatever overlaps it, and fades once that has left. */
class Tile extends Script {
  visitors = 0;
  onVisit?: () => void;

  override onTriggerEnter(other: ColliderShape): void {
    this.visitors++;
    this.onVisit?.();
    Color.scale(materialOf(other.collider.entity).baseColor, 0.4, materialOf(this.entity).emissiveColor);
  }

  override onTriggerExit(): void {
    this.visitors--;
  }

  override onUpdate(dt: number): void {
    if (this.visitors === 0) materialOf(this.entity).emissiveColor.scale(Math.exp(-1.6 * dt));
  }
}

/** In lite mode nothing moves by itself: a script sets the transform, and the collider follows. */
class Circler extends Script {
  radius = 0;
  angle = 0;
  speed = 0;

  override onUpdate(dt: number): void {
    this.angle += (this.speed * dt) / this.radius;
    this.entity.transform.setPosition(
      this.radius * Math.cos(this.angle),
      0.6,
      this.radius * Math.sin(this.angle),
    );
    this.entity.transform.setRotation(0, -150 * this.angle, 0);
  }
}

export function lite({ backend, root, camera, hud, input }: Stage): Demo {
  const { engine, scene } = root;

  function addThing(mesh: ModelMesh, color: number, glow: number, layer: Layer): Entity {
    const entity = root.createChild();
    entity.layer = layer;
    const material = new BlinnPhongMaterial(engine);
    material.baseColor = rgb(color);
    material.emissiveColor = rgb(color, glow);
    material.specularColor = rgb(0x404040);
    const renderer = entity.addComponent(MeshRenderer);
    renderer.mesh = mesh;
    renderer.setMaterial(material);
    return entity;
  }

  function addMover(isBall: boolean, color: number): Entity {
    const mesh = isBall
      ? PrimitiveMesh.createSphere(engine, 0.9, 24)
      : PrimitiveMesh.createCuboid(engine, 1.4, 1.4, 1.4);
    const entity = addThing(mesh, color, 0.25, MOVERS);
    const shape = isBall
      ? Object.assign(new SphereColliderShape(), { radius: 0.9 })
      : Object.assign(new BoxColliderShape(), { size: new Vector3(1.4, 1.4, 1.4) });
    entity.addComponent(DynamicCollider).addShape(shape);
    return entity;
  }

  let entries = 0;
  const tiles: Tile[] = [];
  const size = new Vector3(1.06, 0.1, 1.06);
  const slab = PrimitiveMesh.createCuboid(engine, size.x, size.y, size.z);
  for (let x = -9; x <= 9; x++) {
    for (let z = -9; z <= 9; z++) {
      if (Math.hypot(x, z) > 9.3) continue;
      const entity = addThing(slab, 0x3a3874, 0, TILES);
      entity.transform.setPosition(1.2 * x, 0, 1.2 * z);
      entity.addComponent(StaticCollider).addShape(Object.assign(new BoxColliderShape(), { size }));
      tiles.push(Object.assign(entity.addComponent(Tile), { onVisit: () => entries++ }));
    }
  }

  for (const [index, color] of [0xff4f9a, 0x3fe0e0, 0xffc247, 0x8f7bff, 0x6be585, 0xff7a45].entries()) {
    const path = { radius: 4 + 2.6 * (index >> 1), angle: 1.3 * (index >> 1) + Math.PI * index };
    Object.assign(addMover(index % 2 === 0, color).addComponent(Circler), path, {
      speed: index & 2 ? -4 : 3.4,
    });
  }

  // The white ball goes to the tile that a ray through the pointer hits.
  const hit = new HitResult();
  const visitor = addMover(true, 0xffffff).transform;
  const goal = new Vector3(-2.4, 0.6, 4.8);
  visitor.position = goal;
  const view = { target: { x: 0, y: -1.8, z: 0 }, yaw: 0.3, pitch: 0.85, halfWidth: 12, halfHeight: 11.6 };
  const orbit = new Orbit(camera, view).steerBy(input);
  input.onTap = (x, y) => {
    if (scene.physics.raycast(orbit.ray(x, y), 200, TILES, hit)) goal.set(hit.point.x, 0.6, hit.point.z);
  };

  // The beacon casts rays all around, and each is drawn as far as it gets.
  addThing(PrimitiveMesh.createCylinder(engine, 0.2, 0.35, 1.9), 0x7cf5ff, 2, Layer.Layer0);
  const beams = new Lines(root);
  const [ends, colors] = [new Float32Array(6 * RAY_COUNT), new Float32Array(6 * RAY_COUNT)];
  const ray = new Ray(new Vector3(0, 0.8, 0));
  const end = new Vector3();
  const [hitColors, missColors] = [
    [0.6, 1, 1, 1.4, 1.3, 0.9],
    [0.35, 0.75, 0.85, 0.2, 0.25, 0.45],
  ];
  function scan(): number {
    let hits = 0;
    for (let index = 0; index < RAY_COUNT; index++) {
      const angle = (2 * Math.PI * index) / RAY_COUNT;
      ray.direction.set(Math.cos(angle), 0, Math.sin(angle));
      const isHit = scene.physics.raycast(ray, RAY_LENGTH, MOVERS, hit);
      ray.origin.copyToArray(ends, 6 * index);
      ray.getPoint(isHit ? hit.distance : RAY_LENGTH, end).copyToArray(ends, 6 * index + 3);
      colors.set(isHit ? hitColors : missColors, 6 * index);
      hits += Number(isHit);
    }
    beams.set(ends, colors);
    return hits;
  }

  const [showEntries, showLit, showHits] = ["Trigger enters", "Tiles touched", "Rays that hit"].map((label) =>
    hud.readout(label),
  );
  hud.hint(
    "Click a tile to send the white ball there · drag to turn",
    "Tap a tile to send the white ball there",
  );
  addNight(camera, 60);

  return {
    scene: backend.getScene(scene),
    draw() {
      Vector3.lerp(visitor.position, goal, 1 - Math.exp(-4 * engine.time.deltaTime), visitor.position);
      orbit.update();
      showHits(scan());
      showEntries(entries);
      showLit(tiles.reduce((count, tile) => count + Number(tile.visitors > 0), 0));
    },
  };
}

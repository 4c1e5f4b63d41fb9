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
  counts = { enters: 0, stays: 0, exits: 0 };

  override onTriggerEnter(other: ColliderShape): void {
    this.visitors++;
    this.counts.enters++;
    Color.scale(materialOf(other.collider.entity).baseColor, 0.4, materialOf(this.entity).emissiveColor);
  }

  override onTriggerStay(): void {
    this.counts.stays++;
  }

  override onTriggerExit(): void {
    this.visitors--;
    this.counts.exits++;
  }

  override onUpdate(dt: number): void {
    if (this.visitors === 0) materialOf(this.entity).emissiveColor.scale(Math.exp(-1.6 * dt));
  }
}

export function triggers({ backend, keep, root, camera, hud, input }: Stage): Demo {
  // Galacean owns the scene, and these few numbers place all that moves: the time, the white ball, and its goal.
  const state = keep({ time: 0, x: -2.4, z: 4.8, goalX: -2.4, goalZ: 4.8, enters: 0, stays: 0, exits: 0 });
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

  const tiles: Tile[] = [];
  const size = new Vector3(1.06, 0.1, 1.06);
  const slab = PrimitiveMesh.createCuboid(engine, size.x, size.y, size.z);
  for (let x = -9; x <= 9; x++) {
    for (let z = -9; z <= 9; z++) {
      if (Math.hypot(x, z) > 9.3) continue;
      const entity = addThing(slab, 0x3a3874, 0, TILES);
      entity.transform.setPosition(1.2 * x, 0, 1.2 * z);
      entity.addComponent(StaticCollider).addShape(Object.assign(new BoxColliderShape(), { size }));
      tiles.push(Object.assign(entity.addComponent(Tile), { counts: state }));
    }
  }

  const colorsOfCirclers = [0xff4f9a, 0x3fe0e0, 0xffc247, 0x8f7bff, 0x6be585, 0xff7a45];
  const circlers = colorsOfCirclers.map((color, index) => addMover(index % 2 === 0, color));
  const ball = addMover(true, 0xffffff);

  /** In lite mode nothing moves by itself: a game sets the transform, and the collider follows in the next step. */
  function place(): void {
    for (const [index, { transform }] of circlers.entries()) {
      const radius = 4 + 2.6 * (index >> 1);
      const angle = 1.3 * (index >> 1) + Math.PI * index + ((index & 2 ? -4 : 3.4) * state.time) / radius;
      transform.setPosition(radius * Math.cos(angle), 0.6, radius * Math.sin(angle));
      transform.setRotation(0, -150 * angle, 0);
    }
    ball.transform.setPosition(state.x, 0.6, state.z);
  }

  /** As `place`, for when no step may come: the demo can be paused. */
  function placeAtOnce(): void {
    place();
    for (const mover of [...circlers, ball]) {
      const { worldPosition, worldRotationQuaternion } = mover.transform;
      const collider = backend.getCollider(mover.getComponent(DynamicCollider) as DynamicCollider);
      collider?.setTransform(worldPosition, worldRotationQuaternion);
    }
  }
  placeAtOnce();

  const hit = new HitResult();
  const frame = { target: { x: 0, y: -1.8, z: 0 }, yaw: 0.3, pitch: 0.85, halfWidth: 12, halfHeight: 11.6 };
  const orbit = new Orbit(camera, frame).steerBy(input);
  /** Sends the white ball to the tile under the pointer. A ray could pass between two tiles, and a ball cannot. */
  function send(x: number, y: number): void {
    const { origin, direction } = orbit.ray(x, y);
    if (!scene.physics.sphereCast(origin, 0.15, direction, 200, TILES, hit)) return;
    Object.assign(state, { goalX: hit.point.x, goalZ: hit.point.z });
  }
  input.onTap = send;
  input.onGrab = (x, y) =>
    scene.physics.raycast(orbit.ray(x, y), 200, MOVERS, hit) && hit.entity === ball
      ? { move: send, release() {} }
      : undefined;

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

  const labels = ["Trigger enters", "Trigger stays", "Trigger exits", "Tiles touched", "Rays that hit"];
  const [showEnters, showStays, showExits, showLit, showHits] = labels.map((label) => hud.readout(label));
  hud.note(
    "A tile takes a body's colour on enter, holds it through stay, and fades after exit. A ray that hits is bright.",
  );
  hud.hint(
    "Click a tile to send the white ball there, or drag it · drag to turn",
    "Tap a tile to send the white ball there",
  );
  addNight(camera, 60);

  return {
    scene: backend.getScene(scene),
    rewound: placeAtOnce,
    draw() {
      const { deltaTime } = engine.time;
      const share = 1 - Math.exp(-4 * deltaTime);
      state.time += deltaTime;
      state.x += share * (state.goalX - state.x);
      state.z += share * (state.goalZ - state.z);
      place();
      orbit.update();
      showHits(scan());
      showEnters(state.enters);
      showStays(state.stays);
      showExits(state.exits);
      showLit(tiles.reduce((count, tile) => count + Number(tile.visitors > 0), 0));
    },
  };
}

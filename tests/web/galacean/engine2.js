// A stand-in for Galacean 2.0, which makes that engine's calls on a backend.
import { ScreePhysics } from "scree-physics/galacean";

const PHASES = ["Enter", "Stay", "Exit"];
const IDENTITY = { x: 0, y: 0, z: 0, w: 1 };

export class Vector3 {
  constructor(x = 0, y = 0, z = 0) {
    this.set(x, y, z);
  }

  set(x, y, z) {
    return Object.assign(this, { x, y, z });
  }
}

export class Engine2 {
  /** By shape id. */
  entities = new Map();
  nextId = 0;

  static async create() {
    const backend = new ScreePhysics({ threads: 1 });
    await backend.initialize();
    return new Engine2(backend);
  }

  constructor(backend) {
    this.backend = backend;
    this.scene = backend.createPhysicsScene(backend.createPhysicsManager());
    this.material = backend.createPhysicsMaterial(0.6, 0.6, 0, 0, 0);
  }

  /** `makeShape` takes an id and a material. The entity's `heard` lists its events. */
  add(type, position, makeShape) {
    const id = this.nextId++;
    const collider = this.backend[`create${type}Collider`](new Vector3(...position), IDENTITY);
    const shape = makeShape(id, this.material);
    collider.addShape(shape);
    collider.setMassAndUpdateInertia?.(1);
    this.scene.addCollider(collider);
    const entity = { id, collider, shape, heard: [], position: new Vector3(...position) };
    this.entities.set(id, entity);
    return entity;
  }

  box(type, position, size = [1, 1, 1]) {
    return this.add(type, position, (id, material) =>
      this.backend.createBoxColliderShape(id, new Vector3(...size), material),
    );
  }

  destroy(entity) {
    entity.collider.destroy();
    this.entities.delete(entity.id);
  }

  step(count = 1, beforeEvents) {
    for (let step = 0; step < count; step++) {
      this.scene.update(1 / 60);
      for (const { collider, position } of this.entities.values())
        collider.getWorldTransform(position, { ...IDENTITY, set() {} });
      beforeEvents?.();
      const { contactEvents, contactEventCount, triggerEvents } = this.scene.updateEvents();
      for (let index = 0; index < contactEventCount; index++) {
        const event = contactEvents[index];
        this.dispatch("Collision", event.state, event.shape0Id, event.shape1Id, event);
      }
      for (const { dispatchState, index1, index2 } of triggerEvents)
        this.dispatch("Trigger", dispatchState, index1, index2);
    }
  }

  /** Like the engine, it throws on an id that it no longer has. */
  dispatch(kind, state, firstId, secondId, event) {
    if (!PHASES[state]) return;
    for (const entity of [this.entities.get(firstId), this.entities.get(secondId)]) {
      entity.heard.push(kind + PHASES[state]);
      entity.onEvent?.(event);
    }
  }
}

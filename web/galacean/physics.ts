import type {
  Character,
  Collider,
  Physics,
  PhysicsOptions,
  Quat,
  Scene,
  Vec3,
  VoxelShape,
} from "../index.js";
import { createPhysics } from "../index.js";
import { choice } from "./checks.js";
import { LAYER_COUNT, NativeCollider } from "./collider.js";
import { NativeController } from "./controller.js";
import { NativeDynamicCollider } from "./dynamic-collider.js";
import { EventCallbacks } from "./event-callbacks.js";
import { NativeFixedJoint } from "./fixed-joint.js";
import { NativeHingeJoint } from "./hinge-joint.js";
import type {
  ContactCallback,
  ICharacterController,
  ICollider,
  IColliderShape,
  IDynamicCollider,
  IHingeJoint,
  IJoint,
  IMeshColliderShape,
  IPhysicsMaterial,
  IPhysicsScene,
  ISpringJoint,
  IStaticCollider,
  MeshArguments,
  PairCallback,
} from "./interfaces.js";
import { NativeMaterial } from "./material.js";
import { NativeMeshShape } from "./mesh-shape.js";
import { NativeScene } from "./scene.js";
import { NativeShape } from "./shape.js";
import { NativeSpringJoint } from "./spring-joint.js";
import { NativeStaticCollider } from "./static-collider.js";

/** The options of `createPhysics`, and which of Galacean's own backends to behave as. */
export interface ScreePhysicsOptions extends PhysicsOptions {
  /** "full", the default, stands in for PhysX. "lite" stands in for Physics-Lite: nothing moves by itself, and every overlap is a trigger. */
  mode?: "full" | "lite" | undefined;
  /** "coulomb", the default, follows Coulomb's law. "physx" doubles friction, as PhysX does under a flat face, so that boxes slide as far as they did. */
  friction?: "coulomb" | "physx" | undefined;
  /** The engine's exported `version`. Only lite mode looks at it, to tell 1.1 from 1.2 and 1.3 for certain. */
  engineVersion?: string | undefined;
}

/** The settings of a grid on an entity. */
export interface AttachVoxelsOptions {
  /** The edge of a cell before the entity's scale, in metres. Default 1. */
  voxelSize?: number | undefined;
}

/** The engine sends every layer change to its newest backend, whichever backend's scene it was made on. */
const backendsWithScenes = new Set<ScreePhysics>();

/** What one of the engine's objects holds under `field`, if it is of the class that this backend makes. */
function nativeOf<Native>(
  call: string,
  expected: string,
  holder: unknown,
  field: string,
  nativeClass: abstract new (...parameters: never[]) => Native,
): Native {
  const native = (holder as Record<string, unknown> | null | undefined)?.[field];
  if (native instanceof nativeClass) return native;
  throw new TypeError(
    `ScreePhysics.${call}: the argument must be ${expected} of an engine that uses ScreePhysics`,
  );
}

/**
 * A physics backend for Galacean 1.1 to 2.0: `WebGLEngine.create({ canvas, physics: new ScreePhysics() })`.
 * The members from `initialize` on are the engine's `IPhysics`, which a game has no need to call.
 */
export class ScreePhysics {
  /** @internal */
  readonly isLite: boolean;
  /** @internal */
  isLegacy = false;
  /** @internal */
  readonly engineVersion: string | undefined;
  /** @internal */
  readonly doublesFriction: boolean;
  private readonly options: PhysicsOptions;
  private loading: Promise<void> | null = null;
  private loaded: Physics | null = null;
  private readonly scenes = new Set<NativeScene>();
  /** For each layer, the layers that it passes through, a bit each. */
  private readonly ignoredLayers = new Int32Array(LAYER_COUNT);

  /** @throws RangeError for an unknown `mode` or `friction`. The other options are checked when the engine is created. */
  constructor({ mode = "full", friction = "coulomb", engineVersion, ...options }: ScreePhysicsOptions = {}) {
    if (mode !== "full" && mode !== "lite") {
      throw new RangeError(`ScreePhysics: mode must be "full" or "lite", not ${JSON.stringify(mode)}`);
    }
    if (friction !== "coulomb" && friction !== "physx") {
      throw new RangeError(
        `ScreePhysics: friction must be "coulomb" or "physx", not ${JSON.stringify(friction)}`,
      );
    }
    if (engineVersion !== undefined && typeof engineVersion !== "string") {
      throw new TypeError(
        `ScreePhysics: engineVersion must be a string such as "1.3.0", not ${engineVersion}`,
      );
    }
    this.isLite = mode === "lite";
    this.doublesFriction = friction === "physx";
    this.engineVersion = engineVersion;
    this.options = options;
  }

  /** The Scree instance, as for `setThreadCount`. @throws Error before the engine is created, and after `destroy`. */
  get physics(): Physics {
    if (this.loaded) return this.loaded;
    throw new Error("ScreePhysics is not initialized, or was destroyed: await WebGLEngine.create first");
  }

  /**
   * The Scree scene behind one of the engine's scenes. The engine steps it. Its colliders and controllers meet
   * what a game adds here, but its scripts and queries are not told of it.
   */
  getScene(scene: { readonly physics: object }): Scene {
    return nativeOf("getScene", "a Scene", scene?.physics, "_nativePhysicsScene", NativeScene).live;
  }

  /**
   * The Scree collider behind one of the engine's collider components, or null while that is in no scene.
   * Disabling the component ends it, so ask again each time.
   */
  getCollider(collider: object): Collider | null {
    return nativeOf("getCollider", "a Collider", collider, "_nativeCollider", NativeCollider).live;
  }

  /** As `getCollider`, for the Scree character behind a `CharacterController` that has a shape. */
  getCharacter(controller: object): Character | null {
    return nativeOf("getCharacter", "a CharacterController", controller, "_nativeCollider", NativeController)
      .character;
  }

  /**
   * Puts an empty voxel grid in place of the geometry of one of the engine's `ColliderShape`s, so that the grid's
   * hits and events reach scripts as that shape's. The grid follows the shape's pose, material and `isTrigger`.
   * It outlasts disabling, and is destroyed when the shape leaves its collider or enters another scene.
   * @throws Error unless the shape is on an enabled static or kinematic collider in a scene.
   */
  attachVoxels(shape: object, { voxelSize = 1 }: AttachVoxelsOptions = {}): VoxelShape {
    const native = nativeOf("attachVoxels", "a ColliderShape", shape, "_nativeShape", NativeShape);
    const { owner } = native;
    const canHoldGrid = owner instanceof NativeStaticCollider && owner.live?.type !== "dynamic";
    const grid = canHoldGrid && owner.attachGrid(native, voxelSize);
    if (grid) return grid;
    throw new Error(
      "ScreePhysics.attachVoxels: the shape must be on an enabled static or kinematic collider in a scene",
    );
  }

  /** Destroys its scenes, frees the heap and ends the workers. The engine never calls it: do so after `engine.destroy()`. */
  destroy(): void {
    for (const scene of this.scenes) scene.destroy();
    this.loaded?.destroy();
    this.loaded = this.loading = null;
  }

  /** Loads Scree, once however often it is called. */
  initialize(): Promise<void> {
    if (this.loading) return this.loading;
    const loading: Promise<void> = createPhysics(this.options).then(
      (physics) => {
        if (this.loading !== loading) {
          physics.destroy();
          throw new Error("ScreePhysics was destroyed while it loaded");
        }
        this.loaded = physics;
      },
      (error: unknown) => {
        if (this.loading === loading) this.loading = null;
        throw error;
      },
    );
    this.loading = loading;
    return loading;
  }

  /** What an engine keeps and passes to `createPhysicsScene`, so that its scenes stay with its own backend. */
  createPhysicsManager(): object {
    return this;
  }

  /**
   * Makes the physics of an engine scene. Engine 1 passes six callbacks: for contacts and then for triggers, each
   * enter, exit and stay. Engine 2 passes none, and asks the scene for its events.
   * @throws Error if there is no manager, as with an engine whose interface is newer than this backend.
   */
  createPhysicsScene(manager: unknown, ...callbacks: ContactCallback[]): IPhysicsScene {
    if (manager === undefined) {
      throw new Error(
        "ScreePhysics: this Galacean calls createPhysicsScene() with no manager, so its physics interface is newer than the backend knows; use engine 1.1 to 1.6, or a 2.0 that has createPhysicsManager",
      );
    }
    const backend = manager instanceof ScreePhysics ? manager : this;
    const [onContactEnter, onContactExit, onContactStay, onTriggerEnter, onTriggerExit, onTriggerStay] =
      callbacks;
    // An engine makes a scene before anything else, and only those before 1.4 take two ids for a contact.
    this.isLegacy = backend.isLegacy = onContactEnter?.length === 2;
    const onContact = [onContactEnter, onContactStay, onContactExit];
    const onTrigger = [onTriggerEnter, onTriggerStay, onTriggerExit] as PairCallback[];
    const sink = callbacks.length > 0 ? new EventCallbacks(onContact, onTrigger, backend.isLegacy) : null;
    const scene = new NativeScene(backend, sink, () => {
      backend.scenes.delete(scene);
      if (backend.scenes.size === 0) backendsWithScenes.delete(backend);
    });
    backend.scenes.add(scene);
    backendsWithScenes.add(backend);
    for (let layerA = 0; layerA < LAYER_COUNT; layerA++) {
      for (let layerB = 0; layerB <= layerA; layerB++) {
        if (!this.getColliderLayerCollision(layerA, layerB))
          scene.live.setLayerCollision(layerA, layerB, false);
      }
    }
    return scene;
  }

  /** Whether two layers, from 0 to 31, meet. */
  getColliderLayerCollision(layerA: number, layerB: number): boolean {
    const ignored = this.ignoredLayers[choice("a layer", layerA, LAYER_COUNT)];
    return (ignored & (1 << choice("a layer", layerB, LAYER_COUNT))) === 0;
  }

  /** Lets two layers, from 0 to 31, meet or pass through each other, in every scene. */
  setColliderLayerCollision(layerA: number, layerB: number, collide: boolean): void {
    const bitA = 1 << choice("a layer", layerA, LAYER_COUNT);
    const bitB = 1 << choice("a layer", layerB, LAYER_COUNT);
    for (const { ignoredLayers, scenes } of new Set(backendsWithScenes).add(this)) {
      ignoredLayers[layerA] = collide ? ignoredLayers[layerA] & ~bitB : ignoredLayers[layerA] | bitB;
      ignoredLayers[layerB] = collide ? ignoredLayers[layerB] & ~bitA : ignoredLayers[layerB] | bitA;
      for (const { live } of scenes)
        if (!live.destroyed) live.setLayerCollision(layerA, layerB, Boolean(collide));
    }
  }

  /** Backs a `StaticCollider`. */
  createStaticCollider(position: Vec3, rotation: Quat): IStaticCollider {
    return new NativeStaticCollider(this, position, rotation);
  }

  /** Backs a `DynamicCollider`. */
  createDynamicCollider(position: Vec3, rotation: Quat): IDynamicCollider {
    return new NativeDynamicCollider(this, position, rotation);
  }

  /** Backs a `CharacterController`. */
  createCharacterController(): ICharacterController {
    return new NativeController(this);
  }

  /** Backs a `PhysicsMaterial`. */
  createPhysicsMaterial(
    staticFriction: number,
    dynamicFriction: number,
    bounciness: number,
    frictionCombine: number,
    bounceCombine: number,
  ): IPhysicsMaterial {
    const material = new NativeMaterial(this.doublesFriction);
    material.setStaticFriction(staticFriction);
    material.setDynamicFriction(dynamicFriction);
    material.setBounciness(bounciness);
    material.setFrictionCombine(frictionCombine);
    material.setBounceCombine(bounceCombine);
    return material;
  }

  /** Backs a `BoxColliderShape`. */
  createBoxColliderShape(id: number, size: Vec3, material: IPhysicsMaterial): IColliderShape {
    const shape = new NativeShape(this, id, "box", material as NativeMaterial);
    shape.setSize(size);
    return shape;
  }

  /** Backs a `SphereColliderShape`. */
  createSphereColliderShape(id: number, radius: number, material: IPhysicsMaterial): IColliderShape {
    const shape = new NativeShape(this, id, "sphere", material as NativeMaterial);
    shape.setRadius(radius);
    return shape;
  }

  /** Backs a `PlaneColliderShape`. */
  createPlaneColliderShape(id: number, material: IPhysicsMaterial): IColliderShape {
    return new NativeShape(this, id, "plane", material as NativeMaterial);
  }

  /** Backs a `CapsuleColliderShape`. */
  createCapsuleColliderShape(
    id: number,
    radius: number,
    height: number,
    material: IPhysicsMaterial,
  ): IColliderShape {
    const shape = new NativeShape(this, id, "capsule", material as NativeMaterial);
    shape.setRadius(radius);
    shape.setHeight(height);
    return shape;
  }

  /** Backs engine 2's `MeshColliderShape`. @returns null, with a warning, if its data gives no shape. */
  createMeshColliderShape(id: number, ...data: MeshArguments): IMeshColliderShape | null {
    const material = data[typeof data[1] === "number" ? 4 : 3] as NativeMaterial;
    const shape = new NativeMeshShape(this, id, material);
    return shape.setMeshData(...data) ? shape : null;
  }

  /** Backs a `FixedJoint`. */
  createFixedJoint(collider: ICollider): IJoint {
    return new NativeFixedJoint(this, collider as NativeCollider);
  }

  /** Backs a `HingeJoint`. */
  createHingeJoint(collider: ICollider): IHingeJoint {
    return new NativeHingeJoint(this, collider as NativeCollider);
  }

  /** Backs a `SpringJoint`. */
  createSpringJoint(collider: ICollider): ISpringJoint {
    return new NativeSpringJoint(this, collider as NativeCollider);
  }
}

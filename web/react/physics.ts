import { useFrame, useThree } from "@react-three/fiber";
import { createElement, type ReactNode, use, useEffect, useMemo, useRef, useState } from "react";
import type { Material } from "three";
import { type AdvanceOptions, createPhysics, type Physics as Engine, type Scene } from "../index.js";
import { createDebugLines, syncObjects } from "../three/index.js";
import { useOwned, World, WorldContext } from "./context.js";
import type { Vector } from "./types.js";
import { Changes, toVec3 } from "./values.js";

/** The settings of a `<Physics>`. A change applies to the running scene. */
export interface PhysicsProps {
  /** In m/s². Default [0, -9.81, 0]. */
  gravity?: Vector | undefined;
  /** Whether time stands still. Default false. */
  paused?: boolean | undefined;
  /** Whether to outline shapes, contacts and joints. Default false. */
  debug?: boolean | undefined;
  /** The length of a fixed step, in seconds. Default 1/60. */
  step?: number | undefined;
  /** The most steps in a frame. Default 4. */
  maxSteps?: number | undefined;
  /** Solver passes in each 1/60 s. Default 4. */
  substeps?: number | undefined;
  /** Slower impacts do not bounce, in m/s. Default 1. */
  bounceThreshold?: number | undefined;
  /**
   * An engine of the game's own, or the promise of one, as for other options of `createPhysics`. Another one starts
   * a new scene. Default: one engine for the page, which is loaded on first use.
   */
  physics?: Engine | Promise<Engine> | undefined;
  /** They are rendered once the scene is there. */
  children?: ReactNode;
}

let pageEngine: Promise<Engine> | undefined;

function useEngine(physics: PhysicsProps["physics"]): Engine {
  if (physics) return "then" in physics ? use(physics) : physics;
  pageEngine ??= createPhysics();
  return use(pageEngine);
}

function useSettings(
  world: World,
  { gravity = [0, -9.81, 0], substeps, bounceThreshold }: PhysicsProps,
): void {
  const { scene } = world;
  const [{ changes, defaults }] = useState(() => ({
    changes: new Changes(),
    defaults: { substeps: scene.substeps, bounceThreshold: scene.bounceThreshold },
  }));
  useEffect(() => {
    if (scene.destroyed) return;
    if (changes.has("gravity", gravity)) scene.setGravity(toVec3(gravity));
    if (changes.has("substeps", substeps)) scene.substeps = substeps ?? defaults.substeps;
    if (changes.has("bounceThreshold", bounceThreshold)) {
      scene.bounceThreshold = bounceThreshold ?? defaults.bounceThreshold;
    }
  });
}

function play(scene: Scene, elapsed: number, options: AdvanceOptions, paused = false, debug = false): void {
  if (!paused && !debug) {
    syncObjects(scene, scene.advance(elapsed, options));
    return;
  }
  if (!paused) scene.advance(elapsed, options);
  // Debug lines show the last step, so the objects under them must too.
  syncObjects(scene);
}

/** Comes before the game's components, so that its effects and frames run before theirs. */
function Stepper({ world, ...props }: PhysicsProps & { world: World }): null {
  const { scene } = world;
  const { paused, debug, step, maxSteps } = props;
  const root = useThree((state) => state.scene);
  const invalidate = useThree((state) => state.invalidate);
  const options = useMemo(() => ({ step, maxSteps }), [step, maxSteps]);
  const lines = useRef<ReturnType<typeof createDebugLines> | null>(null);
  useSettings(world, props);
  useEffect(() => invalidate());

  useEffect(() => {
    if (!debug || scene.destroyed) return;
    const made = createDebugLines(scene);
    root.add(made);
    lines.current = made;
    return () => {
      lines.current = null;
      made.removeFromParent().geometry.dispose();
      (made.material as Material).dispose();
    };
  }, [debug, scene, root]);

  useFrame((state, elapsed) => {
    // A clock that was reset can run backwards.
    if (scene.destroyed || elapsed < 0) return;
    world.makeJoints();
    play(scene, elapsed, options, paused, debug);
    lines.current?.update();
    if (state.frameloop === "demand" && !paused && scene.stats.awake > 0) invalidate();
  });
  return null;
}

/**
 * A scene for the bodies inside it. It suspends while the engine loads. Each frame it runs the fixed steps that are
 * due, and blends the bodies between the last two.
 */
export function Physics({ physics, children, ...props }: PhysicsProps): ReactNode {
  const engine = useEngine(physics);
  const [made, setMade] = useState<{ world: World; key: number } | null>(null);
  useOwned(engine, () => {
    const world = new World(engine, engine.createScene());
    setMade((last) => ({ world, key: (last?.key ?? 0) + 1 }));
    return world;
  });
  if (!made || made.world.scene.destroyed) return null;
  const { world, key } = made;
  return createElement(
    WorldContext,
    { value: world, key },
    createElement(Stepper, { ...props, world }),
    children,
  );
}

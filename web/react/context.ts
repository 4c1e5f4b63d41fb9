import {
  createContext,
  type Ref,
  type RefObject,
  useContext,
  useEffect,
  useInsertionEffect,
  useRef,
} from "react";
import type { Physics, Scene } from "../index.js";

/** What a `<Physics>` gives to all that is inside it. */
export class World {
  /** The same object for as long as the scene lives, so that it can be a dependency. */
  readonly shared: { physics: Physics; scene: Scene };
  /** Those of `useJoint`, each of which makes its joint once both bodies are there. */
  readonly jointMakers = new Set<() => void>();
  hasNewBodies = false;

  constructor(
    physics: Physics,
    readonly scene: Scene,
  ) {
    this.shared = { physics, scene };
  }

  destroy(): void {
    this.scene.destroy();
  }

  makeJoints(): void {
    if (!this.hasNewBodies) return;
    this.hasNewBodies = false;
    for (const make of this.jointMakers) make();
  }
}

export const WorldContext = /* @__PURE__ */ createContext<World | null>(null);

export function useWorld(user: string): World {
  const world = useContext(WorldContext);
  if (world) return world;
  throw new Error(`${user} must be inside a <Physics>, and not in the component that renders it`);
}

/** The value of the last render, for what is called between renders. */
export function useLatest<Value>(value: Value): RefObject<Value> {
  const latest = useRef(value);
  useInsertionEffect(() => {
    latest.current = value;
  });
  return latest;
}

/**
 * Makes something in an effect, and destroys it once the component is gone or `key` has changed. StrictMode ends every
 * effect and starts it again at once, also when a `<Suspense>` shows its children again, and that is sat out.
 *
 * It is no layout effect, since React ends those for as long as something suspends.
 */
export function useOwned<Owned extends { destroy(): void }>(
  key: object,
  create: () => Owned | null,
): RefObject<Owned | null> {
  const owned = useRef<Owned | null>(null);
  const lease = useRef<{ key: object; isWanted: boolean } | null>(null);
  const latest = useLatest(create);
  useEffect(() => {
    if (lease.current?.key !== key) {
      owned.current = latest.current();
      lease.current = { key, isWanted: true };
    }
    const [made, held] = [owned.current, lease.current];
    held.isWanted = true;
    return () => {
      held.isWanted = false;
      queueMicrotask(() => {
        if (held.isWanted) return;
        made?.destroy();
        if (lease.current === held) lease.current = owned.current = null;
      });
    };
  }, [key, latest]);
  return owned;
}

/** Hands a value to a ref of either kind. @returns the function that takes it back. */
export function attachRef<Value>(ref: Ref<Value> | undefined, value: Value): () => void {
  if (typeof ref === "function") {
    const cleanUp = ref(value);
    return typeof cleanUp === "function" ? cleanUp : () => ref(null);
  }
  if (ref) ref.current = value;
  return () => {
    if (ref) ref.current = null;
  };
}

/** The engine and the scene of the enclosing `<Physics>`, for queries, characters, vehicles and all else. */
export function usePhysics(): {
  /** The engine. */
  physics: Physics;
  /** The scene, which lives as long as the `<Physics>`. */
  scene: Scene;
} {
  return useWorld("usePhysics").shared;
}

/** Calls `listener` around every fixed step, with its length in seconds: where to apply forces and move platforms. */
export function useStep(
  listener: (dt: number) => void,
  when: "beforeStep" | "afterStep" = "beforeStep",
): void {
  const { scene } = useWorld("useStep");
  const latest = useLatest(listener);
  useEffect(
    () => (scene.destroyed ? undefined : scene.on(when, (dt) => latest.current(dt))),
    [scene, when, latest],
  );
}

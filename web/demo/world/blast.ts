import type { Scene, Vec3 } from "scree-physics";

/** Throws the dynamic bodies within `radius` away from `center` and upward, at up to `speed` m/s. */
export function blast(scene: Scene, center: Vec3, radius: number, speed: number): void {
  for (const { collider } of scene.overlap({ type: "sphere", radius }, { position: center })) {
    if (collider.type !== "dynamic") continue;
    const position = collider.getPosition();
    const [x, y, z] = [position.x - center.x, position.y - center.y, position.z - center.z];
    const lift = Math.abs(y) + radius / 3;
    const falloff = Math.max(0.2, 1 - Math.hypot(x, y, z) / radius);
    const scale = (collider.mass * speed * falloff) / Math.hypot(x, lift, z);
    // A little off centre, so that it tumbles.
    position.y -= 0.1;
    collider.applyImpulse({ x: scale * x, y: scale * lift, z: scale * z }, position);
  }
}

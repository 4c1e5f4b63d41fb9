import type { Scene, Vec3 } from "scree-physics";

/** A heavier body is pushed no harder, so that a house does not fly like a crate. In kg. */
const HEAVIEST = 3000;

/**
 * Throws the dynamic bodies within `radius` away from `center` and upward, at up to `speed` m/s. `Scene.explode`
 * gives each the same impulse; this gives a chip and a crate the same speed, which is the better show.
 */
export function blast(scene: Scene, center: Vec3, radius: number, speed: number): void {
  for (const shape of scene.overlap({ type: "sphere", radius }, { position: center })) {
    const { collider } = shape;
    const point = collider.type === "dynamic" && shape.getClosestPoint(center);
    if (!point) continue;
    const [x, y, z] = [point.x - center.x, point.y - center.y, point.z - center.z];
    const lift = Math.abs(y) + radius / 3;
    const falloff = Math.max(0.2, 1 - Math.hypot(x, y, z) / radius);
    const scale = (Math.min(collider.mass, HEAVIEST) * speed * falloff) / Math.hypot(x, lift, z);
    const impulse = { x: scale * x, y: scale * lift, z: scale * z };
    collider.applyImpulse(impulse);
    // A little spin, so that it tumbles.
    collider.applyAngularImpulse({ x: -0.1 * impulse.z, y: 0, z: 0.1 * impulse.x });
  }
}

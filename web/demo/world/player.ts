import type { Camera } from "@galacean/engine";
import type { Character, Scene, Vec3 } from "scree-physics";
import type { Input } from "../ui/input.js";

/** In metres and seconds. A game's gravity is stronger than Earth's, or a jump feels like floating. */
const WALK_SPEED = 5.5;
const JUMP_SPEED = 9;
const GRAVITY = 26;
const EYE_ABOVE_CENTER = 0.75;
const DEGREES_PER_PIXEL = 0.16;
/** The flag of `Character.move` for a ceiling. */
const STOPPED_ABOVE = 2;

/** A first-person walker. A character has no gravity of its own, so falling and jumping are here. */
export class Player {
  readonly character: Character;
  /** In degrees. */
  yaw = 0;
  pitch = 2;

  private fallSpeed = 0;
  private wantsJump = false;
  /** How far the eye trails the body after a step up or down, which would else jolt the view. */
  private eyeLag = 0;
  private readonly move = { x: 0, y: 0, z: 0 };
  private readonly position = { x: 0, y: 0, z: 0 };
  private readonly pose = new Float32Array(7);

  constructor(
    private readonly scene: Scene,
    private readonly camera: Camera,
    private readonly input: Input,
    position: Vec3,
  ) {
    this.character = scene.addCharacter({
      shape: { type: "box", size: { x: 0.6, y: 1.8, z: 0.6 } },
      position,
      stepHeight: 1,
      snapDistance: 0.3,
    });
    input.capturesMouse = true;
    input.onDrag = (dx, dy) => {
      this.yaw -= dx * DEGREES_PER_PIXEL;
      this.pitch = Math.min(Math.max(this.pitch - dy * DEGREES_PER_PIXEL, -89), 89);
    };
    // A tap can begin and end between two steps.
    input.onKey("Space", () => {
      this.wantsJump = true;
    });
    this.draw(1);
  }

  /** Where it looks from, and along. */
  aim(): { origin: Vec3; direction: Vec3 } {
    const { transform } = this.camera.entity;
    transform.setRotation(this.pitch, this.yaw, 0);
    return { origin: transform.worldPosition, direction: transform.worldForward };
  }

  step(dt: number): void {
    const { character, input, move } = this;
    const right = input.stick.x + +input.isHeld("KeyD", "ArrowRight") - +input.isHeld("KeyA", "ArrowLeft");
    const ahead = input.stick.y + +input.isHeld("KeyW", "ArrowUp") - +input.isHeld("KeyS", "ArrowDown");
    const stride = (WALK_SPEED * dt) / Math.max(1, Math.hypot(right, ahead));
    const turn = (this.yaw * Math.PI) / 180;

    const wasGrounded = character.grounded;
    if (wasGrounded) this.fallSpeed = this.wantsJump || input.isHeld("Space") ? -JUMP_SPEED : 0;
    this.wantsJump = false;
    this.fallSpeed += GRAVITY * dt;
    move.x = stride * (right * Math.cos(turn) - ahead * Math.sin(turn));
    move.y = -this.fallSpeed * dt;
    move.z = -stride * (right * Math.sin(turn) + ahead * Math.cos(turn));

    const before = character.getPosition(this.position).y;
    if (character.move(move) & STOPPED_ABOVE) this.fallSpeed = Math.max(this.fallSpeed, 0);
    if (wasGrounded && character.grounded) this.eyeLag += character.getPosition(this.position).y - before;
    this.eyeLag *= Math.exp(-14 * dt);
  }

  draw(alpha: number): void {
    const { pose } = this;
    this.scene.readPoses([this.character.collider], pose, alpha);
    // The blend would replay the jolt of a step that `eyeLag` has taken out.
    const y = this.character.grounded ? this.character.getPosition(this.position).y : pose[1];
    // The angle is the vertical one, so an upright phone needs more of it to see as far to the sides.
    this.camera.fieldOfView = this.camera.aspectRatio < 1 ? 92 : 62;
    const { transform } = this.camera.entity;
    transform.setPosition(pose[0], y + EYE_ABOVE_CENTER - this.eyeLag, pose[2]);
    transform.setRotation(this.pitch, this.yaw, 0);
  }
}

import type { Camera } from "@galacean/engine";
import type { Character, Scene, Vec3 } from "scree-physics";
import type { Input } from "../ui/input.js";
import { SEA_LEVEL } from "./blocks.js";
import { RUBBLE_LAYER } from "./demolition.js";

/** In metres and seconds. A game's gravity is stronger than Earth's, or a jump feels like floating. */
const WALK_SPEED = 5.5;
const JUMP_SPEED = 9;
const GRAVITY = 26;
const EYE_ABOVE_CENTER = 0.75;
const DEGREES_PER_PIXEL = 0.16;
/** The flag of `Character.move` for a ceiling. */
const STOPPED_ABOVE = 2;

export function addPlayer(scene: Scene, position: Vec3): void {
  const shape = { type: "box", size: { x: 0.6, y: 1.8, z: 0.6 } } as const;
  scene.addCharacter({ shape, position, stepHeight: 1, snapDistance: 0.3, blockMask: ~(1 << RUBBLE_LAYER) });
}

/** Steers a scene's character in the first person. That has no gravity of its own, so falling and jumping are here. */
export class Player {
  readonly character: Character;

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
    /** The angles are in degrees. */
    private readonly state: { yaw: number; pitch: number; fallSpeed: number },
  ) {
    [this.character] = scene.characters;
    input.capturesMouse = true;
    input.onDrag = (dx, dy) => {
      this.state.yaw -= dx * DEGREES_PER_PIXEL;
      this.state.pitch = Math.min(Math.max(this.state.pitch - dy * DEGREES_PER_PIXEL, -89), 89);
    };
    // A tap can begin and end between two steps.
    input.onKey("Space", () => {
      this.wantsJump = true;
    });
    this.draw(1);
  }

  /** Where it looks from. */
  get eye(): Vec3 {
    return this.camera.entity.transform.worldPosition;
  }

  /** What it looks along. */
  get gaze(): Vec3 {
    const { transform } = this.camera.entity;
    transform.setRotation(this.state.pitch, this.state.yaw, 0);
    return transform.worldForward;
  }

  step(dt: number): void {
    const { character, input, move } = this;
    const { right, ahead } = input.steering();
    const stride = (WALK_SPEED * dt) / Math.max(1, Math.hypot(right, ahead));
    const turn = (this.state.yaw * Math.PI) / 180;

    const wasGrounded = character.grounded;
    const before = character.getPosition(this.position).y;
    // It swims with its chest at the surface.
    const depth = SEA_LEVEL - before;
    if (wasGrounded || depth > 0) this.state.fallSpeed = depth > 0 ? -4 * depth : 0;
    if ((wasGrounded || depth > 0) && (this.wantsJump || input.isHeld("Space")))
      this.state.fallSpeed = -JUMP_SPEED;
    this.wantsJump = false;
    this.state.fallSpeed += GRAVITY * dt;
    move.x = stride * (right * Math.cos(turn) - ahead * Math.sin(turn));
    move.y = -this.state.fallSpeed * dt;
    move.z = -stride * (right * Math.sin(turn) + ahead * Math.cos(turn));

    if (character.move(move) & STOPPED_ABOVE) this.state.fallSpeed = Math.max(this.state.fallSpeed, 0);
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
    transform.setRotation(this.state.pitch, this.state.yaw, 0);
  }
}

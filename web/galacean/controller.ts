import type { Character, Vec3 } from "../index.js";
import { choice, finite, finiteVector, isZero, notNegative } from "./checks.js";
import { type Frame, NativeCollider } from "./collider.js";
import type { ICharacterController, OutVector } from "./interfaces.js";
import { DEGREE, IDENTITY, Rotation, Vector } from "./math.js";
import type { NativeShape } from "./shape.js";

const UP_AXIS = 1;
const FORCE_SLIDING = 1;
const DOWN_FLAG = 4;
/** More than rounding, in metres. */
const SMALLEST_LIFT = 1e-3;

const center = new Vector();
const toUpright = new Rotation();

/** It has a Scree character while it has a scene, a shape and a position. */
export class NativeController extends NativeCollider implements ICharacterController {
  character: Character | null = null;
  private readonly position = new Vector();
  protected readonly pose = { position: this.position, rotation: IDENTITY };
  /** Engine 1.1 sends no position until the first step, and until then the controller is nowhere. */
  private isPlaced = false;
  private stepOffset = 0.5;
  private maxSlope = 45 * DEGREE;
  private slidesOnSteepSlopes = false;
  private readonly up = new Vector().set(0, 1, 0);
  /** From the entity to the shape's centre. */
  private readonly offset = new Vector();
  private hasWarned = false;

  override addShape(shape: NativeShape | null): void {
    if (!shape) return;
    if (shape.kind !== "box" && shape.kind !== "capsule") {
      throw new TypeError(
        `ScreePhysics: a CharacterController takes a box or a capsule, not a ${shape.kind}`,
      );
    }
    if (this.shapes.length > 0) throw new RangeError("ScreePhysics: a CharacterController takes one shape");
    super.addShape(shape);
  }

  move(displacement: Vec3, minDistance: number): number {
    const { character } = this;
    if (!character || this.scene?.isLite) return 0;
    const { x, y, z } = center.copy(displacement);
    if (Math.sqrt(x * x + y * y + z * z) < minDistance) return 0;
    const { position, up } = this;
    // How far it ends above where it was sent, times the length of `up`.
    let lift = -((position.x + x) * up.x + (position.y + y) * up.y + (position.z + z) * up.z);
    const flags = character.move(center);
    this.readPosition(character);
    lift += position.x * up.x + position.y * up.y + position.z * up.z;
    // Ground that it was sunk in has pushed it up.
    return lift > SMALLEST_LIFT && character.grounded ? flags | DOWN_FLAG : flags;
  }

  setWorldPosition(position: Vec3): void {
    // After each move the engine sends the result back, and a teleport would lose the ground and the push.
    if (this.isPlaced && this.position.isNear(position)) return;
    this.position.copy(finiteVector("an entity's position", position));
    this.isPlaced = true;
    if (this.character) this.character.setPosition(this.center());
    else this.enter();
  }

  getWorldPosition(out: OutVector): void {
    if (!this.isPlaced) return;
    if (this.character) this.readPosition(this.character);
    this.position.fill(out);
  }

  setStepOffset(offset: number): void {
    this.stepOffset = notNegative("stepOffset", offset);
    this.publishSettings();
  }

  setNonWalkableMode(mode: number): void {
    this.slidesOnSteepSlopes = choice("nonWalkableMode", mode, 2) === FORCE_SLIDING;
    this.publishSettings();
  }

  setUpDirection(up: Vec3): void {
    // A vector that is set one component at a time passes through zero.
    if (isZero(finiteVector("upDirection", up)) || this.up.equals(up)) return;
    this.up.copy(up);
    this.character?.setUp(up);
    this.makeJoints();
  }

  setSlopeLimit(limit: number): void {
    finite("slopeLimit", limit);
    const angle = this.backend.isLegacy ? Math.acos(Math.min(Math.max(limit, 0), 1)) : limit * DEGREE;
    this.maxSlope = Math.min(Math.max(angle, 0), Math.PI / 2);
    this.publishSettings();
  }

  enter(): void {
    const { scene, layer, up } = this;
    const [shape] = this.shapes;
    if (!scene || !shape || !this.isPlaced) return;
    const character = scene.live.addCharacter({
      shape: shape.geometry(UP_AXIS),
      position: this.center(),
      up,
      layer,
      pushesBodies: false,
    });
    const [liveShape] = character.collider.shapes;
    this.character = character;
    this.live = character.collider;
    if (scene.isLite) liveShape.isTrigger = true;
    shape.adopt(liveShape);
    this.publishSettings();
    this.makeJoints();
  }

  leave(): void {
    this.endJoints();
    this.shapes[0]?.release();
    this.character?.destroy();
    this.character = this.live = null;
  }

  shapeChanged(shape: NativeShape): void {
    if (!this.hasWarned && (shape.upAxis !== UP_AXIS || !shape.rotation.equals(IDENTITY))) {
      this.hasWarned = true;
      console.warn(
        "ScreePhysics: a CharacterController ignores its shape's rotation and upAxis; set upDirection.",
      );
    }
    const hasMoved = !this.offset.equals(shape.offset());
    this.offset.copy(shape.offset());
    if (!this.character) {
      this.enter();
      return;
    }
    shape.live?.setGeometry(shape.geometry(UP_AXIS));
    this.publishSettings();
    if (hasMoved) {
      this.character.setPosition(this.center());
      this.makeJoints();
    }
  }

  /** The Scree collider is at the shape's centre and is turned to `up`, whichever way the entity faces. */
  override toColliderSpace({ position, rotation }: Frame): void {
    this.live?.getRotation(toUpright);
    position.add(this.offset, -1).rotate(toUpright.invert());
    rotation.copy(toUpright.multiply(rotation));
  }

  protected shapeRemoved(shape: NativeShape): void {
    shape.release();
    this.leave();
  }

  private center(): Vector {
    return center.copy(this.position).add(this.offset, 1);
  }

  /** Keeps the position as it was given unless the character has moved by more than a float's rounding. */
  private readPosition(character: Character): void {
    character.getPosition(center);
    const { position, offset } = this;
    if (center.x !== Math.fround(position.x + offset.x)) position.x = center.x - offset.x;
    if (center.y !== Math.fround(position.y + offset.y)) position.y = center.y - offset.y;
    if (center.z !== Math.fround(position.z + offset.z)) position.z = center.z - offset.z;
  }

  private publishSettings(): void {
    const { character } = this;
    if (!character) return;
    const { contactOffset } = this.shapes[0];
    character.skinWidth = contactOffset;
    character.stepHeight = this.stepOffset + contactOffset;
    character.maxSlope = this.maxSlope;
    character.slideOnSteepSlopes = this.slidesOnSteepSlopes;
  }
}

import type { Collider, Joint, Scene } from "../index.js";
import type { Frame } from "./collider.js";
import { NativeJoint } from "./joint.js";
import { Rotation, Vector, ZERO } from "./math.js";

/** The solver closes a smaller gap within a step, and gives the body the speed of its holder. In metres. */
const SMALLEST_JUMP = 0.25;

const onHolder: Frame = { position: new Vector(), rotation: new Rotation() };
const onBody: Frame = { position: new Vector(), rotation: new Rotation() };
const position = new Vector();
const rotation = new Rotation();
const gap = new Vector();

export class NativeFixedJoint extends NativeJoint {
  private carriedAtStep = -1;
  private teleported: Collider | null = null;

  /** It waits for the step, since the engine may teleport the other side too. */
  override carry(side: Collider): void {
    if (!this.live) return;
    this.teleported = side;
    this.schedule(0);
  }

  protected create(scene: Scene, a: Collider, b: Collider | undefined): Joint {
    return scene.addJoint({ type: "fixed", a, b, anchor: ZERO });
  }

  protected override publish(live: Joint): void {
    const holder = this.teleported;
    const stepCount = this.owner.scene?.stepCount ?? 0;
    this.teleported = null;
    // A ring of joints would pass the jump round for ever, and one that can break should feel it.
    if (!holder || holder.destroyed || this.carriedAtStep === stepCount) return;
    if (live.breakForce < Infinity || live.breakTorque < Infinity) return;
    const holderIsOwner = holder === live.a;
    const carried = holderIsOwner ? this.connected : this.owner;
    const body = carried?.live;
    if (body?.type !== "dynamic") return;

    // The body's pose that makes the frames coincide: holder * onHolder * inverse(onBody).
    live.getFrameA(holderIsOwner ? onHolder : onBody);
    live.getFrameB(holderIsOwner ? onBody : onHolder);
    holder.getPosition(position);
    holder.getRotation(rotation);
    position.add(onHolder.position.rotate(rotation), 1);
    rotation.multiply(onHolder.rotation).multiply(onBody.rotation.invert());
    position.add(onBody.position.rotate(rotation), -1);
    body.getPosition(gap);
    if (gap.add(position, -1).isWithin(SMALLEST_JUMP)) return;
    body.setTransform(position, rotation);
    this.carriedAtStep = stepCount;
    carried?.carryJoined();
  }
}

import type { Quat, Vec3 } from "../index.js";
import { Rotation, Vector } from "./math.js";

const POSE_NUMBERS = 7;
const POSES_PER_BLOCK = 64;

let block = new Float64Array(0);
let used = 0;

const position = new Vector();
const rotation = new Rotation();

/**
 * A collider's pose, which each step compares, writes and reads. V8 keeps each fraction of an object in a heap object
 * of its own, which costs a cache miss. So the poses of colliders that were made in a row lie in a row, in blocks
 * that go with their last user.
 */
export class StoredPose {
  private readonly numbers: Float64Array;
  private readonly at: number;

  constructor() {
    if (used === block.length) {
      block = new Float64Array(POSES_PER_BLOCK * POSE_NUMBERS);
      used = 0;
    }
    this.numbers = block;
    this.at = used;
    used += POSE_NUMBERS;
  }

  /** Valid until the next read of any pose. */
  get position(): Vector {
    const { numbers, at } = this;
    position.x = numbers[at];
    position.y = numbers[at + 1];
    position.z = numbers[at + 2];
    return position;
  }

  /** Valid until the next read of any pose. */
  get rotation(): Rotation {
    const { numbers, at } = this;
    rotation.x = numbers[at + 3];
    rotation.y = numbers[at + 4];
    rotation.z = numbers[at + 5];
    rotation.w = numbers[at + 6];
    return rotation;
  }

  set(position: Vec3, rotation: Quat): void {
    const { numbers, at } = this;
    numbers[at] = position.x;
    numbers[at + 1] = position.y;
    numbers[at + 2] = position.z;
    numbers[at + 3] = rotation.x;
    numbers[at + 4] = rotation.y;
    numbers[at + 5] = rotation.z;
    numbers[at + 6] = rotation.w;
  }
}

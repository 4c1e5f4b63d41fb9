import { Matrix4, type Quaternion, Vector3 } from "three";

/** The cosine between two axes from which on they count as sheared. Exporters' rounding stays under it. */
const SHEAR = 1e-5;

export const UNIT_SCALE: Readonly<Vector3> = new Vector3(1, 1, 1);

const scale = new Vector3();
const inverse = new Matrix4();

/** Whether a matrix's axes are not at right angles, so that no position, rotation and scale make it. */
export function isSheared({ elements }: Matrix4): boolean {
  for (let first = 0; first < 12; first += 4) {
    const second = (first + 4) % 12;
    let dot = 0;
    let firstSquare = 0;
    let secondSquare = 0;
    for (let row = 0; row < 3; row++) {
      dot += elements[first + row] * elements[second + row];
      firstSquare += elements[first + row] * elements[first + row];
      secondSquare += elements[second + row] * elements[second + row];
    }
    if (dot * dot > SHEAR * SHEAR * firstSquare * secondSquare) return true;
  }
  return false;
}

/**
 * Splits a world matrix into a collider's pose and the rest, `world = pose * stretch`.
 * @returns the stretch, which holds all scale, mirroring and shear.
 */
export function splitPose(world: Matrix4, position: Vector3, rotation: Quaternion): Matrix4 {
  world.decompose(position, rotation, scale);
  // An axis of no length has no direction.
  if (!(rotation.lengthSq() > 0)) rotation.identity();
  rotation.normalize();
  const stretch = inverse.compose(position, rotation, UNIT_SCALE).invert().clone().multiply(world);
  return stretch.setPosition(0, 0, 0);
}

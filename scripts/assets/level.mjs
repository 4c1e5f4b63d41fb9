// An island as an artist might export it: curved ground, ramps, stairs, and props that are scaled and mirrored.
import * as THREE from "three";
import { GLTFExporter } from "three/addons/exporters/GLTFExporter.js";

const { smoothstep } = THREE.MathUtils;
/** In metres. */
const ISLAND_RADIUS = 62;

/**
 * Level within 17 m of the middle, then hills, then a beach.
 * @param {number} x
 * @param {number} z
 */
function groundHeight(x, z) {
  const radius = Math.hypot(x, z);
  const hills = 2.6 + 1.7 * Math.sin(x / 7 + 1) * Math.cos(z / 9) + 0.9 * Math.sin((x + z) / 11);
  const inland = 1 - smoothstep(radius, 42, ISLAND_RADIUS);
  return (1 + hills * smoothstep(radius, 17, 36)) * inland - 1;
}

function createGround() {
  const geometry = new THREE.RingGeometry(0, ISLAND_RADIUS, 72, 30).rotateX(-Math.PI / 2);
  const { position } = geometry.attributes;
  const colors = new THREE.BufferAttribute(new Uint8Array(4 * position.count), 4, true);
  for (let index = 0; index < position.count; index++) {
    const [x, z] = [position.getX(index), position.getZ(index)];
    const radius = Math.hypot(x, z);
    const sand = Math.max(smoothstep(radius, 50, 54), 1 - smoothstep(radius, 14, 17));
    const grass = new THREE.Color(0x6fb446).lerp(new THREE.Color(0x9ccb52), Math.sin(x * 1.7 + z * z) ** 2);
    const { r, g, b } = grass.lerp(new THREE.Color(0xe8d5a2), sand);
    position.setY(index, groundHeight(x, z));
    colors.setXYZW(index, r, g, b, 1);
  }
  return geometry.setAttribute("color", colors);
}

/**
 * A side view of points (z, y), drawn out along x to a width of 1.
 * @param {number[][]} points
 */
function extrude(points) {
  const outline = new THREE.Shape(points.map(([z, y]) => new THREE.Vector2(-z, y)));
  return new THREE.ExtrudeGeometry(outline, { bevelEnabled: false })
    .translate(0, 0, -0.5)
    .rotateY(Math.PI / 2);
}

export function buildLevel() {
  const level = new THREE.Group();
  /** @type {Map<number, THREE.Material>} */
  const materials = new Map();
  /**
   * @param {string} name
   * @param {THREE.BufferGeometry} geometry
   * @param {number} color
   * @param {number[]} position
   * @param {number[]} scale
   * @param {THREE.Object3D} parent
   */
  function add(name, geometry, color, position = [0, 0, 0], scale = [1, 1, 1], parent = level) {
    // With no normals, a glTF is shaded flat.
    geometry.deleteAttribute("normal").deleteAttribute("uv");
    const material = materials.get(color) ?? new THREE.MeshStandardMaterial({ color, metalness: 0 });
    materials.set(color, material);
    const mesh = Object.assign(new THREE.Mesh(geometry, material), { name });
    mesh.position.fromArray(position);
    mesh.scale.fromArray(scale);
    parent.add(mesh);
    return mesh;
  }

  add("ground", createGround(), 0xffffff);
  const cube = new THREE.BoxGeometry().translate(0, 0.5, 0);
  const wedge = extrude([
    [0, 0],
    [-1, 0],
    [-1, 1],
  ]);
  const steps = Array.from({ length: 10 }, (_, step) => [
    [-step, step],
    [-step, step + 1],
  ]);
  add("terrace", cube, 0xf4efe6, [-4.5, 0, -9], [9, 2.5, 6]);
  add("stairs", extrude([...steps.flat(), [-10, 10], [-10, 0]]), 0xdfe6ee, [-1.5, 0, -2], [3, 0.25, 0.4]);
  add("ramp", wedge, 0xff9d4d, [-6.5, 0, 3], [5, 2.5, 9]);
  add("jump", wedge, 0x4fd1b8, [4.8, 0, -13], [4.5, 1.3, 5]);
  add("landing", wedge, 0x4fd1b8, [11.5, 0, -6], [4, 1.1, -5]);
  add("arch", new THREE.TorusGeometry(3.4, 0.4, 8, 20, Math.PI), 0xff6b5e, [11.5, 0, -7]);

  // One corner of a parapet, and its mirror image.
  const corner = new THREE.Group();
  add("parapet", cube, 0xa78bfa, [2.7, 0, -2.8], [3.6, 0.9, 0.4], corner);
  add("turret", new THREE.CylinderGeometry(0.7, 0.7, 3, 10), 0xf4efe6, [4, 1.5, -2.5], [1, 1, 1], corner);
  add("spire", new THREE.ConeGeometry(1, 1.6, 10), 0xa78bfa, [4, 3.8, -2.5], [1, 1, 1], corner);
  corner.position.set(-4.5, 2.5, -9);
  const mirrored = corner.clone();
  mirrored.scale.x = -1;
  level.add(corner, mirrored);

  const rock = new THREE.IcosahedronGeometry(1, 0);
  const trunk = new THREE.CylinderGeometry(0.2, 0.3, 2, 6).translate(0, 0.7, 0);
  const crown = new THREE.ConeGeometry(1.5, 4, 7).translate(0, 3.5, 0);
  for (let index = 0; index < 60; index++) {
    const [radius, angle, size] = [23 + 0.42 * index, 2.39996 * index, 0.8 + 0.6 * Math.sin(index) ** 2];
    const [x, z] = [radius * Math.sin(angle), radius * Math.cos(angle)];
    // The way on from the jump is left clear.
    if (Math.abs(x - 4.8) < 5 && z < 0) continue;
    const foot = [x, groundHeight(x, z), z];
    if (index % 3 === 0) {
      add("rock", rock, 0x9a9ca6, foot, [index % 2 ? -1.6 * size : size, size, 1.3]).rotation.y = index;
    } else {
      const tree = add("tree", trunk, 0x7a5536, foot, [size, size, size]);
      add("crown", crown, index % 2 ? 0x3c8f4f : 0x59a845, [0, 0, 0], [1, 1, 1], tree);
    }
  }
  return level;
}

/**
 * @param {THREE.Object3D} model
 * @returns {Promise<Uint8Array>}
 */
export async function toGlb(model) {
  // The exporter reads its own blobs with a browser's FileReader.
  class BlobReader {
    onloadend() {}
    /** @param {Blob} blob */
    async readAsArrayBuffer(blob) {
      Object.assign(this, { result: await blob.arrayBuffer() }).onloadend();
    }
  }
  Object.assign(globalThis, { FileReader: BlobReader });
  const bytes = await new GLTFExporter().parseAsync(model, { binary: true, trs: true });
  return new Uint8Array(/** @type {ArrayBuffer} */ (bytes));
}

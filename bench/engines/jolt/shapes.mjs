// Every shape that is made here holds one reference, which is the caller's.
import { materialOf, memoize } from "../shared.mjs";

const CONVEX_RADIUS = 0.05; // Jolt's default

export function set(target, values) {
  target.Set(...values);
  return target;
}

/** Creates the shape and frees the settings. */
function finish(J, settings) {
  const result = settings.Create();
  if (result.HasError()) throw new Error(result.GetError().c_str());
  const shape = result.Get();
  shape.AddRef();
  result.Clear();
  J.destroy(settings);
  return shape;
}

function createHull(J, points) {
  const [settings, point] = [new J.ConvexHullShapeSettings(), new J.Vec3()];
  for (const each of points) settings.mPoints.push_back(set(point, each));
  return J.castObject(finish(J, settings), J.ConvexShape);
}

function createGeometry(J, { type, radius, height, size, points }) {
  if (type === "sphere") return new J.SphereShape(radius);
  if (type === "box") return new J.BoxShape(new J.Vec3(...size.map((s) => s / 2)));
  if (type === "capsule") return new J.CapsuleShape(height / 2, radius);
  if (type === "cylinder") return new J.CylinderShape(height / 2, radius, CONVEX_RADIUS);
  return createHull(J, points);
}

function createConvex(J, desc) {
  const shape = createGeometry(J, desc);
  shape.SetDensity(materialOf(desc).density);
  if (desc.type !== "hull") shape.AddRef();
  return shape;
}

/** shapeOf(desc) makes each shape once; createCompound(boxes) shares the boxes of one size. */
export function shapeMakers(J) {
  const [center, identity] = [new J.Vec3(), new J.Quat(0, 0, 0, 1)];
  const boxOf = memoize((size) => createConvex(J, { type: "box", size }), String);
  function createCompound(boxes) {
    const settings = new J.StaticCompoundShapeSettings();
    for (const box of boxes) settings.AddShapeShape(set(center, box.center), identity, boxOf(box.size), 0);
    return finish(J, settings);
  }
  return {
    createCompound,
    shapeOf: memoize((desc) => (desc.boxes ? createCompound(desc.boxes) : createConvex(J, desc))),
  };
}

/** Fills Jolt's arrays through the heap; push_back would cost a call an element. */
export function createMesh(J, { vertices, indices }, buildQuality) {
  const settings = new J.MeshShapeSettings();
  const [vertexList, triangleList] = [settings.mTriangleVertices, settings.mIndexedTriangles];
  vertexList.resize(vertices.length / 3);
  triangleList.resize(indices.length / 3);
  J.HEAPF32.set(vertices, J.getPointer(vertexList.at(0)) / 4);
  const heap = J.HEAPU32;
  for (let i = 0, at = J.getPointer(triangleList.at(0)) / 4; i < indices.length; i += 3, at += 5) {
    heap[at] = indices[i];
    heap[at + 1] = indices[i + 1];
    heap[at + 2] = indices[i + 2];
    heap[at + 3] = heap[at + 4] = 0; // material, user data
  }
  settings.mBuildQuality = buildQuality;
  return finish(J, settings);
}

const QUARTER_TURN = [0, Math.SQRT1_2, 0, Math.SQRT1_2]; // about y

/** Jolt cuts its cells the other way. These heights give the same triangles once turned by QUARTER_TURN. */
const turnedHeights = ({ samples, heights }) =>
  heights.map((_, i) => heights[Math.floor(i / samples) + samples * (samples - 1 - (i % samples))]);

/** The shape of a height field, and the pose that its body needs. */
export function createField(J, field) {
  const { samples, cell } = field;
  const settings = new J.HeightFieldShapeSettings();
  settings.mSampleCount = samples;
  settings.mOffset.Set((-(samples - 1) * cell) / 2, 0, (-(samples - 1) * cell) / 2);
  settings.mScale.Set(cell, 1, cell);
  settings.mHeightSamples.resize(samples ** 2);
  J.HEAPF32.set(turnedHeights(field), J.getPointer(settings.mHeightSamples.data()) / 4);
  return [finish(J, settings), { position: [0, 0, 0], rotation: QUARTER_TURN }];
}

import { DT } from "../../scenes/common.mjs";
import { set } from "./shapes.mjs";

/**
 * A CharacterVirtual for each walker, with Jolt's defaults but for the scene's step height.
 * Returns the world's `moveWalker`.
 */
export function addCharacters(J, jolt, data, { shapeOf, layer }) {
  const [settings, point, upright] = [
    new J.CharacterVirtualSettings(),
    new J.RVec3(),
    new J.Quat(0, 0, 0, 1),
  ];
  const characters = data.walkers.map(({ shape, position }) => {
    settings.mShape = shapeOf(shape);
    return new J.CharacterVirtual(settings, set(point, position), upright, jolt.GetPhysicsSystem());
  });
  const update = new J.ExtendedUpdateSettings();
  update.mWalkStairsStepUp.Set(0, data.stepHeight, 0);
  const [gravity, velocity] = [new J.Vec3(0, data.gravity, 0), new J.Vec3()];
  const broad = new J.DefaultBroadPhaseLayerFilter(jolt.GetObjectVsBroadPhaseLayerFilter(), layer);
  const layers = new J.DefaultObjectLayerFilter(jolt.GetObjectLayerPairFilter(), layer);
  const [bodies, shapes, allocator] = [new J.BodyFilter(), new J.ShapeFilter(), jolt.GetTempAllocator()];
  const onGround = J.EGroundState_OnGround;

  return function moveWalker(index, displacement, out) {
    const character = characters[index];
    velocity.Set(displacement.x / DT, displacement.y / DT, displacement.z / DT);
    character.SetLinearVelocity(velocity);
    character.ExtendedUpdate(DT, gravity, update, broad, layers, bodies, shapes, allocator);
    const position = character.GetPosition();
    out[7 * index] = position.GetX();
    out[7 * index + 1] = position.GetY();
    out[7 * index + 2] = position.GetZ();
    return character.GetGroundState() === onGround;
  };
}

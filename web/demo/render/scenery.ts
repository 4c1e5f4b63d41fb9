import {
  BackgroundMode,
  BlendFactor,
  BloomEffect,
  type Camera,
  Color,
  CompareFunction,
  CullMode,
  DirectLight,
  Material,
  MeshRenderer,
  PostProcess,
  PrimitiveMesh,
  RenderQueueType,
  type Scene,
  ShadowCascadesMode,
  ShadowResolution,
  ShadowType,
  Vector3,
} from "@galacean/engine";
import { seaShader, skyShader } from "./shaders.js";

/** The linear colour of 0xRRGGBB, times `scale`. */
export function rgb(color: number, scale = 1): Color {
  const [red, green, blue] = [16, 8, 0].map((shift) => scale * (((color >> shift) & 255) / 255) ** 2.2);
  return new Color(red, green, blue, 1);
}

/** An afternoon at sea. Shadows reach `shadowDistance` metres from the camera. */
export function addDay(camera: Camera, shadowDistance: number, seaLevel: number): void {
  const { engine, scene } = camera;
  addLight(camera, shadowDistance, rgb(0xfff0d8, 0.92), rgb(0xbcd0f5, 0.62), rgb(0xcfe6f5), rgb(0x3f8fe0));

  const sky = new Material(engine, skyShader);
  sky.renderState.rasterState.cullMode = CullMode.Off;
  sky.renderState.depthState.compareFunction = CompareFunction.LessEqual;
  scene.background.mode = BackgroundMode.Sky;
  scene.background.sky.material = sky;
  scene.background.sky.mesh = PrimitiveMesh.createCuboid(engine, 2, 2, 2);

  const sea = scene.createRootEntity("sea").addComponent(MeshRenderer);
  sea.entity.transform.setPosition(0, seaLevel, 0);
  sea.mesh = PrimitiveMesh.createPlane(engine, 2400, 2400, 16, 16);
  const water = new Material(engine, seaShader);
  water.renderState.renderQueueType = RenderQueueType.Transparent;
  Object.assign(water.renderState.blendState.targetBlendState, {
    enabled: true,
    sourceColorBlendFactor: BlendFactor.SourceAlpha,
    destinationColorBlendFactor: BlendFactor.OneMinusSourceAlpha,
    destinationAlphaBlendFactor: BlendFactor.One,
  });
  sea.setMaterial(water);
  sea.castShadows = false;
}

/** A room with a warm lamp, for a table. */
export function addRoom(camera: Camera, shadowDistance: number): void {
  const wall = rgb(0x1d2433);
  addLight(camera, shadowDistance, rgb(0xfff0dc, 0.9), rgb(0xc9d0ee, 0.5), wall, rgb(0x8f9bb8));
  camera.farClipPlane = 10 * shadowDistance;
  camera.scene.background.solidColor = wall;
}

/** A dark room, in which what glows also blooms. */
export function addNight(camera: Camera, shadowDistance: number): void {
  const dark = rgb(0x0e1020);
  addLight(camera, shadowDistance, rgb(0xe8e4ff, 0.75), rgb(0xa9a8e8, 0.55), dark, rgb(0x3a3470));
  camera.scene.background.solidColor = dark;
  camera.enableHDR = true;
  camera.enablePostProcess = true;
  const bloom = camera.scene.createRootEntity("bloom").addComponent(PostProcess).addEffect(BloomEffect);
  bloom.threshold.value = 0.85;
  bloom.intensity.value = 0.9;
}

/** Darkens all but lines, so that they stand out. */
export function dim(scene: Scene, dimmed: boolean): void {
  scene.shaderData.setFloat("scene_Dimming", dimmed ? 0.85 : 0);
}

function addLight(
  camera: Camera,
  shadowDistance: number,
  sunlight: Color,
  ambient: Color,
  horizon: Color,
  zenith: Color,
): void {
  const { scene } = camera;
  camera.nearClipPlane = 0.15;
  camera.farClipPlane = 1200;
  scene.shadowDistance = shadowDistance;
  scene.shadowResolution = ShadowResolution.High;
  scene.shadowCascades = ShadowCascadesMode.NoCascades;
  scene.ambientLight.diffuseSolidColor = ambient;

  const toSun = new Vector3(-0.55, 0.72, 0.36).normalize();
  const sun = scene.createRootEntity("sun").addComponent(DirectLight);
  sun.entity.transform.position = toSun;
  sun.entity.transform.lookAt(new Vector3());
  sun.color = sunlight;
  sun.shadowType = ShadowType.SoftLow;

  const { shaderData } = scene;
  shaderData.setVector3("scene_ToSun", toSun);
  shaderData.setColor("scene_Sunlight", sunlight);
  shaderData.setColor("scene_Ambient", ambient);
  shaderData.setColor("scene_Horizon", horizon);
  shaderData.setColor("scene_Zenith", zenith);
}

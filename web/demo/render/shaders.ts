import { PipelineStage, Shader, ShaderPass } from "@galacean/engine";

const sky = /* glsl */ `
  uniform vec3 scene_ToSun;
  uniform vec4 scene_Sunlight;
  uniform vec4 scene_Horizon;
  uniform vec4 scene_Zenith;
  uniform float scene_Dimming;

  vec3 skyColor(vec3 direction) {
    float height = 1.0 - pow(1.0 - max(direction.y, 0.0), 4.0);
    float halo = pow(max(dot(direction, scene_ToSun), 0.0), 12.0);
    return mix(scene_Horizon.rgb, scene_Zenith.rgb, height) + 0.2 * halo * scene_Sunlight.rgb;
  }

  float hash(vec3 cell) {
    cell = fract(cell * 0.1031);
    cell += dot(cell, cell.zyx + 31.32);
    return fract((cell.x + cell.y) * cell.z);
  }
`;

const lighting = /* glsl */ `
  #include <common>
  #include <camera_declare>
  varying vec3 v_pos;
  #include <ShadowFragmentDeclaration>
  ${sky}
  uniform vec4 scene_Ambient;

  float sunShare() {
    #ifdef SCENE_IS_CALCULATE_SHADOWS
      return sampleShadowMap();
    #else
      return 1.0;
    #endif
  }

  vec3 incomingLight(vec3 normal, float sun) {
    return scene_Ambient.rgb * (0.75 + 0.25 * normal.y) + scene_Sunlight.rgb * sun * max(dot(normal, scene_ToSun), 0.0);
  }

  vec4 throughHaze(vec3 color) {
    vec3 ray = v_pos - camera_Position;
    float depth = length(ray) / 450.0;
    vec3 haze = skyColor(normalize(vec3(ray.x, 1e-4, ray.z)));
    return vec4(mix(haze, color, exp(-depth * depth)) * (1.0 - scene_Dimming), 1.0);
  }
`;

/**
 * A shader that casts and takes Galacean's shadows.
 * `place` defines `void place()`, which sets `v_pos` and `v_normal` in world space.
 */
function lit(name: string, place: string, fragment: string): Shader {
  const head = `uniform mat4 camera_VPMat;\nvarying vec3 v_pos;\nvarying vec3 v_normal;\n${place}`;
  const forward = /* glsl */ `${head}
    #include <ShadowVertexDeclaration>
    void main() {
      place();
      gl_Position = camera_VPMat * vec4(v_pos, 1.0);
      #include <ShadowVertex>
    }`;
  const caster = /* glsl */ `${head}
    uniform vec2 scene_ShadowBias;
    uniform vec3 scene_LightDirection;
    void main() {
      place();
      float slant = 1.0 - clamp(dot(-scene_LightDirection, v_normal), 0.0, 1.0);
      vec3 biased = v_pos - scene_LightDirection * scene_ShadowBias.x + v_normal * slant * scene_ShadowBias.y;
      gl_Position = camera_VPMat * vec4(biased, 1.0);
      gl_Position.z = max(gl_Position.z, -1.0);
    }`;
  return Shader.create(name, [
    new ShaderPass(forward, `${lighting}\nvarying vec3 v_normal;\n${fragment}`, {
      pipelineStage: PipelineStage.Forward,
    }),
    new ShaderPass(caster, "void main() { gl_FragColor = vec4(0.0); }", {
      pipelineStage: PipelineStage.ShadowCaster,
    }),
  ]);
}

/** Draws instances of a box with round edges. With no core that is a sphere, and with a line for a core a capsule. */
export const solidShader = lit(
  "solid",
  /* glsl */ `
    attribute vec3 CORNER;
    attribute vec3 DIRECTION;
    attribute vec3 CENTER;
    attribute vec4 ROTATION;
    attribute vec4 CORE_METAL;
    attribute vec4 RADII_STRIPE;
    attribute vec4 COLOR_GLOW;
    attribute vec3 LOCAL_CENTER;
    attribute vec4 LOCAL_ROTATION;
    varying vec4 v_color;
    varying vec3 v_finish;

    vec3 turn(vec4 rotation, vec3 v) {
      return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
    }

    void place() {
      vec3 local = CORNER * CORE_METAL.xyz + DIRECTION * RADII_STRIPE.xyz;
      v_pos = CENTER + turn(ROTATION, LOCAL_CENTER + turn(LOCAL_ROTATION, local));
      v_normal = turn(ROTATION, turn(LOCAL_ROTATION, normalize(DIRECTION / RADII_STRIPE.xyz)));
      v_color = vec4(pow(COLOR_GLOW.rgb, vec3(2.2)), COLOR_GLOW.a);
      v_finish = vec3(CORE_METAL.w, RADII_STRIPE.w, local.y / (CORE_METAL.y + RADII_STRIPE.y));
    }`,
  /* glsl */ `
    varying vec4 v_color;
    varying vec3 v_finish;

    void main() {
      vec3 normal = normalize(v_normal);
      vec3 view = normalize(v_pos - camera_Position);
      vec3 mirrored = reflect(view, normal);
      float sun = sunShare();
      float stripe = v_finish.y * (1.0 - smoothstep(0.16, 0.2, abs(v_finish.z)));
      vec3 albedo = mix(v_color.rgb, vec3(0.9), stripe);
      vec3 matte = albedo * incomingLight(normal, sun);
      vec3 metal = albedo * (0.08 + 1.1 * smoothstep(-0.3, 0.9, mirrored.y));
      // The finish is -1 for cloth, 0 for paint and 1 for metal.
      float glint = pow(max(dot(mirrored, scene_ToSun), 0.0), 40.0) * sun * max(0.25 + v_finish.x, 0.0);
      float rim = 0.2 * pow(1.0 - max(dot(-view, normal), 0.0), 4.0);
      vec3 shine = glint * scene_Sunlight.rgb + rim * skyColor(mirrored);
      gl_FragColor = throughHaze(mix(matte, metal, max(v_finish.x, 0.0)) + shine + albedo * v_color.a);
    }`,
);

/** Draws the faces of voxels, with a grain, so that flat ground still shows its cells. */
export const voxelShader = lit(
  "voxel",
  /* glsl */ `
    attribute vec3 POSITION;
    attribute vec4 FACING;
    attribute vec4 COLOR_OPENNESS;
    uniform mat4 renderer_ModelMat;
    varying vec3 v_color;
    varying vec3 v_inside;

    void place() {
      v_pos = (renderer_ModelMat * vec4(POSITION, 1.0)).xyz;
      v_normal = normalize((renderer_ModelMat * vec4(FACING.xyz, 0.0)).xyz);
      v_inside = POSITION - 0.01 * FACING.xyz;
      v_color = pow(COLOR_OPENNESS.rgb, vec3(2.2)) * COLOR_OPENNESS.a;
    }`,
  /* glsl */ `
    varying vec3 v_color;
    varying vec3 v_inside;

    void main() {
      float near = 1.0 - smoothstep(8.0, 36.0, distance(v_pos, camera_Position));
      float grain = 0.9 + 0.16 * hash(floor(v_inside)) + 0.13 * near * (hash(floor(v_inside * 6.0)) - 0.5);
      gl_FragColor = throughHaze(v_color * grain * incomingLight(v_normal, sunShare()));
    }`,
);

/** Draws a glTF model's triangles from both sides, with its colours and its base texture. */
export const modelShader = lit(
  "model",
  /* glsl */ `
    attribute vec3 POSITION;
    attribute vec3 FACING;
    attribute vec3 TINT;
    attribute vec2 SPOT;
    varying vec3 v_color;
    varying vec2 v_spot;

    void place() {
      v_pos = POSITION;
      v_normal = FACING;
      v_color = TINT;
      v_spot = SPOT;
    }`,
  /* glsl */ `
    uniform sampler2D material_Texture;
    uniform float material_IsFlat;
    varying vec3 v_color;
    varying vec2 v_spot;

    void main() {
      vec3 face = normalize(cross(dFdx(v_pos), dFdy(v_pos)));
      face *= sign(dot(face, camera_Position - v_pos));
      vec3 normal = material_IsFlat > 0.5 ? face : normalize(v_normal) * sign(dot(v_normal, face));
      vec4 texel = texture2D(material_Texture, v_spot);
      if (texel.a < 0.5) discard;
      gl_FragColor = throughHaze(v_color * texel.rgb * incomingLight(normal, sunShare()));
    }`,
);

/** Clear enough to show what lies just under it. */
export const seaShader = lit(
  "sea",
  /* glsl */ `
    attribute vec3 POSITION;
    uniform mat4 renderer_ModelMat;

    void place() {
      v_pos = (renderer_ModelMat * vec4(POSITION, 1.0)).xyz;
      v_normal = vec3(0.0, 1.0, 0.0);
    }`,
  /* glsl */ `
    uniform vec4 scene_ElapsedTime;

    void main() {
      vec3 view = normalize(v_pos - camera_Position);
      float near = 1.0 - smoothstep(30.0, 220.0, distance(v_pos, camera_Position));
      float ripple = near * sin(scene_ElapsedTime.x * 1.3 + 40.0 * hash(floor(vec3(v_pos.x, 0.0, v_pos.z))));
      vec3 water = mix(vec3(0.03, 0.42, 0.49), vec3(0.015, 0.2, 0.42), smoothstep(38.0, 85.0, length(v_pos.xz)));
      water *= (1.0 + 0.05 * ripple) * incomingLight(v_normal, sunShare());
      float mirror = 0.7 * pow(1.0 - abs(view.y), 6.0);
      gl_FragColor = throughHaze(mix(water, skyColor(reflect(view, v_normal)), mirror));
      gl_FragColor.a = 1.0 - 0.13 * near * abs(view.y);
    }`,
);

export const skyShader = Shader.create(
  "gradient-sky",
  /* glsl */ `
    attribute vec3 POSITION;
    uniform mat4 camera_VPMat;
    varying vec3 v_direction;

    void main() {
      v_direction = POSITION;
      gl_Position = camera_VPMat * vec4(POSITION, 1.0);
    }`,
  /* glsl */ `${sky}
    varying vec3 v_direction;

    void main() {
      vec3 direction = normalize(v_direction);
      vec3 color = skyColor(direction);
      if (direction.y > 0.05) {
        vec3 cell = vec3(5.0 * direction.xz / direction.y, 7.0);
        float cloud = step(1.27, hash(floor(cell / 3.0)) + 0.6 * hash(floor(cell)));
        color = mix(color, scene_Sunlight.rgb + 0.15, 0.75 * cloud * smoothstep(0.05, 0.35, direction.y));
      }
      float disc = smoothstep(0.9988, 0.9992, dot(direction, scene_ToSun));
      gl_FragColor = vec4((color + 3.0 * disc * scene_Sunlight.rgb) * (1.0 - scene_Dimming), 1.0);
    }`,
);

export const lineShader = Shader.create(
  "line",
  /* glsl */ `
    attribute vec3 POSITION;
    attribute vec3 TINT;
    uniform mat4 camera_VPMat;
    varying vec3 v_color;

    void main() {
      v_color = pow(TINT, vec3(2.2));
      gl_Position = camera_VPMat * vec4(POSITION, 1.0);
    }`,
  /* glsl */ `
    varying vec3 v_color;

    void main() {
      gl_FragColor = vec4(v_color, 1.0);
    }`,
);

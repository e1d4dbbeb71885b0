// The uniforms that Unity would set, worked out from a three.js scene.

import * as THREE from "three";

/** The scene, the camera and the object of one draw. */
export interface Frame {
  scene: THREE.Object3D;
  camera: THREE.Camera;
  object: THREE.Object3D;
  /** The size of the viewport, in pixels. */
  size: THREE.Vector2;
  /** The time that the shader sees, in seconds. */
  time: number;
  timeStep: number;
  lights: () => Lights;
}

export interface Lights {
  /** The direction toward the main light. */
  direction: THREE.Vector3;
  color: THREE.Color;
  sky: THREE.Color;
  ground: THREE.Color;
}

/** Unity's lights leave out the π by which three.js's materials divide, so both look equally bright. */
export function lightsOf(scene: THREE.Object3D): Lights {
  const black = () => new THREE.Color(0, 0, 0);
  const lights = { direction: new THREE.Vector3(0, 1, 0), color: black(), sky: black(), ground: black() };
  let brightest = -1;
  scene.traverseVisible((light) => {
    if (!(light instanceof THREE.Light)) return;
    const scaled = (color: THREE.Color) => color.clone().multiplyScalar(light.intensity / Math.PI);
    if (light instanceof THREE.DirectionalLight && light.intensity > brightest) {
      brightest = light.intensity;
      lights.color = scaled(light.color);
      lights.direction = positionOf(light).sub(positionOf(light.target)).normalize();
    } else if (light instanceof THREE.AmbientLight || light instanceof THREE.HemisphereLight) {
      lights.sky.add(scaled(light.color));
      lights.ground.add(scaled(light instanceof THREE.HemisphereLight ? light.groundColor : light.color));
    }
  });
  return lights;
}

const positionOf = (object: THREE.Object3D) => new THREE.Vector3().setFromMatrixPosition(object.matrixWorld);
const inverse = (matrix: THREE.Matrix4) => matrix.clone().invert();
const viewProjection = ({ camera }: Frame) => camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse);
/** Unity's camera looks along its own z, although its view matrix looks the other way. */
const cameraToWorld = ({ camera }: Frame) => camera.matrixWorld.clone().scale(new THREE.Vector3(1, 1, -1));
const screen = ({ size: { x, y } }: Frame) => [x, y, 1 + 1 / x, 1 + 1 / y];
const mainLight = ({ lights }: Frame) => [...lights().direction, 0];
const equator = ({ lights }: Frame) => lights().sky.clone().lerp(lights().ground, 0.5);
const harmonics = (channel: "r" | "g" | "b") => (frame: Frame) => {
  const middle = equator(frame)[channel];
  return [0, frame.lights().sky[channel] - middle, 0, middle];
};

function rangeOf({ camera }: Frame): { near: number; far: number } {
  return camera instanceof THREE.PerspectiveCamera || camera instanceof THREE.OrthographicCamera ? camera : { near: 0.1, far: 1 };
}

function fogOf({ scene }: Frame): THREE.Fog | THREE.FogExp2 | null {
  return scene instanceof THREE.Scene ? scene.fog : null;
}

export const UNITY: Record<string, (frame: Frame) => number[] | THREE.Matrix4 | THREE.Vector3 | THREE.Color> = {
  unity_ObjectToWorld: ({ object }) => object.matrixWorld,
  unity_WorldToObject: ({ object }) => inverse(object.matrixWorld),
  unity_WorldTransformParams: ({ object }) => [0, 0, 0, object.matrixWorld.determinant() < 0 ? -1 : 1],
  unity_MatrixV: ({ camera }) => camera.matrixWorldInverse,
  unity_MatrixInvV: ({ camera }) => camera.matrixWorld,
  unity_MatrixVP: viewProjection,
  unity_MatrixInvVP: (frame) => viewProjection(frame).invert(),
  glstate_matrix_projection: ({ camera }) => camera.projectionMatrix,
  unity_MatrixInvP: ({ camera }) => camera.projectionMatrixInverse,
  unity_CameraProjection: ({ camera }) => camera.projectionMatrix,
  unity_CameraInvProjection: ({ camera }) => camera.projectionMatrixInverse,
  unity_CameraToWorld: cameraToWorld,
  unity_WorldToCamera: (frame) => cameraToWorld(frame).invert(),

  _Time: ({ time }) => [time / 20, time, 2 * time, 3 * time],
  _SinTime: ({ time }) => [8, 4, 2, 1].map((slower) => Math.sin(time / slower)),
  _CosTime: ({ time }) => [8, 4, 2, 1].map((slower) => Math.cos(time / slower)),
  _TimeParameters: ({ time }) => [time, Math.sin(time), Math.cos(time), 0],
  unity_DeltaTime: ({ timeStep }) => [timeStep, 1 / timeStep, timeStep, 1 / timeStep],

  _WorldSpaceCameraPos: ({ camera }) => positionOf(camera),
  _ScreenParams: screen,
  _ScaledScreenParams: screen,
  _ProjectionParams: (frame) => {
    const { near, far } = rangeOf(frame);
    return [1, near, far, 1 / far];
  },
  _ZBufferParams: (frame) => {
    const { near, far } = rangeOf(frame);
    return [1 - far / near, far / near, 1 / far - 1 / near, 1 / near];
  },
  unity_OrthoParams: ({ camera }) => {
    const { elements } = camera.projectionMatrix;
    return [1 / elements[0], 1 / elements[5], 0, elements[15]];
  },

  _WorldSpaceLightPos0: mainLight,
  _MainLightPosition: mainLight,
  _LightColor0: ({ lights }) => lights().color,
  _MainLightColor: ({ lights }) => lights().color,
  unity_LightData: () => [0, 0, 1, 0],
  unity_ProbesOcclusion: () => [1, 1, 1, 1],
  unity_AmbientSky: ({ lights }) => lights().sky,
  unity_AmbientEquator: equator,
  unity_AmbientGround: ({ lights }) => lights().ground,
  glstate_lightmodel_ambient: (frame) => equator(frame).multiplyScalar(0.5),
  _GlossyEnvironmentColor: equator,
  unity_SHAr: harmonics("r"),
  unity_SHAg: harmonics("g"),
  unity_SHAb: harmonics("b"),
  unity_SpecCube0_HDR: () => [1, 1, 0, 0],

  unity_FogColor: (frame) => fogOf(frame)?.color ?? [0, 0, 0, 0],
  unity_FogParams: (frame) => {
    const fog = fogOf(frame);
    if (fog instanceof THREE.Fog) return [0, 0, -1 / (fog.far - fog.near), fog.far / (fog.far - fog.near)];
    const density = fog?.density ?? 0;
    return [density / Math.sqrt(Math.LN2), density / Math.LN2, 0, 1];
  },

  // A sprite's renderer and a canvas set these, and at zero nothing would show.
  _RendererColor: () => [1, 1, 1, 1],
  unity_SpriteColor: () => [1, 1, 1, 1],
  _Flip: () => [1, 1],
};

/** The uniforms that Unity derives from a texture, by what they add to its name. */
export const OF_TEXTURE: Record<string, (texture: THREE.Texture) => number[]> = {
  _ST: ({ repeat, offset }) => [...repeat, ...offset],
  _TexelSize: ({ width, height }) => [1 / (width || 1), 1 / (height || 1), width || 1, height || 1],
  _HDR: () => [1, 1, 0, 0],
};

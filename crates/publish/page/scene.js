// What a program is drawn on: a ball in the light of a sun, or a square for a shader with matrices of its own.

const BALL_RINGS = 48;
const EYE_DISTANCE = 3.2;
const [NEAR, FAR] = [0.3, 20];

/**
 * Three corners for each triangle, each with its attributes by semantic.
 * @param {boolean} isBall
 * @returns {Record<string, number[]>[]}
 */
function sceneCorners(isBall) {
  const steps = isBall ? BALL_RINGS : 1;
  return Array.from({ length: 6 * steps * steps }, (_, index) => {
    const [cell, corner] = [Math.floor(index / 6), index % 6];
    const u = ((cell % steps) + [0, 1, 1, 0, 1, 0][corner]) / steps;
    const v = (Math.floor(cell / steps) + [0, 0, 1, 0, 1, 1][corner]) / steps;
    const [around, up] = [2 * Math.PI * (u - 0.5), Math.PI * (v - 0.5)];
    const outward = [Math.sin(around) * Math.cos(up), Math.sin(up), Math.cos(around) * Math.cos(up)];
    return {
      POSITION: isBall ? [...outward, 1] : [2 * u - 1, 2 * v - 1, 0.5, 1],
      NORMAL: isBall ? [...outward, 0] : [0, 0, 1, 0],
      TANGENT: isBall ? [Math.cos(around), 0, -Math.sin(around), 1] : [1, 0, 0, 1],
      TEXCOORD: [u, isBall ? v : 1 - v, 0, 1],
      COLOR: [1, 1, 1, 1],
    };
  });
}

/**
 * The values that Unity would give its own uniforms, by their names.
 * @param {number} time
 * @param {number} side The canvas's width and height, in pixels.
 * @returns {Record<string, DOMMatrix | number[]>}
 */
function sceneUniforms(time, side) {
  const model = new DOMMatrix().rotate(0, 8 * time, 0);
  const view = new DOMMatrix().translate(0, 0, -EYE_DISTANCE);
  const [scale, offset] = [(FAR + NEAR) / (NEAR - FAR), (2 * FAR * NEAR) / (NEAR - FAR)];
  const projection = new DOMMatrix([2.5, 0, 0, 0, 0, 2.5, 0, 0, 0, 0, scale, -1, 0, 0, offset, 0]);
  const [sun, white, ambient] = [[0.48, 0.6, 0.64, 0], [1, 1, 1, 1], [0, 0, 0, 0.15]];
  return {
    unity_ObjectToWorld: model,
    unity_WorldToObject: model.inverse(),
    unity_WorldTransformParams: [0, 0, 0, 1],
    unity_MatrixV: view,
    unity_MatrixInvV: view.inverse(),
    unity_MatrixVP: projection.multiply(view),
    glstate_matrix_projection: projection,
    unity_CameraProjection: projection,
    _WorldSpaceCameraPos: [0, 0, EYE_DISTANCE],
    _ProjectionParams: [1, NEAR, FAR, 1 / FAR],
    _ScreenParams: [side, side, 1 + 1 / side, 1 + 1 / side],
    _Time: [time / 20, time, 2 * time, 3 * time],
    _SinTime: [8, 4, 2, 1].map((slower) => Math.sin(time / slower)),
    _CosTime: [8, 4, 2, 1].map((slower) => Math.cos(time / slower)),
    _TimeParameters: [time, Math.sin(time), Math.cos(time), 0],
    _WorldSpaceLightPos0: sun,
    _MainLightPosition: sun,
    _LightColor0: white,
    _MainLightColor: white,
    _RendererColor: white,
    _Flip: white,
    glstate_lightmodel_ambient: [0.075, 0.075, 0.075, 1],
    unity_SHAr: ambient,
    unity_SHAg: ambient,
    unity_SHAb: ambient,
  };
}

/** @type {Record<string, number[]>} The texels of each texture that a control offers. The last is 8 by 8. */
const SCENE_TEXTURES = {
  white: [255, 255, 255, 255],
  black: [0, 0, 0, 0],
  gray: [128, 128, 128, 128],
  bump: [128, 128, 255, 255],
  red: [255, 0, 0, 0],
  checks: Array.from({ length: 64 }, (_, at) => ((at + (at >> 3)) % 2 ? [255, 255, 255, 255] : [20 + 30 * (at % 8), 20 + 30 * (at >> 3), 140, 255])).flat(),
};

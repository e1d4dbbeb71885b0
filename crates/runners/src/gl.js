// The page's half of gl.rs, which calls compileOnly, loadShaders, setUniforms, setTexture and drawPixels.
"use strict";

const gl = (() => {
  const canvas = new OffscreenCanvas(1, 1);
  let reason = "there is no context";
  canvas.addEventListener("webglcontextcreationerror", (event) => {
    reason = /** @type {WebGLContextEvent} */ (event).statusMessage;
  });
  const context = canvas.getContext("webgl2", { antialias: false });
  if (!context) throw new Error(reason);
  return context;
})();

const COVERING_TRIANGLE = `#version 300 es
void main() {
  gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}`;

/** The texture target and the kind of texel of each sampler type. */
const SAMPLERS = new Map(
  /** @type {[number, [number, Texture["texel"]]][]} */ ([
    [gl.SAMPLER_2D, [gl.TEXTURE_2D, "float"]],
    [gl.SAMPLER_3D, [gl.TEXTURE_3D, "float"]],
    [gl.SAMPLER_CUBE, [gl.TEXTURE_CUBE_MAP, "float"]],
    [gl.SAMPLER_2D_ARRAY, [gl.TEXTURE_2D_ARRAY, "float"]],
    [gl.INT_SAMPLER_2D, [gl.TEXTURE_2D, "sint"]],
    [gl.INT_SAMPLER_3D, [gl.TEXTURE_3D, "sint"]],
    [gl.INT_SAMPLER_2D_ARRAY, [gl.TEXTURE_2D_ARRAY, "sint"]],
    [gl.UNSIGNED_INT_SAMPLER_2D, [gl.TEXTURE_2D, "uint"]],
    [gl.UNSIGNED_INT_SAMPLER_3D, [gl.TEXTURE_3D, "uint"]],
    [gl.UNSIGNED_INT_SAMPLER_2D_ARRAY, [gl.TEXTURE_2D_ARRAY, "uint"]],
    [gl.SAMPLER_2D_SHADOW, [gl.TEXTURE_2D, "depth"]],
    [gl.SAMPLER_CUBE_SHADOW, [gl.TEXTURE_CUBE_MAP, "depth"]],
    [gl.SAMPLER_2D_ARRAY_SHADOW, [gl.TEXTURE_2D_ARRAY, "depth"]],
  ]),
);

const inputTexture = gl.createTexture();
/** @type {WebGLTexture[]} */
const boundTextures = [];
/** @type {WebGLProgram | null} */
let loadedProgram = null;
let lastUnit = 0;

gl.bindRenderbuffer(gl.RENDERBUFFER, gl.createRenderbuffer());
gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
gl.framebufferRenderbuffer(
  gl.FRAMEBUFFER,
  gl.COLOR_ATTACHMENT0,
  gl.RENDERBUFFER,
  gl.getParameter(gl.RENDERBUFFER_BINDING),
);

/** A lost context answers every question with null, which must not pass for a result. */
function checkContext() {
  const error = gl.getError();
  if (gl.isContextLost()) throw new Error("the WebGL context was lost");
  if (error !== gl.NO_ERROR) throw new Error(`WebGL error 0x${error.toString(16)}`);
}

/**
 * @param {number} type
 * @param {string} source
 * @returns {WebGLShader | string} The shader, or the log if it does not compile.
 */
function compileShader(type, source) {
  const shader = gl.createShader(type);
  if (!shader) throw new Error("the WebGL context was lost");
  gl.shaderSource(shader, source);
  gl.compileShader(shader);
  const compiled = gl.getShaderParameter(shader, gl.COMPILE_STATUS);
  checkContext();
  if (compiled) return shader;
  const log = gl.getShaderInfoLog(shader) || "the shader does not compile";
  gl.deleteShader(shader);
  return log;
}

/**
 * @param {boolean} isVertex
 * @param {string} source
 * @returns {string | null} The log, if it does not compile.
 */
function compileOnly(isVertex, source) {
  const shader = compileShader(isVertex ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER, source);
  if (typeof shader === "string") return shader;
  gl.deleteShader(shader);
  return null;
}

/**
 * @param {string} fragmentSource
 * @param {string} vertexSource
 * @returns {string | null} The log, if they do not compile or link.
 */
function loadShaders(fragmentSource, vertexSource = COVERING_TRIANGLE) {
  gl.useProgram(null);
  gl.deleteProgram(loadedProgram);
  boundTextures.splice(0).forEach((texture) => gl.deleteTexture(texture));
  const program = linkShaders(vertexSource, fragmentSource);
  loadedProgram = typeof program === "string" ? null : program;
  if (typeof program === "string") return program;
  gl.useProgram(program);
  bindSamplers(program);
  return null;
}

/**
 * @param {string} vertexSource
 * @param {string} fragmentSource
 * @returns {WebGLProgram | string} The program, or the log if they do not compile or link.
 */
function linkShaders(vertexSource, fragmentSource) {
  const program = gl.createProgram();
  for (const shader of [compileShader(gl.VERTEX_SHADER, vertexSource), compileShader(gl.FRAGMENT_SHADER, fragmentSource)]) {
    if (typeof shader === "string") return shader;
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
  }
  gl.linkProgram(program);
  const linked = gl.getProgramParameter(program, gl.LINK_STATUS);
  checkContext();
  if (linked) return program;
  const log = gl.getProgramInfoLog(program);
  // The context of a driver that has crashed may not be known to be lost yet.
  if (!log) throw new Error("the driver gave up on the shader without a reason");
  return log;
}

/** @param {[string, number[]][]} uniforms */
function setUniforms(uniforms) {
  uniforms.forEach(([name, numbers]) => setUniform(name, numbers));
}

/**
 * Sets a uniform of the loaded program, of any type. One that the program does not use is ignored, as in GL.
 * @param {string} name
 * @param {number[]} numbers
 */
function setUniform(name, numbers) {
  const location = loadedProgram && gl.getUniformLocation(loadedProgram, name);
  if (!loadedProgram || !location) return;
  // An array is listed once, under its first element.
  const [index] = gl.getUniformIndices(loadedProgram, [name.replace(/\[\d+\]$/, "[0]")]) ?? [];
  const type = gl.getActiveUniform(loadedProgram, index)?.type;
  for (const [scalar, letters] of [["FLOAT", "f"], ["INT", "i"], ["UNSIGNED_INT", "ui"], ["BOOL", "i"]]) {
    for (const width of [1, 2, 3, 4]) {
      if (type !== Reflect.get(gl, width === 1 ? scalar : `${scalar}_VEC${width}`)) continue;
      Reflect.get(gl, `uniform${width}${letters}v`).call(gl, location, numbers);
    }
  }
  for (const shape of ["2", "3", "4", "2x3", "2x4", "3x2", "3x4", "4x2", "4x3"]) {
    if (type !== Reflect.get(gl, `FLOAT_MAT${shape}`)) continue;
    Reflect.get(gl, `uniformMatrix${shape}fv`).call(gl, location, false, numbers);
  }
  checkContext();
}

/**
 * Unit 0 holds the input. Samplers of different types cannot share a unit, so the others get their own.
 * @param {WebGLProgram} program
 */
function bindSamplers(program) {
  lastUnit = 0;
  for (let index = 0; index < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); index++) {
    const uniform = gl.getActiveUniform(program, index);
    if (!uniform || !SAMPLERS.has(uniform.type) || uniform.type === gl.UNSIGNED_INT_SAMPLER_2D) continue;
    gl.uniform1i(gl.getUniformLocation(program, uniform.name), ++lastUnit);
  }
}

/**
 * @param {string} name
 * @param {Texture} texture
 * @param {Sampler} state
 */
function setTexture(name, texture, { isLinear, clamps }) {
  const location = loadedProgram && gl.getUniformLocation(loadedProgram, name);
  if (!loadedProgram || !location) return;
  const [index] = gl.getUniformIndices(loadedProgram, [name]) ?? [];
  const sampler = SAMPLERS.get(gl.getActiveUniform(loadedProgram, index)?.type ?? 0);
  if (!sampler) throw new Error(`${name} is not a sampler`);
  const [target, kind] = sampler;
  const unit = gl.getUniform(loadedProgram, location) || ++lastUnit;
  gl.uniform1i(location, unit);
  gl.activeTexture(gl.TEXTURE0 + unit);
  bindTexture(target, kind, texture);
  if (isLinear && (kind === "float" || kind === "depth")) {
    if (!gl.getExtension("OES_texture_float_linear")) throw new Error("floats cannot be filtered");
    gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
    gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, gl.LINEAR);
  }
  for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R]) {
    gl.texParameteri(target, axis, clamps ? gl.CLAMP_TO_EDGE : gl.REPEAT);
  }
  gl.activeTexture(gl.TEXTURE0);
  checkContext();
}

/**
 * Binds a new texture, with nearest filtering, to the active unit.
 * @param {number} target
 * @param {Texture["texel"]} kind
 * @param {Texture} contents
 */
function bindTexture(target, kind, { size, levels }) {
  const texture = gl.createTexture();
  boundTextures.push(texture);
  gl.bindTexture(target, texture);
  const depths = { stored: gl.DEPTH_COMPONENT32F, format: gl.DEPTH_COMPONENT, type: gl.FLOAT, Texels: Float32Array };
  const { stored, format, type, Texels } = kind === "depth" ? depths : glTexels(kind);
  const isCube = target === gl.TEXTURE_CUBE_MAP;
  for (let level = 0; level < levels.length; level++) {
    const [width, height, slices] = size.map((length) => Math.max(length >> level, 1));
    const depth = target === gl.TEXTURE_3D ? slices : size[2];
    const texels = new Texels(decodeWords(levels[level]).buffer);
    if (isCube || target === gl.TEXTURE_2D) {
      for (let z = 0; z < depth; z++) {
        const face = isCube ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + z : target;
        gl.texImage2D(face, level, stored, width, height, 0, format, type, texels, (z * texels.length) / depth);
      }
    } else {
      gl.texImage3D(target, level, stored, width, height, depth, 0, format, type, texels);
    }
  }
  gl.texParameteri(target, gl.TEXTURE_MAX_LEVEL, levels.length - 1);
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_NEAREST);
  gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  if (kind === "depth") gl.texParameteri(target, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
}

/**
 * @param {string} input Words, in base64.
 * @param {number} pixels
 * @param {number} row
 * @returns {string} Four words for each pixel, in base64.
 */
function drawPixels(input, pixels, row) {
  const given = decodeWords(input);
  const rows = Math.ceil(given.length / row);
  const words = new Uint32Array(rows * row);
  words.set(given);
  gl.bindTexture(gl.TEXTURE_2D, inputTexture);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.R32UI, row, rows, 0, gl.RED_INTEGER, gl.UNSIGNED_INT, words);

  // Whole 2 by 2 blocks, so that derivatives have neighbours and no pixel lies outside the target.
  const even = (/** @type {number} */ size) => size + (size % 2);
  const [width, height] = [even(Math.min(pixels, row)), even(Math.ceil(pixels / row))];
  gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA32UI, width, height);
  gl.viewport(0, 0, width, height);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const output = new Uint32Array(width * height * 4);
  gl.readPixels(0, 0, width, height, gl.RGBA_INTEGER, gl.UNSIGNED_INT, output);
  checkContext();
  return encodeWords(output.subarray(0, pixels * 4));
}

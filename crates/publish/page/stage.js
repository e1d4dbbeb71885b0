// Draws one program at a time on a canvas of its own.

/** GL's blend factor for each word of the render state, in the order of Unity's enum. */
const BLEND_FACTORS = {
  zero: 0, one: 1, dst: 0x306, src: 0x300, "one-minus-dst": 0x307, "src-alpha": 0x302, "one-minus-src": 0x301,
  "dst-alpha": 0x304, "one-minus-dst-alpha": 0x305, "src-alpha-saturated": 0x308, "one-minus-src-alpha": 0x303,
};

/** @param {string} setting A word, or the number that a property holds. */
function blendFactor(setting) {
  return Object.entries(BLEND_FACTORS).find(([word], number) => setting === word || setting === String(number))?.[1];
}

class ProgramStage {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    /** @type {WebGLProgram | null} */
    this.linked = null;
    this.cornerCount = 0;
    /** @type {Map<string, WebGLTexture>} */
    this.textures = new Map();
  }

  /**
   * Makes a program the one that is drawn. Returns the compiler's complaint, if it has one.
   * @param {ShaderProgram} program
   * @param {string[]} keywords
   */
  load(program, keywords) {
    const { gl } = this;
    const defines = keywords.map((keyword) => `#define ${keyword} 1\n`).join("");
    const [vertex, fragment] = [program.vertex, program.fragment].map(({ code }) => code.replace("\n", `\n${defines}`));
    const linked = link(gl, vertex, fragment);
    gl.deleteProgram(this.linked);
    this.linked = typeof linked === "string" ? null : linked;
    if (typeof linked === "string") return linked;
    gl.useProgram(linked);
    gl.bindVertexArray(gl.createVertexArray());
    const corners = sceneCorners(program.uniforms.some((name) => name.startsWith("unity_Matrix")));
    // A shader without attributes makes one triangle that covers the target.
    this.cornerCount = program.attributes.length ? corners.length : 3;
    for (const { name, semantic, type } of program.attributes) {
      const location = gl.getAttribLocation(linked, name);
      if (location < 0) continue;
      const numbers = corners.flatMap((corner) => corner[semantic.replace(/^SV_|\d+$/g, "")] ?? [0, 0, 0, 0]);
      const isFloat = /^(?:vec|float)/.test(type);
      gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ARRAY_BUFFER, isFloat ? Float32Array.from(numbers) : Int32Array.from(numbers), gl.STATIC_DRAW);
      gl.enableVertexAttribArray(location);
      if (isFloat) gl.vertexAttribPointer(location, 4, gl.FLOAT, false, 0, 0);
      else gl.vertexAttribIPointer(location, 4, type.startsWith("u") ? gl.UNSIGNED_INT : gl.INT, 0, 0);
    }
    return null;
  }

  /**
   * @param {ShaderDescription} shader
   * @param {ShaderProgram} program
   * @param {Map<string, number[] | string>} values By HLSL name: numbers, or the name of a texture.
   * @param {number} time
   */
  draw(shader, program, values, time) {
    const { gl, linked } = this;
    if (!linked) return;
    const side = gl.drawingBufferWidth;
    /** @param {string} name */
    const at = (name) => gl.getUniformLocation(linked, name);
    for (const call of shader.defaults.uniforms) Reflect.get(gl, call.method).call(gl, at(call.name), ...call.arguments);
    if (program.targetHeight) gl.uniform1f(at(program.targetHeight), side);
    const scene = sceneUniforms(time, side);
    program.uniforms.forEach((name, index) => {
      const { hlslName, type, count, default: initial } = shader.uniforms[name];
      const value = values.get(hlslName) ?? scene[hlslName] ?? (type === "mat4" && !initial ? new DOMMatrix() : undefined);
      if (count === 0) {
        const unit = program.uniforms.slice(0, index).filter((other) => shader.uniforms[other].count === 0).length;
        gl.uniform1i(at(name), unit);
        gl.activeTexture(gl.TEXTURE0 + unit);
        if (type.endsWith("sampler2D")) this.bindTexture(typeof value === "string" ? value : "gray");
      } else if (value instanceof DOMMatrix) {
        gl.uniformMatrix4fv(at(name), shader.matrices === "rows", value.toFloat32Array());
      } else if (Array.isArray(value) && count <= 4) {
        const kind = /^(?:vec|float)/.test(type) ? "f" : type.startsWith("u") ? "ui" : "i";
        Reflect.get(gl, `uniform${count}${kind}v`).call(gl, at(name), [...value, 0, 0, 0].slice(0, count));
      }
    });
    /** @param {string} key */
    const state = (key) => {
      const setting = program.state[key];
      return String((typeof setting === "object" ? values.get(setting.property)?.[0] : setting) ?? "");
    };
    gl.viewport(0, 0, side, side);
    gl.clearColor(0.05, 0.055, 0.07, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.DEPTH_TEST);
    gl[this.cornerCount <= 6 || ["none", "0"].includes(state("cullMode")) ? "disable" : "enable"](gl.CULL_FACE);
    gl.cullFace(["front", "1"].includes(state("cullMode")) ? gl.FRONT : gl.BACK);
    gl[state("blend") === "true" ? "enable" : "disable"](gl.BLEND);
    gl.blendFunc(blendFactor(state("blendSrcColor")) ?? gl.ONE, blendFactor(state("blendDstColor")) ?? gl.ZERO);
    gl.drawArrays(gl.TRIANGLES, 0, this.cornerCount);
  }

  /** @param {string} name */
  bindTexture(name) {
    const { gl } = this;
    const known = this.textures.get(name);
    const texture = known ?? /** @type {WebGLTexture} */ (gl.createTexture());
    gl.bindTexture(gl.TEXTURE_2D, texture);
    if (known) return;
    this.textures.set(name, texture);
    const texels = Uint8Array.from(SCENE_TEXTURES[name] ?? SCENE_TEXTURES.gray);
    const side = Math.sqrt(texels.length / 4);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, side, side, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    gl.generateMipmap(gl.TEXTURE_2D);
  }
}

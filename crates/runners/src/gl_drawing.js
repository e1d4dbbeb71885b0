// The page's half of Gl::draw. It draws with gl.js's loaded program, and leaves the rest of the context as it was.
"use strict";

/**
 * @typedef {"float" | "sint" | "uint"} Component
 * @typedef {{ location: number, component: Component, width: number }} Attribute
 * @typedef {{ attributes: [attribute: Attribute, offset: number][], stride: number, targets: Component[], hasFlatValues: boolean }} Interface
 * @typedef {{ size: [number, number], vertices: number, instances: number, words: string }} Drawing
 */

/** Copies a depth texture's bits, since WebGL cannot read one back. @type {WebGLProgram | string | undefined} */
let depthCopier;

/**
 * @param {Interface} ports
 * @param {Drawing} drawing
 * @returns {string} Each target's words and then the depths, bottom row first, in base64.
 */
function drawWithGl(ports, drawing) {
  if (!gl.getExtension("EXT_color_buffer_float")) throw new Error("floats cannot be drawn into");
  const [width, height] = drawing.size;
  const earlier = gl.getParameter(gl.FRAMEBUFFER_BINDING);
  const frame = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, frame);
  /** @type {WebGLTexture[]} */
  const textures = [];
  const attach = (/** @type {number} */ slot, /** @type {number} */ format) => {
    const texture = gl.createTexture();
    textures.push(texture);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, slot, gl.TEXTURE_2D, texture, 0);
    gl.bindTexture(gl.TEXTURE_2D, null);
    return texture;
  };
  const read = (/** @type {Component} */ component) => {
    const { format, type, Texels } = glTexels(component);
    const texels = new Texels(4 * width * height);
    gl.readPixels(0, 0, width, height, format, type, texels);
    return new Uint32Array(texels.buffer);
  };

  const slots = ports.targets.map((_, index) => gl.COLOR_ATTACHMENT0 + index);
  ports.targets.forEach((component, index) => attach(slots[index], glTexels(component).stored));
  const depths = attach(gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT32F);
  gl.drawBuffers(slots);
  gl.viewport(0, 0, width, height);
  drawTriangles(ports, drawing);
  const output = new Uint32Array((4 * slots.length + 1) * width * height);
  ports.targets.forEach((component, index) => {
    gl.readBuffer(slots[index]);
    output.set(read(component), 4 * width * height * index);
  });

  for (const slot of [gl.DEPTH_ATTACHMENT, ...slots]) gl.framebufferTexture2D(gl.FRAMEBUFFER, slot, gl.TEXTURE_2D, null, 0);
  attach(gl.COLOR_ATTACHMENT0, gl.RGBA32UI);
  gl.drawBuffers([gl.COLOR_ATTACHMENT0]);
  gl.readBuffer(gl.COLOR_ATTACHMENT0);
  copyDepths(depths);
  output.set(read("uint").filter((_, at) => at % 4 === 0), 4 * width * height * slots.length);

  gl.bindFramebuffer(gl.FRAMEBUFFER, earlier);
  gl.deleteFramebuffer(frame);
  textures.forEach((texture) => gl.deleteTexture(texture));
  checkContext();
  return encodeWords(output);
}

/**
 * @param {Interface} ports
 * @param {Drawing} drawing
 */
function drawTriangles({ attributes, stride, hasFlatValues }, { vertices, instances, words }) {
  const [array, buffer, order] = [gl.createVertexArray(), gl.createBuffer(), gl.createBuffer()];
  gl.bindVertexArray(array);
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  gl.bufferData(gl.ARRAY_BUFFER, decodeWords(words), gl.STATIC_DRAW);
  for (const [{ location, component, width }, offset] of attributes) {
    const { type } = glTexels(component);
    gl.enableVertexAttribArray(location);
    if (component === "float") gl.vertexAttribPointer(location, width, type, false, stride, offset);
    else gl.vertexAttribIPointer(location, width, type, stride, offset);
  }
  // GL takes a flat value from the last vertex, so each triangle's first is put there.
  const index = (/** @type {number} */ at) => (hasFlatValues ? at - (at % 3) + ((at + 1) % 3) : at);
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, order);
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, Uint32Array.from({ length: vertices }, (_, at) => index(at)), gl.STATIC_DRAW);

  gl.enable(gl.DEPTH_TEST);
  gl.depthFunc(gl.ALWAYS);
  gl.frontFace(gl.CW);
  gl.clear(gl.DEPTH_BUFFER_BIT);
  gl.drawElementsInstanced(gl.TRIANGLES, vertices, gl.UNSIGNED_INT, 0, instances);
  gl.disable(gl.DEPTH_TEST);
  gl.bindVertexArray(null);
  gl.deleteVertexArray(array);
  [buffer, order].forEach((made) => gl.deleteBuffer(made));
}

/** @param {WebGLTexture} depths */
function copyDepths(depths) {
  depthCopier ??= linkShaders(
    COVERING_TRIANGLE,
    `#version 300 es
    uniform highp sampler2D depths;
    out highp uvec4 bits;
    void main() { bits = uvec4(floatBitsToUint(texelFetch(depths, ivec2(gl_FragCoord.xy), 0).x)); }`,
  );
  if (typeof depthCopier === "string") throw new Error(depthCopier);
  gl.useProgram(depthCopier);
  gl.bindTexture(gl.TEXTURE_2D, depths);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  gl.useProgram(loadedProgram);
}

/** @param {Component} component */
function glTexels(component) {
  return {
    float: { stored: gl.RGBA32F, format: gl.RGBA, type: gl.FLOAT, Texels: Float32Array },
    sint: { stored: gl.RGBA32I, format: gl.RGBA_INTEGER, type: gl.INT, Texels: Int32Array },
    uint: { stored: gl.RGBA32UI, format: gl.RGBA_INTEGER, type: gl.UNSIGNED_INT, Texels: Uint32Array },
  }[component];
}

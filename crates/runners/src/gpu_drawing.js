// The page's half of Gpu::link and Gpu::draw, which builds on gpu.js. gl_drawing.js has the types.
"use strict";

/**
 * @param {{ code: string, entryPoint: string }[]} stages The vertex stage, then the fragment stage.
 * @param {Binding[]} bindings
 * @param {Interface} ports
 * @returns {Promise<string | null>} The log, if they do not compile, or do not fit each other or the bindings.
 */
async function linkModules(stages, bindings, { attributes, stride, targets }) {
  const modules = [];
  for (const { code, entryPoint } of stages) {
    const module = await moduleOf(code);
    if (typeof module === "string") return module;
    modules.push({ module, entryPoint });
  }
  const described = attributes.map(({ location, component, width, offset }) => ({
    shaderLocation: location,
    offset,
    format: `${component}32${width > 1 ? `x${width}` : ""}`,
  }));
  return loadPipeline([], bindings, GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT, {
    vertex: { ...modules[0], buffers: stride ? [{ arrayStride: stride, attributes: described }] : [] },
    fragment: { ...modules[1], targets: targets.map((component) => ({ format: `rgba32${component}` })) },
    primitive: { frontFace: "cw" },
    depthStencil: { format: "depth32float", depthWriteEnabled: true, depthCompare: "always" },
  });
}

/**
 * @param {Interface} ports
 * @param {Drawing} drawing
 * @returns {Promise<string>} Each target's words and then the depths, top row first, in base64.
 */
async function drawWithGpu({ targets }, { size, vertices, instances, words }) {
  const [width, height] = size;
  const formats = [...targets.map((component) => `rgba32${component}`), "depth32float"];
  // A copy's rows are multiples of 256 bytes.
  const pitch = 256 * Math.ceil(width / 16);
  const { made, copies } = await checked(() => {
    const usage = TEXTURE.RENDER_ATTACHMENT | TEXTURE.COPY_SRC;
    const textures = formats.map((format) => device.createTexture({ size, format, usage }));
    const views = textures.map((texture) => texture.createView());
    const buffer = bufferOf(decodeWords(words), BUFFER.VERTEX);
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      depthStencilAttachment: { view: views.pop(), depthClearValue: 1, depthLoadOp: "clear", depthStoreOp: "store" },
      colorAttachments: views.map((view) => ({ view, loadOp: "clear", storeOp: "store" })),
    });
    pass.setPipeline(loaded.pipeline);
    bindGroups(null).forEach((group, index) => pass.setBindGroup(index, group));
    pass.setVertexBuffer(0, buffer);
    pass.draw(vertices, instances);
    pass.end();
    const copies = textures.map((texture) => {
      const copy = device.createBuffer({ size: pitch * height, usage: BUFFER.COPY_DST | BUFFER.MAP_READ });
      encoder.copyTextureToBuffer({ texture }, { buffer: copy, bytesPerRow: pitch }, size);
      return copy;
    });
    device.queue.submit([encoder.finish()]);
    return { made: [buffer, ...textures, ...copies], copies };
  });
  await Promise.all(copies.map((copy) => copy.mapAsync(GPUMapMode.READ)));
  const output = new Uint32Array((4 * targets.length + 1) * width * height);
  copies.forEach((copy, index) => {
    const [bytes, row] = [copy.getMappedRange(), index < targets.length ? 4 * width : width];
    for (let y = 0; y < height; y++) {
      output.set(new Uint32Array(bytes, y * pitch, row), 4 * width * height * index + y * row);
    }
  });
  made.forEach((handle) => handle.destroy());
  return encodeWords(output);
}

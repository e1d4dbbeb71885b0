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
  const described = attributes.map(([{ location, component, width }, offset]) => ({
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
  const { buffer, textures } = await checked(() => {
    const usage = TEXTURE.RENDER_ATTACHMENT | TEXTURE.COPY_SRC;
    const textures = formats.map((format) => device.createTexture({ size, format, usage }));
    const views = textures.map((texture) => texture.createView());
    const buffer = bufferOf(decodeWords(words), BUFFER.VERTEX);
    const attachments = {
      depthStencilAttachment: { view: views.pop(), depthClearValue: 1, depthLoadOp: "clear", depthStoreOp: "store" },
      colorAttachments: views.map((view) => ({ view, loadOp: "clear", storeOp: "store" })),
    };
    draw(loaded.pipeline, bindGroups(null), attachments, { buffer, vertices, instances });
    return { buffer, textures };
  });
  const output = new Uint32Array((4 * targets.length + 1) * width * height);
  for (const [index, texture] of textures.entries()) {
    output.set(await readTexture(texture, (index < targets.length ? 16 : 4) * width), 4 * width * height * index);
  }
  [buffer, ...textures].forEach((handle) => handle.destroy());
  return encodeWords(output);
}

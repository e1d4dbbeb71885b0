// The page's half of gpu.rs, which calls compileModule, loadModule, writeUniforms and shadePixels.
"use strict";

/**
 * @typedef {object} Texture
 * @property {"2d" | "2d-array" | "3d" | "cube"} shape
 * @property {"float" | "sint" | "uint" | "depth"} texel
 * @property {[number, number, number]} size
 * @property {string[]} levels
 *
 * @typedef {{ isLinear: boolean, clamps: boolean, compares: boolean }} Sampler
 * @typedef {{ group: number, binding: number, uniforms?: string, texture?: Texture, sampler?: Sampler, memory?: Memory }} Binding
 *
 * @typedef {any} Handle An object of WebGPU, for which TypeScript has no types.
 * @typedef {{ group: number, binding: number, layout: object, resource: Handle, read?: () => Promise<Uint32Array> }} Bound
 *   The input's resource is null, since each draw brings its own.
 */

const { GPUBufferUsage: BUFFER, GPUTextureUsage: TEXTURE, GPUShaderStage, GPUMapMode } =
  /** @type {Handle} */ (globalThis);
const INPUT_BINDING = 999;

/** @type {Handle} */
let device;
/** A triangle that covers the target. @type {Handle} */
let vertex;
/** @type {{ pipeline: Handle, layouts: Handle[], bound: Bound[] }} */
let loaded;
/** The buffers and textures of the loaded module. @type {Handle[]} */
const owned = [];

async function openDevice() {
  const adapter = await /** @type {Handle} */ (navigator).gpu?.requestAdapter();
  if (!adapter) throw new Error("there is no WebGPU adapter");
  // The limits on attributes and varyings keep their defaults, since no registry asks for more.
  const limits = Object.keys(Object.getPrototypeOf(adapter.limits)).filter((name) => /^max.*(PerShaderStage|Compute|Size|PerSample)/.test(name));
  device = await adapter.requestDevice({
    requiredFeatures: [...adapter.features],
    requiredLimits: Object.fromEntries(limits.map((name) => [name, adapter.limits[name]])),
  });
  const code = `@vertex fn main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(select(-1.0, 3.0, index == 1), select(-1.0, 3.0, index == 2), 0.0, 1.0);
  }`;
  vertex = { module: device.createShaderModule({ code }) };
}

/**
 * WebGPU does not throw, and what a failed call leaves behind must not pass for a result.
 * @template T
 * @param {() => T} work
 */
async function checked(work) {
  device.pushErrorScope("validation");
  const result = work();
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  return result;
}

/**
 * @param {string} code
 * @returns {Promise<Handle | string>} The module, or the log if it does not compile.
 */
async function moduleOf(code) {
  device.pushErrorScope("validation");
  const module = device.createShaderModule({ code });
  const error = await device.popErrorScope();
  if (!error) return module;
  /** @type {{ type: string, lineNum: number, linePos: number, message: string }[]} */
  const messages = (await module.getCompilationInfo()).messages;
  const lines = messages.map((it) => `${it.lineNum}:${it.linePos}: ${it.type}: ${it.message}`);
  return lines.join("\n") || error.message;
}

/**
 * @param {string} code
 * @returns {Promise<string | null>} The log, if it does not compile.
 */
async function compileModule(code) {
  const module = await moduleOf(code);
  return typeof module === "string" ? module : null;
}

/**
 * @param {string} code
 * @param {Binding[]} bindings
 * @returns {Promise<string | null>} The log, if it does not compile or does not fit the bindings.
 */
async function loadModule(code, bindings) {
  const module = await moduleOf(code);
  if (typeof module === "string") return module;
  const input = { group: 0, binding: INPUT_BINDING, layout: { buffer: { type: "read-only-storage" } }, resource: null };
  const entryPoint = [...code.matchAll(/@fragment\s+fn\s+(\w+)/g)].at(-1)?.[1];
  const fragment = { module, entryPoint, targets: [{ format: "rgba32uint" }] };
  return loadPipeline([input], bindings, GPUShaderStage.FRAGMENT, { vertex, fragment });
}

/**
 * @param {Bound[]} ours
 * @param {Binding[]} bindings
 * @param {number} visibility
 * @param {object} stages The pipeline's description, but for its layout.
 * @returns {Promise<string | null>} The log, if the stages do not fit the bindings.
 */
async function loadPipeline(ours, bindings, visibility, stages) {
  owned.splice(0).forEach((handle) => handle.destroy());
  const bound = [...ours, ...(await checked(() => bindings.map(bind)))];
  const layouts = await checked(() => layoutsOf(bound, visibility));
  try {
    const layout = device.createPipelineLayout({ bindGroupLayouts: layouts });
    loaded = { pipeline: await device.createRenderPipelineAsync({ layout, ...stages }), layouts, bound };
    return null;
  } catch (error) {
    return String(error);
  }
}

/**
 * @param {Bound[]} bound
 * @param {number} visibility
 */
function layoutsOf(bound, visibility) {
  return Array.from({ length: 1 + Math.max(0, ...bound.map((it) => it.group)) }, (_, group) => {
    const own = bound.filter((it) => it.group === group);
    return device.createBindGroupLayout({ entries: own.map((it) => ({ binding: it.binding, visibility, ...it.layout })) });
  });
}

/**
 * @param {Handle} input The buffer of the binding that has no resource of its own.
 * @param {{ layouts: Handle[], bound: Bound[] }} of
 */
function bindGroups(input, of = loaded) {
  return of.layouts.map((layout, group) => {
    const own = of.bound.filter((it) => it.group === group);
    const entries = own.map(({ binding, resource }) => ({ binding, resource: resource ?? { buffer: input } }));
    return device.createBindGroup({ layout, entries });
  });
}

/**
 * @param {Binding} binding
 * @returns {Bound}
 */
function bind({ group, binding, uniforms, texture, sampler, memory }) {
  if (memory) return { group, binding, ...bindMemory(memory) };
  if (texture) {
    const layout = { texture: { sampleType: texture.texel, viewDimension: texture.shape } };
    return { group, binding, layout, resource: textureOf(texture).createView({ dimension: texture.shape }) };
  }
  if (sampler) {
    const filter = sampler.isLinear ? "linear" : "nearest";
    const edge = sampler.clamps ? "clamp-to-edge" : "repeat";
    const resource = device.createSampler({
      ...{ minFilter: filter, magFilter: filter, mipmapFilter: filter },
      ...{ addressModeU: edge, addressModeV: edge, addressModeW: edge },
      compare: sampler.compares ? "less-equal" : undefined,
    });
    const plain = sampler.isLinear ? "filtering" : "non-filtering";
    return { group, binding, layout: { sampler: { type: sampler.compares ? "comparison" : plain } }, resource };
  }
  const buffer = bufferOf(decodeWords(uniforms ?? ""), BUFFER.UNIFORM);
  owned.push(buffer);
  return { group, binding, layout: { buffer: {} }, resource: { buffer } };
}

/**
 * @param {Uint32Array} words
 * @param {number} usage
 */
function bufferOf(words, usage) {
  const buffer = device.createBuffer({ size: Math.max(words.byteLength, 16), usage: usage | BUFFER.COPY_DST });
  device.queue.writeBuffer(buffer, 0, words);
  return buffer;
}

/** @param {Texture} texture */
function textureOf({ shape, texel, size, levels }) {
  const texture = device.createTexture({
    size,
    dimension: shape === "3d" ? "3d" : "2d",
    format: texel === "depth" ? "depth32float" : `rgba32${texel}`,
    mipLevelCount: levels.length,
    usage: TEXTURE.TEXTURE_BINDING | (texel === "depth" ? TEXTURE.RENDER_ATTACHMENT : TEXTURE.COPY_DST),
  });
  owned.push(texture);
  levels.forEach((level, mipLevel) => {
    const [width, height, slices] = size.map((length) => Math.max(length >> mipLevel, 1));
    const words = decodeWords(level);
    if (texel !== "depth") {
      const layout = { bytesPerRow: 16 * width, rowsPerImage: height };
      device.queue.writeTexture({ texture, mipLevel }, words, layout, [width, height, shape === "3d" ? slices : size[2]]);
      return;
    }
    for (let layer = 0; layer < size[2]; layer++) {
      const view = texture.createView({ dimension: "2d", baseMipLevel: mipLevel, mipLevelCount: 1, baseArrayLayer: layer });
      drawDepths(view, width, words.subarray(layer * width * height, (layer + 1) * width * height));
    }
  });
  return texture;
}

/** @type {Handle} */
let depthPipeline;

/**
 * Nothing can be copied into a texture of 32-bit depths, so they are drawn.
 * @param {Handle} view
 * @param {number} width
 * @param {Uint32Array} depths
 */
function drawDepths(view, width, depths) {
  const code = `@group(0) @binding(0) var<storage> words: array<u32>;
    @fragment fn main(@builtin(position) at: vec4f) -> @builtin(frag_depth) f32 {
      return bitcast<f32>(words[1 + u32(at.y) * words[0] + u32(at.x)]);
    }`;
  depthPipeline ??= device.createRenderPipeline({
    layout: "auto",
    vertex,
    fragment: { module: device.createShaderModule({ code }), targets: [] },
    depthStencil: { format: "depth32float", depthWriteEnabled: true, depthCompare: "always" },
  });
  const buffer = bufferOf(Uint32Array.from([width, ...depths]), BUFFER.STORAGE);
  owned.push(buffer);
  const entries = [{ binding: 0, resource: { buffer } }];
  const group = device.createBindGroup({ layout: depthPipeline.getBindGroupLayout(0), entries });
  const depthStencilAttachment = { view, depthClearValue: 0, depthLoadOp: "clear", depthStoreOp: "store" };
  draw(depthPipeline, [group], { colorAttachments: [], depthStencilAttachment });
}

/**
 * @param {Handle} pipeline
 * @param {Handle[]} groups
 * @param {object} attachments
 * @param {{ buffer?: Handle, vertices: number, instances: number }} triangles By default there is one, with no vertex buffer.
 */
function draw(pipeline, groups, attachments, { buffer, vertices, instances } = { vertices: 3, instances: 1 }) {
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass(attachments);
  pass.setPipeline(pipeline);
  groups.forEach((group, index) => pass.setBindGroup(index, group));
  if (buffer) pass.setVertexBuffer(0, buffer);
  pass.draw(vertices, instances);
  pass.end();
  device.queue.submit([encoder.finish()]);
}

/**
 * @param {number} group
 * @param {number} binding
 * @param {string} words
 */
async function writeUniforms(group, binding, words) {
  const buffer = loaded.bound.find((it) => it.group === group && it.binding === binding)?.resource.buffer;
  await checked(() => device.queue.writeBuffer(buffer, 0, decodeWords(words)));
}

/**
 * @param {string} input Words, in base64.
 * @param {number} pixels
 * @param {number} row
 * @returns {Promise<string>} Four words for each pixel, in base64.
 */
async function shadePixels(input, pixels, row) {
  // Whole 2 by 2 blocks give derivatives their neighbours.
  const size = [16 * Math.ceil(Math.min(pixels, row) / 16), 2 * Math.ceil(pixels / row / 2)];
  const made = await checked(() => {
    const buffer = bufferOf(decodeWords(input), BUFFER.STORAGE);
    const texture = device.createTexture({ size, format: "rgba32uint", usage: TEXTURE.RENDER_ATTACHMENT | TEXTURE.COPY_SRC });
    draw(loaded.pipeline, bindGroups(buffer), { colorAttachments: [{ view: texture.createView(), loadOp: "clear", storeOp: "store" }] });
    return { buffer, texture };
  });
  const words = await readTexture(made.texture, 16 * size[0]);
  Object.values(made).forEach((handle) => handle.destroy());
  return encodeWords(words.subarray(0, 4 * pixels));
}

/**
 * @param {Handle} texture
 * @param {number} row The bytes in each of its rows.
 */
function readTexture(texture, row) {
  const size = [texture.width, texture.height, texture.depthOrArrayLayers];
  return readRows(size[1] * size[2], row, (encoder, to) => encoder.copyTextureToBuffer({ texture }, { ...to, rowsPerImage: size[1] }, size));
}

/**
 * @param {number} rows
 * @param {number} row The bytes in each.
 * @param {(encoder: Handle, to: { buffer: Handle, bytesPerRow: number }) => void} copy
 * @returns {Promise<Uint32Array>} The rows' words.
 */
async function readRows(rows, row, copy) {
  // A copy's rows start at multiples of 256 bytes.
  const bytesPerRow = 256 * Math.ceil(row / 256);
  const buffer = device.createBuffer({ size: bytesPerRow * rows, usage: BUFFER.COPY_DST | BUFFER.MAP_READ });
  await checked(() => {
    const encoder = device.createCommandEncoder();
    copy(encoder, { buffer, bytesPerRow });
    device.queue.submit([encoder.finish()]);
  });
  await buffer.mapAsync(GPUMapMode.READ);
  const [mapped, packed] = [new Uint8Array(buffer.getMappedRange()), new Uint8Array(rows * row)];
  for (let at = 0; at < rows; at++) packed.set(mapped.subarray(at * bytesPerRow, at * bytesPerRow + row), at * row);
  buffer.destroy();
  return new Uint32Array(packed.buffer);
}

openDevice();

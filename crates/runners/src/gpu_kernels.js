// The part of gpu.js that runs kernels. gpu.rs calls firstLacking, loadKernels, runKernels and readMemory.
"use strict";

/**
 * @typedef {{ format: string, shape: string, size: [number, number, number] }} Image
 * @typedef {{ access: "read" | "write" | "read_write", form: { image?: Image }, words: string }} Memory
 *   A buffer's form has no image.
 * @typedef {{ kernel: string, groups: [number, number, number], bindings: number[] }} Dispatch
 */

/** The pipelines are kept by kernel and layout. @type {{ code: string, module: Handle, pipelines: Map<string, Handle> }} */
let kernels;
/** The bindings of the last run. @type {Bound[]} */
let dispatched = [];

/**
 * @param {string[]} features
 * @param {Record<string, number>} limits
 */
function firstLacking(features, limits) {
  return features.find((name) => !device.features.has(name)) ?? Object.keys(limits).find((name) => device.limits[name] < limits[name]) ?? null;
}

/**
 * @param {string} code
 * @returns {Promise<string | null>} The log, if it does not compile.
 */
async function loadKernels(code) {
  if (kernels?.code === code) return null;
  const module = await moduleOf(code);
  if (typeof module === "string") return module;
  kernels = { code, module, pipelines: new Map() };
  return null;
}

/**
 * @param {Binding[]} bindings
 * @param {Dispatch[]} dispatches
 * @returns {Promise<string | null>} WebGPU's first complaint.
 */
async function runKernels(bindings, dispatches) {
  owned.splice(0).forEach((handle) => handle.destroy());
  device.pushErrorScope("validation");
  dispatched = bindings.map(bind);
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  for (const { kernel, groups, bindings: used } of dispatches) {
    const bound = used.map((index) => dispatched[index]);
    const layouts = layoutsOf(bound, GPUShaderStage.COMPUTE);
    const key = JSON.stringify([kernel, bound.map((it) => [it.group, it.binding, it.layout])]);
    if (!kernels.pipelines.has(key)) {
      const layout = device.createPipelineLayout({ bindGroupLayouts: layouts });
      kernels.pipelines.set(key, device.createComputePipeline({ layout, compute: { module: kernels.module, entryPoint: kernel } }));
    }
    bindGroups(null, { layouts, bound }).forEach((group, index) => pass.setBindGroup(index, group));
    pass.setPipeline(kernels.pipelines.get(key));
    pass.dispatchWorkgroups(...groups);
  }
  pass.end();
  device.queue.submit([encoder.finish()]);
  return (await device.popErrorScope())?.message ?? null;
}

/** @param {number} index One of the last run's bindings. */
function readMemory(index) {
  return dispatched[index].read?.().then(encodeWords);
}

/** @param {Memory} memory */
function bindMemory({ access, form: { image }, words }) {
  const contents = decodeWords(words);
  const bytes = contents.byteLength;
  if (!image) {
    const buffer = bufferOf(contents, BUFFER.STORAGE | BUFFER.COPY_SRC);
    owned.push(buffer);
    const layout = { buffer: { type: access === "read" ? "read-only-storage" : "storage" } };
    const read = () => readRows(1, bytes, (encoder, to) => encoder.copyBufferToBuffer(buffer, 0, to.buffer, 0, bytes));
    return { layout, resource: { buffer, size: bytes }, read };
  }
  const { format, shape, size } = image;
  const usage = TEXTURE.STORAGE_BINDING | TEXTURE.COPY_DST | TEXTURE.COPY_SRC;
  const texture = device.createTexture({ size, format, dimension: shape === "3d" ? "3d" : "2d", usage });
  owned.push(texture);
  const [rowsPerImage, rows] = [size[1], size[1] * size[2]];
  device.queue.writeTexture({ texture }, contents, { bytesPerRow: bytes / rows, rowsPerImage }, size);
  const read = () => readTexture(texture, bytes / rows);
  const mode = /** @type {const} */ ({ read: "read-only", write: "write-only", read_write: "read-write" })[access];
  return { layout: { storageTexture: { format, access: mode, viewDimension: shape } }, resource: texture.createView({ dimension: shape }), read };
}

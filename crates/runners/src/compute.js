// The page's half of compute.rs, which calls compileKernels, runKernels and readBinding.
"use strict";

/**
 * @typedef {any} WebGpu An object of WebGPU, for which TypeScript has no types.
 * @typedef {{ format: string, dimension: string, size: [number, number, number] }} Image
 * @typedef {{ kind: "buffer", usage: string }
 *   | { kind: "texture", sampleType: string } & Image
 *   | { kind: "storageTexture", access: string } & Image
 *   | { kind: "sampler", filter: string }} KernelResource
 * @typedef {{ group: number, binding: number, resource: KernelResource, words: string }} KernelBinding
 * @typedef {{ kernel: string, groups: [number, number, number], bindings: number[] }} Dispatch
 * @typedef {{ layout: object, resource: WebGpu, handle?: WebGpu, bytes: number }} Made
 */

const kernelGlobals = /** @type {WebGpu} */ (globalThis);
/** @type {WebGpu} */
let kernelDevice;
/** The resources of the last run. @type {Made[]} */
let made = [];

async function openKernelDevice() {
  const adapter = await kernelGlobals.navigator.gpu?.requestAdapter();
  if (!adapter) throw new Error("there is no WebGPU adapter");
  /** @type {Record<string, number>} */
  const requiredLimits = {};
  for (const name in adapter.limits) requiredLimits[name] = adapter.limits[name];
  kernelDevice = await adapter.requestDevice({ requiredFeatures: [...adapter.features], requiredLimits });
}

/**
 * @param {() => void} work
 * @returns {Promise<string | null>} WebGPU's first complaint.
 */
async function complaintAbout(work) {
  kernelDevice.pushErrorScope("validation");
  work();
  return (await kernelDevice.popErrorScope())?.message ?? null;
}

/** @param {string} code */
function compileKernels(code) {
  return complaintAbout(() => kernelDevice.createShaderModule({ code }));
}

/**
 * @param {KernelBinding} binding
 * @returns {Made}
 */
function makeResource({ resource, words }) {
  const { GPUBufferUsage: buffers, GPUTextureUsage: textures } = kernelGlobals;
  const contents = decodeWords(words);
  const bytes = contents.byteLength;
  if (resource.kind === "sampler") {
    const { filter } = resource;
    const layout = { sampler: { type: filter === "linear" ? "filtering" : "non-filtering" } };
    return { layout, resource: kernelDevice.createSampler({ minFilter: filter, magFilter: filter }), bytes };
  }
  if (resource.kind === "buffer") {
    const usage = buffers.STORAGE | buffers.UNIFORM | buffers.COPY_DST | buffers.COPY_SRC;
    const handle = kernelDevice.createBuffer({ size: bytes, usage });
    kernelDevice.queue.writeBuffer(handle, 0, contents);
    return { layout: { buffer: { type: resource.usage } }, resource: { buffer: handle }, handle, bytes };
  }
  const { format, dimension: viewDimension, size } = resource;
  const [use, layout] =
    resource.kind === "texture"
      ? [textures.TEXTURE_BINDING, { texture: { sampleType: resource.sampleType, viewDimension } }]
      : [textures.STORAGE_BINDING, { storageTexture: { format, access: resource.access, viewDimension } }];
  const usage = use | textures.COPY_DST | textures.COPY_SRC;
  const handle = kernelDevice.createTexture({ size, format, dimension: viewDimension === "3d" ? "3d" : "2d", usage });
  const rows = { bytesPerRow: bytes / size[1] / size[2], rowsPerImage: size[1] };
  kernelDevice.queue.writeTexture({ texture: handle }, contents, rows, size);
  return { layout, resource: handle.createView({ dimension: viewDimension }), handle, bytes };
}

/**
 * @param {string} code
 * @param {KernelBinding[]} bindings
 * @param {Dispatch[]} dispatches
 */
function runKernels(code, bindings, dispatches) {
  made.forEach(({ handle }) => handle?.destroy());
  return complaintAbout(() => {
    const module = kernelDevice.createShaderModule({ code });
    made = bindings.map(makeResource);
    const encoder = kernelDevice.createCommandEncoder();
    const pass = encoder.beginComputePass();
    for (const { kernel, groups, bindings: used } of dispatches) {
      const own = used.map((index) => ({ ...bindings[index], ...made[index] }));
      const length = 1 + Math.max(-1, ...own.map((it) => it.group));
      const bindGroupLayouts = Array.from({ length }, (_, group) => {
        const members = own.filter((it) => it.group === group);
        const visibility = kernelGlobals.GPUShaderStage.COMPUTE;
        const layout = kernelDevice.createBindGroupLayout({
          entries: members.map((it) => ({ binding: it.binding, visibility, ...it.layout })),
        });
        const entries = members.map(({ binding, resource }) => ({ binding, resource }));
        pass.setBindGroup(group, kernelDevice.createBindGroup({ layout, entries }));
        return layout;
      });
      const layout = kernelDevice.createPipelineLayout({ bindGroupLayouts });
      pass.setPipeline(kernelDevice.createComputePipeline({ layout, compute: { module, entryPoint: kernel } }));
      pass.dispatchWorkgroups(...groups);
    }
    pass.end();
    kernelDevice.queue.submit([encoder.finish()]);
  });
}

/**
 * @param {number} index
 * @returns {Promise<string>} The words of one of the last run's bindings, in base64.
 */
async function readBinding(index) {
  const { handle, bytes } = made[index];
  if (!handle) return "";
  // A texture's rows are copied at multiples of 256 bytes.
  const rows = handle.width ? handle.height * handle.depthOrArrayLayers : 1;
  const [row, pitch] = [bytes / rows, 256 * Math.ceil(bytes / rows / 256)];
  const { GPUBufferUsage: buffers, GPUMapMode } = kernelGlobals;
  const buffer = kernelDevice.createBuffer({ size: pitch * rows, usage: buffers.COPY_DST | buffers.MAP_READ });
  const complaint = await complaintAbout(() => {
    const encoder = kernelDevice.createCommandEncoder();
    const size = [handle.width, handle.height, handle.depthOrArrayLayers];
    if (handle.width) encoder.copyTextureToBuffer({ texture: handle }, { buffer, bytesPerRow: pitch, rowsPerImage: handle.height }, size);
    else encoder.copyBufferToBuffer(handle, 0, buffer, 0, bytes);
    kernelDevice.queue.submit([encoder.finish()]);
  });
  if (complaint) throw new Error(complaint);
  await buffer.mapAsync(GPUMapMode.READ);
  const [mapped, packed] = [new Uint8Array(buffer.getMappedRange()), new Uint8Array(bytes)];
  for (let at = 0; at < rows; at++) packed.set(mapped.subarray(at * pitch, at * pitch + row), at * row);
  buffer.destroy();
  return encodeWords(new Uint32Array(packed.buffer));
}

openKernelDevice();

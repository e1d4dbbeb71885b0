import { makeShaderDataDefinitions, makeStructuredView } from "webgpu-utils";
import flock from "./Flock.compute";

const [BIRDS, CELLS, PIXELS] = [4096, 32 * 32, 768];

const device = await (await navigator.gpu.requestAdapter())?.requestDevice();
if (!device) throw new Error("This browser has no WebGPU.");
const canvas = Object.assign(document.createElement("canvas"), { width: PIXELS, height: PIXELS });
canvas.style.cssText = "display: block; margin: auto; height: 100vmin";
const context = /** @type {GPUCanvasContext} */ (document.body.appendChild(canvas).getContext("webgpu"));
context.configure({ device, format: "rgba8unorm", usage: GPUTextureUsage.STORAGE_BINDING });

// The uniforms start at their initialisers, and webgpu-utils finds each one's place from the WGSL.
const words = Uint32Array.from(flock.defaults.buffers.uniforms.words);
makeStructuredView(makeShaderDataDefinitions(flock.code).uniforms.uniforms, words.buffer).set({ birdCount: BIRDS });
const uniforms = device.createBuffer({ size: words.byteLength, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
device.queue.writeBuffer(uniforms, 0, words);

/** @param {number} size */
const storage = (size) => device.createBuffer({ size, usage: GPUBufferUsage.STORAGE });
// A bird has the 28 bytes that it has on Direct3D.
const buffers = { uniforms, birds: storage(28 * BIRDS), sorted: storage(28 * BIRDS), counts: storage(4 * CELLS), starts: storage(4 * CELLS + 4) };

const module = device.createShaderModule({ code: flock.code });
const pipelines = new Map(Object.keys(flock.kernels).map((entryPoint) => [
  entryPoint,
  device.createComputePipeline({ layout: "auto", compute: { module, entryPoint } }),
]));

/** @param {[keyof typeof flock.kernels, number, number?][]} steps Each is a kernel and its threads along x and y. */
const run = (...steps) => {
  /** @type {Record<string, GPUBindingResource>} */
  const resources = { ...buffers, picture: context.getCurrentTexture().createView() };
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  for (const [name, across, down = 1] of steps) {
    const { bindings, workgroupSize } = flock.kernels[name];
    const pipeline = /** @type {GPUComputePipeline} */ (pipelines.get(name));
    const entries = Object.entries(bindings).map(([name, { binding }]) => ({ binding, resource: resources[name] }));
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(Math.ceil(across / workgroupSize[0]), Math.ceil(down / workgroupSize[1]));
  }
  pass.end();
  device.queue.submit([encoder.finish()]);
};

run(["Hatch", BIRDS]);
const frame = async () => {
  run(["Count", BIRDS], ["Scan", 1], ["Scatter", BIRDS], ["Fly", BIRDS], ["Draw", PIXELS, PIXELS]);
  await device.queue.onSubmittedWorkDone();
  requestAnimationFrame(frame);
};
await frame();

import * as THREE from "three/webgpu";
import { Fn, instancedArray, vec2, vec4 } from "three/tsl";
import { tslLibrary } from "shaderport/tsl";
import paint from "./paint.hlsl?target=wgsl";

// The library's sampler clamps, so it reads the second texel past the edge.
const image = new THREE.DataTexture(Uint8Array.of(0, 0, 0, 0, 255, 0, 255, 255), 2, 1);
Object.assign(image, { wrapS: THREE.RepeatWrapping, needsUpdate: true });
const { functions, values } = tslLibrary(paint, { image });

const results = instancedArray(2, "vec4");
const fill = Fn(() => {
  results.element(0).assign(vec4(/** @type {any} */ (functions.paint()), 0));
  results.element(1).assign(functions.look({ uv: vec2(1.25, 0.5) }));
})().compute(1);
const renderer = await new THREE.WebGPURenderer().init();
const run = async () => {
  await renderer.computeAsync(fill);
  return new Float32Array(await renderer.getArrayBufferAsync(results.value)).join();
};
document.body.textContent = await run();
values.opacity = 2;
document.body.textContent += ` ${await run()}`;

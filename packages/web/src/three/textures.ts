// The texture that a shader reads: the user's, with the state that the HLSL asks for, or a plain one.

import * as THREE from "three";
import type { Uniform } from "./shader.js";

/** Unity's textures for a property that is not set. */
const PLAIN: Record<string, number[]> = {
  white: [255, 255, 255, 255],
  black: [0, 0, 0, 0],
  gray: [128, 128, 128, 128],
  linearGray: [128, 128, 128, 128],
  bump: [128, 128, 255, 255],
  red: [255, 0, 0, 0],
};
const plainTextures = new Map<string, THREE.Texture>();

export function plainTexture(uniform: Uniform, name = "gray", isLinear = false): THREE.Texture {
  const shape = /cube|3d|array/i.exec(uniform.type)?.[0].toLowerCase();
  const colorSpace = name === "gray" && isLinear ? THREE.SRGBColorSpace : THREE.NoColorSpace;
  const key = `${name} ${shape} ${colorSpace}`;
  let texture = plainTextures.get(key);
  if (texture) return texture;
  const texel = Uint8Array.from(PLAIN[name]);
  if (shape === "3d") texture = new THREE.Data3DTexture(texel, 1, 1, 1);
  else if (shape === "array") texture = new THREE.DataArrayTexture(texel, 1, 1, 1);
  else texture = new THREE.DataTexture(texel, 1, 1);
  if (shape === "cube") texture = new THREE.CubeTexture(Array(6).fill(texture));
  // three.js gives a texture no WebGPU sampler unless it is filtered.
  Object.assign(texture, { colorSpace, magFilter: THREE.LinearFilter, needsUpdate: true });
  plainTextures.set(key, texture);
  return texture;
}

const WRAPS: [RegExp, THREE.Wrapping][] = [
  [/mirror/i, THREE.MirroredRepeatWrapping],
  [/clamp|border/i, THREE.ClampToEdgeWrapping],
  [/wrap|repeat/i, THREE.RepeatWrapping],
];

/** The texture's properties that a sampler's state sets, in Direct3D 9's words or Direct3D 11's. */
function settingsOf(state: Readonly<Record<string, string>>, texture: THREE.Texture): Partial<THREE.Texture> {
  const stated = (name: string) => Object.entries(state).find(([key]) => key.toLowerCase() === name)?.[1];
  const wrap = (axis: string) => WRAPS.find(([word]) => word.test(stated(`address${axis}`) ?? ""))?.[1];
  // In MIN_MAG_LINEAR_MIP_POINT, each step has the mode that follows it.
  const filter = (step: string) => {
    const all = stated("filter")?.toLowerCase();
    return stated(`${step}filter`)?.toLowerCase() ?? (all && (RegExp(`${step}_.*?(point|linear)`).exec(all)?.[1] ?? all));
  };
  const [min, mag, mip] = ["min", "mag", "mip"].map(filter);
  const hasLevels = (texture.generateMipmaps || texture.mipmaps.length > 1) && mip !== "none";
  const [nearest, linear] = !hasLevels
    ? [THREE.NearestFilter, THREE.LinearFilter]
    : mip === "point"
      ? [THREE.NearestMipmapNearestFilter, THREE.LinearMipmapNearestFilter]
      : [THREE.NearestMipmapLinearFilter, THREE.LinearMipmapLinearFilter];
  const settings = {
    wrapS: wrap("u"),
    wrapT: wrap("v"),
    wrapR: "wrapR" in texture ? wrap("w") : undefined,
    minFilter: min && (min === "point" ? nearest : linear),
    magFilter: mag && (mag === "point" ? THREE.NearestFilter : THREE.LinearFilter),
    anisotropy: Number(stated("maxanisotropy")),
  };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value));
}

/** For each of the user's textures, its copy for each uniform, and the version that the copy has. */
const copies = new WeakMap<THREE.Texture, Map<object, { copy: THREE.Texture; version: number }>>();

/**
 * three.js keeps a sampler's state in the texture, so another state takes a copy, which shares the image.
 * `readsSrgb` is for a shader that works on a colour's sRGB numbers, which the GPU must then not decode.
 */
export function withSampler(texture: THREE.Texture, uniform: Uniform, readsSrgb = false): THREE.Texture {
  const settings = settingsOf(uniform.sampler?.state ?? {}, texture);
  const isCopied = !texture.isRenderTargetTexture && !(texture instanceof THREE.VideoTexture);
  if (readsSrgb && isCopied) settings.colorSpace = THREE.NoColorSpace;
  if (Object.entries(settings).every(([key, value]) => Reflect.get(texture, key) === value)) return texture;
  // What the GPU draws or a video plays cannot be copied, and an image that is loading has nothing yet.
  if (!isCopied) return Object.assign(texture, settings);
  if (texture.version === 0) return texture;
  const own = copies.get(texture) ?? new Map();
  if (!copies.has(texture)) {
    copies.set(texture, own);
    texture.addEventListener("dispose", () => own.forEach(({ copy }) => copy.dispose()));
  }
  if (own.get(uniform)?.version !== texture.version) {
    const copy = own.get(uniform)?.copy.copy(texture) ?? texture.clone();
    own.set(uniform, { copy: Object.assign(copy, settings), version: texture.version });
  }
  return own.get(uniform).copy;
}

// The values that a user gives a shader, and the numbers that they stand for.

import { Color, Matrix3, Matrix4, SRGBColorSpace, Texture } from "three";
import type { Numbers, Shader, Uniform, Values } from "./shader.js";

export type Given = Record<string, Numbers | Texture | null | undefined>;

/** Every value at its default, in an object that refuses the names which the shader lacks. */
export function valuesOf<S extends Shader>(shader: S, onSet: () => void = () => {}): Values<S> {
  const given: Given = Object.create(null);
  const properties = Object.values(shader.programs).flatMap((program) => Object.entries(program.properties));
  const uniforms = Object.values(shader.uniforms).map((uniform) => [uniform.hlslName, uniform] as const);
  for (const [name, { default: numbers }] of [...properties, ...uniforms]) {
    given[name] = numbers?.length === 1 ? numbers[0] : numbers?.slice();
  }
  const set = (_: Given, name: string, value: Given[string]) => {
    if (!(name in given)) {
      throw new Error(`"${shader.name}" has no property "${name}". It has: ${Object.keys(given).join(", ")}.`);
    }
    const uniform = uniforms.find(([own]) => own === name)?.[1];
    // This throws at once for a value that would not fit.
    if (uniform?.count && value !== undefined) numbersOf(shader, uniform, value);
    given[name] = value;
    onSet();
    return true;
  };
  return new Proxy(given, { set }) as Values<S>;
}

/** Inside one of three.js's own materials, a library's colours are linear, as that material's are. */
export function inLinearLight(library: Shader): Shader {
  return { ...library, colorSpace: "linear" };
}

/** Flattens a value into as many numbers as the uniform holds. A colour's alpha is 1, and an array may be filled in part. */
export function numbersOf(shader: Shader, uniform: Uniform, value: Given[string]): number[] {
  const flatten = (value: Numbers | Texture | null): number[] => {
    if (typeof value === "number" || typeof value === "boolean") return [Number(value)];
    if (value instanceof Color) {
      const { r, g, b } = shader.colorSpace === "srgb" ? value.getRGB(new Color(), SRGBColorSpace) : value;
      return uniform.type.includes("vec4") ? [r, g, b, 1] : [r, g, b];
    }
    if ((value instanceof Matrix4 || value instanceof Matrix3) && shader.matrices === "rows") {
      return value.clone().transpose().toArray();
    }
    if (value === null || value instanceof Texture || typeof value !== "object") {
      throw new TypeError(`"${uniform.hlslName}" is a ${uniform.type}, so it takes numbers.`);
    }
    return "toArray" in value ? Array.from(value.toArray()) : Array.from(value).flatMap(flatten);
  };
  const numbers = value === undefined ? [] : flatten(value);
  const isArray = /\[|^array/.test(uniform.type);
  if (numbers.length > uniform.count || (numbers.length < uniform.count && value !== undefined && !isArray)) {
    throw new RangeError(`"${uniform.hlslName}" takes ${uniform.count} numbers, not ${numbers.length}.`);
  }
  return Array.from({ length: uniform.count }, (_, index) => numbers[index] ?? 0);
}

/** What three.js uploads to a GLSL uniform: a number, a list of them, or for a struct an object of those. */
export function uploadOf(uniform: Uniform, numbers: number[]): unknown {
  const root: Record<string, unknown> = {};
  let start = 0;
  for (const { path, count } of uniform.leaves ?? [{ path: "", count: uniform.count }]) {
    const steps = ["value", ...(path.match(/\w+/g) ?? [])];
    const last = steps.pop() ?? "";
    const holder = steps.reduce((outer, step) => (outer[step] ??= {}) as Record<string, unknown>, root);
    holder[last] = count === 1 && !uniform.type.endsWith("[1]") ? numbers[start] : numbers.slice(start, start + count);
    start += count;
  }
  return root.value;
}

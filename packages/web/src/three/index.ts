// For three.js's WebGLRenderer.

import { ProgramMaterial } from "./material.js";
import type { Shader, Values } from "./shader.js";

export { type Extension, extendMaterial } from "./extend.js";
export type { ProgramMaterial, Shader, Values };

/** A material that draws with one of a shader's programs: by default, the first that a camera sees. */
export function createMaterial<S extends Shader>(
  shader: S,
  values?: Partial<Values<NoInfer<S>>>,
  program?: keyof S["programs"] & string,
): ProgramMaterial<S> {
  return new ProgramMaterial(shader, values, program);
}

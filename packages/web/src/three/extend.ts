// Adds a library, and code that calls it, to one of three.js's own materials.

import * as THREE from "three";
import { prefixed, rename } from "./rename.js";
import { type Shader, type Values, requireLanguage } from "./shader.js";
import { plainTexture, withSampler } from "./textures.js";
import { type Given, inLinearLight, numbersOf, uploadOf, valuesOf } from "./values.js";

export interface Extension<S extends Shader> {
  /** Statements that may change `transformed`, the vertex's position. */
  vertex?: string;
  /** Statements that may change `diffuseColor`. */
  fragment?: string;
  /** Statements to run after other chunks of three.js's shaders, by their names, such as `emissivemap_fragment`. */
  after?: Record<string, string>;
  /** What both stages declare, such as `varying vec3 place;`. */
  declarations?: string;
  values?: Partial<Values<S>>;
}

const extensionCounts = new WeakMap<THREE.Material, number>();

/** Returns the library's uniforms, which may be changed at any time. */
export function extendMaterial<S extends Shader>(material: THREE.Material, library: S, extension: Extension<S>): Values<S> {
  requireLanguage(library, "glsl");
  const number = extensionCounts.get(material) ?? 0;
  extensionCounts.set(material, number + 1);
  const names = privateNames(library);
  const own = (name: string) => (names.has(name) ? prefixed(`library${number}`, name) : undefined);
  const code = rename(library.code, "glsl", own);
  // In the user's code `normal` is three.js's variable, even if the library has a function of that name.
  const user = (code = "") =>
    rename(code, "glsl", (name, after) => (name in library.functions && !/^\s*\(/.test(after) ? undefined : own(name)));

  const values = Object.assign(valuesOf(library), extension.values);
  const uniforms: Record<string, THREE.IUniform> = {};
  for (const [name, uniform] of Object.entries(library.uniforms).filter(([, uniform]) => !uniform.extern)) {
    uniforms[own(name) ?? name] = {
      get value() {
        const given = (values as Given)[uniform.hlslName];
        if (uniform.count > 0) return uploadOf(uniform, numbersOf(inLinearLight(library), uniform, given));
        return given instanceof THREE.Texture ? withSampler(given, uniform) : plainTexture(uniform, "black");
      },
    };
  }

  const additions = [["begin_vertex", extension.vertex], ["color_fragment", extension.fragment], ...Object.entries(extension.after ?? {})];
  const [{ onBeforeCompile }, key] = [material, material.customProgramCacheKey()];
  material.onBeforeCompile = (shader, renderer) => {
    onBeforeCompile.call(material, shader, renderer);
    Object.assign(shader.uniforms, uniforms);
    for (const [chunk, statements] of additions.filter(([, statements]) => statements)) {
      const line = `#include <${chunk}>`;
      const stage = (["vertexShader", "fragmentShader"] as const).find((stage) => shader[stage].includes(line));
      if (!stage) throw new Error(`A ${material.type} has no chunk "${chunk}".`);
      shader[stage] = shader[stage].replace(line, () => `${line}\n${user(statements)}`);
    }
    // The library comes first, where three.js's macros such as `PI` cannot reach its locals.
    const shared = `${code}\n${user(extension.declarations)}\n`;
    shader.vertexShader = `#define SHADERPORT_VERTEX\n${shared}${shader.vertexShader}`;
    shader.fragmentShader = shared + shader.fragmentShader;
  };
  const ownKey = JSON.stringify([key, code, additions, extension.declarations]);
  material.customProgramCacheKey = () => ownKey;
  material.needsUpdate = true;
  return values;
}

/** All that the library declares or defines, but for what its consumer supplies. */
function privateNames(library: Shader): Set<string> {
  const defined = (code: string) => Array.from(code.matchAll(/^\s*#define\s+(\w+)/gm), ([, name]) => name);
  const names = new Set([...library.names, ...defined(library.code)]);
  const taken = defined(THREE.ShaderChunk.common);
  for (const macro of library.macros) if (!taken.includes(macro)) names.delete(macro);
  for (const [name, uniform] of Object.entries(library.uniforms)) if (uniform.extern) names.delete(name);
  return names;
}

// For three.js's WebGPURenderer: a library's functions as TSL functions.

import { buffer, cubeTexture, texture, texture3D, wgslFn } from "three/tsl";
import { CodeNode, type Node, type NodeBuilder, type TextureNode, Texture } from "three/webgpu";
import { prefixed, rename } from "./rename.js";
import { type Shader, type Values, requireLanguage } from "./shader.js";
import { plainTexture, withSampler } from "./textures.js";
import { type Given, inLinearLight, numbersOf, valuesOf } from "./values.js";

const BINDING = /@group\(\d+\)\s*@binding\(\d+\)\s*var(?:<([^>]*)>)?\s+(\w+)\s*:\s*([^;]+);/g;

export interface TslLibrary<S extends Shader> {
  /** Each function takes its arguments in order, or as one object by their names. */
  functions: Record<keyof S["functions"], ReturnType<typeof wgslFn>>;
  /** The library's uniforms and textures, which may be changed at any time. */
  values: Values<S>;
}

let libraryCount = 0;

export function tslLibrary<S extends Shader>(library: S, values: Partial<Values<NoInfer<S>>> = {}): TslLibrary<S> {
  requireLanguage(library, "wgsl");
  const all = Object.assign(valuesOf(library), values);
  const node = new LibraryNode(library, all as Given, `library${libraryCount++}`);
  const functions = {} as TslLibrary<S>["functions"];
  for (const name of Object.keys(library.functions)) {
    let made: ReturnType<typeof wgslFn> | undefined;
    Object.defineProperty(functions, name, { enumerable: true, get: () => (made ??= wgslFn(node.caller(name), [node])) });
  }
  return { functions, values: all };
}

/** The library's code. three.js declares all bindings itself, so its own take the place of the library's. */
class LibraryNode extends CodeNode {
  /** For each of the library's bindings, a node of three.js's, and the text that reads it. */
  readonly #bindings = new Map<string, [Node, (builder: NodeBuilder) => string]>();
  readonly #own: (name: string) => string | undefined;
  readonly #source: string;

  constructor(private library: Shader, private given: Given, prefix: string) {
    super("", [], "wgsl");
    const names = new Set(library.names);
    this.#own = (name) => (names.has(name) ? prefixed(prefix, name) : undefined);
    this.#source = library.code.replace(BINDING, (_, space: string | undefined, name: string, type: string) => {
      if (space === "uniform") {
        const block = `${prefix}_${name}_block`;
        this.#bindBuffer(name, block);
        // three.js declares an array of these, whose elements must be whole registers.
        return `struct ${block} { @align(16) value: ${type} }`;
      }
      if (space || type.startsWith("texture_storage")) throw new Error(`TSL cannot bind "${name}", which is writable memory or a buffer.`);
      this.#bindTexture(name, type.startsWith("sampler") ? this.#textureReadThrough(name) : name);
      return "";
    });
  }

  /** A function that `wgslFn` can read, which calls one of the library's. */
  caller(name: string): string {
    const signature = this.library.functions[name].replace(/^.*?\bfn\s+\w+/s, "");
    const parameters = Array.from(signature.matchAll(/[(,]\s*(\w+)\s*:/g), ([, parameter]) => parameter);
    const call = `${signature.includes("->") ? "return " : ""}${name}(${parameters.join(", ")});`;
    return `fn call_${this.#own(name)}${rename(`${signature} { ${call} }`, "wgsl", this.#own)}`;
  }

  #bindBuffer(name: string, block: string): void {
    const words = Uint32Array.from(this.library.defaults.buffers[name].words);
    const views: Record<string, Uint32Array | Int32Array | Float32Array> = {
      u: words,
      i: new Int32Array(words.buffer),
      f: new Float32Array(words.buffer),
    };
    const uniforms = Object.values(this.library.uniforms).filter((uniform) => uniform.buffer === name);
    const node = buffer(views.f, block as "vec4", 1).onObjectUpdate(() => {
      for (const uniform of uniforms) {
        const numbers = numbersOf(inLinearLight(this.library), uniform, this.given[uniform.hlslName]);
        uniform.words?.forEach(([word, kind, ...bits], at) => {
          const [index, low, width] = [word, ...bits].map(Number);
          const mask = (-1 >>> (32 - width)) << low;
          views[kind][index] = bits.length ? (words[index] & ~mask) | ((numbers[at] << low) & mask) : numbers[at];
        });
      }
      return views.f;
    });
    this.#bindings.set(name, [node, (builder) => `${node.build(builder, block)}[0].value`]);
  }

  /** three.js has a sampler only as a part of a texture. A call names the texture just before its sampler. */
  #textureReadThrough(sampler: string): string {
    const textures = Object.keys(this.library.uniforms).filter((name) => this.library.uniforms[name].type.startsWith("texture"));
    return textures.find((name) => this.library.code.includes(`${name}, ${sampler}`)) ?? textures[0] ?? sampler;
  }

  /** `name` is the texture itself, or a sampler that reads it. */
  #bindTexture(name: string, textureName: string): void {
    const uniform = this.library.uniforms[textureName];
    const { type } = uniform;
    const current = () => {
      const given = this.given[uniform.hlslName];
      return given instanceof Texture ? withSampler(given, this.library.uniforms[name]) : plainTexture(uniform, "black");
    };
    const make = (type.includes("cube") ? cubeTexture : type.includes("3d") ? texture3D : texture) as (value: Texture) => TextureNode;
    // three.js would give one binding to all the textures that start as the same plain one.
    const node = Object.assign(make(current()), { mergeable: false });
    node.onObjectUpdate(current);
    this.#bindings.set(name, [node, (builder) => `${node.build(builder, name === textureName ? "texture" : "sampler")}`]);
  }

  override setup(builder: NodeBuilder): null {
    for (const [node] of this.#bindings.values()) node.build(builder);
    return null;
  }

  override generate(builder: NodeBuilder, output?: string | null) {
    const texts = new Map(Array.from(this.#bindings, ([name, [, read]]) => [name, read(builder)]));
    this.code = rename(this.#source, "wgsl", (name) => texts.get(name) ?? this.#own(name));
    return super.generate(builder, output);
  }
}

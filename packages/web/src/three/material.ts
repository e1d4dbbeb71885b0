// A material that draws with one of a shader's programs.

import * as THREE from "three";
import { type Program, type Shader, type Uniform, type Values, requireLanguage } from "./shader.js";
import { applyState } from "./state.js";
import { plainTexture, withSampler } from "./textures.js";
import { type Frame, type Lights, OF_TEXTURE, UNITY, lightsOf } from "./unity.js";
import { type Given, numbersOf, uploadOf, valuesOf } from "./values.js";

/** three.js's attribute for each semantic, and the value where a geometry has none. */
const ATTRIBUTES: Record<string, [string, number[]]> = {
  POSITION0: ["position", [0, 0, 0, 1]],
  SV_POSITION0: ["position", [0, 0, 0, 1]],
  NORMAL0: ["normal", [0, 0, 1, 0]],
  TANGENT0: ["tangent", [1, 0, 0, 1]],
  COLOR0: ["color", [1, 1, 1, 1]],
  TEXCOORD0: ["uv", [0, 0, 0, 1]],
  TEXCOORD1: ["uv1", [0, 0, 0, 1]],
  TEXCOORD2: ["uv2", [0, 0, 0, 1]],
  TEXCOORD3: ["uv3", [0, 0, 0, 1]],
  BLENDINDICES0: ["skinIndex", [0, 0, 0, 0]],
  BLENDWEIGHT0: ["skinWeight", [1, 0, 0, 0]],
};
/** The light modes of the passes that draw an object as a camera sees it. */
const FORWARD = /^(?:always|forwardbase|vertex|srpdefaultunlit|universalforward(?:only)?)$/i;
const ENCODES = "shaderport_encodes";

/** What is the same for every draw of one `render`. */
const frames = new WeakMap<THREE.WebGLRenderer, { number: number; time: number; timeStep: number; lights?: Lights }>();

export class ProgramMaterial<S extends Shader> extends THREE.RawShaderMaterial {
  /** The shader's properties and uniforms. One of Unity's own follows the scene until it is given a value. */
  readonly values: Values<S>;
  /** The time that the shader sees, in seconds. By default it is the page's clock. */
  time?: number;
  readonly #shader: S;
  readonly #programName: string;
  readonly #program: Program;
  /** Whether red, green, blue and alpha are written. */
  #channels: boolean[] = [];
  /** The values of the properties from which the render state was last worked out. */
  #stateChosenBy?: string;
  /** The value with which each property last chose a keyword. */
  readonly #toggled = new Map<string, number>();

  constructor(shader: S, values: Partial<Values<S>> = {}, program = forwardPass(shader)) {
    super({ name: shader.name, glslVersion: THREE.GLSL3 });
    requireLanguage(shader, "glsl");
    [this.#shader, this.#programName, this.#program] = [shader, program, shader.programs[program]];
    if (!this.#program) throw new Error(`"${shader.name}" has no program "${program}".`);
    // three.js writes the version itself, before its own macros.
    const withoutVersion = (code: string) => code.replace(/^#version.*/, "");
    this.vertexShader = withoutVersion(this.#program.vertex.code);
    this.fragmentShader = withoutVersion(this.#program.fragment.code);
    if (shader.colorSpace === "linear") this.#encodeOutput();
    for (const name of [...this.#program.uniforms, this.#program.targetHeight ?? [], ENCODES].flat()) {
      if (/^mat\dx/.test(shader.uniforms[name]?.type ?? "")) {
        throw new Error(`three.js cannot upload "${name}", because it is a matrix that is not square.`);
      }
      this.uniforms[name] = { value: null };
    }
    this.values = valuesOf(shader, () => this.#followValues());
    this.#followValues();
    Object.assign(this.values, values);
  }

  /** Turns a keyword on, and the others of its set off; or turns it off. */
  setKeyword(keyword: S["keywords"][number][number], isOn = true): this {
    const set = this.#shader.keywords.find((set) => set.includes(keyword));
    if (!set) throw new Error(`"${this.name}" has no keyword "${keyword}".`);
    for (const other of isOn ? set : [keyword]) delete this.defines[other];
    if (isOn) this.defines[keyword] = 1;
    this.needsUpdate = true;
    return this;
  }

  override clone(): this {
    const clone = new ProgramMaterial(this.#shader, { ...this.values }, this.#programName);
    return Object.assign(clone.copy(this), { time: this.time }) as this;
  }

  override onBeforeRender(
    renderer: THREE.WebGLRenderer,
    scene: THREE.Scene,
    camera: THREE.Camera,
    geometry: THREE.BufferGeometry,
    object: THREE.Object3D,
  ): void {
    if (object instanceof THREE.InstancedMesh || object instanceof THREE.BatchedMesh) {
      throw new Error(`"${this.name}" has no matrix for each instance, so it cannot draw "${object.name}".`);
    }
    const skins = this.#program.attributes.some(({ semantic }) => semantic === "BLENDINDICES0");
    if ((object instanceof THREE.SkinnedMesh && !skins) || geometry.morphAttributes.position) {
      throw new Error(`"${this.name}" has no code for bones or morph targets, so it cannot draw "${object.name}".`);
    }
    this.#aliasAttributes(geometry);
    // The value of a missing attribute belongs to the context, so another material may have changed it.
    for (const { name, semantic, location } of this.#program.attributes) {
      const fallback = ATTRIBUTES[semantic]?.[1] ?? [0, 0, 0, 1];
      if (!geometry.attributes[name]) renderer.getContext().vertexAttrib4fv(location, fallback);
    }
    const frame = { ...frameOf(renderer, scene), scene, camera, object };
    frame.time = this.time ?? frame.time;
    for (const name of this.#program.uniforms) {
      this.uniforms[name].value = this.#upload(this.#shader.uniforms[name], frame);
    }
    const [target, { targetHeight }] = [renderer.getRenderTarget(), this.#program];
    if (targetHeight) this.uniforms[targetHeight].value = target?.height ?? renderer.domElement.height;
    const isEncoded = !target || "isXRRenderTarget" in target;
    this.uniforms[ENCODES].value = isEncoded && renderer.outputColorSpace === THREE.SRGBColorSpace;
    this.uniformsNeedUpdate = true;
    // An engine ignores the screen's alpha, but a browser would show the page through it.
    const keepsAlpha = !target && (Boolean(scene.background) || renderer.getClearAlpha() === 1);
    const channels = this.#channels.map((isWritten, index) => isWritten && !(index === 3 && keepsAlpha));
    if (this.colorWrite && channels.includes(false)) maskOneDraw(renderer, object, channels);
  }

  /** A canvas shows sRGB, and three.js encodes that only in its own shaders. */
  #encodeOutput(): void {
    const output = this.#program.outputs.find(({ semantic }) => semantic === "SV_TARGET0");
    if (!output || !/^vec[34]$/.test(output.type)) return;
    this.fragmentShader = `${this.fragmentShader.replace(/^void main\(\)/gm, "void shaderport_main()")}
uniform bool ${ENCODES};
void main()
{
    shaderport_main();
    if (!${ENCODES}) return;
    vec3 light = ${output.name}.rgb;
    vec3 curve = 1.055 * pow(abs(light), vec3(1.0 / 2.4)) - 0.055;
    ${output.name}.rgb = mix(curve, 12.92 * light, lessThanEqual(light, vec3(0.0031308)));
}
`;
  }

  /** three.js finds an attribute by its name in the shader. Cloning or saving a geometry skips these aliases. */
  #aliasAttributes({ attributes }: THREE.BufferGeometry): void {
    for (const { name, semantic } of this.#program.attributes) {
      if (name in attributes) continue;
      // A mesh with one set of coordinates uses it for all, as in Unity.
      const fallback = semantic.startsWith("TEXCOORD") ? "uv" : "";
      const get = () => attributes[semantic] ?? attributes[ATTRIBUTES[semantic]?.[0]] ?? attributes[fallback];
      Object.defineProperty(attributes, name, { get, configurable: true });
    }
  }

  #texture(uniform: Uniform): THREE.Texture {
    const given = (this.values as Given)[uniform.hlslName];
    if (given instanceof THREE.Texture) return withSampler(given, uniform, this.#shader.colorSpace === "srgb");
    const plain = this.#program.properties[uniform.hlslName]?.defaultTexture;
    return plainTexture(uniform, plain, this.#shader.colorSpace === "linear");
  }

  #upload(uniform: Uniform, frame: Frame): unknown {
    if (uniform.count === 0) return this.#texture(uniform);
    const { hlslName: name } = uniform;
    const given = (this.values as Given)[name];
    const [, stem, ending] = /^(.+)(_[A-Za-z]+)$/.exec(name) ?? [];
    const texture = (this.values as Given)[stem];
    const isAtDefault = given === undefined || String(given) === String(uniform.default);
    let supplied = given === undefined ? UNITY[name]?.(frame) : undefined;
    if (isAtDefault && texture instanceof THREE.Texture) supplied ??= OF_TEXTURE[ending]?.(texture);
    if (Array.isArray(supplied)) supplied = Array.from({ length: uniform.count }, (_, at) => Reflect.get(supplied ?? [], at) ?? 0);
    return uploadOf(uniform, numbersOf(this.#shader, uniform, supplied ?? given));
  }

  /** Properties may choose the render state, and with `[Toggle]` or `[KeywordEnum]` the keywords. */
  #followValues(): void {
    const valueOf = (name: string) => Number((this.values as Given)[name] ?? 0);
    const side = this.side;
    // What the user has set on the material stays until one of those properties changes.
    const chosen = Object.values(this.#program.state).map((it) => typeof it === "object" && valueOf(it.property)).join();
    if (chosen !== this.#stateChosenBy) this.#channels = applyState(this, this.#program.state, valueOf);
    this.#stateChosenBy = chosen;
    if (this.side !== side) this.needsUpdate = true;
    for (const [name, { keywords = [] }] of Object.entries(this.#program.properties)) {
      const value = valueOf(name);
      if (Object.is(this.#toggled.get(name), value)) continue;
      this.#toggled.set(name, value);
      const chosen = keywords[keywords.length === 2 ? Number(value !== 0) : value];
      for (const keyword of keywords.filter((keyword) => this.#shader.keywords.flat().includes(keyword))) {
        this.setKeyword(keyword as never, keyword === chosen);
      }
    }
  }
}

function forwardPass({ name, programs }: Shader): string {
  const names = Object.keys(programs).sort((a, b) => programs[a].order - programs[b].order);
  if (names.length === 0) {
    throw new Error(`"${name}" has no program. Name its two functions, as in "?program=main=VS,PS".`);
  }
  return names.find((name) => FORWARD.test(String(programs[name].state["tag.LightMode"] ?? "always"))) ?? names[0];
}

function frameOf(renderer: THREE.WebGLRenderer, scene: THREE.Scene): Omit<Frame, "scene" | "camera" | "object"> {
  const [number, time] = [renderer.info.render.frame, performance.now() / 1000];
  const last = frames.get(renderer);
  const now = last?.number === number ? last : { number, time, timeStep: time - (last?.time ?? time) || 1 / 60 };
  frames.set(renderer, now);
  const { z: width, w: height } = renderer.getCurrentViewport(new THREE.Vector4());
  return { ...now, size: new THREE.Vector2(width, height), lights: () => (now.lights ??= lightsOf(scene)) };
}

/** three.js writes all four channels or none, and has no hook on the material after a draw. */
function maskOneDraw(renderer: THREE.WebGLRenderer, object: THREE.Object3D, [red, green, blue, alpha]: boolean[]): void {
  const [gl, { onAfterRender }] = [renderer.getContext(), object];
  renderer.state.buffers.color.setMask(true);
  gl.colorMask(red, green, blue, alpha);
  object.onAfterRender = (...given) => {
    gl.colorMask(true, true, true, true);
    object.onAfterRender = onAfterRender;
    object.onAfterRender(...given);
  };
}

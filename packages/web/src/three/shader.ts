// What this package needs of an imported shader. Each import has a type of its own that fits these.

import type { Texture } from "three";

export interface Shader<Language extends string = string> {
  readonly name: string;
  readonly language: Language;
  /** The whole library. */
  readonly code: string;
  /** The names that `code` declares outside its functions. */
  readonly names: readonly string[];
  /** The macros that a consumer may define. */
  readonly macros: readonly string[];
  /** Each function's signature. For a name with overloads, it is that of the first. */
  readonly functions: Readonly<Record<string, string>>;
  readonly matrices: string;
  /** The space in which the code expects colours and returns them. */
  readonly colorSpace: "linear" | "srgb";
  readonly uniforms: Readonly<Record<string, Uniform>>;
  readonly defaults: { readonly buffers: Readonly<Record<string, { readonly words: readonly number[] }>> };
  readonly programs: Readonly<Record<string, Program>>;
  /** Of the keywords in one set, at most one is defined. */
  readonly keywords: readonly (readonly string[])[];
}

export interface Uniform {
  readonly hlslName: string;
  readonly type: string;
  /** How many numbers it holds. A texture and a sampler hold none. */
  readonly count: number;
  /** For a struct or an array of them, each member that is no struct, by a path such as `[0].color`. */
  readonly leaves?: readonly { readonly path: string; readonly count: number }[];
  readonly default?: readonly number[];
  readonly extern?: boolean;
  /** A sampler's state. In GLSL a texture has that of the sampler through which it is read. */
  readonly sampler?: { readonly state: Readonly<Record<string, string>> };
  /** The buffer that holds it, and for each number a word's index and type, then a bit field's lowest bit and width. */
  readonly buffer?: string;
  readonly words?: readonly (readonly (number | string)[])[];
}

export interface Program {
  /** The program's place among those of its file. */
  readonly order: number;
  readonly vertex: { readonly code: string };
  readonly fragment: { readonly code: string };
  readonly attributes: readonly { readonly name: string; readonly semantic: string; readonly location: number }[];
  readonly outputs: readonly { readonly name: string; readonly semantic: string; readonly type: string }[];
  readonly uniforms: readonly string[];
  readonly targetHeight?: string;
  readonly properties: Readonly<Record<string, Property>>;
  readonly state: Readonly<Record<string, Setting>>;
}

export interface Property {
  readonly default?: readonly number[];
  readonly defaultTexture?: string;
  /** The keyword that each whole value turns on, or "". */
  readonly keywords?: readonly string[];
}

export type Setting = boolean | number | string | { readonly property: string };

/** A number, a flag, one of three.js's vectors, colours or matrices, or a list of those. */
export type Numbers = number | boolean | { toArray(): ArrayLike<number> } | ArrayLike<Numbers>;

type ValueOf<U> = U extends { count: 0 } ? Texture | null : U extends { count: 1 } ? number | boolean : Numbers;
type KeysOfEach<T> = T extends unknown ? keyof T : never;
type PropertyName<S extends Shader> = KeysOfEach<S["programs"][keyof S["programs"]]["properties"]>;

/** Each uniform of a shader by its HLSL name, and each property that is not one. */
export type Values<S extends Shader> = {
  -readonly [K in keyof S["uniforms"] as S["uniforms"][K]["hlslName"]]: ValueOf<S["uniforms"][K]>;
} & {
  [K in Exclude<PropertyName<S>, S["uniforms"][keyof S["uniforms"]]["hlslName"]>]: Numbers | Texture | null;
};

export function requireLanguage(shader: Shader, language: string): void {
  if (shader.language !== language) {
    throw new Error(`"${shader.name}" is ${shader.language} here. Import it with "?target=${language}".`);
  }
}

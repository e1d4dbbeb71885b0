// A program's render state, as a material's properties.

import * as THREE from "three";
import type { Setting } from "./shader.js";

/** Each word with its constant, in the order of Unity's enum, whose number a property may hold. */
type Choices<T> = Record<string, T>;

const FACTORS: Choices<THREE.BlendingSrcFactor> = {
  zero: THREE.ZeroFactor,
  one: THREE.OneFactor,
  dst: THREE.DstColorFactor,
  src: THREE.SrcColorFactor,
  "one-minus-dst": THREE.OneMinusDstColorFactor,
  "src-alpha": THREE.SrcAlphaFactor,
  "one-minus-src": THREE.OneMinusSrcColorFactor,
  "dst-alpha": THREE.DstAlphaFactor,
  "one-minus-dst-alpha": THREE.OneMinusDstAlphaFactor,
  "src-alpha-saturated": THREE.SrcAlphaSaturateFactor,
  "one-minus-src-alpha": THREE.OneMinusSrcAlphaFactor,
  constant: THREE.ConstantColorFactor,
  "one-minus-constant": THREE.OneMinusConstantColorFactor,
};
const OPERATIONS: Choices<THREE.BlendingEquation> = {
  add: THREE.AddEquation,
  subtract: THREE.SubtractEquation,
  "reverse-subtract": THREE.ReverseSubtractEquation,
  min: THREE.MinEquation,
  max: THREE.MaxEquation,
};
const COMPARISONS: Choices<[THREE.DepthModes, THREE.StencilFunc]> = {
  disabled: [THREE.AlwaysDepth, THREE.AlwaysStencilFunc],
  never: [THREE.NeverDepth, THREE.NeverStencilFunc],
  less: [THREE.LessDepth, THREE.LessStencilFunc],
  equal: [THREE.EqualDepth, THREE.EqualStencilFunc],
  "less-equal": [THREE.LessEqualDepth, THREE.LessEqualStencilFunc],
  greater: [THREE.GreaterDepth, THREE.GreaterStencilFunc],
  "not-equal": [THREE.NotEqualDepth, THREE.NotEqualStencilFunc],
  "greater-equal": [THREE.GreaterEqualDepth, THREE.GreaterEqualStencilFunc],
  always: [THREE.AlwaysDepth, THREE.AlwaysStencilFunc],
};
const STENCIL_OPERATIONS: Choices<THREE.StencilOp> = {
  keep: THREE.KeepStencilOp,
  zero: THREE.ZeroStencilOp,
  replace: THREE.ReplaceStencilOp,
  "increment-clamp": THREE.IncrementStencilOp,
  "decrement-clamp": THREE.DecrementStencilOp,
  invert: THREE.InvertStencilOp,
  "increment-wrap": THREE.IncrementWrapStencilOp,
  "decrement-wrap": THREE.DecrementWrapStencilOp,
};
/** The side that is drawn, by the faces that are culled. */
const SIDES: Choices<THREE.Side> = { none: THREE.DoubleSide, front: THREE.BackSide, back: THREE.FrontSide };
/** Unity draws the queues after this one from back to front. */
const LAST_OPAQUE_QUEUE = 2500;

/** Returns whether red, green, blue and alpha are written, which a material cannot tell apart. */
export function applyState(
  material: THREE.Material,
  state: Readonly<Record<string, Setting>>,
  valueOf: (property: string) => number,
): boolean[] {
  const read = (key: string) => {
    const setting = state[`${key}.0`] ?? state[`${key}Front`] ?? state[key];
    return typeof setting === "object" ? valueOf(setting.property) : setting;
  };
  const choose = <T>(key: string, choices: Choices<T>, otherwise: string): T => {
    const setting = read(key) ?? otherwise;
    const choice = typeof setting === "string" ? choices[setting] : Object.values(choices)[Number(setting)];
    if (choice === undefined) throw new RangeError(`three.js has no ${key} "${setting}".`);
    return choice;
  };
  const number = (key: string, otherwise: number) => Number(read(key) ?? otherwise);
  const mask = read("colorMask") ?? "rgba";
  const channels = [..."rgba"].map((letter, index) =>
    typeof mask === "string" ? mask.includes(letter) : Boolean(Number(mask) & (8 >> index)),
  );
  Object.assign(material, {
    side: choose("cullMode", SIDES, "back"),
    forceSinglePass: true,
    transparent: number("queue", read("blend") ? Infinity : 0) > LAST_OPAQUE_QUEUE,
    blending: read("blend") ? THREE.CustomBlending : THREE.NoBlending,
    blendSrc: choose("blendSrcColor", FACTORS, "one"),
    blendDst: choose("blendDstColor", FACTORS, "zero"),
    blendEquation: choose("blendOpColor", OPERATIONS, "add"),
    blendSrcAlpha: choose("blendSrcAlpha", FACTORS, "one"),
    blendDstAlpha: choose("blendDstAlpha", FACTORS, "zero"),
    blendEquationAlpha: choose("blendOpAlpha", OPERATIONS, "add"),
    alphaToCoverage: Boolean(read("alphaToCoverage")),
    colorWrite: channels.includes(true),
    depthTest: Boolean(read("depthTest") ?? true),
    depthWrite: Boolean(read("depthWrite") ?? true),
    depthFunc: choose("depthCompare", COMPARISONS, "less-equal")[0],
    polygonOffset: Boolean(read("depthBias") || read("depthBiasSlopeScale")),
    polygonOffsetUnits: number("depthBias", 0),
    polygonOffsetFactor: number("depthBiasSlopeScale", 0),
    stencilWrite: Boolean(read("stencil")),
    stencilRef: number("stencilRef", 0),
    stencilFuncMask: number("stencilReadMask", 255),
    stencilWriteMask: number("stencilWriteMask", 255),
    stencilFunc: choose("stencilCompare", COMPARISONS, "always")[1],
    stencilZPass: choose("stencilPass", STENCIL_OPERATIONS, "keep"),
    stencilFail: choose("stencilFail", STENCIL_OPERATIONS, "keep"),
    stencilZFail: choose("stencilDepthFail", STENCIL_OPERATIONS, "keep"),
  });
  return channels;
}

//! The WGSL side: a fragment shader in Chromium's WebGPU.

mod declarations;
mod drawing;
mod kernels;

use std::time::Duration;

use model::{Direction, Scalar, Type};
use runners::gpu::{self, Bound, Gpu};
use runners::vulkan::Vulkan;
use runners::{Compiled, Error, Lease, ROW, Runners};

use crate::harness::{HarnessDialect, Texts, fill_in, target_call};
use crate::plan::{Case, Slot, SlotRole};
use crate::port::derivatives::noted;
use crate::port::engine::{Api, Tab, WebApi};
use crate::tokens::{DeclarationStyle, Token, edited, tokens};

const TEMPLATE: &str = "\
var<private> $case: u32;
var<private> $mutant: u32;
var<private> $fill: u32;
var<private> $in: array<u32, {inputs}>;
var<private> $out: array<u32, {outputs} + 3>;
fn $float($word: u32) -> f32 { return bitcast<f32>($word); }
fn $int($word: u32) -> i32 { return bitcast<i32>($word); }
fn $uint($word: u32) -> u32 { return $word; }
fn $bool($word: u32) -> bool { return $word != 0u; }
fn $from_float($value: f32) -> u32 { return bitcast<u32>($value); }
fn $from_int($value: i32) -> u32 { return bitcast<u32>($value); }
fn $from_uint($value: u32) -> u32 { return $value; }
fn $from_bool($value: bool) -> u32 { return u32($value); }
var<private> $noted: f32;
fn $note($place: f32) -> f32 { $noted = 0.75 * $noted + $place; return 1.0; }
@fragment fn $main(@builtin(position) $place: vec4f) -> @location(0) vec4u {
    let $x = u32($place.x);
    let $y = u32($place.y);
    let $lanes = $source[{Lanes}];
    let $inputs = $source[{Inputs}];
    let $block = $y / 2u * ({row} / 2u) + $x / 2u;
    let $blocks = ($source[{Outputs}] + 3u) / 4u;
    let $sample = $block / $blocks;
    if $sample >= $source[{Samples}] { return vec4u(); }
    let $start = {End} + ($sample * $lanes + ($y % 2u * 2u + $x % 2u) % $lanes) * $inputs;
    for (var $i = 0u; $i < $inputs; $i++) { $in[$i] = $source[$start + $i]; }
    $case = $source[{Case}];
    $mutant = $source[{Mutant}];
    $fill = $source[{Fill}];
    $call();
    if fwidth($noted) != 0.0 { return vec4u({parted}); }
    let $first = $block % $blocks * 4u;
    return vec4u($out[$first], $out[$first + 1u], $out[$first + 2u], $out[$first + 3u]);
}
";

pub struct WebGpu(pub &'static dyn registry::Dialect);

impl HarnessDialect for WebGpu {
    fn leaf_type(&self, scalar: Scalar, width: u8) -> String {
        self.0.spell(&Type::with_width(scalar, width))
    }

    fn read_leaf(&self, ty: &str, place: &str) -> String {
        format!("let $leaf: {ty} = {place};")
    }

    fn declare(&self, slot: &Slot, name: &str) -> String {
        format!("var {name}: {}", self.0.spell(&slot.ty))
    }

    fn counting(&self, counter: &str, length: usize) -> String {
        format!("for (var {counter} = 0; {counter} < {length}; {counter}++)")
    }

    fn call(&self, case: &Case, variables: &[String]) -> String {
        let mut variables = variables.to_vec();
        for (variable, slot) in variables.iter_mut().zip(case.slots()) {
            if matches!(slot.role, SlotRole::Argument(direction) if direction.writes()) {
                variable.insert(0, '&');
            }
        }
        target_call(case, &variables)
    }

    fn procedure(&self, _: Option<&Case>, name: &str, body: &str) -> (String, String) {
        (format!("fn {name}() {{\n{body}}}\n"), name.to_owned())
    }

    fn parameter(&self, slot: &Slot, direction: Direction, name: &str) -> (String, String) {
        let ty = self.0.spell(&slot.ty);
        match direction {
            Direction::In => (format!("{name}: {ty}"), name.to_owned()),
            _ => (format!("{name}: ptr<function, {ty}>"), format!("(*{name})")),
        }
    }

    fn define(&self, case: &Case, parameters: &str, body: &str) -> String {
        let result =
            case.result().map_or(String::new(), |slot| format!("-> {}", self.0.spell(&slot.ty)));
        format!("fn {}({parameters}) {result} {{\n{body}}}\n", case.target_name)
    }
}

impl DeclarationStyle for WebGpu {
    fn ends_at_brace(&self, _: &[Token]) -> bool {
        true
    }

    fn function_name(&self, declaration: &[Token]) -> Option<usize> {
        let keyword = declaration.iter().position(|token| token.text == "fn")?;
        Some(keyword + 1).filter(|&name| name < declaration.len())
    }
}

impl WebApi for WebGpu {
    fn api(&self) -> Api {
        Api { name: "WebGPU", language: self.0, has_float_remainder: true, draws_like_gl: false }
    }

    fn instrument(&self, texts: &Texts) -> String {
        let text = kernels::without_barriers(self, &texts.tested);
        let (tokens, mut edits) = (tokens(&text), Vec::new());
        let is_space = |pair: &&[Token]| pair[0].text == "<" && pair[1].text == "uniform";
        for declaration in self.declarations(&tokens) {
            if let Some(pair) = declaration.windows(2).find(is_space) {
                edits.push((declaration[0].span.start..pair[1].span.end, "var<private".to_owned()));
            }
        }
        let names = [
            "dpdx",
            "dpdxCoarse",
            "dpdxFine",
            "dpdy",
            "dpdyCoarse",
            "dpdyFine",
            "fwidth",
            "fwidthCoarse",
            "fwidthFine",
            "textureSample",
            "textureSampleBias",
            "textureSampleCompare",
        ];
        noted(&edited(&text, edits), &texts.prefix, &names, '*')
    }

    fn shader(&self, texts: &Texts, instrumented: &str, cases: &[Case]) -> String {
        // The harness's own branches are uniform, but Tint cannot know that.
        let mut shader = "diagnostic(off, derivative_uniformity); ".to_owned();
        shader += instrumented;
        shader += &texts.named(&format!("\n{} $source: array<u32>;\n", gpu::INPUT));
        shader + &texts.named(&fill_in(TEMPLATE, ROW, cases))
    }

    fn open<'r>(&self, runners: &'r Runners) -> Result<Box<dyn Tab + 'r>, Error> {
        Ok(Box::new(GpuTab { gpu: runners.gpu()?, runners, naga: None }))
    }

    fn run_whole(&self, runners: &Runners, text: &str) -> Result<(), Box<dyn std::error::Error>> {
        let mut shader = runners::both::Shader::new(text);
        let all = shader.call_everything(|_| false)?;
        shader.run(runners, &[], &[all.straight, all.looping], |_, _, _| Ok(()))
    }
}

struct GpuTab<'r> {
    gpu: Lease<'r, Gpu>,
    runners: &'r Runners,
    /// The driver that holds the loaded kernel, where the browser cannot run it.
    naga: Option<Lease<'r, Vulkan>>,
}

impl Tab for GpuTab<'_> {
    fn compile(&mut self, declarations: &str) -> Compiled {
        self.gpu.compile(declarations)
    }

    fn load(&mut self, shader: &str, texts: &Texts, cases: &[Case]) -> Compiled {
        self.gpu.load(shader, &bindings(texts, shader, cases))
    }

    fn run(&mut self, input: &[u32], pixels: usize) -> Result<Vec<u32>, Error> {
        self.gpu.run(input, pixels)
    }

    fn set_limit(&mut self, limit: Duration) {
        self.gpu.set_limit(limit);
        self.naga.iter_mut().for_each(|vulkan| vulkan.set_limit(limit));
    }
}

/// Gives the cases' textures and samplers the bindings that the text declares for them.
fn bindings(texts: &Texts, shader: &str, cases: &[Case]) -> Vec<Bound> {
    let (tokens, mut bindings) = (tokens(shader), Vec::new());
    for declaration in tokens.split(|token| [";", "}"].contains(&token.text)) {
        let after = |word: &str, distance: usize| {
            let at = declaration.iter().position(|token| token.text == word)?;
            Some(declaration.get(at + distance)?.text)
        };
        let number = |attribute| after(attribute, 2)?.trim_end_matches(['u', 'i']).parse().ok();
        let (Some(group), Some(binding), Some(name)) =
            (number("group"), number("binding"), after("var", 1))
        else {
            continue;
        };
        let mut resources = cases.iter().flat_map(|case| case.values.resources());
        let Some(found) = resources.find(|it| texts.named(&it.target_name) == name) else {
            continue;
        };
        let mut resource = found.bound();
        Case::set_blending(cases, &mut resource);
        bindings.push(Bound { group, binding, resource });
    }
    bindings
}

//! The WGSL side: a fragment shader in Chromium's WebGPU.

use std::path::PathBuf;

use model::options::Language;
use model::{Direction, Scalar, Type};
use runners::gpu::{self, Binding, Gpu, Sampler};
use runners::{Log, ROW};

use super::harness::{self, Dialect, TargetDialect};
use super::{Draw, Fault, Header, Outcome, PATIENCE, Side, TargetSide, run_in_browser};
use crate::Error;
use crate::case::Case;
use crate::slots::{Role, Slot};
use crate::subject::Subject;
use crate::tokens::{Token, declarations, edited, tokens};

const LANGUAGE: Language = Language::Wgsl;
/// Far above a library's own bindings.
const FIRST_BINDING: usize = 900;
/// The browser objects to the harness's sampler here, and not to the WGSL.
const FILTERED_DEPTH: &str = "TextureSampleType::Depth but used statically with a sampler";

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
    let $first = $block % $blocks * 4u;
    return vec4u($out[$first], $out[$first + 1u], $out[$first + 2u], $out[$first + 3u]);
}
";

pub struct Spelling;

impl Dialect for Spelling {
    fn leaf_type(&self, scalar: Scalar, width: u8) -> String {
        Type::with_width(scalar, width).wgsl()
    }

    fn read_leaf(&self, ty: &str, place: &str) -> String {
        format!("let $leaf: {ty} = {place};")
    }

    fn declare(&self, slot: &Slot, name: &str) -> String {
        format!("var {name}: {}", slot.ty.wgsl())
    }

    fn counting(&self, counter: &str, length: usize) -> String {
        format!("for (var {counter} = 0; {counter} < {length}; {counter}++)")
    }

    fn call(&self, case: &Case, variables: &[String]) -> String {
        let mut variables = variables.to_vec();
        for (variable, slot) in variables.iter_mut().zip(case.slots()) {
            if matches!(slot.role, Role::Argument(direction) if direction.writes()) {
                variable.insert(0, '&');
            }
        }
        harness::target_call(case, &variables)
    }

    fn procedure(&self, _: Option<&Case>, name: &str, body: &str) -> (String, String) {
        (format!("fn {name}() {{\n{body}}}\n"), name.to_owned())
    }

    fn parameter(&self, slot: &Slot, direction: Direction, name: &str) -> (String, String) {
        let ty = slot.ty.wgsl();
        match direction {
            Direction::In => (format!("{name}: {ty}"), name.to_owned()),
            _ => (format!("{name}: ptr<function, {ty}>"), format!("(*{name})")),
        }
    }

    fn define(&self, case: &Case, parameters: &str, body: &str) -> String {
        let result = case.result().map_or(String::new(), |slot| format!("-> {}", slot.ty.wgsl()));
        format!("fn {}({parameters}) {result} {{\n{body}}}\n", case.target_name)
    }
}

impl TargetDialect for Spelling {
    fn supply(&self, name: &str, ty: &Type, number: usize) -> String {
        let storage = match ty {
            Type::Opaque(_) => format!("@group(0) @binding({}) var", FIRST_BINDING + number),
            _ => "var<private>".to_owned(),
        };
        format!("{storage} {name}: {};", ty.wgsl())
    }
}

pub struct Wgsl {
    file: PathBuf,
    gpu: Gpu,
}

impl Wgsl {
    /// The last shader stays in `file`.
    pub fn start(file: PathBuf) -> Result<Wgsl, Error> {
        Ok(Wgsl { file, gpu: Gpu::start()? })
    }
}

impl Side for Wgsl {
    fn load(&mut self, subject: &Subject, cases: &[Case]) -> Result<(), Fault> {
        // The harness's own branches are uniform, but Tint cannot know that.
        let mut shader = "diagnostic(off, derivative_uniformity); ".to_owned();
        shader += &with_uniforms_as_variables(&subject.text);
        shader += &subject.named(&format!("\n{} $source: array<u32>;\n", gpu::INPUT));
        shader += &subject.named(&harness::fill_in(TEMPLATE, ROW, cases));
        shader += &harness::after_target(&Spelling, subject, cases);
        std::fs::write(&self.file, &shader).map_err(Error::from)?;

        let failed = |error| Fault::of_browser(LANGUAGE, error);
        self.gpu.set_limit(PATIENCE);
        let loaded = self.gpu.load(&shader, &bindings(subject, &shader, cases)).map_err(failed)?;
        loaded.map_err(|log| match log.contains(FILTERED_DEPTH) {
            true => Fault::Unchecked(
                "it samples a texture that it also compares with, which in WebGPU takes a sampler that does not blend".to_owned(),
            ),
            false => Fault::Rejected { language: LANGUAGE, log },
        })?;
        self.gpu.run(&Header::warm_up(), 1).map_err(failed)?;
        self.gpu.set_limit(subject.job.limit);
        Ok(())
    }

    fn run(&mut self, draw: &Draw) -> Result<Vec<Outcome>, Fault> {
        run_in_browser(draw, |input, pixels| self.gpu.run(input, pixels))
            .map_err(|error| Fault::of_browser(LANGUAGE, error))
    }
}

impl TargetSide for Wgsl {
    fn compile(&mut self, declarations: &str) -> Result<Result<(), Log>, Error> {
        Ok(self.gpu.compile(declarations)?)
    }

    fn complaint<'l>(&self, log_line: &'l str) -> Option<(usize, &'l str)> {
        let (place, message) = log_line.split_once(": error:")?;
        Some((place.split(':').next()?.parse().ok()?, message))
    }
}

/// Each sample has uniforms of its own, which the harness assigns.
fn with_uniforms_as_variables(text: &str) -> String {
    let (tokens, mut edits) = (tokens(text), Vec::new());
    for declaration in declarations(&tokens, LANGUAGE) {
        let is_space = |pair: &&[Token]| pair[0].text == "<" && pair[1].text == "uniform";
        if let Some(pair) = declaration.windows(2).find(is_space) {
            edits.push((declaration[0].span.start..pair[1].span.end, "var<private".to_owned()));
        }
    }
    edited(text, edits)
}

/// The cases' textures and samplers, where the text binds them.
fn bindings(subject: &Subject, shader: &str, cases: &[Case]) -> Vec<Binding> {
    let (tokens, mut bindings) = (tokens(shader), Vec::new());
    for declaration in declarations(&tokens, LANGUAGE) {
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
        let Some(found) = resources.find(|it| subject.named(&it.target_name) == name) else {
            continue;
        };
        let compares = found.ty.compares();
        let resource = match found.contents {
            Some(contents) => gpu::Resource::Texture(contents.texture()),
            None => gpu::Resource::Sampler(Sampler { is_linear: true, clamps: true, compares }),
        };
        bindings.push(Binding { group, binding, resource });
    }
    bindings
}

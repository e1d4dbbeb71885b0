//! The GLSL side: a fragment shader in Chromium's WebGL 2.

mod declarations;
mod drawing;

use std::collections::HashSet;
use std::time::Duration;

use model::program::Stage;
use model::{Scalar, Type};
use runners::gpu::Sampler;
use runners::{Compiled, Error, Gl, Lease, PRECISION, ROW, Runners};

use crate::harness::{HarnessDialect, Texts, fill_in};
use crate::plan::{Case, OpaqueValue, Slot};
use crate::port::derivatives::noted;
use crate::port::engine::{Api, Dispatcher, Tab, WebApi};
use crate::tokens::{DeclarationStyle, Token, TokenKind, edited, tokens};

/// The harness stands before the library, whose names and macros then cannot reach the builtins that it calls.
const TEMPLATE: &str = "\
uniform highp usampler2D $source;
out uvec4 $target;
uint $case, $mutant, $fill;
uint $in[{inputs}];
uint $out[{outputs} + 3];
float $float(uint $word) { return uintBitsToFloat($word); }
int $int(uint $word) { return int($word); }
uint $uint(uint $word) { return $word; }
bool $bool(uint $word) { return $word != 0u; }
uint $from_float(float $value) { return floatBitsToUint($value); }
uint $from_int(int $value) { return uint($value); }
uint $from_uint(uint $value) { return $value; }
uint $from_bool(bool $value) { return uint($value); }
uint $read(uint $at) { return texelFetch($source, ivec2($at % {row}, $at / {row}), 0).x; }
float $noted = 0.0;
float $note(float $place) { $noted = 0.75 * $noted + $place; return 1.0; }
void $call();
void main() {
    uint $x = uint(gl_FragCoord.x), $y = uint(gl_FragCoord.y), $lanes = $read({Lanes});
    uint $block = $y / 2u * ({row} / 2u) + $x / 2u;
    uint $inputs = $read({Inputs}), $blocks = ($read({Outputs}) + 3u) / 4u;
    uint $sample = min($block / $blocks, $read({Samples}) - 1u), $first = $block % $blocks * 4u;
    uint $start = {End} + ($sample * $lanes + ($y % 2u * 2u + $x % 2u) % $lanes) * $inputs;
    for (uint $i = 0u; $i < $inputs; $i++) $in[$i] = $read($start + $i);
    $case = $read({Case});
    $mutant = $read({Mutant});
    $fill = $read({Fill});
    $call();
    $target = uvec4($out[$first], $out[$first + 1u], $out[$first + 2u], $out[$first + 3u]);
    if (fwidth($noted) != 0.0) $target = uvec4({parted});
}
";

pub struct WebGl(pub &'static dyn registry::Dialect);

impl HarnessDialect for WebGl {
    fn leaf_type(&self, scalar: Scalar, width: u8) -> String {
        Type::with_width(scalar, width).to_string()
    }

    fn declare(&self, slot: &Slot, name: &str) -> String {
        let dimensions = slot.shape.dimensions(slot.ty.lengths().len());
        format!("{} {name}{dimensions}", slot.ty.innermost())
    }

    fn define(&self, case: &Case, parameters: &str, body: &str) -> String {
        let result = case.result().map_or("void".to_owned(), |slot| self.declare(slot, ""));
        format!("{result} {}({parameters}) {{\n{body}}}\n", case.target_name)
    }
}

impl DeclarationStyle for WebGl {
    fn ends_at_brace(&self, head: &[Token]) -> bool {
        head.last().is_some_and(|token| token.text == ")")
    }

    fn function_name(&self, declaration: &[Token]) -> Option<usize> {
        let open = declaration.iter().position(|token| ["(", "=", "{"].contains(&token.text))?;
        let follows_name = open >= 2 && declaration[open - 1].kind == TokenKind::Word;
        (declaration[open].text == "(" && follows_name).then(|| open - 1)
    }
}

impl WebApi for WebGl {
    fn api(&self) -> Api {
        Api { name: "WebGL 2", language: self.0, has_float_remainder: false, draws_like_gl: true }
    }

    fn instrument(&self, texts: &Texts) -> String {
        let (tokens, mut edits) = (tokens(&texts.tested), Vec::new());
        let must_stay = |text| text == "{" || matches!(Type::builtin(text), Some(Type::Opaque(_)));
        for declaration in self.declarations(&tokens) {
            if declaration[0].text == "uniform" && !declaration.iter().any(|it| must_stay(it.text))
            {
                edits.push((declaration[0].span.clone(), String::new()));
            }
        }
        let names = ["dFdx", "dFdy", "fwidth", "texture", "textureOffset", "textureProj"];
        noted(&edited(&texts.tested, edits), &texts.prefix, &names, ',')
    }

    fn shader(&self, texts: &Texts, instrumented: &str, cases: &[Case]) -> String {
        let harness = texts.named(&fill_in(TEMPLATE, ROW, cases));
        format!("{PRECISION}{harness}#line 1\n{instrumented}\n")
    }

    fn open<'r>(&self, runners: &'r Runners) -> Result<Box<dyn Tab + 'r>, Error> {
        Ok(Box::new(runners.gl()?))
    }
}

/// Binds each texture among the resources once. `name_of` gives its uniform's name from its target name.
fn set_textures<'r>(
    gl: &mut Gl,
    resources: impl Iterator<Item = &'r OpaqueValue>,
    name_of: impl Fn(&str) -> String,
) -> Result<(), Error> {
    let mut bound = HashSet::new();
    for OpaqueValue { target_name, contents, .. } in resources {
        if let Some(contents) = contents.filter(|_| bound.insert(target_name)) {
            gl.set_texture(&name_of(target_name), &contents.texture(), Sampler::LINEAR_CLAMP)?;
        }
    }
    Ok(())
}

impl Dispatcher for Lease<'_, Gl> {}

impl Tab for Lease<'_, Gl> {
    fn compile(&mut self, declarations: &str) -> Compiled {
        let shader = format!("{PRECISION}#line 1\n{declarations}\nvoid main() {{}}\n");
        Gl::compile(self, Stage::Pixel, &shader)
    }

    fn load(&mut self, shader: &str, texts: &Texts, cases: &[Case]) -> Compiled {
        let loaded = Gl::load(self, shader)?;
        if loaded.is_ok() {
            let resources = cases.iter().flat_map(|case| case.values.resources());
            set_textures(self, resources, |name| texts.named(name))?;
        }
        Ok(loaded)
    }

    fn run(&mut self, input: &[u32], pixels: usize) -> Result<Vec<u32>, Error> {
        Gl::run(self, input, pixels)
    }

    fn set_limit(&mut self, limit: Duration) {
        Gl::set_limit(self, limit);
    }
}

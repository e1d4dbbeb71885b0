//! The GLSL side: a fragment shader in Chromium's WebGL 2.

use std::collections::HashSet;
use std::path::PathBuf;

use model::options::Language;
use model::{Scalar, Type};
use runners::{Gl, PRECISION, ROW, Stage};

use super::harness::{self, Dialect, TargetDialect};
use super::{Draw, Fault, Header, Outcome, PATIENCE, Side, TargetSide, run_in_browser};
use crate::Error;
use crate::case::Case;
use crate::slots::Slot;
use crate::subject::Subject;
use crate::tokens::{declarations, edited, tokens};

const LANGUAGE: Language = Language::Glsl;

/// It stands before the library, whose names and macros cannot then reach the builtins that it calls.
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
}
";

pub struct Spelling;

impl Dialect for Spelling {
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

impl TargetDialect for Spelling {
    fn supply(&self, name: &str, ty: &Type, _: usize) -> String {
        let storage = if matches!(ty, Type::Opaque(_)) { "uniform highp " } else { "" };
        format!("{storage}{};", ty.declare(name))
    }
}

pub struct Glsl {
    file: PathBuf,
    gl: Gl,
}

impl Glsl {
    /// The last shader stays in `file`.
    pub fn start(file: PathBuf) -> Result<Glsl, Error> {
        Ok(Glsl { file, gl: Gl::start()? })
    }
}

impl Side for Glsl {
    fn load(&mut self, subject: &Subject, cases: &[Case]) -> Result<(), Fault> {
        let mut shader = PRECISION.to_owned();
        shader += &subject.named(&harness::fill_in(TEMPLATE, ROW, cases));
        shader += &format!("#line 1\n{}\n", with_uniforms_as_variables(&subject.text));
        shader += &harness::after_target(&Spelling, subject, cases);
        std::fs::write(&self.file, &shader).map_err(Error::from)?;

        let failed = |error| Fault::of_browser(LANGUAGE, error);
        self.gl.set_limit(PATIENCE);
        let loaded = self.gl.load(&shader).map_err(failed)?;
        loaded.map_err(|log| Fault::Rejected { language: LANGUAGE, log })?;
        let mut bound = HashSet::new();
        for resource in cases.iter().flat_map(|case| case.values.resources()) {
            if let Some(contents) =
                resource.contents.filter(|_| bound.insert(&resource.target_name))
            {
                let name = subject.named(&resource.target_name);
                self.gl.set_texture(&name, &contents.texture()).map_err(failed)?;
            }
        }
        self.gl.run(&Header::warm_up(), 1).map_err(failed)?;
        self.gl.set_limit(subject.job.limit);
        Ok(())
    }

    fn run(&mut self, draw: &Draw) -> Result<Vec<Outcome>, Fault> {
        run_in_browser(draw, |input, pixels| self.gl.run(input, pixels))
            .map_err(|error| Fault::of_browser(LANGUAGE, error))
    }
}

impl TargetSide for Glsl {
    fn compile(&mut self, declarations: &str) -> Result<Result<(), runners::Log>, Error> {
        let shader = format!("{PRECISION}#line 1\n{declarations}\nvoid main() {{}}\n");
        Ok(self.gl.compile(Stage::Fragment, &shader)?)
    }

    fn complaint<'l>(&self, log_line: &'l str) -> Option<(usize, &'l str)> {
        let (line, message) = log_line.strip_prefix("ERROR: 0:")?.split_once(':')?;
        Some((line.parse().ok()?, message))
    }
}

/// Each sample has uniforms of its own, which the harness assigns.
fn with_uniforms_as_variables(text: &str) -> String {
    let (tokens, mut edits) = (tokens(text), Vec::new());
    for declaration in declarations(&tokens, LANGUAGE) {
        let must_stay = |text| text == "{" || matches!(Type::builtin(text), Some(Type::Opaque(_)));
        if declaration[0].text == "uniform" && !declaration.iter().any(|it| must_stay(it.text)) {
            edits.push((declaration[0].span.clone(), String::new()));
        }
    }
    edited(text, edits)
}

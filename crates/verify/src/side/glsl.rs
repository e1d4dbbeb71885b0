//! The GLSL side: a fragment shader in Chromium's WebGL 2.

use std::path::PathBuf;
use std::time::Duration;

use model::{Scalar, Type};
use webgl::{Gl, PRECISION, ROW, Stage};

use super::harness::{self, Dialect};
use super::{Draw, Fault, Header, Outcome, PATIENCE, Side, TargetSide, run_in_browser};
use crate::Error;
use crate::case::{Case, Slot};
use crate::subject::Subject;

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

struct Spelling;

impl Dialect for Spelling {
    fn leaf_type(&self, scalar: Scalar, width: u8) -> String {
        Type::with_width(scalar, width).to_string()
    }

    fn declare(&self, slot: &Slot, name: &str) -> String {
        let dimensions = slot.shape.dimensions(slot.ty.lengths().len());
        format!("{} {name}{dimensions}", slot.ty.innermost())
    }

    fn call(&self, case: &Case, arguments: &[String]) -> String {
        format!("{}({})", case.target_name, arguments.join(", "))
    }
}

pub struct Glsl<'a> {
    subject: &'a Subject<'a>,
    file: PathBuf,
    gl: Gl,
    limit: Duration,
}

impl<'a> Glsl<'a> {
    /// The last shader stays in `file`.
    pub fn new(subject: &'a Subject<'a>, file: PathBuf, gl: Gl) -> Glsl<'a> {
        Glsl { subject, file, gl, limit: subject.job.limit }
    }
}

impl Side for Glsl<'_> {
    fn load(&mut self, cases: &[Case]) -> Result<(), Fault> {
        let subject = self.subject;
        let mut shader = PRECISION.to_owned();
        shader += &subject.named(&harness::fill_in(TEMPLATE, ROW, cases));
        shader += &format!("#line 1\n{}\n", subject.text);
        shader.extend(cases.iter().map(|case| &*case.extra_text));
        shader += &subject.named(&harness::calls(&Spelling, cases));
        std::fs::write(&self.file, &shader).map_err(Error::from)?;

        self.gl.set_limit(PATIENCE);
        self.gl.load(&shader)?.map_err(Fault::Rejected)?;
        self.gl.run(&Header::warm_up(), 1)?;
        self.gl.set_limit(self.limit);
        Ok(())
    }

    fn run(&mut self, draw: &Draw) -> Result<Vec<Outcome>, Fault> {
        Ok(run_in_browser(draw, |input, pixels| self.gl.run(input, pixels))?)
    }
}

impl TargetSide for Glsl<'_> {
    fn compile(&mut self, declarations: &str) -> Result<Result<(), webgl::Log>, Error> {
        let shader = format!("{PRECISION}#line 1\n{declarations}\nvoid main() {{}}\n");
        Ok(self.gl.compile(Stage::Fragment, &shader)?)
    }
}

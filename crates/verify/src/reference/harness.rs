//! The pixel shader around the HLSL.

use model::{Scalar, Type};

use crate::case::{Case, Slot};
use crate::shape::Field;
use crate::side::harness::{self, Dialect};
use crate::subject::Subject;

/// The pixels in a row of the reference's target.
pub const ROW: usize = 64;

/// It stands before the library. Each pixel has a status word, which `guard` writes, and its outputs.
///
/// The inputs are read before the library's statics get their values, so no parameter of `$main` can
/// say which pixel this is. `guard` makes the lane's index mean that.
const TEMPLATE: &str = "\
StructuredBuffer<uint> $source;
RWStructuredBuffer<uint> $target;
static const uint $mutant = 0u;
static uint $pixel = WaveGetLaneIndex();
static uint $fill = $source[{Fill}];
static uint $in[{inputs}];
static uint $out[{outputs}];
float $float(uint $word) { return asfloat($word); }
int $int(uint $word) { return asint($word); }
uint $uint(uint $word) { return $word; }
bool $bool(uint $word) { return $word != 0u; }
uint $from_float(float $value) { return asuint($value); }
uint $from_int(int $value) { return asuint($value); }
uint $from_uint(uint $value) { return $value; }
uint $from_bool(bool $value) { return $value ? 1u : 0u; }
uint $begin() {
    uint $x = $pixel % {row}, $y = $pixel / {row}, $lanes = $source[{Lanes}], $inputs = $source[{Inputs}];
    uint $sample = $y / 2u * ({row} / 2u) + $x / 2u;
    if ($sample >= $source[{Samples}]) return ~0u;
    uint $start = {End} + ($sample * $lanes + ($y % 2u * 2u + $x % 2u) % $lanes) * $inputs;
    for (uint $i = 0u; $i < $inputs; $i++) $in[$i] = $source[$start + $i];
    return $source[{Case}];
}
static uint $case = $begin();
void $call();
void $main() {
    $call();
    uint $outputs = $source[{Outputs}];
    for (uint $i = 0u; $i < $outputs; $i++) $target[$pixel * ($outputs + 1u) + 1u + $i] = $out[$i];
}
";

pub fn shader(subject: &Subject, cases: &[Case]) -> String {
    let mut before = harness::fill_in(TEMPLATE, ROW, cases);
    // Under another name, a function has no intrinsic to lose against.
    for name in cases.iter().flat_map(|case| &case.own_intrinsics) {
        before += &format!("#define {name} $own_{name}\n");
    }
    let (library, calls) = (&subject.source.text, harness::calls(&Spelling, cases));
    format!("{}{library}\n{}", subject.named(&before), subject.named(&calls))
}

struct Spelling;

impl Dialect for Spelling {
    fn leaf_type(&self, scalar: Scalar, width: u8) -> String {
        let name = scalar.name();
        match Type::with_width(scalar, width) {
            Type::Scalar(_) => name.to_owned(),
            _ => format!("{name}{width}"),
        }
    }

    fn read_leaf(&self, ty: &str, place: &str) -> String {
        format!("{ty} $leaf = ({ty}){place};")
    }

    fn declare(&self, slot: &Slot, name: &str) -> String {
        // Numbers stand for the lengths: the preprocessor has run, and a capacity's macro is gone.
        let (base, _) = slot.hlsl_type.split_once('[').unwrap_or((&slot.hlsl_type, ""));
        format!("{base} {name}{}", slot.shape.dimensions(slot.hlsl_type.matches('[').count()))
    }

    fn member<'f>(&self, field: &'f Field) -> &'f str {
        &field.hlsl
    }

    fn global(&self, slot: &Slot) -> String {
        format!("::{}", slot.name)
    }

    fn sees_columns(&self) -> bool {
        false
    }

    fn call(&self, case: &Case, arguments: &[String]) -> String {
        let call = &case.function.hlsl_call;
        match arguments {
            [object, rest @ ..] if case.function.has_self => {
                format!("{object}.{call}({})", rest.join(", "))
            }
            _ => format!("{call}({})", arguments.join(", ")),
        }
    }

    /// The parameters' types are spelled as seen from the function's namespace.
    fn procedure(&self, case: Option<&Case>, name: &str, body: &str) -> (String, String) {
        let (mut definition, mut name) = (format!("void {name}() {{\n{body}}}\n"), name.to_owned());
        for namespace in case.iter().flat_map(|case| &case.function.namespace).rev() {
            definition = format!("namespace {namespace} {{\n{definition}}}\n");
            if !namespace.is_empty() {
                name = format!("{namespace}::{name}");
            }
        }
        (definition, name)
    }
}

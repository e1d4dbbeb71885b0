//! The pixel shader around the HLSL.

use model::Scalar;

use super::uniforms::add_loaders;
use crate::harness::{self, HarnessDialect, Texts, stand_ins};
use crate::plan::{Case, Field, Slot, SlotRole};
use crate::tokens::unqualified;

/// The number of pixels in a row of the reference's target.
pub const ROW: usize = 64;

/// These functions turn a word of the input into a scalar.
pub const FROM_WORDS: &str = "\
float $float(uint $word) { return asfloat($word); }
int $int(uint $word) { return asint($word); }
uint $uint(uint $word) { return $word; }
bool $bool(uint $word) { return $word != 0u; }
";

/// The harness stands before the library. Each pixel has a status word, which `guard` writes, and its outputs.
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
{from_words}\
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

/// Writes the texts that stand before and after the library.
pub fn around(texts: &Texts, cases: &[Case]) -> [String; 2] {
    let mut before = harness::fill_in(TEMPLATE, ROW, cases).replace("{from_words}", FROM_WORDS);
    // Once renamed, the library's function cannot lose to the intrinsic of the same name.
    for name in cases.iter().flat_map(|case| &case.own_intrinsics) {
        before += &format!("#define {name} $own_{name}\n");
    }
    let mut after = stand_ins(texts.job, &HlslDialect);
    add_loaders(texts, [&mut before, &mut after], |uniform| {
        let mut body = String::new();
        for case in cases {
            for (slot, at) in case.placed(Slot::is_input) {
                if slot.role == SlotRole::Uniform && slot.name == uniform.hlsl_name {
                    let load = harness::load_uniform(&HlslDialect, slot, at);
                    body += &format!("if ($case == {}u) {{\n{load}}}\n", case.id);
                }
            }
        }
        body
    });
    for case in cases {
        for (argument, parameter) in case.values.arguments.iter().zip(&case.function.parameters) {
            let Some(holder) = &argument.holder else { continue };
            after += &in_namespaces(case, format!("{} {holder};\n", parameter.hlsl_type));
        }
    }
    after += &harness::calls(&HlslDialect, cases);
    [texts.named(&before), texts.named(&after)]
}

/// Puts the text in the function's namespace, from which its parameters' types are spelled.
fn in_namespaces(case: &Case, mut text: String) -> String {
    for namespace in case.function.namespace.iter().rev() {
        text = format!("namespace {namespace} {{\n{text}}}\n");
    }
    text
}

pub struct HlslDialect;

impl HarnessDialect for HlslDialect {
    fn leaf_type(&self, scalar: Scalar, width: u8) -> String {
        let name = scalar.name();
        if width == 1 { name.to_owned() } else { format!("{name}{width}") }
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

    fn cast(&self, hlsl_type: &str) -> String {
        format!("({hlsl_type})")
    }

    fn sees_columns(&self) -> bool {
        false
    }

    fn loads_uniforms(&self) -> bool {
        false
    }

    fn first_value(&self, case: &Case, slot: usize) -> String {
        let argument = case.values.arguments.iter().find(|argument| argument.slot == Some(slot));
        argument.and_then(|it| it.holder.as_ref()).map_or(String::new(), |it| format!(" = {it}"))
    }

    fn call(&self, case: &Case, variables: &[String]) -> String {
        let mut arguments = Vec::new();
        for argument in &case.values.arguments {
            arguments
                .extend(argument.slot.map(|slot| &*variables[slot]).or(argument.holder.as_deref()));
        }
        let call = &case.function.hlsl_call;
        match &arguments[..] {
            [object, rest @ ..] if case.function.has_self => {
                format!("{object}.{call}({})", rest.join(", "))
            }
            _ => format!("{call}({})", arguments.join(", ")),
        }
    }

    fn procedure(&self, case: Option<&Case>, name: &str, body: &str) -> (String, String) {
        let definition = format!("void {name}() {{\n{body}}}\n");
        let Some(case) = case else { return (definition, name.to_owned()) };
        let mut path: Vec<&str> = case.function.namespace.iter().map(String::as_str).collect();
        path.retain(|namespace| !namespace.is_empty());
        path.push(name);
        (in_namespaces(case, definition), path.join("::"))
    }

    fn define(&self, case: &Case, parameters: &str, body: &str) -> String {
        let (result, name) =
            (&case.function.hlsl_return_type, unqualified(&case.function.hlsl_name));
        in_namespaces(case, format!("{result} {name}({parameters}) {{\n{body}}}\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::ValueShape;

    #[test]
    fn a_uniform_of_an_enum_is_loaded_through_a_cast() {
        let mut slot = Slot {
            name: "mode".to_owned(),
            target_name: String::new(),
            role: SlotRole::Uniform,
            shape: ValueShape::Leaf(Scalar::Int, 1),
            narrowing: Default::default(),
            stored: None,
            hlsl_type: String::new(),
            ty: model::Type::INT,
        };
        slot.narrowing.hlsl_enum = Some("Mode".to_owned());
        let load = harness::load_uniform(&HlslDialect, &slot, 3);
        assert_eq!(load, "::mode = (Mode)int($int($in[3 + 0]));\n");
    }
}

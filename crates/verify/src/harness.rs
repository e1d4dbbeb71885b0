//! The shaders that call a batch of cases. Both read the same words: a [`Header`], then the samples.
//!
//! Whatever calls a builtin stands before the library, whose names and macros cannot then reach it.
//! In the templates, `$` stands for a prefix that the library does not use.

use std::fmt::Write;
use std::path::Path;

use model::{Direction, Scalar, Type};

use crate::case::{Case, Role};
use crate::shape::Shape;

/// The threads in one group of the compute shader.
pub const GROUP: usize = 64;

pub struct Header {
    /// Which of the batch's cases runs.
    pub case: usize,
    pub samples: usize,
    pub inputs: usize,
    pub outputs: usize,
    /// What `out` arguments hold before the call.
    pub fill: u32,
    /// How many loop iterations one sample of the HLSL may take.
    pub fuel: u32,
}

impl Header {
    pub fn before(&self, samples: &[Vec<u32>]) -> Vec<u32> {
        let sizes = [self.case, self.samples, self.inputs, self.outputs].map(|size| size as u32);
        [&sizes[..], &[self.fill, self.fuel], &samples.concat()].concat()
    }
}

/// It writes, for each sample, the fuel that is left and then the outputs.
const HLSL: &str = "\
[[vk::binding(0, 0)]] RWStructuredBuffer<uint> $source;
[[vk::binding(1, 0)]] RWStructuredBuffer<uint> $target;
static uint $fuel = 1u << 20;
static uint $fill;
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
void $call(uint $case);
[numthreads({group}, 1, 1)]
void $main(uint3 $thread : SV_DispatchThreadID) {
    uint $sample = $thread[0], $inputs = $source[2], $outputs = $source[3], $i;
    if ($sample >= $source[1]) return;
    for ($i = 0u; $i < $inputs; $i++) $in[$i] = $source[6u + $sample * $inputs + $i];
    $fill = $source[4];
    $fuel = $source[5];
    $call($source[0]);
    $target[$sample * ($outputs + 1u)] = $fuel;
    for ($i = 0u; $i < $outputs; $i++) $target[$sample * ($outputs + 1u) + 1u + $i] = $out[$i];
}
";

/// Each pixel makes the call and keeps four words of one sample's outputs.
const GLSL: &str = "\
uniform highp usampler2D $source;
out uvec4 $target;
uint $fill;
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
uint $read(uint $at) { return texelFetch($source, ivec2($at % {row}u, $at / {row}u), 0).x; }
void $call(uint $case);
void main() {
    uint $pixel = uint(gl_FragCoord.y) * {row}u + uint(gl_FragCoord.x);
    uint $inputs = $read(2u), $pixels = ($read(3u) + 3u) / 4u;
    uint $sample = min($pixel / $pixels, $read(1u) - 1u), $first = $pixel % $pixels * 4u;
    for (uint $i = 0u; $i < $inputs; $i++) $in[$i] = $read(6u + $sample * $inputs + $i);
    $fill = $read(4u);
    $call($read(0u));
    $target = uvec4($out[$first], $out[$first + 1u], $out[$first + 2u], $out[$first + 3u]);
}
";

pub fn hlsl(prefix: &str, entry: &Path, cases: &[Case]) -> String {
    // Under another name, a function has no intrinsic to lose against.
    let own = cases.iter().flat_map(|case| &case.own_intrinsics);
    let renames: String = own.map(|name| format!("#define {name} {prefix}own_{name}\n")).collect();
    let library = format!("{renames}#include \"{}\"", entry.display());
    Writer { prefix, is_hlsl: true, transposes: false, text: String::new() }
        .shader(HLSL, &library, cases)
}

pub fn glsl(prefix: &str, library: &str, transposes: bool, cases: &[Case]) -> String {
    let writer = Writer { prefix, is_hlsl: false, transposes, text: webgl::PRECISION.to_owned() };
    writer.shader(GLSL, &format!("#line 1\n{library}"), cases)
}

struct Writer<'a> {
    prefix: &'a str,
    is_hlsl: bool,
    /// The library's matrices are the transposes of those in the words.
    transposes: bool,
    text: String,
}

#[derive(Clone, Copy)]
enum Transfer {
    Load,
    Fill,
    Store,
}

impl Writer<'_> {
    fn line(&mut self, line: impl std::fmt::Display) {
        writeln!(self.text, "{line}").expect("a string takes any text");
    }

    fn shader(mut self, template: &str, library: &str, cases: &[Case]) -> String {
        let p = self.prefix;
        let most =
            |size: fn(&Case) -> usize| cases.iter().map(size).fold(1, usize::max).to_string();
        self.line(
            template
                .replace('$', p)
                .replace("{inputs}", &most(|case| case.inputs.len()))
                .replace("{outputs}", &most(|case| case.outputs.len()))
                .replace("{group}", &GROUP.to_string())
                .replace("{row}", &webgl::ROW.to_string()),
        );
        self.line(library);
        let calls: Vec<String> =
            cases.iter().enumerate().map(|(number, case)| self.case(number, case)).collect();
        self.line(format!("void {p}call(uint {p}case) {{"));
        for (number, call) in calls.iter().enumerate() {
            self.line(format!("if ({p}case == {number}u) {call}();"));
        }
        self.line("}");
        self.text
    }

    /// Writes a function that makes the call, and gives its name.
    fn case(&mut self, number: usize, case: &Case) -> String {
        let p = self.prefix;
        // The parameters' types are spelled as seen from the function's namespace.
        let namespaces = if self.is_hlsl { &case.function.namespace[..] } else { &[] };
        for namespace in namespaces {
            self.line(format!("namespace {namespace} {{"));
        }
        if !self.is_hlsl {
            self.line(&case.extra_glsl);
        }
        self.line(format!("void {p}case{number}() {{"));
        let variables: Vec<String> = (case.slots.iter().enumerate())
            .map(|(index, slot)| match &slot.role {
                Role::Static { .. } if self.is_hlsl => format!("::{}", slot.name),
                Role::Static { glsl_name } => glsl_name.clone(),
                _ => format!("{p}v{index}"),
            })
            .collect();

        let (mut at, mut result) = (0, String::new());
        for (slot, variable) in case.slots.iter().zip(&variables) {
            let (ty, dimensions) = if self.is_hlsl { &slot.hlsl_type } else { &slot.glsl_type };
            let declaration = format!("{ty} {variable}{dimensions}");
            match slot.role {
                Role::Argument(Direction::Out) => {
                    self.line(format!("{declaration};"));
                    self.transfer(Transfer::Fill, &slot.shape, variable, "0", 0);
                }
                Role::Argument(_) => {
                    self.line(format!("{declaration};"));
                    self.transfer(Transfer::Load, &slot.shape, variable, &at.to_string(), 0);
                    at += slot.shape.words();
                }
                Role::Result => result = format!("{declaration} = "),
                Role::Static { .. } => {}
            }
        }
        let arguments = &variables[..case.arguments().count()];
        let call = &case.function.hlsl_call;
        self.line(match arguments {
            _ if !self.is_hlsl => format!("{result}{}({});", case.glsl_name, arguments.join(", ")),
            [object, rest @ ..] if case.function.has_self => {
                format!("{result}{object}.{call}({});", rest.join(", "))
            }
            _ => format!("{result}{call}({});", arguments.join(", ")),
        });
        let mut at = 0;
        for (slot, variable) in case.slots.iter().zip(&variables).filter(|(s, _)| s.is_output()) {
            self.transfer(Transfer::Store, &slot.shape, variable, &at.to_string(), 0);
            at += slot.shape.words();
        }
        self.line("}".repeat(1 + namespaces.len()));
        let named = namespaces.iter().filter(|namespace| !namespace.is_empty());
        format!("{}{p}case{number}", named.map(|name| format!("{name}::")).collect::<String>())
    }

    /// Moves the value at `place` from or to the words from `at` on. `depth` counts the loops around.
    fn transfer(&mut self, transfer: Transfer, shape: &Shape, place: &str, at: &str, depth: usize) {
        let p = self.prefix;
        match shape {
            Shape::Leaf(scalar, width) => self.transfer_leaf(transfer, *scalar, *width, place, at),
            Shape::Matrix(ty, rows) if self.transposes => {
                self.line(format!("{{ {ty} {p}rows = transpose({place});"));
                self.transfer(transfer, rows, &format!("{p}rows"), at, depth);
                self.line(format!("{place} = transpose({p}rows); }}"));
            }
            Shape::Matrix(_, rows) => self.transfer(transfer, rows, place, at, depth),
            Shape::Array(element, length @ ..=4) => {
                for index in 0..*length {
                    let at = format!("{at} + {}", index * element.words());
                    self.transfer(transfer, element, &format!("{place}[{index}]"), &at, depth);
                }
            }
            Shape::Array(element, length) => {
                let i = format!("{p}i{depth}");
                self.line(format!("{{ for (int {i} = 0; {i} < {length}; {i}++) {{"));
                let at = format!("{at} + {i} * {}", element.words());
                self.transfer(transfer, element, &format!("{place}[{i}]"), &at, depth + 1);
                self.line("} }");
            }
            Shape::Struct(fields) => {
                let mut offset = 0;
                for field in fields {
                    let member = if self.is_hlsl { &field.hlsl } else { &field.glsl };
                    let (place, at) = (format!("{place}{member}"), format!("{at} + {offset}"));
                    self.transfer(transfer, &field.shape, &place, &at, depth);
                    offset += field.shape.words();
                }
            }
        }
    }

    /// Vectors move whole, since in HLSL one may be a matrix of one row or column.
    fn transfer_leaf(&mut self, how: Transfer, scalar: Scalar, width: u8, place: &str, at: &str) {
        let (p, name) = (self.prefix, scalar.name());
        let ty = Type::with_width(scalar, width);
        let ty = if self.is_hlsl { ty.hlsl() } else { ty.to_string() };
        let lanes = |lane: &dyn Fn(u8) -> String| (0..width).map(lane).collect::<Vec<_>>();
        self.line(match how {
            Transfer::Load => {
                let lanes = lanes(&|lane| format!("{p}{name}({p}in[{at} + {lane}])"));
                format!("{place} = {ty}({});", lanes.join(", "))
            }
            Transfer::Fill => {
                format!("{place} = {ty}({});", lanes(&|_| format!("{name}({p}fill)")).join(", "))
            }
            Transfer::Store => {
                let stores = lanes(&|lane| {
                    let index = if width == 1 { String::new() } else { format!("[{lane}]") };
                    format!("{p}out[{at} + {lane}] = {p}from_{name}({p}leaf{index});")
                });
                let cast = if self.is_hlsl { format!("({ty})") } else { String::new() };
                format!("{{ {ty} {p}leaf = {cast}{place}; {} }}", stores.join(" "))
            }
        });
    }
}

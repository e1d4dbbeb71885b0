//! Random code in the shapes that SPIRV-Cross writes has the same values before and after tidying.

use ir::evaluate::{self, Value};
use ir::{Forms, Literal};
use proptest::prelude::*;

use super::read;

const AROUND: &str = "float step_on(inout float x) { x = x * 0.5 + 1.0; return x - 3.0; }
    void mingle(inout vec2 v, inout int i) { v = v.yx + vec2(float(i), 1.0); i = (i + 1) & 1; }
    float f(inout float a, float b, inout vec3 v, inout int i)";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Float,
    Vector,
    Int,
    Bool,
}

impl Kind {
    fn name(self) -> &'static str {
        ["float", "vec3", "int", "bool"][self as usize]
    }

    /// `F`, `V`, `I` and `B` stand for operands of each kind. The first is a literal.
    #[rustfmt::skip]
    fn forms(self) -> &'static [&'static str] {
        match self {
            Kind::Float => &["1.5", "(F + F)", "(F * F)", "(F - F)", "(-F)", "V.y", "V[I & 1]", "float(I)", "dot(V, V)",
                "(B ? F : F)", "float(int(sign(F)))", "V[2u]"],
            Kind::Vector => &["vec3(2.0)", "(V + V)", "(V * vec3(F))", "vec3(F, F, F)", "V.zxy", "vec3(V.xy, float(I))",
                "clamp(V, vec3(F), vec3(9.0))", "vec3(ivec3(I))", "vec3(v.z, v.x, F)"],
            Kind::Int => &["1", "(I + I)", "(I * 3)", "(I << (34 & 31))", "int(B)", "int(uint(I))"],
            Kind::Bool => &["true", "(F < F)", "(I >= I)", "(!B)", "(I == I)", "any(lessThan(V, V))"],
        }
    }
}

/// Each choice takes a byte of the tape, so a shorter tape is a simpler function.
struct Writer {
    tape: std::vec::IntoIter<u8>,
    variables: Vec<(String, Kind)>,
    count: usize,
}

impl Writer {
    fn choose(&mut self, count: usize) -> usize {
        self.tape.next().map_or(0, |byte| usize::from(byte) % count)
    }

    fn kind(&mut self) -> Kind {
        [Kind::Float, Kind::Vector, Kind::Int, Kind::Bool][self.choose(4)]
    }

    /// Mostly a temporary's.
    fn name(&mut self) -> String {
        self.count += 1;
        format!("{}{}", if self.choose(4) == 3 { "named" } else { "_" }, self.count)
    }

    /// The newest is the likeliest, as in real code.
    fn variable(&mut self, kind: Kind) -> String {
        let mut names = Vec::from_iter(
            self.variables.iter().filter(|(_, own)| *own == kind).map(|(name, _)| name.clone()),
        );
        let back = self.choose(2) * self.choose(names.len());
        names.remove(names.len() - 1 - back)
    }

    fn value(&mut self, kind: Kind, depth: usize) -> String {
        if depth == 0 || self.choose(3) == 0 {
            return self.variable(kind);
        }
        let form = kind.forms()[self.choose(kind.forms().len())];
        self.fill(form, depth - 1)
    }

    fn fill(&mut self, form: &str, depth: usize) -> String {
        let mut text = String::new();
        for c in form.chars() {
            match c {
                'F' => text += &self.value(Kind::Float, depth),
                'V' => text += &self.value(Kind::Vector, depth),
                'I' => text += &self.value(Kind::Int, depth),
                'B' => text += &self.value(Kind::Bool, depth),
                '@' => text += &self.block(),
                other => text.push(other),
            }
        }
        text
    }

    fn block(&mut self) -> String {
        let outer = self.variables.len();
        let statements: Vec<String> = (0..self.choose(3)).map(|_| self.statement()).collect();
        self.variables.truncate(outer);
        statements.join("\n")
    }

    fn statement(&mut self) -> String {
        let (new, kind) = (self.name(), self.kind());
        let (ty, old, operand) =
            (kind.name(), self.variable(kind), ["F", "V", "I", "B"][kind as usize]);
        let [float, vector, int] =
            [Kind::Float, Kind::Vector, Kind::Int].map(|kind| self.variable(kind));
        let step = format!("{new} = {new} + 1;");
        let (form, declared) = match self.choose(14) {
            0 | 1 => (format!("{ty} {new} = {operand};"), Some(kind)),
            2 => (format!("{old} = {operand};"), None),
            3 => (format!("{float} = {float} + F;"), None),
            4 => (format!("vec3 {new} = V; {vector} = vec3({new}.y, {vector}.y, {new}.x);"), None),
            5 => (format!("float {new} = step_on({float});"), Some(Kind::Float)),
            6 => (
                format!("vec2 {new} = {vector}.zx; @ mingle({new}, {int}); {vector}.zx = {new};"),
                None,
            ),
            7 => (
                format!(
                    "float {new} = {vector}[{int} & 1]; step_on({new}); {vector}[{int} & 1] = {new};"
                ),
                None,
            ),
            8 => (
                format!(
                    "{ty} {new}; if (B) {{ @ {new} = {operand}; }} else {{ {new} = {operand}; }}"
                ),
                Some(kind),
            ),
            9 => (format!("bool {new} = false; if (B) {{ @ {new} = B; }}"), Some(Kind::Bool)),
            10 => (format!("int {new} = {int}; {int} = {new} + 1;"), Some(Kind::Int)),
            11 => ("if (B) { @ } else { @ } if (B) { return F; }".to_owned(), None),
            12 => {
                let body = format!("{{ @ }} if (B) {{ {step} continue; }} @ {step} continue;");
                (
                    format!(
                        "int {new} = 0; for (;;) {{ if ({new} < 2) {{ {body} }} else {{ break; }} }}"
                    ),
                    None,
                )
            }
            _ => (
                format!("int {new} = 0; for (;;) {{ {step} @ if ({new} > 1) {{ break; }} }}"),
                None,
            ),
        };
        let text = self.fill(&form, 2);
        self.variables.extend(declared.map(|kind| (new, kind)));
        text
    }
}

fn function(tape: Vec<u8>) -> String {
    let given = [
        ("_b", Kind::Float),
        ("a", Kind::Float),
        ("v", Kind::Vector),
        ("i", Kind::Int),
        ("c", Kind::Bool),
    ];
    let variables = given.map(|(name, kind)| (name.to_owned(), kind)).into();
    let mut writer = Writer { tape: tape.into_iter(), variables, count: 0 };
    let mut text = format!("{AROUND} {{\nfloat _b = b; bool c = a < 0.0;\n");
    while writer.tape.len() > 0 {
        text += &(writer.statement() + "\n");
    }
    text + &writer.fill("return F + V.x + float(I) + float(B); }", 0)
}

fn arguments(x: f32, i: i32) -> Vec<Value> {
    let vector = Value::Parts([x + 1.0, 2.0, -x].map(Value::float).into());
    vec![Value::float(x), Value::float(0.25), vector, Value::Scalar(Literal::Int(i))]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn tidying_changes_no_value(tape in prop::collection::vec(any::<u8>(), 0..300), has_forms in any::<bool>()) {
        let text = function(tape);
        let (module, before) = read(&text);
        let mut after = before.clone();
        let forms = if has_forms { Forms::ALL } else { Forms::default() };
        crate::run(&module, forms, &mut after, &mut |pass, code| {
            assert_eq!(ir::validate(&module, code), Ok(()), "after {pass}, of\n{text}")
        });
        for (x, i) in [(-1.5, 0), (0.75, 1), (3.0, 2)] {
            let [expected, got] = [&before, &after].map(|code| evaluate::call(&module, code, arguments(x, i)).unwrap());
            prop_assert_eq!(expected, got, "{}\nbecame\n{}", text, glsl::dump(&module, &after));
        }
    }
}

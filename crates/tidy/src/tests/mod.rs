//! Text in, text out. A local whose name starts with `_` is a temporary.

mod passes;
mod random;

use ir::{Forms, Function, Module};

use crate::{Context, Pass};

/// The module, and its last function.
fn read(text: &str) -> (Module, Function) {
    let module = lift::parse(text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    let (_, last) = module.functions.iter().last().unwrap();
    let mut function = last.clone();
    function
        .locals
        .iter_mut()
        .filter(|local| local.name.starts_with('_'))
        .for_each(|local| local.name.clear());
    (module, function)
}

/// The body, on one line.
fn written(module: &Module, function: &Function) -> String {
    assert_eq!(ir::validate(module, function), Ok(()));
    let text = glsl::dump(module, function);
    let (_, body) = text.strip_suffix('}').unwrap().split_once('{').unwrap();
    body.split_whitespace().collect::<Vec<_>>().join(" ")
}

const AROUND: &str = "float counter;
    float tick() { counter += 1.0; return counter; }
    float pure(float x) { return x; }
    void bump(inout vec2 v) { v += vec2(1.0); }
    void f(inout float a, float b, inout vec3 v, vec3 w, inout int i, uvec2 u, bool c, inout mat2 m, mat2 n)";

/// What one pass makes of a body, among the declarations of [`AROUND`].
fn after(pass: Pass, forms: Forms, body: &str) -> String {
    let (module, mut function) = read(&format!("{AROUND} {{ {body} }}"));
    pass(Context { module: &module, forms }, &mut function);
    written(&module, &function)
}

#[track_caller]
fn changes(pass: Pass, body: &str, expected: &str) {
    assert_eq!(after(pass, Forms::ALL, body), expected);
}

#[track_caller]
fn keeps(pass: Pass, body: &str) {
    changes(pass, body, body);
}

/// The change is made only for a target that allows its form.
#[track_caller]
fn changes_if_allowed(pass: Pass, body: &str, expected: &str) {
    changes(pass, body, expected);
    assert_eq!(after(pass, Forms::default(), body), body);
}

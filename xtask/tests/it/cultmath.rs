//! cultmath's GLSL, run in WebGL 2 against values that were worked out apart from it.
//!
//! `verify` cannot see a mistake in the HLSL or in dxc's front end, since both its sides share them.

use std::collections::BTreeSet;

use registry::Library;
use runners::{Gl, PRECISION};
use serde::Deserialize;

use crate::support::{self, Project};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    prelude: String,
    family: Vec<Family>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Family {
    name: String,
    method: String,
    tolerance: f64,
    cases: Vec<(String, Vec<f64>)>,
}

impl Family {
    /// A shader in which pixel n computes case n. A value of another width than expected does not compile.
    fn shader(&self, library: &str) -> String {
        let mut cases = String::new();
        for (index, (code, expected)) in self.cases.iter().enumerate() {
            let (setup, expression) = code.rsplit_once(';').unwrap_or(("", code));
            let components = ["x", "xy", "xyz", "xyzw"][expected.len() - 1];
            cases += &format!(
                "if (pixel == {index}) {{ {setup}; value.{components} = {expression}; }}\n"
            );
        }
        format!(
            "{PRECISION}{library}
             out uvec4 result;
             void main() {{
                 int pixel = int(gl_FragCoord.x);
                 vec4 value = vec4(0.0);
                 {cases}
                 result = floatBitsToUint(value);
             }}"
        )
    }

    fn mismatches(&self, gl: &mut Gl, library: &str) -> Vec<String> {
        if let Err(log) = gl.load(&self.shader(library)).unwrap() {
            return vec![format!("{}: {log}", self.name)];
        }
        let words = gl.run(&[], self.cases.len()).unwrap();
        let mut mismatches = Vec::new();
        for (index, (code, expected)) in self.cases.iter().enumerate() {
            let pixel = &words[4 * index..][..expected.len()];
            let actual: Vec<f32> = pixel.iter().copied().map(f32::from_bits).collect();
            let agrees = |(&actual, expected): (&f32, &f64)| {
                (f64::from(actual) - expected).abs() <= self.tolerance * expected.abs().max(1.0)
            };
            if !actual.iter().zip(expected).all(agrees) {
                mismatches.push(format!("{code} is {actual:?}, not {expected:?}. {}", self.method));
            }
        }
        mismatches
    }
}

#[test]
fn every_function_gives_its_known_values() {
    let table: Table =
        toml::from_str(&include_str!("cultmath.toml").replace('$', "cultmath_")).unwrap();
    let project = Project::example();
    project.run(&["glsl", "out"]).exits(0);
    let library = Library::from_json(&project.read("out/registry.json"), glsl::DIALECT).unwrap();

    let cases = || table.family.iter().flat_map(|family| &family.cases);
    let untested: BTreeSet<&String> =
        (library.functions.iter().map(|function| &function.hlsl_name))
            .filter(|name| !cases().any(|(code, _)| code.contains(&format!("{name}("))))
            .collect();
    assert!(untested.is_empty(), "cultmath.toml has no case for {untested:?}");

    let parts = library.parts.iter().map(|part| project.read(&format!("out/{}", part.file)));
    let glsl = parts.collect::<String>() + &table.prelude;
    let mut gl = support::gl();
    let mismatches: Vec<String> =
        table.family.iter().flat_map(|family| family.mismatches(&mut gl, &glsl)).collect();
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

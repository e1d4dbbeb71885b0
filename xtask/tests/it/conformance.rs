//! Runs the cases in `tests/cases`, whose README gives their format.

use std::path::Path;
use std::sync::Mutex;

use rayon::prelude::*;
use serde::Deserialize;
use webgl::{Expression, Gl, PRECISION, Stage};

use crate::support::{Project, workspace};

const CASES: &str = "xtask/tests/cases";
const TOLERANCE: f64 = 1e-5;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Expect {
    outcome: Due,
    #[serde(default)]
    flags: Vec<String>,
    mentions: Option<Mentions>,
    #[serde(default)]
    prelude: String,
    #[serde(default, rename = "call")]
    calls: Vec<Call>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Due {
    Translates,
    Refused,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Mentions {
    Text(String),
    Names(Vec<String>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Call {
    #[serde(default)]
    defines: String,
    #[serde(default)]
    setup: String,
    glsl: String,
    value: Vec<f64>,
}

#[test]
fn every_case_holds() {
    let filter = std::env::var("CASES").unwrap_or_default();
    let mut names: Vec<String> = std::fs::read_dir(workspace().join(CASES))
        .unwrap()
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_dir())
        .map(|entry| entry.file_name().into_string().unwrap())
        .filter(|name| filter.split(',').any(|piece| name.contains(piece)))
        .collect();
    names.sort();
    assert!(!names.is_empty(), "no case has {filter:?} in its name");

    let gl = Mutex::new(Gl::start().unwrap());
    let failures: Vec<String> = names
        .par_iter()
        .filter_map(|name| {
            let faults = faults(name, &gl).unwrap_or_else(|fault| vec![fault]);
            (!faults.is_empty()).then(|| format!("--- {name}\n{}", faults.join("\n")))
        })
        .collect();
    let (failed, all) = (failures.len(), names.len());
    assert!(failures.is_empty(), "{}\n{failed} of {all} cases failed", failures.join("\n"));
}

/// An error is a fault after which nothing more of the case can be checked.
fn faults(name: &str, gl: &Mutex<Gl>) -> Result<Vec<String>, String> {
    let project = Project::copy_of(&format!("{CASES}/{name}"));
    let expect = read_expect(&project.path("expect.toml"))?;
    let mut args = vec!["glsl", "out", "--entry", "lib.hlsl"];
    args.extend(expect.flags.iter().map(String::as_str));
    let outcome = project.run(&args);
    let said = &outcome.said;

    let status = i32::from(expect.outcome == Due::Refused);
    if outcome.status != Some(status) {
        return Err(format!("exit {:?} where {status} was due:\n{said}", outcome.status));
    }
    let mut faults = Vec::new();
    let absent = expect.mentions.as_ref().map(|mentions| mentions.absent_from(said));
    if let Some(absent) = absent.filter(|absent| !absent.is_empty()) {
        faults.push(format!("the output does not mention {}:\n{said}", absent.join(", ")));
    }
    if expect.outcome == Due::Refused {
        if !said.contains("lib.hlsl:") {
            faults.push(format!("the refusal names no line of lib.hlsl:\n{said}"));
        }
        if project.path("out/lib.glsl").exists() {
            faults.push("a refused build wrote lib.glsl".to_owned());
        }
        return Ok(faults);
    }

    let text = std::fs::read_to_string(project.path("out/lib.glsl")).map_err(|e| e.to_string())?;
    let registry: model::library::Library =
        serde_json::from_str(&project.read("out/registry.json")).map_err(|e| e.to_string())?;
    let mut gl = gl.lock().unwrap();
    let in_vertex = !registry.parts.iter().any(|part| part.fragment_only);
    for stage in [Stage::Fragment].into_iter().chain(in_vertex.then_some(Stage::Vertex)) {
        gl.compile(stage, &format!("{PRECISION}#line 1\n{text}\nvoid main() {{}}\n"))
            .map_err(|error| error.to_string())?
            .map_err(|log| format!("WebGL 2 rejects it in a {stage:?} shader:\n{log}"))?;
    }
    let library = format!("{text}\n{}", expect.prelude);
    faults.extend(expect.calls.iter().filter_map(|call| call.fault(&mut gl, &library)));
    Ok(faults)
}

fn read_expect(path: &Path) -> Result<Expect, String> {
    let text = std::fs::read_to_string(path).map_err(|error| format!("expect.toml: {error}"))?;
    let expect: Expect = toml::from_str(&text).map_err(|error| format!("expect.toml: {error}"))?;
    if expect.outcome == Due::Refused && !expect.calls.is_empty() {
        return Err("expect.toml: a refused library has no calls".to_owned());
    }
    match expect.calls.iter().find(|call| !(1..=4).contains(&call.value.len())) {
        Some(call) => Err(format!("expect.toml: {} needs one to four values", call.glsl)),
        None => Ok(expect),
    }
}

impl Mentions {
    fn absent_from(&self, said: &str) -> Vec<String> {
        match self {
            Mentions::Text(text) if said.contains(text) => Vec::new(),
            Mentions::Text(text) => vec![text.clone()],
            Mentions::Names(names) => {
                let is_quoted = |line: &&str| {
                    line.split_once('|').is_some_and(|(left, _)| left.trim().parse::<u32>().is_ok())
                };
                let words: Vec<&str> = said
                    .lines()
                    .filter(|line| !is_quoted(line))
                    .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'))
                    .collect();
                names.iter().filter(|name| !words.contains(&name.as_str())).cloned().collect()
            }
        }
    }
}

impl Call {
    fn fault(&self, gl: &mut Gl, library: &str) -> Option<String> {
        let Call { defines, setup, glsl, value } = self;
        let got = match gl.evaluate(library, Expression { defines, setup, glsl }) {
            Ok(Ok(got)) => got,
            Ok(Err(log)) => return Some(format!("{glsl} does not compile: {log}")),
            Err(error) => return Some(format!("{glsl}: {error}")),
        };
        let is_close = |(&got, &due): (&f32, &f64)| {
            let got = f64::from(got);
            got == due || (due.is_finite() && (got - due).abs() <= TOLERANCE * due.abs())
        };
        let got = &got[..value.len()];
        (!got.iter().zip(value).all(is_close)).then(|| format!("{glsl} is {got:?}, not {value:?}"))
    }
}

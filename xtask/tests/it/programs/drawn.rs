//! Draws each `draw-*` case of `xtask/tests/stages` in WebGL 2 and in WebGPU, as a host would from
//! the registry, and compares the pictures with those that were worked out by hand.

use std::path::Path;

use model::options::Language;
use model::{Scalar, Type};
use regex_lite::Regex;
use registry::{Port, Program};
use runners::Runners;
use runners::drawing::{Attribute, Drawing, Interface, Pictures};
use runners::texture::Texel;
use serde::Deserialize;

use super::registry_of;
use crate::support::{Project, workspace};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    outcome: String,
    entry: Option<String>,
    #[serde(default)]
    flags: Vec<String>,
    /// What the refusal says.
    #[serde(default)]
    mentions: String,
    /// Patterns that the WGSL has.
    #[serde(default)]
    present: Vec<String>,
    draw: Option<Draw>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Draw {
    program: String,
    /// The names of the WGSL's entry points.
    vertex: String,
    pixel: String,
    size: [u32; 2],
    vertices: u32,
    instances: Option<u32>,
    /// For each location, every vertex's components.
    #[serde(default)]
    attributes: Vec<Vec<f64>>,
    /// For each target, every pixel's components, top row first.
    pictures: Vec<Vec<f64>>,
    glsl_pictures: Option<Vec<Vec<f64>>>,
    depths: Option<Vec<f64>>,
}

#[test]
fn each_case_draws_its_pictures_in_both_targets() {
    let runners = Runners::new(env!("CARGO_BIN_EXE_shaderport"));
    let folders = std::fs::read_dir(workspace().join("xtask/tests/stages")).unwrap();
    let mut names: Vec<String> =
        folders.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| name.starts_with("draw-"));
    assert!(!names.is_empty());
    let mut faults = Vec::new();
    for name in names {
        let project = Project::copy_of(&format!("xtask/tests/stages/{name}"));
        let case: Case = toml::from_str(&project.read("expect.toml")).unwrap();
        for language in Language::ALL {
            let fault = check(&runners, &project, &case, language).err();
            faults.extend(fault.map(|fault| format!("{name} in {language}: {fault}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn check(
    runners: &Runners,
    project: &Project,
    case: &Case,
    language: Language,
) -> Result<(), String> {
    let (out, entry) = (language.extension(), case.entry.as_deref().unwrap_or("lib.hlsl"));
    let flags = case.flags.iter().map(String::as_str);
    let built = project.run(&Vec::from_iter([out, out, "--entry", entry].into_iter().chain(flags)));
    if case.outcome == "refused" {
        built.exits(1).says(&case.mentions).says(&format!("{entry}:"));
        return Ok(());
    }
    if built.status != Some(0) {
        return Err(built.said);
    }
    let (draw, library) = (case.draw.as_ref().unwrap(), registry_of(project, out, language));
    let program = library.programs.iter().find(|it| it.name == draw.program).unwrap();
    let [vertex, pixel] = [&program.vertex, &program.pixel].map(|shader| {
        project.read(Path::new(out).join(shader.file.as_ref().unwrap()).to_str().unwrap())
    });
    let (interface, drawing) = (interface_of(program), drawing_of(program, draw));
    let (pictures, wanted) = match language {
        Language::Glsl => {
            let mut gl = runners.gl().unwrap();
            gl.link(&vertex, &pixel).unwrap()?;
            let height =
                program.target_height.clone().map(|name| (name, vec![draw.size[1].into()]));
            gl.set_uniforms(height.as_slice()).unwrap();
            (gl.draw(&interface, &drawing), draw.glsl_pictures.as_ref().unwrap_or(&draw.pictures))
        }
        Language::Wgsl => {
            if let Some(lacking) =
                case.present.iter().find(|it| !Regex::new(it).unwrap().is_match(&pixel))
            {
                return Err(format!("it lacks {lacking}"));
            }
            let mut gpu = runners.gpu().unwrap();
            gpu.link([(&vertex, &draw.vertex), (&pixel, &draw.pixel)], &[], &interface).unwrap()?;
            (gpu.draw(&interface, &drawing), &draw.pictures)
        }
    };
    let Pictures { targets, depths } = pictures.map_err(|error| error.to_string())?;
    assert_eq!(targets.len(), wanted.len());
    for ((words, &texel), wanted) in targets.iter().zip(&interface.targets).zip(wanted) {
        compare(words, texel, wanted)?;
    }
    draw.depths.iter().try_for_each(|wanted| compare(&depths, Texel::Depth, wanted))
}

fn texel_of(ty: &Type) -> Texel {
    match ty.scalar() {
        Some(Scalar::Int) => Texel::Int,
        Some(Scalar::Uint) => Texel::Uint,
        _ => Texel::Float,
    }
}

fn interface_of(program: &Program) -> Interface {
    let attribute = |(location, port): (u32, &Port)| {
        assert_eq!(port.location, Some(location));
        Attribute {
            location,
            component: texel_of(&port.ty),
            width: port.ty.width().unwrap().into(),
        }
    };
    let targets = program.outputs.iter().filter(|port| port.location.is_some());
    Interface {
        attributes: (0..).zip(&program.attributes).map(attribute).collect(),
        targets: targets.map(|port| texel_of(&port.ty)).collect(),
        has_flat_values: program.varyings.iter().any(|port| port.flat),
    }
}

fn drawing_of(program: &Program, draw: &Draw) -> Drawing {
    assert_eq!(program.attributes.len(), draw.attributes.len());
    let mut words = Vec::new();
    for vertex in 0..draw.vertices as usize {
        for (port, numbers) in program.attributes.iter().zip(&draw.attributes) {
            let own = numbers.chunks(port.ty.width().unwrap().into()).nth(vertex).unwrap();
            words.extend(own.iter().map(|&number| match texel_of(&port.ty) {
                Texel::Float => (number as f32).to_bits(),
                _ => number as i64 as u32,
            }));
        }
    }
    Drawing {
        size: draw.size,
        vertices: draw.vertices,
        instances: draw.instances.unwrap_or(1),
        words,
    }
}

fn compare(words: &[u32], texel: Texel, wanted: &[f64]) -> Result<(), String> {
    let number = |&word: &u32| match texel {
        Texel::Float | Texel::Depth => f32::from_bits(word).into(),
        Texel::Int => word.cast_signed().into(),
        Texel::Uint => word.into(),
    };
    let got: Vec<f64> = words.iter().map(number).collect();
    let is_close =
        |(got, wanted): (&f64, &f64)| (got - wanted).abs() <= 1e-5 * wanted.abs().max(1.0);
    match got.len() == wanted.len() && got.iter().zip(wanted).all(is_close) {
        true => Ok(()),
        false => Err(format!("it draws {got:?}, not {wanted:?}")),
    }
}

//! Runs each `kernel-*` folder of `tests/stages`. Its `expect.toml` has Direct3D's bytes before and
//! after the dispatches, worked out from the HLSL.

use std::collections::BTreeMap;

use regex_lite::Regex;
use runners::gpu::Gpu;
use serde::Deserialize;

use super::{Built, Contents};
use crate::support::{Project, workspace};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Expect {
    /// `translates` or `refused`.
    outcome: String,
    entry: Option<String>,
    flags: Vec<String>,
    /// Patterns for what the build says, and for what the WGSL has and lacks.
    mentions: String,
    present: Vec<String>,
    absent: Vec<String>,
    /// Those that can run the case, for a runner that has more than Tint.
    engines: Vec<String>,
    uniforms: BTreeMap<String, Number>,
    dispatch: Vec<Dispatch>,
    resource: BTreeMap<String, Resource>,
}

#[derive(Deserialize)]
struct Dispatch {
    kernel: String,
    groups: [u32; 3],
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Resource {
    /// Zeros, where it is left out.
    before: Vec<Number>,
    after: Vec<Number>,
    any_order: bool,
    format: Option<String>,
    size: Vec<u32>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged)]
enum Number {
    Whole(i64),
    Float(f32),
}

impl Number {
    fn word(&self) -> u32 {
        match *self {
            Number::Whole(value) => value as u32,
            Number::Float(value) => value.to_bits(),
        }
    }
}

impl Expect {
    fn resource(&self, name: &str) -> Option<&Resource> {
        self.resource.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, it)| it)
    }

    fn contents(&self, name: &str, uniforms: &[&registry::Uniform]) -> Contents {
        let Some(Resource { before, after, format, size, .. }) = self.resource(name) else {
            let mut words = vec![0; 16];
            for uniform in uniforms {
                let offset = uniform.binding.as_ref().unwrap().placement.as_ref().unwrap().offset;
                words[offset as usize / 4] = self.uniforms[&uniform.hlsl_name].word();
            }
            return Contents { words, image: None };
        };
        let mut words = Vec::from_iter(before.iter().map(Number::word));
        words.resize(words.len().max(after.len()), 0);
        let size = [0, 1, 2].map(|axis| size.get(axis).copied().unwrap_or(1));
        Contents { words, image: format.clone().map(|format| (format, size)) }
    }
}

fn check(device: &mut Gpu, name: &str) -> Result<(), String> {
    let project = Project::copy_of(&format!("xtask/tests/stages/{name}"));
    let expect: Expect = toml::from_str(&project.read("expect.toml")).unwrap();
    let mut arguments =
        vec!["wgsl", "out", "--entry", expect.entry.as_deref().unwrap_or("lib.hlsl")];
    arguments.extend(expect.flags.iter().map(String::as_str));
    let (outcome, is_refused) = (project.run(&arguments), expect.outcome == "refused");
    let has = |text: &str, pattern: &String| Regex::new(pattern).unwrap().is_match(text);
    if outcome.status != Some(is_refused.into()) || !has(&outcome.own_words(), &expect.mentions) {
        return Err(format!(
            "the build exits with {:?}, and says:\n{}",
            outcome.status, outcome.said
        ));
    }
    if is_refused {
        return Ok(());
    }
    let built = Built::of(&project);
    let lacking = expect.present.iter().filter(|pattern| !has(&built.code, pattern));
    if let Some(pattern) =
        lacking.chain(expect.absent.iter().filter(|it| has(&built.code, it))).next()
    {
        return Err(format!("`{pattern}` does not hold of:\n{}", built.code));
    }
    let dispatches = Vec::from_iter(expect.dispatch.iter().map(|it| (&*it.kernel, it.groups)));
    let results =
        built.run(device, &dispatches, |name, uniforms| expect.contents(name, uniforms))?;
    let written = Vec::from_iter(expect.resource.iter().filter(|(_, it)| !it.after.is_empty()));
    assert!(!written.is_empty(), "{name} checks nothing");
    for (name, resource) in written {
        let found = results.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        let mut got = found.ok_or(format!("no kernel has a binding for {name}"))?.1.clone();
        let mut wanted = Vec::from_iter(resource.after.iter().map(Number::word));
        if resource.any_order {
            [&mut got, &mut wanted].into_iter().for_each(|words| words.sort_unstable());
        }
        if got != wanted {
            return Err(format!("{name} is {got:x?}, not {wanted:x?}:\n{}", built.code));
        }
    }
    Ok(())
}

#[test]
fn each_case_leaves_the_bytes_that_direct3d_does() {
    let folders = std::fs::read_dir(workspace().join("xtask/tests/stages")).unwrap();
    let mut names =
        Vec::from_iter(folders.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.retain(|name| name.starts_with("kernel-"));
    assert!(!names.is_empty());
    let mut device = crate::support::gpu();
    let fault = |name: &String| Some(format!("{name}: {}", check(&mut device, name).err()?));
    let faults = Vec::from_iter(names.iter().filter_map(fault));
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

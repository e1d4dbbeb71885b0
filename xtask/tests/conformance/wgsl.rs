//! A case's WGSL, on both Tint and naga.
//!
//! Each call is respelled as an HLSL function, and translated along with the library. Every function
//! of the result, called or not, becomes part of a pipeline on both compilers.

use std::collections::BTreeMap;

use libtest_mimic::Failed;
use model::options::Language;
use registry::Function;
use runners::Runners;
use runners::both::Shader;
use serde_json::Value;

use crate::build::{Build, Builds};
use crate::case::{Call, check_patterns};
use crate::{bindings, respell};

/// The name of a call's function is this, and then the call's number.
const CALL: &str = "case_call_";
/// A browser lets one shader bind 16 textures, and a call may have several.
const CALLS_WITH_TEXTURES: usize = 8;

pub fn check(builds: &Builds, runners: &Runners) -> Result<(), Failed> {
    let Some(plain) = builds.plain(Language::Wgsl)? else { return Ok(()) };
    let case = builds.case;
    let mut by_defines: BTreeMap<&str, Vec<Call>> = BTreeMap::from([("", Vec::new())]);
    for call in case.calls.iter().filter(|call| call.glsl_only.is_none()) {
        by_defines.entry(&call.defines).or_default().extend([call.clone(), call.at_run_time()]);
    }
    for (defines, calls) in by_defines {
        let own = (!calls.is_empty()).then(|| with_calls(builds, defines, &calls)).transpose()?;
        let build = own.as_ref().unwrap_or(plain);
        let text = build.text() + &case.wgsl.prelude;
        if defines.is_empty() {
            check_patterns(&text, &case.wgsl.present, &case.wgsl.absent)?;
        }
        // The pipelines below are of fragment shaders. The tests of kernels run such functions.
        let needs_kernel =
            |it: &Function| it.effects.reads_memory || it.effects.barriers || it.effects.waves;
        if calls.is_empty() && build.translation.library.functions.iter().any(needs_kernel) {
            return Ok(runners.gpu()?.compile(&text)??);
        }
        run(runners, build, &text, &calls)
            .map_err(|failed| format!("{}\n{text}", failed.message().unwrap_or_default()))?;
    }
    Ok(())
}

/// WGSL has no preprocessor, so a consumer's `defines` go to the build.
fn with_calls(builds: &Builds, defines: &str, calls: &[Call]) -> Result<Build, Failed> {
    let library =
        String::from_utf8_lossy(&std::fs::read(builds.project().path("lib.hlsl"))?).into_owned();
    // Unity heeds the keywords of an included file only if it is asked to.
    let has_keywords = library.contains("#pragma multi_compile");
    let mut hlsl =
        format!("#include{} \"lib.hlsl\"\n", if has_keywords { "_with_pragmas" } else { "" });
    for (number, call) in calls.iter().enumerate() {
        hlsl += &respell::function(&format!("{CALL}{number}"), call, &library);
    }
    builds.project().write("calls.hlsl", hlsl);
    let mut flags = vec!["--group=1".to_owned()];
    if builds.case.flags(Language::Wgsl).any(|flag| flag == "--only") {
        flags.push(format!("--only={CALL}*"));
    }
    for line in defines.lines().filter(|line| !line.trim().is_empty()) {
        let define = line.strip_prefix("#define ").ok_or("it needs `glsl_only`")?;
        flags.push(match define.split_once(' ') {
            Some((name, value)) => format!("-D{name}={}", value.replace("vec", "float")),
            None => format!("-D{define}"),
        });
    }
    builds.with(Language::Wgsl, "calls.hlsl", &flags).map_err(|failed| {
        format!("does a call need `hlsl`? {}", failed.message().unwrap_or_default()).into()
    })
}

fn run(runners: &Runners, build: &Build, text: &str, calls: &[Call]) -> Result<(), Failed> {
    let library = &build.translation.library;
    let registry: Value = serde_json::from_str(&library.to_json(wgsl::DIALECT))?;
    let uniforms = registry["uniforms"].as_array().map_or(&[][..], Vec::as_slice);
    let function = |number: usize| -> &Function {
        let is_it = |function: &&Function| function.hlsl_name == format!("{CALL}{number}");
        library.functions.iter().find(is_it).expect("the registry lists every function")
    };

    // Calls share a pipeline where they give the uniforms the same values.
    let numbers = Vec::from_iter(0..calls.len());
    let most = if uniforms.is_empty() { usize::MAX } else { CALLS_WITH_TEXTURES };
    let alike = numbers.chunk_by(|&a, &b| calls[a].uniforms == calls[b].uniforms);
    let mut groups: Vec<&[usize]> = alike.flat_map(|alike| alike.chunks(most)).collect();
    // The last pipeline also holds the functions that no call reaches, which may bind further textures.
    if groups.is_empty() || !uniforms.is_empty() {
        groups.push(&[]);
    }
    for (index, group) in groups.iter().enumerate() {
        let (mut shader, mut chosen) = (Shader::new(text), Vec::new());
        for function in group.iter().map(|&number| function(number)) {
            let name = function.target_name.as_ref().ok_or(format!("{:?}", function.reason))?;
            chosen.push(shader.add(format!(
                "return bitcast<vec4u>({name}(shaderport_zero, shaderport_position));"
            )));
        }
        if index + 1 == groups.len() {
            chosen.push(shader.call_everything(|name| name.contains(CALL))?.straight);
        }
        let given =
            group.first().map(|&number| bindings::of(uniforms, &calls[number])).transpose()?;
        shader.run(runners, &given.unwrap_or_default(), &chosen, |compiler, piece, words| {
            let Some(&number) = group.get(piece) else { return Ok(()) };
            let got: Vec<f32> = words.iter().map(|&word| f32::from_bits(word)).collect();
            let judged = calls[number].judge(&got);
            judged.map_err(|failed| {
                format!("on {compiler}, {}", failed.message().unwrap_or_default())
            })
        })?;
    }
    Ok(())
}

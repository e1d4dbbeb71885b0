//! A case's GLSL, in Chromium's WebGL 2.

use libtest_mimic::Failed;
use model::options::Language;
use model::program::Stage;
use runners::{PRECISION, Runners};

use crate::build::Builds;
use crate::case::{Call, check_patterns};
use crate::support::evaluate::{EvaluateGlsl, Expression};

pub fn check(builds: &Builds, runners: &Runners) -> Result<(), Failed> {
    let Some(build) = builds.plain(Language::Glsl)? else { return Ok(()) };
    let (case, text) = (builds.case, build.text());
    check_patterns(&text, &case.present, &case.absent)?;

    let (library, mut gl) = (format!("{text}\n{}", case.prelude), runners.gl()?);
    // The first call's `defines` may declare what the library leaves to its consumer.
    let defines = case.calls.first().map_or("", |call| &call.defines);
    let main = format!("gl_Position = vec4({});", case.vertex.as_deref().unwrap_or("0.0"));
    let mut stages = vec![(Stage::Pixel, "", "")];
    if case.vertex.is_some()
        || !build.translation.library.parts.iter().any(|part| part.fragment_only)
    {
        stages.push((Stage::Vertex, "#define SHADERPORT_VERTEX", &main));
    }
    for (stage, marker, main) in stages {
        let source = format!(
            "{PRECISION}{marker}\n{defines}\n#line 1\n{library}\nvoid main() {{ {main} }}\n"
        );
        gl.compile(stage, &source)?
            .map_err(|log| format!("WebGL 2 rejects it in a {stage:?} shader:\n{log}\n{text}"))?;
    }
    let calls: Vec<Call> =
        case.calls.iter().flat_map(|call| [call.clone(), call.at_run_time()]).collect();
    for calls in calls.chunk_by(|a, b| a.defines == b.defines && a.uniforms == b.uniforms) {
        let expressions: Vec<_> = (calls.iter())
            .map(|Call { defines, setup, glsl, .. }| Expression { defines, setup, glsl })
            .collect();
        let values = gl.evaluate_each(&library, &expressions, &calls[0].uniforms)?;
        let values = values.map_err(|log| format!("a call does not compile: {log}\n{text}"))?;
        calls.iter().zip(values).try_for_each(|(call, value)| call.judge(&value))?;
    }
    Ok(())
}

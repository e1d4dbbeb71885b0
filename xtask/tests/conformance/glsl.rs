//! A case's GLSL, in Chromium's WebGL 2.

use std::sync::{LazyLock, Mutex, PoisonError};

use libtest_mimic::Failed;
use runners::{Expression, Gl, PRECISION, Stage};

use crate::case::{Call, Case, check_patterns};

/// One browser serves every case.
static GL: LazyLock<Mutex<Gl>> = LazyLock::new(|| Mutex::new(Gl::start().unwrap()));

pub fn check(case: &Case) -> Result<(), Failed> {
    let project = case.project();
    if !case.translates(&project)? {
        return Ok(());
    }
    let text = project.read("out/lib.glsl");
    check_patterns(&text, &case.present, &case.absent)?;

    let library = format!("{text}\n{}", case.prelude);
    let gl = &mut GL.lock().unwrap_or_else(PoisonError::into_inner);
    // The first call's `defines` may declare what the library leaves to its consumer.
    let defines = case.calls.first().map_or("", |call| &call.defines);
    let main = format!("gl_Position = vec4({});", case.vertex.as_deref().unwrap_or("0.0"));
    let registry = registry::Library::from_json(&project.read("out/registry.json"), glsl::DIALECT)?;
    let mut stages = vec![(Stage::Fragment, "", "")];
    if case.vertex.is_some() || !registry.parts.iter().any(|part| part.fragment_only) {
        stages.push((Stage::Vertex, "#define SHADERPORT_VERTEX", &main));
    }
    for (stage, marker, main) in stages {
        let source = format!(
            "{PRECISION}{marker}\n{defines}\n#line 1\n{library}\nvoid main() {{ {main} }}\n"
        );
        gl.compile(stage, &source)?
            .map_err(|log| format!("WebGL 2 rejects it in a {stage:?} shader:\n{log}\n{text}"))?;
    }
    for call in &case.calls {
        run(gl, &library, call)?;
        run(gl, &library, &call.at_run_time())?;
    }
    Ok(())
}

fn run(gl: &mut Gl, library: &str, call: &Call) -> Result<(), Failed> {
    let Call { defines, setup, glsl, uniforms, .. } = call;
    let got = gl.evaluate_with(library, Expression { defines, setup, glsl }, uniforms)?;
    call.judge(&got.map_err(|log| format!("{glsl} does not compile: {log}"))?)
}

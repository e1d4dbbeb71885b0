//! Compiles the probes' shaders, and holds each result against its expectation.

use std::path::{Path, PathBuf};

use anyhow::Result;
use probes::judge;
use probes::report::Mismatch;
use rayon::prelude::*;

use super::Verdict;
use crate::context::Context;
use crate::exit::broken_tool;
use crate::package::Package;
use crate::tools::{Tool, Tools};

/// Starting glslang costs as much as compiling several shaders, so one run takes this many.
const BATCH: usize = 32;

pub struct ProbeShader<'a> {
    pub compiler: Tool,
    pub path: PathBuf,
    pub text: String,
    /// The errors that the shader must give. With none, it must compile.
    pub errors: &'a [String],
}

/// A verdict for each shader, in order.
pub fn all(
    context: &Context,
    package: &Package,
    folder: &Path,
    shaders: &[&ProbeShader],
) -> Result<Vec<Verdict>> {
    let mut wanted = vec![Tool::Dxc, Tool::Glslang];
    wanted.retain(|&tool| shaders.iter().any(|shader| shader.compiler == tool));
    let compilers = Compilers { tools: Tools::ensure(context, &wanted)?, package, folder };
    for shader in shaders {
        std::fs::write(&shader.path, &shader.text)?;
    }

    let (together, alone): (Vec<usize>, Vec<usize>) = (0..shaders.len()).partition(|&index| {
        shaders[index].compiler == Tool::Glslang && shaders[index].errors.is_empty()
    });
    let jobs: Vec<&[usize]> = together.chunks(BATCH).chain(alone.chunks(1)).collect();
    let mut verdicts = (jobs.into_par_iter())
        .flat_map(|job| {
            // Only success is read from a shared run, so no message can be laid to the wrong shader.
            let all_compile =
                job.len() > 1 && compilers.all_compile(job.iter().map(|&i| shaders[i]));
            let compilers = &compilers;
            job.par_iter().map(move |&index| {
                Ok((index, if all_compile { Ok(()) } else { compilers.one(shaders[index])? }))
            })
        })
        .collect::<Result<Vec<_>>>()?;
    verdicts.sort_by_key(|&(index, _)| index);
    Ok(verdicts.into_iter().map(|(_, verdict)| verdict).collect())
}

struct Compilers<'a> {
    tools: Tools,
    package: &'a Package,
    folder: &'a Path,
}

impl Compilers<'_> {
    fn all_compile<'a>(&self, shaders: impl Iterator<Item = &'a ProbeShader<'a>>) -> bool {
        let run = self.tools.run(Tool::Glslang, self.folder, shaders.map(|shader| &shader.path));
        run.is_ok_and(|output| output.status.success())
    }

    fn one(&self, shader: &ProbeShader) -> Result<Verdict> {
        let ProbeShader { compiler, path, errors: expected, .. } = shader;
        let mut arguments = vec![path.display().to_string()];
        if *compiler == Tool::Dxc {
            let dxil = path.with_extension("dxil").display().to_string();
            arguments.extend(["-T".into(), "lib_6_3".into(), "-Fo".into(), dxil]);
            arguments.extend(self.package.dxc_arguments());
        }
        let command = process::command_line(&self.tools.program(*compiler).command(&arguments));
        let fail = |reason, output| Mismatch {
            reason,
            output,
            reproduce: format!("reproduce: {command}"),
        };
        let output = match self.tools.run(*compiler, self.folder, &arguments) {
            Ok(output) => output,
            Err(error @ process::Error::TimedOut { .. }) => {
                return Ok(Err(fail(error.to_string(), String::new())));
            }
            Err(error) => return Err(broken_tool(error)),
        };

        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        let errors = match compiler {
            Tool::Dxc => crate::pipeline::dxc::error_texts(&said),
            _ => judge::glslang_errors(&said),
        };
        let verdict = match output.status.code() {
            None => Err(format!("{compiler} crashed ({})", output.status)),
            Some(code) => decide(&compiler.to_string(), (code != 0).then_some(&errors), expected),
        };
        Ok(verdict.map_err(|reason| fail(reason, said)))
    }
}

/// Judges what a compiler in this process said. The module is written to `path` only to show a failure.
pub fn linked(
    compiler: &str,
    error: Option<(usize, String)>,
    path: &Path,
    module: &str,
    expected: &[String],
) -> Verdict {
    let errors = error.as_ref().map(|(_, message)| vec![message.clone()]);
    decide(compiler, errors.as_ref(), expected).map_err(|reason| Mismatch {
        reason,
        output: error.map(|(line, message)| format!("{line}: {message}")).unwrap_or_default(),
        reproduce: match std::fs::write(path, module) {
            Ok(()) => format!("shader: {}", path.display()),
            Err(error) => format!("cannot write {}: {error}", path.display()),
        },
    })
}

/// Compares a compiler's errors with the expected ones. `errors` is None if the shader compiled.
fn decide(compiler: &str, errors: Option<&Vec<String>>, expected: &[String]) -> Result<(), String> {
    match (errors, expected.is_empty()) {
        (None, true) => Ok(()),
        (None, false) => Err(format!("it compiled, but must fail with {expected:?}")),
        (Some(_), true) => Err(format!("{compiler} rejects it")),
        (Some(errors), false) => judge::errors(expected, errors),
    }
}

//! Builds a Unity `.shader` file. Each pass is a text of its own, so each becomes a package of one
//! part and one program, which is built as any other. So does each variant, for a language that has
//! no preprocessor.

mod idle_sets;
mod join;
mod variants;

use anyhow::{Result, anyhow};
use containers::shaderlab::{self, GENERATED_CODE_HELP, LabShader, Pass, SubShader};
use model::Refusal;
use model::source::{File, Position, words};
use rayon::prelude::*;
use registry::Built;

use super::diagnostics::{Reporter, first_diagnostic, refuse, shown};
use super::reading::read_source;
use super::reading::unity::keywords::{live_pragmas, pragmas};
use super::switches::SETTING_LIMIT;
use super::{Setup, keywords};
use crate::manifest::Part;
use crate::package::{Excerpt, Package};
use crate::{backends, exit};

/// Whether the package's entry is a file of Unity's that has not been cut into its passes.
pub fn is_whole(package: &Package) -> bool {
    let manifest = &package.manifest;
    let is_unitys =
        ["shader", "shadergraph", "shadersubgraph"].iter().any(|it| manifest.entry_is(it));
    is_unitys && package.excerpt.is_none()
}

/// The passes of one `SubShader`, each with its variants.
#[derive(Default)]
pub struct Passes {
    pub builds: Vec<(Package, Built)>,
    warnings: Vec<String>,
}

struct ShaderBuilder<'b> {
    package: &'b Package,
    setup: Setup<'b>,
    /// The whole file, in the form that diagnostics take.
    files: [File; 1],
}

/// Builds the first `SubShader` that can be translated.
pub fn build(package: &Package, setup: Setup) -> Result<Built> {
    let (file, passes) = passes(package, setup)?;
    Ok(join::join(package, &file, passes))
}

pub fn passes(package: &Package, setup: Setup) -> Result<(File, Passes)> {
    let (manifest, path) = (&package.manifest, package.entry());
    let name = shown(package, &manifest.entry);
    if !manifest.entry_is("shader") {
        return Err(anyhow!(
            "{name}:1: Unity writes the code of a Shader Graph: {GENERATED_CODE_HELP}"
        ));
    }
    if manifest.parts.len() > 1 || !manifest.programs.is_empty() {
        return Err(exit::usage(format!(
            "{name} has its own parts and programs, one for each pass, so state none"
        )));
    }
    let text = read_source(&path, &name)?;
    let file = File { name: package.name_of(&process::real_path(&path)?), text, ..File::default() };
    let builder = ShaderBuilder { package, setup, files: [file] };
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let shader = shaderlab::parse(&builder.files[0].text, &stem)
        .map_err(|refusal| builder.refuse(&refusal))?;

    let (mut failures, mut warnings, count) = (Vec::new(), Vec::new(), shader.subshaders.len());
    for (number, subshader) in (1..).zip(&shader.subshaders) {
        match builder.subshader(&shader, subshader) {
            Ok(mut passes) => {
                let place = format!("{name}:{}", subshader.line);
                let chosen =
                    format!("note: SubShader {number} of {count} is translated, at {place}");
                warnings.extend((count > 1).then_some(chosen));
                passes.warnings.splice(0..0, warnings);
                let [file] = builder.files;
                return Ok((file, passes));
            }
            Err(error) if exit::is_refusal(&error) => {
                let why = first_diagnostic(&error);
                warnings.push(format!("warning: SubShader {number} is passed over: {why}"));
                failures.push(error);
            }
            Err(error) => return Err(error),
        }
    }
    Err(failures.swap_remove(0))
}

impl ShaderBuilder<'_> {
    fn refuse(&self, refusal: &Refusal) -> anyhow::Error {
        refuse(self.package, &self.files, [refusal])
    }

    /// Builds a `SubShader`'s passes. One is left out if it lacks its own vertex and fragment code,
    /// has another stage, or fails but is not needed for the picture. Any other failure fails the
    /// `SubShader`, unless the build keeps going.
    fn subshader(&self, shader: &LabShader, subshader: &SubShader) -> Result<Passes> {
        let (mut omitted, mut wanted) = (subshader.omitted.clone(), Vec::new());
        for pass in &subshader.passes {
            let package = self.package_of(shader, pass)?;
            match containers::unsupported_stage(&package.manifest.programs[0]) {
                Some(refusal) => omitted.push(refusal),
                None => wanted.push((pass, package)),
            }
        }
        // The first pass fills the cache with what the others share with it.
        let (first, rest) = wanted.split_at(wanted.len().min(1));
        let build = |(_, package): &(&Pass, Package)| self.pass(package);
        let mut results: Vec<_> = first.iter().map(build).collect();
        results.par_extend(rest.par_iter().map(build));

        let (mut all, mut errors) = (Passes::default(), Vec::new());
        let mut has_picture = false;
        for ((pass, _), result) in wanted.iter().zip(results) {
            match result {
                Ok(own) => {
                    has_picture |= !pass.is_auxiliary();
                    all.builds.extend(own.builds);
                    all.warnings.extend(own.warnings);
                }
                Err(error)
                    if exit::is_refusal(&error)
                        && (pass.is_auxiliary() || self.package.manifest.keep_going) =>
                {
                    let (name, why) = (&pass.name, first_diagnostic(&error));
                    all.warnings.push(format!("warning: the pass `{name}` is left out: {why}"));
                    errors.push(error);
                }
                Err(error) => return Err(error),
            }
        }
        // A shadow caster beside a surface shader is no translation of that shader.
        if all.builds.is_empty() || !has_picture && !omitted.is_empty() {
            return Err(errors.into_iter().next().unwrap_or_else(|| self.refuse(&omitted[0])));
        }
        let omitted: Vec<Refusal> = omitted.into_iter().map(containers::left_out).collect();
        let reporter = Reporter { package: self.package, verbose: true };
        all.warnings.push(reporter.warn(&self.files, omitted.iter()));
        Ok(all)
    }

    fn pass(&self, package: &Package) -> Result<Passes> {
        let setup = self.setup;
        let package = idle_sets::fixed(package, setup)?;
        let passes = match backends::of(setup.options.language).dialect.has_preprocessor() {
            true => {
                // A build that has no switch left would not say which sets are past the limit.
                let (_, warnings) = keywords::switches(&package, SETTING_LIMIT)?;
                let built = setup.build(&package);
                built.map(|built| Passes { builds: vec![(package.clone(), built)], warnings })
            }
            false => variants::build(&package, setup),
        };
        passes.map_err(|error| self.missing_function(&package).unwrap_or(error))
    }

    /// The error for a pragma that names a function which the pass lacks.
    fn missing_function(&self, package: &Package) -> Option<anyhow::Error> {
        let (program, reading) =
            (&package.manifest.programs[0], self.setup.preprocess(package).ok()?);
        let is_missing =
            |name: &&String| reading.code_words().flat_map(words).all(|it| it != *name);
        let name = [&program.vertex, &program.pixel].into_iter().find(is_missing)?;
        let pragmas = pragmas(package);
        let line = pragmas.iter().rfind(|pragma| pragma.arguments.first() == Some(name))?.line;
        let message = format!("this pass has no function called `{name}`");
        Some(self.refuse(&Refusal::new(message, Position { file: 0, line }, name)))
    }

    fn package_of(&self, shader: &LabShader, pass: &Pass) -> Result<Package> {
        let mut package = self.package.clone();
        let code = &pass.code;
        let is_early = pass.includes.iter().any(|block| block.first_line > code.first_line);
        package.excerpt = Some(Excerpt {
            text: pass.excerpt(&self.files[0].text),
            last_lines: is_early.then_some(code.first_line..=code.last_line),
            entry_points: Vec::new(),
        });
        let manifest = &mut package.manifest;
        manifest.defines.extend(pass.purpose_macro());
        // Unity's code adapts itself to the target's conventions through this macro.
        if backends::of(self.setup.options.language).counts_from_top {
            manifest.defines.push("UNITY_UV_STARTS_AT_TOP".to_owned());
        }
        let stages = ["surface", "vertex", "fragment", "geometry", "hull", "domain"];
        let pragmas = live_pragmas(&package, &stages, || self.setup.preprocess(&package));
        let program = pass.program(shader, &pragmas).map_err(|it| self.refuse(&it))?;
        if let Some(excerpt) = &mut package.excerpt {
            excerpt.entry_points = vec![program.vertex.clone(), program.pixel.clone()];
        }
        package.manifest.programs = vec![program];
        Ok(renamed(package, pass.name.clone()))
    }
}

/// Renames the package's one part and its one program.
fn renamed(mut package: Package, name: String) -> Package {
    let manifest = &mut package.manifest;
    let part = manifest.parts.pop().unwrap_or_default();
    manifest.parts = vec![Part { name: name.clone(), ..part }];
    manifest.programs[0].name = name;
    package
}

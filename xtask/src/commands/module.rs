//! `module`: what a bundler's plugin needs to import one file.

use std::path::PathBuf;

use anyhow::Result;
use driver::context::Context;
use driver::exit::Reported;
use driver::pipeline::Trace;
use driver::release::module;
use model::options::Language;
use serde_json::json;

use crate::arguments::{LibraryFlags, choice};

#[derive(clap::Args)]
#[command(
    args_override_self = true,
    after_help = "\
It prints one JSON object: the `inputs` that the build read or looked for, and either its `error` or
the module's `code`, `types` and `warnings`.

Examples:
  shaderport module Water.shader                 As GLSL, with the nearest manifest's options
  shaderport module noise.hlsl --target wgsl     As WGSL"
)]
pub struct Args {
    /// The file that is imported
    file: PathBuf,
    /// [default: the manifest's first target, or else glsl]
    #[arg(long, value_name = "LANGUAGE", value_parser = choice::<Language>(Language::NAMES))]
    target: Option<Language>,
    #[command(flatten)]
    flags: LibraryFlags,
}

pub fn run(context: &Context, args: Args) -> Result<()> {
    let trace = Trace::default();
    let built = module::package_of(&args.file, &trace).and_then(|package| {
        let package = args.flags.apply(package)?;
        let language = args.target.unwrap_or(package.manifest.languages()[0]);
        module::build(context, &package, language, &trace)
    });
    let inputs = trace.files();
    let inputs = Vec::from_iter(inputs.iter().map(|path| path.to_string_lossy()));
    let answer = match &built {
        Ok((module, warnings)) => {
            json!({ "inputs": inputs, "code": module.code, "types": module.types, "warnings": warnings })
        }
        Err(error) => json!({ "inputs": inputs, "error": format!("{error:#}") }),
    };
    println!("{answer}");
    built.map(drop).map_err(|error| error.context(Reported))
}

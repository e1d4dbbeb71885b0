//! `glsl` and `wgsl`: each translates the library, and writes, blesses or checks the result.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use model::options::Language;
use registry::{Built, Translation};

use crate::arguments::PackageArgs;
use crate::watch;
use driver::context::Context;
use driver::pipeline::{self, Trace};
use driver::{backends, committed, exit, output};

#[derive(clap::Args)]
pub struct Args {
    /// Where to write each part and registry.json [default: target/glsl or target/wgsl]
    #[arg(conflicts_with_all = ["bless", "check"])]
    outdir: Option<PathBuf>,
    /// Rewrite the committed files instead
    #[arg(long, conflicts_with = "check")]
    bless: bool,
    /// Write nothing, and fail with a diff if the committed files are stale
    #[arg(long)]
    check: bool,
    /// Build again whenever a source file or the manifest is saved
    #[arg(long)]
    watch: bool,
    /// Show where the time went
    #[arg(long)]
    timings: bool,
    #[command(flatten)]
    package: PackageArgs,
}

pub fn examples(language: Language) -> String {
    let name = language.extension();
    format!(
        "\
Examples:
  shaderport {name}                                     Build the package into target/{name}
  shaderport {name} out --entry noise.hlsl -I include   Translate one file and all it includes
  shaderport {name} --entry big.hlsl --keep-going       Leave out what cannot be translated
  shaderport {name} --bless --watch                     Rewrite the committed {language} on every save"
    )
}

pub fn run(context: &Context, args: Args, language: Language) -> Result<()> {
    let outdir =
        args.outdir.clone().unwrap_or_else(|| format!("target/{}", language.extension()).into());
    if args.package.entry.is_none()
        && outdir.is_file()
        && outdir.extension().is_some_and(|ending| ending == "hlsl" || ending == "hlsli")
    {
        return Err(exit::usage(format!(
            "OUTDIR is a folder to write to; to translate that file, pass `--entry {}`",
            outdir.display()
        )));
    }
    let run_once = |trace: &Trace| run_once(context, &args, language, &outdir, trace);
    if !args.watch {
        return run_once(&Trace::default());
    }
    // With no package there is nothing to watch.
    args.package.load()?;
    watch::repeat(context, run_once)
}

fn run_once(
    context: &Context,
    args: &Args,
    language: Language,
    outdir: &Path,
    trace: &Trace,
) -> Result<()> {
    let start = Instant::now();
    let package = args.package.load()?;
    trace.note_file(package.root.join(driver::manifest::FILE_NAME));
    let _working = driver::print::spinner::translating(context)?;
    let Built { translation, warnings } =
        pipeline::traced(context, &package, &pipeline::Options::of(language), trace)?;
    let destination = if args.bless || args.check { &package.root } else { outdir };
    context.report(&destination.join(language.extension()), &warnings)?;
    trace.time("write", || match (args.bless, args.check) {
        (true, _) => committed::bless(context, &package, &translation),
        (_, true) => committed::check(context, &package, &translation),
        _ => output::write_outdir(context, &package, outdir, &translation),
    })?;
    if !args.check {
        summarise(context, &translation, (!args.bless).then_some(outdir));
    }
    if args.timings {
        println!("{trace}\n{:<18} {:>9.1}", "elapsed", start.elapsed().as_secs_f64() * 1e3);
    }
    Ok(())
}

fn summarise(
    context: &Context,
    Translation { library, texts, .. }: &Translation,
    folder: Option<&Path>,
) {
    let width = library.parts.iter().map(|part| part.file.chars().count()).max().unwrap_or(0);
    context.say(format_args!("{:width$}  functions  names  lines    bytes  sha256", "part"));
    for (part, text) in library.parts.iter().zip(texts) {
        let own = library.functions.iter().filter(|function| function.part == part.name);
        let mut names: Vec<&String> =
            own.filter_map(|function| function.target_name.as_ref()).collect();
        let functions = names.len();
        names.sort_unstable();
        names.dedup();
        let (file, names, lines, bytes) =
            (&part.file, names.len(), text.lines().count(), text.len());
        context.say(format_args!(
            "{file:width$}  {functions:>9}  {names:>5}  {lines:>5}  {bytes:>7}  {}",
            part.sha256
        ));
    }
    let translated =
        library.functions.iter().filter(|function| function.target_name.is_some()).count();
    let place = folder.map(|folder| format!(" into {}", folder.display())).unwrap_or_default();
    let version = |tool: &str| library.toolchain.get(tool).map_or("", String::as_str);
    let (all, dxc, opt) = (library.functions.len(), version("dxc"), version("spirv-opt"));
    context.say(format_args!(
        "Translated {translated} of {all} functions{place}, with dxc {dxc} and spirv-opt {opt}."
    ));
    for program in library.programs.iter().filter(|it| it.status == registry::Status::Translated) {
        let [vertex, pixel] = [&program.vertex, &program.pixel].map(|shader| {
            let [entry, file] =
                [&shader.entry_point, &shader.file].map(|it| it.as_deref().unwrap_or_default());
            if shader.sha256.is_some() { file.to_owned() } else { format!("`{entry}` in {file}") }
        });
        context.say(format_args!("The program `{}` is {vertex} and {pixel}.", program.name));
    }
    let hidden =
        library.functions.iter().filter(|function| function.effects.needs_fragment()).count();
    let vertex_macro = backends::of(library.language).dialect.vertex_macro();
    if let Some(name) = vertex_macro.filter(|_| hidden > 0 && library.programs.is_empty()) {
        context.say(format_args!(
            "Only a fragment shader may hold {hidden} of them. A vertex shader defines {name} first, which hides those."
        ));
    }
}

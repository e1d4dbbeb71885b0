//! `init`: a manifest and starter probes for an HLSL file, tried out before they are written.

mod capacities;
mod starter;

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use probes::FILE_NAME as PROBES;
use registry::{Library, Status};

use crate::arguments::LibraryFlags;
use driver::context::Context;
use driver::exit::{self, usage};
use driver::files;
use driver::manifest::{self, HlslVersion};
use driver::package::Package;
use driver::pipeline::{self, Options, Trace};

const GITIGNORE: &str = ".gitignore";

#[derive(clap::Args)]
#[command(after_help = "\
Writes shaderport.toml and probes.toml into the current folder, and overwrites nothing. The
manifest records every flag. Git is told to ignore target/.

Examples:
  shaderport init shaders/Noise.hlsl
  shaderport init Terrain.hlsl -I include -D QUALITY=2")]
pub struct Args {
    /// The HLSL file that includes the whole library
    file: PathBuf,
    #[command(flatten)]
    flags: LibraryFlags,
}

pub fn run(context: &Context, args: Args) -> Result<()> {
    for name in [manifest::FILE_NAME, PROBES] {
        if Path::new(name).symlink_metadata().is_ok() {
            return Err(usage(format!("{name} already exists, and `init` overwrites nothing")));
        }
    }
    let asked = args.flags.apply(Package::of_entry(&args.file)?)?;
    let is_chosen = args.flags.hlsl_version.is_some() || asked.manifest.engine.is_some();
    let version = is_chosen.then_some(asked.manifest.hlsl_version);
    let (package, library) = settle(context, &asked, version)?;
    let suggested = capacities::find(context, &package, &library)?;

    let here = process::real_path(".")?;
    let mut written = vec![
        (manifest::FILE_NAME.into(), starter::manifest(&here, &package, &suggested)?.into_bytes()),
        (PROBES.into(), starter::probes(&library).into_bytes()),
    ];
    written.extend(ignoring_target()?.map(|text| (GITIGNORE.into(), text)));
    files::replace_all(&written)?;

    let translated = library.functions.iter().filter(|item| item.status == Status::Translated);
    context.say(format_args!(
        "Wrote {} and {PROBES}: {} of {} functions translate.",
        manifest::FILE_NAME,
        translated.count(),
        library.functions.len()
    ));
    if package.manifest.hlsl_version != asked.manifest.hlsl_version {
        eprintln!(
            "warning: it does not translate as HLSL 2021, so the manifest says hlsl-version = 2018"
        );
    }
    if package.manifest.keep_going != asked.manifest.keep_going {
        eprintln!("warning: it does not translate whole, so the manifest says keep-going = true");
    }
    for omission in omissions(&library) {
        eprintln!("warning: the GLSL leaves out {omission}");
    }
    for name in suggested {
        context.say(format_args!(
            "{name} could be a capacity, which consumers may define: see `capacities` in the manifest."
        ));
    }
    context.say("Next: `shaderport glsl`, `shaderport check` and `shaderport verify`.");
    Ok(())
}

/// Returns the `.gitignore` here with a line for `target/`, unless it has one.
fn ignoring_target() -> Result<Option<Vec<u8>>> {
    let mut bytes = match std::fs::read(GITIGNORE) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Vec::new(),
        bytes => bytes.with_context(|| format!("cannot read {GITIGNORE}"))?,
    };
    let text = String::from_utf8_lossy(&bytes).into_owned();
    if text.lines().any(|line| line.trim_matches(['/', ' ', '\u{feff}']) == "target") {
        return Ok(None);
    }
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    if !text.is_empty() && !text.ends_with('\n') {
        bytes.extend(line_end.bytes());
    }
    bytes.extend(format!("target/{line_end}").bytes());
    Ok(Some(bytes))
}

/// Finds the least change to the options with which the library translates. Failing that, the
/// error is the one for the options as they were asked for.
fn settle(
    context: &Context,
    asked: &Package,
    version: Option<HlslVersion>,
) -> Result<(Package, Library)> {
    let versions = version.map_or(vec![HlslVersion::V2021, HlslVersion::V2018], |only| vec![only]);
    let mut first_refusal = None;
    for keep_going in [false, true].into_iter().skip(usize::from(asked.manifest.keep_going)) {
        let mut built = Vec::new();
        for &version in &versions {
            let mut package = asked.clone();
            (package.manifest.hlsl_version, package.manifest.keep_going) = (version, keep_going);
            match try_build(context, &package)? {
                Ok(library) if !keep_going => return Ok((package, library)),
                Ok(library) => built.push((package, library)),
                Err(refusal) => first_refusal = first_refusal.or(Some(refusal)),
            }
        }
        if let Some(best) = built.into_iter().min_by_key(|(_, library)| omissions(library).len()) {
            return Ok(best);
        }
    }
    let refusal = format!("{:#}", first_refusal.expect("every attempt was refused"));
    bail!("{}\nThe library does not translate, so nothing was written.", refusal.trim_end())
}

/// Builds the package. The inner error is a refusal, which other options may avoid.
fn try_build(context: &Context, package: &Package) -> Result<Result<Library>> {
    match pipeline::traced(context, package, &Options::default(), &Trace::default()) {
        Err(error) if !exit::is_refusal(&error) => Err(error),
        built => Ok(built.map(|built| built.translation.library)),
    }
}

/// Returns each skipped function and constant, with its place and the reason.
fn omissions(library: &Library) -> Vec<String> {
    let functions = library.functions.iter().map(|f| (&f.hlsl_name, &f.file, f.line, &f.reason));
    let constants = library.constants.iter().map(|c| (&c.hlsl_name, &c.file, c.line, &c.reason));
    let describe = |(name, file, line, reason): (_, _, _, &Option<String>)| {
        Some(format!("{name} ({file}:{line}): {}", reason.as_ref()?))
    };
    functions.chain(constants).filter_map(describe).collect()
}

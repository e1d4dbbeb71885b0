//! One module for each command.

mod bench;
mod check;
mod ci;
mod completions;
mod dist;
mod fuzz;
mod init;
mod module;
mod package;
mod site;
mod tools;
mod translate;
mod verify;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches};
use model::options::Language;
use probes::Group;

use crate::workspace;
use driver::context::Context;
use driver::print;

const EXAMPLES: &str = "\
Exit status: 0 done; 1 the input was refused or a check failed; 2 wrong usage, manifest or
matrix; 3 a tool is missing or broken.

Examples:
  shaderport glsl out --entry noise.hlsl      Translate one file into out/noise.glsl
  shaderport wgsl out --entry noise.hlsl      The same, into out/noise.wgsl
  shaderport init noise.hlsl                  Start a package around it
  shaderport glsl --bless                     Rewrite the package's committed GLSL
  shaderport verify                           Run the HLSL and its translation, and compare
  shaderport verify --against port.glsl       Look for drift in a hand-written port";

#[derive(clap::Parser)]
#[command(name = "shaderport", version, about, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    context: Context,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Translate the HLSL library into GLSL ES 3.00
    #[command(after_help = translate::examples(Language::Glsl))]
    Glsl(translate::Args),
    /// Translate the HLSL library into WGSL
    #[command(after_help = translate::examples(Language::Wgsl))]
    Wgsl(translate::Args),
    /// Run every probe in probes.toml
    #[command(after_help = "Example:\n  shaderport check --filter vertex --junit probes.xml")]
    Check(check::Args),
    /// Run the probes of the group `consumers`
    #[command(after_help = "Example:\n  shaderport check-consumers")]
    CheckConsumers(check::Args),
    /// Run the probes of the group `capacity`
    #[command(after_help = "Example:\n  shaderport check-capacity --list")]
    CheckCapacity(check::Args),
    /// Run the probes of the group `refusals`
    #[command(after_help = "Example:\n  shaderport check-refusals")]
    CheckRefusals(check::Args),
    /// Run the probes of the group `shape`
    #[command(after_help = "Example:\n  shaderport check-shape")]
    CheckShape(check::Args),
    /// Run the HLSL and its translation on the same inputs, and compare
    #[command(after_help = "\
Examples:
  shaderport verify noise fbm                 Only the functions whose names hold one of these
  shaderport verify --against port.glsl       A hand-written port, in place of the translation")]
    Verify(verify::Args),
    // Vulkan runs in this command's process.
    #[command(hide = true)]
    VulkanServer { driver: std::path::PathBuf },
    /// Write a manifest and starter probes for an HLSL file
    Init(init::Args),
    /// Write npm, Cargo and Python archives of the library
    #[command(
        after_help = "Example:\n  shaderport package dist --entry noise.hlsl --target glsl --target wgsl"
    )]
    Package(package::Args),
    /// Print the JavaScript module that importing a file gives, for a bundler's plugin
    Module(module::Args),
    /// Write one HTML page that shows the library
    #[command(after_help = "Example:\n  shaderport site public")]
    Site(site::Args),
    /// Install the external tools that are missing, then list them all
    Tools(tools::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
    /// Measure build and verification times
    #[command(after_help = "Example:\n  cargo xtask bench --only edit")]
    Bench(bench::Args),
    /// Translate seeded random libraries, and verify them
    #[command(after_help = "Example:\n  cargo xtask fuzz --functions 1000 --seed 7 --target wgsl")]
    Fuzz(fuzz::Args),
    /// Run format, lints, tests, probes, drift check and verification
    Ci(ci::Args),
    /// Build an archive of shaderport itself
    #[command(after_help = "Example:\n  cargo xtask dist")]
    Dist(dist::Args),
}

/// The commands that work only in shaderport's own checkout.
const IN_CHECKOUT: [&str; 4] = ["bench", "ci", "dist", "fuzz"];

/// Runs the command that the arguments name.
pub fn run() -> Result<()> {
    match interface().try_get_matches() {
        Ok(matches) => Cli::from_arg_matches(&matches)?.run(),
        Err(wrong_usage) if wrong_usage.use_stderr() => with_tip(wrong_usage).exit(),
        Err(help) => {
            print::note(help.print());
            Ok(())
        }
    }
}

/// Adds a tip to the error for a flag such as `-o`, with which other compilers take their output.
fn with_tip(mut error: clap::Error) -> clap::Error {
    use clap::error::{ContextKind, ContextValue};
    let flags = ["-o", "-O", "-F", "--out", "--output", "--outdir", "--out-dir", "--output-dir"];
    if matches!(error.get(ContextKind::InvalidArg), Some(ContextValue::String(flag)) if flags.contains(&&**flag))
    {
        let tip = "OUTDIR is positional and takes no flag, as in `shaderport glsl out`";
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

/// The command line, as it is offered in the current folder.
pub fn interface() -> clap::Command {
    let is_outside = workspace::find_checkout().is_none();
    Cli::command().mut_subcommands(|command| {
        let is_useless = is_outside && IN_CHECKOUT.contains(&command.get_name());
        if is_useless { command.hide(true) } else { command }
    })
}

impl Cli {
    fn run(self) -> Result<()> {
        let context = &self.context;
        context.start_workers()?;
        match self.command {
            Command::Glsl(args) => translate::run(context, args, Language::Glsl),
            Command::Wgsl(args) => translate::run(context, args, Language::Wgsl),
            Command::Check(args) => check::run(context, args, None),
            Command::CheckConsumers(args) => check::run(context, args, Some(Group::Consumers)),
            Command::CheckCapacity(args) => check::run(context, args, Some(Group::Capacity)),
            Command::CheckRefusals(args) => check::run(context, args, Some(Group::Refusals)),
            Command::CheckShape(args) => check::run(context, args, Some(Group::Shape)),
            Command::Verify(args) => verify::run(context, args),
            Command::VulkanServer { driver } => Ok(runners::vulkan::serve(&driver)?),
            Command::Init(args) => init::run(context, args),
            Command::Package(args) => package::run(context, args),
            Command::Module(args) => module::run(context, args),
            Command::Site(args) => site::run(context, args),
            Command::Tools(args) => tools::run(context, args),
            Command::Completions(args) => completions::run(args),
            Command::Bench(args) => bench::run(context, args),
            Command::Fuzz(args) => fuzz::run(context, args),
            Command::Ci(args) => ci::run(context, args),
            Command::Dist(args) => dist::run(context, args),
        }
    }
}

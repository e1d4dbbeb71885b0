//! One module for each command.

mod bench;
mod check;
mod ci;
mod completions;
mod dist;
mod glsl;
mod init;
mod package;
mod site;
mod tools;
mod verify;

use anyhow::Result;
use probes::Group;

use crate::context::Context;

const EXAMPLES: &str = "\
Examples:
  shaderport glsl out --entry noise.hlsl      Translate one file into out/noise.glsl
  shaderport init noise.hlsl                  Start a package around it
  shaderport glsl --bless                     Rewrite the package's committed GLSL
  shaderport verify                           Run the HLSL and the GLSL, and compare
  shaderport verify --against port.glsl       Look for drift in a hand-written port

Exit status: 0 done; 1 the input was refused or a check failed; 2 wrong usage, manifest or
matrix; 3 a tool is missing or broken.";

#[derive(clap::Parser)]
#[command(name = "shaderport", version, about, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    context: Context,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Translate the HLSL library into GLSL ES 3.00
    Glsl(glsl::Args),
    /// Run every probe in probes.toml
    Check(check::Args),
    /// Run the probes of the group `consumers`
    CheckConsumers(check::Args),
    /// Run the probes of the group `capacity`
    CheckCapacity(check::Args),
    /// Run the probes of the group `refusals`
    CheckRefusals(check::Args),
    /// Run the probes of the group `shape`
    CheckShape(check::Args),
    /// Run the HLSL and the GLSL on the same inputs, and compare
    Verify(verify::Args),
    #[command(hide = true)]
    VulkanServer(verify::ServerArgs),
    /// Write a manifest and starter probes for an HLSL file
    Init(init::Args),
    /// Write npm, Cargo and Python archives of the library
    Package(package::Args),
    /// Write one HTML page that shows the library
    Site(site::Args),
    /// Install the external tools that are missing, then list them all
    Tools(tools::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
    /// Measure build and verification times (in shaderport's workspace)
    Bench(bench::Args),
    /// Run format, lints, tests, probes, drift check and verification (in shaderport's workspace)
    Ci(ci::Args),
    /// Build an archive of shaderport itself (in shaderport's workspace)
    Dist(dist::Args),
}

impl Cli {
    pub fn run(self) -> Result<()> {
        let context = &self.context;
        context.start_workers()?;
        match self.command {
            Command::Glsl(args) => glsl::run(context, args),
            Command::Check(args) => check::run(context, args, None),
            Command::CheckConsumers(args) => check::run(context, args, Some(Group::Consumers)),
            Command::CheckCapacity(args) => check::run(context, args, Some(Group::Capacity)),
            Command::CheckRefusals(args) => check::run(context, args, Some(Group::Refusals)),
            Command::CheckShape(args) => check::run(context, args, Some(Group::Shape)),
            Command::Verify(args) => verify::run(context, args),
            Command::VulkanServer(args) => verify::serve_vulkan(args),
            Command::Init(args) => init::run(context, args),
            Command::Package(args) => package::run(context, args),
            Command::Site(args) => site::run(context, args),
            Command::Tools(args) => tools::run(context, args),
            Command::Completions(args) => completions::run(context, args),
            Command::Bench(args) => bench::run(context, args),
            Command::Ci(args) => ci::run(context, args),
            Command::Dist(args) => dist::run(context, args),
        }
    }
}

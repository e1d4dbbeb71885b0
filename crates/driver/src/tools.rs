//! The external tools, as the commands use them.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Output;
use std::time::Duration;

use anyhow::Result;
pub use toolchain::Tool;
use toolchain::{Executable, Loudness, Settings};

use crate::context::Context;
use crate::exit;

pub struct Tools {
    programs: Vec<Executable>,
    limit: Duration,
    verbose: bool,
}

impl Tools {
    /// Finds the tools, and installs those that are missing.
    pub fn ensure(context: &Context, wanted: &[Tool]) -> Result<Tools> {
        let with_status = |error| match error {
            toolchain::Error::Setting(_) => exit::usage(error),
            toolchain::Error::Tool(_) => exit::broken_tool(error),
        };
        let mut settings = Settings::from_env().map_err(with_status)?;
        settings.loudness = Loudness { quiet: context.quiet, verbose: context.verbose };
        let programs = toolchain::ensure_all(&settings, wanted).map_err(with_status)?;
        Ok(Tools { programs, limit: settings.limit, verbose: context.verbose })
    }

    /// Runs a tool in `folder`, within the time limit. A failing status is not an error.
    pub fn run(
        &self,
        tool: Tool,
        folder: &Path,
        args: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Result<Output, process::Error> {
        self.run_within(self.limit, tool, folder, args)
    }

    /// Runs a tool that should be brief, within `limit` or the general time limit, whichever is shorter.
    pub fn run_within(
        &self,
        limit: Duration,
        tool: Tool,
        folder: &Path,
        args: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Result<Output, process::Error> {
        let mut command = self.program(tool).command(args);
        command.current_dir(folder);
        if self.verbose {
            eprintln!("$ {}", process::command_line(&command));
        }
        process::run(command, limit.min(self.limit)).map_err(|error| match error {
            process::Error::TimedOut { limit, .. } => {
                process::Error::TimedOut { program: tool.to_string(), limit }
            }
            other => other,
        })
    }

    /// The tool's version in short form, such as `2026.4`.
    pub fn version(&self, tool: Tool) -> &str {
        &self.program(tool).version
    }

    pub fn program(&self, tool: Tool) -> &Executable {
        let found = self.programs.iter().find(|program| program.tool == tool);
        found.unwrap_or_else(|| panic!("{tool} was not among the tools asked for"))
    }
}

#[cfg(test)]
mod tests {
    use crate::pipeline::{CROSS_FLAGS, OPT_FLAGS, VAL_FLAGS};

    /// Most machines never compile `spirv-tools.cpp`, so no other test would notice a flag that it lacks.
    #[test]
    fn our_own_command_lines_know_every_flag_of_the_pipeline() {
        let mains = [
            include_str!("../../toolchain/mains/spirv-tools.cpp"),
            include_str!("../../toolchain/mains/spirv-cross.cpp"),
        ];
        for (main, flags) in
            mains.iter().zip([[&VAL_FLAGS[..], &OPT_FLAGS].concat(), CROSS_FLAGS.into()])
        {
            for flag in flags.iter().filter(|word| word.starts_with('-')) {
                assert!(
                    main.contains(&format!("\"{}\"", flag.split('=').next().unwrap())),
                    "{flag}"
                );
            }
        }
    }
}

//! The tools and the progress bar that the `verify` crate is given.

use std::io::IsTerminal;
use std::path::Path;
use std::process::Output;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::Result;
use indicatif::ProgressBar;

use crate::context::Context;
use crate::exit;
use crate::package::Package;
use crate::tools::{Tool, Tools};

pub struct Toolbox<'a> {
    package: &'a Package,
    tools: Tools,
    /// How long one run of a tool may take.
    limit: Duration,
    bar: ProgressBar,
    /// Without a terminal, progress is a line for each quarter. This counts those printed.
    quarters: Option<AtomicUsize>,
}

impl<'a> Toolbox<'a> {
    pub fn new(context: &Context, package: &'a Package, limit: Duration) -> Result<Toolbox<'a>> {
        let (shown, is_terminal) = (!context.quiet, std::io::stderr().is_terminal());
        Ok(Toolbox {
            package,
            // A tool gets half the limit, since one that hangs does so twice: on the batch, then on
            // the function.
            limit: (limit / 2).max(Duration::from_secs(5)),
            tools: Tools::ensure(context, &[Tool::Dxc, Tool::Glslang, Tool::DxilToSpirv])?,
            bar: if shown { ProgressBar::no_length() } else { ProgressBar::hidden() },
            quarters: (shown && !is_terminal).then(AtomicUsize::default),
        })
    }

    /// Clears the progress bar, and gives an error its exit status.
    pub fn finish<T>(&self, result: Result<T, verify::Error>) -> Result<T> {
        self.bar.finish_and_clear();
        result.map_err(|error| match error {
            verify::Error::Usage(_) => exit::usage(error),
            verify::Error::Tool(_) => exit::broken_tool(error),
            verify::Error::Refused(_) | verify::Error::Io(_) => anyhow::anyhow!("{error}"),
        })
    }
}

impl verify::Services for Toolbox<'_> {
    fn run(
        &self,
        tool: verify::Tool,
        folder: &Path,
        arguments: &[&str],
    ) -> Result<Output, process::Error> {
        let manifest = &self.package.manifest;
        let (tool, own) = match tool {
            verify::Tool::Dxc => (Tool::Dxc, vec!["-HV".to_owned(), manifest.hlsl_version.year()]),
            verify::Tool::DxilToSpirv => (Tool::DxilToSpirv, Vec::new()),
            verify::Tool::Glslang => {
                let macros = manifest.defines.iter().map(|define| {
                    format!("-D{define}{}", if define.contains('=') { "" } else { "=1" })
                });
                (Tool::Glslang, macros.collect())
            }
        };
        let all = own.iter().map(String::as_str).chain(arguments.to_vec());
        self.tools.run_within(self.limit, tool, folder, all)
    }

    fn progress(&self, done: usize, total: usize) {
        self.bar.set_length(total as u64);
        self.bar.set_position(done as u64);
        let quarter = 4 * done / total.max(1);
        if let Some(printed) = &self.quarters
            && printed.fetch_max(quarter, Ordering::Relaxed) < quarter
            && done < total
        {
            eprintln!("verified {done} of {total}");
        }
    }
}

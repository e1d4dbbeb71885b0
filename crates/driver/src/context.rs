//! The flags that every command takes, and what follows from them.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::Path;

use crate::pipeline::Cache;

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Context {
    /// Print only errors, warnings and results
    #[arg(long, short, global = true, conflicts_with = "verbose")]
    pub quiet: bool,
    /// Print each tool's command line
    #[arg(long, short, global = true)]
    pub verbose: bool,
    /// Keep the files of every stage, and say where they are
    #[arg(long, global = true)]
    pub keep_temps: bool,
    /// How many jobs run at once [default: one for each core]
    #[arg(long, short, global = true, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Neither read nor write the build cache
    #[arg(long, global = true)]
    pub no_cache: bool,
}

impl Context {
    /// Sizes the pool on which all parallel work runs.
    pub fn start_workers(&self) -> Result<(), rayon::ThreadPoolBuildError> {
        // Syntax trees are walked by recursion, and a library's chain of calls can be of any depth.
        const STACK_BYTES: usize = 256 << 20;
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs.map_or(0, NonZeroUsize::get))
            .stack_size(STACK_BYTES)
            .build_global()
    }

    /// Prints a build's warnings, and those of its notes that the last build into `destination` did
    /// not have. A note is one line. `--quiet` prints none of them, and `--verbose` all.
    pub fn report(&self, destination: &Path, diagnostics: &str) -> anyhow::Result<()> {
        let is_note = |line: &&str| line.starts_with("note: ");
        let notes: Vec<&str> = diagnostics.lines().filter(is_note).collect();
        let cache = Cache::lasting(self)?;
        let key =
            cache.key("notes", [std::path::absolute(destination)?.as_os_str().as_encoded_bytes()]);
        let told: Vec<String> = cache.get(&key).unwrap_or_default();
        if !self.quiet && told != notes {
            cache.put(&key, &notes);
        }
        let is_due = |line: &&str| {
            !is_note(line) || self.verbose || !self.quiet && told.iter().all(|old| old != line)
        };
        let lines: Vec<&str> = diagnostics.lines().filter(is_due).collect();
        if lines.iter().any(|line| !line.is_empty()) {
            eprintln!("{}\n", lines.join("\n"));
        }
        Ok(())
    }

    /// Makes a scratch folder. With `--keep-temps` it stays, and its path is printed after `notice`.
    pub(crate) fn scratch(&self, notice: &str) -> std::io::Result<process::Scratch> {
        let scratch = process::Scratch::new()?;
        if self.keep_temps {
            eprintln!("{notice} {}", scratch.keep().display());
        }
        Ok(scratch)
    }

    /// Prints a line of progress or summary, unless `--quiet`.
    pub fn say(&self, line: impl Display) {
        if !self.quiet {
            println!("{line}");
        }
    }
}

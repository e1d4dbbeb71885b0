//! One shard through dxc, spvedit, SPIRV-Tools and SPIRV-Cross.

use std::fs;
use std::path::Path;
use std::process::Output;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use model::shard::Symbols;
use serde::{Deserialize, Serialize};
use wrappers::{Remark, RewriteError, Rewriter, Shard};

use super::Trace;
use super::dxc::{dxc_errors, unset_warnings};
use super::failure::Failure;
use crate::exit;
use crate::manifest::HlslVersion;
use crate::tools::{Tool, Tools};

/// Without `-fcgl`, one derivative can make dxc inline the whole module. `-Vd` leaves validation
/// to spirv-val, after `spvedit` has mended what it can.
pub const DXC_FLAGS: [&str; 7] =
    ["-T", "lib_6_3", "-spirv", "-fspv-target-env=universal1.5", "-Od", "-fcgl", "-Vd"];
/// The tree is the one from which dxc makes DXIL, in a shader model that has every intrinsic.
const DUMP_FLAGS: [&str; 4] = ["-T", "lib_6_8", "-ast-dump", "-Wuninitialized"];
pub const VAL_FLAGS: [&str; 3] = ["--target-env", "spv1.5", "--before-hlsl-legalization"];
/// spirv-val sees the same file, so spirv-opt need not validate it again.
pub const OPT_FLAGS: [&str; 4] = [
    "--target-env=spv1.5",
    "--skip-validation",
    "--eliminate-local-single-store",
    "--eliminate-dead-code-aggressive",
];
/// This dialect has textures apart from samplers, named specialization constants and every builtin
/// that HLSL needs. The targets lower it, and restore NaN checks where they are wanted.
pub const CROSS_FLAGS: [&str; 5] =
    ["--es", "--version", "310", "--vulkan-semantics", "--relax-nan-checks"];

/// The copy of a shard that is compiled before it is known to need no rewriting.
const GUESS: &str = "1-guess.hlsl";
/// dxc may hang on what the rewriting would have taken out.
const GUESS_LIMIT: Duration = Duration::from_secs(2);

#[derive(Serialize, Deserialize)]
pub struct Crossed {
    pub glsl: String,
    pub symbols: Symbols,
    pub warnings: Vec<Remark>,
}

pub struct Rewritten {
    /// The name of the file to compile.
    source: String,
    warnings: Vec<Remark>,
    is_changed: bool,
}

pub fn failure_text(tool: Tool, output: &Output) -> String {
    let said = String::from_utf8_lossy(&output.stderr);
    match (output.status.code(), said.lines().find(|line| !line.trim().is_empty())) {
        (Some(_), Some(line)) => {
            let line = line.trim_start_matches("error: ").trim_start_matches("fatal error: ");
            // SPIRV-Tools counts lines in the SPIR-V, which the user never sees.
            let line = line
                .strip_prefix("line ")
                .and_then(|rest| rest.split_once(": "))
                .map_or(line, |(_, rest)| rest);
            format!("{tool} failed: {line}")
        }
        _ => format!("{tool} crashed ({})", output.status),
    }
}

/// Why the stages stopped: for something in this shard, or for something that would stop any.
pub enum Stop {
    Shard(Failure),
    Build(anyhow::Error),
}

impl From<spvedit::Error> for Stop {
    fn from(error: spvedit::Error) -> Stop {
        Stop::Shard(error.into())
    }
}

impl From<RewriteError> for Stop {
    fn from(error: RewriteError) -> Stop {
        match error {
            RewriteError::Unreadable(error) => Stop::Build(exit::broken_tool(error)),
            RewriteError::Refused(remarks) => Stop::Shard(Failure::Doubtful(remarks)),
            RewriteError::Endless => Stop::Shard(Failure::Tool(error.to_string())),
        }
    }
}

impl From<std::io::Error> for Stop {
    fn from(error: std::io::Error) -> Stop {
        Stop::Build(anyhow::Error::new(error).context("cannot write a scratch file"))
    }
}

pub struct Stages<'s> {
    pub tools: &'s Tools,
    pub trace: &'s Trace,
    /// The tools run here. [`Stages::run`] gives each shard a folder of its own in this one.
    pub folder: &'s Path,
    pub version: HlslVersion,
}

impl Stages<'_> {
    /// `control` is the same shard with other sentinels.
    pub fn run(&self, shard: &Shard, control: Option<&Shard>) -> Result<Crossed, Stop> {
        let folder = &tempfile::Builder::new().prefix("shard-").tempdir_in(self.folder)?.keep();
        Stages { folder, ..*self }.run_here(shard, control)
    }

    fn run_here(&self, shard: &Shard, control: Option<&Shard>) -> Result<Crossed, Stop> {
        let folder = self.folder;
        let (Rewritten { source, warnings, is_changed }, early) = self.rewrite_and_guess(shard)?;
        let prepare = || early.map_or_else(|| self.prepare(shard, &source, Duration::MAX), Ok);
        let prepared = match control {
            None => prepare()?,
            Some(control) => {
                let (prepared, checked) =
                    rayon::join(prepare, || self.check_control(shard, control, is_changed));
                prepared.and_then(|prepared| checked.map(|()| prepared))?
            }
        };
        fs::write(folder.join("2-edited.spv"), &prepared.spirv)?;
        let optimise = ["2-edited.spv", "-o", "3-optimised.spv"];
        self.on_valid(Tool::SpirvOpt, &OPT_FLAGS, &optimise)?;
        let optimised = product(Tool::SpirvOpt, &folder.join("3-optimised.spv"))?;
        fs::write(
            folder.join("4-finished.spv"),
            self.trace.time("spvedit", || spvedit::finish(&optimised))?,
        )?;
        let cross = ["4-finished.spv", "--output", "5-crossed.glsl"];
        self.on_valid(Tool::SpirvCross, &CROSS_FLAGS, &cross)?;
        let glsl =
            String::from_utf8_lossy(&product(Tool::SpirvCross, &folder.join("5-crossed.glsl"))?)
                .into_owned();
        Ok(Crossed { glsl, symbols: prepared.symbols, warnings })
    }

    /// Rewrites the shard. Most need no change, so a core that is idle compiles the text as it is
    /// meanwhile. That SPIR-V is returned too, if the guess was right.
    fn rewrite_and_guess(
        &self,
        shard: &Shard,
    ) -> Result<(Rewritten, Option<spvedit::Prepared>), Stop> {
        let is_late = AtomicBool::new(false);
        let (rewritten, guess) = rayon::join(
            || {
                let rewritten = self.rewrite(shard, "1-dxc");
                is_late.store(true, Ordering::Relaxed);
                rewritten
            },
            || {
                let is_early = !is_late.load(Ordering::Relaxed);
                (is_early && fs::write(self.folder.join(GUESS), &shard.text).is_ok())
                    .then(|| self.prepare(shard, GUESS, GUESS_LIMIT).ok())?
            },
        );
        let rewritten = rewritten?;
        let guess = guess.filter(|_| !rewritten.is_changed);
        Ok((rewritten, guess))
    }

    /// Runs a tool on the first of `files`, and fails as spirv-val does if that is not valid. Where
    /// a core is idle, the two run side by side.
    fn on_valid(&self, tool: Tool, flags: &[&str], files: &[&str]) -> Result<(), Stop> {
        // The validator is the shorter of the two, so it is the one that another core may take late.
        let validate = || self.tool(Tool::SpirvVal, &VAL_FLAGS, &files[..1]);
        let (ran, valid) = rayon::join(|| self.tool(tool, flags, files), validate);
        valid.and(ran).map(drop)
    }

    /// The control's code is the shard's, so it needs rewriting only if the shard did.
    fn check_control(&self, shard: &Shard, control: &Shard, has_faults: bool) -> Result<(), Stop> {
        let mut source = "1-control.hlsl".to_owned();
        match has_faults {
            true => source = self.rewrite(control, "1-control")?.source,
            false => fs::write(self.folder.join(&source), &control.text)?,
        }
        Ok(spvedit::check_control(&self.dxc(&source, Duration::MAX)?, &shard.plan)?)
    }

    /// Takes out what dxc would compile wrongly. Fails if the shard is not valid HLSL.
    pub fn rewrite(&self, shard: &Shard, name: &str) -> Result<Rewritten, Stop> {
        let mut rewriter = Rewriter::new(shard, self.version == HlslVersion::V2018);
        let mut done =
            Rewritten { source: format!("{name}.hlsl"), warnings: Vec::new(), is_changed: false };
        for round in 1.. {
            fs::write(self.folder.join(&done.source), &rewriter.text)?;
            let dump =
                self.tool(Tool::Dxc, &DUMP_FLAGS, &["-HV", &self.version.year(), &done.source])?;
            // Only the first round's warnings count, since later rounds would warn of variables
            // that we added.
            if round == 1 {
                done.warnings = unset_variables(&String::from_utf8_lossy(&dump.stderr));
            }
            let dump = String::from_utf8_lossy(&dump.stdout);
            if !self.trace.time("rewrite", || rewriter.round(&dump))? {
                break;
            }
            (done.source, done.is_changed) = (format!("{name}-rewritten-{round}.hlsl"), true);
        }
        done.warnings.append(&mut rewriter.warnings);
        Ok(done)
    }

    /// Compiles a file of the folder that holds the shard, and edits the SPIR-V.
    fn prepare(
        &self,
        shard: &Shard,
        source: &str,
        limit: Duration,
    ) -> Result<spvedit::Prepared, Stop> {
        let compiled = self.dxc(source, limit)?;
        Ok(self.trace.time("spvedit", || spvedit::prepare(&compiled, &shard.plan))?)
    }

    /// Compiles a file of the folder to SPIR-V.
    fn dxc(&self, source: &str, limit: Duration) -> Result<Vec<u8>, Stop> {
        let object = source.replace(".hlsl", ".spv");
        self.tool_within(
            limit,
            Tool::Dxc,
            &DXC_FLAGS,
            &["-no-warnings", "-HV", &self.version.year(), source, "-Fo", &object],
        )?;
        product(Tool::Dxc, &self.folder.join(object))
    }

    fn tool(&self, tool: Tool, flags: &[&str], files: &[&str]) -> Result<Output, Stop> {
        self.tool_within(Duration::MAX, tool, flags, files)
    }

    fn tool_within(
        &self,
        limit: Duration,
        tool: Tool,
        flags: &[&str],
        files: &[&str],
    ) -> Result<Output, Stop> {
        let output = self
            .trace
            .time(&tool.to_string(), || {
                self.tools.run_within(limit, tool, self.folder, flags.iter().chain(files))
            })
            .map_err(|error| match error {
                process::Error::TimedOut { .. } => Stop::Shard(Failure::Tool(error.to_string())),
                other => Stop::Build(exit::broken_tool(other)),
            })?;
        if output.status.success() {
            return Ok(output);
        }
        let errors = dxc_errors(&String::from_utf8_lossy(&output.stderr));
        Err(Stop::Shard(if errors.is_empty() {
            Failure::Tool(failure_text(tool, &output))
        } else {
            Failure::Hlsl(errors)
        }))
    }

    /// Fails if the tools cannot translate even a trivial function, so that no user's code gets the blame.
    pub fn check_tools(&self) -> Result<()> {
        let text = "float one() { return 1.0; }";
        let preprocessed = wrappers::Preprocessed::new(text, "");
        let scan = wrappers::Scan::new(preprocessed, vec![Default::default()])?;
        match self.run(&scan.shard(&scan.units(), &Default::default()), None) {
            Ok(_) => Ok(()),
            Err(Stop::Build(error)) => Err(error),
            Err(Stop::Shard(Failure::Tool(problem))) => {
                Err(exit::broken_tool(format!("{problem}, even on a trivial function")))
            }
            Err(Stop::Shard(other)) => {
                Err(exit::broken_tool(format!("the tools fail on a trivial function: {other:?}")))
            }
        }
    }
}

/// dxc's warnings about the author's variables. Those of the wrappers have no values on purpose.
fn unset_variables(messages: &str) -> Vec<Remark> {
    let mut remarks = Vec::new();
    for warning in unset_warnings(messages) {
        let word = warning.message.split('\'').nth(1).unwrap_or("").to_owned();
        if !word.starts_with("spx_") {
            let help =
                "give it a value on every path: without one, each compiler does its own thing";
            let (line, message) = (warning.line, warning.message);
            remarks.push(Remark { line, word, message, help: help.to_owned(), is_limit: false });
        }
    }
    remarks
}

fn product(tool: Tool, path: &Path) -> Result<Vec<u8>, Stop> {
    let bytes = fs::read(path).ok().filter(|bytes| !bytes.is_empty());
    bytes.ok_or_else(|| Stop::Shard(Failure::Tool(format!("{tool} wrote nothing"))))
}

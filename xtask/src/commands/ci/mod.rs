//! `ci`: every check of this workspace, here and in the workflow alike.

mod system_packages;

use std::path::Path;
use std::time::Instant;

use anyhow::{Context as _, Result, anyhow, ensure};
use clap::ValueEnum;
use xshell::{Cmd, Shell, cmd};

use crate::workspace;
use driver::context::Context;
use driver::exit;
use driver::package::Package;
use driver::tools::{Tool, Tools};

/// The profile is that of `cargo xtask`, so what was compiled for this program is not compiled again.
const WORKSPACE: [&str; 3] = ["--workspace", "--locked", "--profile=checked"];

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo xtask ci --with-deps    Everything, on a new machine
  cargo xtask ci format lint    Only these steps")]
pub struct Args {
    /// The steps to run [default: all]
    #[arg(value_name = "STEP")]
    steps: Vec<Step>,
    /// Install missing system packages with apt-get, where otherwise they are only named
    #[arg(long)]
    with_deps: bool,
}

/// In the order in which they run.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Step {
    /// rustfmt
    Format,
    /// tsc, on each crates/*/tsconfig.json
    Types,
    /// actionlint, on each workflow
    Workflow,
    /// clippy, with warnings as errors
    Lint,
    /// The same for x86-64 Windows
    Windows,
    /// Install the external tools
    Tools,
    /// cargo test
    Test,
    /// The default package's probes
    Probes,
    /// Its committed files are up to date
    Drift,
    /// Its HLSL and its translations agree
    Verify,
    /// A fixed few hundred random functions and kernels agree
    Fuzz,
}

impl std::fmt::Display for Step {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(self.to_possible_value().expect("no step is hidden").get_name())
    }
}

pub fn run(context: &Context, args: Args) -> Result<()> {
    let shell = Shell::new()?;
    shell.change_dir(workspace::checkout("ci")?);
    let mut steps = Step::value_variants().to_vec();
    steps.retain(|step| args.steps.is_empty() || args.steps.contains(step));
    system_packages::require(context, &shell, &steps, args.with_deps)?;

    let runner = StepRunner { context, shell: &shell, shaderport: &std::env::current_exe()? };
    let (mut summary, mut failed, mut tool_trouble) = (String::new(), Vec::new(), false);
    for step in steps {
        context.say(format_args!("==> {step}"));
        let started = Instant::now();
        let result = runner.run(step);
        let (verdict, seconds) = (if result.is_ok() { "ok" } else { "FAILED" }, started.elapsed());
        summary += &format!("\n{step:<9} {verdict:<6} {:>6.1} s", seconds.as_secs_f64());
        if let Err(error) = result {
            eprintln!("error: {error:#}");
            tool_trouble |= !exit::is_refusal(&error);
            failed.push(step.to_string());
        }
    }
    println!("{summary}");
    let message = format!("these steps failed: {}", failed.join(", "));
    match (failed.is_empty(), tool_trouble) {
        (true, _) => Ok(()),
        (false, true) => Err(exit::broken_tool(message)),
        (false, false) => Err(anyhow!(message)),
    }
}

struct StepRunner<'a> {
    context: &'a Context,
    shell: &'a Shell,
    shaderport: &'a Path,
}

impl StepRunner<'_> {
    fn run(&self, step: Step) -> Result<()> {
        let shell = self.shell;
        match step {
            Step::Format => cargo(cmd!(shell, "cargo fmt --all --check")),
            Step::Types => self.types(),
            Step::Workflow => self.workflow(),
            Step::Lint => cargo(self.clippy(&[])),
            Step::Windows => self.windows(),
            Step::Tools => self.shaderport(&["tools"]),
            Step::Test => self.test(),
            Step::Probes => self.shaderport(&["check"]),
            Step::Drift => self.drift(),
            Step::Verify => self.shaderport(&["verify"]),
            Step::Fuzz => self.shaderport(&["fuzz", "--functions", "400", "--kernels", "40"]),
        }
    }

    fn test(&self) -> Result<()> {
        // Some tests mostly wait, for a browser or for a time limit, and would leave a core idle.
        let threads = (2 * std::thread::available_parallelism()?.get()).to_string();
        cargo(cmd!(
            self.shell,
            "cargo test {WORKSPACE...} --no-fail-fast -- --test-threads {threads}"
        ))
    }

    fn clippy(&self, flags: &[&str]) -> Cmd<'_> {
        cmd!(self.shell, "cargo clippy {WORKSPACE...} --all-targets {flags...} -- -D warnings")
    }

    /// Linting links nothing, so the target's standard library is all that it takes.
    fn windows(&self) -> Result<()> {
        const TARGET: &str = "x86_64-pc-windows-msvc";
        let clippy = self.clippy(&["--target", TARGET]);
        let own = cmd!(self.shell, "rustc --print target-libdir --target {TARGET}").read()?;
        if Path::new(&own).is_dir() {
            return cargo(clippy);
        }
        let tools = Tools::ensure(self.context, &[Tool::WindowsStd])?;
        // It is <sysroot>/lib/rustlib/<target>/lib/<file>.
        let sysroot = tools.program(Tool::WindowsStd).path.ancestors().nth(5);
        let sysroot = sysroot.context("the standard library is not in a sysroot")?;
        cargo(clippy.env("CARGO_ENCODED_RUSTFLAGS", format!("--sysroot={}", sysroot.display())))
    }

    fn drift(&self) -> Result<()> {
        let package = Package::read(&workspace::default_package()?)?;
        for language in package.manifest.languages() {
            self.shaderport(&[language.extension(), "--check"])?;
        }
        Ok(())
    }

    fn types(&self) -> Result<()> {
        let crates = self.shell.read_dir("crates")?;
        let mut projects: Vec<_> = crates.iter().map(|path| path.join("tsconfig.json")).collect();
        projects.retain(|path| path.is_file());
        self.lint_each(Tool::Tsc, &["--checkJs", "--strict", "--noEmit", "--project"], &projects)
    }

    fn workflow(&self) -> Result<()> {
        self.lint_each(Tool::Actionlint, &[], &self.shell.read_dir(".github/workflows")?)
    }

    fn lint_each(&self, tool: Tool, flags: &[&str], files: &[impl AsRef<Path>]) -> Result<()> {
        ensure!(!files.is_empty(), "{tool} has nothing to check");
        let tools = Tools::ensure(self.context, &[tool])?;
        let (root, mut rejected) = (self.shell.current_dir(), Vec::new());
        for file in files {
            let name = file.as_ref().strip_prefix(&root)?.display().to_string();
            let arguments = flags.iter().copied().chain([name.as_str()]);
            let output = tools.run(tool, &root, arguments).map_err(exit::broken_tool)?;
            print!("{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
            if output.status.success() {
                self.context.say(format_args!("{tool} {} accepts {name}", tools.version(tool)));
            } else {
                rejected.push(name);
            }
        }
        ensure!(rejected.is_empty(), "{tool} rejects {}", rejected.join(", "));
        Ok(())
    }

    /// Runs one of this program's own commands, exactly as a user would.
    fn shaderport(&self, arguments: &[&str]) -> Result<()> {
        let command = self.shell.cmd(self.shaderport).args(arguments).args(self.shared_flags());
        let status = process::run_visibly(command).map_err(exit::broken_tool)?;
        let message = format!("`cargo xtask {}` failed ({status})", arguments.join(" "));
        match status.code() {
            Some(0) => Ok(()),
            Some(3) => Err(exit::broken_tool(message)),
            _ => Err(anyhow!(message)),
        }
    }

    fn shared_flags(&self) -> impl Iterator<Item = String> {
        let &Context { quiet, verbose, keep_temps, no_cache, jobs, .. } = self.context;
        let switches = [
            (quiet, "quiet"),
            (verbose, "verbose"),
            (keep_temps, "keep-temps"),
            (no_cache, "no-cache"),
        ];
        let set = switches.into_iter().filter(|(set, _)| *set).map(|(_, name)| format!("--{name}"));
        set.chain(jobs.map(|jobs| format!("--jobs={jobs}")))
    }
}

fn cargo(command: Cmd) -> Result<()> {
    let shown = command.to_string();
    let status = process::run_visibly(command).map_err(exit::broken_tool)?;
    ensure!(status.success(), "`{shown}` failed ({status})");
    Ok(())
}

//! `dist`: an archive of shaderport itself, which works with no checkout.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use xshell::{Shell, cmd};

use crate::workspace;
use driver::context::Context;
use driver::{exit, files};

#[derive(clap::Args)]
pub struct Args {
    /// Where the archive and its SHA-256 go [default: the workspace's target/dist]
    outdir: Option<PathBuf>,
}

pub fn run(context: &Context, args: Args) -> Result<()> {
    let root = workspace::checkout("dist")?;
    let shell = Shell::new()?;
    shell.change_dir(&root);
    let binary = build(&shell)?;
    // The program that is running may be older than the checkout.
    let introduction = cmd!(shell, "{binary} --version").read()?;
    let version = introduction.split_whitespace().last().context("the binary has no version")?;

    let read = |path: &Path| {
        std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
    };
    let mut members = vec![(format!("shaderport{EXE_SUFFIX}").into(), read(&binary)?, 0o755)];
    let mut documents = vec![root.join("README.md")];
    documents.extend(files_in(&root.join("docs"))?);
    for path in documents {
        members.push((path.strip_prefix(&root)?.to_owned(), read(&path)?, 0o644));
    }
    let top = format!("shaderport-{version}-{ARCH}-{OS}");
    let archive = publish::archives::tar_gz(&top, members);

    let name = format!("{top}.tar.gz");
    let outdir = args.outdir.unwrap_or_else(|| root.join("target/dist"));
    let checksum = format!("{}  {name}\n", registry::sha256(&archive)).into_bytes();
    let path = outdir.join(&name);
    files::replace_all(&[(path.clone(), archive), (outdir.join(name + ".sha256"), checksum)])?;
    context.say(format_args!("Wrote {}", path.display()));
    Ok(())
}

/// Builds the release binary, and returns its path, which cargo's settings can move.
fn build(shell: &Shell) -> Result<PathBuf> {
    let build = || cmd!(shell, "cargo build --release --locked --package xtask --bin shaderport");
    ensure!(
        process::run_visibly(build()).map_err(exit::broken_tool)?.success(),
        "the build failed"
    );
    let messages = build().args(["--quiet", "--message-format=json"]).read()?;
    let executable = |line| {
        let message: serde_json::Value = serde_json::from_str(line).ok()?;
        message["executable"].as_str().map(PathBuf::from)
    };
    messages.lines().find_map(executable).context("cargo named no executable")
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        files.extend(Some(entry?.into_path()).filter(|path| path.is_file()));
    }
    Ok(files)
}

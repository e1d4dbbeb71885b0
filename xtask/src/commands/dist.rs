//! `dist`: an archive of shaderport itself, which works with no checkout.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use xshell::{Shell, cmd};

use crate::workspace;
use driver::context::Context;
use driver::{exit, files};

/// The time of every file in the archive: 1980-01-01, because some tools take 0 for "missing".
const MODIFIED: u64 = 315_532_800;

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

    let mut members = vec![(binary, PathBuf::from(format!("shaderport{EXE_SUFFIX}")), 0o755)];
    let mut documents = vec![root.join("README.md")];
    documents.extend(files_in(&root.join("docs"))?);
    for path in documents {
        let name = path.strip_prefix(&root)?.to_owned();
        members.push((path, name, 0o644));
    }
    let top = format!("shaderport-{version}-{ARCH}-{OS}");
    let archive = tar_gz(Path::new(&top), &members)?;

    let name = format!("{top}.tar.gz");
    let outdir = args.outdir.unwrap_or_else(|| root.join("target/dist"));
    let checksum = format!("{}  {name}\n", files::sha256(&archive)).into_bytes();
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

/// Each member is a file, its name below `top` and its mode. No owner or time of it is recorded.
fn tar_gz(top: &Path, members: &[(PathBuf, PathBuf, u32)]) -> Result<Vec<u8>> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    for (path, name, mode) in members {
        let bytes =
            std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(tar::EntryType::Regular);
        header.set_size(bytes.len() as u64);
        header.set_mode(*mode);
        header.set_mtime(MODIFIED);
        header.set_uid(0);
        header.set_gid(0);
        tar.append_data(&mut header, top.join(name), bytes.as_slice())?;
    }
    Ok(tar.into_inner()?.finish()?)
}

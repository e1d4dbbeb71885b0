//! The memory of a process and all its descendants together, sampled from Linux's `/proc`.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Result, ensure};

const INTERVAL: Duration = Duration::from_millis(2);

pub fn peak_megabytes(mut command: Command) -> Result<f64> {
    let mut child = command.stdout(Stdio::null()).spawn()?;
    let mut peak = 0;
    while child.try_wait()?.is_none() {
        peak = peak.max(resident_kibibytes(child.id().into()));
        std::thread::sleep(INTERVAL);
    }
    ensure!(
        child.wait()?.success() && peak > 0,
        "the build failed, or /proc shows no memory for it"
    );
    Ok(peak as f64 * 1024.0 / 1e6)
}

struct Process {
    id: u64,
    parent: u64,
    kibibytes: u64,
}

/// The resident memory of `root` and its descendants. Shared pages count for each, so the sum errs upward.
fn resident_kibibytes(root: u64) -> u64 {
    let describe = |entry: fs::DirEntry| {
        let status = fs::read_to_string(entry.path().join("status")).ok()?;
        let field = |name: &str| -> Option<u64> {
            let line = status.lines().find_map(|line| line.strip_prefix(name))?;
            line.split_whitespace().next()?.parse().ok()
        };
        Some(Process { id: field("Pid:")?, parent: field("PPid:")?, kibibytes: field("VmRSS:")? })
    };
    let all: Vec<_> =
        fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(describe).collect();
    let children = |&id: &u64| all.iter().filter(move |it| it.parent == id).map(|it| it.id);
    let family: Vec<u64> = model::graph::reach([root], children).collect();
    all.iter().filter(|it| family.contains(&it.id)).map(|it| it.kibibytes).sum()
}

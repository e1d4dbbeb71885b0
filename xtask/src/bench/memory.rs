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
        peak = peak.max(resident_kibibytes(&child.id().to_string()));
        std::thread::sleep(INTERVAL);
    }
    ensure!(
        child.wait()?.success() && peak > 0,
        "the build failed, or /proc shows no memory for it"
    );
    Ok(peak as f64 * 1024.0 / 1e6)
}

/// Pages that processes share count for each, so the sum errs upward. A process that has ended counts as nothing.
fn resident_kibibytes(process: &str) -> u64 {
    let field = |status: &str, name: &str| {
        status
            .lines()
            .find_map(|line| line.strip_prefix(name)?.split_whitespace().next().map(str::to_owned))
    };
    let describe = |entry: fs::DirEntry| {
        let status = fs::read_to_string(entry.path().join("status")).ok()?;
        Some((
            field(&status, "Pid:")?,
            field(&status, "PPid:")?,
            field(&status, "VmRSS:")?.parse::<u64>().ok()?,
        ))
    };
    let all: Vec<_> =
        fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(describe).collect();
    let children = |id: &&str| {
        Vec::from_iter(all.iter().filter(|entry| entry.1 == *id).map(|entry| entry.0.as_str()))
    };
    let family: Vec<&str> = model::graph::reach([process], children).collect();
    all.iter().filter(|entry| family.contains(&entry.0.as_str())).map(|entry| entry.2).sum()
}

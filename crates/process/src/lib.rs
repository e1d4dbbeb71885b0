//! Child processes that end on time and never outlive the program, and the paths that they work with.
//!
//! Each child heads a family of its own, a process group or on Windows a job, so that ending it ends
//! its descendants too.

mod guard;
mod interrupt;
#[cfg_attr(unix, path = "platform/unix.rs")]
#[cfg_attr(windows, path = "platform/windows.rs")]
mod platform;
mod scratch;

use std::io::{self, Read};
use std::process::{Command, ExitStatus, Output, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

/// Returns the absolute path of a file that exists, with no link in it. On Windows it has no `\\?\` in
/// front, after which neither `/` nor `..` would work.
pub use dunce::canonicalize as real_path;
pub use guard::{Guard, Pipes};
pub use interrupt::uninterrupted;
pub use platform::rename;
pub use scratch::Scratch;

use guard::FamilyGuard;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot run {program}: {cause}")]
    Io { program: String, cause: io::Error },
    #[error("{program} was stopped at its time limit of {} s", limit.as_secs_f64())]
    TimedOut { program: String, limit: Duration },
}

/// Runs a command with no input and collects its output. A failing status is not an error.
pub fn run(command: impl Into<Command>, limit: Duration) -> Result<Output, Error> {
    let mut command = command.into();
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let started = Instant::now();
    let (mut child, descendants) = FamilyGuard::spawn(&mut command, None)?;
    let stdout = child.stdout.take().map(collect).expect("stdout is piped");
    let stderr = child.stderr.take().map(collect).expect("stderr is piped");
    let exit = in_background(move || child.wait());

    let left = || limit.saturating_sub(started.elapsed());
    let timed_out = |_| Error::TimedOut { program: program(&command), limit };
    let failed = |cause| Error::Io { program: program(&command), cause };
    let status = exit.recv_timeout(left()).map_err(timed_out)?.map_err(failed)?;
    // A descendant that is left over would hold the pipes open.
    drop(descendants);
    let stdout = stdout.recv_timeout(left()).map_err(timed_out)?.map_err(failed)?;
    let stderr = stderr.recv_timeout(left()).map_err(timed_out)?.map_err(failed)?;
    Ok(Output { status, stdout, stderr })
}

/// Runs a command with no input and no time limit, and lets it print where this program does.
pub fn run_visibly(command: impl Into<Command>) -> Result<ExitStatus, Error> {
    let mut command = command.into();
    let (mut child, _descendants) = FamilyGuard::spawn(command.stdin(Stdio::null()), None)?;
    child.wait().map_err(|cause| Error::Io { program: program(&command), cause })
}

/// Spells the command as it would be typed into a shell.
pub fn command_line(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    let quoted = words.map(|word| {
        let word = word.to_string_lossy();
        let plain = |c: char| c.is_alphanumeric() || "+,-./:=@_".contains(c);
        if !word.is_empty() && word.chars().all(plain) {
            word.into_owned()
        } else {
            platform::quote(&word)
        }
    });
    quoted.collect::<Vec<_>>().join(" ")
}

fn program(command: &Command) -> String {
    command.get_program().to_string_lossy().into_owned()
}

fn collect(mut pipe: impl Read + Send + 'static) -> Receiver<io::Result<Vec<u8>>> {
    in_background(move || {
        let mut bytes = Vec::new();
        pipe.read_to_end(&mut bytes).map(|_| bytes)
    })
}

fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(work()));
    receiver
}

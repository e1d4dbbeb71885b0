//! Process groups and signals.

use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use libc::{SIGHUP, SIGINT, SIGKILL, SIGTERM, c_int};
use signal_hook::iterator::Signals;

use crate::{Pipes, interrupt};

/// A group has this long to end by itself. Some programs, such as ninja, start groups of their own,
/// which only they can end.
const GRACE: Duration = Duration::from_millis(500);
/// A killed group has only to die. Its zombies still count as members, and in a container nothing may reap them.
const GRACE_AFTER_KILL: Duration = Duration::from_millis(40);

/// A child and its descendants.
pub struct Family {
    group: libc::pid_t,
    is_killed: AtomicBool,
}

impl Family {
    pub fn spawn(command: &mut Command, pipes: Option<Pipes>) -> io::Result<(Child, Family)> {
        if let Some(Pipes { input, output }) = &pipes {
            pass_as_3_and_4(command, [input.as_raw_fd(), output.as_raw_fd()])?;
        }
        let child = command.process_group(0).spawn()?;
        let group = child.id().cast_signed();
        Ok((child, Family { group, is_killed: AtomicBool::new(false) }))
    }

    pub fn kill(&self) {
        self.is_killed.store(true, Ordering::Relaxed);
        self.signal(SIGKILL);
    }

    /// Says whether the group had a member to receive the signal.
    fn signal(&self, signal: c_int) -> bool {
        // SAFETY: the call takes no pointer.
        unsafe { libc::killpg(self.group, signal) == 0 }
    }
}

fn pass_as_3_and_4(command: &mut Command, [first, second]: [RawFd; 2]) -> io::Result<()> {
    let checked = |result| if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) };
    // The copies lie above 4, so that putting one in its place cannot close the other.
    // SAFETY: the call makes a descriptor that nothing else owns.
    let copy = |fd| unsafe {
        checked(libc::fcntl(fd, libc::F_DUPFD_CLOEXEC, 5)).map(|new| OwnedFd::from_raw_fd(new))
    };
    let (first, second) = (copy(first)?, copy(second)?);
    // SAFETY: `dup2` may be called between `fork` and `exec`, and the closure allocates nothing.
    unsafe {
        command.pre_exec(move || {
            checked(libc::dup2(first.as_raw_fd(), 3))?;
            checked(libc::dup2(second.as_raw_fd(), 4)).map(drop)
        })
    };
    Ok(())
}

/// Asks the families to end, and kills those that outlast [`GRACE`]. One that is gone costs no wait.
pub fn end(families: &[Arc<Family>]) {
    let mut living: Vec<_> = families.iter().filter(|family| family.signal(SIGTERM)).collect();
    let is_killed = living.iter().all(|family| family.is_killed.load(Ordering::Relaxed));
    let deadline = Instant::now() + if is_killed { GRACE_AFTER_KILL } else { GRACE };
    while !living.is_empty() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(2));
        living.retain(|family| family.signal(0));
    }
    for family in living {
        family.kill();
    }
}

pub fn listen_for_interrupts() {
    // `nohup` asks for SIGHUP to stay ignored.
    let hangup = (!is_ignored(SIGHUP)).then_some(SIGHUP);
    let mut signals = Signals::new([SIGINT, SIGTERM].into_iter().chain(hangup))
        .expect("these signals can be caught");
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            interrupt::clean_up();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}

fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeroes are a valid `sigaction`, and with no new action the call only fills it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// Moves a file or a folder in one step, in place of any file that is there.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    std::fs::rename(from, to)
}

pub fn quote(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

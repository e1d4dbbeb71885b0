//! Process groups, and children that live as long as a value does.

use std::ops::{Deref, DerefMut};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use crate::interrupt::{self, uninterrupted};
use crate::{Error, program};

/// How long a group has to end by itself. Some programs, such as ninja, start groups of their own,
/// which only they can end.
const GRACE: Duration = Duration::from_millis(500);

/// A long-lived child. Dropping it, or an interrupt, ends it with its descendants.
pub struct Guard {
    child: Child,
    _group: Group,
}

impl Guard {
    /// Starts the command with the standard streams that it was given.
    pub fn spawn(command: impl Into<Command>) -> Result<Guard, Error> {
        let (child, group) = Group::spawn(&mut command.into())?;
        Ok(Guard { child, _group: group })
    }
}

impl Deref for Guard {
    type Target = Child;

    fn deref(&self) -> &Child {
        &self.child
    }
}

impl DerefMut for Guard {
    fn deref_mut(&mut self) -> &mut Child {
        &mut self.child
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            signal(self.child.id(), libc::SIGKILL);
            let _ = self.child.wait();
        }
    }
}

/// The process group of one child, which ends when this is dropped.
pub(crate) struct Group(u32);

impl Group {
    pub(crate) fn spawn(command: &mut Command) -> Result<(Child, Group), Error> {
        uninterrupted(|| {
            let spawned = command.process_group(0).spawn();
            let child = spawned.map_err(|cause| Error::Io { program: program(command), cause })?;
            let id = child.id();
            interrupt::state().groups.push(id);
            Ok((child, Group(id)))
        })
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // During an interrupt this never returns, so nobody reports the child's end as a crash.
        uninterrupted(|| {
            end(&[self.0]);
            interrupt::state().groups.retain(|&id| id != self.0);
        });
    }
}

/// Asks the groups to end, then makes them. Groups that are already empty cost no wait.
pub(crate) fn end(groups: &[u32]) {
    let mut living = groups.to_vec();
    living.retain(|&group| signal(group, libc::SIGTERM));
    let asked = Instant::now();
    while !living.is_empty() && asked.elapsed() < GRACE {
        std::thread::sleep(Duration::from_millis(2));
        living.retain(|&group| signal(group, 0));
    }
    for group in living {
        signal(group, libc::SIGKILL);
    }
}

/// Whether the group had a member to receive the signal.
fn signal(group: u32, signal: libc::c_int) -> bool {
    // SAFETY: the call takes no pointer.
    unsafe { libc::killpg(group.cast_signed(), signal) == 0 }
}

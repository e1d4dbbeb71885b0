//! Children that live as long as a value does.

use std::io::{PipeReader, PipeWriter};
use std::ops::{Deref, DerefMut};
use std::process::{Child, Command};
use std::sync::Arc;

use crate::interrupt::{self, uninterrupted};
use crate::platform::{self, Family};
use crate::{Error, program};

/// A long-lived child. Dropping it, or an interrupt, ends it with its descendants.
pub struct Guard {
    child: Child,
    descendants: FamilyGuard,
}

/// A child's ends of two pipes besides its standard streams. On Unix they become its descriptors 3
/// and 4. On Windows it inherits the handles, whose values the caller must tell it.
pub struct Pipes {
    pub input: PipeReader,
    pub output: PipeWriter,
}

impl Guard {
    /// Starts the command with the standard streams that it was given.
    pub fn spawn(command: impl Into<Command>) -> Result<Guard, Error> {
        let (child, descendants) = FamilyGuard::spawn(&mut command.into(), None)?;
        Ok(Guard { child, descendants })
    }

    /// Starts the command with further pipes, which only this child gets.
    pub fn spawn_with(mut command: Command, pipes: Pipes) -> Result<Guard, Error> {
        let (child, descendants) = FamilyGuard::spawn(&mut command, Some(pipes))?;
        Ok(Guard { child, descendants })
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
            self.descendants.family.kill();
            let _ = self.child.wait();
        }
    }
}

/// One child's family, which ends when this is dropped or on an interrupt.
pub(crate) struct FamilyGuard {
    family: Arc<Family>,
}

impl FamilyGuard {
    pub(crate) fn spawn(
        command: &mut Command,
        pipes: Option<Pipes>,
    ) -> Result<(Child, FamilyGuard), Error> {
        uninterrupted(|| {
            let (child, family) = Family::spawn(command, pipes)
                .map_err(|cause| Error::Io { program: program(command), cause })?;
            let family = Arc::new(family);
            interrupt::state().families.push(family.clone());
            Ok((child, FamilyGuard { family }))
        })
    }
}

impl Drop for FamilyGuard {
    fn drop(&mut self) {
        // During an interrupt this never returns, so nobody reports the child's end as a crash.
        uninterrupted(|| {
            platform::end(std::slice::from_ref(&self.family));
            interrupt::state().families.retain(|family| !Arc::ptr_eq(family, &self.family));
        });
    }
}

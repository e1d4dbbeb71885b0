//! Job objects and console events.

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION, FALSE, HANDLE, HANDLE_FLAG_INHERIT, NTSTATUS,
    SetHandleInformation, TRUE,
};
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicAccountingInformation,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED};
use windows_sys::core::BOOL;

use crate::{Pipes, interrupt};

// The standard library does not give out the handle of the thread that `ResumeThread` would need.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

/// A child and its descendants. The system ends them when the handle closes, even if this program
/// is killed.
pub struct Family {
    job: OwnedHandle,
}

impl Family {
    pub fn spawn(command: &mut Command, pipes: Option<Pipes>) -> io::Result<(Child, Family)> {
        let family = Family::new()?;
        // The child is suspended, so that it starts nothing outside the job. A new group is deaf to Ctrl-C.
        command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP);
        let mut child = spawn_inheriting(command, pipes)?;
        if let Err(error) = family.adopt_and_resume(&child) {
            let _ = (child.kill(), child.wait());
            return Err(error);
        }
        Ok((child, family))
    }

    fn new() -> io::Result<Family> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // A tool that crashes must end, and not wait behind a dialogue.
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        // SAFETY: nothing else owns the new handle, and `limits` is of the class and size given.
        unsafe {
            let job = HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null()));
            let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
            checked(SetInformationJobObject(
                job.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            ))?;
            Ok(Family { job })
        }
    }

    fn adopt_and_resume(&self, child: &Child) -> io::Result<()> {
        // SAFETY: both handles are open.
        unsafe {
            checked(AssignProcessToJobObject(self.job.as_raw_handle(), child.as_raw_handle()))?;
            match NtResumeProcess(child.as_raw_handle()) {
                0.. => Ok(()),
                status => Err(io::Error::other(format!("it cannot be resumed ({status:#x})"))),
            }
        }
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
    }

    fn is_gone(&self) -> bool {
        let mut counts = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: `counts` is of the class and size given.
        unsafe {
            QueryInformationJobObject(
                self.job.as_raw_handle(),
                JobObjectBasicAccountingInformation,
                (&raw mut counts).cast(),
                size_of_val(&counts) as u32,
                null_mut(),
            )
        };
        counts.ActiveProcesses == 0
    }
}

/// Starts a child that inherits the pipes. Any child would, so no other may start while they are marked.
fn spawn_inheriting(command: &mut Command, pipes: Option<Pipes>) -> io::Result<Child> {
    static SPAWNING: Mutex<()> = Mutex::new(());
    let _alone = SPAWNING.lock().unwrap_or_else(PoisonError::into_inner);
    // As a local, `pipes` is closed before the lock is released.
    let Some(pipes) = pipes else { return command.spawn() };
    for handle in [pipes.input.as_raw_handle(), pipes.output.as_raw_handle()] {
        // SAFETY: the handle is open.
        checked(unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) })?;
    }
    command.spawn()
}

fn checked(succeeded: BOOL) -> io::Result<()> {
    if succeeded == FALSE { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Kills the families and waits for their end, because until then their folders cannot be removed.
pub fn end(families: &[Arc<Family>]) {
    families.iter().for_each(|family| family.kill());
    retry(|| families.iter().all(|family| family.is_gone()));
}

pub fn listen_for_interrupts() {
    extern "system" fn on_event(_event: u32) -> BOOL {
        interrupt::clean_up();
        // The system's own handler comes next, and ends the program.
        FALSE
    }
    // SAFETY: the handler lives as long as the program, and runs on a thread of its own.
    unsafe { SetConsoleCtrlHandler(Some(on_event), TRUE) };
}

/// Moves a file or a folder in one step, in place of any file that is there. A virus scanner or an
/// editor can hold either open for a moment, which is waited out.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let mut result = Ok(());
    retry(|| {
        result = std::fs::rename(from, to);
        let code = result.as_ref().err().and_then(io::Error::raw_os_error);
        !matches!(code.map(i32::cast_unsigned), Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION))
    });
    result
}

/// Tries again at growing intervals, for up to two seconds.
fn retry(mut is_done: impl FnMut() -> bool) {
    for doublings in 0..11 {
        if is_done() {
            return;
        }
        std::thread::sleep(Duration::from_millis(1 << doublings));
    }
}

pub fn quote(word: &str) -> String {
    format!("\"{}\"", word.replace('"', "\\\""))
}
